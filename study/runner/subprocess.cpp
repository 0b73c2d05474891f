#include "study/runner/subprocess.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "study/output.hpp"
#include "study/runner/interrupt.hpp"

namespace wafersim {
namespace {

// An exception must not unwind into the copy of the parent's stack.
[[noreturn]] void become_child(pid_t parent, int output,
                               const std::function<int()>& body) noexcept {
  stop_catching_interrupts();
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const bool ready = ::getppid() == parent && ::dup2(output, STDOUT_FILENO) >= 0;
  std::_Exit(ready ? body() : EXIT_FAILURE);
}

}  // namespace

Subprocess::Subprocess(const std::function<int()>& body) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  // With this signal ignored, which a program inherits, children leave no exit status.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t parent = ::getpid();
  id_ = ::fork();
  if (id_ == 0) {
    become_child(parent, ends[1], body);
  }
  const int error = errno;
  ::close(ends[1]);
  pipe_ = ends[0];
  if (id_ < 0) {
    ::close(pipe_);
    throw std::system_error(error, std::generic_category(), "cannot start a process");
  }
}

Subprocess::~Subprocess() {
  if (id_ != 0) {
    ::kill(id_, SIGKILL);
    reap();
  }
  ::close(pipe_);
}

bool Subprocess::collect() {
  std::array<char, 1 << 14> block{};
  const ssize_t count = ::read(pipe_, block.data(), block.size());
  if (count > 0) {
    output_.append(block.data(), static_cast<std::size_t>(count));
  } else if (count == 0 || errno != EINTR) {
    reap();
  }
  return id_ != 0;
}

void Subprocess::reap() {
  rusage usage{};
  while (::wait4(id_, &status_, 0, &usage) < 0 && errno == EINTR) {
  }
  peak_memory_ = Bytes{usage.ru_maxrss << 10};
  id_ = 0;
}

ProgramOutput run_program(std::vector<std::string> arguments) {
  Subprocess program([&] {
    std::vector<char*> words;
    words.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) {
      words.push_back(argument.data());
    }
    words.push_back(nullptr);
    // In a group of its own, Ctrl-C cannot cut it off between acting and saying what it did.
    ::setpgid(0, 0);
    ::dup2(STDOUT_FILENO, STDERR_FILENO);
    ::execvp(words.front(), words.data());
    print_output(fmt::format("cannot run {}: {}", arguments.front(),
                             std::generic_category().message(errno)));
    return EXIT_FAILURE;
  });
  while (program.collect()) {
  }
  return {.succeeded = program.status() == 0, .text = program.output()};
}

}  // namespace wafersim
