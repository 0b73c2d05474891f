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

RunOutcome Session::run(const ProgressObserver& observer) {
  const Cycles limit =
      std::min(wafer_.config().limits.cycles.value_or(kNever), wafer_.clock().last_cycle());
  const auto report = [&](Cycles now) {
    observer({now, runtime_.commands_issued(), wafer_.host_link().completions().count()});
  };
  wafer_.run(limit, observer ? std::function{report} : nullptr);

  const Engine& engine = wafer_.engine();
  if (wafer_.fault()) {
    error_ = wafer_.fault();
    ended_ = engine.wheel.now() + 1_cycles;
  }
  RunOutcome outcome;
  outcome.cycles = ended_.value_or(limit);
  wafer_.settle(outcome.cycles);
  outcome.wavelet_hops = engine.wavelet_hops;
  outcome.host = runtime_.records(outcome.cycles);

  if (error_) {
    try {
      std::rethrow_exception(error_);
    } catch (const Fault& fault) {
      outcome.status = Status::kFailed;
      outcome.message = fault.what();
    }
  } else if (!ended_ && wafer_.would_move(limit)) {
    outcome.status = Status::kLimit;
    outcome.message =
        fmt::format("the run reached {} cycles{}", limit.count(),
                    wafer_.config().limits.cycles == limit ? " (limits.cycles)"
                                                           : ", the most that can be counted");
  } else if (!ended_) {
    outcome.status = Status::kDeadlock;
    outcome.cycles = std::max(engine.last_activity, runtime_.waiting_since());
    outcome.message = diagnose_hang(wafer_, runtime_);
  }
  outcome.bottleneck = bottleneck(outcome.cycles);
  return outcome;
}

// Time that no entry of the ledger explains went into work on the wafer.
std::string Session::bottleneck(Cycles total) const {
  TimeLedger ledger = wafer_.host_link().ledger();
  ledger["pe.costs.command"] = wafer_.config().pe.costs.command * runtime_.commands_issued();
  for (const auto& [key, cycles] : ledger) {
    total -= cycles;
  }
  ledger["fabric.clock"] += std::max(total, Cycles{});
  return std::string{std::ranges::max_element(ledger, {}, &TimeLedger::value_type::second)->first};
}

}  // namespace wafersim
