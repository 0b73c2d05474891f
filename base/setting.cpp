#include "base/setting.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"

namespace wafersim {

Origin Origin::of_argument(std::string name) {
  return {std::make_shared<const Source>(Source{.name = std::move(name), .has_lines = false})};
}

std::string Origin::place() const {
  return source->has_lines && line > 0 ? fmt::format("{}:{}", source->name, line) : source->name;
}

std::string Origin::locate(const std::string& message) const { return place() + ": " + message; }

bool Setting::operator==(const Setting& other) const {
  return kind == other.kind && name == other.name && text == other.text &&
         children == other.children;
}

std::string Setting::flow_text() const {
  if (kind == Kind::kNull || kind == Kind::kScalar) {
    return kind == Kind::kNull ? "null" : text;
  }
  std::vector<std::string> items(children.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = (kind == Kind::kMap ? children[i].name + ": " : "") + children[i].flow_text();
  }
  return kind == Kind::kMap ? fmt::format("{{{}}}", fmt::join(items, ", "))
                            : fmt::format("[{}]", fmt::join(items, ", "));
}

std::string Setting::quote() const {
  if (kind == Kind::kMap) {
    return "a map";
  }
  if (kind != Kind::kList && text.empty()) {
    return "empty";
  }
  return excerpt(flow_text());
}

}  // namespace wafersim
