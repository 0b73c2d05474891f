// One color's buffer in one router, or one of the PE's output queues, with the route that leads on.
// A wavelet is routed as it enters: a change of route affects only those that enter later.
#pragma once

#include <array>
#include <memory>

#include "models/fabric/color_config.hpp"
#include "models/fabric/lane_meter.hpp"
#include "models/fabric/queue.hpp"

namespace wafersim {

class alignas(kCacheLine) Lane final : public Queue {
 public:
  // What only lanes with more than a plain route need.
  struct Features {
    ColorConfig config;
    // With several rx ports: the last arrival, to catch two at once.
    Cycles entered_at{-1};
    Port entered_from{};
    // When the rx port that the switch last turned to may enter.
    Cycles opens_at{};
  };

  Lane(const Engine& engine, int capacity, Waiter router, Color lane_color)
      : Queue(engine, capacity, router), color(lane_color) {
    set_admission({}, {});
  }

  // In its router's sets of lanes.
  [[nodiscard]] Bits own_bit() const { return bit(consumer_part()); }

  // Null for a plain route.
  [[nodiscard]] Features* features() const {
    return has_features_ ? extras_->features.get() : nullptr;
  }
  void set_features(const ColorConfig& config) {
    has_features_ = !config.is_plain();
    heed(config.switching);
    if (has_features_) {
      extras().features = std::make_unique<Features>(config);
    }
  }
  [[nodiscard]] bool swaps(Port from) const {
    return has_features_ && features()->config.swaps(from);
  }

  // Whether `wavelet` is a control wavelet that has nothing to tell this router or its PE.
  [[nodiscard, gnu::always_inline]] bool ignores(Wavelet wavelet) const {
    return wavelet.is_control() && !wavelet.advances_switch() &&
           ((idle_commands_ >> ControlWord{wavelet.payload()}.head_code()) & 1U) != 0;
  }
  // Where a wavelet from an open port is bound, or nowhere if that takes a closer look.
  [[nodiscard, gnu::always_inline]] PortSet ports_for(Wavelet wavelet) const {
    if (wavelet.is_plain()) {
      return onward();
    }
    return ignores(wavelet) ? onward() - PortSet{Port::kRamp} : PortSet{};
  }
  // For when its switch is new, or has turned.
  void heed(const Switch& switching) {
    const auto unless_popped = [&](Opcode opcode) {
      return switching.pops(opcode, false) ? 0 : bit(ControlWord::commands({{opcode}}).head_code());
    };
    idle_commands_ =
        static_cast<std::uint8_t>(unless_popped(Opcode::kNop) |
                                  (switching.position == 0 ? unless_popped(Opcode::kReset) : 0));
  }

  // While wavelets flow: when a copy of one last left.
  [[nodiscard]] Cycles& last_sent() { return extras().last_sent; }

  // Null unless statistics are wanted.
  [[nodiscard]] LaneMeter* meter() const { return has_meter_ ? extras_->meter : nullptr; }
  void set_meter(LaneMeter& meter) {
    has_meter_ = true;
    extras().meter = &meter;
  }
  // The short ways, which see no beats, have no meters either.
  template <Beats With = Beats::kPossible>
  [[gnu::always_inline]] void admit(Waker auto& wheel, Wavelet wavelet, Cycles arrival) {
    push<With>(wheel, wavelet, arrival);
    if (With == Beats::kPossible && has_meter_) [[unlikely]] {
      meter()->enter(wavelet.ports(), {arrival, {}}, 1);
    }
  }

  // Every port that a wavelet in it can be bound for. Most lanes have only one, their usual port.
  [[nodiscard]] PortSet ports() const { return ports_; }
  [[nodiscard]] Port usual_port() const { return usual_port_; }
  // For an empty lane that is given a new route.
  void forget_ports() {
    Queue* const ramp = target(Port::kRamp);
    forget_next_lanes();
    set_target(Port::kRamp, nullptr);
    ports_ = {};
    usual_port_ = Port::kRamp;
    usual_target_ = ramp;
  }
  void add_ports(PortSet ports) {
    if (ports_.empty() && !ports.empty()) {
      usual_port_ = *ports.begin();
      set_target(Port::kRamp, std::exchange(usual_target_, nullptr));
    }
    ports_ = ports_ | ports;
  }

  // The queue that a port leads into. Down the ramp it is null while the PE has bound none, and
  // elsewhere until it has been looked up.
  [[nodiscard]] Queue* usual_target() const { return usual_target_; }
  [[nodiscard]] Queue* target(Port port) const {
    if (port == usual_port_) {
      return usual_target_;
    }
    return extras_ ? extras_->targets[number(port)] : nullptr;
  }
  // For any port but the down ramp.
  [[nodiscard]] Lane* next(Port port) const { return static_cast<Lane*>(target(port)); }
  void set_target(Port port, Queue* queue) {
    if (port == usual_port_) {
      usual_target_ = queue;
    } else if (queue != nullptr || extras_) {
      extras().targets[number(port)] = queue;
    }
  }
  void prefetch_way() const {
    prefetch_ends();
    prefetch(usual_target_);
    prefetch(extras_.get());
  }
  [[gnu::always_inline]] void prefetch_flow() const {
    prefetch(&head());
    prefetch(extras_.get());
  }
  void forget_next_lanes() {
    usual_target_ = usual_port_ == Port::kRamp || piped_ ? usual_target_ : nullptr;
    if (extras_) {
      std::fill_n(extras_->targets.begin(), kLinkPorts.size(), nullptr);
    }
  }

  // For an output queue: the pipe that takes its wavelets in its place, or null.
  [[nodiscard]] Queue* pipe() const { return piped_ ? usual_target_ : nullptr; }
  void set_pipe(Queue* pipe) {
    piped_ = pipe != nullptr;
    usual_target_ = pipe;
  }

  const Color color;
  // The route at the switch's present position.
  Route route;
  bool suspended = false;
  // While wavelets flow: whether last_sent() is that of the front one, whose arrival is then the
  // first cycle in which it could leave.
  bool partly_sent = false;

 private:
  struct Extras : Recycled {
    Cycles last_sent{-1};
    // By port.
    std::array<Queue*, kRoutePorts.size()> targets{};
    std::unique_ptr<Features> features;
    LaneMeter* meter = nullptr;
  };

  Extras& extras() {
    if (!extras_) {
      extras_ = std::make_unique<Extras>();
    }
    return *extras_;
  }

  Port usual_port_ = Port::kRamp;
  PortSet ports_;
  bool has_features_ = false;
  // By ControlWord::head_code(): the commands that leave its switch and their wavelet as they are.
  std::uint8_t idle_commands_ = 0;
  bool has_meter_ = false;
  bool piped_ = false;
  Queue* usual_target_ = nullptr;
  std::unique_ptr<Extras> extras_;
};

static_assert(sizeof(Lane) == kCacheLine);

}  // namespace wafersim
