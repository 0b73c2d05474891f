// The body of a task, or of a function that one calls. It is a coroutine, so that a synchronous
// operation can suspend the main thread. Code that never waits may `return {};` instead.
#pragma once

#include <coroutine>
#include <utility>

#include "models/engine/recycled.hpp"

namespace wafersim {

class [[nodiscard]] Task {
 public:
  // NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static):
  // the language fixes these names and calls them on objects.
  struct promise_type : Recycled {
    struct ReturnToCaller : std::suspend_always {
      std::coroutine_handle<> caller;
      [[nodiscard]] std::coroutine_handle<> await_suspend(
          std::coroutine_handle<> /*finished*/) const noexcept {
        return caller;
      }
    };

    Task get_return_object() { return Task{Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ReturnToCaller final_suspend() noexcept { return {{}, caller}; }
    void return_void() {}
    void unhandled_exception() { throw; }

    // Set only once the body has had to wait; until then it returns as a plain call does.
    std::coroutine_handle<> caller = std::noop_coroutine();
  };
  // NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) {
      handle_.destroy();
    }
  }

  // Runs the body until it ends or waits.
  void start() {
    if (handle_) {
      handle_.resume();
    }
  }
  [[nodiscard]] bool done() const { return !handle_ || handle_.done(); }

  bool await_ready() {
    start();
    return done();
  }
  void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
  void await_resume() const {}

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace wafersim
