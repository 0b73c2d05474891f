// Writing results so that none is lost or half written, and no file of the user's is harmed.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wafersim {

// A result could not be written where the user asked for it.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Ends the name that a file has until it is whole.
inline constexpr std::string_view kDraftSuffix = ".part";

class OutputFile {
 public:
  // Tells from a file's contents whether wafersim wrote it.
  using Recognizer = bool (*)(std::string_view contents);

  // Makes the folder, and throws OutputError now, before a long run, if writing would be refused.
  OutputFile(std::filesystem::path path, Recognizer is_ours);

  // Replaces the file in one step. Throws OutputError, leaving any earlier file as it was.
  void write(std::string_view contents) const;

 private:
  void refuse_foreign_file() const;

  std::filesystem::path path_;
  Recognizer is_ours_;
};

// The contents of a file written earlier; empty if it cannot be read.
std::string read_back(const std::filesystem::path& path);

// Writes to standard output and flushes. Throws OutputError.
void print_output(std::string_view text);

// Calls `write_files`, then prints `text` even if that threw: a full disk must not cost the user
// the result of a long run.
void print_after(std::string_view text, const std::function<void()>& write_files);

}  // namespace wafersim
