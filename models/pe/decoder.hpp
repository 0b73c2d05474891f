// Turns a program's instructions into work: it resolves descriptor registers, finds lengths, queues
// and microthreads, and reports the clashes that hardware leaves to the programmer.
#pragma once

#include <fmt/core.h>

#include <memory>
#include <vector>

#include "models/pe/datapath.hpp"

namespace wafersim {

class Decoder {
 public:
  Decoder(PeCore& core, Ramp& ramp, Datapath& datapath)
      : core_(core), ramp_(ramp), datapath_(datapath) {}

  // An operation on memory alone is computed at once. Any other gets the main thread's place on the
  // datapath, which is a fault unless `may_wait`.
  void issue(const Instruction& instruction, bool may_wait);
  void issue(const Instruction& instruction, const Async& async);

  // With `save_address`, each operation moves the register on past the elements that it covered.
  void load_register(Register target, const Operand& descriptor, bool save_address);
  FifoState& fifo(Fifo fifo);

 private:
  struct Loaded {
    Register name;
    Operand descriptor;
    bool save_address = false;
  };
  // Most programs use neither, so they are kept apart.
  struct Extras {
    std::vector<Loaded> registers;
    std::vector<FifoState> fifos;
  };
  struct Decoded {
    Operands operands{};
    std::array<Loaded*, kOperands> registers{};
    std::int64_t length = 0;
    // Of the operands, as the instruction gives them and with registers resolved.
    Bits given = 0;
    Bits kinds = 0;

    [[nodiscard]] bool streams() const { return (kinds & kKinds<FabricIn, FabricOut, Fifo>) != 0; }
  };

  Extras& extras();
  Decoded decode(const Instruction& instruction);
  void resolve_registers(Decoded& decoded);
  std::int64_t extent(const Operand& operand, bool written);
  void start(unsigned index, const Instruction& instruction, const Decoded& decoded,
             const Async& async);
  void connect_fifos(Streams& streams, const Decoded& decoded, const OpInfo& info);
  [[nodiscard]] unsigned microthread_for(const Decoded& decoded, const Async& async) const;
  void check_queues_free(const Streams& streams, const OpInfo& info) const;
  static void save_addresses(const Decoded& decoded, const OpInfo& info);

  template <class... Args>
  [[noreturn, gnu::cold, gnu::noinline]] void refuse(fmt::format_string<Args...> format,
                                                     Args... args) const {
    core_.fault(fmt::format(format, std::move(args)...));
  }

  PeCore& core_;
  Ramp& ramp_;
  Datapath& datapath_;
  std::unique_ptr<Extras> extras_;
};

}  // namespace wafersim
