// Turning the wafer's wheel, and bringing a run to its end.
#include <sysc/kernel/sc_simcontext.h>

#include <algorithm>

#include "models/engine/tiling.hpp"
#include "models/wafer.hpp"

namespace wafersim {

void Wafer::start(Cycles limit) {
  for (const Pe& each : pes_) {
    if (each.core().program == nullptr) {
      each.fault("it has no program");
    }
  }
  limit_ = std::min(limit, clock_.last_cycle());
  engine_.running = true;
  clock_.set_alarm();
}

void Wafer::run(Cycles limit, std::function<void(Cycles)> on_progress) {
  on_progress_ = std::move(on_progress);
  start(limit);
  // What the host does at the very start of the last cycle still counts.
  sc_core::sc_start(clock_.start_of(limit_) + sc_core::sc_get_time_resolution(),
                    sc_core::SC_EXIT_ON_STARVATION);
}

void Wafer::halt() { sc_core::sc_pause(); }  // NOLINT(*-to-static): SystemC needs a member.

void Wafer::turn_wheel() {
  constexpr std::int64_t kStepsPerReport = 1 << 14;
  clock_.open_horizon(limit_);
  for (Cycles due = engine_.wheel.next_due(); due < std::min(clock_.horizon(), limit_);
       due = engine_.wheel.next_due()) {
    advance(due, std::min(clock_.horizon(), limit_));
    if (steps_ >= next_report_ && on_progress_) {
      next_report_ = steps_ + kStepsPerReport;
      on_progress_(due);
    }
  }
  if (fault_) {
    halt_.notify(clock_.start_of(limit_) - sc_core::sc_time_stamp());
  }
  clock_.set_alarm();
}

// Where the window that starts at `first` ends; it has no cycles if blocks would not pay.
Cycles Wafer::window_end(Cycles first, Cycles horizon) {
  // Fewer steps than this fit the cache anyway, and sparser ones are quicker to find one by one.
  constexpr std::int64_t kFewestSteps = 300;
  constexpr std::int64_t kSparsest = 100;
  const bool busy = steps_per_cycle_ >= std::max(kFewestSteps, size().area() / kSparsest);
  const bool local = !engine_.merges && engine_.input_streams == 0 && engine_.output_streams == 0;
  if (!(busy || forced_block_side_) || !local) {
    return first;
  }
  // Neither a row nor the host reacts sooner to what a PE does.
  const Cycles length = std::min(kLongestWindow, engine_.answer_latency());
  return engine_.wheel.first_due(first, std::min(first + length, horizon), engine_.ids.row(0));
}

[[gnu::always_inline]] inline void Wafer::step(ActorId actor) {
  ++steps_;
  if (fault_ && faulted_.contains(actor)) [[unlikely]] {
    return;
  }
  try {
    const std::size_t tile = number(actor) / 2;
    if (actor >= first_row_) {
      rows_[number(actor) - number(first_row_)].step();
    } else if (number(actor) % 2 == 1) {
      routers_[tile].step();
    } else if (devices_ != nullptr) {
      devices_->step(tile);
    } else {
      pes_[tile].step();
    }
  } catch (...) {
    note_fault(actor);
  }
}

void Wafer::advance(Cycles due, Cycles horizon) {
  const auto step_actor = [this](ActorId actor) { step(actor); };
  const std::int64_t before = steps_;
  if (const Cycles end = window_end(due, horizon); end > due + 1_cycles) {
    run_in_blocks(engine_.wheel, engine_.ids, due, end, forced_block_side_.value_or(kBlockSide),
                  step_actor);
    steps_per_cycle_ = (steps_ - before) / (end - due).count();
  } else {
    engine_.wheel.run(due, step_actor);
    steps_per_cycle_ = steps_ - before;
  }
}

// Other tiles may be up to a window ahead, so the run always goes on for that long.
void Wafer::note_fault(ActorId actor) {
  const Cycles now = engine_.wheel.now();
  if (const std::size_t tile = number(actor) / 2;
      number(actor) % 2 == 1 && tile < routers_.size()) {
    routers_[tile].settle(now);
  }
  faulted_.insert(actor);
  if (!fault_ || std::pair{now, actor} < first_fault_) {
    fault_ = std::current_exception();
    first_fault_ = {now, actor};
    limit_ = std::min(limit_, now + kLongestWindow);
  }
}

void Wafer::end_leases(Cycles now) {
  if (devices_ != nullptr) {
    devices_->settle(now);
  }
  for (Pe& each : pes_) {
    each.settle(now);
  }
  for (Router& each : routers_) {
    if (each.has_leases()) {
      each.settle(now);
      engine_.wheel.wake(engine_.ids.router(each.at()), now);
    }
  }
}

void Wafer::settle(Cycles end) {
  end_leases(end);
  for (MemcpyRow& each : rows_) {
    each.settle(end);
  }
  if (engine_.instruments) {
    Statistics& statistics = engine_.instruments->statistics;
    statistics.channels = static_cast<int>(channels_.size());
    std::ranges::sort(statistics.transfers, {}, [](const ChannelTransfer& transfer) {
      return std::pair{transfer.command, transfer.channel};
    });
    for (Pe& each : pes_) {
      each.report(statistics, end);
    }
    statistics.pes.resize(routers_.size(), {.busy = {}, .waiting = {}, .blocked = {}, .idle = end});
    for (Router& each : routers_) {
      each.report(statistics, end);
    }
    engine_.instruments->sort_trace();
  }
}

void Wafer::coast(Cycles end) {
  for (Cycles due = engine_.wheel.next_due(); due < end; due = engine_.wheel.next_due()) {
    advance(due, end);
  }
  end_leases(end);
}

// Something due on the wheel proves nothing, since a lease that ended early leaves its wake-up
// there.
bool Wafer::is_stuck(Cycles now) {
  end_leases(now);
  clock_.cancel_alarm();
  const FabricConfig& fabric = config().fabric;
  const Cycles longest_pause = fabric.hop_latency + fabric.die_edge.latency + fabric.ramp_latency +
                               fabric.credit_delay + 1_cycles;
  return !sc_core::sc_pending_activity() && engine_.last_activity() + longest_pause < now;
}

}  // namespace wafersim
