// Writing results so that none is lost or half written, and no file of the user's is harmed.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace wafersim {

// A result could not be written where the user asked for it.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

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

// Writes to standard output and flushes. Throws OutputError.
void print_output(std::string_view text);

}  // namespace wafersim
