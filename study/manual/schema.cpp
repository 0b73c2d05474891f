#include <fmt/format.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "study/json.hpp"
#include "study/layers.hpp"
#include "study/manual/declarations.hpp"
#include "study/manual/manual.hpp"
#include "study/presets.hpp"

namespace wafersim {
namespace {

using Schema = nlohmann::ordered_json;

// Editors offer the words, and the pattern accepts them in any case.
Schema words_schema(const std::vector<std::string>& words) {
  std::string pattern;
  for (const char letter : fmt::to_string(fmt::join(words, "|"))) {
    const auto capital = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    const char other = letter == '_' ? '-' : capital;
    pattern += other == letter ? std::string{letter} : fmt::format("[{}{}]", letter, other);
  }
  return {{"anyOf", {{{"enum", words}}, {{"type", "string"}, {"pattern", "^(" + pattern + ")$"}}}}};
}

// Text is allowed wherever wafersim reads forms that YAML does not, such as 1_000 and 12x7.
Schema type_schema(const Key& key) {
  const Key::Binding& binding = key.binding();
  if (!binding.choices.empty()) {
    Schema schema = words_schema(binding.choices);
    if (binding.optional) {
      schema["anyOf"].push_back({{"type", "null"}});
    }
    return schema;
  }
  if (std::holds_alternative<Setting>(binding.like)) {
    return Schema::object();
  }
  const Schema like = value_json(binding.like);
  Schema schema{{"type", Schema::array({"string", "number"})}};
  if (like.is_boolean() || like.is_array()) {
    schema["type"].push_back(like.type_name());
  }
  if (binding.optional) {
    schema["type"].push_back("null");
  }
  if (like.is_number() && key.bounds()) {
    schema["minimum"] = value_json(key.bounds()->first);
    schema["maximum"] = value_json(key.bounds()->second);
  }
  return schema;
}

Schema empty_section() {
  return {{"type", Schema::array({"object", "null"})},
          {"properties", Schema::object()},
          {"additionalProperties", false}};
}

// Any dot of a name may be written as a dot or as a nested section.
void add_property(Schema& section, const std::string& name, const Schema& property) {
  section["properties"][name] = property;
  for (auto dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    Schema& inner = section["properties"][name.substr(0, dot)];
    if (inner.is_null()) {
      inner = empty_section();
    }
    add_property(inner, name.substr(dot + 1), property);
  }
}

Schema section_schema(const Keys& keys, std::string_view prefix) {
  Schema section = empty_section();
  for (const Key& key : keys.all()) {
    Schema property{{"description", fmt::format("{}; {}; default: {}", key.meaning(), key.accepts(),
                                                key.value_text())}};
    property.update(type_schema(key));
    add_property(section, key.name().substr(prefix.size()), property);
  }
  for (const Keys::Family& family : keys.families()) {
    const std::string name = family.name.substr(prefix.size());
    add_property(section, name, {{"description", family.meaning}});
    section["patternProperties"]["^" + name + "\\."] = true;
  }
  return section;
}

Schema kernel_schema() {
  Schema schema{{"type", "object"}, {"properties", {{"name", words_schema(kernel_names())}}}};
  for (const auto& [name, type] : kernel_types()) {
    Schema parameters = section_schema(default_scenario(name).kernel_keys(), "kernel.");
    parameters["properties"]["name"] = {{"description", type.summary}};
    const Schema chosen{{"properties", {{"name", words_schema({name})}}},
                        {"required", Schema::array({"name"})}};
    schema["allOf"].push_back({{"if", chosen}, {"then", parameters}});
  }
  return schema;
}

}  // namespace

std::string scenario_schema() {
  Schema schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "wafersim scenario"}};
  schema.update(section_schema(Scenario(kRootPreset).machine_keys(), ""));
  add_property(schema, std::string(kMachineKey),
               {{"description", "a built-in preset, or the path of your own"},
                {"type", "string"},
                {"examples", preset_names()}});
  add_property(schema, "kernel", kernel_schema());
  add_property(schema, std::string(kSweepKey),
               {{"description", "keys, each with the values or ranges that `sweep` runs"},
                {"type", Schema::array({"object", "null"})}});
  schema["patternProperties"] = {{"^x-", true}, {"^kernel\\.", true}};
  return json_text(schema);
}

}  // namespace wafersim
