#include "models/pe/thread.hpp"

#include <algorithm>

namespace wafersim {

Thread::Thread(PeCore& core, unsigned index, const Instruction& instruction,
               const Operands& operands, std::int64_t length)
    : start_(core.main_free),
      part_(static_cast<std::uint8_t>(index)),
      operation_(core, instruction, operands, length) {}

void Thread::connect(PeCore& core, const Streams& streams, const Async& async) {
  part_ += static_cast<std::uint8_t>(number(async.priority) * kPerPriority);
  activate_ = async.activate;
  unblock_ = async.unblock;
  const auto [first, second] = streams.inputs;
  input_ = first != nullptr ? first : second;
  for (InputQueue* input : streams.inputs) {
    if (input != nullptr) {
      input->being_read = true;
      input->alert(part_);
    }
  }
  if (streams.output != nullptr) {
    output_ = streams.output;
    latency_ = streams.piped ? static_cast<InputQueue*>(output_)->pipe_latency : 1;
    color_ = streams.out->color;
    queue_ = streams.out->queue;
    control_ = streams.out->control;
    advances_switch_ = streams.out->advance_switch;
    index_stamp_ = streams.out->index;
  }
  if (const bool both = first != nullptr && second != nullptr;
      both || streams.uses_fifo || async.on_control) [[unlikely]] {
    extras_ = std::make_unique<Extras>(
        Extras{{}, both ? second : nullptr, streams.fifos, async.on_control});
  }
  plain_ = operation_.is_plain() && !extras_ && !advances_switch_ && core.engine.shortcuts &&
           !core.engine.instruments;
  // A receiver follows its sender.
  const bool in_pipe = streams.output == nullptr || streams.piped;
  if (operation_.length() >= (in_pipe ? Trains::kShortestInPipe : Trains::kShortest) &&
      core.engine.shortcuts && !streams.uses_fifo && !control_ && index_stamp_ == 0) {
    next_try_ = 0;
  }
  choose_form();
}

// A thread with an input need not look for a lease, since it meets the train that it would need.
void Thread::choose_form() {
  const bool looks = input_ == nullptr;
  const unsigned queues = (input_ != nullptr ? number(Form::kReceive) : 0) |
                          (output_ != nullptr ? number(Form::kSend) : 0);
  form_ = plain_ && train_ == kNoTrain && !(looks && wants_lease()) ? static_cast<Form>(queues)
                                                                    : Form::kGeneral;
  milestone_ = static_cast<std::uint16_t>(
      std::min<std::int64_t>(operation_.length(), looks ? next_try_ : kEndless));
}

bool Thread::fifo_refuses() const {
  const auto [dest, a, b] = extras_->fifos;
  for (FifoState* source : {a, b}) {
    if (source != nullptr && source->empty()) {
      source->note_empty();
      return true;
    }
  }
  if (dest != nullptr && dest->full()) {
    dest->note_full();
    return true;
  }
  return false;
}

// The streamed words of the next element. Returns false if a control wavelet ends the thread
// instead.
bool Thread::take_operands(PeCore& core, Cycles now, std::array<Word, 2>& streamed) {
  for (InputQueue* input : inputs()) {
    if (extras_ && extras_->on_control && input != nullptr && input->front().is_control()) {
      input->pop(core.engine.wheel, now);
      extras_->interrupted = true;
      return false;
    }
  }
  if (input_ != nullptr) {
    streamed.fill(input_->take(core.engine, now));
  }
  if (!extras_) {
    return true;
  }
  if (extras_->second_input != nullptr) {
    streamed[1] = extras_->second_input->take(core.engine, now);
  }
  for (std::size_t i = 0; i < streamed.size(); ++i) {
    if (FifoState* fifo = extras_->fifos[i + 1]) {
      streamed[i] = fifo->pop(core);
    }
  }
  return true;
}

void Thread::complete(PeCore& core) {
  const auto [activate, unblock] = extras_ && extras_->interrupted
                                       ? *extras_->on_control
                                       : Async::OnControl{activate_, unblock_};
  if (activate) {
    core.tasks.activate(*activate);
  }
  if (unblock) {
    core.tasks.unblock(*unblock);
  }
  for (InputQueue* input : inputs()) {
    if (input != nullptr) {
      input->being_read = false;
      input->alert(Queue::kNobody);
    }
  }
  // No pipe is as short as an output queue.
  if (latency_ > 1) {
    static_cast<InputQueue*>(output_)->carried += done_;
    core.engine.wavelet_hops += done_;
  }
  core.engine.trains.refer(train_, -Trains::kHold);
}

Gap Thread::hindrance(Cycles now, Cycles when) const {
  const auto is_late = [&](InputQueue* input) {
    return input != nullptr && input->arrival(now) >= when;
  };
  return output_ == nullptr || std::ranges::any_of(inputs(), is_late) ? &PeCycles::waiting
                                                                      : &PeCycles::blocked;
}

void Thread::trace(const PeCore& core, Cycles end) const {
  core.engine.instruments->record(OperationSpan{
      .at = core.at,
      .microthread = index() < kMicrothreads ? std::optional{static_cast<MicrothreadId>(index())}
                                             : std::nullopt,
      .name = operation_.info().name,
      .receives = input_ != nullptr ? std::optional{input_->color} : std::nullopt,
      .sends = output_ != nullptr ? std::optional{color_} : std::nullopt,
      .elements = done_,
      .start = std::min(start_, end),
      .end = end});
}

void Thread::back_off(Trains& trains) {
  constexpr int kLongestBackOff = 64;
  // After several vain tries its words are quicker to step as they are.
  if (back_off_ > kLongestBackOff / 8) {
    trains.refer(std::exchange(train_, kNoTrain), -Trains::kHold);
  }
  next_try_ = static_cast<std::uint16_t>(std::min<std::int64_t>(done_ + back_off_, kEndless));
  back_off_ = static_cast<std::uint8_t>(std::min(4 * back_off_, kLongestBackOff));
}

}  // namespace wafersim
