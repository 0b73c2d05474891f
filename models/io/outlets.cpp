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
    group_ = (outlets_.size() / kWordBits) + 1;
  }
  const std::size_t at = index(x, color);
  const Waiter row{engine_.ids.row(y_), static_cast<unsigned>(at / group_)};
  outlets_[at] = std::make_unique<Outlet>(engine_, row, x);
  return *outlets_[at];
}

Outlet* Outlets::next_in_turn(Cycles now, Cycles& next_look) {
  Bits& occupied = engine_.wheel.awake(engine_.ids.row(y_));
  // From the outlet whose turn it is to the last, and then from the first.
  for (const std::size_t from : {turn_, std::size_t{0}}) {
    for (const unsigned group :
         EachBit{occupied & ~lowest_bits(static_cast<unsigned>(from / group_))}) {
      const std::size_t first = group * group_;
      Cycles earliest = kNever;
      for (std::size_t at = std::max(first, from); at < std::min(first + group_, outlets_.size());
           ++at) {
        earliest = std::min(earliest, outlets_[at] ? outlets_[at]->queue.arrival(now) : kNever);
        if (earliest <= now) {
          turn_ = at + 1;
          return outlets_[at].get();
        }
      }
      next_look = std::min(next_look, earliest);
      occupied &= earliest == kNever && first >= from ? ~bit(group) : ~Bits{0};
    }
  }
  return nullptr;
}

}  // namespace wafersim
