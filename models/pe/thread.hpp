// One live operation with a fabric or FIFO operand, on a microthread or on the main thread. It
// steps one element at a time, unless it has a ThreadLease.
#pragma once

#include <array>
#include <optional>

#include "models/pe/fifos.hpp"
#include "models/pe/operation.hpp"
#include "models/pe/ramp.hpp"

namespace wafersim {

// The queues and FIFOs of an operation's streamed operands.
struct Streams {
  std::array<InputQueue*, 2> inputs{};
  Queue* output = nullptr;
  // Whether the output is a pipe.
  bool piped = false;
  const FabricOut* out = nullptr;
  // By operand, the destination first.
  std::array<FifoState*, kOperands> fifos{};
  bool uses_fifo = false;
};

class Thread final : public Recycled {
 public:
  // The bits of a PE's Wheel::awake() go by priority, with this many for each.
  static constexpr unsigned kPerPriority = 16;

  // Which queues it has, as bits.
  enum class Form : std::uint8_t { kGeneral, kReceive, kSend, kRelay };

  // `index` is its place on the datapath.
  template <class... Kinds>
  [[gnu::always_inline]] Thread(PeCore& core, unsigned index, const Instruction& instruction,
                                Operands<Kinds...> operands, std::int64_t length)
      : start_(core.main_free),
        part_(static_cast<std::uint8_t>(index)),
        operation_(core, instruction, operands, length) {}
  void connect(PeCore& core, const Streams& streams, const Async& async);

  [[nodiscard]] unsigned index() const { return part_ % kPerPriority; }
  // Its bit in Wheel::awake().
  [[nodiscard]] unsigned part() const { return part_; }
  static constexpr unsigned part_of(unsigned index, Priority priority) {
    return index + (number(priority) * kPerPriority);
  }
  [[nodiscard]] const Operation& operation() const { return operation_; }
  // By source. A thread with one input has it in the first place.
  [[nodiscard]] std::array<InputQueue*, 2> inputs() const {
    return {input_, extras_ ? extras_->second_input : nullptr};
  }
  [[nodiscard]] Queue* output() const { return output_; }
  // Of the output, if there is one.
  [[nodiscard]] Cycles latency() const { return Cycles{latency_}; }
  [[nodiscard]] Color color() const { return color_; }
  [[nodiscard]] QueueId queue() const { return queue_; }
  [[nodiscard]] FabricOut out() const {
    return {.color = color_, .queue = queue_, .control = control_, .index = index_stamp_};
  }
  // No pipe is as short as an output queue.
  [[nodiscard]] bool is_piped() const { return latency_ > 1; }
  // What an element becomes as it goes up the ramp.
  static constexpr Wavelet wavelet_of(Word element, int bytes, std::uint16_t index, bool control) {
    const Word word = bytes == kWordBytes ? element : join_halves(index, low_half(element));
    return (control ? Wavelet::control(word) : Wavelet::data(word)).bound_for(kUp);
  }
  // Whether it is a plain send or receive with no train, whose end at most activates a task.
  [[nodiscard]] bool only_copies() const {
    return plain_ && operation_.copies() && (input_ == nullptr || output_ == nullptr) &&
           train_ == kNoTrain && !unblock_;
  }
  [[nodiscard]] std::optional<TaskId> activates() const { return activate_; }
  [[nodiscard]] Cycles start() const { return start_; }
  [[nodiscard]] std::int64_t done() const { return done_; }
  [[nodiscard]] bool finished() const {
    return done_ == operation_.length() || (extras_ && extras_->interrupted);
  }
  // The short way to step it, if there is one: its operation is plain and takes a cycle per
  // element, it has no extras, it is not about to try for a lease, and nothing is measured.
  [[nodiscard]] Form form() const { return form_; }
  // Whether that way serves in this cycle too: there is no train to join.
  template <Form F>
  [[nodiscard, gnu::always_inline]] bool keeps_form() const {
    return (!receives(F) || (!input_->has_beats() && input_->head().wavelet.train() == kNoTrain)) &&
           (!sends(F) || !output_->has_beats());
  }

