#include "kernels/spmv/matrix/matrix_market.hpp"

#include <gmock/gmock.h>

#include <limits>

#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

using testing::ElementsAre;

std::vector<Entry> parse(std::string_view bytes) {
  return entries_of(read_matrix_market(ScratchFile(bytes).path()));
}

// `rest` goes on from the banner's third word.
std::vector<Entry> parse_matrix(const std::string& rest) {
  return parse("%%MatrixMarket matrix " + rest);
}

float parse_value(const std::string& word) {
  return parse_matrix("coordinate real general\n1 1 1\n1 1 " + word + "\n").at(0).value;
}

template <class... Parts>
void expect_refusal(const std::string& rest, int line, const Parts&... parts) {
  EXPECT_THAT([&] { parse_matrix(rest); },
              is_refused(".mtx:" + std::to_string(line) + ": ", parts...))
      << rest;
}

TEST(MatrixMarket, SortsEntriesAddsUpDuplicatesAndKeepsZeros) {
  EXPECT_THAT(
      parse_matrix("coordinate real general\n2 3 5\n2 1 1e8\n1 3 0\n2 1 1\n1 2 5\n2 1 -1e8"),
      ElementsAre(Entry{0, 1, 5}, Entry{0, 2, 0}, Entry{1, 0, 1}));
}

TEST(MatrixMarket, MirrorsTheLowerTriangle) {
  EXPECT_THAT(parse_matrix("coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"),
              ElementsAre(Entry{0, 0, 1}, Entry{0, 1, 1}, Entry{1, 0, 1}));
  EXPECT_THAT(parse_matrix("coordinate integer skew-symmetric\n2 2 1\n2 1 7\n"),
              ElementsAre(Entry{0, 1, -7}, Entry{1, 0, 7}));
}

TEST(MatrixMarket, ReadsAnArrayByColumnsAndDropsItsZeros) {
  EXPECT_THAT(parse_matrix("array real general\n2 3\n1\n2\n3\n0\n0\n6\n"),
              ElementsAre(Entry{0, 0, 1}, Entry{0, 1, 3}, Entry{1, 0, 2}, Entry{1, 2, 6}));
  EXPECT_THAT(parse_matrix("array real symmetric\n2 2\n1\n2\n3\n"),
              ElementsAre(Entry{0, 0, 1}, Entry{0, 1, 2}, Entry{1, 0, 2}, Entry{1, 1, 3}));
  EXPECT_THAT(parse_matrix("array real skew-symmetric\n3 3\n1\n0\n3\n"),
              ElementsAre(Entry{0, 1, -1}, Entry{1, 0, 1}, Entry{1, 2, -3}, Entry{2, 1, 3}));
}

TEST(MatrixMarket, ReadsAFileAsWindowsEditorsSaveIt) {
  EXPECT_THAT(parse("\xEF\xBB\xBF%%MatrixMarket MATRIX Coordinate Real General \r\n% caf\xE9\r\n"
                    "\r\n 2\t2  1\r\n% a note\r\n\t2 1 4 \r\n\r\n"),
              ElementsAre(Entry{1, 0, 4}));
}

TEST(MatrixMarket, ReadsNumbersAsCAndFortranWriteThem) {
  for (const char* word : {"150", "+150.", ".15e3", "1.5E+002", "1.5D+02", "+1500d-1"}) {
    EXPECT_EQ(parse_value(word), 150) << word;
  }
  EXPECT_EQ(parse_value("-3.4028235e38"), std::numeric_limits<float>::lowest());
}

TEST(MatrixMarket, RoundsTinyValuesToSubnormalsOrZero) {
  EXPECT_EQ(parse_value("1.4e-45"), std::numeric_limits<float>::denorm_min());
  EXPECT_EQ(parse_value("1e-70"), 0);
  EXPECT_EQ(parse_value("-1D-400"), 0);
}

TEST(MatrixMarket, NeverReadsPartOfAWordAsANumber) {
  for (const char* word : {"1,5", "1.5f", "1e", "1.5-300", "0x10", "+-1", "++1", "+", "1_000"}) {
    EXPECT_THAT([&] { parse_value(word); }, is_refused(":3: ", word, "not a number"));
  }
  expect_refusal("coordinate real general\n2 2 1\n1 1.5\n", 3, "column is \"1.5\"");
}

TEST(MatrixMarket, RefusesValuesThatF32CannotHold) {
  EXPECT_THAT([] { parse_value("3.5e38"); }, is_refused(":3: ", "3.5e38", "too large for f32"));
  EXPECT_THAT([] { parse_value("-1D+400"); }, is_refused("too large for f32"));
  EXPECT_THAT([] { parse_value("1e99999"); }, is_refused("far outside f32"));
  EXPECT_THAT([] { parse_value("NaN"); }, is_refused("not finite"));
  EXPECT_THAT([] { parse_value("-inf"); }, is_refused("not finite"));
  EXPECT_THAT([] { parse_matrix("coordinate real general\n1 2 2\n1 2 3e38\n1 2 3e38\n"); },
              is_refused("(1, 2)", "too large for f32"));
  expect_refusal("coordinate complex general\n1 1 1\n1 1 1 0\n", 1, "is complex");
}

