#include "study/runner/digest.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fstream>
#include <sstream>
#include <vector>

#include "study/result.hpp"
#include "study/scenario.hpp"

namespace wafersim {
namespace {

// Name-based UUIDs are Boost's public way to SHA-1. Each block is named within the one before it.
std::optional<std::string> digest_of(std::istream& bytes) {
  boost::uuids::uuid digest{};
  std::vector<char> block(std::size_t{1} << 16);
  while (bytes) {
    bytes.read(block.data(), std::ssize(block));
    digest = boost::uuids::name_generator_sha1(digest)(block.data(),
                                                       static_cast<std::size_t>(bytes.gcount()));
  }
  return bytes.eof() ? std::optional{to_string(digest)} : std::nullopt;
}

}  // namespace

const std::string& program_digest() {
  static const std::string digest = [] {
    std::ifstream program(kThisProgram, std::ios::binary);
    return digest_of(program).value_or(WAFERSIM_VERSION);
  }();
  return digest;
}

std::optional<std::string> InputDigests::of(const StudyPoint& point) {
  try {
    const Scenario scenario(point.layers());
    // An empty result holds the version and every key, those from presets included.
    std::stringstream inputs;
    inputs << program_digest() << result_json(scenario, {});
    for (const Keys* keys : {&scenario.machine_keys(), &scenario.kernel_keys()}) {
      for (const Key& key : keys->all()) {
        const Value value = key.value();
        const auto* path = std::get_if<std::filesystem::path>(&value);
        const auto contents = path == nullptr || path->empty() ? "" : of_file(*path);
        if (!contents) {
          return std::nullopt;
        }
        inputs << *contents;
      }
    }
    return digest_of(inputs);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<std::string> InputDigests::of_file(const std::filesystem::path& path) {
  struct stat about{};
  if (::stat(path.c_str(), &about) != 0 || !S_ISREG(about.st_mode)) {
    return std::nullopt;
  }
  const auto [entry, fresh] =
      files_.try_emplace(fmt::format("{} {} {} {} {}", about.st_dev, about.st_ino, about.st_size,
                                     about.st_ctim.tv_sec, about.st_ctim.tv_nsec));
  if (fresh) {
    std::ifstream file(path, std::ios::binary);
    entry->second = digest_of(file);
  }
  return entry->second;
}

}  // namespace wafersim
