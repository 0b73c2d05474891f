#include "base/text.hpp"

#include <gtest/gtest.h>

namespace wafersim {
namespace {

TEST(Text, Utf8HasOnlyWholeCharactersInTheirShortestForm) {
  for (const char* text : {"", "plain", "µ € \U0001d11e"}) {
    EXPECT_TRUE(is_utf8(text)) << text;
  }
  for (const char* text : {"\xb5s", "caf\xe9", "\xe2\x82", "\xc0\x80", "\xff\xfe"}) {
    EXPECT_FALSE(is_utf8(text)) << text;
  }
}

TEST(Text, AnExcerptEscapesWhatWouldNotShow) {
  EXPECT_EQ(excerpt("café\n\x7f"), "café\\x0a\\x7f");
  EXPECT_EQ(excerpt("caf\xe9"), "caf\\xe9");
}

TEST(Text, AnExcerptEndsAfterAWholeCharacter) {
  const std::string most = std::string(79, 'a') + "é";
  EXPECT_EQ(excerpt(most), most);
  EXPECT_EQ(excerpt(most + "é"), most + "...");
}

}  // namespace
}  // namespace wafersim
