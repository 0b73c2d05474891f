#include "models/io/host_link.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wafersim {

using sc_core::SC_ZERO_TIME;

HostLink::HostLink(const sc_core::sc_module_name& name, const Config& config, Clock& clock,
                   std::vector<Axis> bands, std::vector<ChannelTransfer>* transfers)
    : sc_module(name),
      config_(config),
      clock_(clock),
      bands_(std::move(bands)),
      transfers_(transfers),
      request_latency_(clock.cycles(config.host.tcp_overhead).count() / 2),
      reply_latency_(clock.cycles(config.host.tcp_overhead) - request_latency_),
      completions_(clock),
      send_buffer_words_(config.host.send_buffer.count() / kWordBytes) {
  for (Direction& each : directions_) {
    each.slots.resize(bands_.size());
  }
  SC_THREAD(carry_transactions);
  SC_THREAD(dispatch_inbound);
  SC_THREAD(dispatch_outbound);
}

void HostLink::submit(Command& command) {
  command.unfinished = (std::int64_t{command.columns.count} * command.rows.count) +
                       (command.kind == CommandKind::kD2h ? 1 : 0);
  if (command.kind != CommandKind::kLaunch) {
    command.row_period = row_pace(config_, command).period;
  }
  if (command.kind == CommandKind::kH2d) {
    for (const ChannelShare& share : share_out(config_, bands_, command)) {
      unsent_words_ += share.words;
    }
  }
  issued_.emplace_back(&command, clock_.now());
  submitted_.notify(SC_ZERO_TIME);
}

void HostLink::await_send_buffer() {
  while (unsent_words_ > send_buffer_words_) {
    wait(sent_);
  }
}

void HostLink::note_sent(std::int64_t words) {
  unsent_words_ -= words;
  sent_.notify(SC_ZERO_TIME);
}

void HostLink::carry_transactions() {
  for (;;) {
    while (issued_.empty()) {
      wait(submitted_);
    }
    // Whatever the host issues in this cycle goes along.
    clock_.wait_until(clock_.now() + 1_cycles);
    const Cycles departure = clock_.now();
    phases_.add({Phase::kNetwork, "host.tcp_overhead"}, clock_.now(),
                clock_.now() + request_latency_);
    clock_.wait_until(clock_.now() + request_latency_);
    for (; !issued_.empty() && issued_.front().second < departure; issued_.pop_front()) {
      enqueue(Flow::kInbound, *issued_.front().first);
    }
  }
}

void HostLink::dispatch_inbound() {
  for (;;) {
    Command& command = next_command(Flow::kInbound);
    command.dispatched = clock_.now();
    if (command.kind == CommandKind::kD2h) {
      enqueue(Flow::kOutbound, command);
    }
    run_on_channels(Flow::kInbound, command);
  }
}

void HostLink::dispatch_outbound() {
  for (Cycles ready;;) {
    Command& command = next_command(Flow::kOutbound);
    if (ready > clock_.now()) {
      phases_.add({Phase::kHostCalls, "host.copy_overhead"}, clock_.now(), ready);
      clock_.wait_until(ready);
    }
    run_on_channels(Flow::kOutbound, command);
    // The host takes the next copy's words only once it has put these in their places, and then
    // paid for that call.
    const Cycles staged = clock_.now() + staging_time(config_, command);
    phases_.add({Phase::kStaging, "host.staging_rate"}, clock_.now(), staged);
    completions_.finish_part(command, staged);
    ready = staged + clock_.cycles(config_.host.copy_overhead);
    clock_.wait_until(staged);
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
  std::vector<ChannelShare> shares = share_out(config_, bands_, command);
  const bool moves_words = (flow == Flow::kInbound) == (command.kind != CommandKind::kD2h);
  std::int64_t words = 0;
  for (ChannelShare& share : shares) {
    share.words = moves_words ? share.words : 0;
    words += share.words;
  }
  // The share of an H2D that has to be sent before the rest fits the send buffer.
  const double excess =
      flow == Flow::kInbound && words > send_buffer_words_
          ? 1 - (static_cast<double>(send_buffer_words_) / static_cast<double>(words))
          : 0;

  for (std::size_t channel = 0; channel < shares.size(); ++channel) {
    if (const ChannelShare& share = shares[channel]; share.rows > 0) {
      Slot& each = way.slots[channel];
      each.assignment = {.command = &command,
                         .period = share.pace.period,
                         .checkpoint = static_cast<std::int64_t>(
                             std::ceil(excess * static_cast<double>(share.words)))};
      each.taken = false;
      each.share = share;
      each.assigned.notify(SC_ZERO_TIME);
      ++way.busy_channels;
    }
  }
  while (way.busy_channels > 0) {
    wait(way.channel_done);
  }
}

Assignment HostLink::take(Flow flow, int channel) {
  Slot& own = slot(flow, channel);
  while (own.taken) {
    wait(own.assigned);
  }
  own.taken = true;
  own.restarts = 0;
  return own.assignment;
}

void HostLink::reach_checkpoint(int channel) {
  note_sent(slot(Flow::kInbound, channel).assignment.checkpoint);
}

void HostLink::restart(int channel, Cycles from, Cycles to) {
  ++slot(Flow::kInbound, channel).restarts;
  phases_.add({Phase::kRestart, "memcpy.restart_latency"}, from, to);
}

void HostLink::done(Flow flow, int channel, Cycles first_word) {
  const auto& [assignment, taken, share, restarts, assigned] = slot(flow, channel);
  if (share.words > 0) {
    const Cycles now = clock_.now();
    const Cycles busy = std::min(to_cycle(share.pace.period * share.words), now - first_word);
    phases_.add({Phase::kTransfer, share.pace.key}, now - busy, now);
    if (flow == Flow::kInbound) {
      note_sent(share.words - assignment.checkpoint);
    }
    if (transfers_ != nullptr) {
      const Command& copy = *assignment.command;
      transfers_->push_back(
          {channel, copy.kind, copy.sequence, first_word, now, share.words, busy, restarts});
    }
  }
  Direction& way = direction(flow);
  --way.busy_channels;
  way.channel_done.notify(SC_ZERO_TIME);
  clock_.set_alarm();
}

}  // namespace wafersim
