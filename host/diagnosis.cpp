#include "host/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/errors.hpp"
#include "host/wait_text.hpp"

namespace wafersim {
namespace {

// How likely a wait is to be the mistake itself, and not its consequence; the likeliest first.
enum class Blame : std::uint8_t {
  kBrokenRoute,
  kShortSend,
  kWrongFlow,
  kPeerFinished,
  kHostStream,
  kNeverUnblocks,
  kInCycle,
  kConsequence,
};

bool sends_on(const Pe& pe, Color color) {
  return std::ranges::any_of(pe.datapath().threads(), [&](const auto& thread) {
    return thread->output() != nullptr && thread->color() == color;
  });
}

Blame blame_of(const Wait& wait, Wafer& wafer, bool in_cycle) {
  if (!wait.obstacle) {
    if (wait.kind == Wait::Kind::kNeverUnblocks) {
      return Blame::kNeverUnblocks;
    }
    return wafer.pe(wait.at).datapath().idle() ? Blame::kPeerFinished : Blame::kConsequence;
  }
  const auto& [kind, at, color, port] = *wait.obstacle;
  if (kind == Obstacle::Kind::kHost) {
    return Blame::kHostStream;
  }
  if (kind != Obstacle::Kind::kSender && kind != Obstacle::Kind::kReceiver) {
    return Blame::kBrokenRoute;
  }
  if (kind == Obstacle::Kind::kSender && wait.done > 0 && !sends_on(wafer.pe(at), color)) {
    return Blame::kShortSend;
  }
  if (wait.unread) {
    return Blame::kWrongFlow;
  }
  if (wafer.pe(at).datapath().idle()) {
    return Blame::kPeerFinished;
  }
  return in_cycle ? Blame::kInCycle : Blame::kConsequence;
}

// Waits that are alike, of which the first speaks for all.
struct Group {
  Blame blame;
  const Wait* first;
  const Wait* last;
  std::int64_t pes = 0;
};

template <class Key>
void join(std::map<Key, Group>& groups, Key key, const Group& part) {
  Group& group =
      groups.try_emplace(std::move(key), Group{part.blame, part.first, part.last}).first->second;
  group.pes += group.pes > 0 && part.first->at == group.last->at ? part.pes - 1 : part.pes;
  group.first = std::min(group.first, part.first);
  group.last = std::max(group.last, part.last);
}

std::vector<Group> group_waits(const std::vector<Wait>& waits,
                               const std::vector<const Wait*>& cycle, Wafer& wafer,
                               const WaitText& text) {
  const std::set<const Wait*> in_cycle(cycle.begin(), cycle.end());
  using Likeness = std::tuple<Blame, Wait::Kind, std::optional<Obstacle::Kind>, std::string>;
  std::map<std::pair<Likeness, Color>, Group> by_color;
  for (const Wait& wait : waits) {
    const Blame blame = blame_of(wait, wafer, in_cycle.contains(&wait));
    const auto obstacle = wait.obstacle ? std::optional{wait.obstacle->kind} : std::nullopt;
    join(by_color, {{blame, wait.kind, obstacle, text.line_of(wait)}, wait.color},
         {blame, &wait, &wait, 1});
  }
  // A flow may take several colors. Its name is slow to find, so only each group's first is asked.
  std::map<std::pair<Likeness, std::string>, Group> by_flow;
  for (const auto& [key, group] : by_color) {
    const std::string flow = text.flow_of(group.first->at, key.second);
    join(by_flow, {key.first, flow.empty() ? std::to_string(number(key.second)) : flow}, group);
  }

  std::vector<Group> groups;
  groups.reserve(by_flow.size());
  for (const auto& [key, group] : by_flow) {
    groups.push_back(group);
  }
  std::ranges::sort(groups, {},
                    [](const Group& group) { return std::pair{group.blame, group.first}; });
  return groups;
}

std::string group_lines(std::span<const Group> groups, const WaitText& text) {
  constexpr std::size_t kMostLines = 12;
  std::string lines;
  for (const Group& group : groups.first(std::min(groups.size(), kMostLines))) {
    lines += fmt::format("\n  {} {}", pe_text(group.first->at), text.describe(*group.first));
    if (group.pes > 1) {
      lines += fmt::format(" [and {} more PE{} alike, up to ({}, {})]", group.pes - 1,
                           group.pes > 2 ? "s" : "", group.last->at.x, group.last->at.y);
    }
  }
  return groups.size() > kMostLines
             ? lines + fmt::format("\n  and {} more kinds of wait", groups.size() - kMostLines)
             : lines;
}

std::string cycle_text(const std::vector<const Wait*>& cycle) {
  constexpr std::size_t kMostNames = 6;
  std::string text;
  for (std::size_t i = 0; i < std::min(cycle.size(), kMostNames); ++i) {
    text += pe_text(cycle[i]->at) + " -> ";
  }
  return fmt::format(
      "a wait cycle: {}{}{}", text,
      cycle.size() > kMostNames ? fmt::format("{} more -> ", cycle.size() - kMostNames) : "",
      pe_text(cycle[0]->at));
}

std::string_view headline_of(Blame blame) {
  constexpr std::array kHeadlines{"a route is missing or closed",
                                  "a send is shorter than its receive",
                                  "a PE waits on one color while another has arrived",
                                  "one end of a stream has finished before the other",
                                  "a stream to or from the host is not served",
                                  "a command stream is never unblocked"};
  return number(blame) < kHeadlines.size() ? kHeadlines[number(blame)] : "nothing can move";
}

}  // namespace

std::string diagnose_hang(Wafer& wafer, const Runtime& runtime, Cycles now, const Labels& labels) {
  const WaitText text(wafer, labels);
  std::vector<Wait> waits = find_waits(wafer, now);
  const auto has_no_operation = [](const Wait& wait) {
    return wait.kind == Wait::Kind::kNeverUnblocks;
  };
  // Programs made of data tasks have no operation to show what they wait for.
  if (std::ranges::all_of(waits, has_no_operation)) {
    std::ranges::copy(find_leftovers(wafer, now), std::back_inserter(waits));
  }
  const std::vector<const Wait*> cycle = find_wait_cycle(waits, wafer.size());
  const std::vector<Group> groups = group_waits(waits, cycle, wafer, text);

  const Blame blame = groups.empty() ? Blame::kConsequence : groups[0].blame;
  const bool cycle_leads = blame == Blame::kInCycle;
  std::string message = fmt::format(
      "deadlock at cycle {}: {}{}", now.count(),
      cycle_leads ? cycle_text(cycle) : std::string{headline_of(blame)}, group_lines(groups, text));
  if (!cycle.empty() && !cycle_leads) {
    message += "\n  this closes " + cycle_text(cycle);
  }
  if (const Command* command = runtime.oldest_pending()) {
    message += "\n  held up: " + text.describe(*command);
  }
  return message;
}

void check_delivery(Wafer& wafer, Cycles now, const Labels& labels) {
  if (!wafer.has_pes() || find_leftovers(wafer, now).empty()) {
    return;
  }
  // Long enough to cross the rectangle a few times.
  const Size size = wafer.size();
  const Cycles end =
      now + 1000_cycles + (4 * wafer.engine().terrain.eastward(size.width + size.height));
  wafer.coast(end);
  if (wafer.fault()) {
    std::rethrow_exception(wafer.fault());
  }
  if (const std::vector<Wait> leftovers = find_leftovers(wafer, end); !leftovers.empty()) {
    const WaitText text(wafer, labels);
    throw Fault("wavelets are left undelivered at the end of the run" +
                group_lines(group_waits(leftovers, {}, wafer, text), text));
  }
}

}  // namespace wafersim
