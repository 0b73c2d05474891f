// A forked process whose output is collected through a pipe, and which never outlives its parent.
#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "base/units.hpp"

namespace wafersim {

class Subprocess {
 public:
  // Runs `body` in a copy of this process. What it prints to standard output is collected, and what
  // it returns is its exit status. Throws std::system_error if there can be no more processes.
  explicit Subprocess(const std::function<int()>& body);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  // Kills the process if it still runs.
  ~Subprocess();

  [[nodiscard]] pid_t id() const { return id_; }
  // To poll(), so that collect() need not wait.
  [[nodiscard]] int descriptor() const { return pipe_; }

  // Waits for more output. False once the process has ended, and then the rest is known.
  bool collect();

  [[nodiscard]] const std::string& output() const { return output_; }
  // As waitpid() gives it.
  [[nodiscard]] int status() const { return status_; }
  [[nodiscard]] Bytes peak_memory() const { return peak_memory_; }

 private:
  void reap();

  pid_t id_ = 0;
  int pipe_ = -1;
  std::string output_;
  int status_ = 0;
  Bytes peak_memory_;
};

struct ProgramOutput {
  bool succeeded = false;
  // Standard output and standard error together.
  std::string text;
};

// Runs a program from the PATH to its end. No shell sees the arguments.
ProgramOutput run_program(std::vector<std::string> arguments);

}  // namespace wafersim
