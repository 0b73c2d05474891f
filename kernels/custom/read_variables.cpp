#include <set>

#include "kernels/custom/read.hpp"

namespace wafersim::custom {
namespace {

// Variables may use each other in any order, since tools that rewrite a file often sort its keys.
class VariableReader {
 public:
  VariableReader(const Keys::Members& section, Size size)
      : values_{{"width", size.width}, {"height", size.height}} {
    for (const auto& [name, setting] : section) {
      const Node node(setting, "kernel.vars." + name, values_);
      if (values_.contains(name)) {
        throw node.place().error("has the name of a built-in variable; choose another");
      }
      nodes_.emplace(name, node);
    }
  }

  Variables read() {
    for (const auto& [name, node] : nodes_) {
      resolve(name);
    }
    return values_;
  }

 private:
  void resolve(std::string_view name) {
    const auto found = nodes_.find(name);
    if (found == nodes_.end() || values_.contains(name)) {
      return;
    }
    const Node& node = found->second;
    if (!started_.insert(name).second) {
      throw node.refusal("that depends on its own value; give one variable of the cycle a number");
    }
    for (const std::string_view other : variables_in(node.text())) {
      resolve(other);
    }
    values_.emplace(name, node.integer());
  }

  Variables values_;
  std::map<std::string_view, Node> nodes_;
  std::set<std::string_view> started_;
};

}  // namespace

Variables read_variables(const Keys::Members& section, Size size) {
  return VariableReader(section, size).read();
}

}  // namespace wafersim::custom
