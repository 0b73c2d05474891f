// Reads the sections of a workload. Each function throws InputError.
#pragma once

#include "kernels/custom/workload.hpp"

namespace wafersim::custom {

inline constexpr std::int64_t kMostWords = 1'000'000'000;

Variables read_variables(const Keys::Members& section, Size size);
std::vector<Flow> read_flows(const Node& section, Size size);
std::vector<RegionProgram> read_programs(const Node& section, const std::vector<Flow>& flows,
                                         Size size);
std::vector<HostStep> read_host(const Node& section, Size size);

}  // namespace wafersim::custom
