// Every machine key matters: changing it alone moves some result the way that one would expect.
#include <fmt/core.h>

#include <algorithm>

#include "study/scenario.hpp"
#include "tests/validation/outcomes.hpp"

namespace wafersim {
namespace {

enum class Effect : std::uint8_t {
  kSlower,
  kFaster,
  kMoreHops,
  // The run stops working, and says why.
  kStops,
  kOtherMetrics,
  kNone,
};

struct KeyChange {
  std::string key;
  std::string value;
  Effect effect;
  std::string scenario;
  // What a stopped run says, if not the key.
  std::string says{};
};

std::string on(std::string_view machine, std::string_view kernel, std::string_view rest = "") {
  return fmt::format("machine: {}\nkernel: {{{}}}\n{}", machine, kernel, rest);
}

std::string probing(std::string_view feature, std::string_view machine = "wse2-sim") {
  return on(machine, fmt::format("name: probe, uses: {}", feature));
}

std::string computing(std::string_view op) {
  return on("wse3-sim",
            fmt::format("name: custom, programs: [steps: [compute: {{op: {}, length: 512}}]]", op));
}

// The steps of two PEs, six hops apart, with the flow `far` between them.
std::string exchanging(std::string_view sender, std::string_view receiver) {
  return on("wse2-sim", fmt::format("name: custom, width: 7, height: 3, "
                                    "flows: {{far: {{from: [0, 1], to: [6, 1]}}}}, programs: ["
                                    "{{at: [0, 1], steps: [{}]}}, {{at: [6, 1], steps: [{}]}}]",
                                    sender, receiver));
}

std::vector<KeyChange> fabric_changes() {
  using enum Effect;
  const std::string stream =
      exchanging("send: {flow: far, words: 256}", "recv: {flow: far, words: 256}");
  // A route long enough for defects at random to meet it. The default seed spares its ends.
  const std::string crossing =
      on("wse2-sim",
         "name: custom, width: 40, height: 9, flows: {far: {from: [0, 4], to: [38, 4]}}, programs: "
         "[{at: [0, 4], steps: [send: {flow: far, words: 8}]}, "
         "{at: [38, 4], steps: [recv: {flow: far, words: 8}]}]");
  const std::string copy = on("cs2", "name: bandwidth_test");
  return {
      {"fabric.clock", "1.7 GHz", kFaster, stream},
      {"fabric.dims", "[11, 7]", kStops, copy},
      {"fabric.offsets", "[3, 1]", kStops, copy},
      {"fabric.max_dims", "[11, 7]", kStops, copy},
      {"fabric.colors", "24", kStops,
       on("wse2-sim",
          "name: custom, flows: {f: {from: [0, 0], to: [1, 0], color: 30}}, programs: "
          "[{at: [0, 0], steps: [send: {flow: f, words: 1}]}, "
          "{at: [1, 0], steps: [recv: {flow: f, words: 1}]}]",
          "fabric.colors: 32")},
      {"fabric.hop_latency", "2", kSlower, stream},
      {"fabric.ramp_latency", "4", kSlower, stream},
      {"fabric.credit_delay", "8", kSlower, stream},
      {"fabric.buffer_depth", "1", kSlower, stream},
      {"fabric.link_width", "2", kFaster, stream},
      {"fabric.filters", "0", kStops, probing("filter")},
      {"fabric.color_swap", "false", kStops, on("cs2", "name: color_swap")},
      {"fabric.multiple_rx", "false", kStops, probing("two_rx")},
      {"fabric.switch_rx_and_tx", "false", kStops, probing("whole_switch", "wse3-sim")},
      {"fabric.colors_without_switch", "[2]", kStops, probing("whole_switch", "wse3-sim")},
      {"fabric.defects.tiles", "[[3, 1]]", kMoreHops, stream},
      {"fabric.defects.links", "[[[2, 1], [3, 1]]]", kMoreHops, stream},
      {"fabric.defects.tile_rate", "0.08", kMoreHops, crossing},
      {"fabric.defects.link_rate", "0.08", kMoreHops, crossing},
      {"fabric.die_edge.every", "2", kSlower, stream + "fabric.die_edge: {every: 6, latency: 2}"},
      {"fabric.die_edge.latency", "2", kSlower, stream + "fabric.die_edge.every: 2"},
  };
}

std::vector<KeyChange> pe_changes() {
  using enum Effect;
  // The sender gets to its work sooner if the queues can hold its words for the late receiver.
  const std::string late = exchanging("send: {flow: far, words: 64}, compute: {cycles: 2000}",
                                      "compute: {cycles: 1000}, recv: {flow: far, words: 64}");
  const std::string matvec = on("wse2-sim", "name: matvec");
  const std::string pi = on("wse2-sim", "name: monte_carlo_pi");
  const std::string copy = on("wse2-sim", "name: bandwidth_test");
  return {
      {"pe.memory", "2 KiB", kStops, matvec},
      {"pe.input_queues", "[64, 64, 64, 64]", kFaster, late},
      {"pe.output_queues", "[64, 64, 64, 64]", kFaster, late},
      {"pe.task_queue", "32", kFaster, probing("data_task")},
      {"pe.data_tasks", "queue", kStops, probing("data_task")},
      {"pe.first_local_task", "20", kStops, late},
      {"pe.free_microthreads", "false", kStops, probing("microthread", "wse3-sim")},
      {"pe.fabric_inputs", "1", kStops, probing("two_inputs")},
      {"pe.simd.basic16", "2", kSlower, computing("faddh")},
      {"pe.simd.basic32", "1", kSlower, computing("fadds")},
      {"pe.simd.special16", "1", kSlower, computing("fmaxh")},
      {"pe.simd.special32", "1", kSlower, computing("fmaxs")},
      {"pe.simd.multiply32", "2", kFaster, computing("fmacs")},
      {"pe.costs.task_switch", "40", kSlower, late},
      {"pe.costs.task_control", "40", kSlower, matvec},
      {"pe.costs.vector_setup", "40", kSlower, computing("fadds")},
      {"pe.costs.async_setup", "40", kSlower, late},
      {"pe.costs.register_load", "40", kSlower, matvec},
      {"pe.costs.register_setup", "40", kSlower, matvec},
      {"pe.costs.map_step", "40", kSlower, matvec},
      {"pe.costs.bank_conflict", "4", kSlower, probing("bank_conflict")},
      {"pe.costs.integer_op", "40", kSlower, pi},
      {"pe.costs.float_op", "40", kSlower, pi},
      {"pe.costs.memory_access", "40", kSlower, copy},
      {"pe.costs.branch", "40", kSlower, pi},
      {"pe.costs.loop", "40", kSlower, pi},
      {"pe.costs.divide", "400", kSlower, probing("scalars")},
      {"pe.costs.sqrt", "400", kSlower, pi},
      {"pe.costs.transcendental", "400", kSlower, probing("scalars")},
      {"pe.costs.random", "400", kSlower, pi},
      {"pe.costs.timestamp", "40", kSlower, matvec},
      {"pe.costs.route_write", "40", kSlower, probing("scalars")},
      {"pe.costs.command", "400", kSlower, copy},
      {"pe.costs.copy_end", "400", kSlower, copy},
  };
}

std::vector<KeyChange> host_changes() {
  using enum Effect;
  const auto copying = [](std::string_view step, std::string_view options) {
    return on("cs3",
              fmt::format("name: custom, width: 4, height: 16, host: [{}: {{words: 1024, {}}}]",
                          step, options));
  };
  const std::string in = copying("h2d", "order: col_major");
  const std::string out = copying("d2h", "order: col_major");
  const std::string four_channels = in + "memcpy.channels: 4";
  // The stream comes while the core is busy, and stalls the channel unless a buffer takes it.
  const std::string busy_core =
      on("cs2",
         "name: custom, width: 1, programs: [steps: [compute: {cycles: 1e6}, "
         "recv: {flow: host, words: 8192}]], host: [launch: {nonblock: true}, "
         "h2d: {words: 8192, streaming: true}]");
  const std::string late_host =
      on("cs2",
         "name: custom, width: 1, programs: [steps: [send: {flow: host, words: 8192}, "
         "compute: {cycles: 1e6}]], host: [launch: {nonblock: true}, wait: 500 us, "
         "d2h: {words: 8192, streaming: true}]");
  // The host's own work overlaps a copy only if the call returns early.
  const std::string then_pause = on("cs3", "name: custom, host: [h2d: {words: 8192}, wait: 1 ms]");
  return {
      {"memcpy.channels", "2", kFaster, in},
      {"memcpy.max_channels", "2", kStops, four_channels},
      {"memcpy.west_buf", "1", kFaster, busy_core},
      {"memcpy.east_buf", "1", kFaster, late_host},
      {"memcpy.buffer_size", "1 KiB", kSlower, busy_core + "memcpy.west_buf: 1"},
      {"memcpy.channel_rate", "4 Gbit/s", kSlower, in},
      {"memcpy.channels_per_port", "8", kSlower, in + "memcpy: {channels: 8, port_rate: 4 Gbit/s}"},
      {"memcpy.port_rate", "4 Gbit/s", kSlower, four_channels},
      {"memcpy.d2h_efficiency", "0.5", kSlower, out},
      {"memcpy.h2d.pe_rate", "5 Gbit/s", kFaster, copying("h2d", "order: row_major")},
      {"memcpy.h2d.row_rate", "0.1 Gbit/s", kSlower, in},
      {"memcpy.d2h.pe_rate", "5 Gbit/s", kFaster, copying("d2h", "order: row_major")},
      {"memcpy.d2h.row_rate", "0.1 Gbit/s", kSlower, out},
      {"memcpy.stall_tolerance", "10 ms", kFaster, busy_core},
      {"memcpy.restart_latency", "200 us", kSlower, busy_core},
      {"memcpy.input_queues", "2", kStops,
       on("cs2",
          "name: custom, flows: {a: {by: [1, 0]}, b: {by: [-1, 0]}}, "
          "programs: [steps: [together: [send: {flow: a, words: 1}, send: {flow: b, words: 1}, "
          "recv: {flow: a, words: 1}, recv: {flow: b, words: 1}]]]",
          "pe.input_queues: [4, 4, 4]"),
       "no free input queue"},
      {"host.link_rate", "4 Gbit/s", kSlower, four_channels},
      {"host.tcp_overhead", "300 us", kSlower, out},
      {"host.call_overhead", "50 us", kSlower, on("cs3", "name: custom")},
      {"host.copy_overhead", "100 us", kSlower, in},
      {"host.staging_rate", "1 GB/s", kSlower, in},
      {"host.blocking_returns", "completed", kSlower, then_pause},
      {"host.send_buffer", "1 KiB", kSlower, then_pause},
  };
}

std::vector<KeyChange> key_changes() {
  using enum Effect;
  const std::string pi = on("cs2", "name: monte_carlo_pi");
  std::vector<KeyChange> changes{
      {"engine.trains", "false", kNone, on("cs3", "name: bandwidth_test, pe_length: 100")},
      {"limits.cycles", "1000", kStops, pi},
      {"limits.spin", "100", kStops, probing("polling")},
      {"seed", "7", kOtherMetrics, pi},
  };
  for (const auto& more : {fabric_changes(), pe_changes(), host_changes()}) {
    changes.insert(changes.end(), more.begin(), more.end());
  }
  return changes;
}

TEST(MachineKeys, EachHasAChangeToTest) {
  const Scenario machine(std::string_view{"cs2"});
  const std::vector<KeyChange> changes = key_changes();
  for (const Key& key : machine.machine_keys().all()) {
    EXPECT_EQ(std::ranges::count(changes, key.name(), &KeyChange::key), 1) << key.name();
  }
}

class ChangingAKey : public testing::TestWithParam<KeyChange> {};

TEST_P(ChangingAKey, HasTheExpectedEffect) {
  const auto& [key, value, effect, scenario, says] = GetParam();
  nlohmann::json before = success_of(scenario);
  nlohmann::json after = outcome_of(scenario, {key + "=" + value});
  const std::string message = after.value("message", "");
  ASSERT_EQ(after.at("status") == "ok", effect != Effect::kStops) << message;
  switch (effect) {
    case Effect::kSlower:
      EXPECT_GT(after.at("time_us"), before.at("time_us"));
      break;
    case Effect::kFaster:
      EXPECT_LT(after.at("time_us"), before.at("time_us"));
      break;
    case Effect::kMoreHops:
      EXPECT_GT(after.at("fabric").at("wavelet_hops"), before.at("fabric").at("wavelet_hops"));
      break;
    case Effect::kStops:
      EXPECT_THAT(message, testing::HasSubstr(says.empty() ? key : says));
      break;
    case Effect::kOtherMetrics:
      EXPECT_NE(after.at("metrics"), before.at("metrics"));
      break;
    case Effect::kNone:
      before.erase("scenario");
      after.erase("scenario");
      EXPECT_EQ(after, before);
      break;
  }
}

INSTANTIATE_TEST_SUITE_P(MachineKeys, ChangingAKey, testing::ValuesIn(key_changes()),
                         [](const testing::TestParamInfo<KeyChange>& change) {
                           std::string name = change.param.key;
                           std::ranges::replace(name, '.', '_');
                           return name;
                         });

}  // namespace
}  // namespace wafersim
