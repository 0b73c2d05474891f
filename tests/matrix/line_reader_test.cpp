#include "kernels/spmv/matrix/line_reader.hpp"

#include <gmock/gmock.h>
#include <zlib.h>

#include <iterator>

#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

using testing::ElementsAre;

std::vector<std::string> lines_of(std::string_view bytes, TextLimits limits = {}) {
  const ScratchFile file(bytes);
  LineReader reader(file.path(), limits);
  std::vector<std::string> lines;
  while (const auto line = reader.next()) {
    lines.emplace_back(*line);
  }
  return lines;
}

std::string gzipped(std::string_view text) {
  const ScratchFile file("");
  gzFile out = gzopen(file.path().c_str(), "wb");
  gzfwrite(text.data(), 1, text.size(), out);
  gzclose(out);
  std::ifstream in(file.path(), std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

TEST(LineReader, JoinsLinesThatStraddleItsBuffer) {
  EXPECT_THAT(lines_of("abc\ndefg\n\nhi\nlast", {.line_bytes = 5}),
              ElementsAre("abc", "defg", "", "hi", "last"));
}

TEST(LineReader, UnzipsEveryMemberOfAGzipFile) {
  EXPECT_THAT(lines_of(gzipped("one\ntw") + gzipped("o\n")), ElementsAre("one", "two"));
}

TEST(LineReader, RefusesAGzipFileCutAnywhere) {
  const std::string whole = gzipped("one\ntwo\n");
  // The first two bytes are what marks a file as gzip.
  for (std::size_t length = 2; length < whole.size(); ++length) {
    EXPECT_THAT([&] { lines_of(whole.substr(0, length)); }, is_refused("cut short")) << length;
  }
}

TEST(LineReader, RefusesAGzipFileWithAWrongChecksum) {
  std::string bytes = gzipped("one\ntwo\n");
  ++bytes[bytes.size() - 8];
  EXPECT_THAT([&] { lines_of(bytes); }, is_refused("gzip data is corrupt"));
}

TEST(LineReader, RefusesALineBeyondTheLimit) {
  EXPECT_THAT([] { lines_of("abc\nabcde\n", {.line_bytes = 5}); }, is_refused(":2: ", "5 bytes"));
}

TEST(LineReader, LimitsTheTextWhetherPlainOrGzipped) {
  const std::string text(1000, '\n');
  for (const std::string& bytes : {text, gzipped(text)}) {
    EXPECT_EQ(lines_of(bytes, {.text_bytes = 1000}).size(), 1000U);
    EXPECT_THAT([&] { lines_of(bytes, {.text_bytes = 999}); }, is_refused("limit of 999 bytes"));
  }
}

TEST(LineReader, SaysWhyAPathCannotBeRead) {
  EXPECT_THAT([] { LineReader("absent.mtx").next(); }, is_refused("absent.mtx: ", "No such file"));
  EXPECT_THAT([] { LineReader(testing::TempDir()).next(); }, is_refused("directory"));
}

}  // namespace
}  // namespace wafersim::spmv
