// The built-in reference, made from the declarations of the keys and the comments in the presets.
#pragma once

#include <string>

namespace wafersim {

class Key;

// The comment on the line that set the key, or failing that the line's place.
std::string source_of(const Key& key);
// Whether that comment calls the value an assumption.
bool is_assumed(const Key& key);
// Whether it says that the value was fitted to a measurement.
bool is_fitted(const Key& key);

// Lists the kernels, the machines and the machine's keys.
std::string describe_all();

// `topic` is a kernel, a machine, a key or a section of keys. Throws InputError.
std::string describe(const std::string& topic);

}  // namespace wafersim
