// The word of a control wavelet: a control task id, and either one command for the routers with a
// 16-bit argument, or up to eight commands.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include "models/fabric/wavelet.hpp"

namespace wafersim {

enum class Opcode : std::uint8_t { kNop, kAdvance, kReset, kTeardown };

struct SwitchCommand {
  Opcode opcode = Opcode::kNop;
  // Keeps the wavelet from the PE of the router that executes this command.
  bool no_ce = true;
  bool operator==(const SwitchCommand&) const = default;
};

class ControlWord {
 public:
  static constexpr std::size_t kCommands = 8;

  constexpr explicit ControlWord(Word word) : word_(word) {}

  // For routers alone. The rest of the list does nothing.
  static constexpr ControlWord commands(std::initializer_list<SwitchCommand> list) {
    ControlWord result{kNoTask << kTaskShift};
    for (std::size_t i = 0; i < kCommands; ++i) {
      result.set(i, i < list.size() ? std::data(list)[i] : SwitchCommand{});
    }
    return result;
  }
  // Runs control task `id` on the PEs that it reaches.
  static constexpr ControlWord task(unsigned id, std::uint16_t argument = 0,
                                    Opcode opcode = Opcode::kNop) {
    ControlWord result{(id << kTaskShift) | argument};
    result.set(0, {.opcode = opcode, .no_ce = false});
    return result;
  }

  [[nodiscard]] constexpr Word word() const { return word_; }
  [[nodiscard]] constexpr std::uint16_t argument() const { return low_half(word_); }
  [[nodiscard]] constexpr std::optional<unsigned> task_id() const {
    const unsigned id = (word_ >> kTaskShift) & 63U;
    return id == kNoTask ? std::nullopt : std::optional{id};
  }
  [[nodiscard]] constexpr SwitchCommand command(std::size_t index) const {
    return {.opcode = static_cast<Opcode>((word_ >> kOpcodeShift[index]) & 3U),
            .no_ce = ((word_ >> kNoCeShift[index]) & 1U) != 0};
  }
  // The head command as a number below 8: its opcode, and above that no_ce.
  [[nodiscard]] constexpr unsigned head_code() const { return (word_ >> kOpcodeShift[0]) & 7U; }
  // Without its head command, so that the next router sees the second.
  [[nodiscard]] constexpr ControlWord popped() const {
    ControlWord result = *this;
    for (std::size_t i = 0; i < kCommands; ++i) {
      result.set(i, i + 1 < kCommands ? command(i + 1) : SwitchCommand{});
    }
    return result;
  }

 private:
  static constexpr unsigned kNoTask = 31;
  static constexpr unsigned kTaskShift = 16;
  static constexpr std::array<unsigned, kCommands> kOpcodeShift{22, 25, 28, 1, 4, 7, 10, 13};
  static constexpr std::array<unsigned, kCommands> kNoCeShift{24, 27, 0, 3, 6, 9, 12, 15};

  constexpr void set(std::size_t index, SwitchCommand value) {
    word_ &= ~((3U << kOpcodeShift[index]) | (1U << kNoCeShift[index]));
    word_ |= (number(value.opcode) << kOpcodeShift[index]) |
             (static_cast<Word>(value.no_ce) << kNoCeShift[index]);
  }

  Word word_;
};

}  // namespace wafersim
