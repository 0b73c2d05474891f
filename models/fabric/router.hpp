// One tile's router: a lane per color, five ports, and a fair choice among colors at each output.
// router_step.hpp and router.cpp step wavelets, router_routes.cpp configures colors and admits
// wavelets, router_lease.cpp lets a lane sleep while a train passes, router_pipes.cpp lends
// links to pipes, and router_glide.cpp and router_flow.hpp take wavelets through ahead of time.
#pragma once

#include <sysc/kernel/sc_module.h>

#include <array>
#include <optional>
#include <span>

#include "models/engine/keyed_list.hpp"
#include "models/fabric/host_traffic.hpp"
#include "models/fabric/lane.hpp"
#include "models/fabric/lane_lease.hpp"

namespace wafersim {

class Router final : public sc_core::sc_module {
 public:
  // The routers of a wafer lie in one array, row by row.
  Router(const sc_core::sc_module_name& name, Engine& engine, Coord at, HostTraffic& host);

  // Sets a color's route, switch and filter. While loading, each color can be set once.
  void configure(Color color, const ColorConfig& config);
  void leave_teardown(Color color);
  // When the PE learns of the colors torn down and not yet handled, and which they are.
  [[nodiscard]] Cycles teardowns_due() const { return teardowns_ != 0 ? teardowns_due_ : kNever; }
  Bits take_teardowns() { return std::exchange(teardowns_, 0); }

  // The PE's side of the ramp.
  Lane& add_output_queue(int depth, Color color);
  // Sends this color's RAMP copies to `queue`, or holds them if it is null.
  void connect_ramp(Color color, Queue* queue);

  using Convoy = std::array<Wavelet, 4>;
  // Where wavelets may glide: has one, or a Convoy in successive cycles, enter a lane with room and
  // no beats, and go on from there as far as the way is certain.
  template <std::size_t Size>
  void glide(Lane& first, std::array<Wavelet, Size> wavelets, Cycles arrival);
  // Nothing more will come up the ramp before `when`.
  void expect_quiet_ramp_until(Cycles when) { ramp_quiet_until_ = when; }

  // Moves what can move in this cycle. Returns when to look again.
  Cycles step(const Turn& turn);
  // The same, without the short way for the common case.
  Cycles step_in_full(Cycles now);
  // The same while wavelets flow. It is in router_flow.hpp.
  Cycles flow(const Turn& turn, Waker auto& waker);
  [[nodiscard]] bool can_flow() const { return twins_ == 0; }
  void prepare_to_flow();
  // For all routers at once, while wavelets flow: none waits for another, and each looks again.
  void look_afresh(Cycles now);
  void prefetch_flow(Reach reach, Bits lanes) const;
  // For the start of a step.
  void heed_route_changes() {
    if (!changed_ports_.empty()) {
      forget_routes(engine_.wheel.now());
    }
  }
  // Of `lanes`, which may name some that it does not have.
  void prefetch_state(Reach reach, Bits lanes) const;
  void prefetch_first_move(Bits lanes) const;
  // Ends every lease, with its acts before `now` done.
  void settle(Cycles now);
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] bool has_leases() const { return leased_ != 0; }
  // Whether a wavelet here may yet leave by one of these links.
  [[nodiscard]] bool holds_wavelet_for(PortSet ports, Cycles now) const;
  // Has the next wavelet for one of them look up its way, and so meet Engine::barred_ports.
  void forget_ways(PortSet ports);
  void report(Statistics& statistics, Cycles end);

  // For Pipes. The lane of this color, if it takes wavelets from that port as they are and sends
  // them one way.
  [[nodiscard]] Lane* pipeable_lane(Color color, Port from) const;
  // Whether `lane`, fed by `output`, leads to a link that nothing else wants.
  [[nodiscard]] bool can_lend_link(const Lane& output, const Lane& lane, Cycles now) const;
  void lend_link(Port port, const Lane& output, const Lane& lane);
  void take_link_back(Port port, const Lane& lane, bool was_used);
  [[nodiscard]] PortSet piped_ports() const { return piped_ports_; }
  [[nodiscard]] Lane& pipe_source(Port port) const { return lanes_[pipe_sources_[number(port)]]; }
  // Ends the pipes of this color, or of any, that begin or end here, during the step of `actor` or
  // else of this tile's PE.
  void lift_pipes(std::optional<Color> color, std::optional<ActorId> actor = {});

