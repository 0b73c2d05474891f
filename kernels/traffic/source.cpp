#include "kernels/traffic/source.hpp"

#include <algorithm>
#include <cmath>

namespace wafersim::traffic {

SourceRules::SourceRules(Engine& run, const Load& terms, Tally& counts)
    : engine(run),
      load(terms),
      tally(counts),
      trials_per_cycle(static_cast<std::int64_t>(std::ceil(load.rate / load.message_words))),
      chance(load.rate / load.message_words / static_cast<double>(trials_per_cycle)),
      log_of_miss(std::log1p(-chance)),
      in_bursts(load.moves_in_bursts(engine)) {}

Source::Source(const SourceRules& rules, Router& router, std::span<Outflow> flows,
               std::uint64_t seed)
    : router_(&router), flows_(flows), random_(seed), created_(kNever) {
  if (!flows.empty()) {
    ++rules.tally.sources_at_work;
    draw_message(rules);
  }
}

void Source::draw_message(const SourceRules& rules) {
  constexpr double kFrequent = 0.2;
  if (rules.chance >= kFrequent) {
    do {
      ++trial_;
    } while (random_.uniform() >= rules.chance);
  } else {
    trial_ +=
        1 + static_cast<std::int64_t>(std::log(1 - double{random_.uniform()}) / rules.log_of_miss);
  }
  created_ = Cycles{rules.trials_per_cycle == 1 ? trial_ : trial_ / rules.trials_per_cycle};
  const Load& load = rules.load;
  if (created_ >= load.window) {
    created_ = kNever;
    --rules.tally.sources_at_work;
    return;
  }

  // A burst that its own ramp spreads past the window says nothing about the fabric.
  const int width = rules.engine.config.fabric.link_width;
  const std::int64_t start = std::max(ideal_end_, created_.count() * width);
  ideal_end_ = start + load.message_words;
  rules.tally.offered +=
      load.rate > width
          ? load.message_words
          : std::clamp<std::int64_t>((load.window.count() * width) - start, 0, load.message_words);
}

void Source::begin_message(const SourceRules& rules) {
  const auto first = static_cast<Word>(created_.count());
  flows_[turn_].digest = chain_digest(flows_[turn_].digest, first);
  ++rules.tally.messages_under_way;
  const int words = rules.load.message_words;
  Engine& engine = rules.engine;
  train_ = rules.load.sends_trains(engine) && !engine.trains.exhausted() ? engine.trains.open(words)
                                                                         : kNoTrain;
  next_try_ = train_ != kNoTrain ? 1 : words;
  if (train_ != kNoTrain) {
    Train& train = engine.trains[train_];
    for (int i = 0; i < words; ++i) {
      train.words[static_cast<std::size_t>(i)] = message_word(first, i);
    }
    train.produced = words;
    engine.trains.refer(train_, words - Trains::kHold);
  }
}

Wavelet Source::take_word(const SourceRules& rules, Cycles now) {
  if (sent_ == 0) {
    begin_message(rules);
  }
  const Wavelet wavelet =
      train_ != kNoTrain ? Wavelet::in_train(train_, static_cast<Word>(sent_))
                         : Wavelet::data(message_word(static_cast<Word>(created_.count()), sent_));
  if (++sent_ < rules.load.message_words) {
    return wavelet;
  }
  sent_ = 0;
  turn_ = turn_ + 1U == flows_.size() ? 0 : turn_ + 1;
  do {
    draw_message(rules);
  } while (created_ != kNever && now >= 2 * rules.load.window);
  return wavelet;
}

// For a lease whose next word is due now. The message's last word is always stepped.
Cycles Source::review(const SourceRules& rules, Cycles now) const {
  const Beat beat{now, 1_cycles};
  const Forecast credits = lane().credits();
  const std::int64_t left = rules.load.message_words - 1 - sent_ - (now - leased_since_).count();
  return beat.at(std::min(left, steady_acts(beat, {&credits, 1}, true)));
}

void Source::settle(const SourceRules& rules, Cycles now) {
  if (leased_since_ == kNever) {
    return;
  }
  constexpr int kBackOff = 8;
  const auto words = static_cast<int>((now - leased_since_).count());
  lane().stop_pushing(rules.engine.wheel, now);
  if (lane().meter() != nullptr) {
    const Beat arrivals{leased_since_ + rules.engine.config.fabric.ramp_latency, 1_cycles};
    lane().meter()->enter(lane().route.tx, arrivals, words);
  }
  sent_ += words;
  next_try_ = sent_ + (words < kBackOff ? kBackOff : 0);
  leased_since_ = kNever;
}

Cycles Source::ready(Waiter self, Cycles now) const {
  return created_ > now ? created_ : lane().room(now, self);
}

bool Source::has_convoy(const SourceRules& rules, Cycles now) const {
  return created_ <= now && rules.load.message_words - sent_ >= kBurstWords &&
         lane().capacity() >= kBurstWords && lane().has_room_for(Cycles{kBurstWords}, now);
}

// Nothing but room can hold a word back, so those that have it for the next cycles go at once.
Cycles Source::burst(const SourceRules& rules, Waiter self, Cycles now) {
  const Cycles latency = rules.engine.config.fabric.ramp_latency;
  Cycles next = std::max(now, ramp_free_);
  if (next == now && has_convoy(rules, now)) {
    Lane& way = lane();
    Router::Convoy convoy;
    for (Wavelet& wavelet : convoy) {
      wavelet = take_word(rules, std::exchange(next, next + 1_cycles));
    }
    router_->glide(way, convoy, now + latency);
    ramp_free_ = next;
  }
  for (Cycles cycle = now; next == cycle && cycle < now + Cycles{kBurstWords}; cycle += 1_cycles) {
    next = ready(self, cycle);
    if (next <= cycle) {
      Lane& way = lane();
      router_->glide<1>(way, {take_word(rules, cycle)}, cycle + latency);
      next = ramp_free_ = cycle + 1_cycles;
    }
  }
  router_->expect_quiet_ramp_until(std::max(ramp_free_, created_) + latency);
  return std::max(next, created_);
}

Cycles Source::step(const SourceRules& rules, Waiter self, Cycles now) {
  constexpr int kFewestLeft = 8;
  if (rules.in_bursts) {
    return burst(rules, self, now);
  }
  if (leased_since_ != kNever) {
    if (lane().room(now, self) <= now) {
      if (const Cycles next_look = review(rules, now); next_look > now) {
        return next_look;
      }
    }
    settle(rules, now);
  }
  for (int word = 0; word < rules.engine.config.fabric.link_width; ++word) {
    if (const Cycles next = ready(self, now); next > now) {
      return next;
    }
    if (sent_ > 0 && sent_ >= next_try_ && rules.load.message_words - sent_ >= kFewestLeft) {
      leased_since_ = now;
      const Wavelet first = Wavelet::in_train(train_, static_cast<Word>(sent_));
      lane().start_pushing(rules.engine.wheel, self, {now, 1_cycles},
                           first.bound_for(lane().route.tx),
                           rules.engine.config.fabric.ramp_latency);
      return review(rules, now);
    }
    Lane& way = lane();
    way.admit(rules.engine.wheel, take_word(rules, now).bound_for(way.route.tx),
              now + rules.engine.config.fabric.ramp_latency);
  }
  return created_;
}

}  // namespace wafersim::traffic
