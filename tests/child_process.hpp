// Lets one test run several simulations, since SystemC elaborates only once per process.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <string>

namespace wafersim {

// Returns the text that `work` returns in a process of its own. Throws if that process dies.
inline std::string in_child_process(const std::function<std::string()>& work) {
  std::array<int, 2> ends{};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  if (child == 0) {
    try {
      const std::string text = work();
      std::_Exit(write(ends[1], text.data(), text.size()) == std::ssize(text) ? 0 : 1);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());  // NOLINT(modernize-use-std-print)
      std::_Exit(1);
    }
  }
  close(ends[1]);
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = read(ends[0], block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(size));
  }
  close(ends[0]);
  int status = 1;
  if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error("the child process failed with status " + std::to_string(status));
  }
  return text;
}

}  // namespace wafersim
