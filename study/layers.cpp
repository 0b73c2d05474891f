#include "study/layers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/quantity.hpp"
#include "base/suggest.hpp"

namespace wafersim {
namespace {

const Setting* find_in(const Setting& map, std::string_view name) {
  for (const Setting& entry : map.children) {
    if (entry.name == name) {
      return &entry;
    }
    if (name.starts_with(entry.name + '.')) {
      if (const Setting* found = find_in(entry, name.substr(entry.name.size() + 1))) {
        return found;
      }
    }
  }
  return nullptr;
}

// The keys and sections directly under `prefix`, which is empty or ends in a dot.
std::vector<std::string> members(const std::string& prefix, const std::vector<std::string>& known) {
  std::vector<std::string> names;
  for (const std::string& key : known) {
    if (key.starts_with(prefix)) {
      const std::string member = key.substr(0, key.find('.', prefix.size())).substr(prefix.size());
      if (std::ranges::find(names, member) == names.end()) {
        names.push_back(member);
      }
    }
  }
  return names;
}

void collect(const Setting& map, const std::string& prefix, const std::vector<std::string>& known,
             std::vector<Entry>& entries) {
  for (const Setting& setting : map.children) {
    const std::string name = prefix + setting.name;
    if (std::ranges::find(known, name) != known.end()) {
      const auto earlier = std::ranges::find(entries, name, &Entry::name);
      if (earlier != entries.end()) {
        throw InputError(
            setting.origin.locate(fmt::format("duplicate key {}: line {} has it too; keep one",
                                              name, earlier->setting->origin.line)));
      }
      entries.push_back({.name = name, .setting = &setting});
    } else if (const auto inside = members(name + '.', known); !inside.empty()) {
      if (setting.kind != Setting::Kind::kMap && setting.kind != Setting::Kind::kNull) {
        throw InputError(setting.origin.locate(
            fmt::format("{} is {}, but must be a section of `key: value` lines, with keys from {}",
                        name, setting.quote(), one_of(inside))));
      }
      collect(setting, name + '.', known, entries);
    } else if (!name.starts_with("x-")) {
      // Top-level `x-` keys are free, as a home for anchors.
      throw InputError(setting.origin.locate(unknown_key(name, known)));
    }
  }
}

void collect_members(const Setting& map, const std::string& prefix, const std::string& section,
                     bool dotted_too, std::vector<Setting>& found) {
  for (const Setting& entry : map.children) {
    const std::string name = prefix + entry.name;
    if (name == section) {
      if (entry.kind != Setting::Kind::kMap && entry.kind != Setting::Kind::kNull) {
        throw InputError(entry.origin.locate(
            fmt::format("{} is {}, but must be a map, as in {{n: 64}}", name, entry.quote())));
      }
      found.insert(found.end(), entry.children.begin(), entry.children.end());
    } else if (section.starts_with(name + '.')) {
      collect_members(entry, name + '.', section, dotted_too, found);
    } else if (dotted_too && name.starts_with(section + '.')) {
      found.emplace_back(entry).name = name.substr(section.size() + 1);
    }
  }
}

}  // namespace

const Setting* find_setting(std::span<const Setting> layers, std::string_view name) {
  for (std::size_t i = layers.size(); i > 0; --i) {
    if (const Setting* found = find_in(layers[i - 1], name)) {
      return found;
    }
  }
  return nullptr;
}

std::vector<Setting> members_of(const Setting& layer, const std::string& section, bool dotted_too) {
  std::vector<Setting> found;
  collect_members(layer, "", section, dotted_too, found);
  return found;
}

std::vector<Entry> flatten(const Setting& layer, const std::vector<std::string>& known) {
  if (layer.kind != Setting::Kind::kMap && layer.kind != Setting::Kind::kNull) {
    throw InputError(layer.origin.locate(
        "expected `key: value` lines, with a space after each colon, but found " + layer.quote()));
  }
  std::vector<Entry> entries;
  collect(layer, "", known, entries);
  return entries;
}

std::string unknown_key(const std::string& name, const std::vector<std::string>& known) {
  if (name.find(':') != std::string::npos) {
    return fmt::format("unknown key {}; a key's colon needs a space after it", name);
  }
  std::string section = name.substr(0, name.rfind('.') + 1);
  if (parse_integer(name.substr(section.size()))) {
    return fmt::format(
        "unknown key {}; inside {{...}} a comma ends the value, so write a pair as [12, 7] or 12x7",
        name);
  }
  if (members(section, known).empty()) {
    section.clear();
  }
  const std::vector<std::string> neighbors = members(section, known);
  std::vector<std::string> candidates = known;
  for (const std::string& neighbor : neighbors) {
    if (std::ranges::find(known, section + neighbor) == known.end()) {
      candidates.push_back(section + neighbor);
    }
  }
  const std::string guess = did_you_mean(name, candidates);
  return fmt::format("unknown key {}; {}", name,
                     guess.empty() ? "here you can set " + one_of(neighbors) : guess);
}

}  // namespace wafersim
