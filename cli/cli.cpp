#include "cli/cli.hpp"

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <new>
#include <sstream>
#include <systemc>

#include "base/errors.hpp"
#include "cli/commands.hpp"
#include "study/output.hpp"

namespace wafersim {
namespace {

// SystemC's notes and warnings are about its own use, which a user cannot act on. Its errors
// become ordinary exceptions.
void handle_systemc_report(const sc_core::sc_report& report,
                           const sc_core::sc_actions& /*actions*/) {
  if (report.get_severity() >= sc_core::SC_ERROR) {
    throw std::runtime_error(report.what());
  }
}

ExitStatus dispatch(int argc, const char* const* argv) {
  CLI::App app{"A discrete-event simulator of a wafer-scale engine and its host link.", "wafersim"};
  app.set_version_flag("--version", "wafersim " WAFERSIM_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 ok, 1 wrong result or fault, 2 bad input or unwritable output, 3 deadlock,\n"
      "4 a limits.* key reached.");

  RunOptions run_options;
  CLI::App* run = app.add_subcommand("run", "Simulate one scenario");
  run->add_option("scenario", run_options.scenario, "A YAML scenario")
      ->required()
      ->type_name("FILE");
  // Collected one by one, since CLI11 would split a value in brackets into several.
  run->add_option("--set", "Give a key this value, whatever the scenario says; may be repeated")
      ->type_name("KEY=VALUE")
      ->take_all()
      ->each([&](const std::string& assignment) { run_options.overrides.push_back(assignment); });
  run->add_flag("--json", run_options.json, "Print the result as JSON");
  run->add_option("--out", run_options.out, "Also write result.json into this folder")
      ->type_name("DIR");

  std::string topic;
  CLI::App* describe = app.add_subcommand("describe", "Explain kernels, machines and keys");
  describe->add_option("topic", topic, "What to explain; without it, an overview")
      ->type_name("KERNEL|MACHINE|KEY");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    print_output(answer.view());
    return ExitStatus::kOk;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + " (see wafersim --help)");
  }

  if (run->parsed()) {
    return run_command(run_options);
  }
  if (describe->parsed()) {
    return describe_command(topic);
  }
  throw InputError("a command is needed\n\n" + app.help());
}

ExitStatus complain(ExitStatus status, std::string_view message, std::string_view detail = "") {
  std::cerr << message << detail << '\n';
  return status;
}

ExitStatus dispatch_and_report(int argc, const char* const* argv) {
  try {
    return dispatch(argc, argv);
  } catch (const InputError& error) {
    return complain(ExitStatus::kBadInput, error.what());
  } catch (const OutputError& error) {
    return complain(ExitStatus::kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return complain(ExitStatus::kBadInput,
                    "out of memory; use fewer PEs or less data, or give wafersim more memory");
  } catch (const std::exception& error) {
    return complain(ExitStatus::kFailed, "internal error in wafersim: ", error.what());
  }
}

}  // namespace

void run_cli(int argc, const char* const* argv) {
  // A closed pipe or a file size limit then fails the write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sc_core::sc_report_handler::set_handler(handle_systemc_report);
  std::_Exit(static_cast<int>(dispatch_and_report(argc, argv)));
}

}  // namespace wafersim
