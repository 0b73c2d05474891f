#include "base/suggest.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.hpp"

namespace wafersim {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

std::string one_of(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) {
      text += i + 1 == names.size() ? " or " : ", ";
    }
    text += names[i];
  }
  return text;
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestName = 100;
  const std::string name = lower_case(typed.substr(0, kLongestName));
  std::size_t least = name.size() < 3 ? 1 : std::max<std::size_t>(2, last_part(name).size() / 3);
  std::vector<std::string> closest;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = std::min(edit_distance(name, candidate),
                                          edit_distance(last_part(name), last_part(candidate)) + 2);
    if (distance < least) {
      least = distance;
      closest.clear();
    }
    if (distance == least) {
      closest.push_back(candidate);
    }
  }
  return closest.empty() ? "" : "did you mean " + one_of(closest) + "?";
}

std::string advice_on(std::string_view typed, const std::vector<std::string>& names) {
  const std::string guess = did_you_mean(typed, names);
  return guess.empty() ? "use " + one_of(names) : guess;
}

}  // namespace wafersim
