// A line of standard error that is rewritten in place, and erased at the end. Only a terminal
// gets it.
#pragma once

#include <chrono>
#include <string_view>

namespace wafersim {

class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  [[nodiscard]] bool on_terminal() const { return on_terminal_; }
  // Whether it is time for new text.
  [[nodiscard]] bool due() const;
  void show(std::string_view text);

 private:
  bool on_terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point last_shown_ = std::chrono::steady_clock::now();
};

}  // namespace wafersim