  // When its operands allow the next element. A short way may give a time later than kNever.
  template <Form F = Form::kGeneral>
  [[nodiscard, gnu::always_inline]] Cycles ready(const PeCore& core, Cycles now) {
    Cycles ready = start_;
    if (has_input<F>()) {
      ready = std::max(ready, is_short(F) ? input_->head().arrival() : input_->arrival(now));
      if (!is_short(F) && extras_ && extras_->second_input != nullptr) {
        ready = std::max(ready, extras_->second_input->arrival(now));
      }
    }
    if (has_output<F>() && (F == Form::kSend || ready < kNever)) {
      ready = std::max(ready, output_->room<beats(F)>(now, {core.id, part_}));
    }
    return ready;
  }
  [[gnu::always_inline]] void prefetch_state(Reach reach) const {
    if (reach == Reach::kOnePointer) {
      prefetch(this);
      prefetch(&train_);
      return;
    }
    if (input_ != nullptr) {
      reach == Reach::kTwoPointers ? prefetch(input_) : prefetch(&input_->head());
    }
    if (output_ != nullptr) {
      reach == Reach::kTwoPointers ? prefetch(output_) : prefetch(&output_->tail());
    }
  }
  // For when a pipe is laid or lifted under it.
  void divert(Queue& output, std::uint16_t latency) {
    output_ = &output;
    latency_ = latency;
  }
  // For one that began in a sprint.
  void resume(Cycles start, std::int64_t done) {
    start_ = start;
    done_ = done;
    choose_form();
  }
  // Whether a FIFO is empty or full against it, which the FIFO then remembers.
  [[nodiscard]] bool fifo_refuses() const;
  template <Form F>
  void fire(Engine& engine, PeCore& core, Cycles now);
  // Lets go of its queues, and activates or unblocks the task that was named for this.
  void complete(PeCore& core);
  // What has held it up, if its next element is not computed before `when`.
  [[nodiscard]] Gap hindrance(Cycles now, Cycles when) const;
  void trace(const PeCore& core, Cycles end) const;

  // Whether it is time to try for a lease. A try that comes to little lengthens the wait for the
  // next.
  [[nodiscard]] bool wants_lease() const { return done_ >= next_try_; }
  void back_off(Trains& trains);
  // Whether form() may have to change, or the operation has ended.
  [[nodiscard]] bool at_milestone() const { return done_ == milestone_; }
  void choose_form();

 private:
  friend class ThreadLease;

  static constexpr PortSet kUp{Port::kUpRamp};

  static constexpr bool is_short(Form form) { return form != Form::kGeneral; }
  static constexpr bool receives(Form form) { return (number(form) & number(Form::kReceive)) != 0; }
  static constexpr bool sends(Form form) { return (number(form) & number(Form::kSend)) != 0; }
  static constexpr Beats beats(Form form) {
    return is_short(form) ? Beats::kNone : Beats::kPossible;
  }
  template <Form F>
  [[nodiscard]] bool has_input() const {
    return is_short(F) ? receives(F) : input_ != nullptr;
  }
  template <Form F>
  [[nodiscard]] bool has_output() const {
    return is_short(F) ? sends(F) : output_ != nullptr;
  }

  // What few threads need.
  struct Extras : Recycled {
    InputQueue* second_input = nullptr;
    std::array<FifoState*, kOperands> fifos{};
    std::optional<Async::OnControl> on_control;
    // Whether a control wavelet has ended it.
    bool interrupted = false;
  };

  bool take_operands(PeCore& core, Cycles now, std::array<Word, 2>& streamed);
  template <Form F>
  [[nodiscard]] Wavelet outgoing(Trains& trains, Word result);

