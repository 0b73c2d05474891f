// A user's workload, read and checked: its flows, the programs of its regions and its host script.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/custom/region.hpp"
#include "models/pe/alu.hpp"
#include "models/pe/ids.hpp"

namespace wafersim::custom {

struct Flow {
  // kPoint has one source. The others are patterns, whose steps a PE with no partner skips.
  enum class Shape : std::uint8_t { kPoint, kShift, kAlongRow, kAlongColumn };

  std::string name;
  Place place;
  Shape shape = Shape::kPoint;
  Region from{};
  Region to{};
  Coord by{};
  bool wraps = false;
  std::optional<std::vector<Port>> path{};
  std::optional<Color> color{};
};

// A position in Workload::flows.
enum class FlowId : std::uint32_t { kHost = ~0U };
inline constexpr std::string_view kHostFlow = "host";

// A program's use of one flow in one direction.
struct End {
  FlowId flow{};
  bool receives = false;
  // Its first use.
  Place place;
};

// A send, a receive, or a stream, which has both sides.
struct Transfer {
  // Positions in RegionProgram::ends.
  std::optional<std::size_t> in{};
  std::optional<std::size_t> out{};
  std::int32_t words = 0;
  Op op = Op::kFadds;
  Cycles work{};
  bool on_main = false;
  Origin origin{};

  // Chosen by the plan.
  MicrothreadId microthread{};
  std::size_t buffer = 0;
};

// A vector operation on `length` elements, or else scalar work of `cycles`.
struct Compute {
  Op op{};
  std::int32_t length = 0;
  Cycles cycles{};

  // Chosen by the plan.
  std::size_t buffer = 0;
};

// Programs are flat lists of these, so that a PE's place in one is a number.
struct Step {
  // All transfers and computes of a kWork step run together.
  enum class Kind : std::uint8_t { kWork, kLoopStart, kLoopEnd, kUnblock, kMark, kTimestamp };

  Kind kind = Kind::kWork;
  Place place{};
  std::vector<Transfer> transfers{};
  std::vector<Compute> computes{};
  // For both ends of a loop: how many loops lie around it, its count, and where it starts.
  std::size_t depth = 0;
  std::int32_t times = 0;
  std::size_t start = 0;
};

struct RegionProgram {
  Place place{};
  Region at{};
  std::vector<End> ends{};
  std::vector<Step> steps{};
  bool unblocks_at_end = true;

  [[nodiscard]] std::optional<std::size_t> find_end(FlowId flow, bool receives) const {
    for (std::size_t end = 0; end < ends.size(); ++end) {
      if (ends[end].flow == flow && ends[end].receives == receives) {
        return end;
      }
    }
    return std::nullopt;
  }
};

struct HostStep {
  enum class Kind : std::uint8_t { kH2d, kD2h, kLaunch, kWait, kPause, kRepeat };

  Kind kind = Kind::kLaunch;
  Place place{};
  Region at{};
  std::int32_t words = 0;
  Order order = Order::kRowMajor;
  bool streaming = false;
  bool nonblock = false;
  Seconds pause{};
  std::int32_t times = 0;
  std::vector<HostStep> body{};
  // Its place among the steps as written.
  std::uint32_t number = 0;
  // How often the whole script runs it.
  std::int64_t runs = 1;

  [[nodiscard]] bool is_copy() const { return kind == Kind::kH2d || kind == Kind::kD2h; }
};

// Visits every step as written, those inside repeats too.
template <class Visit>
void for_each_host_step(const std::vector<HostStep>& script, const Visit& visit) {
  for (const HostStep& step : script) {
    visit(step);
    for_each_host_step(step.body, visit);
  }
}

struct Workload {
  Size size;
  std::vector<Flow> flows{};
  std::vector<RegionProgram> programs{};
  std::vector<HostStep> host{};
};

}  // namespace wafersim::custom
