#include "study/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <system_error>
#include <utility>

namespace wafersim {
namespace {

std::error_code error_unless(bool succeeded) {
  return succeeded ? std::error_code{} : std::error_code{errno, std::generic_category()};
}

void check_written(const std::string& place, std::error_code error) {
  if (error) {
    throw OutputError(fmt::format("cannot write to {}: {}", place, error.message()));
  }
}

std::error_code write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR) {
      return error_unless(false);
    }
  }
  return {};
}

}  // namespace

void OutputStream::put(std::string_view text) {
  flush();
  check_written(place_, write_all(descriptor_, text));
}

void OutputStream::flush() {
  check_written(place_, write_all(descriptor_, {block_.data(), block_.size()}));
  block_.clear();
}

OutputFile::OutputFile(std::filesystem::path path, Recognizer is_ours)
    : path_(std::move(path)),
      is_ours_([is_ours](const std::filesystem::path& file) { return is_ours(read_back(file)); }) {
  reserve();
}

OutputFile::OutputFile(std::filesystem::path path, std::string_view signature)
    : path_(std::move(path)),
      is_ours_([expected = std::string(signature)](const std::filesystem::path& file) {
        std::string start(expected.size(), '\0');
        std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
        return start == expected;
      }) {
  reserve();
}

void OutputFile::reserve() const {
  const std::filesystem::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  check_written(folder.string(), error ? error : error_unless(::access(folder.c_str(), W_OK) == 0));
  refuse_foreign_file();
}

void OutputFile::refuse_foreign_file() const {
  std::error_code missing;
  const auto status = std::filesystem::symlink_status(path_, missing);
  if (!std::filesystem::exists(status)) {
    return;
  }
  if (std::filesystem::is_regular_file(status) && is_ours_(path_)) {
    return;
  }
  throw OutputError(
      fmt::format("{} exists and wafersim did not write it; move it, or choose another folder",
                  path_.string()));
}

void OutputFile::write(std::string_view contents) const {
  stream([&](OutputStream& out) { out.put(contents); });
}

void OutputFile::stream(const std::function<void(OutputStream&)>& fill) const {
  const std::string draft =
      fmt::format("{}.{:08x}{}", path_.string(), std::random_device{}(), kDraftSuffix);
  refuse_foreign_file();
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  check_written(path_.string(), error_unless(descriptor >= 0));

  try {
    OutputStream out(descriptor, path_.string());
    fill(out);
    out.flush();
  } catch (...) {
    ::close(descriptor);
    ::unlink(draft.c_str());
    throw;
  }
  // Some file systems report a full disk only when the data is synced.
  std::error_code error = error_unless(::fsync(descriptor) == 0);
  ::close(descriptor);
  if (!error) {
    std::filesystem::rename(draft, path_, error);
  }
  if (error) {
    ::unlink(draft.c_str());
  }
  check_written(path_.string(), error);
}

void check_writable(const std::filesystem::path& folder) {
  std::filesystem::path nearest = std::filesystem::absolute(folder);
  for (std::error_code missing;
       nearest.has_relative_path() && !std::filesystem::exists(nearest, missing);) {
    nearest = nearest.parent_path();
  }
  // The dot makes a file in the way an error.
  check_written(folder.string(), error_unless(::access((nearest / ".").c_str(), W_OK) == 0));
}

std::string read_back(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(contents).str();
}

void print_output(std::string_view text) {
  check_written("standard output", write_all(STDOUT_FILENO, text));
}

void print_after(std::string_view text, const std::function<void()>& write_files) {
  try {
    write_files();
  } catch (const OutputError&) {
    print_output(text);
    throw;
  }
  print_output(text);
}

}  // namespace wafersim
