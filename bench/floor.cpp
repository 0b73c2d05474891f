// The least that a bandwidth test can cost: two bare SystemC modules for each tile, and filling,
// copying and checking the bytes. Usage: bandwidth_floor WIDTH HEIGHT WORDS_PER_PE
#include <fmt/core.h>
#include <sysc/kernel/sc_module.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace {

struct BareModule final : sc_core::sc_module {
  explicit BareModule(const sc_core::sc_module_name& name) : sc_module(name) {}
};

}  // namespace

int main(int argc, char** argv) {
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  if (arguments.size() != 4) {
    return EXIT_FAILURE;
  }
  const std::size_t tiles =
      std::strtoul(arguments[1], nullptr, 10) * std::strtoul(arguments[2], nullptr, 10);
  std::deque<BareModule> modules;
  for (std::size_t i = 0; i < 2 * tiles; ++i) {
    modules.emplace_back(fmt::format("m{:07}", i).c_str());
  }

  std::vector<std::uint32_t> host(tiles * std::strtoul(arguments[3], nullptr, 10));
  std::iota(host.begin(), host.end(), 1U);
  const std::vector<std::uint32_t> wafer = host;
  std::uint32_t expected = 0;
  const auto wrong =
      std::ranges::count_if(wafer, [&](std::uint32_t word) { return word != ++expected; });
  // Destroying the modules would take quadratic time.
  std::_Exit(wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
