// What the two phases of spmv's PE program share.
#pragma once

#include <cstdint>
#include <functional>

#include "kernels/spmv/arrays.hpp"
#include "kernels/spmv/resources.hpp"
#include "kernels/spmv/scalar_costs.hpp"

namespace wafersim::spmv {

// What all PEs together have sent.
struct Traffic {
  std::int64_t x_wavelets = 0;
  std::int64_t control_wavelets = 0;
  std::int64_t sum_messages = 0;
  std::int64_t sum_wavelets = 0;
  bool operator==(const Traffic&) const = default;
};

struct PhaseSetup {
  Size grid;
  Arrays arrays;
  ScalarCosts costs;
  StreamPair streams;
  Traffic& traffic;
  // Runs on each PE that has sent and received everything.
  std::function<void(Pe&)> on_done;
};

// Has `phase` told of each completed receive and send, with the index of the stream.
template <class Phase>
void bind_streams(Program& program, const StreamPair& streams, Phase& phase) {
  for (const std::size_t stream : {kFalling, kRising}) {
    program.bind_local_task(streams[stream].received, [&phase, stream](Pe& pe) {
      phase.on_received(pe, stream);
      return Task{};
    });
    program.bind_local_task(streams[stream].sent, [&phase, stream](Pe& pe) {
      phase.on_sent(pe, stream);
      return Task{};
    });
  }
}

}  // namespace wafersim::spmv
