// What the words of a connection hold, so that its receiver notices any that is lost, repeated, out
// of order or from another sender. They are consecutive whole numbers as f32, so one addition makes
// them from a shared vector 0, 1, 2, ..., or from the words of another connection.
#pragma once

#include <optional>
#include <span>

#include "base/random.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim::custom {

// One end's place in the words of its connection.
class Pattern {
 public:
  Pattern() = default;

  static Pattern of_connection(std::uint32_t id) { return Pattern{std::uint64_t{id} * 3}; }
  static Pattern from_host(std::size_t pe) { return Pattern{(pe * 3) + 1}; }
  static Pattern to_host(std::size_t pe) { return Pattern{(pe * 3) + 2}; }

  [[nodiscard]] float value(std::int32_t ahead = 0) const {
    return static_cast<float>(first_ + ((position_ + ahead) & (kPeriod - 1)));
  }
  [[nodiscard]] Word word(std::int32_t ahead) const { return to_word(value(ahead)); }
  // How many words count on from value() before the pattern starts over.
  [[nodiscard]] std::int32_t run() const { return kPeriod - position_; }
  void advance(std::int32_t words) { position_ = (position_ + words) & (kPeriod - 1); }

  // Compares `words` with those ahead.
  [[nodiscard]] std::optional<std::int32_t> first_wrong(std::span<const Word> words) const {
    for (std::int32_t i = 0; i < std::ssize(words); ++i) {
      if (words[static_cast<std::size_t>(i)] != word(i)) {
        return i;
      }
    }
    return std::nullopt;
  }

 private:
  // An f32 holds every whole number up to twice this.
  static constexpr std::int32_t kPeriod = 1 << 23;

  explicit Pattern(std::uint64_t identity)
      : first_(1 + static_cast<std::int32_t>(mix(identity) % kPeriod)) {}

  std::int32_t first_ = 0;
  std::int32_t position_ = 0;
};

}  // namespace wafersim::custom
