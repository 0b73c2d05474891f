// What a kernel's PE program takes for granted, so that a machine without it is refused as bad
// input before anything is built.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "models/config.hpp"
#include "models/fabric/wavelet.hpp"
#include "models/pe/ids.hpp"

namespace wafersim {

struct Needs {
  // The highest ids in use.
  QueueId input_queue{};
  QueueId output_queue{};
  // The lowest id in use.
  std::optional<TaskId> local_task{};
  std::vector<Color> switches{};
  bool color_swap = false;
};

// Throws an InputError for the first machine key that falls short.
void require(const Config& config, std::string_view kernel, const Needs& needs);

}  // namespace wafersim
