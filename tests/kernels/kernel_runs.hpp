// A fixture that runs kernels through the built program, since a process can simulate only once.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/program_runs.hpp"

namespace wafersim {

inline constexpr std::array kAllPresets{"cs2", "cs3", "wse2-sim", "wse3-sim"};

class KernelRuns : public ProgramRuns {
 protected:
  // `settings` are KEY=VALUE pairs, separated by spaces. These run a kernel's own scenario.
  static nlohmann::json result(const std::string& kernel, const std::string& settings = "") {
    return result_of(scenario(kernel), settings);
  }
  static nlohmann::json metrics(const std::string& kernel, const std::string& settings = "") {
    return result(kernel, settings).at("metrics");
  }
  static std::string refusal(const std::string& kernel, const std::string& settings) {
    EXPECT_EQ(exit_status(scenario(kernel), settings), 2) << settings;
    return read("stderr");
  }
  static void expect_same_without_trains(const std::string& kernel, const std::string& settings) {
    nlohmann::json leased = result(kernel, settings);
    leased.at("scenario").at("engine").at("trains") = false;
    EXPECT_EQ(leased, result(kernel, settings + " engine.trains=false")) << settings;
  }

  static std::string scenario(const std::string& kernel) {
    return WAFERSIM_SOURCE_DIR "/scenarios/" + kernel + ".yaml";
  }
  static nlohmann::json result_of(const std::string& file, const std::string& settings) {
    EXPECT_EQ(exit_status(file, settings), 0) << settings << '\n' << read("stderr");
    return read_json("stdout");
  }
  static int exit_status(const std::string& file, const std::string& settings) {
    std::string command = fmt::format("run '{}' --json", file);
    std::istringstream words(settings);
    for (std::string setting; words >> setting;) {
      command += fmt::format(" --set '{}'", setting);
    }
    return run_wafersim(command);
  }
};

inline auto is_within(double percent, double published) {
  return testing::DoubleNear(published, published * percent / 100);
}

}  // namespace wafersim
