// The end of one flow. It takes every word as it comes down the ramp, and checks and times it.
#pragma once

#include "kernels/traffic/tally.hpp"
#include "models/fabric/queue.hpp"

namespace wafersim::traffic {

class Sink {
 public:
  // Words that arrive before `deadline` count as accepted. The flow passes so many `routers`.
  Sink(Engine& engine, Waiter consumer, Cycles deadline, int routers);

  [[nodiscard]] Queue& queue() { return queue_; }
  [[nodiscard]] Word digest() const { return digest_; }

  // Returns when to look again.
  Cycles step(Engine& engine, const Load& load, Tally& tally, Cycles now);
  void settle(Engine& engine, Tally& tally, Cycles now);

 private:
  void take_word(Engine& engine, const Load& load, Tally& tally, Cycles now);
  [[nodiscard]] Cycles review(const Load& load, Cycles now) const;

  Queue queue_;
  Cycles deadline_;
  // The cycle in which the lease began, if there is one, and its first wavelet.
  Cycles leased_since_ = kNever;
  Wavelet leased_;
  Word first_ = 0;
  Word digest_ = 0;
  int received_ = 0;
};

}  // namespace wafersim::traffic
