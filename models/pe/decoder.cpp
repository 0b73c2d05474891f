#include "models/pe/decoder.hpp"

#include <algorithm>

#include "models/pe/operation_setup.hpp"

namespace wafersim {
namespace {

std::string_view name_of(Register::File file) {
  constexpr std::array<std::string_view, kOperands> kNames{"dest", "src0", "src1"};
  return kNames[number(file)];
}

}  // namespace

Decoder::Extras& Decoder::extras() {
  if (!extras_) {
    extras_ = std::make_unique<Extras>();
    for (const Program::FifoInfo& info : core_.program->fifos()) {
      extras_->fifos.emplace_back(info);
    }
  }
  return *extras_;
}

FifoState& Decoder::fifo(Fifo fifo) { return extras().fifos.at(number(fifo.id)); }

void Decoder::load_register(Register target, const Operand& descriptor, bool save_address) {
  if (target.index == 0 && target.file != Register::File::kSource0) {
    refuse("{} register 0 is reserved for host I/O", name_of(target.file));
  }
  const auto* memory = std::get_if<MemoryDsd>(&descriptor);
  if (std::holds_alternative<Register>(descriptor) ||
      (save_address && (memory == nullptr || memory->dimensions > 1))) {
    core_.fault("a register holds a descriptor, and saves the address only of a 1-D memory one");
  }
  std::vector<Loaded>& registers = extras().registers;
  registers.reserve(kOperands);
  const auto found = std::ranges::find(registers, target, &Loaded::name);
  (found != registers.end() ? *found : registers.emplace_back()) = {target, descriptor,
                                                                    save_address};
  core_.main_free += core_.config().costs.register_load;
}

[[gnu::always_inline]] inline std::int64_t Decoder::extent(const auto& operand, bool written) {
  if (const auto* memory = as<MemoryDsd>(operand)) {
    return memory->length();
  }
  if (const auto* in = as<FabricIn>(operand)) {
    return in->extent;
  }
  if (const auto* out = as<FabricOut>(operand)) {
    return out->extent;
  }
  if (const auto* ring = as<Fifo>(operand)) {
    return written ? fifo(*ring).write_length : fifo(*ring).read_length;
  }
  return 0;
}

[[gnu::always_inline]] inline std::int64_t Decoder::length_of(const auto& operands) {
  std::int64_t length = extent(operands.a, false);
  length = length != 0 ? length : extent(operands.b, false);
  length = length != 0 ? length : extent(operands.dest, true);
  return length != 0 ? length : 1;
}

void Decoder::resolve_registers(Resolved& resolved) {
  std::vector<Loaded>& registers = extras().registers;
  for (std::size_t i = 0; i < kOperands; ++i) {
    const Operand*& operand = resolved.descriptors[i];
    if (const auto* name = as<Register>(*operand)) {
      const auto found = std::ranges::find(registers, *name, &Loaded::name);
      if (found == registers.end()) {
        refuse("{} register {} is used before it is loaded", name_of(name->file), name->index);
      }
      resolved.registers[i] = &*found;
      operand = &found->descriptor;
    }
  }
}

[[gnu::always_inline]] inline Decoder::Resolved Decoder::resolve(const Instruction& instruction) {
  Resolved resolved{.descriptors = {&instruction.dest, &instruction.source0, &instruction.source1}};
  resolved.given = resolved.operands().kinds();
  if ((resolved.given & kKinds<Register>) != 0) {
    resolve_registers(resolved);
  }
  return resolved;
}

inline void Decoder::save_addresses(const Resolved& resolved, std::int64_t length,
                                    const OpInfo& info) {
  if ((resolved.given & kKinds<Register>) == 0) {
    return;
  }
  const std::array bytes{info.dest_bytes, info.source0_bytes, info.source1_bytes};
  for (std::size_t i = 0; i < kOperands; ++i) {
    if (Loaded* loaded = resolved.registers[i]; loaded != nullptr && loaded->save_address) {
      auto& dsd = std::get<MemoryDsd>(loaded->descriptor);
      dsd.offset += static_cast<std::int32_t>(length * dsd.strides[0] * bytes[i]);
    }
  }
}

std::array<FifoState*, kOperands> Decoder::fifos_of(const Operands<>& operands,
                                                    const OpInfo& info) {
  const std::array bytes{info.dest_bytes, info.source0_bytes, info.source1_bytes};
  const std::array rings{as<Fifo>(operands.dest), as<Fifo>(operands.a), as<Fifo>(operands.b)};
  std::array<FifoState*, kOperands> fifos{};
  for (std::size_t i = 0; i < kOperands; ++i) {
    if (rings[i] != nullptr) {
      FifoState& state = fifo(*rings[i]);
      if (state.element_bytes() != bytes[i] || (i == 2 && &state == fifos[1])) {
        refuse("{} needs a FIFO of its own, of {}-byte elements, for each operand", info.name,
               bytes[i]);
      }
      fifos[i] = &state;
    }
  }
  return fifos;
}

[[gnu::always_inline]] inline void Decoder::check_queues_free(const Streams& streams,
                                                              const OpInfo& info) const {
  const auto [first, second] = streams.inputs;
  if (first != nullptr && second != nullptr && core_.config().fabric_inputs < 2) {
    refuse("{} has two fabric inputs, which this machine lacks (pe.fabric_inputs)", info.name);
  }
  for (const InputQueue* input : {first, second}) {
    if (input != nullptr && (input->being_read || first == second)) {
      refuse("{} reads the input queue of color {}, which is being read already", info.name,
             number(input->color));
    }
  }
  if (const Thread* other =
          streams.out != nullptr ? datapath_.sender_on(streams.out->queue) : nullptr) {
    refuse("{} on color {} needs output queue {}, where {} on color {} is live", info.name,
           number(streams.out->color), number(streams.out->queue), other->operation().info().name,
           number(other->color()));
  }
}

[[gnu::always_inline]] inline void Decoder::start(unsigned index, const Instruction& instruction,
                                                  const auto& operands, std::int64_t length,
                                                  const Async& async) {
  const OpInfo& info = info_of(instruction.op);
  const auto input_for = [&](const FabricIn* in) __attribute__((always_inline)) {
    return in != nullptr ? &ramp_.input(in->color, in->queue) : nullptr;
  };
  Streams streams;
  streams.out = as<FabricOut>(operands.dest);
  Lane* output =
      streams.out != nullptr ? &ramp_.output(streams.out->color, streams.out->queue) : nullptr;
  streams.inputs = {input_for(as<FabricIn>(operands.a)), input_for(as<FabricIn>(operands.b))};
  if ((operands.kinds() & kKinds<Fifo>) != 0) {
    streams.uses_fifo = true;
    streams.fifos = fifos_of({operands.dest, operands.a, operands.b}, info);
  }
  check_queues_free(streams, info);
  // NOLINTNEXTLINE(modernize-make-unique): the constructor must be inlined here.
  std::unique_ptr<Thread> thread{new Thread(core_, index, instruction, operands, length)};
  if (output != nullptr) {
    streams.output = &ramp_.outlet(*output, *streams.out);
    streams.piped = streams.output != output;
  }
  thread->connect(core_, streams, async);
  datapath_.start(std::move(thread), streams.uses_fifo);
}

[[gnu::always_inline]] inline unsigned Decoder::microthread_for(const auto& operands,
                                                                const Async& async) const {
  std::optional<unsigned> by_queue;
  if (const auto* out = as<FabricOut>(operands.dest)) {
    by_queue = number(out->queue);
  } else if (const auto* first = as<FabricIn>(operands.a)) {
    by_queue = number(first->queue);
  } else if (const auto* second = as<FabricIn>(operands.b)) {
    by_queue = number(second->queue);
  }
  if (!async.microthread && !by_queue) {
    core_.fault("an asynchronous operation with no fabric queue must name its microthread");
  }
  const unsigned index = async.microthread ? number(*async.microthread) : *by_queue;
  if (by_queue && index != *by_queue && !core_.config().free_microthreads) {
    refuse(
        "microthread {} is chosen for queue {}, a choice that this machine lacks "
        "(pe.free_microthreads)",
        index, *by_queue);
  }
  if (index == 0 || index >= kMicrothreads) {
    refuse("microthread {} {}; programs can use 1 to {}", index,
           index == 0 ? "is reserved for host I/O" : "does not exist", kMicrothreads - 1);
  }
  return index;
}

void Decoder::issue(const Instruction& instruction, bool may_wait) {
  const Resolved resolved = resolve(instruction);
  const Operands operands = resolved.operands();
  const std::int64_t length = length_of(operands);
  const OpInfo& info = info_of(instruction.op);
  const PeCosts& costs = core_.config().costs;
  const bool from_registers = (resolved.given & ~kKinds<std::monostate, Scalar, Register>) == 0;
  core_.main_free += from_registers ? costs.register_setup : costs.vector_setup;
  if ((operands.kinds() & kStreams) == 0) {
    const Operation operation(core_, instruction, operands, length);
    if (operation.endless()) {
      refuse("{} on memory alone cannot be endless", info.name);
    }
    operation.compute(core_, 0, operation.length(), {}, nullptr);
    core_.main_free += operation.duration();
  } else if (may_wait) {
    start(Datapath::kMainThread, instruction, operands, length, {.priority = Priority::kMain});
  } else {
    refuse("{} has a fabric or FIFO operand, so it must be awaited", info.name);
  }
  save_addresses(resolved, length, info);
}

[[gnu::always_inline]] inline void Decoder::start_async(const Instruction& instruction,
                                                        const auto& operands, std::int64_t length,
                                                        const Async& async) {
  const OpInfo& info = info_of(instruction.op);
  if ((operands.kinds() & kStreams) == 0) {
    refuse("an asynchronous {} needs a fabric or FIFO operand", info.name);
  }
  if (async.activate && async.unblock) {
    refuse("{} can activate or unblock on completion, but not both", info.name);
  }
  if (async.activate) {
    core_.check_local_task(*async.activate);
  }
  const unsigned index = microthread_for(operands, async);
  if (const Thread* other = datapath_.thread(index)) {
    refuse(
        "two operations on microthread {}: {} starts while {} has done {} of "
        "its elements",
        index, info.name, other->operation().info().name, other->done());
  }
  core_.main_free += core_.config().costs.async_setup;
  start(index, instruction, operands, length, async);
}

template <class Dest, class Source>
void Decoder::start_transfer(const Instruction& instruction, const Async& async) {
  const std::monostate none;
  const Operands<Dest, Source, std::monostate> operands{
      std::get<Dest>(instruction.dest), std::get<Source>(instruction.source0), none};
  start_async(instruction, operands, length_of(operands), async);
}
template void Decoder::start_transfer<MemoryDsd, FabricIn>(const Instruction&, const Async&);
template void Decoder::start_transfer<FabricOut, MemoryDsd>(const Instruction&, const Async&);
template void Decoder::start_transfer<FabricOut, Scalar>(const Instruction&, const Async&);

void Decoder::resume(const Instruction& instruction, const Async& async, Cycles start,
                     std::int64_t done) {
  const Cycles main_free = core_.main_free;
  issue(instruction, async);
  core_.main_free = main_free;
  datapath_.thread(microthread_for(resolve(instruction).operands(), async))->resume(start, done);
}

void Decoder::start_any(const Instruction& instruction, const Async& async) {
  const Resolved resolved = resolve(instruction);
  const std::int64_t length = length_of(resolved.operands());
  start_async(instruction, resolved.operands(), length, async);
  save_addresses(resolved, length, info_of(instruction.op));
}

}  // namespace wafersim
