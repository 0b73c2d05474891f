// One tile's router: a lane per color, five ports, and a fair choice among colors at each output.
// router.cpp steps wavelets, router_routes.cpp configures colors and admits wavelets, and
// router_lease.cpp lets a lane sleep while a train passes.
#pragma once

#include <sysc/kernel/sc_module.h>

#include <array>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "models/fabric/host_traffic.hpp"
#include "models/fabric/lane.hpp"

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

  // Moves what can move in this cycle.
  void step();
  // Ends every lease, with its acts before `now` done.
  void settle(Cycles now);
  [[nodiscard]] bool has_leases() const { return leased_ != 0; }
  void report(Statistics& statistics, Cycles end);

  [[nodiscard]] Coord at() const { return at_; }
  [[nodiscard]] std::span<Lane* const> lanes() const { return lanes_; }
  // The positions in lanes() that may hold a wavelet.
  [[nodiscard]] Bits occupied() const { return inbox_.occupied; }
  [[nodiscard]] Lane* find(Color color) const;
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
  struct Plan {
    LaneLease lease;
    std::int64_t acts = 0;
  };

  [[nodiscard]] ActorId id() const { return inbox_.actor; }
  [[nodiscard]] Cycles latency(Port port) const { return Cycles{latencies_[number(port)]}; }
  // The memcpy slot that passes this router at `now`.
  [[nodiscard]] Cycles host_slot(Cycles now) const { return now - from_west_edge_; }

  void collect(Requests& requests, Bits lanes, Cycles now);
  // Ends a lease, and adds the lane's requests.
  void release(Requests& requests, unsigned index, Cycles now);
  void grant(Requests& requests, Cycles now, bool host_goes_first);
  PortSet contested_ports(Bits lanes, Cycles now);
  Cycles forward(unsigned index, PortSet contested, Cycles now);
  Cycles arbitrate(Bits lanes, Cycles now);
  [[nodiscard]] bool host_takes_link(Cycles now) const;
  Cycles room_beyond(Lane& lane, unsigned index, Port port, Cycles now);
  Cycles inspect_beyond(Lane& lane, unsigned index, Port port, Cycles now);
  void send(Lane& lane, Port port, Cycles now);
  void observe(Lane& lane, Port port, Wavelet wavelet, Cycles now);

  Lane& add_lane(int capacity, Color color);
  void claim_ports(PortSet ports);
  Lane& lane_for(Color color);
  Lane* find_next(Lane& lane, Port port);
  void refresh_admission(Color color) const;
  void announce_route_change(Lane& lane);
  void forget_routes(Cycles now);
  Cycles inspect_room(Color color, Port from, Queue::Producer sender, Cycles now);
  void inspect_entry(Color color, Port from, Wavelet wavelet, Cycles arrival);
  void enter(Lane& lane, Port from, Wavelet wavelet, Cycles arrival);
  void turn_switch(Lane& lane, Cycles now);

  void review_leases(Requests& requests, Cycles now);
  bool renew_lease(Lane& lane, Cycles now);
  void start_leases(Requests& requests, Cycles now);
  Queue* leasable_target(Lane& lane, Port port, Cycles now);
  Plan plan(Lane& lane, PortSet ports, Cycles period, Cycles now);
  Plan best_plan(Lane& lane, PortSet ports, Cycles now);
  void begin_lease(unsigned index, const LaneLease& lease);
  void end_lease(unsigned index, Cycles now);

  Engine& engine_;
  HostTraffic& host_;
  std::pmr::vector<Lane*> lanes_;
  // By position in lanes_.
  Inbox inbox_;
  Bits leased_ = 0;
  Cycles from_west_edge_;
  Coord at_;
  // Links are one wavelet wide, and nothing is being counted.
  bool simple_;
  std::array<RoundRobin, kPorts> arbiters_;
  PortSet leased_ports_;
  // The ports that any lane may ever have sent to, and whether two lanes had one in common.
  PortSet used_ports_;
  bool shares_ports_ = false;
  bool routes_changed_ = false;
  std::array<std::uint16_t, kPorts> latencies_{};
  // By color.
  Bits configured_ = 0;
  Bits teardowns_ = 0;
  Cycles teardowns_due_;
};

}  // namespace wafersim
