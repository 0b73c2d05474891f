// A PE's datapath during a sprint, in which all its threads are transfers, and it hears at once of
// whatever happens to their queues. A transfer then moves its words in one burst, for as long as no
// other can take the datapath from it. A main thread that is busy is put off for as long, and an
// idle one has nobody to call it.
#pragma once

#include <algorithm>
#include <array>

#include "models/pe/datapath.hpp"
#include "models/pe/transfer.hpp"

namespace wafersim {

class Decoder;

class Runner {
 public:
  // Takes the datapath's threads. Returns false, having taken none, unless all are transfers.
  bool take_over(PeCore& core, Ramp& ramp, Datapath& datapath);
  void hand_back(PeCore& core, Decoder& decoder, Datapath& datapath);

  // Returns false, having done nothing, unless this is a transfer like the last on its queue.
  bool restart(PeCore& core, const Instruction& instruction, const Async& async);
  // Something has happened to the queues of these threads.
  [[gnu::always_inline]] void notice(ActorId pe, Bits parts) {
    for (const unsigned part : EachBit{parts & waiting_}) {
      waiting_ ^= bit(part);
      look_at(pe, part % Thread::kPerPriority, transfers_[part % Thread::kPerPriority].sends());
    }
  }

  // When the datapath is free, and when a word is next known to be ready for it.
  [[nodiscard]] Cycles free() const { return free_; }
  [[nodiscard]] Cycles next_word() const { return time_of(first_); }
  // Whether it knows all that it needs up to `when`, while other PEs have got only to `others`.
  [[nodiscard]] bool is_certain(Cycles when, Cycles others) const {
    return waiting_ == 0 || when < others + Cycles{notice_};
  }
  struct Bounds {
    // Other PEs may yet act in this cycle.
    Cycles others;
    Cycles end;
  };
  // For when the datapath is free and a word ready.
  void burst(PeCore& core, Waker auto& waker, Cycles now, Bounds bounds);

 private:
  // Microthread 0 is the host's.
  template <class T>
  struct ByMicrothread {
    std::array<T, kMicrothreads - 1> items{};

    T& operator[](std::size_t index) { return items[index - 1]; }
    const T& operator[](std::size_t index) const { return items[index - 1]; }
  };
  // A time, with a microthread in the lowest bits.
  using Key = std::uint64_t;
  static constexpr unsigned kIndexBits = 3;
  static constexpr Key kUnknown = ~Key{0};
  static_assert(kMicrothreads == 1U << kIndexBits);

  static Key key_of(Cycles time, unsigned index) {
    return (static_cast<Key>(time.count()) << kIndexBits) | index;
  }
  // kUnknown gives kNever.
  static Cycles time_of(Key key) {
    return Cycles{(static_cast<std::int64_t>(key) >> kIndexBits) & kNever.count()};
  }
  [[nodiscard, gnu::always_inline]] Key first_key() const {
    Key first = kUnknown;
#pragma GCC unroll 8
    for (const Key key : ready_.items) {
      first = key < first ? key : first;
    }
    return first;
  }

  template <class Stream, class Elements>
  bool restart(PeCore& core, Op op, const Stream& stream, const Elements& elements, int length,
               const Async& async);
  void look_at(ActorId pe, unsigned index, bool sends);
  // The thread that gets this cycle, or 0, and the first cycle in which another could.
  struct Choice {
    unsigned index = 0;
    Cycles limit;
  };
  Choice arbitrate(const PeCore& core, Cycles now, Bounds bounds);
  template <bool Sends>
  void move_words(PeCore& core, Waker auto& waker, unsigned index, Cycles now, Cycles end);

