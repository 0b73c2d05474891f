// The fabric's vocabulary: words, colors, ports and the one-cycle packet.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "models/engine/bits.hpp"

namespace wafersim {

using Word = std::uint32_t;
inline constexpr int kWordBytes = 4;

constexpr Word to_word(float value) { return std::bit_cast<Word>(value); }
constexpr float to_float(Word word) { return std::bit_cast<float>(word); }
constexpr std::uint16_t low_half(Word word) { return static_cast<std::uint16_t>(word); }
constexpr std::uint16_t high_half(Word word) { return static_cast<std::uint16_t>(word >> 16U); }
constexpr Word join_halves(std::uint16_t high, std::uint16_t low) {
  return (Word{high} << 16U) | low;
}

// A virtual channel with its own route.
enum class Color : std::uint8_t {};
inline constexpr unsigned kMostColors = 64;

// The number of a color, queue, task or other id.
template <class Id>
constexpr unsigned number(Id id) {
  return static_cast<unsigned>(id);
}

// Host I/O keeps three colors for itself.
inline constexpr Color kD2hColor{21};
inline constexpr Color kCommandColor{22};
inline constexpr Color kH2dColor{23};
constexpr bool is_host_color(Color color) { return color >= kD2hColor && color <= kH2dColor; }

// kUpRamp is the ramp's other direction, from the PE's output queues into the router. Routes call
// both directions kRamp.
enum class Port : std::uint8_t { kWest, kEast, kSouth, kNorth, kRamp, kUpRamp };
inline constexpr std::size_t kPorts = 6;
inline constexpr std::array kLinkPorts{Port::kWest, Port::kEast, Port::kSouth, Port::kNorth};

inline constexpr std::array kRoutePorts{Port::kWest, Port::kEast, Port::kSouth, Port::kNorth,
                                        Port::kRamp};

constexpr bool is_link(Port port) { return port < Port::kRamp; }

// The port by which a wavelet sent through `port` enters the next router.
constexpr Port opposite(Port port) { return static_cast<Port>(number(port) ^ 1U); }

constexpr std::string_view name_of(Port port) {
  constexpr std::array<std::string_view, kPorts> kNames{"WEST",  "EAST", "SOUTH",
                                                        "NORTH", "RAMP", "RAMP"};
  return kNames[number(port)];
}

class PortSet {
 public:
  struct Iterator {
    EachBit bits;
    constexpr Port operator*() const { return static_cast<Port>(*bits); }
    constexpr void operator++() { ++bits; }
    constexpr bool operator==(const Iterator&) const = default;
  };

  constexpr PortSet() = default;
  constexpr PortSet(std::initializer_list<Port> ports) {
    for (const Port port : ports) {
      add(port);
    }
  }
  static constexpr PortSet from_bits(unsigned bits) {
    PortSet set;
    set.bits_ = static_cast<std::uint8_t>(bits);
    return set;
  }

  [[nodiscard]] constexpr unsigned bits() const { return bits_; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  [[nodiscard]] constexpr bool several() const { return (bits_ & (bits_ - 1U)) != 0; }
  [[nodiscard]] constexpr bool has(Port port) const { return ((bits() >> number(port)) & 1U) != 0; }
  [[nodiscard]] constexpr Iterator begin() const { return {{bits_}}; }
  [[nodiscard]] static constexpr Iterator end() { return {{0}}; }

  constexpr void add(Port port) { *this = *this | from_bits(1U << number(port)); }
  constexpr void remove(Port port) { *this = *this - from_bits(1U << number(port)); }
  constexpr bool operator==(const PortSet&) const = default;
  friend constexpr PortSet operator|(PortSet a, PortSet b) {
    return from_bits(a.bits() | b.bits());
  }
  friend constexpr PortSet operator&(PortSet a, PortSet b) {
    return from_bits(a.bits() & b.bits());
  }
  friend constexpr PortSet operator-(PortSet a, PortSet b) {
    return from_bits(a.bits() & ~b.bits());
  }

 private:
  std::uint8_t bits_ = 0;
};

inline constexpr PortSet kAlongRow{Port::kWest, Port::kEast};
inline constexpr PortSet kAlongColumn{Port::kSouth, Port::kNorth};

enum class TrainId : std::uint32_t {};
inline constexpr TrainId kNoTrain{0};

// One wavelet in a queue. It carries its word, or, as part of a train, the word's index there.
class Wavelet {
 public:
  static constexpr std::uint32_t kMaxTrains = 1U << 24U;

  constexpr Wavelet() = default;
  static constexpr Wavelet data(Word word) { return {word, 0}; }
  static constexpr Wavelet control(Word word) { return {word, kControl}; }
  static constexpr Wavelet in_train(TrainId train, Word index) {
    return {index, number(train) << kTrainShift};
  }

  // The word, or its index in the train.
  [[nodiscard]] constexpr Word payload() const { return static_cast<Word>(bits_ >> kPayloadShift); }
  [[nodiscard]] constexpr TrainId train() const {
    return TrainId{static_cast<std::uint32_t>(bits_) >> kTrainShift};
  }
  [[nodiscard]] constexpr bool is_control() const { return (bits_ & kControl) != 0; }
  [[nodiscard]] constexpr bool is_plain() const { return (bits_ & (kControl | kAdvance)) == 0; }
  // Whether it advances the switch of the sender's own router.
  [[nodiscard]] constexpr bool advances_switch() const { return (bits_ & kAdvance) != 0; }
  // The ports by which it has yet to leave the router that holds it.
  [[nodiscard]] constexpr PortSet ports() const { return PortSet::from_bits(bits_ & kPortMask); }

  [[nodiscard]] constexpr Wavelet bound_for(PortSet ports) const {
    return Wavelet{(bits_ & ~(kPortMask | kAdvance)) | ports.bits()};
  }
  [[nodiscard]] constexpr Wavelet advancing_switch() const { return Wavelet{bits_ | kAdvance}; }
  // The wavelet `count` places behind this one in its train.
  [[nodiscard]] constexpr Wavelet behind(std::int64_t count) const {
    return Wavelet{bits_ + (static_cast<Bits>(count) << kPayloadShift)};
  }

  constexpr bool operator==(const Wavelet&) const = default;

 private:
  static constexpr Bits kPortMask = bit(kPorts) - 1;
  static constexpr Bits kControl = bit(6);
  static constexpr Bits kAdvance = bit(7);
  static constexpr unsigned kTrainShift = 8;
  static constexpr unsigned kPayloadShift = 32;

  constexpr explicit Wavelet(Bits bits) : bits_(bits) {}
  constexpr Wavelet(Word payload, Bits tag) : bits_((Bits{payload} << kPayloadShift) | tag) {}

  Bits bits_ = 0;
};

}  // namespace wafersim
