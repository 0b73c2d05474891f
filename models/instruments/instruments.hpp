// The counters behind statistics and traces. They exist only when asked for, and tiles reach them
// through one pointer that is otherwise null.
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "models/instruments/records.hpp"

namespace wafersim {

// What a PE does between two busy cycles.
using Gap = Cycles PeCycles::*;

class PeMeter {
 public:
  // The PE is busy from `from` until at least `to`, after a gap if there was one.
  void busy(Gap gap, Cycles from, Cycles to) {
    if (from > until_) {
      cycles_.*gap += from - until_;
      until_ = from;
    }
    if (to > until_) {
      cycles_.busy += to - until_;
      until_ = to;
    }
  }
  // So many of the cycles in the present gap were busy after all.
  void busy_within(Gap gap, Cycles cycles) {
    cycles_.busy += cycles;
    cycles_.*gap -= cycles;
  }
  PeCycles close(Gap gap, Cycles end) {
    busy(gap, end, end);
    cycles_.busy -= until_ - end;
    return cycles_;
  }

  // The task that the main thread is in.
  TaskId task{};
  Cycles task_start;

 private:
  PeCycles cycles_;
  Cycles until_;
};

class Instruments {
 public:
  Instruments(Size core, std::optional<TraceWindow> window)
      : core_(core), window_(window), meters_(static_cast<std::size_t>(core.area())) {}

  [[nodiscard]] PeMeter& meter(Coord at) { return meters_[core_.index(at)]; }

  [[nodiscard]] bool traces(Coord at) const {
    return window_ && window_->size.contains({at.x - window_->origin.x, at.y - window_->origin.y});
  }
  [[nodiscard]] bool traces_wavelets(Coord at) const { return traces(at) && window_->wavelets; }
  void record(const TaskSpan& span) { keep(trace.tasks, span, span.start, span.end); }
  void record(const OperationSpan& span) { keep(trace.operations, span, span.start, span.end); }
  void record(const WaveletEvent& event) {
    keep(trace.wavelets, event, event.cycle, event.cycle + 1_cycles);
  }

  // Tiles do not run in the order of time.
  void sort_trace() {
    const auto place = [](Coord at) { return std::pair{at.y, at.x}; };
    std::ranges::sort(trace.tasks, {},
                      [&](const TaskSpan& span) { return std::pair{span.start, place(span.at)}; });
    std::ranges::sort(trace.operations, {}, [&](const OperationSpan& span) {
      return std::tuple{span.start, place(span.at), span.microthread, span.end};
    });
    std::ranges::sort(trace.wavelets, {}, [&](const WaveletEvent& event) {
      return std::tuple{event.cycle, place(event.at), event.port, event.color, event.word};
    });
  }

  Statistics statistics;
  Trace trace;

 private:
  template <class Event>
  void keep(std::vector<Event>& events, const Event& event, Cycles start, Cycles end) {
    if (!traces(event.at) || end <= window_->from || start >= window_->to) {
      return;
    }
    if (++events_ <= Trace::kMostEvents) {
      events.push_back(event);
    } else {
      trace.cut_at = std::min(trace.cut_at.value_or(kNever), end - 1_cycles);
    }
  }

  Size core_;
  std::optional<TraceWindow> window_;
  std::vector<PeMeter> meters_;
  std::size_t events_ = 0;
};

}  // namespace wafersim
