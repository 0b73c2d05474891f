#include "study/provenance.hpp"

#include <fmt/core.h>

#include <sstream>

#include "base/keys.hpp"
#include "base/text.hpp"

namespace wafersim {

std::string source_of(const Key& key) {
  const std::optional<Origin>& origin = key.origin();
  if (!origin) {
    return "default";
  }
  std::istringstream lines(origin->source->text);
  std::string line;
  for (int number = 0; number < origin->line; ++number) {
    std::getline(lines, line);
  }
  const std::size_t comment = line.find(" #");
  return comment == std::string::npos ? fmt::format("{}:{}", origin->source->name, origin->line)
                                      : std::string(trim(line.substr(comment + 2)));
}

bool is_assumed(const Key& key) { return lower_case(source_of(key)).starts_with("assum"); }

bool is_fitted(const Key& key) { return lower_case(source_of(key)).starts_with("fitted"); }

}  // namespace wafersim
