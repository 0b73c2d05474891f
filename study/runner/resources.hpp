// What Linux lets this process use, and what another one is using.
#pragma once

#include <sys/types.h>

#include "base/units.hpp"

namespace wafersim {

int usable_cores();

// The memory that is free now, or the limit of this process's control group if that is less.
Bytes usable_memory();

Bytes resident_memory(pid_t process);

}  // namespace wafersim
