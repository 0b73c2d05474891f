// The keys that a sweep varies and their values, read from `sweep:` and from `--vary`.
#pragma once

#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/setting.hpp"
#include "base/value.hpp"

namespace wafersim {

struct SweepAxis {
  std::string key;
  // Each value as it was written, and as the key read it.
  std::vector<Setting> settings;
  std::vector<Value> values;
};

// Both expand ranges, leave `values` empty, and throw InputError.
//
// The axes under `sweep:`, less any that a layer above the file pins.
std::vector<SweepAxis> axes_of_scenario(const std::vector<Setting>& layers);
// The axis of one KEY=A,B,C.
SweepAxis read_varied(const std::string& assignment);

InputError too_many_points(const Origin& origin);

}  // namespace wafersim
