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
#include "cli/documents.hpp"
#include "cli/study_commands.hpp"
#include "study/manual/manual.hpp"
#include "study/output.hpp"
#include "study/runner/slurm_batch.hpp"

namespace wafersim {
namespace {

// SystemC's notes and warnings are about its own use, which a user cannot act on. Its errors
// become ordinary exceptions.
void handle_systemc_report(const sc_core::sc_report& report,
                           const sc_core::sc_actions& /*actions*/) {
  // It reports a thread that has no stack, or that has thrown, by text alone.
  if (std::string_view{report.get_msg_type()} == sc_core::SC_ID_STACK_SETUP_FAILED_ ||
      std::string_view{report.get_msg()} == std::bad_alloc().what()) {
    throw std::bad_alloc();
  }
  if (report.get_severity() >= sc_core::SC_ERROR) {
    throw std::runtime_error(report.what());
  }
}

// Values are collected one by one, since CLI11 would split one in brackets into several.
CLI::Option* add_repeated(CLI::App& command, const std::string& name,
                          std::vector<std::string>& values, const std::string& meaning) {
  return command.add_option(name)
      ->description(meaning + "; may be repeated")
      ->take_all()
      ->each([&values](const std::string& value) { values.push_back(value); });
}

void add_scenario(CLI::App& command, ScenarioOptions& options) {
  command.add_option("scenario", options.scenario, "A YAML scenario")
      ->required()
      ->type_name("FILE");
  add_repeated(command, "--set", options.overrides,
               "Give a key this value, whatever the scenario says")
      ->type_name("KEY=VALUE");
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print the result as JSON");
}

void add_runner_options(CLI::App& command, RunnerOptions& options) {
  command.add_option("-j,--jobs", options.jobs, "Points at a time; default: one for each core")
      ->type_name("N");
  command
      .add_option("--timeout", options.timeout,
                  "Wall time for each point, or 0 for no limit; default: 3600")
      ->type_name("SECONDS");
  command
      .add_option("--memory", options.memory,
                  "Memory for all points together; default: 90% of what is free")
      ->type_name("SIZE");
}

void add_trace_options(CLI::App& command, TraceOptions& options) {
  CLI::Option* trace =
      add_repeated(command, "--trace", options.formats,
                   "Write trace.json or trace.vcd, under --out or else in the working folder")
          ->type_name("perfetto|vcd");
  command
      .add_option("--trace-region", options.region,
                  "The PEs to trace, as in 0..7,0..3 or all; default: 256 in the north-west corner")
      ->type_name("X,Y")
      ->needs(trace);
  command
      .add_option("--trace-window", options.window,
                  "When to trace, as in 1000..5000 (cycles) or 200us..; default: the whole run")
      ->type_name("FROM..TO")
      ->needs(trace);
}

CLI::App* add_sweep(CLI::App& app, SweepOptions& options) {
  CLI::App* sweep = app.add_subcommand("sweep", "Simulate every combination of some keys' values");
  add_scenario(*sweep, options);
  add_json_flag(*sweep, options.json);
  add_repeated(*sweep, "--vary", options.varied,
               "Sweep a key over values, and ranges such as '10..100 step 10' or '1..64 x2'")
      ->type_name("KEY=A,B,C");
  add_runner_options(*sweep, options.runner);
  sweep->add_flag("--slurm", options.slurm, "Run the points as a Slurm job array");
  sweep
      ->add_option("--out", options.out,
                   "Write results.csv, results.json and report.html here, and resume from here")
      ->type_name("DIR");
  return sweep;
}

CLI::App* add_sensitivity(CLI::App& app, SensitivityOptions& options) {
  CLI::App* sensitivity = app.add_subcommand(
      "sensitivity", "Rank the machine's parameters by what improving each gains");
  add_scenario(*sensitivity, options);
  add_json_flag(*sensitivity, options.json);
  sensitivity->add_option("--factor", options.factor, "How much better to make each; default: 2");
  add_runner_options(*sensitivity, options.runner);
  return sensitivity;
}

CLI::App* add_validate(CLI::App& app, ValidateOptions& options) {
  CLI::App* validate =
      app.add_subcommand("validate", "Print predictions beside published measurements");
  validate
      ->add_option("cases", options.cases,
                   "Built-in cases or your own case files; default: all built-in cases")
      ->type_name("ID|FILE");
  add_repeated(*validate, "--set", options.overrides, "Give a key this value in every case")
      ->type_name("KEY=VALUE");
  validate->add_option("--matrix", options.matrix, "The SDK's rmat4.4x4.lb.mtx, for spmv-01")
      ->check(CLI::ExistingFile.description(""))
      ->type_name("FILE");
  add_json_flag(*validate, options.json);
  add_runner_options(*validate, options.runner);
  return validate;
}

// These commands only print a text, which they do as the last step of parsing.
void add_text_commands(CLI::App& app, std::string& topic) {
  app.add_subcommand("init", "Print a commented scenario to start from")
      ->callback([&] { print_output(starting_scenario(topic)); })
      ->add_option("name", topic, "A kernel, or a ready-made workload or study")
      ->type_name("KERNEL|EXAMPLE");
  app.add_subcommand("schema", "Print a JSON schema of scenarios, for editors")->callback([] {
    print_output(scenario_schema());
  });

  CLI::App* document = app.add_subcommand("document")->group("")->require_subcommand(1);
  document->add_subcommand("man")->callback([&] { print_output(man_page(app)); });
  document->add_subcommand("bash")->callback([&] { print_output(bash_completion(app)); });
  document->add_subcommand("reference")->callback([] { print_output(scenario_reference()); });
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
  add_scenario(*run, run_options);
  add_json_flag(*run, run_options.json);
  run->add_option("--out", run_options.out,
                  "Also write result.json, report.html and statistics as CSV here")
      ->type_name("DIR");
  add_trace_options(*run, run_options.trace);

  CLI::App* check =
      app.add_subcommand("check", "Report a scenario's errors and resources, without simulating");
  add_scenario(*check, run_options);

  SweepOptions sweep_options;
  const CLI::App* sweep = add_sweep(app, sweep_options);
  SensitivityOptions sensitivity_options;
  const CLI::App* sensitivity = add_sensitivity(app, sensitivity_options);
  ValidateOptions validate_options;
  const CLI::App* validate = add_validate(app, validate_options);

  std::string task_folder;
  std::size_t task_number = 0;
  CLI::App* task = app.add_subcommand(std::string(kSlurmTaskCommand))->group("");
  task->add_option("folder", task_folder)->required();
  task->add_option("number", task_number)->required();

  std::string topic;
  CLI::App* describe = app.add_subcommand("describe", "Explain kernels, machines and keys");
  describe->add_option("topic", topic, "What to explain; without it, an overview")
      ->type_name("KERNEL|MACHINE|KEY");
  add_text_commands(app, topic);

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
  if (check->parsed()) {
    return check_command(run_options);
  }
  if (sweep->parsed()) {
    return sweep_command(sweep_options);
  }
  if (sensitivity->parsed()) {
    return sensitivity_command(sensitivity_options);
  }
  if (validate->parsed()) {
    return validate_command(validate_options);
  }
  if (task->parsed()) {
    run_slurm_task(task_folder, task_number);
    return ExitStatus::kOk;
  }
  if (describe->parsed()) {
    return describe_command(topic);
  }
  if (app.get_subcommands().empty()) {
    throw InputError("a command is needed\n\n" + app.help());
  }
  return ExitStatus::kOk;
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
