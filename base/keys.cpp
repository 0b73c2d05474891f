#include "base/keys.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "base/errors.hpp"
#include "base/suggest.hpp"
#include "base/text.hpp"

namespace wafersim {

Key::Key(std::string name, std::string meaning, Binding binding)
    : name_(std::move(name)), meaning_(std::move(meaning)), binding_(std::move(binding)) {}

Key& Key::range(Value least, Value most) {
  range_.emplace(std::move(least), std::move(most));
  return *this;
}

Key& Key::length(std::size_t least, std::size_t most) {
  length_.emplace(least, most);
  return *this;
}

Key& Key::otherwise(std::string text) {
  otherwise_ = std::move(text);
  return *this;
}

void Key::assign(const Setting& setting) {
  const bool unset = binding_.optional && setting.kind == Setting::Kind::kNull;
  binding_.set(unset ? Value{} : read(setting));
  origin_ = setting.origin;
}

Value Key::read(const Setting& setting) const {
  const auto refusal = [&](const std::string& advice) {
    return InputError(
        setting.origin.locate(fmt::format("{} is {}, but must be {}{}", name_, setting.quote(),
                                          accepts(), advice.empty() ? "" : " (" + advice + ")")));
  };
  const std::optional<Value> parsed = parse_value(setting, binding_.like);
  if (!parsed) {
    throw refusal(type_words(binding_.like).advice);
  }
  if (!binding_.choices.empty()) {
    std::string word = lower_case(setting.text);
    std::ranges::replace(word, '-', '_');
    const auto chosen = std::ranges::find(binding_.choices, word);
    if (chosen == binding_.choices.end()) {
      throw refusal("");
    }
    return *chosen;
  }
  if (!within_bounds(*parsed)) {
    throw refusal("");
  }
  return *parsed;
}

bool Key::within_bounds(const Value& value) const {
  const std::vector<double> numbers = magnitudes(value);
  if (length_ && (numbers.size() < length_->first || numbers.size() > length_->second)) {
    return false;
  }
  if (!range_) {
    return true;
  }
  const double least = magnitudes(range_->first).at(0);
  const double most = magnitudes(range_->second).at(0);
  return std::ranges::all_of(numbers,
                             [&](double number) { return least <= number && number <= most; });
}

std::string Key::value_text() const {
  const Value held = value();
  return std::holds_alternative<std::monostate>(held) ? otherwise_ : to_text(held);
}

std::string Key::accepts() const {
  if (!binding_.choices.empty()) {
    return one_of(binding_.choices);
  }
  std::string text = type_words(binding_.like).noun;
  if (range_) {
    const bool has_items = magnitudes(binding_.like).size() != 1;
    text += fmt::format("{} from {} to {}", has_items ? ", each" : "", to_text(range_->first),
                        to_text(range_->second));
  }
  if (length_) {
    text += fmt::format(", with {} to {} entries", length_->first, length_->second);
  }
  return text;
}

void Keys::add_member(const Family& family, const std::string& name) {
  if (const std::string full_name = family.name + '.' + name; find(full_name) == nullptr) {
    add(full_name.substr(prefix_.size()), family.members->emplace_back(name, Setting{}).second,
        family.meaning);
  }
}

Key* Keys::find(std::string_view name) {
  const auto key = std::ranges::find(keys_, name, &Key::name);
  return key == keys_.end() ? nullptr : &*key;
}

const Key* Keys::find(std::string_view name) const {
  const auto key = std::ranges::find(keys_, name, &Key::name);
  return key == keys_.end() ? nullptr : &*key;
}

Key& Keys::insert(std::string_view name, std::string meaning, Key::Binding binding) {
  std::string full_name = prefix_ + std::string(name);
  if (find(full_name) != nullptr) {
    throw std::logic_error("the key " + full_name + " is declared twice");
  }
  return keys_.emplace_back(std::move(full_name), std::move(meaning), std::move(binding));
}

}  // namespace wafersim
