// The parts of the custom kernel that the command line cannot reach, or cannot make fail.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "kernels/custom/expression.hpp"
#include "kernels/custom/pattern.hpp"
#include "kernels/simulate.hpp"
#include "models/wafer.hpp"
#include "study/scenario.hpp"
#include "study/yaml_reader.hpp"
#include "tests/child_process.hpp"
#include "tests/refusal.hpp"

namespace wafersim::custom {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Expression, FollowsTheUsualPrecedence) {
  const Variables variables{{"n", 10}};
  EXPECT_EQ(evaluate("2 + $n * 3", variables), 32);
  EXPECT_EQ(evaluate("(2+$n)*3 - 1e3 % 7", variables), 30);
  EXPECT_EQ(evaluate("-$n / 4 - 1 - 1", variables), -4);
}

TEST(Expression, RefusesWhatHasNoValue) {
  const auto refusal = [](const std::string& text) {
    return refusal_of([&] { evaluate(text, {{"n", 0}}); });
  };
  EXPECT_THAT(refusal("1 / $n"), HasSubstr("zero"));
  EXPECT_THAT(refusal("4e9 * 4e9"), HasSubstr("overflows"));
  EXPECT_THAT(refusal("n"), HasSubstr("$n"));
  EXPECT_THAT(refusal(std::string(100'000, '(')), HasSubstr("nests"));
  for (const char* text : {"", "1.5", "(1", "1 2", "2 *"}) {
    EXPECT_THAT(refusal(text), HasSubstr("whole number")) << text;
  }
}

TEST(Pattern, ShowsALostARepeatedAndAStrangersWord) {
  const Pattern sent = Pattern::of_connection(7);
  EXPECT_EQ(sent.first_wrong(std::array{sent.word(0), sent.word(1), sent.word(2)}), std::nullopt);
  EXPECT_EQ(sent.first_wrong(std::array{sent.word(0), sent.word(2)}), 1);
  EXPECT_EQ(sent.first_wrong(std::array{sent.word(0), sent.word(1), sent.word(1)}), 2);
  EXPECT_EQ(sent.first_wrong(std::array{Pattern::of_connection(8).word(0)}), 0);
}

std::vector<Setting> layers_of(const std::string& text) {
  return {read_yaml({.name = "case.yaml", .text = "kernel:\n  name: custom" + text})};
}

// A kernel in whose first PE two words of one array have changed places.
class Tampered final : public Kernel {
 public:
  Tampered(Kernel& kernel, std::string array) : kernel_(kernel), array_(std::move(array)) {}

  void declare(Keys& /*keys*/) override {}
  Size prepare(const Config& config) override { return kernel_.prepare(config); }
  void layout(Wafer& wafer) override {
    kernel_.layout(wafer);
    Pe& pe = wafer.pe({0, 0});
    const auto arrays = pe.core().program->arrays();
    const ArrayRef& array = *std::ranges::find(arrays, array_, &Program::ArrayInfo::name);
    const auto words = pe.edit(Array<Word>{array});
    std::swap(words[5], words[6]);
  }
  void drive(Runtime& runtime, Metrics& metrics) override { kernel_.drive(runtime, metrics); }

 private:
  Kernel& kernel_;
  std::string array_;
};

std::string failure_of(const std::string& text, const std::string& array) {
  return in_child_process([&] {
    Scenario scenario(layers_of(text));
    Tampered kernel(scenario.kernel(), array);
    const RunResult result = simulate(scenario.config(), kernel);
    return result.status == Status::kFailed ? result.message : "no failure";
  });
}

TEST(CustomCheck, WordsOutOfOrderFailAtTheEndOfAChainOfStreams) {
  EXPECT_THAT(failure_of(R"(
  flows: {next: {by: [1, 0]}}
  programs: [{steps: [{stream: {from: next, to: next, words: 64}}]}])",
                         "vector"),
              AllOf(HasSubstr("PE (3, 0)"), HasSubstr("on flow next (case.yaml:4)")));
}

TEST(CustomCheck, WordsOutOfOrderFailAtTheHost) {
  EXPECT_THAT(failure_of("\n  host: [{d2h: {words: 9}}]", "data"),
              HasSubstr("wrong word 5 from PE (0, 0)"));
  EXPECT_THAT(failure_of(R"(
  programs: [{steps: [{send: {flow: host, words: 9}}]}]
  host: [launch, {d2h: {words: 9, streaming: true}}])",
                         "vector"),
              HasSubstr("case.yaml:4: kernel.host[1].d2h gets a wrong word"));
}

TEST(CustomLabels, NameTheFlowAndTheLinesOfAHang) {
  const std::string labelled = in_child_process([] {
    Scenario scenario(layers_of(R"(
  flows: {far: {from: [0, 0], to: [2, 0], color: 6}}
  programs:
    - at: [2, 0]
      steps:
        - compute: {cycles: 5}
        - recv: {flow: far, words: 4}
  host:
    - launch)"));
    simulate(scenario.config(), scenario.kernel());
    const Labels labels = scenario.kernel().labels();
    return fmt::format("{}|{}|{}|{}", labels.flow({1, 0}, Color{6}), labels.flow({3, 0}, Color{6}),
                       labels.step({2, 0}, Color{6}, true), labels.command(0));
  });
  EXPECT_EQ(labelled, "flow far||case.yaml:8|case.yaml:10");
}

}  // namespace
}  // namespace wafersim::custom
