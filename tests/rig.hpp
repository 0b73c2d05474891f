// A small wafer to run hand-written PE programs on. A process can build one.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "host/session.hpp"
#include "models/wafer.hpp"
#include "study/scenario.hpp"

namespace wafersim {

// 1, 2, 3 and so on.
inline std::vector<Word> counting(int count, Word first = 1) {
  std::vector<Word> words(static_cast<std::size_t>(count));
  std::iota(words.begin(), words.end(), first);
  return words;
}

class Rig {
 public:
  // The task that start_with() binds.
  static constexpr TaskId kMain{24};

  // Starting a task takes one cycle and starting an operation none, which keeps sums short.
  explicit Rig(std::string_view machine = "wse2-sim") : config(preset_config(machine)) {
    PeCosts& costs = config.pe.costs;
    costs.task_switch = 1_cycles;
    costs.task_control = costs.vector_setup = costs.async_setup = costs.timestamp = {};
  }

  // The configuration must be final.
  Wafer& build(Size size) {
    wafer_ = new Wafer("wse", config, place(config, size), observation);
    return *wafer_;
  }
  [[nodiscard]] Wafer& wafer() const { return *wafer_; }

  // A program for one PE, loaded when the run starts.
  Program& program(Coord at) {
    Program*& program = programs_[{at.x, at.y}];
    return *(program = program != nullptr ? program : &wafer_->add_program());
  }
  // `body` starts in cycle 0, and its first instruction in cycle 1.
  void start_with(Coord at, LocalTask body) {
    program(at).bind_local_task(kMain, std::move(body));
    program(at).activate(kMain);
  }

  // Routes a color along row `y`, from the ramp at `from` to the ramp at `to`.
  void route_along_row(Color color, int from, int to, int y = 0) {
    const Port onward = to > from ? Port::kEast : Port::kWest;
    for (int x = std::min(from, to); x <= std::max(from, to); ++x) {
      wafer_->set_route(
          {x, y}, color,
          {{x == from ? Port::kRamp : opposite(onward)}, {x == to ? Port::kRamp : onward}});
    }
  }

  // Runs until nothing can move. Throws the first fault.
  void run_tiles() {
    load();
    wafer_->run(kNever);
    if (wafer_->fault()) {
      std::rethrow_exception(wafer_->fault());
    }
    wafer_->settle(wafer_->engine().wheel.frontier());
  }
  // The message of the fault that the run must end in.
  std::string fault() {
    try {
      run_tiles();
    } catch (const Fault& fault) {
      return fault.what();
    }
    return "no fault";
  }

  // Runs `driver` between the runtime's run() and stop().
  RunOutcome run_host(const std::function<void(Runtime&)>& driver) {
    return run_whole_driver([&](Runtime& runtime) {
      runtime.load();
      runtime.run();
      driver(runtime);
      runtime.stop();
    });
  }
  RunOutcome run_whole_driver(std::function<void(Runtime&)> driver) {
    load();
    session_ = new Session("host", *wafer_, std::move(driver));
    return session_->run();
  }

  template <class T>
  [[nodiscard]] std::vector<T> contents(Coord at, Array<T> array) const {
    const auto view = wafer_->pe(at).view(array);
    return {view.begin(), view.end()};
  }

  Config config;
  Observation observation;

 private:
  void load() {
    const Program& idle = wafer_->add_program();
    for_each_coord(wafer_->size(), [&](Coord at) {
      if (wafer_->pe(at).core().program == nullptr) {
        const auto own = programs_.find({at.x, at.y});
        wafer_->load(at, own != programs_.end() ? *own->second : idle);
      }
    });
  }

  // Both are left to the end of the process.
  Wafer* wafer_ = nullptr;
  Session* session_ = nullptr;
  std::map<std::pair<int, int>, Program*> programs_;
};

}  // namespace wafersim