TEST(MatrixMarket, RefusesEntriesThatContradictTheBanner) {
  expect_refusal("coordinate real general\n1 1 1\n1 1 2 3\n", 3, "goes on with \"3\"");
  expect_refusal("coordinate real general\n1 1 1\n1 1\n", 3, "value is missing");
  expect_refusal("coordinate pattern general\n1 1 1\n1 1 2\n", 3, "pattern");
  expect_refusal("coordinate integer general\n1 1 1\n1 1 2.5\n", 3, "not an integer");
  expect_refusal("coordinate real symmetric\n2 2 2\n2 1 5\n1 2 5\n", 4, "above the diagonal");
  expect_refusal("coordinate real skew-symmetric\n2 2 1\n1 1 5\n", 3, "zero diagonal");
  expect_refusal("coordinate real symmetric\n3 2 0\n", 2, "not square");
  expect_refusal("array real general\n2 1\n1 2\n", 3, "one value on each line");
  expect_refusal("array pattern general\n1 1\n1\n", 1, "must be coordinate");
}

TEST(MatrixMarket, RefusesIndicesOutsideTheMatrix) {
  expect_refusal("coordinate real general\n2 3 1\n0 1 1\n", 3, "row is \"0\"", "from 1 to 2");
  expect_refusal("coordinate real general\n2 3 1\n1 4 1\n", 3, "column is \"4\"", "from 1 to 3");
  expect_refusal("coordinate real general\n2 3 1\n4294967297 1 1\n", 3, "from 1 to 2");
}

TEST(MatrixMarket, RefusesASizeLineThatDisagreesWithTheFile) {
  expect_refusal("coordinate real general\n9 9 100000000\n1 1 1\n", 3, "after 1 of the 100000000");
  expect_refusal("array real general\n10000 10000\n1\n", 3, "after 1 of the 100000000");
  expect_refusal("coordinate real general\n2 2 1\n1 1 1\n2 2 1\n", 4, "goes on after the 1");
  expect_refusal("coordinate real general\n% only this\n", 2, "before its size line");
}

TEST(MatrixMarket, RefusesSizesBeyondItsLimits) {
  expect_refusal("coordinate real general\n0 1 0\n", 2, "rows", "from 1 to");
  expect_refusal("coordinate real general\n1 67108865 0\n", 2, "columns", "to 67108864");
  expect_refusal("coordinate real general\n1 1 18446744073709551617\n", 2, "to 100000000");
  expect_refusal("array real general\n65536 65536\n", 2, "4294967296 values");
}

std::string times(std::size_t count, const std::string& text) {
  std::string all;
  for (; count > 0; --count) {
    all += text;
  }
  return all;
}

TEST(MatrixMarket, CountsTheLinesOfALargeFileBeforeParsingThem) {
  constexpr std::size_t kEntries = 4'200'000;
  const std::string all_but_one =
      "coordinate pattern general\n1 1 4200000\n" + times(kEntries - 1, "1 1\n");
  expect_refusal(all_but_one, 100'002, "at most 4199999 of the 4200000");
  for (const std::string last : {"1 1", "1 1\n"}) {
    EXPECT_THAT(parse_matrix(all_but_one + last), ElementsAre(Entry{0, 0, kEntries}));
  }
  expect_refusal("array real general\n3000 3000\n" + times(200'000, "0\n"), 100'002,
                 "at most 200000 of the 9000000");
}

TEST(MatrixMarket, RefusesFillerBeyond16MiBWhereverItLies) {
  const std::string banner = "coordinate pattern general\n";
  const std::string size = "1 1 100000000\n";
  const std::string blanks(1023, ' ');
  const std::string comments = times(16 << 10, "%" + blanks + "\n");
  const std::string padded = times(20'000, "1 1" + blanks + "\n");
  for (const std::string& rest : {comments + size, size + comments, "1 1 1\n1 1\n" + comments,
                                  size + std::string(16 << 20, '\n'), size + padded}) {
    EXPECT_THAT([&] { parse_matrix(banner + rest); }, is_refused("limit of 16 MiB"));
  }
}

TEST(MatrixMarket, EachEntryMayTake128BytesBesideTheFiller) {
  const auto parse_lines_of = [](std::size_t bytes) {
    return parse_matrix("coordinate pattern general\n1 1 2000\n" +
                        times((16 << 10) - 1, std::string(1023, '%') + "\n") +
                        times(2000, "1 1" + std::string(bytes - 4, ' ') + "\n"));
  };
  EXPECT_THAT(parse_lines_of(128), ElementsAre(Entry{0, 0, 2000}));
  EXPECT_THAT([&] { parse_lines_of(129); }, is_refused("128 bytes for each"));
}

TEST(MatrixMarket, NamesTheCauseWhenTheTextIsNotWhatItReads) {
  EXPECT_THAT([] { parse(""); }, is_refused(":1: ", "banner"));
  EXPECT_THAT([] { parse({"\xFF\xFE%\0%\0", 6}); }, is_refused("\\xff\\xfe%\\x00", "UTF-16"));
  expect_refusal("coordinate real general\r1 1 1\r1 1 1\r", 1, "bare CR");
  expect_refusal("coordinate real general\n1\u00a01 0\n", 2, "no-break space");
  EXPECT_THAT([] { parse_value("\u22121"); }, is_refused("\"\u22121\" (not all ASCII)"));
  expect_refusal("sparse real general\n", 1, "\"sparse\"", "coordinate, array");
}

}  // namespace
}  // namespace wafersim::spmv
