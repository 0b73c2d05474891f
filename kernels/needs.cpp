#include "kernels/needs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"

namespace wafersim {

void require(const Config& config, std::string_view kernel, const Needs& needs) {
  if (needs.color_swap && !config.fabric.color_swap) {
    throw InputError("fabric.color_swap",
                     fmt::format("is false: this machine lacks color swap, which {} needs (use a "
                                 "WSE-2 machine, or set it to true to explore)",
                                 kernel));
  }
  const auto require_queue = [&](const char* key, const std::vector<int>& depths, QueueId id) {
    if (number(id) >= depths.size()) {
      throw InputError(key, fmt::format("lists {} queues, but {} needs {}", depths.size(), kernel,
                                        number(id) + 1));
    }
  };
  require_queue("pe.input_queues", config.pe.input_queues, needs.input_queue);
  require_queue("pe.output_queues", config.pe.output_queues, needs.output_queue);
  if (needs.local_task && static_cast<int>(*needs.local_task) < config.pe.first_local_task) {
    throw InputError("pe.first_local_task",
                     fmt::format("is {}, but {} has local tasks from {} up",
                                 config.pe.first_local_task, kernel, number(*needs.local_task)));
  }
  for (const Color color : needs.switches) {
    if (std::ranges::count(config.fabric.colors_without_switch, static_cast<int>(color)) != 0) {
      throw InputError(
          "fabric.colors_without_switch",
          fmt::format("lists {}, but {} needs a switch on that color", number(color), kernel));
    }
  }
}

}  // namespace wafersim
