#include "study/yaml_reader.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "study/layers.hpp"
#include "tests/refusal.hpp"

namespace wafersim {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

Setting yaml(const std::string& text) {
  return read_yaml({.name = "a.yaml", .folder = "", .text = text});
}

std::string yaml_refusal(const std::string& text) {
  return refusal_of([&] { yaml(text); });
}

std::string text_at(const Setting& root, const char* name) {
  const Setting* found = find_setting({&root, 1}, name);
  return found == nullptr ? "missing" : found->text;
}

TEST(YamlReader, ReadsWhatEditorsSave) {
  for (const char* text :
       {"a:\n  b: 1\n", "a:\r\n  b: 1\r\n", "\xEF\xBB\xBF# note\na: {b: 1}", "a.b: 1  # note",
        "---\na:\n  b: '1'\n...\n", "a:\n\t\n  b: 1\n---\n", R"({"a": {"b": 1}})"}) {
    EXPECT_EQ(text_at(yaml(text), "a.b"), "1") << text;
  }
}

TEST(YamlReader, OwnKeysWinOverMergedOnesAndEarlierMergesOverLater) {
  const Setting root = yaml("p: &p {x: 1, y: 1}\nq: &q {y: 2, z: 2}\nr: {<<: [*p, *q], x: 3}");
  EXPECT_EQ(text_at(root, "r.x"), "3");
  EXPECT_EQ(text_at(root, "r.y"), "1");
  EXPECT_EQ(text_at(root, "r.z"), "2");
}

TEST(YamlReader, NamesTheCauseAndTheLine) {
  EXPECT_THAT(yaml_refusal("a: 1\nb: 2\na: 3"), StartsWith("a.yaml:3: duplicate key a: line 1"));
  EXPECT_THAT(yaml_refusal("a:\n\tb: 1"), StartsWith("a.yaml:2: this line is indented with a tab"));
  EXPECT_THAT(yaml_refusal("a: 1\n---\nb: 2"), StartsWith("a.yaml:3: a second YAML document"));
  EXPECT_THAT(yaml_refusal("a: 1\nb: *nothing"), StartsWith("a.yaml:2: invalid YAML"));
  EXPECT_THAT(yaml_refusal("# note\ra: 1\r"), StartsWith("a.yaml:1: lines end in a bare CR"));
  EXPECT_THAT(yaml_refusal("a:\u00a01"), StartsWith("a.yaml:1: this line has a no-break space"));
  EXPECT_THAT(yaml_refusal("a: 1\u202fus"), StartsWith("a.yaml:1: this line has a no-break space"));
  EXPECT_THAT(yaml_refusal("// note\n{\n  \"a\": 1\n}"), HasSubstr("a comment starts with #"));
  EXPECT_THAT(yaml_refusal("```yaml\na: 1\n```"), StartsWith("a.yaml:1: this line is a Markdown"));
  EXPECT_THAT(yaml_refusal(", a"), StartsWith("a.yaml:1: invalid YAML"));
  EXPECT_THAT(yaml_refusal("a: &a [*a]"), StartsWith("a.yaml:1: this alias is inside"));
}

TEST(YamlReader, OnlyCommentsMayBeInAWindowsCodePage) {
  EXPECT_EQ(text_at(yaml("a: 2 µs  # 2 \xb5s"), "a"), "2 µs");
  EXPECT_THAT(yaml_refusal("a: 1\nb: 2 \xb5s"),
              StartsWith("a.yaml:2: 2 \\xb5s is in another encoding than UTF-8"));
}

TEST(YamlReader, RefusesDeepNesting) {
  EXPECT_EQ(yaml_refusal(std::string(64, '[') + std::string(64, ']')), "accepted");
  EXPECT_THAT(yaml_refusal(std::string(65, '[') + std::string(65, ']')), HasSubstr("64 levels"));
}

TEST(YamlReader, RefusesAliasesThatExpandWithoutBound) {
  std::string text = "a0: &a0 x\n";
  for (int i = 1; i < 60; ++i) {
    text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  }
  EXPECT_THAT(yaml_refusal(text), HasSubstr("aliases expanded"));
}

TEST(YamlReader, AnOverrideKeepsCharactersThatYamlWouldEat) {
  EXPECT_EQ(text_at(read_override("kernel.input=run #2: a=b"), "kernel.input"), "run #2: a=b");
  EXPECT_THAT(refusal_of([] { read_override("seed"); }), HasSubstr("expected KEY=VALUE"));
}

}  // namespace
}  // namespace wafersim
