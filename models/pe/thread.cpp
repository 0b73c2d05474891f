#include "models/pe/thread.hpp"

#include <algorithm>

namespace wafersim {

Thread::Thread(PeCore& core, unsigned index, const Instruction& instruction,
               const Operands& operands, std::int64_t length, const Streams& streams,
               const Async& async)
    : core_(core),
      start_(core.main_free),
      streams_(streams),
      index_(static_cast<std::uint8_t>(index)),
      async_(async),
      operation_(core, instruction, operands, length) {
  for (InputQueue* input : streams_.inputs) {
    if (input != nullptr) {
      input->being_read = true;
      input->queue.alert(index);
    }
  }
  const bool leasable = core.engine.fabric_leases && length >= Trains::kShortest &&
                        !operation_.endless() && !streams_.uses_fifo() && !streams_.out.control &&
                        streams_.out.index == 0;
  next_try_ = leasable ? 0 : operation_.length();
}

Thread::~Thread() {
  for (InputQueue* input : streams_.inputs) {
    if (input != nullptr) {
      input->being_read = false;
    }
  }
  core_.engine.trains.refer(train_, -Trains::kHold);
}

bool Thread::fifo_refuses() const {
  const auto [dest, a, b] = streams_.fifos;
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

[[gnu::always_inline]] inline Wavelet Thread::outgoing(Word result) {
  const FabricOut& out = streams_.out;
  if (operation_.info().dest_bytes != kWordBytes) {
    result = join_halves(out.index, low_half(result));
  }
  Wavelet wavelet = out.control ? Wavelet::control(result) : Wavelet::data(result);
  if (train_ != kNoTrain) {
    Train& train = core_.engine.trains[train_];
    train.words[static_cast<std::size_t>(train.produced++)] = result;
    ++train.references;
    wavelet = Wavelet::in_train(train_, static_cast<Word>(done_));
  }
  wavelet = wavelet.bound_for({Port::kUpRamp});
  return out.advance_switch && done_ + 1 == operation_.length() ? wavelet.advancing_switch()
                                                                : wavelet;
}

void Thread::fire(Cycles now) {
  Engine& engine = core_.engine;
  if (async_.on_control) [[unlikely]] {
    for (InputQueue* input : streams_.inputs) {
      if (input != nullptr && input->queue.front().is_control()) {
        input->queue.pop(engine.wheel, now);
        interrupted_ = true;
        return;
      }
    }
  }

  std::array<Word, 2> streamed{};
  for (std::size_t i = 0; i < streamed.size(); ++i) {
    if (InputQueue* input = streams_.inputs[i]) {
      streamed[i] = engine.trains.consume(input->queue.front());
      input->queue.pop(engine.wheel, now);
    } else if (FifoState* fifo = streams_.fifos[i + 1]) {
      streamed[i] = fifo->pop(core_);
    }
  }
  const Word result = operation_.compute_one(core_, done_, streamed);
  if (streams_.output != nullptr) {
    streams_.output->push(engine.wheel, outgoing(result), now + 1_cycles);
  } else if (FifoState* fifo = streams_.fifos[0]) {
    fifo->push(core_, result);
  }
  ++done_;
}

Gap Thread::hindrance(Cycles now, Cycles when) const {
  const auto is_late = [&](InputQueue* input) {
    return input != nullptr && input->queue.arrival(now) >= when;
  };
  return streams_.output == nullptr || std::ranges::any_of(streams_.inputs, is_late)
             ? &PeCycles::waiting
             : &PeCycles::blocked;
}

void Thread::trace(Cycles end) const {
  const InputQueue* input = streams_.inputs[0] != nullptr ? streams_.inputs[0] : streams_.inputs[1];
  core_.engine.instruments->record(OperationSpan{
      .at = core_.at,
      .microthread = index_ < kMicrothreads ? std::optional{MicrothreadId{index_}} : std::nullopt,
      .name = operation_.info().name,
      .receives = input != nullptr ? std::optional{input->color} : std::nullopt,
      .sends = streams_.output != nullptr ? std::optional{streams_.out.color} : std::nullopt,
      .elements = done_,
      .start = std::min(start_, end),
      .end = end});
}

bool Thread::gaps_are_counted(Beat beat) const {
  return core_.engine.instruments && beat.period > operation_.period();
}

// The last element is always stepped, since it completes the operation.
std::int64_t Thread::steady_elements(Beat beat, std::int64_t element) {
  std::array<Forecast, kOperands> needs;
  std::size_t count = 0;
  for (std::size_t i = 0; i < streams_.inputs.size(); ++i) {
    if (const InputQueue* input = streams_.inputs[i]) {
      const Wavelet expected = lease_->first_inputs[i].behind(element - lease_->first_element);
      if (input->queue.upcoming() != expected) {
        return 0;
      }
      needs[count++] = input->queue.arrivals(expected);
    }
  }
  std::int64_t elements = operation_.length() - 1 - element;
  if (streams_.output != nullptr) {
    if (gaps_are_counted(beat)) {
      // Its inputs must go on arriving early, or else just in time.
      const bool early = lease_->gap == &PeCycles::blocked;
      const Beat wanted{beat.next - Cycles{early ? 1 : 0}, beat.period};
      elements = std::min(elements, steady_acts(wanted, {needs.data(), count}, early));
    }
    needs[count++] = streams_.output->credits();
  }
  return std::min(elements,
                  steady_acts(beat, {needs.data(), count}, beat.period == operation_.period()));
}

bool Thread::can_lease() {
  constexpr std::int64_t kFewestLeft = 16;
  const auto lacks_train = [](InputQueue* input) {
    return input != nullptr && input->queue.front().train() == kNoTrain;
  };
  return operation_.length() - done_ >= kFewestLeft &&
         std::ranges::none_of(streams_.inputs, lacks_train) &&
         (train_ != kNoTrain || !core_.engine.trains.exhausted());
}

void Thread::back_off() {
  constexpr int kLongestBackOff = 64;
  next_try_ = done_ + back_off_;
  back_off_ = std::min(2 * back_off_, kLongestBackOff);
}

Cycles Thread::begin_lease(Cycles now) {
  Engine& engine = core_.engine;
  if (streams_.output != nullptr && train_ == kNoTrain) {
    train_ = engine.trains.open(operation_.length());
    engine.trains[train_].produced = done_;
  }
  lease_ = std::make_unique<Lease>();
  lease_->first_element = done_;
  lease_->gap = hindrance(now, now);
  Cycles slowest = operation_.period();
  for (std::size_t i = 0; i < streams_.inputs.size(); ++i) {
    if (InputQueue* input = streams_.inputs[i]) {
      lease_->first_inputs[i] = input->queue.front();
      slowest = std::max(slowest, input->queue.push_period());
    }
  }
  if (streams_.output != nullptr) {
    slowest = std::max(slowest, streams_.output->pop_period());
  }

  // It keeps its slowest neighbor's pace once it has used up the slack between them.
  lease_->beat = {.next = now, .period = slowest};
  std::int64_t elements = steady_elements(lease_->beat, done_);
  if (const Beat own{.next = now, .period = operation_.period()}; own != lease_->beat) {
    if (const std::int64_t at_own_pace = steady_elements(own, done_); at_own_pace > elements) {
      lease_->beat = own;
      elements = at_own_pace;
    }
  }

  for (InputQueue* input : streams_.inputs) {
    if (input != nullptr) {
      input->queue.start_popping(engine.wheel, lease_->beat);
    }
  }
  if (streams_.output != nullptr) {
    const auto first = Wavelet::in_train(train_, static_cast<Word>(done_));
    streams_.output->start_pushing(engine.wheel, core_.inbox, lease_->beat,
                                   first.bound_for({Port::kUpRamp}), 1_cycles);
    engine.trains[train_].source = this;
  }
  return review_time(lease_->beat, elements);
}

std::optional<Cycles> Thread::renew_lease(Cycles now) {
  const std::int64_t acts = lease_->beat.count_before(now);
  const Beat rest{.next = lease_->beat.at(acts), .period = lease_->beat.period};
  const Cycles own_pace = acts > 0 ? lease_->beat.at(acts - 1) + operation_.period() : now;
  if (std::max({now, own_pace, ready(now)}) != rest.next ||
      (gaps_are_counted(rest) && hindrance(now, rest.next) != lease_->gap)) {
    return std::nullopt;
  }
  const std::int64_t elements = steady_elements(rest, lease_->first_element + acts);
  return elements > 0 ? std::optional{review_time(rest, elements)} : std::nullopt;
}

std::optional<Cycles> Thread::end_lease(Cycles now) {
  constexpr std::int64_t kWorthwhile = 12;
  Engine& engine = core_.engine;
  const std::int64_t acts = lease_->beat.count_before(now);
  compute_to(lease_->first_element + acts);
  for (InputQueue* input : streams_.inputs) {
    if (input != nullptr) {
      input->queue.stop_popping(engine.wheel, now);
    }
  }
  if (streams_.output != nullptr) {
    streams_.output->stop_pushing(engine.wheel, now);
    engine.trains[train_].source = nullptr;
  }
  if (engine.instruments && acts > 1) {
    PeMeter& meter = engine.instruments->meter(core_.at);
    const Cycles last = lease_->beat.at(acts - 1);
    meter.busy_within(lease_->gap, operation_.period() * (acts - 2));
    meter.busy(lease_->gap, last, last + operation_.period());
  }
  if (acts < kWorthwhile) {
    back_off();
  } else {
    back_off_ = 1;
  }
  const Beat beat = std::exchange(lease_, nullptr)->beat;
  return acts > 0 ? std::optional{beat.at(acts - 1)} : std::nullopt;
}

std::optional<TrainPrefix> Thread::produce(std::int64_t words) {
  for (std::size_t i = 0; i < streams_.inputs.size(); ++i) {
    const Wavelet first = lease_->first_inputs[i];
    const TrainPrefix input{first.train(), first.payload() + (words - lease_->first_element)};
    if (streams_.inputs[i] != nullptr && !core_.engine.trains.has(input)) {
      return input;
    }
  }
  compute_to(words);
  return std::nullopt;
}

void Thread::compute_to(std::int64_t end) {
  Trains& trains = core_.engine.trains;
  const auto input_at_done = [&](std::size_t i) {
    return lease_->first_inputs[i].behind(done_ - lease_->first_element);
  };
  // In a ring of streaming operations, asking for the inputs computes some of this one's elements.
  for (std::size_t i = 0; i < streams_.inputs.size(); ++i) {
    if (streams_.inputs[i] != nullptr && done_ < end) {
      trains.words(input_at_done(i), end - done_);
    }
  }
  const std::int64_t count = end - done_;
  if (count <= 0) {
    return;
  }

  std::array<const Word*, 2> streamed{};
  for (std::size_t i = 0; i < streamed.size(); ++i) {
    streamed[i] = streams_.inputs[i] != nullptr ? trains.words(input_at_done(i), count) : nullptr;
  }
  Word* out = nullptr;
  if (train_ != kNoTrain) {
    Train& train = trains[train_];
    out = &train.words[static_cast<std::size_t>(done_)];
    train.produced += count;
    train.references += count;
  }
  operation_.compute(core_, done_, count, streamed, out);
  for (std::size_t i = 0; i < streamed.size(); ++i) {
    if (streamed[i] != nullptr) {
      trains.refer(lease_->first_inputs[i].train(), -count);
    }
  }
  done_ = end;
}

}  // namespace wafersim
