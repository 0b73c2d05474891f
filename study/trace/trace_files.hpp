// The trace files of one run: none, trace.json, trace.vcd or both.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "study/trace/formats.hpp"
#include "study/trace/options.hpp"

namespace wafersim {

class TraceFiles {
 public:
  // An empty `folder` is the working one. Throws InputError or OutputError, before a long run.
  TraceFiles(const TraceOptions& options, const std::filesystem::path& folder, Size core,
             Hertz clock);

  // Empty if there is nothing to trace.
  [[nodiscard]] const std::optional<TraceWindow>& window() const { return window_; }

  void write(const RunOutcome& outcome) const;
  // Lines that tell the user where the files are, and what is missing from them.
  [[nodiscard]] std::string notes(const RunOutcome& outcome) const;

 private:
  struct File {
    OutputFile output;
    void (*print)(OutputStream&, const TracedRun&) = nullptr;
  };

  Hertz clock_;
  std::optional<TraceWindow> window_;
  // Whether the default region leaves PEs out.
  bool is_corner_ = false;
  std::vector<File> files_;
};

}  // namespace wafersim
