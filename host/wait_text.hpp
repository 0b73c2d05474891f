// Puts waits into words, with the names and lines that the kernel knows them by.
#pragma once

#include <string>

#include "host/labels.hpp"
#include "host/waits.hpp"

namespace wafersim {

std::string pe_text(Coord at);

class WaitText {
 public:
  WaitText(Wafer& wafer, const Labels& labels) : wafer_(wafer), labels_(labels) {}

  // What follows the PE's name.
  [[nodiscard]] std::string describe(const Wait& wait) const;
  [[nodiscard]] std::string describe(const Command& command) const;
  // Either may be empty.
  [[nodiscard]] std::string line_of(const Wait& wait) const;
  [[nodiscard]] std::string flow_of(Coord at, Color color) const;
  // Whether the PE has no operation under way.
  [[nodiscard]] bool is_at_rest(Coord at) const { return wafer_.pe(at).datapath().idle(); }

 private:
  [[nodiscard]] std::string color_text(Coord at, Color color) const;
  [[nodiscard]] std::string operation_text(const Wait& wait) const;
  [[nodiscard]] std::string obstacle_text(const Wait& wait) const;
  [[nodiscard]] std::string host_text(const Wait& wait) const;

  Wafer& wafer_;
  const Labels& labels_;
};

}  // namespace wafersim
