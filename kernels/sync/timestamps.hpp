// Counter readings in PE memory and on the host: three 16-bit words each, the lowest first.
#pragma once

#include <span>
#include <string>

#include "models/pe/pe.hpp"

namespace wafersim {

class TimestampSlots {
 public:
  static constexpr int kHalves = 3;

  // Room for `count` readings, rounded up to whole 32-bit words.
  TimestampSlots(Program& program, std::string name, int count)
      : halves_(program.allocate<std::uint16_t>(
            std::move(name), 2 * ceil_div(std::int64_t{count} * kHalves, 2), kWordBytes)) {}

  [[nodiscard]] Array<std::uint16_t> array() const { return halves_; }

  void stamp(Pe& pe, int slot) const {
    const Timestamp time = pe.timestamp();
    const auto halves = pe.edit(halves_).subspan(static_cast<std::size_t>(slot) * kHalves, kHalves);
    for (std::size_t i = 0; i < halves.size(); ++i) {
      halves[i] = static_cast<std::uint16_t>(time.value >> (16 * i));
    }
  }

  // Scalar copies of `count` readings from `source`, starting at its slot `first`.
  void copy_from(Pe& pe, const TimestampSlots& source, int first, int count) const {
    for (int i = 0; i < count * kHalves; ++i) {
      pe.store(halves_, i, pe.load(source.halves_, (first * kHalves) + i));
    }
  }

 private:
  Array<std::uint16_t> halves_;
};

// A reading from a PE's slots as a copy brought them back: two halves to a word, or one.
inline Timestamp unpack_timestamp(std::span<const Word> words, std::size_t slot,
                                  std::size_t halves_per_word = 2) {
  Timestamp time;
  for (std::size_t i = 0; i < TimestampSlots::kHalves; ++i) {
    const std::size_t half = (slot * TimestampSlots::kHalves) + i;
    const Word word = words[half / halves_per_word];
    time.value |= std::uint64_t{half % halves_per_word == 0 ? low_half(word) : high_half(word)}
                  << (16 * i);
  }
  return time;
}

}  // namespace wafersim
