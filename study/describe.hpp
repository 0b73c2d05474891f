// The built-in reference, made from the declarations of the keys and the comments in the presets.
#pragma once

#include <string>

namespace wafersim {

// Lists the kernels, the machines and the machine's keys.
std::string describe_all();

// `topic` is a kernel, a machine, a key or a section of keys. Throws InputError.
std::string describe(const std::string& topic);

}  // namespace wafersim
