#include "study/yaml_reader.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <system_error>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace wafersim {
namespace {

constexpr std::size_t kMostFileBytes = 1 << 20;
constexpr std::size_t kMostTreeBytes = 16 << 20;
constexpr std::size_t kMostNesting = 64;

std::size_t footprint(const Setting& setting) {
  std::size_t bytes = sizeof(Setting) + setting.name.size() + setting.text.size();
  for (const Setting& child : setting.children) {
    bytes += footprint(child);
  }
  return bytes;
}

// Refuses duplicate keys and expands `<<`. A map's own keys win over merged ones, and an earlier
// merge over a later one.
void finish_map(Setting& map) {
  std::map<std::string, int> lines;
  for (const Setting& entry : map.children) {
    const auto [first, fresh] = lines.emplace(entry.name, entry.origin.line);
    if (!fresh) {
      throw InputError(entry.origin.locate(fmt::format(
          "duplicate key {}: line {} has it too; keep one", entry.name, first->second)));
    }
  }
  const auto merge_key = std::ranges::find(map.children, "<<", &Setting::name);
  if (merge_key == map.children.end()) {
    return;
  }
  const Setting merge = std::move(*merge_key);
  map.children.erase(merge_key);
  for (const Setting& base :
       merge.kind == Setting::Kind::kList ? merge.children : std::vector{merge}) {
    if (base.kind != Setting::Kind::kMap) {
      throw InputError(merge.origin.locate("<< takes a map or a list of maps, as in <<: *name"));
    }
    for (const Setting& entry : base.children) {
      if (lines.emplace(entry.name, entry.origin.line).second) {
        map.children.push_back(entry);
      }
    }
  }
}

// Works from the parser's events, because YAML::Node hides duplicate keys and lets aliases form
// cycles.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::shared_ptr<const Source> source) {
    root_.origin.source = std::move(source);
  }

  [[nodiscard]] Setting take() { return std::move(root_); }
  [[nodiscard]] Origin at(const YAML::Mark& mark) const {
    return {.source = root_.origin.source, .line = mark.line + 1};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser can yield empty documents for ever when it cannot get past a stray character.
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      throw InputError(at(mark).locate("invalid YAML: a stray character starts this line"));
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    attach(node(Setting::Kind::kNull, mark), anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    if (!is_utf8(text)) {
      throw InputError(at(mark).locate(
          fmt::format("{} is in another encoding than UTF-8; save it as UTF-8", excerpt(text))));
    }
    attach(node(Setting::Kind::kScalar, mark, text), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto target = anchors_.find(anchor);
    if (target == anchors_.end()) {
      throw InputError(at(mark).locate("this alias is inside the value that it names"));
    }
    spend(target->second, at(mark));
    Setting copy = target->second;
    copy.origin = at(mark);
    attach(std::move(copy), YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(node(Setting::Kind::kList, mark), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(node(Setting::Kind::kMap, mark), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    finish_map(open_.back().setting);
    close();
  }

 private:
  struct Unfinished {
    Setting setting;
    YAML::anchor_t anchor = YAML::NullAnchor;
    // In a map, the key whose value comes next.
    std::optional<Setting> key;
  };

  void spend(const Setting& setting, const Origin& origin) {
    spent_ += footprint(setting);
    if (spent_ > kMostTreeBytes) {
      throw InputError(origin.locate(
          fmt::format("too many values: with aliases expanded they may take at most {} MiB",
                      kMostTreeBytes >> 20)));
    }
  }

  Setting node(Setting::Kind kind, const YAML::Mark& mark, const std::string& text = "") {
    Setting setting{.kind = kind, .text = text, .origin = at(mark)};
    spend(setting, setting.origin);
    return setting;
  }

  void open(Setting setting, YAML::anchor_t anchor) {
    if (open_.size() == kMostNesting) {
      throw InputError(setting.origin.locate(
          fmt::format("nested too deeply: at most {} levels are allowed", kMostNesting)));
    }
    open_.push_back({.setting = std::move(setting), .anchor = anchor, .key = {}});
  }

  void close() {
    Unfinished finished = std::move(open_.back());
    open_.pop_back();
    attach(std::move(finished.setting), finished.anchor);
  }

  void attach(Setting setting, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      spend(setting, setting.origin);
      anchors_[anchor] = setting;
    }
    if (open_.empty()) {
      finish_document(std::move(setting));
      return;
    }
    Unfinished& parent = open_.back();
    if (parent.key) {
      setting.name = std::move(parent.key->text);
      setting.origin = parent.key->origin;
      parent.key.reset();
    } else if (parent.setting.kind == Setting::Kind::kMap) {
      if (setting.kind != Setting::Kind::kScalar) {
        throw InputError(setting.origin.locate("a key must be a name, not " + setting.quote()));
      }
      parent.key = std::move(setting);
      return;
    }
    parent.setting.children.push_back(std::move(setting));
  }

  void finish_document(Setting document) {
    if (document.kind == Setting::Kind::kNull) {
      return;
    }
    if (root_.kind != Setting::Kind::kNull) {
      throw InputError(document.origin.locate(
          "a second YAML document starts here, but a file holds one; remove the --- above, check "
          "the indentation, or use two files"));
    }
    root_ = std::move(document);
  }

  Setting root_;
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Setting> anchors_;
  std::size_t spent_ = 0;
  int document_start_ = -1;
};

// The parser misreads these characters, or refuses them without saying why.
void refuse_stray_characters(const std::shared_ptr<const Source>& source) {
  std::istringstream lines(source->text);
  Origin origin{.source = source, .line = 1};
  for (std::string line; std::getline(lines, line); ++origin.line) {
    // Zero bytes are the other halves of UTF-16 characters.
    std::erase(line, '\0');
    if (trim(line).find('\r') != std::string::npos) {
      throw InputError(origin.locate("lines end in a bare CR; save the file with LF or CRLF"));
    }
    if (line.starts_with("```")) {
      throw InputError(origin.locate("this line is a Markdown fence, not YAML; remove it"));
    }
    const std::string code = line.substr(0, line.find('#'));
    if (!trim(code).empty() && code.find('\t') < code.find_first_not_of(" \t")) {
      throw InputError(origin.locate("this line is indented with a tab; YAML needs spaces"));
    }
    if (has_no_break_space(code.substr(0, code.find_first_of("\"'")))) {
      throw InputError(origin.locate("this line has a no-break space; type an ordinary space"));
    }
  }
}

}  // namespace

Setting read_yaml(Source source) {
  const auto shared = std::make_shared<const Source>(std::move(source));
  refuse_stray_characters(shared);
  TreeBuilder builder(shared);
  std::istringstream text(shared->text);
  try {
    YAML::Parser parser(text);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const char* const advice = shared->text.find("// ") == std::string::npos
                                   ? "check indentation, colons, quotes and brackets"
                                   : "check the punctuation; a comment starts with #, not //";
    throw InputError(
        builder.at(error.mark).locate(fmt::format("invalid YAML: {} ({})", error.msg, advice)));
  }
  return builder.take();
}

Setting read_yaml_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 4096> block{};
  while (file && text.size() <= kMostFileBytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (text.size() > kMostFileBytes) {
    throw InputError(fmt::format("{}: too large: a scenario or preset may have at most {} MiB",
                                 path.string(), kMostFileBytes >> 20));
  }
  if (!file.eof()) {
    throw InputError(fmt::format("{}: cannot be read: {}", path.string(),
                                 std::generic_category().message(errno)));
  }
  return read_yaml({.name = path.string(), .folder = path.parent_path(), .text = std::move(text)});
}

Setting read_override(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  Source source{.name = "--set " + assignment, .has_lines = false};
  if (equals == std::string::npos) {
    throw InputError(source.name + ": expected KEY=VALUE, as in --set memcpy.channels=4");
  }
  const std::string text(trim(std::string_view{assignment}.substr(equals + 1)));
  // Other text is taken as it stands, since a path may hold characters that YAML gives a meaning.
  const bool is_yaml = text.empty() || text == "null" || text.find_first_of("[{\"'") == 0;
  source.text = is_yaml ? text : "";
  Setting entry = read_yaml(std::move(source));
  if (!is_yaml) {
    entry.kind = Setting::Kind::kScalar;
    entry.text = text;
  }
  entry.name = trim(std::string_view{assignment}.substr(0, equals));
  return {.kind = Setting::Kind::kMap, .children = {entry}, .origin = entry.origin};
}

}  // namespace wafersim
