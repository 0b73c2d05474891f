// The man page and the bash completion, made from the declarations of the commands and the keys.
#pragma once

#include <CLI/App.hpp>
#include <string>
#include <vector>

namespace wafersim {

// All but those that are hidden from --help.
inline std::vector<const CLI::App*> listed_commands(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::string man_page(const CLI::App& app);
std::string bash_completion(const CLI::App& app);

}  // namespace wafersim
