#include <fmt/format.h>

#include <string>
#include <unordered_set>

#include "study/trace/formats.hpp"

namespace wafersim {
namespace {

// Perfetto shows processes with threads. The host, each channel and each PE is one of the former,
// and each has this many ids for its tracks. Names are numbers and fixed words, so need no
// escaping.
constexpr std::int64_t kTracksPerGroup = 16;
constexpr std::int64_t kHostGroup = 1;
constexpr std::int64_t kFirstChannelGroup = 2;

struct PerfettoTrack {
  std::int64_t group = 0;
  unsigned place = 0;

  [[nodiscard]] std::int64_t pid() const { return group * kTracksPerGroup; }
  [[nodiscard]] std::int64_t tid() const { return pid() + 1 + place; }
};

class PerfettoPrinter {
 public:
  PerfettoPrinter(OutputStream& out, const TracedRun& run) : out_(out), run_(run) {}

  void print() {
    const std::optional<Cycles>& cut = run_.outcome.trace.cut_at;
    out_.print(R"({}{}","clock_hz":{},"cut_at_cycle":{}}},"displayTimeUnit":"ns","traceEvents":[)",
               kPerfettoSignature, WAFERSIM_VERSION, run_.clock.value,
               cut ? fmt::to_string(cut->count()) : "null");
    print_commands();
    print_transfers();
    print_tasks();
    print_operations();
    out_.put("\n]}\n");
  }

 private:
  void print_commands() {
    const PerfettoTrack driver = named({kHostGroup, 0}, "host", "calls");
    std::size_t place = 0;
    for (const auto& [kind, bytes, issued, returned, completed] : run_.outcome.host) {
      const std::string details =
          fmt::format(R"(,"command":{},"bytes":{})", ++place, bytes.count());
      slice(driver, "call", name_of(kind), issued, returned.value_or(run_.outcome.cycles), details);
      // Commands overlap without nesting, which only paired events can show.
      const Cycles end = completed.value_or(run_.outcome.cycles);
      if (run_.shows(issued, end)) {
        for (const auto& [phase, when] : {std::pair{'b', issued}, {'e', end}}) {
          open_event(phase, driver, name_of(kind));
          out_.print(R"(,"cat":"command","id":{},"ts":{},"args":{{"completed":{}{}}}}})", place,
                     in_microseconds(nanoseconds(when)), completed.has_value(), details);
        }
      }
    }
  }

  void print_transfers() {
    for (const ChannelTransfer& transfer : run_.outcome.statistics.transfers) {
      const std::string_view name = name_of(transfer.kind);
      slice(named({kFirstChannelGroup + transfer.channel, number(transfer.kind)},
                  fmt::format("channel {}", transfer.channel), name),
            "transfer", name, transfer.start, transfer.end,
            fmt::format(R"(,"command":{},"words":{},"restarts":{})", transfer.command + 1,
                        transfer.words, transfer.restarts));
    }
  }

  void print_tasks() {
    for (const auto& [at, task, start, end] : run_.outcome.trace.tasks) {
      slice(pe_track(at, 0, "tasks"), "task",
            task == kCommandTask ? "host command" : fmt::format("task {}", number(task)), start,
            end, "");
    }
  }

  void print_operations() {
    for (const OperationSpan& span : run_.outcome.trace.operations) {
      std::string details = fmt::format(R"(,"elements":{})", span.elements);
      if (span.receives) {
        details += fmt::format(R"(,"receives_color":{})", number(*span.receives));
      }
      if (span.sends) {
        details += fmt::format(R"(,"sends_color":{})", number(*span.sends));
      }
      const PerfettoTrack track =
          span.microthread ? pe_track(span.at, 2 + number(*span.microthread),
                                      fmt::format("microthread {}", number(*span.microthread)))
                           : pe_track(span.at, 1, "main thread");
      slice(track, "operation", span.name, span.start, span.end, details);
    }
  }

  PerfettoTrack pe_track(Coord at, unsigned place, std::string_view name) {
    const TraceWindow& window = run_.window;
    const auto index = static_cast<std::int64_t>(
        window.size.index({at.x - window.origin.x, at.y - window.origin.y}));
    return named({kFirstChannelGroup + run_.outcome.statistics.channels + index, place},
                 fmt::format("PE ({}, {})", at.x, at.y), name);
  }

  // Gives the track and its group their names, unless they have them.
  PerfettoTrack named(PerfettoTrack track, std::string_view group, std::string_view name) {
    const auto introduce = [&](std::int64_t id, std::string_view record, std::string_view text) {
      if (named_.insert(id).second) {
        open_event('M', track, record);
        out_.print(R"(,"args":{{"name":"{}"}}}})", text);
      }
    };
    introduce(track.pid(), "process_name", group);
    introduce(track.tid(), "thread_name", name);
    return track;
  }

  void slice(PerfettoTrack track, std::string_view category, std::string_view name, Cycles start,
             Cycles end, std::string_view details) {
    if (!run_.shows(start, end)) {
      return;
    }
    open_event('X', track, name);
    out_.print(R"(,"cat":"{}","ts":{},"dur":{},"args":{{"start_cycle":{},"cycles":{}{}}}}})",
               category, in_microseconds(nanoseconds(start)),
               in_microseconds(nanoseconds(end) - nanoseconds(start)), start.count(),
               (end - start).count(), details);
  }

  void open_event(char phase, PerfettoTrack track, std::string_view name) {
    out_.print(R"({}{{"ph":"{}","pid":{},"tid":{},"name":"{}")", separator_, phase, track.pid(),
               track.tid(), name);
    separator_ = ",\n";
  }

  // Perfetto counts whole nanoseconds. Rounding each end first keeps neighbors from overlapping.
  [[nodiscard]] std::int64_t nanoseconds(Cycles cycle) const { return run_.ticks(cycle, 1e9); }
  static std::string in_microseconds(std::int64_t time) {
    return fmt::format("{}.{:03}", time / 1000, time % 1000);
  }

  OutputStream& out_;
  const TracedRun& run_;
  std::unordered_set<std::int64_t> named_;
  std::string_view separator_ = "\n";
};

}  // namespace

void print_perfetto(OutputStream& out, const TracedRun& run) { PerfettoPrinter(out, run).print(); }

}  // namespace wafersim
