// What a compiler would make of a plan: its arrays and input queues. All PEs with the same plan and
// input colors share one, so a wafer has few.
#pragma once

#include "kernels/custom/plan.hpp"
#include "kernels/custom/wiring.hpp"
#include "models/pe/program.hpp"

namespace wafersim::custom {

// The array that the host's copies use.
inline constexpr const char* kHostArray = "data";

struct Binary {
  // Null for a PE that only serves the host.
  const RegionProgram* source = nullptr;
  Plan plan;
  std::int32_t host_words = 0;
  // By end; set for the inputs.
  std::vector<std::optional<Color>> colors{};
  std::int64_t pes = 0;

  // Allocates the arrays and binds the input queues.
  void lay_out(Program& program);
  Array<Word> host_array{};
  // It holds 0, 1, 2, ... from its second word on, where it clashes with no buffer's bank.
  Array<Word> vector{};
  std::vector<Array<Word>> buffers{};
};

struct Binaries {
  // Throws InputError.
  Binaries(const Workload& workload, const Wiring& wiring, const Config& config);

  std::vector<Binary> all;
  // By PE, a position in `all`.
  std::vector<std::uint32_t> of_pe;
};

}  // namespace wafersim::custom
