#include <fmt/format.h>

#include <algorithm>

#include "cli/documents.hpp"
#include "study/manual/declarations.hpp"
#include "study/manual/manual.hpp"
#include "study/presets.hpp"

namespace wafersim {
namespace {

// Bash splits KEY=VALUE into three words. Where nothing matches, it completes file names.
constexpr std::string_view kCompletion = R"bash(# Bash completion for wafersim.
_wafersim() {{
  local word=$2 before=$3 key= words=
  local -A takes=({takes})
  if [[ ${{COMP_WORDS[COMP_CWORD]}} == = ]]; then
    key=${{COMP_WORDS[COMP_CWORD - 1]}} word=
  elif [[ $before == = ]]; then
    key=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  if [[ $key ]]; then
    words=${{takes[$key]}}
  elif ((COMP_CWORD == 1)); then
    words='{commands} --help --version'
  else
    case "${{COMP_WORDS[1]}} $before $word" in
{cases}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  [[ ${{COMPREPLY[0]}} != *= ]] || compopt -o nospace
}}
complete -o default -F _wafersim wafersim
)bash";

std::string completion_case(const std::string& pattern, const std::string& words) {
  return fmt::format("      {}) words='{}' ;;\n", pattern, words);
}

// `keys` is the text that completes a KEY=VALUE.
std::string option_cases(const CLI::App& command, const std::string& keys) {
  std::string cases;
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional()) {
      continue;
    }
    names.push_back(option->get_name());
    const std::string pattern = fmt::format("'{} {} '*", command.get_name(), names.back());
    if (std::string type = option->get_type_name(); type.starts_with("KEY=")) {
      cases += completion_case(pattern, keys);
    } else if (type.find('|') != std::string::npos) {
      std::ranges::replace(type, '|', ' ');
      cases += completion_case(pattern, type);
    }
  }
  return cases + completion_case(fmt::format("'{} '*' -'*", command.get_name()),
                                 fmt::to_string(fmt::join(names, " ")));
}

}  // namespace

std::string bash_completion(const CLI::App& app) {
  std::vector<std::string> keys;
  std::string takes;
  for (const auto& [key, words] : words_by_key()) {
    keys.push_back(key);
    takes += words.empty() ? "" : fmt::format("\n    [{}]='{}'", key, fmt::join(words, " "));
  }
  std::vector<std::string> commands;
  std::string cases;
  for (const CLI::App* command : listed_commands(app)) {
    commands.push_back(command->get_name());
    cases += option_cases(*command, fmt::format("{}=", fmt::join(keys, "= ")));
  }
  const std::string kernels = fmt::to_string(fmt::join(kernel_names(), " "));
  cases +=
      completion_case("'init '*", fmt::format("{} {}", kernels, fmt::join(example_names(), " ")));
  cases += completion_case(
      "'describe '*",
      fmt::format("{} {} {}", kernels, fmt::join(preset_names(), " "), fmt::join(keys, " ")));
  return fmt::format(kCompletion, fmt::arg("takes", takes),
                     fmt::arg("commands", fmt::join(commands, " ")), fmt::arg("cases", cases));
}

}  // namespace wafersim
