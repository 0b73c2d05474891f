#include "kernels/sync/stopwatch.hpp"

#include <algorithm>
#include <cstdlib>

namespace wafersim {
namespace {

enum Moment : std::uint8_t { kTic, kToc, kReference, kMoments };

// Has the PEs pack their readings into an array, and copies that back.
Tensor fetch(Runtime& runtime, const char* pack, const char* array, std::int64_t words) {
  const Roi all = runtime.whole_rectangle();
  Tensor tensor(all.size.area() * words);
  runtime.launch(pack);
  runtime.memcpy_d2h(tensor, runtime.get_id(array), all, words);
  return tensor;
}

}  // namespace

Stopwatch::Stopwatch(Program& program)
    : readings_(program, "readings", kMoments),
      span_(program, "time_memcpy", 2),
      reference_(program, "time_ref", 1) {
  const auto export_step = [&](const char* name, auto body) {
    program.export_function(name, [body](Pe& pe) -> Task {
      body(pe);
      pe.unblock_cmd_stream();
      return {};
    });
  };
  export_step("f_tic", [this](Pe& pe) {
    window_.open(pe);
    readings_.stamp(pe, kTic);
  });
  export_step("f_toc", [this](Pe& pe) {
    window_.close(pe);
    readings_.stamp(pe, kToc);
  });
  export_step("f_memcpy_timestamps", [this](Pe& pe) { span_.copy_from(pe, readings_, kTic, 2); });
  export_step("f_reference_timestamps",
              [this](Pe& pe) { reference_.copy_from(pe, readings_, kReference, 1); });
  program.export_array("time_memcpy", span_.array());
  program.export_array("time_ref", reference_.array());
}

void Stopwatch::take_reference(Pe& pe) const {
  readings_.stamp(pe, kReference);
  pe.unblock_cmd_stream();
}

Cycles Stopwatch::read(Runtime& runtime, Coord broadcaster) {
  constexpr std::size_t kSpanWords = 3;
  constexpr std::size_t kReferenceWords = 2;
  const Tensor spans = fetch(runtime, "f_memcpy_timestamps", "time_memcpy", kSpanWords);
  const Tensor references = fetch(runtime, "f_reference_timestamps", "time_ref", kReferenceWords);

  const Size size = runtime.whole_rectangle().size;
  Cycles earliest = kNever;
  Cycles latest{-kNever.count()};
  for_each_coord(size, [&](Coord at) {
    const auto span = spans.words().subspan(size.index(at) * kSpanWords);
    const Timestamp reference =
        unpack_timestamp(references.words().subspan(size.index(at) * kReferenceWords), 0);
    const Cycles delay{std::abs(at.x - broadcaster.x) + std::abs(at.y - broadcaster.y)};
    earliest = std::min(earliest, unpack_timestamp(span, kTic) - reference + delay);
    latest = std::max(latest, unpack_timestamp(span, kToc) - reference + delay);
  });
  return latest - earliest;
}

void report_bandwidth(Metrics& metrics, Cycles cycles, double bytes, Hertz clock) {
  const double time = microseconds(cycles, clock);
  metrics.push_back({"cycles_send", cycles.count()});
  metrics.push_back({"time_send_us", time});
  metrics.push_back({"bandwidth_mb_s", bytes / time});
}

}  // namespace wafersim
