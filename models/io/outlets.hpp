// Where one row's streamed output waits for the host: a short queue at each sending PE, and the
// words that have gone ahead from there into the east buffer.
#pragma once

#include <memory>
#include <vector>

#include "models/fabric/queue.hpp"

namespace wafersim {

class Outlet {
 public:
  Outlet(Engine& engine, Waiter row, int column)
      : queue(engine, engine.config.fabric.buffer_depth, row), x(column) {}

  [[nodiscard]] std::size_t parked() const { return parked_.size() - collected_; }
  void park(Word word) { parked_.push_back(word); }
  Word collect();

  Queue queue;
  const int x;

 private:
  std::vector<Word> parked_;
  std::size_t collected_ = 0;
};

class Outlets {
 public:
  static constexpr int kMostStreams = 4;

  Outlets(Engine& engine, int y) : engine_(engine), y_(y) {}

  [[nodiscard]] bool in_use() const { return !outlets_.empty(); }
  [[nodiscard]] Outlet* find(int x, Color color) const;
  Outlet& open(int x, Color color);

  // The next outlet in turn that has a word at `now`. If there is none, lowers `next_look` to when
  // one will.
  Outlet* next_in_turn(Cycles now, Cycles& next_look);

 private:
  [[nodiscard]] std::size_t index(int x, Color color) const;

  Engine& engine_;
  int y_;
  std::vector<std::unique_ptr<Outlet>> outlets_;
  // Each bit of the row's Wheel::awake() stands for so many neighboring outlets.
  std::size_t group_ = 1;
  std::size_t turn_ = 0;
};

}  // namespace wafersim
