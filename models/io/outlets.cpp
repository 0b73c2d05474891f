#include "models/io/outlets.hpp"

#include <algorithm>
#include <bit>

namespace wafersim {
namespace {

constexpr std::size_t kWordBits = 64;

}  // namespace

Word Outlet::collect() {
  const Word word = parked_[collected_++];
  if (2 * collected_ >= parked_.size()) {
    parked_.erase(parked_.begin(), parked_.begin() + static_cast<std::ptrdiff_t>(collected_));
    collected_ = 0;
  }
  return word;
}

std::size_t Outlets::index(int x, Color color) const {
  const int stream = std::popcount(engine_.output_streams & (bit(number(color)) - 1));
  return (static_cast<std::size_t>(x) * kMostStreams) + static_cast<std::size_t>(stream);
}

Outlet* Outlets::find(int x, Color color) const {
  return in_use() ? outlets_[index(x, color)].get() : nullptr;
}

Outlet& Outlets::open(int x, Color color) {
  if (!in_use()) {
    outlets_.resize(static_cast<std::size_t>(engine_.ids.core.width) * kMostStreams);
    inboxes_.resize((outlets_.size() / kWordBits) + 1, {.actor = engine_.ids.row(y_)});
  }
  const std::size_t at = index(x, color);
  const Queue::Consumer row{&inboxes_[at / kWordBits], static_cast<unsigned>(at % kWordBits)};
  outlets_[at] = std::make_unique<Outlet>(engine_, row, x);
  return *outlets_[at];
}

Outlet* Outlets::next_in_turn(Cycles now, Cycles& next_look) {
  const Bits before_turn = bit(turn_ % kWordBits) - 1;
  for (std::size_t step = 0; step <= inboxes_.size(); ++step) {
    const std::size_t word = ((turn_ / kWordBits) + step) % inboxes_.size();
    for (const unsigned place : EachBit{inboxes_[word].occupied & ~(step == 0 ? before_turn : 0)}) {
      const std::size_t at = (word * kWordBits) + place;
      const Cycles arrival = outlets_[at]->queue.arrival(now);
      if (arrival <= now) {
        turn_ = at + 1;
        return outlets_[at].get();
      }
      next_look = std::min(next_look, arrival);
    }
  }
  return nullptr;
}

}  // namespace wafersim
