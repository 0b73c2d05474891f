// One node of a workload's YAML, with typed access. Every refusal is an InputError that starts with
// the node's file, line and key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/keys.hpp"
#include "kernels/custom/expression.hpp"

namespace wafersim::custom {

// Where something was written.
struct Place {
  Origin origin;
  std::string key;

  [[nodiscard]] std::string says(const std::string& complaint) const {
    return origin.locate(key + " " + complaint);
  }
  [[nodiscard]] InputError error(const std::string& complaint) const {
    return InputError(says(complaint));
  }
};

class Node {
 public:
  // `setting` and `variables` must outlive it.
  Node(const Setting& setting, std::string key, const Variables& variables)
      : setting_(&setting), key_(std::move(key)), variables_(&variables) {}

  [[nodiscard]] const std::string& name() const { return setting_->name; }
  [[nodiscard]] const std::string& text() const { return setting_->text; }
  [[nodiscard]] bool is(Setting::Kind kind) const { return setting_->kind == kind; }
  [[nodiscard]] Place place() const { return {setting_->origin, key_}; }
  // "KEY is VALUE, but ...".
  [[nodiscard]] InputError refusal(const std::string& but) const;

  // The children of a list or of a map, or none if the node is empty. `example` shows a good one.
  [[nodiscard]] std::vector<Node> items(std::string_view example) const;
  [[nodiscard]] std::vector<Node> entries(std::string_view example) const;

  // Checks that it is empty, or a map with keys among `names`.
  void allow(const std::vector<std::string>& names, std::string_view example) const;
  [[nodiscard]] std::optional<Node> find(std::string_view name) const;
  [[nodiscard]] Node need(std::string_view name, std::string_view example) const;
  // A step is a bare name among `names`, or a map from one to its arguments. Returns the arguments,
  // named after the step.
  [[nodiscard]] Node step(const std::vector<std::string>& names, std::string_view example) const;

  [[nodiscard]] std::int64_t integer() const { return integer_in(text()); }
  [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
  // Evaluates a part of the node's text.
  [[nodiscard]] std::int64_t integer_in(std::string_view part) const;
  [[nodiscard]] Cycles cycles(Cycles most) const;
  [[nodiscard]] Seconds time(Seconds most) const;
  // The entry `name`, which is false if left out.
  [[nodiscard]] bool flag(std::string_view name) const;

  template <class Choice>
  [[nodiscard]] Choice choice(const std::vector<std::pair<std::string, Choice>>& options) const {
    Choice chosen = options.front().second;
    Keys().choice(key_, chosen, options, "").assign(*setting_);
    return chosen;
  }

 private:
  [[nodiscard]] Node child(const Setting& setting) const {
    return {setting, key_ + '.' + setting.name, *variables_};
  }

  const Setting* setting_;
  std::string key_;
  const Variables* variables_;
  // Behind setting_ for the arguments of a bare step.
  std::shared_ptr<const Setting> owned_;
};

}  // namespace wafersim::custom
