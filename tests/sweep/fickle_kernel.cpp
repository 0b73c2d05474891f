// A kernel that misbehaves on request. Point N leaves the file started-N, which holds its process
// id, and then waits for as long as the file hold-N exists.
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "base/errors.hpp"
#include "base/keys.hpp"
#include "host/runtime.hpp"
#include "kernels/kernel.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

class Fickle final : public Kernel {
 public:
  void declare(Keys& keys) override {
    keys.add("id", id_, "names the point's files");
    keys.add("input", input_, "a file that starts with a number");
    keys.add("ballast", ballast_, "memory to fill and hold for a moment");
    keys.choice("act", act_,
                {{"work", Act::kWork},
                 {"refuse", Act::kRefuse},
                 {"fault", Act::kFault},
                 {"crash", Act::kCrash},
                 {"hang", Act::kHang}},
                "what to do");
  }

  Size prepare(const Config& /*config*/) override {
    using std::chrono_literals::operator""ms;
    std::ofstream(fmt::format("started-{}", id_)) << ::getpid() << '\n';
    while (act_ == Act::kHang || std::filesystem::exists(fmt::format("hold-{}", id_))) {
      std::this_thread::sleep_for(5ms);
    }
    if (act_ == Act::kRefuse) {
      throw InputError("kernel.act", "is refuse");
    }
    if (act_ == Act::kCrash) {
      std::raise(SIGKILL);
    }
    if (ballast_ > Bytes{}) {
      filled_.assign(static_cast<std::size_t>(ballast_.count()), 'x');
      std::this_thread::sleep_for(500ms);
    }
    return {1, 1};
  }

  void layout(Wafer& wafer) override { wafer.load({0, 0}, wafer.add_program()); }

  void drive(Runtime& runtime, Metrics& metrics) override {
    runtime.load();
    runtime.run();
    runtime.stop();
    std::int64_t number = 0;
    std::ifstream(input_.value_or("")) >> number;
    metrics.push_back({"read", number});
    if (act_ == Act::kFault) {
      throw Fault("asked to");
    }
  }

 private:
  enum class Act : std::uint8_t { kWork, kRefuse, kFault, kCrash, kHang };

  int id_ = 0;
  std::optional<std::filesystem::path> input_;
  Bytes ballast_;
  Act act_ = Act::kWork;
  std::string filled_;
};

const RegisterKernel<Fickle> fickle("fickle", "misbehaves on request");

}  // namespace
}  // namespace wafersim
