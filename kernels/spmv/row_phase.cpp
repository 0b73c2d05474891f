#include "kernels/spmv/row_phase.hpp"

#include <algorithm>

namespace wafersim::spmv {

RowPhase::RowPhase(Wafer& wafer, Program& program, PhaseSetup setup)
    : PhaseSetup(std::move(setup)), states_(static_cast<std::size_t>(grid.area())) {
  bind_streams(program, streams, *this);
  for_each_coord(grid, [&](Coord at) {
    for (const Stream& stream : streams) {
      if (stream.goes_on(at, grid)) {
        wafer.set_route(at, stream.color_from(at.x), {{Port::kRamp}, {stream.onward}});
      }
      if (stream.upstream(at, grid) > 0) {
        wafer.set_route(at, stream.color_from(at.x + 1),
                        {{opposite(stream.onward)}, {Port::kRamp}});
      }
    }
  });
}

void RowPhase::prepare(Pe& pe) const {
  for (const Stream& stream : streams) {
    if (stream.upstream(pe.at(), grid) > 0) {
      pe.bind_input_queue(stream.input, stream.in(pe, 0).color);
    }
  }
}

void RowPhase::start(Pe& pe) {
  State& state = state_of(pe) = {};
  pe.promise_to_leave_the_row_alone();
  split(pe);
  for (const std::size_t stream : {kFalling, kRising}) {
    state[stream].messages =
        static_cast<std::uint16_t>(streams[stream].upstream(pe.at(), grid) + 1);
    state[stream].goes_on = streams[stream].goes_on(pe.at(), grid);
    proceed(pe, stream, state[stream]);
  }
}

// Both lists begin with the sums for the nearest PE, so the west one is reversed.
void RowPhase::split(Pe& pe) {
  const auto rows =
      pe.view(arrays.accumulator_rows()).first(pe.load(arrays.counts, Arrays::kRowCount));
  const int first_owned = pe.at().x * arrays.y.size();
  const auto before = [&](int row) {
    return static_cast<LocalIndex>(std::ranges::lower_bound(rows, row) - rows.begin());
  };
  const LocalIndex west_end = before(first_owned);
  const LocalIndex east_start = before(first_owned + arrays.y.size());

  for (std::size_t i = 0; i < rows.size(); ++i) {
    const float sum =
        pe.view(arrays.accumulator(kFalling))[i] + pe.view(arrays.accumulator(kRising))[i];
    if (i >= west_end && i < east_start) {
      pe.edit(arrays.y)[static_cast<std::size_t>(rows[i] - first_owned)] += sum;
      continue;
    }
    const SumList& list = arrays.lists[i < west_end ? kFalling : kRising][0];
    const std::size_t place = i < west_end ? west_end - 1U - i : i - east_start;
    pe.edit(list.rows)[place] = rows[i];
    pe.edit(list.sums)[place] = sum;
  }
  pe.charge(costs.task_run + (costs.row * std::ssize(rows)) + (costs.reversal * west_end));
  state_of(pe)[kFalling].rests[0].count = west_end;
  state_of(pe)[kRising].rests[0].count = static_cast<LocalIndex>(rows.size() - east_start);
}

// Starts whatever the stream's two buffers allow.
[[gnu::always_inline]] inline void RowPhase::proceed(Pe& pe, std::size_t stream,
                                                     StreamState& state) {
  const Stream& link = streams[stream];
  if (!state.goes_on) {
    state.sent = state.received;
  } else if (state.sending == Part::kNone && state.sent < state.received) {
    const LocalIndex length = state.rests[state.sent % 2U].count;
    state.sending = Part::kLength;
    pe.charge(costs.task_run);
    link.send(pe, Op::kMov16, link.out(pe, 1), Scalar{length});
    ++traffic.sum_messages;
    traffic.sum_wavelets += 1 + (2 * length);
  }
  if (state.receiving == Part::kNone && state.received < state.messages &&
      state.received - state.sent < 2) {
    state.receiving = Part::kLength;
    pe.charge(costs.task_run);
    link.receive(pe, Op::kMov16, arrays.lengths.dsd(static_cast<int>(stream), 1));
  }
}

void RowPhase::on_received(Pe& pe, std::size_t stream) {
  State& both = state_of(pe);
  StreamState& state = both[stream];
  const SumList& list = arrays.lists[stream][state.received % 2U];
  const LocalIndex length = pe.view(arrays.lengths)[stream];
  pe.charge(costs.step);
  if (state.receiving == Part::kLength && length > 0) {
    state.receiving = Part::kRows;
    streams[stream].receive(pe, Op::kMov16, list.rows.dsd(0, length));
  } else if (state.receiving == Part::kRows) {
    state.receiving = Part::kSums;
    streams[stream].receive(pe, Op::kFmovs, list.sums.dsd(0, length));
  } else {
    // An empty message passes through the same states.
    pe.charge(length == 0 ? 2 * costs.task_run : Cycles{});
    state.receiving = Part::kNone;
    state.rests[state.received++ % 2U] = deliver(pe, list, length);
    proceed(pe, stream, state);
    finish_if_done(pe, both);
  }
}

void RowPhase::on_sent(Pe& pe, std::size_t stream) {
  const Stream& link = streams[stream];
  State& both = state_of(pe);
  StreamState& state = both[stream];
  const SumList& list = arrays.lists[stream][state.sent % 2U];
  const auto [first, count] = state.rests[state.sent % 2U];
  pe.charge(costs.step);
  if (state.sending == Part::kLength && count > 0) {
    state.sending = Part::kRows;
    link.send(pe, Op::kMov16, link.out(pe, count), list.rows.dsd(first, count));
  } else if (state.sending == Part::kRows) {
    state.sending = Part::kSums;
    link.send(pe, Op::kFmovs, link.out(pe, count), list.sums.dsd(first, count));
  } else {
    pe.charge(count == 0 ? 2 * costs.task_run : Cycles{});
    state.sending = Part::kNone;
    ++state.sent;
    proceed(pe, stream, state);
    finish_if_done(pe, both);
  }
}

RowPhase::Rest RowPhase::deliver(Pe& pe, const SumList& list, LocalIndex length) const {
  const int first_owned = pe.at().x * arrays.y.size();
  LocalIndex taken = 0;
  for (; taken < length; ++taken) {
    const int row = pe.view(list.rows)[taken] - first_owned;
    if (row < 0 || row >= arrays.y.size()) {
      break;
    }
    pe.edit(arrays.y)[static_cast<std::size_t>(row)] += pe.view(list.sums)[taken];
  }
  pe.charge(costs.test + (costs.delivery * taken));
  return {.first = taken, .count = static_cast<LocalIndex>(length - taken)};
}

void RowPhase::finish_if_done(Pe& pe, const State& both) {
  pe.charge(costs.test);
  if (std::ranges::all_of(both,
                          [](const StreamState& state) { return state.sent == state.messages; })) {
    on_done(pe);
  }
}

}  // namespace wafersim::spmv
