// Lays a kernel out without running it, to learn what it uses and which of its routes are broken.
// Like simulate(), a process can do this only once.
#pragma once

#include <string>
#include <vector>

#include "kernels/kernel.hpp"
#include "models/placement.hpp"

namespace wafersim {

// The most that any PE uses of one resource, and the first PE that does.
struct Peak {
  std::int64_t used = 0;
  Coord at;
};

struct Inspection {
  Placement placement;
  Bytes host_memory;
  Bits colors = 0;
  Peak router_colors;
  Peak input_queues;
  Peak output_queues;
  // If not, the queues are the colors that enter and leave a PE, which may take turns in a queue.
  bool queues_are_exact = false;
  Peak tasks;
  Peak memory_bytes;
  // The first few; a run would fault or hang on each.
  std::vector<std::string> flaws;
  std::int64_t unlisted_flaws = 0;
};

// Throws InputError if the scenario cannot be loaded.
Inspection inspect(const Config& config, Kernel& kernel);

}  // namespace wafersim
