// A workload: its parameters, its layout and PE programs, and the host driver that runs and checks
// it. A kernel registers itself by name.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/geometry.hpp"
#include "host/labels.hpp"
#include "kernels/footprint.hpp"
#include "kernels/metrics.hpp"
#include "models/config.hpp"

namespace wafersim {

class Keys;
class Runtime;
class Wafer;

struct QueueCounts {
  int inputs = 0;
  int outputs = 0;
};

class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  // Declares the parameters, by their names under `kernel.`.
  virtual void declare(Keys& keys) = 0;
  // Checks the parameters against each other and the machine, reads any input files, and returns
  // the size of the program rectangle. Throws InputError.
  virtual Size prepare(const Config& config) = 0;
  // Sets the routes and loads a program into every PE.
  virtual void layout(Wafer& wafer) = 0;
  // The host's side, run in a SystemC thread. Throws Fault if the result is wrong.
  virtual void drive(Runtime& runtime, Metrics& metrics) = 0;
  // False for a kernel that attaches its own devices to the ramps.
  [[nodiscard]] virtual bool needs_pes() const { return true; }
  [[nodiscard]] virtual Labels labels() const { return {}; }

  // What a kernel can tell once it is prepared: what takes the host's memory, the queues that a PE
  // uses, and any mistakes that would only show as a hang.
  [[nodiscard]] virtual Demand demand() const { return {}; }
  [[nodiscard]] virtual std::optional<QueueCounts> queues(Coord /*at*/) const { return {}; }
  [[nodiscard]] virtual std::vector<std::string> flaws() const { return {}; }

  // What the run will record, for a prepare() that checks memory before it does long work.
  void expect(const Observation& observation) { observation_ = observation; }
  [[nodiscard]] const Observation& observation() const { return observation_; }

 private:
  Observation observation_;
};

struct KernelType {
  std::string summary;
  // Lines of YAML, indented by two, that `wafersim init` prints for parameters that are trees.
  std::string starter;
  std::function<std::unique_ptr<Kernel>()> make;
};

// Every registered kernel, by name.
std::map<std::string, KernelType>& kernel_types();

// Define one of these at namespace scope to make `K` available as `kernel.name`.
template <class K>
struct RegisterKernel {
  RegisterKernel(const char* name, const char* summary, const char* starter = "") noexcept {
    kernel_types()[name] = {
        .summary = summary, .starter = starter, .make = [] { return std::make_unique<K>(); }};
  }
};

}  // namespace wafersim
