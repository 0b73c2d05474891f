// One tile's open-loop source. Messages arise at random, wait their turn, and go up the ramp to the
// tile's flows in rotation.
#pragma once

#include <span>

#include "base/random.hpp"
#include "kernels/traffic/tally.hpp"
#include "models/fabric/router.hpp"

namespace wafersim::traffic {

struct Outflow {
  Lane* lane = nullptr;
  Word digest = 0;
};

// What all sources share.
struct SourceRules {
  SourceRules(Engine& run, const Load& terms, Tally& counts);

  Engine& engine;
  Load load;
  Tally& tally;
  // A message can arise in each of so many trials per cycle, with this chance.
  std::int64_t trials_per_cycle;
  double chance;
  double log_of_miss;
  bool in_bursts;
};

class Source {
 public:
  Source(const SourceRules& rules, Router& router, std::span<Outflow> flows, std::uint64_t seed);

  // Returns when to look again.
  Cycles step(const SourceRules& rules, Waiter self, Cycles now);
  void settle(const SourceRules& rules, Cycles now);
  [[nodiscard]] std::span<const Outflow> flows() const { return flows_; }

 private:
  [[nodiscard]] Lane& lane() const { return *flows_[turn_].lane; }
  void draw_message(const SourceRules& rules);
  void begin_message(const SourceRules& rules);
  Wavelet take_word(const SourceRules& rules, Cycles now);
  [[nodiscard]] Cycles ready(Waiter self, Cycles now) const;
  [[nodiscard]] bool has_convoy(const SourceRules& rules, Cycles now) const;
  Cycles burst(const SourceRules& rules, Waiter self, Cycles now);
  [[nodiscard]] Cycles review(const SourceRules& rules, Cycles now) const;

  Router* router_;
  std::span<Outflow> flows_;
  Random random_;
  std::int64_t trial_ = -1;
  // Of the message being sent, or else the next one; kNever after the last.
  Cycles created_;
  // When an unhindered ramp would be done with the messages so far, counted in words.
  std::int64_t ideal_end_ = 0;
  // After a burst: the first cycle in which the ramp is free.
  Cycles ramp_free_;
  // The cycle in which the lease began, if there is one.
  Cycles leased_since_ = kNever;
  TrainId train_ = kNoTrain;
  int sent_ = 0;
  int next_try_ = 0;
  std::uint8_t turn_ = 0;
};

}  // namespace wafersim::traffic
