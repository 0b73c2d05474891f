// What each PE of a hung wafer waits for, and the cycle of PEs that wait for each other.
#pragma once

#include <vector>

#include "host/obstacles.hpp"

namespace wafersim {

struct Wait {
  enum class Kind : std::uint8_t {
    kReceive,
    kSend,
    kFifo,
    // A streaming copy of the host is under way at this PE.
    kStreamIn,
    kStreamOut,
    // Its launch has not unblocked the command stream, and it has nothing left to do.
    kNeverUnblocks,
    // Wavelets that it has sent, or been sent, lie in a queue or a router.
    kLeftOver,
  };

  Kind kind{};
  Coord at;
  Color color{};
  std::optional<QueueId> queue{};
  std::int64_t done = 0;
  std::int64_t length = 0;
  std::optional<Obstacle> obstacle{};
  // Another color that has reached this PE, and that nothing reads.
  std::optional<Color> unread{};
};

// In the order of the PEs.
std::vector<Wait> find_waits(Wafer& wafer, Cycles now);
// One entry for each color that has wavelets in a tile; `done` is how many.
std::vector<Wait> find_leftovers(Wafer& wafer, Cycles now);

// Waits of which each is held up by the next one's PE, and the last by the first's. Empty if there
// is no such cycle.
std::vector<const Wait*> find_wait_cycle(const std::vector<Wait>& waits, Size size);

}  // namespace wafersim
