// A memcpy row as its I/O channel sees it.
#pragma once

#include <sysc/communication/sc_interface.h>

#include "models/io/command.hpp"
#include "models/io/timeline.hpp"

namespace wafersim {

class RowPort : public virtual sc_core::sc_interface {
 public:
  // Sends the command's wavelet, which follows all earlier H2D data.
  virtual void post(Command& command, Ticks time) = 0;

  // The earliest time for the channel to move the copy's next word. If that is not known yet,
  // `known` will be fired when it is.
  virtual std::optional<Ticks> ready(const Command& copy, sc_core::sc_event& known) = 0;
  // How many of the words of `wish` can be moved on time. They must be at least the copy's
  // row_period apart.
  [[nodiscard]] virtual std::int64_t room(const Command& copy, Run wish) const = 0;
  virtual void move(const Command& copy, Run run) = 0;
};

}  // namespace wafersim
