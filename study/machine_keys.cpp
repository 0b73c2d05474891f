#include "study/machine_keys.hpp"

#include "models/fabric/wavelet.hpp"

namespace wafersim {
namespace {

constexpr int kLongestFabricSide = 32767;
constexpr int kColorIds = static_cast<int>(kMostColors);
constexpr int kDeepestQueue = 1024;
constexpr int kLongestLatency = 1000;
constexpr int kHighestCost = 1'000'000;
constexpr Bytes kKibibyte{1 << 10};
constexpr Bytes kGibibyte{1 << 30};

template <class Rate>
Key& add_rate(Keys& keys, const char* name, Rate& field, const char* meaning) {
  return keys.add(name, field, meaning).range(BitRate{1e6}, BitRate{1e15});
}

void add_time(Keys& keys, const char* name, Seconds& field, const char* meaning) {
  keys.add(name, field, meaning).range(Seconds{0}, Seconds{10});
}

void declare_fabric(Keys& keys, FabricConfig& fabric) {
  keys.add("fabric.clock", fabric.clock, "clock of the routers and PEs")
      .range(Hertz{1e6}, Hertz{1e11});
  keys.add("fabric.dims", fabric.dims, "tiles in use, with the border and the memcpy columns")
      .range(1, kLongestFabricSide)
      .otherwise("the smallest that fits");
  keys.add("fabric.offsets", fabric.offsets, "place of the program's north-west PE on the fabric")
      .range(0, kLongestFabricSide)
      .otherwise("[4 + memcpy.west_buf, 1]");
  keys.add("fabric.max_dims", fabric.max_dims, "tiles on the whole wafer")
      .range(1, kLongestFabricSide);
  keys.add("fabric.colors", fabric.colors, "routable colors; 21 to 23 are the host's")
      .range(24, kColorIds);
  keys.add("fabric.hop_latency", fabric.hop_latency, "time from one router to the next")
      .range(1, kLongestLatency);
  keys.add("fabric.ramp_latency", fabric.ramp_latency, "time between a router and its PE, each way")
      .range(1, kLongestLatency);
  keys.add("fabric.credit_delay", fabric.credit_delay, "time until a sender learns of a free place")
      .range(1, kLongestLatency);
  keys.add("fabric.buffer_depth", fabric.buffer_depth,
           "wavelets held per hop and color, those in flight included")
      .range(1, kDeepestQueue);
  keys.add("fabric.link_width", fabric.link_width, "wavelets per cycle on a link, each way")
      .range(1, 16);
  keys.add("fabric.filters", fabric.filters, "filters per router").range(0, kColorIds);
  keys.add("fabric.color_swap", fabric.color_swap, "whether a router can swap paired colors");
  keys.add("fabric.multiple_rx", fabric.multiple_rx, "whether a route may have several rx ports");
  keys.add("fabric.switch_rx_and_tx", fabric.switch_rx_and_tx,
           "whether one switch position may replace both rx and tx");
  keys.add("fabric.colors_without_switch", fabric.colors_without_switch,
           "colors that have no switch")
      .range(0, kColorIds - 1)
      .length(0, kColorIds);
}

void declare_terrain(Keys& keys, DefectsConfig& defects, DieEdgeConfig& die_edge) {
  keys.add("fabric.defects.tiles", defects.tiles, "dead tiles, in the program's coordinates");
  keys.add("fabric.defects.links", defects.links, "dead links, each between two neighbors");
  keys.add("fabric.defects.tile_rate", defects.tile_rate, "share of tiles dead at random, by seed")
      .range(0, 1);
  keys.add("fabric.defects.link_rate", defects.link_rate, "share of links dead at random, by seed")
      .range(0, 1);
  keys.add("fabric.die_edge.every", die_edge.every, "tiles along a side of a die; 0 for no edges")
      .range(0, kLongestFabricSide);
  keys.add("fabric.die_edge.latency", die_edge.latency, "extra time on a link between two dies")
      .range(0, kLongestLatency);
}

void declare_pe(Keys& keys, PeConfig& pe) {
  keys.add("pe.memory", pe.memory, "memory of each PE").range(kKibibyte, kGibibyte);
  keys.add("pe.input_queues", pe.input_queues, "depth of each input queue in wavelets, by id")
      .range(1, kDeepestQueue)
      .length(3, 8);
  keys.add("pe.output_queues", pe.output_queues, "depth of each output queue in wavelets, by id")
      .range(1, kDeepestQueue)
      .length(3, 8);
  keys.add("pe.task_queue", pe.task_queue, "wavelets held for a data task that names no queue")
      .range(1, kDeepestQueue);
  keys.choice("pe.data_tasks", pe.data_tasks,
              {{"color", DataTaskBinding::kColor}, {"queue", DataTaskBinding::kQueue}},
              "what a data task is bound to");
  keys.add("pe.first_local_task", pe.first_local_task, "lowest id that a local task may have")
      .range(0, 30);
  keys.add("pe.free_microthreads", pe.free_microthreads,
           "whether an operation may use a microthread other than its queue's");
  keys.add("pe.fabric_inputs", pe.fabric_inputs, "fabric operands that one instruction may read")
      .range(1, 2);
}

void declare_simd(Keys& keys, SimdWidths& simd) {
  const auto width = [&](const std::string& name, int& field, const std::string& operations) {
    keys.add("pe.simd." + name, field, "elements per cycle for " + operations).range(1, 64);
  };
  width("basic16", simd.basic16, "16-bit moves, logic, sums and products");
  width("basic32", simd.basic32, "32-bit moves and sums");
  width("special16", simd.special16, "16-bit maxima, conversions and sums with carry");
  width("special32", simd.special32, "32-bit maxima and conversions, and shifts");
  width("multiply32", simd.multiply32, "f32 products and multiply-adds, and bit counts");
}

void declare_costs(Keys& keys, PeCosts& costs) {
  const auto cost = [&](const std::string& name, Cycles& field, const char* meaning,
                        int least = 0) {
    keys.add("pe.costs." + name, field, meaning).range(least, kHighestCost);
  };
  // A free task switch would let a task that reactivates itself stop the clock.
  cost("task_switch", costs.task_switch, "picking and entering a task", 1);
  cost("task_control", costs.task_control, "activating, blocking or unblocking a task");
  cost("vector_setup", costs.vector_setup, "starting a synchronous operation from descriptors");
  cost("async_setup", costs.async_setup, "handing an operation to a microthread");
  cost("register_load", costs.register_load, "loading a descriptor register");
  cost("register_setup", costs.register_setup, "starting an operation from loaded registers");
  cost("map_step", costs.map_step, "each element of a map");
  keys.add("pe.costs.bank_conflict", costs.bank_conflict,
           "factor by which a bank conflict slows an operation")
      .range(1, 16);
  cost("integer_op", costs.integer_op, "a scalar integer operation");
  cost("float_op", costs.float_op, "a scalar floating-point operation");
  cost("memory_access", costs.memory_access, "a scalar load or store");
  cost("branch", costs.branch, "a branch");
  cost("loop", costs.loop, "closing a loop");
  cost("divide", costs.divide, "a division");
  cost("sqrt", costs.sqrt, "a square root");
  cost("transcendental", costs.transcendental, "exp, log, sin and the like");
  cost("random", costs.random, "drawing one uniform f32");
  cost("timestamp", costs.timestamp, "reading the cycle counter");
  cost("route_write", costs.route_write, "rewriting a route at run time");
  cost("command", costs.command, "serving one host command");
  cost("copy_end", costs.copy_end, "finishing a host copy");
}

void declare_memcpy(Keys& keys, MemcpyConfig& io) {
  keys.add("memcpy.channels", io.channels, "I/O channels in use, from 1 to memcpy.max_channels");
  keys.add("memcpy.max_channels", io.max_channels, "I/O channels that the machine has")
      .range(1, 1024);
  keys.add("memcpy.west_buf", io.west_buf, "columns of PEs that buffer data from the host")
      .range(0, kLongestFabricSide);
  keys.add("memcpy.east_buf", io.east_buf, "columns of PEs that buffer data for the host")
      .range(0, kLongestFabricSide);
  keys.add("memcpy.buffer_size", io.buffer_size, "data that one buffer PE holds")
      .range(kKibibyte, kGibibyte);
  add_rate(keys, "memcpy.channel_rate", io.channel_rate, "rate of one I/O channel");
  keys.add("memcpy.channels_per_port", io.channels_per_port,
           "consecutive channels that share one network port")
      .range(1, 1024);
  add_rate(keys, "memcpy.port_rate", io.port_rate, "rate of the port that they share");
  keys.add("memcpy.d2h_efficiency", io.d2h_efficiency,
           "share of the channel, port and link rates that copies to the host reach")
      .range(0.01, 1.0);
  add_rate(keys, "memcpy.h2d.pe_rate", io.h2d.pe_rate, "rate at which one PE takes an H2D's words");
  add_rate(keys, "memcpy.h2d.row_rate", io.h2d.row_rate,
           "rate of one row when each word of an H2D is for another PE");
  add_rate(keys, "memcpy.d2h.pe_rate", io.d2h.pe_rate, "rate at which one PE gives a D2H's words");
  add_rate(keys, "memcpy.d2h.row_rate", io.d2h.row_rate,
           "rate of one row when each word of a D2H is from another PE");
  add_time(keys, "memcpy.stall_tolerance", io.stall_tolerance,
           "how long an inbound channel can be held before it must restart");
  add_time(keys, "memcpy.restart_latency", io.restart_latency, "time to restart a stalled channel");
  keys.add("memcpy.input_queues", io.input_queues,
           "input queues, from id 0, that host I/O reserves")
      .range(1, 2);
}

void declare_host(Keys& keys, HostConfig& host) {
  add_rate(keys, "host.link_rate", host.link_rate, "rate of the link that all channels share");
  add_time(keys, "host.tcp_overhead", host.tcp_overhead, "round trip of one transaction");
  add_time(keys, "host.call_overhead", host.call_overhead, "host time for each launch or poll");
  add_time(keys, "host.copy_overhead", host.copy_overhead, "host time for each call of a copy");
  add_rate(keys, "host.staging_rate", host.staging_rate,
           "rate at which the host sorts a column-major array by channel, or back")
      .otherwise("it takes no time");
  keys.choice("host.blocking_returns", host.blocking_returns,
              {{"completed", BlockingReturn::kCompleted}, {"buffered", BlockingReturn::kBuffered}},
              "whether a blocking launch or H2D waits for the wafer, or only for the send buffer");
  keys.add("host.send_buffer", host.send_buffer,
           "data that may be unsent when a buffered call returns")
      .range(Bytes{}, kGibibyte);
}

}  // namespace

void declare_machine_keys(Keys& keys, Config& config) {
  declare_fabric(keys, config.fabric);
  declare_terrain(keys, config.fabric.defects, config.fabric.die_edge);
  declare_pe(keys, config.pe);
  declare_simd(keys, config.pe.simd);
  declare_costs(keys, config.pe.costs);
  declare_memcpy(keys, config.memcpy);
  declare_host(keys, config.host);
  keys.add("engine.trains", config.engine.trains,
           "whether undisturbed streams move in bulk; results are the same either way");
  keys.add("limits.cycles", config.limits.cycles, "simulated time at which the run is stopped")
      .range(1, 1'000'000'000'000'000)
      .otherwise("no limit");
  keys.add("limits.spin", config.limits.spin,
           "task runs on one PE, with no wavelet or command moving, at which the run is stopped")
      .range(1, 1'000'000'000'000'000);
  keys.add("seed", config.seed, "seed of all random data");
}

}  // namespace wafersim
