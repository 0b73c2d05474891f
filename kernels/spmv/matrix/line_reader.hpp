// Reads a plain or gzipped text file line by line through one fixed buffer, and words errors as
// "path:line: cause".
#pragma once

#include <zlib.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wafersim::spmv {

class LineReader {
 public:
  // `longest_line` counts the line's end.
  explicit LineReader(const std::filesystem::path& path,
                      std::size_t longest_line = std::size_t{256} << 10U);

  // The next line without its LF, valid until the next call; nothing at the end of the file.
  std::optional<std::string_view> next();

  // How many lines are left, counted far quicker than they are read. Nothing if there are `enough`,
  // or if it would take long to tell: for gzip, a pipe or very long lines.
  [[nodiscard]] std::optional<std::uint64_t> lines_left(std::uint64_t enough) const;

  // Zero for a pipe.
  [[nodiscard]] std::uint64_t bytes_on_disk() const { return bytes_on_disk_; }
  // The text up to the end of the line that was returned last.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_unzipped_ - unread_.size(); }

  // Throws an InputError about the line that was returned last.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  struct Close {
    void operator()(gzFile file) const { gzclose(file); }
  };

  // Appends text to the unread part of the buffer. False at the end of the file.
  bool refill();

  std::string path_;
  std::vector<char> buffer_;
  std::unique_ptr<gzFile_s, Close> file_;
  std::string_view unread_;
  std::uint64_t bytes_on_disk_ = 0;
  std::uint64_t bytes_unzipped_ = 0;
  std::uint64_t line_ = 0;
};

}  // namespace wafersim::spmv