  // The least of ready_.
  Key first_ = kUnknown;
  Cycles free_;
  // By Thread::part(): the live ones, and those of them whose next word has no known time.
  Bits live_ = 0;
  Bits waiting_ = 0;
  Datapath::Turns turns_;
  // The least of the transfers' notices.
  std::int32_t notice_ = 0;
  ByMicrothread<Key> ready_;
  ByMicrothread<Transfer> transfers_;
};

[[gnu::always_inline]] inline void Runner::look_at(ActorId pe, unsigned index, bool sends) {
  const Transfer& transfer = transfers_[index];
  Queue& queue = *transfer.queue;
  const Cycles time =
      later_of(transfer.start,
               sends ? queue.room<Beats::kNone>({}, {pe, transfer.part}) : queue.head().arrival());
  if (time >= kNever) {
    waiting_ |= bit(transfer.part);
    return;
  }
  const Key key = key_of(time, index);
  ready_[index] = key;
  first_ = std::min(first_, key);
}

template <class Stream, class Elements>
[[gnu::always_inline]] inline bool Runner::restart(PeCore& core, Op op, const Stream& stream,
                                                   const Elements& elements, int length,
                                                   const Async& async) {
  constexpr bool kSends = std::is_same_v<Stream, FabricOut>;
  const unsigned index = number(stream.queue);
  if (index == 0 || index >= kMicrothreads) {
    return false;
  }
  Transfer& transfer = transfers_[index];
  if (transfer.stream != Transfer::stream_of(stream) || transfer.left != 0 || length < 1 ||
      length > Transfer::kLongest || (async.activate && !core.program->is_local(*async.activate)) ||
      !transfer.aim(core, op, elements, length)) [[unlikely]] {
    return false;
  }
  core.main_free += core.config().costs.async_setup;
  transfer.start = core.main_free;
  transfer.length = transfer.left = length;
  transfer.op = op;
  transfer.part = static_cast<std::uint8_t>(Thread::part_of(index, async.priority));
  transfer.activate = async.activate;
  if (!kSends) {
    transfer.queue->alert(transfer.part);
  }
  live_ |= bit(transfer.part);
  look_at(core.id, index, kSends);
  return true;
}

[[gnu::always_inline]] inline bool Runner::restart(PeCore& core, const Instruction& instruction,
                                                   const Async& async) {
  const auto& [op, dest, source, second, scalar, work] = instruction;
  if (!is_move(op) || !is_one_of<std::monostate>(second) || work != Cycles{} || async.unblock ||
      async.microthread || async.on_control || async.priority == Priority::kMain) {
    return false;
  }
  if (const auto* in = as<FabricIn>(source); in != nullptr && is_one_of<MemoryDsd>(dest)) {
    return restart(core, op, *in, *as<MemoryDsd>(dest), in->extent, async);
  }
  const auto* out = as<FabricOut>(dest);
  if (const auto* memory = as<MemoryDsd>(source); out != nullptr && memory != nullptr) {
    return restart(core, op, *out, *memory, memory->extents[0], async);
  }
  return out != nullptr && is_one_of<Scalar>(source) &&
         restart(core, op, *out, *as<Scalar>(source), out->extent, async);
}

template <bool Sends>
[[gnu::always_inline]] inline void Runner::move_words(PeCore& core, Waker auto& waker,
                                                      unsigned index, Cycles now, Cycles end) {
  Transfer& transfer = transfers_[index];
  Queue& queue = *transfer.queue;
  std::byte* next = transfer.next;
  const std::ptrdiff_t step = transfer.step;
  const int bytes = transfer.bytes();
  if constexpr (Sends) {
    end = queue.push_run(waker, now, end, Cycles{transfer.latency},
                         [&, control = transfer.control(), stamp = transfer.index_stamp()] {
                           const Word word = load_element(std::exchange(next, next + step), bytes);
                           return Thread::wavelet_of(word, bytes, stamp, control);
                         });
  } else {
    end = queue.pop_run(waker, now, end, [&](Word word) {
      store_element(std::exchange(next, next + step), bytes, word);
    });
  }
  free_ = end;
  core.delay_main(now, end - now);
  transfer.left -= static_cast<std::int32_t>((end - now).count());
  if (transfer.left != 0) [[unlikely]] {
    transfer.next = next;
    look_at(core.id, index, Sends);
    return;
  }
  transfer.moved += transfer.length;
  live_ &= ~bit(transfer.part);
  if (transfer.activate) [[likely]] {
    core.tasks.activate(*transfer.activate);
  }
  if (!Sends) {
    queue.alert(Queue::kNobody);
  }
}

[[gnu::always_inline]] inline void Runner::burst(PeCore& core, Waker auto& waker, Cycles now,
                                                 Bounds bounds) {
  const Key own = first_;
  auto index = static_cast<unsigned>(own % kMicrothreads);
  ready_[index] = kUnknown;
  first_ = first_key();
  const unsigned part = transfers_[index].part;
  const int left = transfers_[index].left;
  Cycles end = now + Cycles{left};
  // Mostly it is alone until its end, and then there is nothing to choose.
  const bool may_be_met =
      (waiting_ >> (part - index)) != 0 && end > bounds.others + Cycles{notice_};
  if (may_be_met || first_ < key_of(end, 0) || end > bounds.end || part < Datapath::kMainPart)
      [[unlikely]] {
    ready_[index] = own;
    const Choice choice = arbitrate(core, now, bounds);
    if (index = choice.index; index == 0) {
      return;
    }
    end = std::min(choice.limit, now + Cycles{transfers_[index].left});
  }
  const Transfer& transfer = transfers_[index];
  turns_[transfer.part / Thread::kPerPriority].set_winner(transfer.part);
  if (transfer.sends()) {
    move_words<true>(core, waker, index, now, end);
  } else {
    move_words<false>(core, waker, index, now, end);
  }
}

// It takes the chosen thread out of ready_.
[[gnu::always_inline]] inline Runner::Choice Runner::arbitrate(const PeCore& core, Cycles now,
                                                               Bounds bounds) {
  Cycles limit = bounds.end;
  Bits ready = 0;
  for (const unsigned part : EachBit{live_ & ~waiting_}) {
    const unsigned index = part % Thread::kPerPriority;
    if (part < Datapath::kMainPart && core.main_free > now) [[unlikely]] {
      ready_[index] = std::max(ready_[index], key_of(core.main_free, index));
    }
    ready |= static_cast<Bits>(ready_[index] < key_of(now + 1_cycles, 0)) << part;
  }
  unsigned index = 0;
  if (ready != 0) [[likely]] {
    const unsigned chosen = Datapath::next_part(turns_, ready);
    index = chosen % Thread::kPerPriority;
    ready_[index] = kUnknown;
    for (const unsigned part : EachBit{live_ & ~bit(chosen) & ~lowest_bits(chosen - index)}) {
      const Transfer& rival = transfers_[part % Thread::kPerPriority];
      const Key key = ready_[part % Thread::kPerPriority];
      limit = std::min(limit, key != kUnknown
                                  ? time_of(key)
                                  : later_of(rival.start, bounds.others + Cycles{rival.notice}));
    }
  }
  first_ = first_key();
  return {index, limit};
}

}  // namespace wafersim
