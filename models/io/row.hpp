// The memcpy machinery of one row of PEs, between its west and east buffers. It serves commands one
// at a time, in order. It sends a command's wavelet to the PEs, waits until all those in the region
// have answered, and then gives each word of a copy a slot on the row's eastward links.
//
// A word gets its slot only when there is room for it at the far end, and nothing delays it on the
// way. So its whole journey follows from its slot, and a run of slots can be fixed ahead of time.
#pragma once

#include <deque>
#include <queue>
#include <vector>

#include "models/engine/engine.hpp"
#include "models/fabric/host_traffic.hpp"
#include "models/io/completions.hpp"
#include "models/io/edge_buffer.hpp"
#include "models/io/outlets.hpp"
#include "models/io/promise.hpp"
#include "models/io/row_port.hpp"

namespace wafersim {

// One row's part in one command.
struct RowJob {
  Command* command = nullptr;
  // The row's index in the region of interest.
  int row = 0;
  Ticks posted;
  // The slot of the command's wavelet.
  Cycles announced = kNever;
  // Where its words begin in the edge buffer's stream.
  std::int64_t first_word = 0;
  int unanswered = 0;
  int unfinished = 0;
  // When the last answer reaches the west edge.
  Cycles answered;
  bool open = false;
  PromiseCounts promises;
  // For a streaming H2D, a ring: when the row learns that a PE has queued each word in flight.
  std::vector<Cycles> credits;
};

class MemcpyRow final : public sc_core::sc_module, public RowPort, public HostTraffic {
 public:
  MemcpyRow(const sc_core::sc_module_name& name, Engine& engine, Clock& clock,
            Completions& completions, const Placement& placement, int y);

  void post(Command& command, Ticks time) override;
  std::optional<Ticks> ready(const Command& copy, sc_core::sc_event& known) override;
  [[nodiscard]] std::int64_t room(const Command& copy, Run wish) const override;
  void move(const Command& copy, Run run) override;

  [[nodiscard]] bool crosses(Cycles slot, int x) const override;

  // The first announced job for column `x` from `cursor` on, which is moved up to it.
  [[nodiscard]] RowJob* next_job(int x, std::int64_t& cursor) {
    return cursor < announced_ ? find_job(x, cursor) : nullptr;
  }
  // When the wavelet in `slot` is at the PE in column `x`.
  [[nodiscard]] Cycles at_pe(Cycles slot, int x) const {
    return slot + engine_.terrain.eastward(x) + engine_.config.fabric.ramp_latency;
  }
  // A PE is ready for the copy at `when`.
  void answer(RowJob& job, Cycles when);
  // When one of a column's words is at its PE; kNever if it has no slot yet.
  [[nodiscard]] Cycles word_time(const RowJob& job, int column, std::int64_t element) const;
  [[nodiscard]] std::int64_t words_before(const RowJob& job, int column, Cycles now) const;
  // Wakes the PE when a word that has no slot yet reaches it.
  void wake_at_word(const RowJob& job, int column, std::int64_t element);
  // A streamed H2D word has entered the PE's input queue.
  void credit(RowJob& job, int column, std::int64_t element);
  void finish(RowJob& job, Cycles when);
  // A PE in `job` has made a promise in place of its earlier one.
  void note_promise(RowJob& job, Promise earlier, Promise promise);
  // Whether all its PEs have made this one, in the last job in which any has made one.
  [[nodiscard]] bool promises(Promise promise) const {
    return promised_ != nullptr && promised_->promises.count(promise) == placement_.core.width;
  }
  // Whether nothing has been posted since that job.
  [[nodiscard]] bool promised_last() const {
    return promised_ != nullptr && promised_ == &jobs_.back();
  }
  // That job's command, if no PE has ended it, no wavelet of the host's is on its way, and every
  // command behind it has to wait for all PEs.
  [[nodiscard]] const Command* undisturbed_launch(Cycles now) const;
  // Whether the PEs have finished all that has been posted.
  [[nodiscard]] bool is_done() const { return jobs_.empty() || jobs_.back().unfinished == 0; }
  [[nodiscard]] Outlets& outlets() { return outlets_; }

