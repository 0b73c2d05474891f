#include "models/pe/thread.hpp"

#include <algorithm>

namespace wafersim {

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
  if (is_piped()) {
    static_cast<InputQueue*>(output_)->count_carried(core.engine, done_);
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
