// Seeded PE programs in which each microthread works through a list of transfers, one per task.
#pragma once

#include <deque>
#include <functional>

#include "tests/models/random_choices.hpp"
#include "tests/rig.hpp"

namespace wafersim {

class Scripts {
 public:
  static constexpr int kMostWords = 200;
  static constexpr int kSequences = kMicrothreads - 1;
  using Rewrite = std::pair<Color, Route>;

  // What one task does: it computes, may rewrite a route, starts an operation and computes again.
  struct Piece {
    Instruction instruction;
    Cycles before{};
    Cycles after{};
    // Whether it pays for `before` before it goes on.
    bool waits = false;
    std::optional<Rewrite> rewrite{};
  };
  struct Sequence {
    std::deque<Piece> pieces;
    Priority priority = Priority::kLow;
  };
  struct Plan {
    // The launch "go" runs the phases from this one to 1, and calls `begin` before each.
    std::size_t first_phase = 1;
    std::function<void(Pe&, std::size_t phase)> begin;
    // It unblocks the command stream when so many sequences of phase 1 are left. With kSequences
    // it does so before it begins.
    int unblocks_at = 0;
    // One task in so many waits.
    int waiting_odds = 1;
    // The most words of a piece, and the most cycles of its work.
    int longest = kMostWords;
    int most_work = 60;
  };

  // Gives every PE of the rig's wafer a program.
  Scripts(Chooser& choose, Rig& rig, Plan plan);
  Scripts(const Scripts&) = delete;
  Scripts& operator=(const Scripts&) = delete;
  ~Scripts() = default;

  // By queue id, and so by microthread: 1 to 3 send, and 4 to 7 receive.
  Sequence& sequence(Coord at, std::size_t phase, QueueId queue) {
    return tile(at).phases[phase][number(queue)];
  }
  // Both cut out.extent or in.extent words into pieces. A few of those rewrite `route`, if given.
  void add_sends(Coord at, std::size_t phase, Op move, FabricOut out,
                 std::optional<Rewrite> route = {});
  void add_receives(Coord at, std::size_t phase, Op move, FabricIn in,
                    std::optional<Rewrite> route = {});

  // Launches, makes a few copies, and returns all that can be observed.
  std::string run(bool nonblock);

 private:
  struct Tile {
    Array<Word> sent;
    Array<Word> received;
    std::array<std::array<Sequence, kMicrothreads>, 2> phases;
    std::size_t phase = 0;
    int running = 0;
    std::string log;
  };

  Tile& tile(Coord at) { return tiles_[rig_.wafer().size().index(at)]; }
  void add_tile(Coord at);
  void add_pieces(Sequence& sequence, int words, std::optional<Rewrite> route,
                  const std::function<Instruction(int first, int count)>& make);
  void begin_phase(Pe& pe, std::size_t phase);
  Task go_on(Pe& pe, std::size_t queue);

  Chooser& choose_;
  Rig& rig_;
  Plan plan_;
  // Before the first task. The wafer looks for promises only every few hundred cycles, and relies
  // on some only once the host waits.
  Cycles delay_;
  std::vector<Tile> tiles_;
};

}  // namespace wafersim
