// The network link between the host and the I/O channels. Commands travel in TCP transactions: each
// takes half the round-trip overhead and carries every command issued before it set out. The link
// then hands them to the channels one at a time in each direction, and shares its rate among them.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "models/io/channel.hpp"
#include "models/io/completions.hpp"

namespace wafersim {

class HostLink final : public sc_core::sc_module, public LinkPort {
 public:
  SC_HAS_PROCESS(HostLink);
  HostLink(const sc_core::sc_module_name& name, const Config& config, Clock& clock,
           std::vector<Axis> bands);

  // `command` must outlive the run.
  void submit(Command& command);
  // How long the news of a finished command takes to reach the host.
  [[nodiscard]] Cycles reply_latency() const { return reply_latency_; }
  [[nodiscard]] Completions& completions() { return completions_; }
  [[nodiscard]] TimeLedger& ledger() { return ledger_; }

  Assignment take(Flow flow, int channel) override;
  void done(Flow flow, const TimeLedger& spent) override;

 private:
  struct Direction {
    std::deque<Command*> waiting;
    sc_core::sc_event arrived;
    // By channel.
    std::vector<Assignment> assignments;
    std::deque<sc_core::sc_event> assigned;
    int busy_channels = 0;
    sc_core::sc_event channel_done;
    TimeLedger spent;
  };

  [[nodiscard]] Direction& direction(Flow flow) { return directions_[number(flow)]; }
  void carry_transactions();
  void dispatch_inbound();
  void dispatch_outbound();
  void enqueue(Flow flow, Command& command);
  Command& next_command(Flow flow);
  void run_on_channels(Flow flow, Command& command);

  Clock& clock_;
  std::vector<Axis> bands_;
  Ticks word_period_;
  Cycles request_latency_;
  Cycles reply_latency_;
  Completions completions_;
  TimeLedger ledger_;
  std::vector<Command*> issued_;
  sc_core::sc_event submitted_;
  std::array<Direction, 2> directions_;
};

}  // namespace wafersim
