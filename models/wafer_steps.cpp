// Stepping the actors that are due, in an order and with a foresight that suit the cache.
#include <algorithm>

#include "models/engine/processor.hpp"
#include "models/engine/tiling.hpp"
#include "models/fabric/router_step.hpp"
#include "models/pe/pe_step.hpp"
#include "models/wafer.hpp"

namespace wafersim {

// Where the window that starts at `first` ends; it has no cycles if blocks would not pay.
Cycles Wafer::window_end(Cycles first, Cycles horizon) {
  // Fewer steps than this fit the cache anyway, and sparser ones are quicker to find one by one.
  constexpr std::int64_t kFewestSteps = 500;
  constexpr std::int64_t kSparsest = 100;
  const bool busy = steps_per_cycle_ >= std::max(kFewestSteps, size().area() / kSparsest);
  if (!(busy || forced_block_side_) || !engine_.acts_locally() || engine_.flows) {
    return first;
  }
  // Neither a row nor the host reacts sooner to what a PE does.
  const Cycles length = std::min(kLongestWindow, engine_.answer_latency());
  return engine_.wheel.first_due(first, std::min(first + length, horizon), engine_.ids.row(0));
}

// The simulator's inner loop.
WAFERSIM_FOR_EACH_PROCESSOR void Wafer::serve(Wheel::Batch batch) try {
  // The routers' first loads overlap here, which they would not behind the branches of a step.
  if (batch.end() <= first_rare_) {
    for (const unsigned place : EachBit{engine_.wheel.due_in(batch) & ~ActorIds::kPes}) {
      const ActorId actor = batch.actor(place);
      routers_[number(actor) / 2].prefetch_first_move(engine_.wheel.awake(actor));
    }
  }
  steps_ += engine_.wheel.step_each(
      batch, [this](ActorId actor, Cycles now) __attribute__((always_inline)) {
        try {
          if (actor >= first_rare_) [[unlikely]] {
            return step_rarely(actor, now);
          }
          const std::size_t tile = number(actor) / 2;
          const Turn turn{engine_, engine_.wheel.awake(actor), now};
          if (number(actor) % 2 == 1) {
            return routers_[tile].step(turn);
          }
          return devices_ != nullptr ? devices_->step(tile, now) : pes_[tile].step(turn);
        } catch (const std::bad_alloc&) {
          throw;
        } catch (...) {
          note_fault(actor, now);
          return kNever;
        }
      });
} catch (const std::bad_alloc&) {
  note_lack_of_memory();
}

Cycles Wafer::step_rarely(ActorId actor, Cycles now) {
  const std::size_t tile = number(actor) / 2;
  if (out_of_memory_ || faulted_.contains(actor)) {
    return kNever;
  }
  if (tile >= routers_.size()) {
    return rows_[number(actor) - number(engine_.ids.row(0))].step(now);
  }
  if (number(actor) % 2 == 1) {
    if (!engine_.flows) {
      return routers_[tile].step_in_full(now);
    }
    ripples_->stir(actor);
    ripples_->run();
    return kNever;
  }
  return devices_ != nullptr ? devices_->step(tile, now) : pes_[tile].step_in_full(now);
}

[[gnu::always_inline]] inline void Wafer::prefetch_actor(ActorId actor, Reach reach) {
  const std::size_t tile = number(actor) / 2;
  if (reach == Reach::kItself) {
    prefetch(&engine_.wheel.awake(actor));
  }
  if (number(actor) % 2 == 1 && tile < routers_.size()) {
    routers_[tile].prefetch_state(reach, reach == Reach::kItself ? 0 : engine_.wheel.awake(actor));
  } else if (tile < pes_.size()) {
    pes_[tile].prefetch_state(reach);
  }
}

// In a block the PEs themselves are in cache, but not the threads that take turns on them.
WAFERSIM_FOR_EACH_PROCESSOR void Wafer::prefetch_threads(Wheel::Batch batch) {
  constexpr int kFewest = 8;
  const Bits due = engine_.wheel.due_in(batch) & ActorIds::kPes;
  if (std::popcount(due) < kFewest) {
    return;
  }
  std::array<const Thread*, 32> threads;  // NOLINT(*-member-init): written before they are read.
  std::size_t count = 0;
  for (const unsigned place : EachBit{due}) {
    const ActorId actor = batch.actor(place);
    const Pe& each = pes_[number(actor) / 2];
    if (const Thread* thread = each.datapath().next_thread(engine_.wheel.awake(actor))) {
      each.core().memory.prefetch_table();
      thread->prefetch_state(Reach::kOnePointer);
      threads[count++] = thread;
    }
  }
  for (const Thread* thread : std::span{threads}.first(count)) {
    thread->prefetch_state(Reach::kTwoPointers);
  }
  for (const Thread* thread : std::span{threads}.first(count)) {
    thread->prefetch_state(Reach::kThreePointers);
  }
}

void Wafer::run_with_foresight(Cycles cycle) {
  // So many actors lie between one reach and the next.
  constexpr std::size_t kGap = 3;
  engine_.wheel.list_due(cycle, due_);
  std::size_t next = 0;
  engine_.wheel.run(cycle, [&](Wheel::Batch batch) {
    for (; next < due_.size() && due_[next] < batch.end(); ++next) {
      const auto foresee = [&](Reach reach) __attribute__((always_inline)) {
        if (const std::size_t later = next + (kGap * (4 - number(reach))); later < due_.size()) {
          prefetch_actor(due_[later], reach);
        }
      };
      foresee(Reach::kItself);
      foresee(Reach::kOnePointer);
      foresee(Reach::kTwoPointers);
      foresee(Reach::kThreePointers);
    }
    serve(batch);
  });
}

void Wafer::for_each_tile(const std::function<void(Coord)>& visit) {
  constexpr std::size_t kGap = 4;
  std::size_t tile = 0;
  for_each_coord(size(), [&](Coord at) {
    for (const Reach reach : {Reach::kOnePointer, Reach::kTwoPointers, Reach::kThreePointers}) {
      const std::size_t later = std::min(tile + (kGap * (4 - number(reach))), routers_.size() - 1);
      routers_[later].prefetch_state(reach, ~Bits{0});
      if (has_pes()) {
        pes_[later].ramp().prefetch_inputs(reach);
      }
    }
    ++tile;
    visit(at);
  });
}

void Wafer::advance(Cycles due, Cycles horizon) {
  if (advance_in_strips(due, horizon)) {
    return;
  }
  // The host reacts no sooner to what a PE does.
  engine_.flows_until = std::min(horizon, due + engine_.answer_latency());
  const std::int64_t before = steps_;
  if (const Cycles end = window_end(due, horizon); end > due + 1_cycles) {
    run_in_blocks(engine_.wheel, engine_.ids, due, end,
                  forced_block_side_.value_or(block_side(has_pes())), [this](Wheel::Batch batch) {
                    if (engine_.is_large && has_pes()) {
                      prefetch_threads(batch);
                    }
                    serve(batch);
                  });
    steps_per_cycle_ = (steps_ - before) / (end - due).count();
  } else {
    constexpr std::int64_t kFewestToForesee = 16;
    if (engine_.is_large && steps_per_cycle_ >= kFewestToForesee) {
      run_with_foresight(due);
    } else {
      engine_.wheel.run(due, [this](Wheel::Batch batch) { serve(batch); });
    }
    steps_per_cycle_ = steps_ - before;
  }
}

}  // namespace wafersim
