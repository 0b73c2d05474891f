#include "kernels/custom/node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/suggest.hpp"

namespace wafersim::custom {

InputError Node::refusal(const std::string& but) const {
  return place().error(fmt::format("is {}, but {}", setting_->quote(), but));
}

std::vector<Node> Node::items(std::string_view example) const {
  if (!is(Setting::Kind::kList) && !is(Setting::Kind::kNull)) {
    throw refusal(fmt::format("must be a list, as in {}", example));
  }
  std::vector<Node> nodes;
  nodes.reserve(setting_->children.size());
  for (const Setting& item : setting_->children) {
    nodes.emplace_back(item, fmt::format("{}[{}]", key_, nodes.size()), *variables_);
  }
  return nodes;
}

std::vector<Node> Node::entries(std::string_view example) const {
  if (!is(Setting::Kind::kMap) && !is(Setting::Kind::kNull)) {
    throw refusal(fmt::format("must be a map, as in {}", example));
  }
  std::vector<Node> nodes;
  nodes.reserve(setting_->children.size());
  for (const Setting& entry : setting_->children) {
    nodes.push_back(child(entry));
  }
  return nodes;
}

void Node::allow(const std::vector<std::string>& names, std::string_view example) const {
  for (const Node& entry : entries(example)) {
    if (std::ranges::find(names, entry.name()) == names.end()) {
      const bool runs_on = entry.name().find(':') != std::string::npos;
      throw InputError(entry.setting_->origin.locate(
          fmt::format("unknown key {}; {}", entry.key_,
                      runs_on ? "put a space after the colon" : advice_on(entry.name(), names))));
    }
  }
}

std::optional<Node> Node::find(std::string_view name) const {
  const auto found = std::ranges::find(setting_->children, name, &Setting::name);
  return found != setting_->children.end() ? std::optional{child(*found)} : std::nullopt;
}

Node Node::need(std::string_view name, std::string_view example) const {
  if (std::optional<Node> entry = find(name)) {
    return *std::move(entry);
  }
  throw place().error(fmt::format("needs `{}`, as in {}", name, example));
}

Node Node::step(const std::vector<std::string>& names, std::string_view example) const {
  const bool bare = is(Setting::Kind::kScalar);
  if (!bare && (!is(Setting::Kind::kMap) || setting_->children.size() != 1)) {
    throw refusal(
        fmt::format("must be one step, as in `- {}`; start each step with a dash, and "
                    "indent its arguments beyond its name",
                    example));
  }
  const auto no_arguments =
      std::make_shared<const Setting>(Setting{.name = text(), .origin = setting_->origin});
  Node arguments = child(bare ? *no_arguments : setting_->children.front());
  arguments.owned_ = no_arguments;
  if (std::ranges::find(names, arguments.name()) == names.end()) {
    throw place().error(fmt::format("is {}, which is no step here; {}", arguments.name(),
                                    advice_on(arguments.name(), names)));
  }
  return arguments;
}

std::int64_t Node::integer_in(std::string_view part) const {
  try {
    return evaluate(part, *variables_);
  } catch (const InputError& reason) {
    throw refusal(reason.what());
  }
}

std::int64_t Node::integer(std::int64_t least, std::int64_t most) const {
  const std::int64_t value = integer();
  if (value < least || value > most) {
    throw place().error(fmt::format("is {}{}, but must be from {} to {}", setting_->quote(),
                                    parse_integer(text()) ? "" : fmt::format(" = {}", value), least,
                                    most));
  }
  return value;
}

Cycles Node::cycles(Cycles most) const {
  const std::optional<Cycles> plain = parse_cycles(text());
  return plain && Cycles{} <= *plain && *plain <= most ? *plain : Cycles{integer(0, most.count())};
}

Seconds Node::time(Seconds most) const {
  Seconds value;
  Keys().add(key_, value, "").range(Seconds{0}, most).assign(*setting_);
  return value;
}

bool Node::flag(std::string_view name) const {
  bool value = false;
  if (const std::optional<Node> entry = find(name)) {
    Keys().add(entry->key_, value, "").assign(*entry->setting_);
  }
  return value;
}

}  // namespace wafersim::custom
