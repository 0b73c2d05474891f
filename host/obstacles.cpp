#include "host/obstacles.hpp"

#include <vector>

namespace wafersim {

using Kind = Obstacle::Kind;

Obstacle ObstacleFinder::upstream(Coord at, Color color) {
  if ((wafer_.engine().input_streams & bit(number(color))) != 0) {
    return {Kind::kHost, at, color};
  }
  Lane* lane = wafer_.router(at).find(color);
  if (lane == nullptr || !lane->route.tx.has(Port::kRamp)) {
    return {Kind::kNoTx, at, color};
  }
  return walk({at, lane}, upstream_, &ObstacleFinder::step_up);
}

Obstacle ObstacleFinder::downstream(Coord at, Lane& lane) {
  return walk({at, &lane}, downstream_, &ObstacleFinder::step_down);
}

Obstacle ObstacleFinder::walk(Place start, Known& known, Step (ObstacleFinder::*step)(Place)) {
  std::vector<const Lane*> path;
  Step next = start;
  while (const Place* place = std::get_if<Place>(&next)) {
    const auto [entry, is_new] =
        known.try_emplace(place->lane, Obstacle{Kind::kLoop, place->at, place->lane->color});
    path.push_back(place->lane);
    next = is_new ? (this->*step)(*place) : Step{entry->second};
  }
  for (const Lane* lane : path) {
    known[lane] = std::get<Obstacle>(next);
  }
  return std::get<Obstacle>(next);
}

ObstacleFinder::Step ObstacleFinder::step_up(Place place) {
  const auto [at, lane] = place;
  // Another branch of a multicast holds this one up.
  if (lane->size(now_) != 0) {
    return downstream(at, *lane);
  }
  if (lane->suspended || lane->route.rx.empty()) {
    return Obstacle{lane->suspended ? Kind::kTeardown : Kind::kNoRx, at, lane->color};
  }
  const Port from = *lane->route.rx.begin();
  const auto color = static_cast<Color>(number(lane->color) ^ (lane->swaps(from) ? 1U : 0U));
  if (from == Port::kRamp) {
    return Obstacle{Kind::kSender, at, color};
  }
  const Router* sender = wafer_.router(at).beyond(from);
  if (sender == nullptr) {
    return Obstacle{Kind::kNoRx, at, color};
  }
  Lane* before = sender->find(color);
  if (before == nullptr || !before->route.tx.has(opposite(from))) {
    return Obstacle{Kind::kNoTx, sender->at(), color, opposite(from)};
  }
  return Place{sender->at(), before};
}

ObstacleFinder::Step ObstacleFinder::step_down(Place place) {
  const auto [at, lane] = place;
  const Port port = *lane->front().ports().begin();
  if (port == Port::kRamp) {
    const bool to_host = (wafer_.engine().output_streams & bit(number(lane->color))) != 0;
    return Obstacle{to_host ? Kind::kHost : Kind::kReceiver, at, lane->color};
  }
  const Router& router = *wafer_.router(at).beyond(port);
  for (Lane* next : router.listeners(lane->color, opposite(port))) {
    if (next == nullptr || !next->route.rx.has(opposite(port))) {
      break;
    }
    if (next->suspended) {
      return Obstacle{Kind::kTeardown, router.at(), next->color};
    }
    if (next->size(now_) == next->capacity()) {
      return Place{router.at(), next};
    }
  }
  return Obstacle{Kind::kNoRx, router.at(), lane->color, opposite(port)};
}

}  // namespace wafersim
