#include "kernels/traffic/sink.hpp"

#include <algorithm>

namespace wafersim::traffic {
namespace {

// Enough for the ramp never to wait for credit, and for words that have glided here early.
int ramp_places(const FabricConfig& fabric, int routers) {
  constexpr int kMostEarly = 64;
  const auto in_flight = static_cast<int>((fabric.ramp_latency + fabric.credit_delay).count());
  return std::max(in_flight * fabric.link_width,
                  std::clamp(2 * routers, 2 * kBurstWords, kMostEarly));
}

}  // namespace

Sink::Sink(Engine& engine, Waiter consumer, Cycles deadline, int routers)
    : queue_(engine, ramp_places(engine.config.fabric, routers), consumer), deadline_(deadline) {}

void Sink::take_word(Engine& engine, const Load& load, Tally& tally, Cycles now) {
  const Word word = engine.trains.consume(queue_.front());
  queue_.pop(engine.wheel, now);
  first_ = received_ == 0 ? word : first_;
  tally.wrong_words += word != message_word(first_, received_) ? 1 : 0;
  tally.accepted += now < deadline_ ? 1 : 0;
  if (++received_ < load.message_words) {
    return;
  }
  received_ = 0;
  digest_ = chain_digest(digest_, first_);
  --tally.messages_under_way;
  tally.last_arrival = std::max(tally.last_arrival, now);
  const auto latency = static_cast<std::size_t>(std::max<std::int64_t>(0, now.count() - first_));
  if (latency >= tally.messages.size()) {
    tally.messages.resize(2 * (latency + 1));
  }
  ++tally.messages[latency];
}

// For a lease whose next word is there now. The message's last word is always stepped.
Cycles Sink::review(const Load& load, Cycles now) const {
  const Beat beat{now, 1_cycles};
  const std::int64_t taken = (now - leased_since_).count();
  const Forecast arrivals = queue_.arrivals(leased_.behind(taken));
  return beat.at(std::min(load.message_words - 1 - received_ - taken,
                          steady_acts(beat, {&arrivals, 1}, true)));
}

void Sink::settle(Engine& engine, Tally& tally, Cycles now) {
  if (leased_since_ == kNever) {
    return;
  }
  const auto count = static_cast<int>((now - leased_since_).count());
  queue_.stop_popping(engine.wheel, now);
  const Word* words = engine.trains.words(leased_, count);
  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    wrong += words[i] != message_word(first_, received_ + i) ? 1 : 0;
  }
  engine.trains.refer(leased_.train(), -count);
  tally.wrong_words += wrong;
  tally.accepted += std::clamp<std::int64_t>((deadline_ - leased_since_).count(), 0, count);
  received_ += count;
  leased_since_ = kNever;
}

Cycles Sink::step(Engine& engine, const Load& load, Tally& tally, Cycles now) {
  if (leased_since_ != kNever) {
    if (queue_.arrival(now) <= now) {
      if (const Cycles next_look = review(load, now); next_look > now) {
        return next_look;
      }
    }
    settle(engine, tally, now);
  }
  Cycles arrival = queue_.arrival(now);
  if (arrival <= now && queue_.pushes_on_beat() && received_ > 0 &&
      received_ + 1 < load.message_words) {
    leased_since_ = now;
    leased_ = queue_.front();
    queue_.start_popping(engine.wheel, {now, 1_cycles});
    return review(load, now);
  }
  // Nothing can keep it from taking each word as that arrives.
  const Cycles last = load.moves_in_bursts(engine) ? kNever - 1_cycles : now;
  for (; arrival <= last; arrival = queue_.arrival(now)) {
    take_word(engine, load, tally, std::max(arrival, now));
  }
  return arrival;
}

}  // namespace wafersim::traffic
