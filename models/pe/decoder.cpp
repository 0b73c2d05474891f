#include "models/pe/decoder.hpp"

#include <algorithm>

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

[[gnu::always_inline]] inline std::int64_t Decoder::extent(const Operand& operand, bool written) {
  if (const auto* memory = std::get_if<MemoryDsd>(&operand)) {
    return memory->length();
  }
  if (const auto* in = std::get_if<FabricIn>(&operand)) {
    return in->extent;
  }
  if (const auto* out = std::get_if<FabricOut>(&operand)) {
    return out->extent;
  }
  if (const auto* ring = std::get_if<Fifo>(&operand)) {
    return written ? fifo(*ring).write_length : fifo(*ring).read_length;
  }
  return 0;
}

void Decoder::resolve_registers(Decoded& decoded) {
  std::vector<Loaded>& registers = extras().registers;
  decoded.kinds = 0;
  for (std::size_t i = 0; i < kOperands; ++i) {
    const Operand*& operand = decoded.operands[i];
    if (const auto* name = std::get_if<Register>(operand)) {
      const auto found = std::ranges::find(registers, *name, &Loaded::name);
      if (found == registers.end()) {
        refuse("{} register {} is used before it is loaded", name_of(name->file), name->index);
      }
      decoded.registers[i] = &*found;
      operand = &found->descriptor;
    }
    decoded.kinds |= kind_of(*operand);
  }
}

[[gnu::always_inline]] inline Decoder::Decoded Decoder::decode(const Instruction& instruction) {
  Decoded decoded{.operands = {&instruction.dest, &instruction.source0, &instruction.source1}};
  const auto& [dest, a, b] = decoded.operands;
  decoded.given = decoded.kinds = kind_of(*dest) | kind_of(*a) | kind_of(*b);
  if ((decoded.given & kKinds<Register>) != 0) {
    resolve_registers(decoded);
  }
  std::int64_t& length = decoded.length;
  length = extent(*a, false);
  length = length != 0 ? length : extent(*b, false);
  length = length != 0 ? length : extent(*dest, true);
  length = length != 0 ? length : 1;
  return decoded;
}

inline void Decoder::save_addresses(const Decoded& decoded, const OpInfo& info) {
  if ((decoded.given & kKinds<Register>) == 0) {
    return;
  }
  const std::array bytes{info.dest_bytes, info.source0_bytes, info.source1_bytes};
  for (std::size_t i = 0; i < kOperands; ++i) {
    if (Loaded* loaded = decoded.registers[i]; loaded != nullptr && loaded->save_address) {
      auto& dsd = std::get<MemoryDsd>(loaded->descriptor);
      dsd.offset += static_cast<std::int32_t>(decoded.length * dsd.strides[0] * bytes[i]);
    }
  }
}

void Decoder::connect_fifos(Streams& streams, const Decoded& decoded, const OpInfo& info) {
  const std::array bytes{info.dest_bytes, info.source0_bytes, info.source1_bytes};
  streams.uses_fifo = true;
  for (std::size_t i = 0; i < kOperands; ++i) {
    if (const auto* ring = std::get_if<Fifo>(decoded.operands[i])) {
      FifoState& state = fifo(*ring);
      if (state.element_bytes() != bytes[i] || (i == 2 && &state == streams.fifos[1])) {
        refuse("{} needs a FIFO of its own, of {}-byte elements, for each operand", info.name,
               bytes[i]);
      }
      streams.fifos[i] = &state;
    }
  }
}

[[gnu::always_inline]] inline void Decoder::check_queues_free(const Streams& streams,
                                                              const OpInfo& info) const {
  const auto [first, second] = streams.inputs;
  if (first != nullptr && second != nullptr && core_.config().fabric_inputs < 2) {
    refuse("{} has two fabric inputs, which this machine lacks (pe.fabric_inputs)", info.name);
  }
  for (const InputQueue* input : streams.inputs) {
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

void Decoder::start(unsigned index, const Instruction& instruction, const Decoded& decoded,
                    const Async& async) {
  const OpInfo& info = info_of(instruction.op);
  Streams streams;
  streams.out = std::get_if<FabricOut>(decoded.operands[0]);
  Lane* output =
      streams.out != nullptr ? &ramp_.output(streams.out->color, streams.out->queue) : nullptr;
  for (std::size_t i = 0; i < streams.inputs.size(); ++i) {
    if (const auto* in = std::get_if<FabricIn>(decoded.operands[i + 1])) {
      streams.inputs[i] = &ramp_.input(in->color, in->queue);
    }
  }
  if ((decoded.kinds & kKinds<Fifo>) != 0) {
    connect_fifos(streams, decoded, info);
  }
  check_queues_free(streams, info);
  auto thread =
      std::make_unique<Thread>(core_, index, instruction, decoded.operands, decoded.length);
  if (output != nullptr) {
    streams.output = &ramp_.outlet(*output, *streams.out);
    streams.piped = streams.output != output;
  }
  thread->connect(core_, streams, async);
  datapath_.start(std::move(thread), streams.uses_fifo);
}

[[gnu::always_inline]] inline unsigned Decoder::microthread_for(const Decoded& decoded,
                                                                const Async& async) const {
  std::optional<unsigned> by_queue;
  for (const std::size_t i : {2U, 1U}) {
    if (const auto* in = std::get_if<FabricIn>(decoded.operands[i])) {
      by_queue = number(in->queue);
    }
  }
  if (const auto* out = std::get_if<FabricOut>(decoded.operands[0])) {
    by_queue = number(out->queue);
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
  const Decoded decoded = decode(instruction);
  const OpInfo& info = info_of(instruction.op);
  const PeCosts& costs = core_.config().costs;
  const bool from_registers = (decoded.given & ~kKinds<std::monostate, Scalar, Register>) == 0;
  core_.main_free += from_registers ? costs.register_setup : costs.vector_setup;
  if (!decoded.streams()) {
    const Operation operation(core_, instruction, decoded.operands, decoded.length);
    if (operation.endless()) {
      refuse("{} on memory alone cannot be endless", info.name);
    }
    operation.compute(core_, 0, operation.length(), {}, nullptr);
    core_.main_free += operation.duration();
  } else if (may_wait) {
    start(Datapath::kMainThread, instruction, decoded, {.priority = Priority::kMain});
  } else {
    refuse("{} has a fabric or FIFO operand, so it must be awaited", info.name);
  }
  save_addresses(decoded, info);
}

void Decoder::issue(const Instruction& instruction, const Async& async) {
  const Decoded decoded = decode(instruction);
  const OpInfo& info = info_of(instruction.op);
  if (!decoded.streams()) {
    refuse("an asynchronous {} needs a fabric or FIFO operand", info.name);
  }
  if (async.activate && async.unblock) {
    refuse("{} can activate or unblock on completion, but not both", info.name);
  }
  if (async.activate) {
    core_.check_local_task(*async.activate);
  }
  const unsigned index = microthread_for(decoded, async);
  if (const Thread* other = datapath_.thread(index)) {
    refuse(
        "two operations on microthread {}: {} starts while {} has done {} of "
        "its elements",
        index, info.name, other->operation().info().name, other->done());
  }
  core_.main_free += core_.config().costs.async_setup;
  start(index, instruction, decoded, async);
  save_addresses(decoded, info);
}

}  // namespace wafersim
