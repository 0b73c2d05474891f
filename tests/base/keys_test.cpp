#include "base/keys.hpp"

#include <gmock/gmock.h>

#include "tests/refusal.hpp"

namespace wafersim {
namespace {

Setting typed(const std::string& text) {
  const Source file{.name = "study.yaml", .folder = "/nowhere/cases", .text = ""};
  return {.kind = Setting::Kind::kScalar,
          .name = "",
          .text = text,
          .origin = {.source = std::make_shared<Source>(file), .line = 7}};
}

TEST(Keys, ARangeIncludesItsEndsAndARefusalSaysWhatWouldWork) {
  int width = 5;
  Keys keys("kernel.");
  Key& key = keys.add("width", width, "").range(1, 16);
  EXPECT_EQ(key.value_text(), "5");
  key.assign(typed("1"));
  key.assign(typed("16"));
  EXPECT_EQ(refusal_of([&] { key.assign(typed("17")); }),
            "study.yaml:7: kernel.width is 17, but must be a whole number from 1 to 16");
  EXPECT_EQ(width, 16);
}

TEST(Keys, ANumberTooLargeForItsFieldDoesNotWrap) {
  int count = 0;
  Keys keys;
  EXPECT_THROW(keys.add("count", count, "").assign(typed("4294967297")), InputError);
}

TEST(Keys, AChoiceMayBeWrittenInAnyCase) {
  enum class Way : std::uint8_t { kIn, kOut };
  Way way = Way::kIn;
  Keys keys;
  Key& key = keys.choice("way", way, {{"h2d", Way::kIn}, {"d2h", Way::kOut}}, "");
  key.assign(typed("D2H"));
  EXPECT_EQ(way, Way::kOut);
  EXPECT_EQ(key.value_text(), "d2h");
  EXPECT_THAT(refusal_of([&] { key.assign(typed("up")); }), testing::EndsWith("be h2d or d2h"));
}

TEST(Keys, NullUnsetsOnlyAnOptionalField) {
  std::optional<bool> maybe;
  bool always = false;
  Keys keys;
  Key& key = keys.add("maybe", maybe, "").otherwise("it depends");
  key.assign(typed("True"));
  EXPECT_EQ(maybe, true);

  Setting null = typed("");
  null.kind = Setting::Kind::kNull;
  key.assign(null);
  EXPECT_EQ(maybe, std::nullopt);
  EXPECT_EQ(key.value_text(), "it depends");
  EXPECT_THROW(keys.add("always", always, "").assign(null), InputError);
}

TEST(Keys, ASizeHasExactlyTwoNumbersInRange) {
  Size size;
  Keys keys;
  Key& key = keys.add("dims", size, "").range(1, 100);
  for (const char* text : {"12,7", "12x7", "12 x 7", "12, 7"}) {
    size = {};
    key.assign(typed(text));
    EXPECT_EQ(size, (Size{12, 7})) << text;
  }
  for (const char* text : {"12", "12,7,1", "12,", "12,0", "101x7"}) {
    EXPECT_THROW(key.assign(typed(text)), InputError) << text;
  }
}

TEST(Keys, AListIsHeldToItsLength) {
  std::vector<int> depths;
  Keys keys;
  Key& key = keys.add("depths", depths, "").length(2, 3);
  key.assign(typed("4, 6"));
  EXPECT_THAT(depths, testing::ElementsAre(4, 6));
  EXPECT_THROW(key.assign(typed("4")), InputError);
  EXPECT_THROW(key.assign(typed("1,2,3,4")), InputError);
}

TEST(Keys, APathStartsAtTheFolderOfItsFile) {
  std::filesystem::path matrix;
  Keys keys;
  keys.add("matrix", matrix, "").assign(typed("../données/a b.mtx"));
  EXPECT_EQ(matrix, "/nowhere/données/a b.mtx");
}

}  // namespace
}  // namespace wafersim
