#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "cli/documents.hpp"
#include "kernels/kernel.hpp"

namespace wafersim {
namespace {

constexpr std::string_view kManPage = R"(.TH WAFERSIM 1 "" "wafersim {version}"
.SH NAME
wafersim \- simulate a wafer-scale engine
.SH SYNOPSIS
.B wafersim
.I command
.RI [ options ]
.SH DESCRIPTION
{description}
A scenario is a YAML file that names a machine and a kernel, and sets any of their keys.
.SH COMMANDS
{commands}.SH KERNELS
{kernels}.SH EXIT STATUS
{footer}
.SH EXAMPLES
.nf
wafersim init bandwidth_test > study.yaml
wafersim run study.yaml \-\-set machine=cs3
wafersim sweep study.yaml \-\-out results
.fi
.SH FILES
Under the prefix of the installation, which is /usr for the Debian package:
.TP
.I share/wafersim
Example scenarios, the text of the built-in presets, and a JSON schema for editors.
.TP
.I share/doc/wafersim
The manual.
)";

std::string roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "'", "\\(aq");
  return "\\&" + text;
}

std::string man_entry(const std::string& term, const std::string& meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(meaning));
}

std::string man_section(const CLI::App& command) {
  std::string text =
      fmt::format(".SS wafersim {}\n{}.\n", command.get_name(), roff(command.get_description()));
  for (const CLI::Option* option : command.get_options()) {
    if (option != command.get_help_ptr()) {
      const std::string name = option->get_positional() ? "" : option->get_name(false, true) + ' ';
      text += man_entry(name + option->get_type_name(), option->get_description());
    }
  }
  return text;
}

}  // namespace

std::string man_page(const CLI::App& app) {
  std::string commands;
  for (const CLI::App* command : listed_commands(app)) {
    commands += man_section(*command);
  }
  std::string kernels;
  for (const auto& [name, type] : kernel_types()) {
    kernels += man_entry(name, type.summary);
  }
  return fmt::format(kManPage, fmt::arg("version", WAFERSIM_VERSION),
                     fmt::arg("description", roff(app.get_description())),
                     fmt::arg("commands", commands), fmt::arg("kernels", kernels),
                     fmt::arg("footer", roff(app.get_footer())));
}

}  // namespace wafersim
