// A kernel that uses, one at a time, the machine's features that no shipped kernel does.
#include "host/runtime.hpp"
#include "kernels/kernel.hpp"
#include "kernels/rectangle.hpp"
#include "models/pe/math.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

class FeatureProbe final : public Kernel {
 public:
  void declare(Keys& keys) override {
    keys.choice("uses", uses_,
                {{"scalars", Feature::kScalars},
                 {"filter", Feature::kFilter},
                 {"two_rx", Feature::kTwoRx},
                 {"whole_switch", Feature::kWholeSwitch},
                 {"two_inputs", Feature::kTwoInputs},
                 {"microthread", Feature::kMicrothread},
                 {"bank_conflict", Feature::kBankConflict},
                 {"data_task", Feature::kDataTask},
                 {"polling", Feature::kPolling}},
                "the feature to use");
  }

  Size prepare(const Config& /*config*/) override { return {2, 1}; }

  void layout(Wafer& wafer) override {
    using enum Port;
    ColorConfig config{.route = {{kWest}, {kRamp}}};
    if (uses_ == Feature::kFilter) {
      config.filter = RangeFilter{};
    } else if (uses_ == Feature::kTwoRx) {
      config.route.rx = {kWest, kEast};
    } else if (uses_ == Feature::kWholeSwitch) {
      config.switching.positions[0] = {.rx = kRamp, .tx = kWest};
    }
    wafer.set_route({0, 0}, kData, {{kRamp}, {kEast}});
    wafer.set_color_config({1, 0}, kData, config);

    Program& program = wafer.add_program();
    words_ = program.allocate<Word>("words", kWords);
    if (uses_ == Feature::kDataTask) {
      program.bind_data_task(kData, std::nullopt, [](Pe& pe, Word) -> Task {
        pe.charge(100_cycles);
        return {};
      });
    }
    if (uses_ == Feature::kPolling) {
      program.bind_local_task(kPoll, [this](Pe& pe) -> Task {
        if (++polls_ < kPolls) {
          pe.activate(kPoll);
        }
        return {};
      });
      program.activate(kPoll);
    }
    program.export_function("probe", [this](Pe& pe) { return probe(pe); });
    wafer.load({0, 0}, program);
    wafer.load({1, 0}, program);
  }

  void drive(Runtime& runtime, Metrics& /*metrics*/) override {
    runtime.load();
    runtime.run();
    runtime.launch("probe");
    runtime.let_wafer_run(10'000_cycles);
    runtime.stop();
  }

 private:
  enum class Feature : std::uint8_t {
    kScalars,
    kFilter,
    kTwoRx,
    kWholeSwitch,
    kTwoInputs,
    kMicrothread,
    kBankConflict,
    kDataTask,
    kPolling,
  };
  static constexpr Color kData{2};
  static constexpr Color kSpare{3};
  static constexpr TaskId kPoll{16};
  static constexpr int kWords = 64;
  static constexpr int kPolls = 1000;

  Task probe(Pe& pe) const {
    if (pe.at().x == 0) {
      start_work(pe);
      if (uses_ == Feature::kDataTask) {
        const Instruction send{Op::kMov32, FabricOut{kData, QueueId{2}, kWords}, words_.dsd()};
        co_await pe.run(send);
      } else if (uses_ == Feature::kScalars) {
        const ColorConfig loop{.route = {{Port::kRamp}, {Port::kRamp}}};
        co_await pe.set_color_config(kSpare, loop);
      }
    }
    pe.unblock_cmd_stream();
  }

  void start_work(Pe& pe) const {
    if (uses_ == Feature::kScalars) {
      std::ignore = math_f32(pe, MathFunction::kExp, divide_f32(pe, 1, 2));
    } else if (uses_ == Feature::kTwoInputs) {
      pe.start({Op::kFadds, words_.dsd(), FabricIn{kData, QueueId{2}, kWords},
                FabricIn{kSpare, QueueId{3}, kWords}});
    } else if (uses_ == Feature::kMicrothread) {
      pe.start({Op::kMov32, words_.dsd(), FabricIn{kData, QueueId{2}, kWords}},
               {.microthread = MicrothreadId{5}});
    } else if (uses_ == Feature::kBankConflict) {
      pe.compute({Op::kFmuls, words_.dsd(), words_.dsd(), words_.dsd()});
    }
  }

  Feature uses_ = Feature::kScalars;
  Array<Word> words_{};
  int polls_ = 0;
};

const RegisterKernel<FeatureProbe> feature_probe{"probe", "Uses one feature of the machine"};

}  // namespace
}  // namespace wafersim
