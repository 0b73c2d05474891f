// Scenario keys. Each is declared once and bound to the field that holds its value; checking,
// `describe` and the resolved scenario all come from that declaration.
//
//   keys.add("width", width_, "PEs from west to east").range(1, 16384);
//   keys.choice("direction", direction_, {{"h2d", kH2d}, {"d2h", kD2h}}, "which way to copy");
//   keys.add("nonblock", optional_bool_, "whether calls return at once").otherwise("true for h2d");
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/setting.hpp"
#include "base/value.hpp"

namespace wafersim {

class Key {
 public:
  // The field behind a key.
  struct Binding {
    // Any value of the field's type.
    Value like;
    bool optional = false;
    std::vector<std::string> choices;
    std::function<Value()> get;
    std::function<void(const Value&)> set;
  };

  Key(std::string name, std::string meaning, Binding binding);

  // Inclusive bounds on the value, or on each item of a pair or list.
  Key& range(Value least, Value most);
  // Inclusive bounds on the number of items in a list.
  Key& length(std::size_t least, std::size_t most);
  // Says in words what applies while an optional field is unset.
  Key& otherwise(std::string text);

  // Checks `setting` and stores it in the field. Throws InputError.
  void assign(const Setting& setting);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& meaning() const { return meaning_; }
  [[nodiscard]] Value value() const { return binding_.get(); }
  // The value, or the words given to otherwise() while it is unset.
  [[nodiscard]] std::string value_text() const;
  // What would work, as in "a whole number from 1 to 16".
  [[nodiscard]] std::string accepts() const;
  [[nodiscard]] const Binding& binding() const { return binding_; }
  [[nodiscard]] const std::optional<std::pair<Value, Value>>& bounds() const { return range_; }
  // Where the value was last assigned; empty while it is the default.
  [[nodiscard]] const std::optional<Origin>& origin() const { return origin_; }

 private:
  [[nodiscard]] Value read(const Setting& setting) const;
  [[nodiscard]] bool within_bounds(const Value& value) const;

  std::string name_;
  std::string meaning_;
  Binding binding_;
  std::optional<std::pair<Value, Value>> range_;
  std::optional<std::pair<std::size_t, std::size_t>> length_;
  std::string otherwise_ = "unset";
  std::optional<Origin> origin_;
};

class Keys {
  template <class Field>
  struct Unwrap {
    using Type = Field;
  };
  template <class Inner>
  struct Unwrap<std::optional<Inner>> {
    using Type = Inner;
  };
  template <class Field>
  using TypeOf = typename Unwrap<Field>::Type;
  template <class Field>
  static constexpr bool kIsOptional = !std::is_same_v<Field, TypeOf<Field>>;

 public:
  // The names and values of a section whose keys the user names, in the order written.
  using Members = std::deque<std::pair<std::string, Setting>>;
  struct Family {
    std::string name;
    std::string meaning;
    Members* members;
  };

  // Every name declared here gets `prefix` in front.
  explicit Keys(std::string prefix = "") : prefix_(std::move(prefix)) {}

  // `field` has one of the types of Value, or is an optional of one, and must outlive the key. Its
  // present value is the default. A dot in `name` nests.
  template <class Field>
  Key& add(std::string_view name, Field& field, std::string meaning) {
    using Type = TypeOf<Field>;
    return insert(name, std::move(meaning),
                  bind(
                      field, Type{}, [](const Type& typed) { return Value{typed}; },
                      [](const Value& value) { return std::get<Type>(value); }));
  }

  // A key that takes one of several lower-case names. Users may write them in any case.
  template <class Field>
  Key& choice(std::string_view name, Field& field,
              const std::vector<std::pair<std::string, TypeOf<Field>>>& options,
              std::string meaning) {
    using Option = std::pair<std::string, TypeOf<Field>>;
    Key::Binding binding = bind(
        field, std::string{},
        [options](TypeOf<Field> typed) {
          return Value{std::ranges::find(options, typed, &Option::second)->first};
        },
        [options](const Value& value) {
          return std::ranges::find(options, std::get<std::string>(value), &Option::first)->second;
        });
    for (const Option& option : options) {
      binding.choices.push_back(option.first);
    }
    return insert(name, std::move(meaning), std::move(binding));
  }

  void add_family(std::string_view name, Members& members, std::string meaning) {
    families_.push_back({prefix_ + std::string(name), std::move(meaning), &members});
  }
  // Makes `name` a key of `family`, unless it is one.
  void add_member(const Family& family, const std::string& name);
  [[nodiscard]] const std::vector<Family>& families() const { return families_; }

  // By full name, prefix included. Null if there is no such key.
  [[nodiscard]] Key* find(std::string_view name);
  [[nodiscard]] const Key* find(std::string_view name) const;
  // In the order of declaration.
  [[nodiscard]] const std::deque<Key>& all() const { return keys_; }

 private:
  template <class Field, class ToValue, class FromValue>
  static Key::Binding bind(Field& field, const Value& like, const ToValue& to_value,
                           const FromValue& from_value) {
    const auto get = [&field, to_value] {
      if constexpr (kIsOptional<Field>) {
        return field ? to_value(*field) : Value{};
      } else {
        return to_value(field);
      }
    };
    const auto set = [&field, from_value](const Value& value) {
      field = std::holds_alternative<std::monostate>(value) ? Field{} : Field{from_value(value)};
    };
    return {.like = like, .optional = kIsOptional<Field>, .choices = {}, .get = get, .set = set};
  }

  Key& insert(std::string_view name, std::string meaning, Key::Binding binding);

  std::string prefix_;
  std::deque<Key> keys_;
  std::vector<Family> families_;
};

}  // namespace wafersim
