// A seeded machine, set of routes, PE programs and host script that use every feature of the model
// at once. Some hang, fault or are cut short; they must do so alike with trains on and off.
#pragma once

#include <cstdint>
#include <string>

namespace wafersim {

// The first line gives the status and the simulator's steps; the rest, everything observable.
std::string run_random_workload(std::uint64_t seed, bool trains);
// The same for short transfers between a few neighbors, and all that can disturb them.
std::string run_random_neighbors(std::uint64_t seed, bool trains);
// The same for streams and switches along whole rows and columns, under the promises that let
// wavelets flow and strips sprint.
std::string run_random_lines(std::uint64_t seed, bool trains);
// Those that go by columns, with a limits.cycles that ends most of them within their launch.
std::string run_random_lines_cut_short(std::uint64_t seed, bool trains);

}  // namespace wafersim
