#include "models/io/host_link.hpp"

#include <algorithm>
#include <utility>

namespace wafersim {

using sc_core::SC_ZERO_TIME;

HostLink::HostLink(const sc_core::sc_module_name& name, const Config& config, Clock& clock,
                   std::vector<Axis> bands)
    : sc_module(name),
      clock_(clock),
      bands_(std::move(bands)),
      word_period_(word_period(config.host.link_rate, config.fabric.clock)),
      request_latency_(clock.cycles(config.host.tcp_overhead).count() / 2),
      reply_latency_(clock.cycles(config.host.tcp_overhead) - request_latency_),
      completions_(clock) {
  for (Direction& each : directions_) {
    each.assignments.resize(bands_.size());
    each.assigned.resize(bands_.size());
  }
  SC_THREAD(carry_transactions);
  SC_THREAD(dispatch_inbound);
  SC_THREAD(dispatch_outbound);
}

void HostLink::submit(Command& command) {
  command.unfinished = (std::int64_t{command.columns.count} * command.rows.count) +
                       (command.kind == CommandKind::kD2h ? 1 : 0);
  issued_.push_back(&command);
  submitted_.notify(SC_ZERO_TIME);
}

void HostLink::carry_transactions() {
  for (;;) {
    while (issued_.empty()) {
      wait(submitted_);
    }
    // Lets the host finish issuing what it issues in this cycle.
    wait(SC_ZERO_TIME);
    const std::vector<Command*> batch = std::exchange(issued_, {});
    ledger_["host.tcp_overhead"] += request_latency_;
    clock_.wait_until(clock_.now() + request_latency_);
    for (Command* command : batch) {
      enqueue(Flow::kInbound, *command);
    }
  }
}

void HostLink::dispatch_inbound() {
  for (;;) {
    Command& command = next_command(Flow::kInbound);
    if (command.kind == CommandKind::kD2h) {
      enqueue(Flow::kOutbound, command);
    }
    run_on_channels(Flow::kInbound, command);
  }
}

void HostLink::dispatch_outbound() {
  for (;;) {
    Command& command = next_command(Flow::kOutbound);
    run_on_channels(Flow::kOutbound, command);
    completions_.finish_part(command, clock_.now());
  }
}

void HostLink::enqueue(Flow flow, Command& command) {
  direction(flow).waiting.push_back(&command);
  direction(flow).arrived.notify(SC_ZERO_TIME);
}

Command& HostLink::next_command(Flow flow) {
  Direction& way = direction(flow);
  while (way.waiting.empty()) {
    wait(way.arrived);
  }
  Command& command = *way.waiting.front();
  way.waiting.pop_front();
  return command;
}

void HostLink::run_on_channels(Flow flow, Command& command) {
  Direction& way = direction(flow);
  // A channel's share of the link follows its share of the words, so that all finish together.
  std::vector<int> shares;
  int total = 0;
  for (const Axis& band : bands_) {
    const int rows = command.rows.before(band.last() + 1) - command.rows.before(band.first);
    shares.push_back(command.broadcast == Broadcast::kAlongColumns ? std::min(rows, 1) : rows);
    total += shares.back();
  }
  for (std::size_t channel = 0; channel < bands_.size(); ++channel) {
    if (shares[channel] > 0) {
      way.assignments[channel] = {
          .command = &command,
          .link_period = Ticks{ceil_div(word_period_.count() * total, shares[channel])}};
      way.assigned[channel].notify(SC_ZERO_TIME);
      ++way.busy_channels;
    }
  }
  while (way.busy_channels > 0) {
    wait(way.channel_done);
  }
  for (const auto& [key, cycles] : std::exchange(way.spent, {})) {
    ledger_[key] += cycles;
  }
}

Assignment HostLink::take(Flow flow, int channel) {
  const auto index = static_cast<std::size_t>(channel);
  Direction& way = direction(flow);
  while (way.assignments[index].command == nullptr) {
    wait(way.assigned[index]);
  }
  return std::exchange(way.assignments[index], {});
}

void HostLink::done(Flow flow, const TimeLedger& spent) {
  Direction& way = direction(flow);
  // The channels work side by side, so the slowest one is what the run waits for.
  for (const auto& [key, cycles] : spent) {
    way.spent[key] = std::max(way.spent[key], cycles);
  }
  --way.busy_channels;
  way.channel_done.notify(SC_ZERO_TIME);
  clock_.set_alarm();
}

}  // namespace wafersim
