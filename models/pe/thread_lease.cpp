#include "models/pe/thread_lease.hpp"

#include <algorithm>

namespace wafersim {

bool ThreadLease::can_serve(const PeCore& core, const Thread& thread) {
  const auto lacks_train = [](InputQueue* input) {
    return input != nullptr && input->front().train() == kNoTrain;
  };
  return thread.operation_.length() - thread.done_ >= kWorthwhile &&
         std::ranges::none_of(thread.inputs(), lacks_train) &&
         (thread.train_ != kNoTrain || !core.engine.trains.exhausted());
}

bool ThreadLease::gaps_are_counted(Beat beat) const {
  return core_.engine.instruments && beat.period > own_period();
}

// The last element is always stepped, since it completes the operation.
std::int64_t ThreadLease::steady_elements(Beat beat, std::int64_t element) {
  std::array<Forecast, kOperands> needs;
  std::size_t count = 0;
  for (std::size_t i = 0; i < inputs_.size() && inputs_[i] != nullptr; ++i) {
    if (inputs_[i]->upcoming() != input_at(i, element)) {
      return 0;
    }
    needs[count++] = inputs_[i]->arrivals(input_at(i, element));
  }
  std::int64_t elements = thread_.operation_.length() - 1 - element;
  if (output_ != nullptr) {
    if (gaps_are_counted(beat)) {
      // Its inputs must go on arriving early, or else just in time.
      const bool early = gap_ == &PeCycles::blocked;
      const Beat wanted{beat.next - Cycles{early ? 1 : 0}, beat.period};
      elements = std::min(elements, steady_acts(wanted, {needs.data(), count}, early));
    }
    needs[count++] = output_->credits();
  }
  return std::min(elements, steady_acts(beat, {needs.data(), count}, beat.period == own_period()));
}

Cycles ThreadLease::begin(Cycles now, bool must_be_solid) {
  Engine& engine = core_.engine;
  TrainId& train = thread_.train_;
  if (output_ != nullptr && train == kNoTrain) {
    train = engine.trains.open(thread_.operation_.length());
    engine.trains[train].produced = first_element_;
    thread_.choose_form();
  }
  gap_ = engine.instruments ? thread_.hindrance(now, now) : nullptr;
  Cycles slowest = own_period();
  for (std::size_t i = 0; i < inputs_.size() && inputs_[i] != nullptr; ++i) {
    first_inputs_[i] = inputs_[i]->front();
    slowest = std::max(slowest, inputs_[i]->push_period());
  }
  if (output_ != nullptr) {
    slowest = std::max(slowest, output_->pop_period());
  }

  // It keeps its slowest neighbor's pace once it has used up the slack between them.
  beat_ = {.next = now, .period = must_be_solid ? own_period() : slowest};
  std::int64_t elements = steady_elements(beat_, first_element_);
  if (const Beat own{.next = now, .period = own_period()}; own != beat_) {
    if (const std::int64_t at_own = steady_elements(own, first_element_); at_own > elements) {
      beat_ = own;
      elements = at_own;
    }
  }

  for (InputQueue* input : inputs_) {
    if (input != nullptr) {
      input->start_popping(engine.wheel, beat_);
    }
  }
  if (output_ != nullptr) {
    const auto first = Wavelet::in_train(train, static_cast<Word>(first_element_));
    output_->start_pushing(engine.wheel, {core_.id, thread_.part()}, beat_,
                           first.bound_for({Port::kUpRamp}), thread_.latency());
    engine.trains[train].source = this;
  }
  core_.awake() &= ~bit(thread_.part());
  review_ = review_time(beat_, elements);
  return review_;
}

std::optional<Cycles> ThreadLease::renew(Cycles now) {
  // A neighbor that departs from its promise sets the thread awake.
  if (now < review_ && (core_.awake() & bit(thread_.part())) == 0) {
    return review_;
  }
  core_.awake() &= ~bit(thread_.part());
  const std::int64_t acts = beat_.count_before(now);
  if (first_element_ + acts + 1 >= thread_.operation_.length()) {
    return std::nullopt;
  }
  const Beat rest{.next = beat_.at(acts), .period = beat_.period};
  const Cycles own_pace = acts > 0 ? beat_.at(acts - 1) + own_period() : now;
  if (std::max({now, own_pace, thread_.ready(core_, now)}) != rest.next ||
      (gaps_are_counted(rest) && thread_.hindrance(now, rest.next) != gap_)) {
    return std::nullopt;
  }
  const std::int64_t elements = steady_elements(rest, first_element_ + acts);
  review_ = review_time(rest, elements);
  return elements > 0 ? std::optional{review_} : std::nullopt;
}

std::optional<Cycles> ThreadLease::end(Cycles now) {
  Engine& engine = core_.engine;
  const std::int64_t acts = beat_.count_before(now);
  compute_to(first_element_ + acts);
  for (InputQueue* input : inputs_) {
    if (input != nullptr) {
      input->stop_popping(engine.wheel, now);
    }
  }
  if (output_ != nullptr) {
    output_->stop_pushing(engine.wheel, now);
    engine.trains[thread_.train_].source = nullptr;
  }
  if (delays_main_) {
    core_.main_free += own_period() * acts;
    if (engine.instruments) {
      engine.instruments->meter(core_.at).busy(gap_, beat_.next, core_.main_free);
    }
  } else if (engine.instruments && acts > 1) {
    PeMeter& meter = engine.instruments->meter(core_.at);
    const Cycles last = beat_.at(acts - 1);
    meter.busy_within(gap_, own_period() * (acts - 2));
    meter.busy(gap_, last, last + own_period());
  }
  if (acts < kWorthwhile) {
    thread_.back_off(engine.trains);
  } else {
    thread_.back_off_ = 1;
  }
  return acts > 0 ? std::optional{beat_.at(acts - 1)} : std::nullopt;
}

std::optional<TrainPrefix> ThreadLease::produce(std::int64_t words) {
  for (std::size_t i = 0; i < inputs_.size() && inputs_[i] != nullptr; ++i) {
    const Wavelet next = input_at(i, words);
    if (const TrainPrefix input{next.train(), next.payload()}; !core_.engine.trains.has(input)) {
      return input;
    }
  }
  compute_to(words);
  return std::nullopt;
}

void ThreadLease::compute_to(std::int64_t end) {
  Trains& trains = core_.engine.trains;
  std::int64_t& done = thread_.done_;
  // In a ring of streaming operations, asking for the inputs computes some of this one's elements.
  for (std::size_t i = 0; i < inputs_.size() && inputs_[i] != nullptr && done < end; ++i) {
    trains.words(input_at(i, done), end - done);
  }
  const std::int64_t count = end - done;
  if (count <= 0) {
    return;
  }

  std::array<const Word*, 2> streamed{};
  for (std::size_t i = 0; i < inputs_.size() && inputs_[i] != nullptr; ++i) {
    std::ranges::fill(std::span{streamed}.subspan(i), trains.words(input_at(i, done), count));
  }
  Word* out = nullptr;
  if (thread_.train_ != kNoTrain) {
    Train& train = trains[thread_.train_];
    out = &train.words[static_cast<std::size_t>(done)];
    train.produced += count;
    train.references += count;
  }
  thread_.operation_.compute(core_, done, count, streamed, out);
  for (std::size_t i = 0; i < inputs_.size() && inputs_[i] != nullptr; ++i) {
    trains.refer(first_inputs_[i].train(), -count);
  }
  done = end;
}

}  // namespace wafersim
