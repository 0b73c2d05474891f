// Where a key's value comes from, as the comment beside it in a preset says.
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

}  // namespace wafersim