  [[nodiscard]] ActorId id() const { return id_; }
  [[nodiscard]] Coord at() const { return at_; }
  [[nodiscard]] std::span<Lane* const> lanes() const { return lanes_.items(); }
  [[nodiscard]] Lane* find(Color color) const {
    return lanes_.find_if([color](Color each) { return each == color; });
  }
  // Null beyond the edge of the program rectangle. Both ramp ports lead to this router.
  [[nodiscard]] Router* beyond(Port port);
  // The lanes that take a wavelet arriving as `color`: two if only its partner swaps, else one or
  // none.
  [[nodiscard]] std::array<Lane*, 2> listeners(Color color, Port from) const;

 private:
  // The lanes that could send in this cycle, by output port.
  struct Requests {
    std::array<Bits, kPorts> lanes{};
    PortSet ports;
    Bits trains = 0;
    Cycles next_look = kNever;
  };
  enum class Attempt : std::uint8_t { kMoved, kWaits, kUnusual };
  struct Plan {
    LaneLease lease;
    std::int64_t acts = 0;
  };
  struct HeldLease : Recycled {
    LaneLease terms;
    unsigned lane = 0;
    std::unique_ptr<HeldLease> next;
  };

  [[nodiscard]] Bits& awake() const { return engine_.wheel.awake(id_); }
  // For a port that leads to one.
  [[nodiscard]] Router& next_router(Port port) { return this[engine_.ids.strides[number(port)]]; }
  [[nodiscard]] Bits all_lanes() const { return lowest_bits(lanes_.size()); }
  [[nodiscard]] Cycles latency(Port port) const { return Cycles{latencies_[number(port)]}; }
  // Where colors take turns. On a PE's ramps they do not, since its datapath does that for them.
  [[nodiscard]] PortSet contested_ports() const {
    return PortSet::from_bits(lowest_bits(engine_.has_pes ? kLinkPorts.size() : kPorts));
  }
  // The memcpy slot that passes this router at `now`.
  [[nodiscard]] Cycles host_slot(Cycles now) const { return now - from_west_edge_; }
  [[nodiscard]] bool host_may_pass(Cycles now) const { return host_slot(now) <= host_.last_slot; }

  Attempt forward(const Turn& turn, Lane& lane, unsigned index, Cycles& next_look);
  [[nodiscard]] bool are_unrivalled(Bits lanes, Cycles now) const;
  Cycles serve_alone(unsigned index, Cycles now);
  Cycles serve_lanes(Bits lanes, Cycles now);
  Cycles arbitrate(Bits lanes, Cycles now);
  void collect(Requests& requests, Bits lanes, Cycles now);
  // Ends a lease, and adds the lane's requests.
  void release(Requests& requests, unsigned index, Cycles now);
  [[nodiscard]] Bits without_younger_twins(Bits lanes) const;
  void grant(Requests& requests, Cycles now, bool host_goes_first);
  Cycles room_beyond(Lane& lane, unsigned index, Port port, Cycles now);
  Cycles inspect_beyond(Lane& lane, unsigned index, Port port, Cycles now);
  void send(Lane& lane, Port port, Cycles now);
  template <Beats With>
  void deliver(Engine& engine, Waker auto& waker, Queue& target, Port port, Wavelet wavelet,
               Cycles now);
  void send_to_be_inspected(const Lane& lane, Port port, Wavelet wavelet, Cycles now);
  void flow_plainly(const Turn& turn, Waker auto& waker, Lane& lane);
  Cycles flow_in_full(const Turn& turn, Waker auto& waker, unsigned index);
  [[gnu::noinline]] Cycles flow_with_care(Lane& lane, unsigned index, Port port, Cycles ready);
  void observe(Lane& lane, Port port, Wavelet wavelet, Cycles now);

