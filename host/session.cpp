#include "host/session.hpp"

#include <fmt/core.h>
#include <sysc/kernel/sc_simcontext.h>

#include <algorithm>

#include "base/errors.hpp"
#include "host/diagnosis.hpp"
#include "models/wafer.hpp"

namespace wafersim {

Session::Session(const sc_core::sc_module_name& name, Wafer& wafer,
                 std::function<void(Runtime&)> driver)
    : sc_module(name), wafer_(wafer), runtime_(wafer), driver_(std::move(driver)) {
  constexpr std::size_t kDriverStack = std::size_t{8} << 20;
  SC_THREAD(drive);
  set_stack_size(kDriverStack);
}

void Session::drive() {
  try {
    driver_(runtime_);
    if (!runtime_.stopped()) {
      throw Fault("the driver ends without calling stop");
    }
  } catch (const std::exception&) {
    error_ = std::current_exception();
  }
  ended_ = runtime_.now();
  sc_core::sc_pause();
}

RunOutcome Session::run(const ProgressObserver& observer, const Labels& labels) {
  const Cycles limit =
      std::min(wafer_.config().limits.cycles.value_or(kNever), wafer_.clock().last_cycle());
  const auto report = [&](Cycles now) {
    observer({now, runtime_.commands_issued(), wafer_.host_link().completions().count()});
  };
  wafer_.run(limit, observer ? std::function{report} : nullptr);

  const Engine& engine = wafer_.engine();
  if (wafer_.is_out_of_memory()) {
    throw std::bad_alloc();
  }
  if (wafer_.fault()) {
    error_ = wafer_.fault();
    ended_ = ended_.value_or(wafer_.stopped_at());
  }
  RunOutcome outcome;
  outcome.cycles = ended_.value_or(limit);
  const bool stuck = !ended_ && wafer_.is_stuck(limit);
  if (stuck) {
    outcome.cycles = std::max(engine.last_activity() + 1_cycles, runtime_.waiting_since());
  }
  wafer_.settle(outcome.cycles);
  outcome.wavelet_hops = engine.wavelet_hops;
  outcome.host = runtime_.records(outcome.cycles);
  outcome.phases = runtime_.phases(outcome.cycles);
  outcome.bottleneck = (outcome.phases.empty() ? kWaferWork : outcome.phases[0].cause).key;
  if (engine.instruments) {
    outcome.statistics = std::move(engine.instruments->statistics);
    outcome.trace = std::move(engine.instruments->trace);
  }
  judge(outcome, stuck, labels);
  return outcome;
}

void Session::judge(RunOutcome& outcome, bool stuck, const Labels& labels) {
  try {
    if (error_) {
      std::rethrow_exception(error_);
    }
    if (ended_) {
      check_delivery(wafer_, *ended_, labels);
    } else if (!stuck) {
      throw LimitReached(fmt::format("the run reached {} cycles{}", outcome.cycles.count(),
                                     wafer_.config().limits.cycles == outcome.cycles
                                         ? " (limits.cycles)"
                                         : ", the most that can be counted"));
    } else {
      outcome.status = Status::kDeadlock;
      outcome.message = diagnose_hang(wafer_, runtime_, outcome.cycles, labels);
    }
  } catch (const Fault& fault) {
    outcome.status = Status::kFailed;
    outcome.message = fault.what();
  } catch (const LimitReached& reached) {
    outcome.status = Status::kLimit;
    outcome.message = reached.what();
  }
}

}  // namespace wafersim
