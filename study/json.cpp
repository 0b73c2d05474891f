#include "study/json.hpp"

#include <nlohmann/json.hpp>
#include <variant>

#include "base/quantity.hpp"

namespace wafersim {
namespace {

using Json = nlohmann::ordered_json;

// Text becomes a number only where that reads back as the same text.
Json json_of_tree(const Setting& tree) {
  if (tree.kind == Setting::Kind::kNull) {
    return {};
  }
  if (tree.kind == Setting::Kind::kScalar) {
    const auto number = parse_integer(tree.text);
    return number && std::to_string(*number) == tree.text ? Json(*number) : Json(tree.text);
  }
  Json json = tree.kind == Setting::Kind::kMap ? Json::object() : Json::array();
  for (const Setting& child : tree.children) {
    (json.is_object() ? json[child.name] : json.emplace_back()) = json_of_tree(child);
  }
  return json;
}

}  // namespace

Json value_json(const Value& value) {
  return std::visit(
      []<class Type>(const Type& held) {
        if constexpr (std::is_same_v<Type, std::monostate>) {
          return Json{};
        } else if constexpr (std::is_same_v<Type, Setting>) {
          return json_of_tree(held);
        } else {
          return Json(held);
        }
      },
      to_plain(value));
}

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace wafersim
