// Turning a datapath's threads into transfers, and back.
#include "models/pe/runner.hpp"

#include "models/fabric/pipe_keeper.hpp"
#include "models/pe/decoder.hpp"

namespace wafersim {
namespace {

// Unless wavelets flow, the routers take no part in a sprint, so a send needs its pipe.
bool has_outlet(const PeCore& core, Thread& thread) {
  if (core.engine.flows || thread.is_piped()) {
    return true;
  }
  auto& output = static_cast<Lane&>(*thread.output());
  if (thread.done() == 0 && !thread.out().control && core.engine.pipes != nullptr) {
    core.engine.pipes->try_to_lay(core.at, output);
  }
  if (auto* pipe = static_cast<InputQueue*>(output.pipe())) {
    thread.divert(*pipe, pipe->pipe_latency);
  }
  return thread.is_piped();
}

bool holds_no_train(Queue& queue, Cycles now) {
  if (queue.has_beats()) {
    return false;
  }
  for (int i = 0; i < queue.size(now); ++i) {
    if (queue.slot(i).wavelet.train() != kNoTrain) {
      return false;
    }
  }
  return true;
}

bool is_transfer(const PeCore& core, const Ramp& ramp, Thread& thread) {
  if (!thread.only_copies() || thread.index() == Datapath::kMainThread ||
      thread.operation().length() > Transfer::kLongest) {
    return false;
  }
  const auto own_queue = static_cast<QueueId>(thread.index());
  if (InputQueue* input = thread.inputs()[0]) {
    return ramp.id_of(*input) == own_queue && holds_no_train(*input, core.now());
  }
  return thread.queue() == own_queue && has_outlet(core, thread) && !thread.output()->has_beats();
}

// The least time from what another actor does to the arrival of a word. Without flows, that is from
// the neighbor's datapath through its output queue and both routers.
Cycles arrival_notice(const Engine& engine) {
  const FabricConfig& fabric = engine.config.fabric;
  return engine.flows ? fabric.ramp_latency
                      : 1_cycles + (2 * fabric.ramp_latency) + fabric.hop_latency;
}

void take(PeCore& core, const Thread& thread, Transfer& transfer) {
  const Operation& operation = thread.operation();
  InputQueue* const input = thread.inputs()[0];
  transfer.queue = input != nullptr ? input : thread.output();
  transfer.stream = input != nullptr ? Transfer::stream_of(FabricIn{input->color})
                                     : Transfer::stream_of(thread.out());
  transfer.start = thread.start();
  transfer.length = static_cast<std::int32_t>(operation.length());
  transfer.left = transfer.length - static_cast<std::int32_t>(thread.done());
  transfer.latency = static_cast<std::uint16_t>(thread.latency().count());
  transfer.notice = static_cast<std::uint16_t>(
      (input != nullptr ? arrival_notice(core.engine) : transfer.queue->credit_delay()).count());
  transfer.op = operation.op();
  transfer.part = static_cast<std::uint8_t>(thread.part());
  transfer.activate = thread.activates();
  std::visit(
      [&](const auto& elements) { transfer.aim(core, transfer.op, elements, transfer.length); },
      operation.elements_of(input != nullptr ? 0 : 1));
  transfer.next += transfer.step * thread.done();
}

Instruction instruction_of(const PeCore& core, const Transfer& transfer, QueueId queue) {
  Operand elements = Scalar{transfer.scalar};
  if (!transfer.is_of_scalar()) {
    const std::ptrdiff_t next = transfer.next - core.memory.read(transfer.array);
    const int done = transfer.length - transfer.left;
    elements = MemoryDsd{.array = transfer.array,
                         .offset = static_cast<std::int32_t>(next) - (transfer.step * done),
                         .extents = {transfer.length},
                         .strides = {static_cast<std::int16_t>(transfer.step / transfer.bytes())}};
  }
  if (!transfer.sends()) {
    return {transfer.op, elements, FabricIn{transfer.color(), queue, transfer.length}};
  }
  const FabricOut out{.color = transfer.color(),
                      .queue = queue,
                      .extent = transfer.length,
                      .control = transfer.control(),
                      .index = transfer.index_stamp()};
  return {transfer.op, out, elements};
}

}  // namespace

bool Runner::take_over(PeCore& core, Ramp& ramp, Datapath& datapath) {
  if (datapath.leased() || !datapath.can_be_put_off(core.now()) ||
      !std::ranges::all_of(datapath.threads(),
                           [&](const auto& thread) { return is_transfer(core, ramp, *thread); })) {
    return false;
  }
  live_ = datapath.live();
  waiting_ = 0;
  first_ = kUnknown;
  ready_.items.fill(kUnknown);
  notice_ = Transfer::kLongest;
  for (unsigned index = 1; index < kMicrothreads; ++index) {
    Transfer& transfer = transfers_[index];
    if (const Thread* thread = datapath.thread(index)) {
      take(core, *thread, transfer);
      look_at(core.id, index, transfer.sends());
    } else if (transfer.stream != Transfer::Stream::kNone && !transfer.sends()) {
      // Since its last receive, the queue may have been put to another use.
      const auto& input = static_cast<const InputQueue&>(*transfer.queue);
      const bool is_same = input.color == transfer.color() && !input.being_read;
      transfer.stream = is_same ? transfer.stream : Transfer::Stream::kNone;
    }
    if (transfer.stream != Transfer::Stream::kNone) {
      notice_ = std::min<std::int32_t>(notice_, transfer.notice);
    }
  }
  free_ = datapath.free();
  turns_ = datapath.give_up_threads();
  return true;
}

void Runner::hand_back(PeCore& core, Decoder& decoder, Datapath& datapath) {
  datapath.go_on_after_bursts(free_, turns_);
  for (unsigned index = 1; index < kMicrothreads; ++index) {
    Transfer& transfer = transfers_[index];
    if (const int moved = std::exchange(transfer.moved, 0); moved > 0 && !transfer.sends()) {
      datapath.note_receive(static_cast<const InputQueue&>(*transfer.queue), moved);
    } else if (moved > 0 && transfer.latency > 1) {
      static_cast<InputQueue&>(*transfer.queue).count_carried(core.engine, moved);
    }
    if (transfer.left > 0) {
      decoder.resume(instruction_of(core, transfer, static_cast<QueueId>(index)),
                     {.activate = transfer.activate,
                      .priority = static_cast<Priority>(transfer.part / Thread::kPerPriority)},
                     transfer.start, transfer.length - transfer.left);
      transfer.left = 0;
    }
  }
  live_ = 0;
}

}  // namespace wafersim
