// The memory that Linux's control groups allow this process, as in a container or a Slurm job.
#pragma once

#include <optional>

#include "base/units.hpp"

namespace wafersim {

// The least limit of its groups and of those above them, if any has one.
std::optional<Bytes> group_memory_limit();

}  // namespace wafersim
