#include "models/pe/decoder.hpp"

#include <fmt/core.h>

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
    core_.fault(fmt::format("{} register 0 is reserved for host I/O", name_of(target.file)));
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

std::int64_t Decoder::extent(const Operand& operand, bool written) {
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

Decoder::Decoded Decoder::decode(const Instruction& instruction) {
  Decoded decoded{.operands = {&instruction.dest, &instruction.source0, &instruction.source1}};
  for (std::size_t i = 0; i < kOperands; ++i) {
    const Operand*& operand = decoded.operands[i];
    if (const auto* name = std::get_if<Register>(operand)) {
      std::vector<Loaded>& registers = extras().registers;
      const auto found = std::ranges::find(registers, *name, &Loaded::name);
      if (found == registers.end()) {
        core_.fault(fmt::format("{} register {} is used before it is loaded", name_of(name->file),
                                name->index));
      }
      decoded.registers[i] = &*found;
      operand = &found->descriptor;
    } else if (!std::holds_alternative<std::monostate>(*operand) &&
               !std::holds_alternative<Scalar>(*operand)) {
      decoded.from_registers = false;
    }
    decoded.streams = decoded.streams || std::holds_alternative<FabricIn>(*operand) ||
                      std::holds_alternative<FabricOut>(*operand) ||
                      std::holds_alternative<Fifo>(*operand);
  }
  for (const std::size_t i : {1U, 2U, 0U}) {
    decoded.length = extent(*decoded.operands[i], i == 0);
    if (decoded.length != 0) {
      return decoded;
    }
  }
  decoded.length = 1;
  return decoded;
}

void Decoder::save_addresses(const Decoded& decoded, const OpInfo& info) {
  const std::array bytes{info.dest_bytes, info.source0_bytes, info.source1_bytes};
  for (std::size_t i = 0; i < kOperands; ++i) {
    if (Loaded* loaded = decoded.registers[i]; loaded != nullptr && loaded->save_address) {
      auto& dsd = std::get<MemoryDsd>(loaded->descriptor);
      dsd.offset += static_cast<std::int32_t>(decoded.length * dsd.strides[0] * bytes[i]);
    }
  }
}

Streams Decoder::connect(const Decoded& decoded, const OpInfo& info) {
  const std::array bytes{info.dest_bytes, info.source0_bytes, info.source1_bytes};
  Streams streams;
  for (std::size_t i = 0; i < kOperands; ++i) {
    const Operand* operand = decoded.operands[i];
    if (const auto* in = std::get_if<FabricIn>(operand); in != nullptr && i > 0) {
      streams.inputs[i - 1] = &ramp_.input(in->color, in->queue);
    } else if (const auto* out = std::get_if<FabricOut>(operand); out != nullptr && i == 0) {
      streams.out = *out;
      streams.output = &ramp_.output(out->color, out->queue);
    } else if (const auto* ring = std::get_if<Fifo>(operand)) {
      FifoState& state = fifo(*ring);
      if (state.element_bytes() != bytes[i] || (i == 2 && &state == streams.fifos[1])) {
        core_.fault(fmt::format("{} needs a FIFO of its own, of {}-byte elements, for each operand",
                                info.name, bytes[i]));
      }
      streams.fifos[i] = &state;
    }
  }
  check_queues_free(streams, info);
  return streams;
}

void Decoder::check_queues_free(const Streams& streams, const OpInfo& info) const {
  const auto [first, second] = streams.inputs;
  if (first != nullptr && second != nullptr && core_.config().fabric_inputs < 2) {
    core_.fault(fmt::format("{} has two fabric inputs, which this machine lacks (pe.fabric_inputs)",
                            info.name));
  }
  for (const InputQueue* input : streams.inputs) {
    if (input != nullptr && (input->being_read || first == second)) {
      core_.fault(fmt::format("{} reads the input queue of color {}, which is being read already",
                              info.name, number(input->color)));
    }
  }
  if (streams.output == nullptr) {
    return;
  }
  for (const unsigned index : EachBit{datapath_.live()}) {
    const Thread& other = *datapath_.thread(index);
    if (other.streams().output != nullptr && other.streams().out.queue == streams.out.queue) {
      core_.fault(fmt::format("{} on color {} needs output queue {}, where {} on color {} is live",
                              info.name, number(streams.out.color), number(streams.out.queue),
                              other.operation().info().name, number(other.streams().out.color)));
    }
  }
}

unsigned Decoder::microthread_for(const Decoded& decoded, const Async& async) const {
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
    core_.fault(
        fmt::format("microthread {} is chosen for queue {}, a choice that this machine lacks "
                    "(pe.free_microthreads)",
                    index, *by_queue));
  }
  if (index == 0 || index >= kMicrothreads) {
    core_.fault(fmt::format("microthread {} {}; programs can use 1 to {}", index,
                            index == 0 ? "is reserved for host I/O" : "does not exist",
                            kMicrothreads - 1));
  }
  return index;
}

void Decoder::issue(const Instruction& instruction, bool may_wait) {
  const Decoded decoded = decode(instruction);
  const OpInfo& info = info_of(instruction.op);
  const PeCosts& costs = core_.config().costs;
  core_.main_free += decoded.from_registers ? costs.register_setup : costs.vector_setup;
  if (!decoded.streams) {
    const Operation operation(core_, instruction, decoded.operands, decoded.length);
    if (operation.endless()) {
      core_.fault(fmt::format("{} on memory alone cannot be endless", info.name));
    }
    operation.compute(core_, 0, operation.length(), {}, nullptr);
    core_.main_free += operation.duration();
  } else if (may_wait) {
    datapath_.start(std::make_unique<Thread>(
        core_, Datapath::kMainThread, instruction, decoded.operands, decoded.length,
        connect(decoded, info), Async{.priority = Priority::kMain}));
  } else {
    core_.fault(fmt::format("{} has a fabric or FIFO operand, so it must be awaited", info.name));
  }
  save_addresses(decoded, info);
}

void Decoder::issue(const Instruction& instruction, const Async& async) {
  const Decoded decoded = decode(instruction);
  const OpInfo& info = info_of(instruction.op);
  if (!decoded.streams) {
    core_.fault(fmt::format("an asynchronous {} needs a fabric or FIFO operand", info.name));
  }
  if (async.activate && async.unblock) {
    core_.fault(fmt::format("{} can activate or unblock on completion, but not both", info.name));
  }
  if (async.activate) {
    core_.check_local_task(*async.activate);
  }
  const unsigned index = microthread_for(decoded, async);
  if (const Thread* other = datapath_.thread(index)) {
    core_.fault(
        fmt::format("two operations on microthread {}: {} starts while {} has done {} of "
                    "its elements",
                    index, info.name, other->operation().info().name, other->done()));
  }
  core_.main_free += core_.config().costs.async_setup;
  datapath_.start(std::make_unique<Thread>(core_, index, instruction, decoded.operands,
                                           decoded.length, connect(decoded, info), async));
  save_addresses(decoded, info);
}

}  // namespace wafersim
