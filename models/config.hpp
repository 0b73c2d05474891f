// Every property of the simulated machine. Each field is the scenario key of the same path; its
// meaning and range are declared in study/machine_keys.cpp, and its value comes from a preset.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/geometry.hpp"
#include "base/units.hpp"

namespace wafersim {

// Places are relative to the program rectangle.
struct DefectsConfig {
  std::vector<Coord> tiles;
  std::vector<Link> links;
  double tile_rate = 0;
  double link_rate = 0;
};

struct DieEdgeConfig {
  // 0 for none.
  int every = 0;
  Cycles latency;
};

struct FabricConfig {
  Hertz clock;
  std::optional<Size> dims;
  std::optional<Coord> offsets;
  Size max_dims;
  int colors = 0;
  Cycles hop_latency;
  Cycles ramp_latency;
  Cycles credit_delay;
  int buffer_depth = 0;
  int link_width = 0;
  int filters = 0;
  bool color_swap = false;
  bool multiple_rx = false;
  bool switch_rx_and_tx = false;
  std::vector<int> colors_without_switch;
  DefectsConfig defects;
  DieEdgeConfig die_edge;
};

struct PeCosts {
  Cycles task_switch;
  Cycles task_control;
  Cycles vector_setup;
  Cycles async_setup;
  Cycles register_load;
  Cycles register_setup;
  Cycles map_step;
  int bank_conflict = 0;
  Cycles integer_op;
  Cycles float_op;
  Cycles memory_access;
  Cycles branch;
  Cycles loop;
  Cycles divide;
  Cycles sqrt;
  Cycles transcendental;
  Cycles random;
  Cycles timestamp;
  Cycles route_write;
  Cycles command;
  Cycles copy_end;
};

// Elements per cycle, for each class of vector operation.
struct SimdWidths {
  int basic16 = 0;
  int basic32 = 0;
  int special16 = 0;
  int special32 = 0;
  int multiply32 = 0;
};

enum class DataTaskBinding : std::uint8_t { kColor, kQueue };

struct PeConfig {
  Bytes memory;
  std::vector<int> input_queues;
  std::vector<int> output_queues;
  int task_queue = 0;
  DataTaskBinding data_tasks = DataTaskBinding::kColor;
  int first_local_task = 0;
  bool free_microthreads = false;
  int fabric_inputs = 0;
  SimdWidths simd;
  PeCosts costs;
};

// What one row can move in one direction: for a single PE, and when every word is for another.
struct RowRates {
  BitRate pe_rate;
  BitRate row_rate;
};

struct MemcpyConfig {
  int channels = 0;
  int max_channels = 0;
  int west_buf = 0;
  int east_buf = 0;
  Bytes buffer_size;
  BitRate channel_rate;
  int channels_per_port = 0;
  BitRate port_rate;
  double d2h_efficiency = 0;
  RowRates h2d;
  RowRates d2h;
  Seconds stall_tolerance;
  Seconds restart_latency;
  int input_queues = 0;
};

// What a blocking launch or H2D waits for.
enum class BlockingReturn : std::uint8_t { kCompleted, kBuffered };

struct HostConfig {
  BitRate link_rate;
  Seconds tcp_overhead;
  Seconds call_overhead;
  Seconds copy_overhead;
  std::optional<BitRate> staging_rate;
  BlockingReturn blocking_returns = BlockingReturn::kCompleted;
  Bytes send_buffer;
};

struct EngineConfig {
  bool trains = true;
};

struct LimitsConfig {
  std::optional<Cycles> cycles;
  std::int64_t spin = 10'000'000;
};

struct Config {
  FabricConfig fabric;
  PeConfig pe;
  MemcpyConfig memcpy;
  HostConfig host;
  EngineConfig engine;
  LimitsConfig limits;
  std::int64_t seed = 1;
};

}  // namespace wafersim
