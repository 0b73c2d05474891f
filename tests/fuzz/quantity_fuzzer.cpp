// Reads the input as every type of single value, and reads back what is then written.
#include "base/value.hpp"
#include "fuzzer.hpp"

void wafersim::try_input(const std::string& text) {
  const auto read = [](const std::string& written, const Value& like) {
    return parse_value({.kind = Setting::Kind::kScalar, .text = written}, like);
  };
  for (const Value& like : std::initializer_list<Value>{0, std::int64_t{}, 0.0, false, Cycles{},
                                                        Bytes{}, Seconds{}, Hertz{}, BitRate{}}) {
    if (const std::optional<Value> value = read(text, like)) {
      demand_that(read(to_text(*value), like) == value, "what is written reads back the same");
    }
  }
  read(text, Size{});
  read(text, std::vector<int>{});
}
