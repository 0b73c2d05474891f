#include "kernels/spmv/column_phase.hpp"

namespace wafersim::spmv {

ColumnPhase::ColumnPhase(Wafer& wafer, Program& program, PhaseSetup setup)
    : PhaseSetup(std::move(setup)), states_(static_cast<std::size_t>(grid.area())) {
  bind_streams(program, streams, *this);
  // In this order, the lanes that a segment passes lie together in the simulator's memory.
  for (int x = 0; x < grid.width; ++x) {
    for (const Stream& stream : streams) {
      for (int y = 0; y < grid.height; ++y) {
        route(wafer, {x, y}, stream);
      }
    }
  }
}

void ColumnPhase::route(Wafer& wafer, Coord at, const Stream& stream) const {
  ColorConfig config{.route = {.rx = {opposite(stream.onward)}, .tx = {Port::kRamp}}};
  if (stream.upstream(at, grid) == 0) {
    config.route = {.rx = {Port::kRamp}, .tx = {stream.onward}};
  } else if (stream.goes_on(at, grid)) {
    // A position can change only one side on WSE-2, so becoming the sender takes two.
    config.route.tx.add(stream.onward);
    config.switching.positions[0].tx = stream.onward;
    config.switching.positions[1].rx = Port::kRamp;
    config.switching.pop = PopMode::kOnAdvance;
  }
  wafer.set_color_config(at, stream.color_from(at.x), config);
}

void ColumnPhase::start(Pe& pe) {
  State& state = state_of(pe) = {};
  if (arrays.x.size() < Trains::kShortestInSprint) {
    pe.promise_to_keep_column_routes();
  } else {
    pe.promise_to_stay_in_column();
  }
  state.streams[kFalling].cursor = pe.load(arrays.counts, Arrays::kColumnCount);
  for (const std::size_t stream : {kFalling, kRising}) {
    state.streams[stream].to_receive =
        static_cast<std::uint16_t>(streams[stream].upstream(pe.at(), grid));
    pe.charge(costs.task_run);
    receive_or_send(pe, stream);
  }
  for (const std::size_t stream : {kFalling, kRising}) {
    if (state.streams[stream].to_receive == 0) {
      end_receiving(pe, stream);
    }
  }
}

// The other buffer is free by now, so the next segment arrives while this one is multiplied.
void ColumnPhase::on_received(Pe& pe, std::size_t stream) {
  std::uint16_t& to_receive = state_of(pe).streams[stream].to_receive;
  const int distance = to_receive--;
  pe.charge(costs.step + costs.task_run);
  receive_or_send(pe, stream);
  multiply(pe, stream, pe.at().y + (stream == kFalling ? distance : -distance),
           arrays.segments[stream][static_cast<std::size_t>(distance) % 2]);
  if (to_receive == 0) {
    end_receiving(pe, stream);
  }
}

void ColumnPhase::on_sent(Pe& pe, std::size_t stream) {
  pe.charge(costs.step);
  if (!send_next(pe, stream)) {
    end_stream(pe);
  }
}

void ColumnPhase::receive_or_send(Pe& pe, std::size_t stream) {
  if (const std::size_t to_receive = state_of(pe).streams[stream].to_receive; to_receive > 0) {
    streams[stream].receive(pe, Op::kFmovs, arrays.segments[stream][to_receive % 2].dsd());
  } else if (streams[stream].goes_on(pe.at(), grid)) {
    send_next(pe, stream);
  }
}

// Returns false if nothing is left to send.
bool ColumnPhase::send_next(Pe& pe, std::size_t stream) {
  const Stream& link = streams[stream];
  const auto send_control = [&](Opcode opcode, int count) {
    FabricOut out = link.out(pe, count);
    out.control = true;
    link.send(pe, Op::kMov32, out, Scalar{ControlWord::commands({{opcode}}).word()});
    traffic.control_wavelets += count;
  };
  const bool next_pe_sends = Stream::beyond(pe.at(), grid, link.onward) > 1;
  const Send after_advance = link.upstream(pe.at(), grid) > 0 ? Send::kReset : Send::kNothing;

  Send& next = state_of(pe).streams[stream].next;
  switch (next) {
    case Send::kSegment:
      link.send(pe, Op::kFmovs, link.out(pe, arrays.x.size()), arrays.x.dsd());
      traffic.x_wavelets += arrays.x.size();
      next = next_pe_sends ? Send::kAdvance : after_advance;
      return true;
    case Send::kAdvance:
      // This PE's own switch is at its last position, so both act on the next.
      send_control(Opcode::kAdvance, 2);
      next = after_advance;
      return true;
    case Send::kReset:
      send_control(Opcode::kReset, 1);
      next = Send::kNothing;
      return true;
    case Send::kNothing:
      break;
  }
  return false;
}

// The first stream to get here has its cursor at the PE's own segment.
void ColumnPhase::end_receiving(Pe& pe, std::size_t stream) {
  if (!std::exchange(state_of(pe).own_segment_done, true)) {
    multiply(pe, stream, pe.at().y, arrays.x);
  }
  if (!streams[stream].goes_on(pe.at(), grid)) {
    end_stream(pe);
  }
}

void ColumnPhase::end_stream(Pe& pe) {
  if (--state_of(pe).running == 0) {
    on_done(pe);
  }
}

// Segments come in order, falling or rising, so each stream walks the column list once.
void ColumnPhase::multiply(Pe& pe, std::size_t stream, int segment, Array<float> x) {
  const int first = segment * x.size();
  const auto indices =
      pe.view(arrays.column_indices).first(pe.view(arrays.counts)[Arrays::kColumnCount]);
  LocalIndex& cursor = state_of(pe).streams[stream].cursor;
  const bool falling = stream == kFalling;
  pe.charge(costs.task_run + costs.test);
  while (falling ? cursor > 0 && indices[cursor - 1U] >= first
                 : cursor < indices.size() && indices[cursor] < first + x.size()) {
    const std::size_t column = falling ? --cursor : cursor++;
    const float factor = pe.view(x)[static_cast<std::size_t>(indices[column] - first)];
    const std::size_t start = pe.view(arrays.column_starts)[column];
    const LocalIndex count = pe.view(arrays.column_counts)[column];
    const auto sums = pe.edit(arrays.accumulator(stream));
    for (std::size_t entry = start; entry < start + count; ++entry) {
      sums[pe.view(arrays.row_positions)[entry]] += pe.view(arrays.values)[entry] * factor;
    }
    pe.charge(costs.column + (costs.entry * count));
  }
}

}  // namespace wafersim::spmv
