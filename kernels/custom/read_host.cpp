#include "kernels/custom/read.hpp"
#include "kernels/custom/repeats.hpp"
#include "kernels/rectangle.hpp"

namespace wafersim::custom {
namespace {

constexpr std::int64_t kMostHostSteps = 200'000;
constexpr Seconds kLongestPause{60};

void read_copy(const Node& node, Size size, HostStep& copy) {
  constexpr std::string_view kExample = "{words: 256}";
  node.allow({"words", "at", "order", "strips", "streaming", "nonblock"}, kExample);
  copy.kind = node.name() == "h2d" ? HostStep::Kind::kH2d : HostStep::Kind::kD2h;
  copy.words = static_cast<std::int32_t>(node.need("words", kExample).integer(1, kMostWords));
  const auto at = node.find("at");
  copy.at = read_region(at, size);
  if (copy.at.size().area() == 0 || copy.at.columns.stride != 1 || copy.at.rows.stride != 1) {
    throw at->refusal("a copy needs a solid rectangle of at least one PE, as in {x: \"0..1\"}");
  }
  if (const auto order = node.find("order")) {
    copy.order =
        order->choice<Order>({{"row_major", Order::kRowMajor}, {"col_major", Order::kColMajor}});
  }
  copy.streaming = node.flag("streaming");
  copy.nonblock = node.flag("nonblock");
}

// Each strip is a step of its own.
void add_strips(const Node& node, HostStep copy, Repeats& repeats, std::vector<HostStep>& script) {
  const auto columns = copy.at.columns;
  const auto given = node.find("strips");
  const int strips = given ? static_cast<int>(given->integer(1, columns.count)) : 1;
  for (int i = 0; i < strips; ++i) {
    const int west = strip_start(columns.count, strips, i);
    copy.at.columns.first = columns.first + west;
    copy.at.columns.count = strip_start(columns.count, strips, i + 1) - west;
    copy.number = i == 0 ? copy.number : repeats.count(node);
    script.push_back(copy);
  }
}

std::vector<HostStep> read_script(const Node& list, Size size, Repeats& repeats) {
  std::vector<HostStep> script;
  for (const Node& item : list.items("[{h2d: {words: 256}}, launch]")) {
    const Node node = item.step({"h2d", "d2h", "launch", "wait", "repeat"}, "h2d: {words: 256}");
    HostStep step{.place = node.place(), .number = repeats.count(node), .runs = repeats.runs()};
    if (node.name() == "launch") {
      node.allow({"nonblock"}, "{nonblock: true}");
      step.nonblock = node.flag("nonblock");
    } else if (node.name() == "repeat") {
      step.kind = HostStep::Kind::kRepeat;
      repeats.read(node, [&](std::int32_t times, const Node& body) {
        step.times = times;
        step.body = read_script(body, size, repeats);
      });
    } else if (node.name() != "wait") {
      read_copy(node, size, step);
      add_strips(node, std::move(step), repeats, script);
      continue;
    } else if (node.is(Setting::Kind::kNull)) {
      step.kind = HostStep::Kind::kWait;
    } else {
      step.kind = HostStep::Kind::kPause;
      step.pause = node.time(kLongestPause);
    }
    script.push_back(std::move(step));
  }
  return script;
}

}  // namespace

std::vector<HostStep> read_host(const Node& section, Size size) {
  if (section.is(Setting::Kind::kNull)) {
    return {HostStep{.kind = HostStep::Kind::kLaunch}};
  }
  Repeats repeats(kMostHostSteps);
  return read_script(section, size, repeats);
}

}  // namespace wafersim::custom
