#include "kernels/spmv/matrix/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/errors.hpp"
#include "base/memory_ceiling.hpp"
#include "base/text.hpp"
#include "kernels/spmv/matrix/line_reader.hpp"
#include "kernels/spmv/matrix/words.hpp"

namespace wafersim::spmv {
namespace {

enum class Format : std::uint8_t { kCoordinate, kArray };
enum class Field : std::uint8_t { kReal, kInteger, kPattern, kComplex };
enum class Symmetry : std::uint8_t { kGeneral, kSymmetric, kSkew };

class Parser {
 public:
  explicit Parser(const std::filesystem::path& path) : lines_(path) {}

  SparseMatrix parse() && {
    read_banner();
    read_size();
    if (format_ == Format::kCoordinate) {
      read_coordinates();
    } else {
      read_array();
    }
    if (next_content()) {
      lines_.fail(fmt::format(
          "the file goes on after the {} entries that its size line declares; correct that line",
          listed_));
    }
    return {rows_, cols_, std::move(entries_)};
  }

 private:
  template <class Choice>
  Choice choose(Words& banner, std::string_view what,
                std::initializer_list<std::pair<std::string_view, Choice>> choices) const {
    const std::string_view written = banner.word();
    std::vector<std::string_view> names;
    for (const auto& [name, choice] : choices) {
      if (name == lower_case(written)) {
        return choice;
      }
      names.push_back(name);
    }
    lines_.fail(fmt::format("the banner's {} is {}, but must be one of: {}", what,
                            written.empty() ? "missing" : in_quotes(written),
                            fmt::join(names, ", ")));
  }

  void read_banner() {
    constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
    std::string_view line = lines_.next().value_or("");
    if (line.starts_with(kByteOrderMark)) {
      line.remove_prefix(kByteOrderMark.size());
    }
    Words banner(line, lines_);
    if (lower_case(banner.word()) != "%%matrixmarket" || lower_case(banner.word()) != "matrix") {
      lines_.fail(
          fmt::format("the first line is {}, but must be a banner such as \"%%MatrixMarket matrix "
                      "coordinate real general\", in ASCII or UTF-8 (not UTF-16, zip or tar)",
                      in_quotes(line)));
    }
    format_ = choose<Format>(banner, "format",
                             {{"coordinate", Format::kCoordinate}, {"array", Format::kArray}});
    field_ = choose<Field>(banner, "field",
                           {{"real", Field::kReal},
                            {"double", Field::kReal},
                            {"integer", Field::kInteger},
                            {"pattern", Field::kPattern},
                            {"complex", Field::kComplex}});
    if (field_ == Field::kComplex) {
      lines_.fail("the matrix is complex, but PEs multiply real f32 values; save its real part");
    }
    // A real Hermitian matrix is a symmetric one.
    symmetry_ = choose<Symmetry>(banner, "symmetry",
                                 {{"general", Symmetry::kGeneral},
                                  {"symmetric", Symmetry::kSymmetric},
                                  {"skew-symmetric", Symmetry::kSkew},
                                  {"hermitian", Symmetry::kSymmetric}});
    expect_end(banner, "the banner has five words, and lines end with LF or CRLF, not a bare CR");
    if (field_ == Field::kPattern && (format_ == Format::kArray || symmetry_ == Symmetry::kSkew)) {
      lines_.fail("a pattern has no values, so it must be coordinate, and general or symmetric");
    }
  }

  void read_size() {
    const std::string_view form = format_ == Format::kCoordinate
                                      ? "a coordinate file's size line is \"rows columns entries\""
                                      : "an array file's size line is \"rows columns\"";
    std::optional<Words> size = next_content();
    if (!size) {
      lines_.fail(fmt::format("the file ends before its size line; {}", form));
    }
    rows_ = static_cast<Index>(size->count("number of rows", 1, kMaxDimension));
    cols_ = static_cast<Index>(size->count("number of columns", 1, kMaxDimension));
    if (symmetry_ != Symmetry::kGeneral && rows_ != cols_) {
      lines_.fail(fmt::format("a {} x {} matrix is not square, so its symmetry must be \"general\"",
                              rows_, cols_));
    }
    listed_ = format_ == Format::kCoordinate ? size->count("number of entries", 0, kMaxEntries)
                                             : array_cells();
    expect_end(*size, form);
    if (listed_ > kMaxEntries) {
      lines_.fail(fmt::format(
          "the array has {} values, but the limit is {}; save its nonzeros in coordinate format",
          listed_, kMaxEntries));
    }
  }

  // The row at which an array file starts to list column `col`.
  [[nodiscard]] Index first_listed_row(Index col) const {
    if (symmetry_ == Symmetry::kGeneral) {
      return 0;
    }
    return symmetry_ == Symmetry::kSkew ? col + 1 : col;
  }

  [[nodiscard]] std::uint64_t array_cells() const {
    const std::uint64_t first_column = rows_ - first_listed_row(0);
    return symmetry_ == Symmetry::kGeneral ? first_column * cols_
                                           : first_column * (first_column + 1) / 2;
  }

  // The most entries that so many lines make.
  [[nodiscard]] std::uint64_t with_mirror_images(std::uint64_t lines) const {
    return symmetry_ == Symmetry::kGeneral ? lines : 2 * lines;
  }

  void make_room_for_all() {
    const std::uint64_t entries = with_mirror_images(listed_);
    // Sorting takes a copy.
    const Bytes needed = Bytes{2 * sizeof(Entry)} * static_cast<std::int64_t>(entries);
    if (const MemoryCeiling ceiling = memory_ceiling(); needed > ceiling.bytes) {
      lines_.fail(
          fmt::format("the {} entries that the size line declares need about {} of memory, but {}; "
                      "use a smaller matrix, or give wafersim more memory",
                      listed_, rounded(needed), ceiling.text()));
    }
    entries_.reserve(entries);
  }

