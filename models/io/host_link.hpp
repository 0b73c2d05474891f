// The network link between the host and the I/O channels. Commands travel in TCP transactions: each
// takes half the round-trip overhead and carries every command issued before it set out. The link
// then hands them to the channels one at a time in each direction.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "models/instruments/records.hpp"
#include "models/io/channel.hpp"
#include "models/io/completions.hpp"
#include "models/io/pacing.hpp"
#include "models/io/phases.hpp"

namespace wafersim {

class HostLink final : public sc_core::sc_module, public LinkPort {
 public:
  SC_HAS_PROCESS(HostLink);
  // `transfers`, unless null, gets a record of each channel's part in each copy.
  HostLink(const sc_core::sc_module_name& name, const Config& config, Clock& clock,
           std::vector<Axis> bands, std::vector<ChannelTransfer>* transfers);

  // `command` must outlive the run.
  void submit(Command& command);
  // Waits until what the host has yet to send fits its send buffer.
  void await_send_buffer();
  // How long the news of a finished command takes to reach the host.
  [[nodiscard]] Cycles reply_latency() const { return reply_latency_; }
  [[nodiscard]] Completions& completions() { return completions_; }
  [[nodiscard]] PhaseLog& phases() { return phases_; }

  Assignment take(Flow flow, int channel) override;
  void reach_checkpoint(int channel) override;
  void restart(int channel, Cycles from, Cycles to) override;
  void done(Flow flow, int channel, Cycles first_word) override;

 private:
  struct Slot {
    Assignment assignment;
    bool taken = true;
    ChannelShare share;
    int restarts = 0;
    sc_core::sc_event assigned;
  };
  struct Direction {
    std::deque<Command*> waiting;
    sc_core::sc_event arrived;
    // By channel.
    std::deque<Slot> slots;
    int busy_channels = 0;
    sc_core::sc_event channel_done;
  };

  [[nodiscard]] Direction& direction(Flow flow) { return directions_[number(flow)]; }
  [[nodiscard]] Slot& slot(Flow flow, int channel) {
    return direction(flow).slots[static_cast<std::size_t>(channel)];
  }
  void carry_transactions();
  void dispatch_inbound();
  void dispatch_outbound();
  void enqueue(Flow flow, Command& command);
  Command& next_command(Flow flow);
  void run_on_channels(Flow flow, Command& command);
  void note_sent(std::int64_t words);

  const Config& config_;
  Clock& clock_;
  std::vector<Axis> bands_;
  std::vector<ChannelTransfer>* transfers_;
  Cycles request_latency_;
  Cycles reply_latency_;
  Completions completions_;
  PhaseLog phases_;
  // Not yet delivered, each with the time at which it was submitted.
  std::deque<std::pair<Command*, Cycles>> issued_;
  sc_core::sc_event submitted_;
  std::array<Direction, 2> directions_;
  std::int64_t send_buffer_words_;
  std::int64_t unsent_words_ = 0;
  sc_core::sc_event sent_;
};

}  // namespace wafersim
