// One run of a driver against a loaded wafer, from the start of SystemC's time to the run's end.
#pragma once

#include <sysc/kernel/sc_module.h>

#include <exception>
#include <functional>

#include "host/labels.hpp"
#include "host/run_outcome.hpp"
#include "host/runtime.hpp"

namespace wafersim {

class Session final : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Session);
  Session(const sc_core::sc_module_name& name, Wafer& wafer, std::function<void(Runtime&)> driver);

  // Throws only what is not an outcome of the simulated program, such as InputError.
  RunOutcome run(const ProgressObserver& observer = {}, const Labels& labels = {});

 private:
  void drive();
  void judge(RunOutcome& outcome, bool stuck, const Labels& labels);

  Wafer& wafer_;
  Runtime runtime_;
  std::function<void(Runtime&)> driver_;
  std::optional<Cycles> ended_;
  std::exception_ptr error_;
};

}  // namespace wafersim
