// The three things that a host can ask of the wafer.
#pragma once

#include <cstdint>
#include <string_view>

namespace wafersim {

enum class CommandKind : std::uint8_t { kH2d, kD2h, kLaunch };

constexpr std::string_view name_of(CommandKind kind) {
  if (kind == CommandKind::kLaunch) {
    return "launch";
  }
  return kind == CommandKind::kH2d ? "h2d" : "d2h";
}

}  // namespace wafersim
