// The keys that there are, each with its default.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "study/scenario.hpp"

namespace wafersim {

// A registered kernel with nothing set, on the default machine.
Scenario default_scenario(const std::string& kernel);

// The keys of the machine and of all kernels, each with the words that it takes, if it takes words.
std::map<std::string, std::vector<std::string>> words_by_key();

}  // namespace wafersim
