#include "study/trace/trace_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "study/trace/window.hpp"

namespace wafersim {
namespace {

struct TraceFormat {
  std::string_view name;
  std::string_view file;
  std::string_view signature;
  void (*print)(OutputStream&, const TracedRun&);
};

constexpr auto kTraceFormats = std::to_array<TraceFormat>({
    {"perfetto", "trace.json", kPerfettoSignature, print_perfetto},
    {"vcd", "trace.vcd", kVcdSignature, print_vcd},
});

}  // namespace

TraceFiles::TraceFiles(const TraceOptions& options, const std::filesystem::path& folder, Size core,
                       Hertz clock)
    : clock_(clock) {
  if (options.formats.empty()) {
    return;
  }
  for (const std::string& name : options.formats) {
    if (std::ranges::count(kTraceFormats, name, &TraceFormat::name) == 0) {
      throw InputError(fmt::format("--trace is '{}', but must be perfetto or vcd", name));
    }
  }
  window_ = read_trace_window(options, core, clock);
  window_->wavelets = std::ranges::count(options.formats, "vcd") > 0;
  is_corner_ = !options.region && window_->size != core;
  for (const auto& [name, file, signature, print] : kTraceFormats) {
    if (std::ranges::count(options.formats, name) > 0) {
      files_.push_back({OutputFile(folder / file, signature), print});
    }
  }
}

void TraceFiles::write(const RunOutcome& outcome) const {
  for (const File& file : files_) {
    file.output.stream([&](OutputStream& out) { file.print(out, {outcome, *window_, clock_}); });
  }
}

std::string TraceFiles::notes(const RunOutcome& outcome) const {
  if (!window_) {
    return "";
  }
  std::string text;
  for (const File& file : files_) {
    text += fmt::format("trace: {}\n", file.output.path().string());
  }
  if (is_corner_) {
    text += fmt::format("The trace covers only PEs 0..{},0..{}; --trace-region chooses others.\n",
                        window_->size.width - 1, window_->size.height - 1);
  }
  if (window_->from >= outcome.cycles) {
    text +=
        fmt::format("The trace is empty: its window starts at cycle {}, but the run ends at {}.\n",
                    window_->from.count(), outcome.cycles.count());
  }
  if (const std::optional<Cycles>& cut = outcome.trace.cut_at) {
    text += fmt::format(
        "The trace is cut at cycle {} of {}, where it reached {} events; choose fewer PEs with "
        "--trace-region, or another time with --trace-window.\n",
        cut->count(), outcome.cycles.count(), Trace::kMostEvents);
  }
  return text;
}

}  // namespace wafersim