  // Returns when to look again.
  Cycles step(Cycles now);
  // Counts the hops of all slots before `end`.
  void settle(Cycles end);

  [[nodiscard]] const EdgeBuffer& west() const { return west_; }
  // The job that the row is held up by, if any.
  [[nodiscard]] const RowJob* current_job() const {
    return current_ < announced_ ? &job_at(current_) : nullptr;
  }
  // How many of the job's words have a slot.
  [[nodiscard]] std::int64_t words_sent(const RowJob& job) const;

 private:
  struct Watcher {
    std::int64_t word;
    int x;
    // The queue keeps its greatest on top, which must be the earliest word.
    bool operator<(const Watcher& other) const { return word > other.word; }
  };
  struct StreamedSlot {
    Cycles slot;
    int x = 0;
  };

  [[nodiscard]] const RowJob& job_at(std::int64_t index) const {
    return jobs_[static_cast<std::size_t>(index - retired_)];
  }
  [[nodiscard]] RowJob& job_at(std::int64_t index) {
    return jobs_[static_cast<std::size_t>(index - retired_)];
  }
  [[nodiscard]] const EdgeBuffer& buffer(const Command& copy) const {
    return copy.kind == CommandKind::kH2d ? west_ : east_;
  }
  [[nodiscard]] EdgeBuffer& buffer(const Command& copy) {
    return copy.kind == CommandKind::kH2d ? west_ : east_;
  }
  [[nodiscard]] sc_core::sc_event*& waiting_channel(const Command& copy) {
    return copy.kind == CommandKind::kH2d ? waiting_inbound_ : waiting_outbound_;
  }
  RowJob* find_job(int x, std::int64_t& cursor);

  void advance();
  void announce(RowJob& job);
  Run next_slots(RowJob& job);
  void give_slots(const RowJob& job, Run slots);
  void occupy(Cycles slot);
  Cycles collect_stream(RowJob& job, Cycles now);
  Cycles park_stream(Cycles now);
  Word take_streamed(Outlet& outlet, Cycles now);

  // The links from `first` up to `last` that the wavelet in a slot crosses.
  struct Stretch {
    int first;
    int last;
  };
  [[nodiscard]] std::optional<Stretch> occupant(Cycles slot) const;
  void count_hops(CommandKind kind, int x, std::int64_t wavelets);
  void count_hops(const RowJob& job, Cycles end);
  void report(Statistics& statistics, Cycles end);
  void retire();

  Engine& engine_;
  Clock& clock_;
  Completions& completions_;
  const Placement& placement_;
  int y_;
  EdgeBuffer west_;
  EdgeBuffer east_;
  Outlets outlets_;

  // Jobs are numbered as posted: retired_ <= current_ <= announced_ <= the number posted.
  std::deque<RowJob> jobs_;
  std::int64_t retired_ = 0;
  std::int64_t current_ = 0;
  std::int64_t announced_ = 0;
  std::int64_t inbound_words_ = 0;
  std::int64_t outbound_words_ = 0;
  const RowJob* promised_ = nullptr;
  Ticks next_free_;
  // A row carries one command wavelet at a time.
  Cycles next_command_;
  Cycles last_outbound_slot_;
  // For statistics, by the kind of wavelet and then by column: how many begin or end there.
  std::array<std::vector<std::int64_t>, 3> wavelet_ends_;
  std::priority_queue<Watcher> watchers_;
  std::deque<StreamedSlot> streamed_;
  sc_core::sc_event* waiting_inbound_ = nullptr;
  sc_core::sc_event* waiting_outbound_ = nullptr;
};

}  // namespace wafersim
