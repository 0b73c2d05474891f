// The ways in which a run is refused or cut short.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace wafersim {

// The user's input cannot be run. When `key` is given, the message starts with that key and the
// caller puts the file and line that set it in front.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message) {}
  InputError(std::string key, const std::string& complaint)
      : std::runtime_error(key + " " + complaint), key_(std::move(key)) {}

  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  std::string key_;
};

// The simulated program broke a rule of the machine, or computed a wrong result.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The run reached one of the `limits.*` keys.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace wafersim
