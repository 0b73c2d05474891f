#include "study/scenario.hpp"

#include <gmock/gmock.h>

#include "study/presets.hpp"
#include "tests/refusal.hpp"
#include "tests/scratch_folder.hpp"

namespace wafersim {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class Loading : public ScratchFolder {
 protected:
  // `text` starts on line 2.
  static Scenario load(const std::string& text, const std::vector<std::string>& overrides = {}) {
    write("study.yaml", "kernel.name: toy\n" + text);
    return {"study.yaml", overrides};
  }
  static std::string refusal(const std::string& text,
                             const std::vector<std::string>& overrides = {}) {
    return refusal_of([&] { load(text, overrides); });
  }
  static std::string parameter(const Scenario& scenario, const char* name) {
    return scenario.kernel_keys().find(name)->value_text();
  }
};

TEST(Presets, HoldThePublishedFigures) {
  const Config cs2 = preset_config("cs2");
  EXPECT_EQ(cs2.fabric.clock, Hertz{850e6});
  EXPECT_EQ(cs2.pe.memory, Bytes{49152});
  EXPECT_EQ(cs2.memcpy.buffer_size, Bytes{47104});
  EXPECT_EQ(cs2.memcpy.channel_rate, BitRate{7e9});
  EXPECT_EQ(cs2.host.tcp_overhead, Seconds{200e-6});
  EXPECT_EQ(preset_config("wse3-sim").fabric.max_dims, (Size{762, 1176}));
}

TEST(Presets, GiveEveryPropertyOfTheMachineAValue) {
  for (const std::string& name : preset_names()) {
    const Scenario machine(name);
    std::vector<std::string> defaulted;
    for (const Key& key : machine.machine_keys().all()) {
      if (!key.origin() && !key.name().starts_with("limits.")) {
        defaulted.push_back(key.name());
      }
    }
    EXPECT_THAT(defaulted,
                testing::ElementsAre("fabric.dims", "fabric.offsets", "engine.trains", "seed"));
  }
}

TEST_F(Loading, OverridesLieOnTheFileAndTheFileOnThePreset) {
  const Scenario scenario = load("machine: cs3\nmemcpy: {channels: 2, west_buf: 3}",
                                 {"memcpy.channels=8", "memcpy.channels=4", "fabric.dims=[20, 9]"});
  EXPECT_EQ(scenario.config().memcpy.channels, 4);
  EXPECT_EQ(scenario.config().memcpy.west_buf, 3);
  EXPECT_EQ(scenario.config().fabric.hop_latency, 2_cycles);
  EXPECT_EQ(scenario.config().fabric.dims, (Size{20, 9}));
}

TEST_F(Loading, AUsersPresetLiesOnItsBaseOrOnCs2) {
  write("machines/fast.yaml", "machine: wide.yaml\nfabric.clock: 1.1 GHz");
  write("machines/wide.yaml", "fabric.link_width: 2");
  const Scenario scenario = load("machine: machines/fast.yaml");
  EXPECT_EQ(scenario.config().fabric.clock, Hertz{1.1e9});
  EXPECT_EQ(scenario.config().fabric.link_width, 2);
  EXPECT_EQ(scenario.config().fabric.max_dims, (Size{757, 996}));
}

TEST_F(Loading, AnEmptyPresetIsNotTakenForCs2) {
  write("a.yaml", "");
  EXPECT_THAT(refusal("machine: a.yaml"),
              StartsWith("study.yaml:2: machine is a.yaml, but that file is empty"));
}

TEST_F(Loading, PresetsThatNameEachOtherAreRefused) {
  write("a.yaml", "machine: b.yaml");
  write("b.yaml", "machine: a.yaml");
  EXPECT_THAT(refusal("machine: a.yaml"), HasSubstr("name each other"));
}

TEST_F(Loading, APathIsRelativeToItsFileOrForAnOverrideToTheWorkingFolder) {
  write("my cases/é.yaml", "kernel: {name: toy, input: m.mtx}");
  const auto here = std::filesystem::current_path();
  EXPECT_EQ(parameter(Scenario("my cases/é.yaml", {}), "kernel.input"), here / "my cases/m.mtx");
  EXPECT_EQ(parameter(Scenario("my cases/é.yaml", {"kernel.input=n.mtx"}), "kernel.input"),
            here / "n.mtx");
}

TEST_F(Loading, TooManyChannelsAreRefusedUntilTheMaximumIsRaised) {
  EXPECT_EQ(refusal("memcpy:\n  channels: 20"),
            "study.yaml:3: memcpy.channels is 20, but cs2 has 1 to 16 (raise memcpy.max_channels "
            "to explore more)");
  EXPECT_EQ(refusal("memcpy.channels: 20", {"memcpy.max_channels=32"}), "accepted");
  EXPECT_THAT(refusal("", {"memcpy.channels=0"}), StartsWith("--set memcpy.channels=0: "));
}

TEST_F(Loading, AnUnknownNameGetsASuggestion) {
  EXPECT_EQ(refusal("memcpy:\n  chanels: 2"),
            "study.yaml:3: unknown key memcpy.chanels; did you mean memcpy.channels?");
  EXPECT_THAT(refusal("channels: 2"), EndsWith("did you mean memcpy.channels?"));
  EXPECT_THAT(refusal("fabirc: {colors: 24}"), EndsWith("did you mean fabric?"));
  EXPECT_THAT(refusal("kernel.zzzzz: 1"), EndsWith("name, width, input or generate"));
  EXPECT_THAT(refusal("", {"kernel.name=plian"}), EndsWith("did you mean plain?"));
  EXPECT_THAT(refusal("machine: cs4"), StartsWith("study.yaml:2: machine is cs4, but must be cs2"));
}

TEST_F(Loading, PunctuationThatMakesAKeyOfAValueIsNamed) {
  EXPECT_THAT(refusal("seed:3"), EndsWith("colon needs a space after it"));
  EXPECT_THAT(refusal("fabric: {dims: 12,7}"), HasSubstr("a comma ends the value"));
}

TEST_F(Loading, AControlCharacterInAValueIsShownAsAnEscape) {
  EXPECT_THAT(refusal(R"(seed: "1\0\n2")"), HasSubstr(R"(seed is 1\x00\x0a2, but must be)"));
}

TEST_F(Loading, ABareNumberIsToldToTakeAUnit) {
  EXPECT_THAT(refusal("host.tcp_overhead: 200"), HasSubstr("needs a unit"));
}

TEST_F(Loading, AKeyGivenBothDottedAndNestedIsADuplicate) {
  EXPECT_THAT(refusal("pe.task_queue: 2\npe: {task_queue: 3}"),
              StartsWith("study.yaml:3: duplicate key pe.task_queue"));
}

TEST_F(Loading, ASweepHasItsKeysCheckedAndIsOtherwiseIgnored) {
  EXPECT_EQ(load("sweep: {memcpy.channels: [2, 4]}").config().memcpy.channels, 1);
  EXPECT_THAT(refusal("sweep: {kernel.widht: [2]}"), EndsWith("did you mean kernel.width?"));
  EXPECT_THAT(refusal("sweep: [1, 2]"), HasSubstr("expected `key: value`"));
}

TEST_F(Loading, AnotherKernelKeepsTheParametersThatItShares) {
  const std::string file = "kernel: {width: 9, generate: {density: 0.5}}";
  EXPECT_EQ(parameter(load(file, {"kernel.name=plain"}), "kernel.width"), "9");
  EXPECT_THAT(refusal(file, {"kernel.input=a", "kernel.name=plain"}),
              HasSubstr("unknown key kernel.input"));
}

TEST_F(Loading, AMissingKernelIsNamedAsTheCause) {
  for (const char* text : {"", "kernel: {width: 3}", "kernel.width: 3"}) {
    write("bare.yaml", text);
    EXPECT_THAT(refusal_of([] { Scenario("bare.yaml", {}); }), HasSubstr("kernel.name is missing"));
  }
}

TEST_F(Loading, ALaterErrorIsPlacedWhereItsKeyWasSet) {
  const Scenario scenario = load("\nfabric.dims: 3x3");
  EXPECT_STREQ(scenario.located(InputError("fabric.dims", "is small")).what(),
               "study.yaml:3: fabric.dims is small");
  EXPECT_STREQ(scenario.located(InputError("kernel.width", "is odd")).what(),
               "study.yaml: kernel.width is odd");
}

TEST_F(Loading, AFileThatCannotServeIsRefused) {
  EXPECT_THAT(refusal(std::string(1 << 20, '#')), HasSubstr("at most 1 MiB"));
  EXPECT_THAT(refusal_of([] { Scenario("absent.yaml", {}); }), HasSubstr("No such file"));
  EXPECT_THAT(refusal_of([] { Scenario(".", {}); }), HasSubstr("Is a directory"));
}

}  // namespace
}  // namespace wafersim
