// A region's program as one kind of PE in it runs it: without the transfers that the PE skips, and
// with queues, microthreads and buffers chosen.
#pragma once

#include "kernels/custom/workload.hpp"
#include "models/config.hpp"

namespace wafersim::custom {

struct Plan {
  std::vector<Step> steps{};
  // By end; empty for one that is skipped.
  std::vector<std::optional<QueueId>> queues{};
  // The ends whose input queues are bound from the start. The others take over a queue later.
  std::vector<std::size_t> first_inputs{};
  // The most elements of one operation. Longer steps run in pieces.
  std::int32_t piece = 0;
  // The words of the vector that sends and computes read, and of the buffers that steps write.
  std::int32_t source_words = 0;
  std::vector<std::int32_t> buffer_words{};
  // The most words that the sends of one step hold at once.
  std::int64_t words_in_flight = 0;
  std::size_t loop_depth = 0;
  std::size_t most_transfers = 0;
  bool sends = false;
};

// What a plan depends on, beside the program.
struct Circumstances {
  // By end.
  std::vector<bool> connected{};
  // The array that host copies use.
  std::int32_t host_words = 0;
  bool launched_again = false;
  // One such PE, for messages.
  Coord at{};
};

// Throws InputError if the PE lacks the queues, threads or memory.
Plan make_plan(const RegionProgram& program, const Circumstances& pe, const Config& config);

}  // namespace wafersim::custom