  // Parsing a large file to its end would hold this refusal up for seconds.
  void count_lines_left() const {
    constexpr std::uint64_t kQuickToParse = 4'000'000;
    const std::uint64_t wanted = listed_ - read_;
    if (const auto left = wanted > kQuickToParse ? lines_.lines_left(wanted) : std::nullopt) {
      fail_short(fmt::format("has lines for at most {}", read_ + *left));
    }
  }

  [[noreturn]] void fail_short(std::string_view extent) const {
    lines_.fail(
        fmt::format("the file {} of the {} entries that its size line declares; fetch the whole "
                    "file, or correct that line",
                    extent, listed_));
  }

  void read_coordinates() {
    const std::string_view form = field_ == Field::kPattern
                                      ? "an entry of a pattern is \"row column\""
                                      : "an entry is \"row column value\"";
    while (read_ < listed_) {
      Words words = next_entry();
      const auto row = static_cast<Index>(words.count("row", 1, rows_) - 1);
      const auto col = static_cast<Index>(words.count("column", 1, cols_) - 1);
      const float value = field_ == Field::kPattern ? 1 : read_value(words);
      expect_end(words, form);
      add({.row = row, .col = col, .value = value});
    }
  }

  void read_array() {
    // The header does not tell how many values are zeros, so this goes by the file's size.
    constexpr std::uint64_t kShortLineBytes = 8;
    entries_.reserve(
        with_mirror_images(std::min(listed_, lines_.bytes_on_disk() / kShortLineBytes)));
    for (Index col = 0; col < cols_; ++col) {
      for (Index row = first_listed_row(col); row < rows_; ++row) {
        Words words = next_entry();
        const float value = read_value(words);
        expect_end(words, "an array file has one value on each line");
        if (value != 0) {
          add({.row = row, .col = col, .value = value});
        }
      }
    }
  }

  float read_value(Words& words) const {
    const float value = words.value();
    if (field_ == Field::kInteger && value != std::trunc(value)) {
      lines_.fail(
          fmt::format("the value {} is not an integer; change the banner's field to real", value));
    }
    return value;
  }

  void add(Entry entry) {
    entries_.push_back(entry);
    if (symmetry_ == Symmetry::kGeneral) {
      return;
    }
    // Mirroring a file that lists both triangles would silently double it.
    if (entry.col > entry.row) {
      lines_.fail(fmt::format(
          "entry ({}, {}) is above the diagonal; list the lower triangle alone, or change the "
          "banner's symmetry to general",
          entry.row + 1, entry.col + 1));
    }
    const bool skew = symmetry_ == Symmetry::kSkew;
    if (entry.col != entry.row) {
      entries_.push_back(
          {.row = entry.col, .col = entry.row, .value = skew ? -entry.value : entry.value});
    } else if (skew && entry.value != 0) {
      lines_.fail("a skew-symmetric matrix has a zero diagonal; remove this entry");
    }
  }

  // A small gzip file can unzip to gigabytes of filler, so text has to be earned with entries.
  void check_filler() const {
    constexpr std::uint64_t kFreeMebibytes = 16;
    constexpr std::uint64_t kBytesPerEntry = 128;
    if (lines_.bytes_read() > (kFreeMebibytes << 20U) + (kBytesPerEntry * read_)) {
      lines_.fail(
          fmt::format("the text so far has {} entries, and passes the limit of {} MiB plus {} "
                      "bytes for each; remove comments, blank lines and padding",
                      read_, kFreeMebibytes, kBytesPerEntry));
    }
  }

  // The next line that is neither blank nor a comment.
  std::optional<Words> next_content() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      check_filler();
      const Words words(*line, lines_);
      if (!words.empty() && !words.rest().starts_with('%')) {
        return words;
      }
    }
    return std::nullopt;
  }

  Words next_entry() {
    // Up to here, a file that claims more than it holds is told so, whatever the memory.
    constexpr std::uint64_t kEntriesToTrustTheHeader = 100'000;
    if (read_ == kEntriesToTrustTheHeader) {
      if (format_ == Format::kCoordinate) {
        make_room_for_all();
      }
      count_lines_left();
    }
    const std::optional<Words> words = next_content();
    if (!words) {
      fail_short(fmt::format("ends after {}", read_));
    }
    ++read_;
    return *words;
  }

  void expect_end(const Words& words, std::string_view form) const {
    if (!words.empty()) {
      lines_.fail(fmt::format("the line goes on with {}, but {}", in_quotes(words.rest()), form));
    }
  }

  LineReader lines_;
  Format format_ = Format::kCoordinate;
  Field field_ = Field::kReal;
  Symmetry symmetry_ = Symmetry::kGeneral;
  Index rows_ = 0;
  Index cols_ = 0;
  std::uint64_t listed_ = 0;
  std::uint64_t read_ = 0;
  std::vector<Entry> entries_;
};

}  // namespace

SparseMatrix read_matrix_market(const std::filesystem::path& path) {
  SparseMatrix matrix = Parser(path).parse();
  for (const Entry& entry : matrix.entries()) {
    if (!std::isfinite(entry.value)) {
      throw InputError(fmt::format(
          "{}: the entries at ({}, {}) add up to a value too large for f32; scale the matrix",
          path.string(), entry.row + 1, entry.col + 1));
    }
  }
  return matrix;
}

}  // namespace wafersim::spmv