  Cycles first_arrival(PortSet sides, Cycles too_soon, int& visits);
  bool is_held_up(Bits lanes);
  bool has_free_way(const Lane& lane, Cycles when);
  void send_gliding(Lane& first, Cycles now);

  Lane& add_lane(int capacity, Color color, Color key);
  void claim_ports(Lane& lane, PortSet ports);
  Lane& lane_for(Color color);
  Lane* find_next(Lane& lane, Port port);
  void refresh_admission(Lane& changed) const;
  Router* sender_at(Port port);
  void announce_route_change(Lane& lane);
  void forget_routes(Cycles now);
  Cycles inspect_room(Color color, Port from, Waiter sender, Cycles now);
  void inspect_entry(Color color, Port from, Wavelet wavelet, Cycles now, Cycles arrival);
  void enter(Lane& lane, Port from, Wavelet wavelet, Cycles now, Cycles arrival);
  void turn_switch(Lane& lane, Cycles now);

  [[nodiscard]] bool link_is_wanted(Port port, Bits lanes, Cycles now) const;
  Bits lift_wanted_pipes(Cycles now);

  std::unique_ptr<HeldLease>& lease_of(unsigned index);
  void review_leases(Requests& requests, Cycles now);
  bool renew_lease(unsigned index, LaneLease& lease, Cycles now);
  void start_leases(Requests& requests, Cycles now);
  Queue* leasable_target(Lane& lane, Port port, Cycles now);
  std::int64_t acts_at_full_rate(Lane& lane, Wavelet first, Cycles now);
  Plan plan(Lane& lane, PortSet ports, Cycles period, Cycles now);
  Plan best_plan(Lane& lane, PortSet ports, Cycles now);
  void begin_lease(unsigned index, const LaneLease& lease);
  void end_lease(unsigned index, Cycles now);

  // What every step reads comes first. Sets of lanes go by position in lanes_.
  Engine& engine_;
  HostTraffic& host_;
  Cycles from_west_edge_;
  // The lanes that forward() can serve: each has one port, which is one wavelet wide and unmetered.
  Bits simple_ = 0;
  // Those with a lease, and those whose link is lent to a pipe.
  Bits held_ = 0;
  // The earliest of the leases' reviews.
  Cycles next_review_ = kNever;
  // From this cycle on, more needs doing than simple lanes can tell.
  Cycles full_steps_from_ = kNever;
  [[no_unique_address]] KeyedList<Color, Lane> lanes_;
  std::array<RoundRobin, kPorts> arbiters_;
  // The ports beyond which a route has changed.
  PortSet changed_ports_;
  ActorId id_;
  std::array<std::uint16_t, kPorts> latencies_{};
  // The lanes that have among their ports() each of contested_ports().
  std::array<Bits, kPorts> port_lanes_{};

  // The lanes that may hold a wavelet although they are not awake.
  Bits stalled_ = 0;
  Cycles ramp_quiet_until_;

  Bits leased_ = 0;
  // The output queues that have their color in common with another.
  Bits twins_ = 0;
  // By port: the ports that its lanes take wavelets from.
  std::array<PortSet, kPorts> feeds_{};
  // By link: the position of the output queue that feeds its pipe.
  std::array<std::uint8_t, kLinkPorts.size()> pipe_sources_{};
  PortSet piped_ports_;
  PortSet piped_in_;
  PortSet leased_ports_;
  // The links that a lane has flowed through. It is their arbiter's last winner.
  PortSet flowing_ports_;
  // Whether any color has ever had a swap flag.
  bool swaps_ = false;
  Coord at_;
  std::unique_ptr<HeldLease> leases_;
  // By color.
  Bits configured_ = 0;
  Bits piped_colors_ = 0;
  Bits teardowns_ = 0;
  Cycles teardowns_due_;
};

}  // namespace wafersim
