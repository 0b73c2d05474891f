// Two kernels that have parameters and do nothing, so that loading is tested apart from any model.
#include "base/keys.hpp"
#include "kernels/kernel.hpp"

namespace wafersim {
namespace {

class Plain : public Kernel {
 public:
  void declare(Keys& keys) override { keys.add("width", width_, "PEs in the row").range(1, 99); }
  Size prepare(const Config& /*config*/) override { return {width_, 1}; }
  void layout(Wafer& /*wafer*/) override {}
  void drive(Runtime& /*runtime*/, Metrics& /*metrics*/) override {}

 private:
  int width_ = 5;
};

class Toy : public Plain {
 public:
  void declare(Keys& keys) override {
    Plain::declare(keys);
    keys.add("input", input_, "a file");
    keys.add("generate.density", density_, "share of entries").range(0, 1);
  }

 private:
  std::optional<std::filesystem::path> input_;
  double density_ = 0.1;
};

const RegisterKernel<Plain> plain("plain", "has only a width");
const RegisterKernel<Toy> toy("toy", "has several parameters");

}  // namespace
}  // namespace wafersim
