// Seeded choices, and a machine made of them.
#pragma once

#include <initializer_list>

#include "base/random.hpp"
#include "models/config.hpp"

namespace wafersim {

class Chooser {
 public:
  explicit Chooser(std::uint64_t seed) : random_(mix(seed)) {}

  // Both ends included.
  int in(int least, int most) {
    return least + static_cast<int>(random_.below(static_cast<std::uint64_t>(most - least) + 1));
  }
  bool one_in(int odds) { return in(1, odds) == 1; }
  template <class T>
  T among(std::initializer_list<T> options) {
    return std::data(options)[in(0, static_cast<int>(options.size()) - 1)];
  }

 private:
  Random random_;
};

inline void choose_machine(Chooser& choose, Config& config) {
  FabricConfig& fabric = config.fabric;
  if (choose.one_in(2)) {
    fabric.hop_latency = Cycles{choose.in(1, 3)};
    fabric.ramp_latency = Cycles{choose.in(1, 3)};
    fabric.credit_delay = Cycles{choose.in(1, 2)};
    fabric.buffer_depth = choose.in(1, 8);
  }
  fabric.link_width = choose.one_in(10) ? choose.in(2, 3) : 1;
  fabric.die_edge = {.every = choose.one_in(6) ? choose.in(1, 3) : 0, .latency = 2_cycles};
  config.pe.costs.task_switch = Cycles{choose.in(1, 4)};
  config.pe.costs.async_setup = Cycles{choose.in(0, 5)};
  config.pe.costs.task_control = Cycles{choose.in(0, 2)};
  config.pe.costs.command = Cycles{choose.in(0, 60)};
  config.pe.costs.copy_end = Cycles{choose.in(0, 10)};

  MemcpyConfig& memcpy = config.memcpy;
  memcpy.channels = choose.in(1, 3);
  memcpy.west_buf = choose.in(0, 2);
  memcpy.east_buf = choose.in(0, 2);
  memcpy.buffer_size = Bytes{std::int64_t{4} * choose.in(1, 100)};
  memcpy.channel_rate = BitRate{1e9 * choose.among({3.0, 7.0, 27.2, 60.0})};
  memcpy.stall_tolerance = Seconds{1e-9 * choose.in(0, 200)};
  memcpy.restart_latency = Seconds{1e-9 * choose.in(0, 300)};
  config.host.link_rate = BitRate{1e9 * choose.among({10.0, 1000.0})};
  config.host.tcp_overhead = Seconds{1e-9 * choose.in(0, choose.among({0, 300, 300}))};
  config.host.call_overhead = config.host.copy_overhead = Seconds{1e-9 * choose.among({0, 0, 50})};
  for (RowRates* rates : {&memcpy.h2d, &memcpy.d2h}) {
    *rates = {{1e9 * choose.among({8.3, 27.2, 27.2})}, {1e9 * choose.among({4.0, 27.2, 27.2})}};
  }
  config.host.staging_rate = BitRate{1e9 * choose.among({100.0, 1e6})};
  config.host.blocking_returns =
      choose.among({BlockingReturn::kCompleted, BlockingReturn::kBuffered});
  config.host.send_buffer = Bytes{choose.in(0, 2000)};
  if (choose.one_in(6)) {
    config.limits.cycles = Cycles{choose.in(100, 3000)};
  }
}

}  // namespace wafersim
