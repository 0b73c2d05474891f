// What automatic routing is asked for, and how it refuses.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/errors.hpp"
#include "base/geometry.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim {

// One PE's way to one or more PEs, itself included if need be. With no destination, it only holds a
// color at its source.
struct Connection {
  // The flow that it belongs to, for messages. Any number of connections may share a name.
  std::string_view name;
  Coord source;
  std::span<const Coord> destinations;
  // The links to take from the source, in place of an automatic route. A destination that they
  // miss gets no route.
  std::optional<std::span<const Port>> path{};
  std::optional<Color> color{};
};

// Connections are numbered from 0 in the order in which they are added.
enum class ConnectionId : std::uint32_t {};

// Its message starts with "flow NAME".
class RoutingError : public InputError {
 public:
  RoutingError(std::string_view flow, const std::string& complaint)
      : InputError("flow " + std::string(flow) + " " + complaint),
        flow_(flow),
        reason_(complaint) {}

  [[nodiscard]] const std::string& flow() const { return flow_; }
  // The rest of the message.
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  std::string flow_;
  std::string reason_;
};

}  // namespace wafersim
