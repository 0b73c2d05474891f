// One case to simulate: a machine and a kernel, with every key checked and given its value.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.hpp"
#include "base/keys.hpp"
#include "kernels/kernel.hpp"
#include "models/config.hpp"
#include "models/placement.hpp"

namespace wafersim {

// It cannot be copied or moved, because its keys point at its fields.
class Scenario {
 public:
  // Lays each KEY=VALUE of `overrides` on the file, and that on its preset. Throws InputError.
  Scenario(const std::filesystem::path& file, const std::vector<std::string>& overrides);
  // The same from layers that are already read, the file first. Throws InputError.
  explicit Scenario(const std::vector<Setting>& layers);
  // A preset alone, by name or path. It need not name a kernel. Throws InputError.
  explicit Scenario(std::string_view machine);
  Scenario(const Scenario&) = delete;
  Scenario& operator=(const Scenario&) = delete;
  ~Scenario() = default;

  [[nodiscard]] const std::string& machine() const { return machine_; }
  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] const Keys& machine_keys() const { return machine_keys_; }
  [[nodiscard]] const std::string& kernel_name() const { return kernel_name_; }
  [[nodiscard]] Kernel& kernel() { return *kernel_; }
  [[nodiscard]] const Keys& kernel_keys() const { return kernel_keys_; }
  // Of the machine or the kernel; null if neither has it.
  [[nodiscard]] const Key* find_key(std::string_view name) const;

  // Fills in fabric.dims and fabric.offsets as a run chose them.
  void resolve(const Placement& placement);
  // `error` with the place that set its key in front.
  [[nodiscard]] InputError located(const InputError& error) const;
  // Returns what `work` returns, and passes on its InputError as located() words it.
  auto locating_errors(const auto& work) {
    try {
      return work();
    } catch (const InputError& error) {
      throw located(error);
    }
  }

 private:
  void load(const std::vector<Setting>& upper_layers);
  void apply(std::span<const Setting> layers);
  void check_channels() const;

  Origin whole_file_;
  std::string machine_;
  Config config_;
  Keys machine_keys_;
  std::string kernel_name_;
  std::unique_ptr<Kernel> kernel_;
  Keys kernel_keys_{"kernel."};
};

// `file`, then a layer for each KEY=VALUE of `overrides`. Throws InputError.
std::vector<Setting> stack_layers(Setting file, const std::vector<std::string>& overrides);

// The configuration of a preset, by name or path. Throws InputError.
Config preset_config(std::string_view name);

// The names of the registered kernels, in alphabetical order.
std::vector<std::string> kernel_names();

}  // namespace wafersim
