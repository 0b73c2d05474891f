// Writing results so that none is lost or half written, and no file of the user's is harmed.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace wafersim {

// A result could not be written where the user asked for it.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Ends the name that a file has until it is whole.
inline constexpr std::string_view kDraftSuffix = ".part";

// Takes a file's text piece by piece, so that a large file is never held in memory.
class OutputStream {
 public:
  // Each throws OutputError.
  void put(std::string_view text);
  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(fmt::appender(block_), format, std::forward<Arguments>(arguments)...);
    if (block_.size() >= kBlockBytes) {
      flush();
    }
  }

 private:
  friend class OutputFile;
  static constexpr std::size_t kBlockBytes = std::size_t{1} << 18;

  OutputStream(int descriptor, std::string place)
      : descriptor_(descriptor), place_(std::move(place)) {}
  void flush();

  int descriptor_;
  std::string place_;
  fmt::memory_buffer block_;
};

class OutputFile {
 public:
  // Tells from a file's contents whether wafersim wrote it.
  using Recognizer = bool (*)(std::string_view contents);

  // Makes the folder, and throws OutputError now, before a long run, if writing would be refused.
  OutputFile(std::filesystem::path path, Recognizer is_ours);
  // For a file that may be large: wafersim wrote it if it starts with `signature`.
  OutputFile(std::filesystem::path path, std::string_view signature);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Replaces the file in one step. Throws OutputError, leaving any earlier file as it was.
  void write(std::string_view contents) const;
  void stream(const std::function<void(OutputStream&)>& fill) const;

 private:
  void reserve() const;
  void refuse_foreign_file() const;

  std::filesystem::path path_;
  std::function<bool(const std::filesystem::path&)> is_ours_;
};

// Throws OutputError if `folder` could not be made or written in. It makes nothing.
void check_writable(const std::filesystem::path& folder);

// The contents of a file written earlier; empty if it cannot be read.
std::string read_back(const std::filesystem::path& path);

// Writes to standard output and flushes. Throws OutputError.
void print_output(std::string_view text);

// Calls `write_files`, then prints `text` even if that threw: a full disk must not cost the user
// the result of a long run.
void print_after(std::string_view text, const std::function<void()>& write_files);

}  // namespace wafersim
