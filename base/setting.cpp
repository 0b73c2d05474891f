#include "base/setting.hpp"

#include <fmt/format.h>

namespace wafersim {

std::string Origin::locate(const std::string& message) const {
  if (source->has_lines && line > 0) {
    return fmt::format("{}:{}: {}", source->name, line, message);
  }
  return fmt::format("{}: {}", source->name, message);
}

std::string Setting::quote() const {
  if (kind == Kind::kMap) {
    return "a map";
  }
  if (kind != Kind::kList && text.empty()) {
    return "empty";
  }
  std::string whole = text;
  if (kind == Kind::kList) {
    std::vector<std::string> items(children.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      items[i] = children[i].quote();
    }
    whole = fmt::format("[{}]", fmt::join(items, ", "));
  }
  const std::string start = fmt::format("{:.80}", whole);
  return start == whole ? whole : start + "...";
}

}  // namespace wafersim
