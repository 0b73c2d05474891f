#include "host/wait_text.hpp"

#include <fmt/core.h>

namespace wafersim {
namespace {

std::string in_parentheses(const std::string& text) {
  return text.empty() ? "" : " (" + text + ")";
}

}  // namespace

std::string pe_text(Coord at) { return fmt::format("PE ({}, {})", at.x, at.y); }

std::string WaitText::flow_of(Coord at, Color color) const {
  return labels_.flow ? labels_.flow(at, color) : "";
}

std::string WaitText::line_of(const Wait& wait) const {
  const bool receives = wait.kind == Wait::Kind::kReceive;
  return labels_.step && (receives || wait.kind == Wait::Kind::kSend)
             ? labels_.step(wait.at, wait.color, receives)
             : "";
}

std::string WaitText::color_text(Coord at, Color color) const {
  const std::string flow = flow_of(at, color);
  return flow.empty() ? fmt::format("color {}", number(color))
                      : fmt::format("{} (color {})", flow, number(color));
}

std::string WaitText::describe(const Command& command) const {
  const std::string what =
      command.stream
          ? fmt::format("streaming {} on color {}", name_of(command.kind), number(*command.stream))
          : fmt::format("{} of {}", name_of(command.kind), wafer_.symbols().name(command.symbol));
  return fmt::format("host command {}, the {}{}", command.sequence + 1, what,
                     in_parentheses(labels_.command ? labels_.command(command.sequence) : ""));
}

std::string WaitText::operation_text(const Wait& wait) const {
  const bool receives = wait.kind == Wait::Kind::kReceive;
  const std::string queue =
      wait.queue ? fmt::format(", {} queue {}", receives ? "input" : "output", number(*wait.queue))
                 : "";
  return fmt::format("waits to {} on {}{}{}, with {}{} words {}", receives ? "receive" : "send",
                     color_text(wait.at, wait.color), queue, in_parentheses(line_of(wait)),
                     wait.done, wait.length != 0 ? fmt::format(" of {}", wait.length) : "",
                     receives ? "received" : "sent");
}

std::string WaitText::host_text(const Wait& wait) const {
  if (wait.kind == Wait::Kind::kReceive) {
    return "no streaming h2d can bring any";
  }
  const RowJob* job = wafer_.pe(wait.obstacle->at).host_agent().job();
  return job == nullptr || wait.kind == Wait::Kind::kLeftOver
             ? "no streaming d2h takes them"
             : fmt::format(
                   "its queues are full, and no streaming d2h can start before the end of {}; "
                   "a FIFO or memcpy.east_buf would hold the words meanwhile",
                   describe(*job->command));
}

std::string WaitText::obstacle_text(const Wait& wait) const {
  const auto& [kind, at, color, port] = *wait.obstacle;
  const std::string router = fmt::format("router ({}, {})", at.x, at.y);
  switch (kind) {
    case Obstacle::Kind::kNoRx:
      return fmt::format(
          "{} has no route that takes color {} from {}", router, number(color),
          is_link(port) || wait.kind != Wait::Kind::kReceive ? name_of(port) : "a sender");
    case Obstacle::Kind::kNoTx:
      return fmt::format("{} has no route that sends color {} to {}", router, number(color),
                         name_of(port));
    case Obstacle::Kind::kTeardown:
      return fmt::format("{} has color {} in teardown", router, number(color));
    case Obstacle::Kind::kLoop:
      return fmt::format("the route runs in a circle through {}", router);
    case Obstacle::Kind::kSender:
      return fmt::format(
          "{} {}", pe_text(at),
          is_at_rest(at) ? "has finished and sends no more" : "is not sending on it");
    case Obstacle::Kind::kReceiver:
      return fmt::format(
          "{} {}", pe_text(at),
          is_at_rest(at) ? "has finished and receives no more" : "is not taking them");
    case Obstacle::Kind::kHost:
      break;
  }
  return host_text(wait);
}

std::string WaitText::describe(const Wait& wait) const {
  const RowJob* job = wafer_.pe(wait.at).host_agent().job();
  switch (wait.kind) {
    case Wait::Kind::kFifo:
      return fmt::format("waits for an empty or full FIFO, with {} elements done", wait.done);
    case Wait::Kind::kStreamIn:
    case Wait::Kind::kStreamOut:
      return fmt::format("has {} {} of {} words on {} for {}",
                         wait.kind == Wait::Kind::kStreamIn ? "taken only" : "sent only", wait.done,
                         wait.length, color_text(wait.at, wait.color), describe(*job->command));
    case Wait::Kind::kNeverUnblocks:
      return fmt::format("never unblocked its command stream after {}", describe(*job->command));
    case Wait::Kind::kLeftOver:
      return fmt::format("holds {} undelivered wavelet{} of {}: {}", wait.done,
                         wait.done == 1 ? "" : "s", color_text(wait.at, wait.color),
                         obstacle_text(wait));
    case Wait::Kind::kReceive:
    case Wait::Kind::kSend:
      break;
  }
  const std::string unread = wait.unread ? fmt::format("; meanwhile {} has arrived and is not read",
                                                       color_text(wait.at, *wait.unread))
                                         : "";
  return fmt::format("{}: {}{}", operation_text(wait), obstacle_text(wait), unread);
}

}  // namespace wafersim
