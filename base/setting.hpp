// What a user wrote, before it has a type: a tree of text in which each node knows its place.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace wafersim {

// A file, a built-in preset or a command-line argument.
struct Source {
  std::string name;
  // Relative paths start here. Empty means the working directory.
  std::filesystem::path folder{};
  std::string text{};
  bool has_lines = true;
};

struct Origin {
  // A command-line argument, which messages quote as `name`.
  static Origin of_argument(std::string name);

  std::shared_ptr<const Source> source;
  // Counted from 1; 0 stands for the source as a whole.
  int line = 0;

  // As in "study.yaml:7".
  [[nodiscard]] std::string place() const;
  // `message` with the place in front, as in "study.yaml:7: message".
  [[nodiscard]] std::string locate(const std::string& message) const;
};

struct Setting {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  // The key of this node, when its parent is a map.
  std::string name{};
  std::string text{};
  std::vector<Setting> children{};
  Origin origin{};

  // Whether both say the same, wherever they were written.
  bool operator==(const Setting& other) const;
  // The whole node on one line, in YAML's flow style.
  [[nodiscard]] std::string flow_text() const;
  // A short form of the node, to quote in a message.
  [[nodiscard]] std::string quote() const;
};

}  // namespace wafersim
