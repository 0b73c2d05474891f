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
  // Makes a thread for a transfer that has begun in a sprint.
  void resume(const Instruction& instruction, const Async& async, Cycles start, std::int64_t done);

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
  struct Resolved {
    std::array<const Operand*, kOperands> descriptors{};
    std::array<Loaded*, kOperands> registers{};
    // Of the operands as the instruction gives them.
    Bits given = 0;

    [[nodiscard]] Operands<> operands() const {
      return {*descriptors[0], *descriptors[1], *descriptors[2]};
    }
  };

  Extras& extras();
  Resolved resolve(const Instruction& instruction);
  void resolve_registers(Resolved& resolved);
  std::int64_t extent(const auto& operand, bool written);
  std::int64_t length_of(const auto& operands);
  void start_async(const Instruction& instruction, const auto& operands, std::int64_t length,
                   const Async& async);
  void start(unsigned index, const Instruction& instruction, const auto& operands,
             std::int64_t length, const Async& async);
  template <class Dest, class Source>
  void start_transfer(const Instruction& instruction, const Async& async);
  void start_any(const Instruction& instruction, const Async& async);
  std::array<FifoState*, kOperands> fifos_of(const Operands<>& operands, const OpInfo& info);
  [[nodiscard]] unsigned microthread_for(const auto& operands, const Async& async) const;
  void check_queues_free(const Streams& streams, const OpInfo& info) const;
  static void save_addresses(const Resolved& resolved, std::int64_t length, const OpInfo& info);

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

// Plain receives and sends are the commonest, so each has the same code compiled for it alone.
[[gnu::always_inline]] inline void Decoder::issue(const Instruction& instruction,
                                                  const Async& async) {
  const auto& [op, dest, source, second, scalar, work] = instruction;
  if (is_one_of<std::monostate>(second)) {
    if (is_one_of<FabricIn>(source) && is_one_of<MemoryDsd>(dest)) {
      start_transfer<MemoryDsd, FabricIn>(instruction, async);
      return;
    }
    if (is_one_of<FabricOut>(dest) && is_one_of<MemoryDsd, Scalar>(source)) {
      is_one_of<Scalar>(source) ? start_transfer<FabricOut, Scalar>(instruction, async)
                                : start_transfer<FabricOut, MemoryDsd>(instruction, async);
      return;
    }
  }
  start_any(instruction, async);
}

}  // namespace wafersim
