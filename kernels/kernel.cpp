#include "kernels/kernel.hpp"

namespace wafersim {

std::map<std::string, KernelType>& kernel_types() {
  static std::map<std::string, KernelType> types;
  return types;
}

}  // namespace wafersim
