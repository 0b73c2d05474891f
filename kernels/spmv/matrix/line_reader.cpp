#include "kernels/spmv/matrix/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/errors.hpp"

namespace wafersim::spmv {
namespace {

[[noreturn]] void fail_to_read(const std::string& path) {
  const std::string reason = std::generic_category().message(errno);
  throw InputError(fmt::format("{}: cannot be read: {}", path, reason));
}

}  // namespace

LineReader::LineReader(const std::filesystem::path& path, std::size_t longest_line)
    : path_(path.string()), buffer_(longest_line), file_(gzopen(path_.c_str(), "rb")) {
  if (!file_) {
    fail_to_read(path_);
  }
  std::error_code has_no_size;
  const std::uint64_t size = std::filesystem::file_size(path, has_no_size);
  bytes_on_disk_ = has_no_size ? 0 : size;
}

std::optional<std::string_view> LineReader::next() {
  ++line_;
  do {
    if (const std::size_t end = unread_.find('\n'); end != std::string_view::npos) {
      const std::string_view line = unread_.substr(0, end);
      unread_.remove_prefix(end + 1);
      return line;
    }
  } while (refill());
  if (unread_.empty()) {
    --line_;
    return std::nullopt;
  }
  return std::exchange(unread_, {});
}

std::optional<std::uint64_t> LineReader::lines_left(std::uint64_t enough) const {
  constexpr std::size_t kLongLine = 256;
  if (bytes_on_disk_ == 0 || gzdirect(file_.get()) == 0) {
    return std::nullopt;
  }
  LineReader again(path_);
  std::uint64_t lines = 0;
  bool ends_within_a_line = false;
  while (again.refill()) {
    const std::string_view text = std::exchange(again.unread_, {});
    std::uint32_t ends = 0;
    // Unlike std::count(), this is vectorized well.
    for (const char each : text) {
      ends += each == '\n' ? 1U : 0U;
    }
    lines += ends;
    ends_within_a_line = !text.ends_with('\n');
    if (ends < text.size() / kLongLine || lines >= line_ + enough) {
      return std::nullopt;
    }
  }
  const std::uint64_t left = lines + (ends_within_a_line ? 1 : 0) - line_;
  return left < enough ? std::optional{left} : std::nullopt;
}

void LineReader::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", path_, std::max<std::uint64_t>(line_, 1), cause));
}

bool LineReader::refill() {
  const std::size_t kept = unread_.size();
  if (kept == buffer_.size()) {
    fail(fmt::format("the line is longer than the limit of {} bytes; lines end with LF or CRLF",
                     buffer_.size()));
  }
  if (kept > 0) {
    std::memmove(buffer_.data(), unread_.data(), kept);
  }
  const std::size_t added = gzfread(&buffer_[kept], 1, buffer_.size() - kept, file_.get());
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    fail_to_read(path_);
  }
  if (status != Z_OK) {
    fail(fmt::format("the gzip data is {}; fetch or compress the file again",
                     status == Z_BUF_ERROR ? "cut short" : "corrupt"));
  }
  bytes_unzipped_ += added;
  unread_ = {buffer_.data(), kept + added};
  return added > 0;
}

}  // namespace wafersim::spmv
