#include "kernels/spmv/matrix/line_reader.hpp"

#include <gmock/gmock.h>
#include <zlib.h>

#include <iterator>

#include "tests/matrix/support.hpp"

namespace wafersim::spmv {
namespace {

using testing::ElementsAre;

std::vector<std::string> lines_of(std::string_view bytes, std::size_t longest_line = 100) {
  const ScratchFile file(bytes);
  LineReader reader(file.path(), longest_line);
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
  EXPECT_THAT(lines_of("abc\ndefg\n\nhi\nlast", 5), ElementsAre("abc", "defg", "", "hi", "last"));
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
  EXPECT_THAT([] { lines_of("abc\nabcde\n", 5); }, is_refused(":2: ", "5 bytes"));
}

TEST(LineReader, CountsTheUnzippedBytesOfTheLinesThatItHasReturned) {
  const ScratchFile file(gzipped("one\nthree\nrest\n"));
  LineReader reader(file.path(), 8);
  reader.next();
  reader.next();
  EXPECT_EQ(reader.bytes_read(), 10U);
}

TEST(LineReader, SaysWhyAPathCannotBeRead) {
  EXPECT_THAT([] { LineReader("absent.mtx").next(); }, is_refused("absent.mtx: ", "No such file"));
  EXPECT_THAT([] { LineReader(testing::TempDir()).next(); }, is_refused("directory"));
}

}  // namespace
}  // namespace wafersim::spmv
