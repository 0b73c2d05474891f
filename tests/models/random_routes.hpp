// A seeded multicast tree, with color swaps, filters, switches, teardown and route changes on it.
#pragma once

#include <optional>
#include <vector>

#include "tests/models/random_choices.hpp"
#include "tests/rig.hpp"

namespace wafersim {

inline constexpr TaskId kRandomControlTask{40};

struct RandomTree {
  struct Sink {
    Coord at;
    Color color;
    // It cannot know how many words it will get.
    bool irregular;
  };
  std::vector<Sink> sinks;
  // For the sender to put somewhere among its data.
  std::optional<ControlWord> control;
};

// Uses `color`, which is even, and the next one.
RandomTree lay_random_tree(Chooser& choose, Rig& rig, Coord source, Color color);

}  // namespace wafersim
