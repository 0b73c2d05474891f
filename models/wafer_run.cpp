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
  engine_.undisturbed_until = engine_.glides ? limit_ : Cycles{};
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
  clock_.open_horizon(limit_);
  if (engine_.flows && !nothing_is_queued()) {
    end_flow();
  }
  try {
    for (Cycles due = engine_.wheel.next_due(); due < std::min(clock_.horizon(), limit_);
         due = engine_.wheel.next_due()) {
      advance(due, std::min(clock_.horizon(), limit_));
      report_progress(due);
    }
  } catch (const std::bad_alloc&) {
    note_lack_of_memory();
  }
  if (out_of_memory_) {
    halt();
    return;
  }
  if (fault_) {
    halt_.notify(clock_.start_of(limit_) - sc_core::sc_time_stamp());
  }
  clock_.set_alarm();
}

void Wafer::report_progress(Cycles start, std::int64_t strips_done, std::int64_t strips) {
  constexpr std::int64_t kStepsPerReport = 1 << 14;
  if (steps_ >= next_report_ && on_progress_) {
    next_report_ = steps_ + kStepsPerReport;
    on_progress_(start + Cycles{(engine_.wheel.frontier() - start).count() * strips_done / strips});
  }
}

// Other tiles may be up to a window ahead, so the run always goes on for that long.
void Wafer::note_fault(ActorId actor, Cycles now) {
  if (const std::size_t tile = number(actor) / 2;
      number(actor) % 2 == 1 && tile < routers_.size()) {
    routers_[tile].settle(now);
    if (now >= engine_.undisturbed_until) {
      routers_[tile].lift_pipes(std::nullopt, actor);
    }
  }
  if (pipes_) {
    pipes_->lay_no_more();
  }
  faulted_.insert(actor);
  first_rare_ = {};
  if (!fault_ || std::pair{now, actor} < first_fault_) {
    fault_ = std::current_exception();
    first_fault_ = {now, actor};
    limit_ = std::min(limit_, now + kLongestWindow);
  }
}

void Wafer::note_lack_of_memory() {
  out_of_memory_ = true;
  fault_ = std::current_exception();
  first_rare_ = {};
  limit_ = std::min(limit_, engine_.wheel.now());
}

void Wafer::end_leases(Cycles now) {
  if (devices_ != nullptr) {
    devices_->settle(now);
  }
  for (Pe& each : pes_) {
    each.settle(now);
  }
  for_each_tile([&](Coord at) {
    Router& each = router(at);
    for (const Port port : each.piped_ports()) {
      pipes_->settle(at, port, now);
    }
    if (each.has_leases()) {
      each.settle(now);
      engine_.wheel.wake(engine_.ids.router(at), now);
    }
  });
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
