// Captures the message with which an action is refused.
#pragma once

#include <string>

#include "base/errors.hpp"

namespace wafersim {

template <class Error = InputError, class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace wafersim
