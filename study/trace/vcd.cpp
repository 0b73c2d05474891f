#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "study/trace/formats.hpp"
#include "study/trace/waveform.hpp"

namespace wafersim {
namespace {

// A signal has one variable for each of its fields.
struct VcdField {
  std::string_view suffix;
  int bits;
  // Empty to float, which viewers draw as a flat line.
  std::optional<Word> at_rest;
  Word (*value)(const Waveform::Payload&);
};

constexpr Word vcd_high(const Waveform::Payload& /*payload*/) { return 1; }
constexpr Word vcd_id(const Waveform::Payload& payload) { return payload.id; }
constexpr Word vcd_word(const Waveform::Payload& payload) { return payload.word; }
constexpr Word vcd_control(const Waveform::Payload& payload) { return payload.control ? 1 : 0; }

constexpr std::array kFlagFields{VcdField{"", 1, 0, vcd_high}};
constexpr std::array kTaskFields{VcdField{"", 6, {}, vcd_id}};
constexpr std::array kLinkFields{
    VcdField{"_valid", 1, 0, vcd_high}, VcdField{"_color", 6, {}, vcd_id},
    VcdField{"_word", 32, {}, vcd_word}, VcdField{"_control", 1, 0, vcd_control}};

std::span<const VcdField> vcd_fields(Waveform::Shape shape) {
  if (shape == Waveform::Shape::kLink) {
    return kLinkFields;
  }
  return shape == Waveform::Shape::kTask ? kTaskFields : kFlagFields;
}

// Letters alone, so that no code looks like a keyword or a time to a careless reader.
std::string vcd_code(std::size_t variable) {
  std::string code;
  for (std::size_t rest = variable + 1; rest > 0; rest = (rest - 1) / 26) {
    code += static_cast<char>('A' + ((rest - 1) % 26));
  }
  return code;
}

class VcdPrinter {
 public:
  VcdPrinter(OutputStream& out, const TracedRun& run)
      : out_(out), run_(run), waveform_(run), states_(waveform_.signals.size()) {}

  void print() {
    print_definitions();
    advance(std::min(run_.window.from, run_.end()));
    out_.print("$dumpvars\n");
    for (const std::uint32_t signal : waveform_.listing) {
      print_values(signal, true);
    }
    out_.print("$end\n");

    const std::vector<Waveform::Edge>& edges = waveform_.edges;
    for (auto edge = edges.begin(); edge != edges.end();) {
      const Waveform::Edge& first = *edge;
      State& state = states_[first.signal];
      for (; edge != edges.end() && edge->cycle == first.cycle && edge->signal == first.signal;
           ++edge) {
        state.spans += edge->rising ? 1 : -1;
        state.payload = edge->rising ? edge->payload : state.payload;
      }
      advance(first.cycle);
      print_values(first.signal, false);
    }
    advance(run_.end());
  }

 private:
  struct Variable {
    std::string code;
    std::optional<Word> shown;
  };
  struct State {
    int spans = 0;
    Waveform::Payload payload;
    std::vector<Variable> variables;
  };

  void print_definitions() {
    out_.print("{}{} $end\n", kVcdSignature, WAFERSIM_VERSION);
    if (const std::optional<Cycles>& cut = run_.outcome.trace.cut_at) {
      out_.print("$comment The trace is cut at cycle {}. $end\n", cut->count());
    }
    out_.print("$timescale 1 ps $end\n$scope module wafer $end\n$var integer 64 {} cycle $end\n",
               vcd_code(0));
    std::size_t variables = 0;
    std::string_view open;
    for (const std::uint32_t signal : waveform_.listing) {
      const auto& [scope, name, shape] = waveform_.signals[signal];
      if (scope != open) {
        out_.print("{}$scope module {} $end\n", open.empty() ? "" : "$upscope $end\n", scope);
        open = scope;
      }
      for (const VcdField& field : vcd_fields(shape)) {
        const Variable& variable =
            states_[signal].variables.emplace_back(Variable{vcd_code(++variables), {}});
        out_.print("$var wire {} {} {}{} $end\n", field.bits, variable.code, name, field.suffix);
      }
    }
    out_.print("{}$upscope $end\n$enddefinitions $end\n", open.empty() ? "" : "$upscope $end\n");
  }

  void advance(Cycles cycle) {
    if (cycle != now_) {
      now_ = cycle;
      out_.print("#{}\nb{:b} {}\n", run_.ticks(cycle, 1e12), cycle.count(), vcd_code(0));
    }
  }

  void print_values(std::uint32_t signal, bool even_unchanged) {
    State& state = states_[signal];
    auto variable = state.variables.begin();
    for (const VcdField& field : vcd_fields(waveform_.signals[signal].shape)) {
      auto& [code, shown] = *variable++;
      const std::optional<Word> value =
          state.spans > 0 ? field.value(state.payload) : field.at_rest;
      if (value == shown && !even_unchanged) {
        continue;
      }
      shown = value;
      if (!value) {
        out_.print("bz {}\n", code);
      } else if (field.bits == 1) {
        out_.print("{}{}\n", *value, code);
      } else {
        out_.print("b{:b} {}\n", *value, code);
      }
    }
  }

  OutputStream& out_;
  const TracedRun& run_;
  Waveform waveform_;
  std::vector<State> states_;
  Cycles now_ = kNever;
};

}  // namespace

void print_vcd(OutputStream& out, const TracedRun& run) { VcdPrinter(out, run).print(); }

}  // namespace wafersim