  Cycles start_;
  std::int64_t done_ = 0;
  InputQueue* input_ = nullptr;
  Queue* output_ = nullptr;
  std::unique_ptr<Extras> extras_;
  std::uint16_t milestone_ = 0;
  std::uint16_t latency_ = 1;
  std::uint8_t part_;
  Form form_ = Form::kGeneral;
  bool control_ = false;
  bool advances_switch_ = false;
  Operation operation_;
  TrainId train_ = kNoTrain;
  // Never, for a thread that cannot have a lease.
  std::uint16_t next_try_ = kEndless;
  std::uint16_t index_stamp_ = 0;
  Color color_{};
  QueueId queue_{};
  std::uint8_t back_off_ = 1;
  bool plain_ = false;
  std::optional<TaskId> activate_;
  std::optional<TaskId> unblock_;
};

[[gnu::always_inline]] inline void Thread::connect(PeCore& core, const Streams& streams,
                                                   const Async& async) {
  part_ = static_cast<std::uint8_t>(part_of(part_, async.priority));
  activate_ = async.activate;
  unblock_ = async.unblock;
  const auto [first, second] = streams.inputs;
  input_ = first != nullptr ? first : second;
  for (InputQueue* input : {first, second}) {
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
  const auto shortest_lease = [&] {
    if (core.now() < core.engine.undisturbed_until) {
      return Trains::kShortestInSprint;
    }
    // A receiver follows its sender.
    return streams.output == nullptr || streams.piped ? Trains::kShortestInPipe : Trains::kShortest;
  };
  if (operation_.length() >= Trains::kShortestInPipe && operation_.length() >= shortest_lease() &&
      core.engine.shortcuts && !streams.uses_fifo && !control_ && index_stamp_ == 0) {
    next_try_ = 0;
  }
  choose_form();
}

// A thread with an input need not look for a lease, since it meets the train that it would need.
[[gnu::always_inline]] inline void Thread::choose_form() {
  const bool looks = input_ == nullptr;
  const unsigned queues = (input_ != nullptr ? number(Form::kReceive) : 0) |
                          (output_ != nullptr ? number(Form::kSend) : 0);
  form_ = plain_ && train_ == kNoTrain && !(looks && wants_lease()) ? static_cast<Form>(queues)
                                                                    : Form::kGeneral;
  milestone_ = static_cast<std::uint16_t>(
      std::min<std::int64_t>(operation_.length(), looks ? next_try_ : kEndless));
}

template <Thread::Form F>
[[gnu::always_inline]] inline Wavelet Thread::outgoing(Trains& trains, Word result) {
  Wavelet wavelet = wavelet_of(result, operation_.dest_bytes(), index_stamp_, control_);
  if (!is_short(F) && train_ != kNoTrain) {
    Train& train = trains[train_];
    train.words[static_cast<std::size_t>(train.produced++)] = wavelet.payload();
    ++train.references;
    wavelet = Wavelet::in_train(train_, static_cast<Word>(done_)).bound_for(kUp);
  }
  const bool advances = !is_short(F) && advances_switch_ && done_ + 1 == operation_.length();
  return advances ? wavelet.advancing_switch() : wavelet;
}

template <Thread::Form F>
[[gnu::always_inline]] inline void Thread::fire(Engine& engine, PeCore& core, Cycles now) {
  std::array<Word, 2> streamed{};
  if (receives(F)) {
    streamed.fill(input_->front().payload());
    input_->pop<Beats::kNone>(engine.wheel, now);
  } else if (!is_short(F) && !take_operands(core, now, streamed)) {
    return;
  }
  const Word result = operation_.compute_one<is_short(F)>(core, done_, streamed);
  if (has_output<F>()) {
    output_->push<beats(F)>(engine.wheel, outgoing<F>(engine.trains, result), now + latency());
  } else if (is_short(F) || !extras_ || extras_->fifos[0] == nullptr) {
    operation_.store<is_short(F)>(core, done_, result);
  } else {
    extras_->fifos[0]->push(core, result);
  }
  ++done_;
}

}  // namespace wafersim
