#include "study/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/suggest.hpp"
#include "base/text.hpp"
#include "study/layers.hpp"
#include "study/machine_keys.hpp"
#include "study/presets.hpp"
#include "study/yaml_reader.hpp"

namespace wafersim {
namespace {

std::unique_ptr<Kernel> make_kernel(const Setting& name, Keys& keys) {
  const auto type = kernel_types().find(lower_case(name.text));
  if (type == kernel_types().end()) {
    const std::string guess = did_you_mean(name.text, kernel_names());
    throw InputError(
        name.origin.locate(fmt::format("{} is {}, but must be {}{}", kKernelNameKey, name.quote(),
                                       one_of(kernel_names()), guess.empty() ? "" : "; " + guess)));
  }
  auto kernel = type->second.make();
  kernel->declare(keys);
  return kernel;
}

void add_names(std::vector<std::string>& names, const Keys& keys) {
  for (const Key& key : keys.all()) {
    if (std::ranges::find(names, key.name()) == names.end()) {
      names.push_back(key.name());
    }
  }
  // A family with no members is known as a whole, so that it may be written empty.
  for (const Keys::Family& family : keys.families()) {
    if (std::ranges::none_of(
            names, [&](const std::string& name) { return name.starts_with(family.name); })) {
      names.push_back(family.name);
    }
  }
}

// An override such as `--set kernel.vars.m=1` cannot add a member, so that a slip is noticed.
void declare_members(Keys& keys, const Setting& layer, bool is_override) {
  constexpr std::size_t kMostMembers = 1000;
  const auto in_name = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  for (const Keys::Family& family : keys.families()) {
    for (const Setting& member : members_of(layer, family.name, !is_override)) {
      if (member.name.empty() || !std::ranges::all_of(member.name, in_name)) {
        throw InputError(member.origin.locate(fmt::format(
            "{} has `{}`, but a name is letters, digits and _, with a space after its colon",
            family.name, member.name)));
      }
      keys.add_member(family, member.name);
      if (family.members->size() > kMostMembers) {
        throw InputError(member.origin.locate(
            fmt::format("{} may have at most {} entries", family.name, kMostMembers)));
      }
    }
  }
}

void add_kernel_names(std::vector<std::string>& names, const Setting& kernel_name) {
  Keys keys("kernel.");
  make_kernel(kernel_name, keys);
  add_names(names, keys);
}

InputError no_kernel(const Origin& origin) {
  return InputError(origin.locate(
      fmt::format("{} is missing; set it to {}", kKernelNameKey, one_of(kernel_names()))));
}

}  // namespace

std::vector<Setting> stack_layers(Setting file, const std::vector<std::string>& overrides) {
  std::vector<Setting> layers{std::move(file)};
  for (const std::string& assignment : overrides) {
    layers.push_back(read_override(assignment));
  }
  return layers;
}

Scenario::Scenario(const std::filesystem::path& file, const std::vector<std::string>& overrides)
    : Scenario(stack_layers(read_yaml_file(file), overrides)) {}

Scenario::Scenario(const std::vector<Setting>& layers) {
  load(layers);
  if (!kernel_) {
    throw no_kernel(whole_file_);
  }
}

Scenario::Scenario(std::string_view machine) {
  load({read_override(fmt::format("{}={}", kMachineKey, machine))});
}

void Scenario::load(const std::vector<Setting>& upper_layers) {
  whole_file_ = {.source = upper_layers.front().origin.source, .line = 0};
  auto [machine, layers] = load_preset(find_setting(upper_layers, kMachineKey));
  machine_ = std::move(machine);
  layers.insert(layers.end(), upper_layers.begin(), upper_layers.end());

  declare_machine_keys(machine_keys_, config_);
  if (const Setting* name = find_setting(layers, kKernelNameKey)) {
    kernel_ = make_kernel(*name, kernel_keys_);
    kernel_name_ = lower_case(name->text);
  }
  const std::size_t first_override = layers.size() - upper_layers.size() + 1;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    declare_members(kernel_keys_, layers[i], i >= first_override);
  }
  for (std::size_t count = 1; count <= layers.size(); ++count) {
    apply(std::span{layers}.first(count));
  }
  check_channels();
}

// Applies the last of `layers`.
void Scenario::apply(std::span<const Setting> layers) {
  const Setting& layer = layers.back();
  std::vector<std::string> known{std::string(kMachineKey), std::string(kKernelNameKey),
                                 std::string(kSweepKey)};
  add_names(known, machine_keys_);
  add_names(known, kernel_keys_);
  // A file may be written for a kernel that a higher layer replaces. The parameters that the two
  // share carry over, and the others are dropped.
  const Setting* written_for = find_setting(layers, kKernelNameKey);
  if (written_for != nullptr && layer.origin.source->has_lines) {
    add_kernel_names(known, *written_for);
  }
  // Without a kernel, its parameters would all be reported as unknown, hiding the cause.
  for (const Setting& entry : layer.children) {
    if (!kernel_ && (entry.name == "kernel" || entry.name.starts_with("kernel."))) {
      throw no_kernel(entry.origin);
    }
  }

  for (const auto& [name, setting] : flatten(layer, known)) {
    if (name == kSweepKey) {
      // This checks the keys; their values are left to the command that sweeps.
      flatten(*setting, known);
    }
    for (Keys* keys : {&machine_keys_, &kernel_keys_}) {
      if (Key* key = keys->find(name)) {
        key->assign(*setting);
      }
    }
  }
}

void Scenario::check_channels() const {
  const MemcpyConfig& io = config_.memcpy;
  if (io.channels < 1 || io.channels > io.max_channels) {
    throw located(InputError(
        "memcpy.channels",
        fmt::format("is {}, but {} has 1 to {}{}", io.channels, machine_, io.max_channels,
                    io.channels < 1 ? "" : " (raise memcpy.max_channels to explore more)")));
  }
}

const Key* Scenario::find_key(std::string_view name) const {
  const Key* key = machine_keys_.find(name);
  return key != nullptr ? key : kernel_keys_.find(name);
}

void Scenario::resolve(const Placement& placement) {
  config_.fabric.dims = placement.dims;
  config_.fabric.offsets = placement.offsets;
}

InputError Scenario::located(const InputError& error) const {
  if (error.key().empty()) {
    return error;
  }
  if (const Key* key = find_key(error.key())) {
    return InputError(key->origin().value_or(whole_file_).locate(error.what()));
  }
  return InputError(whole_file_.locate(error.what()));
}

Config preset_config(std::string_view name) { return Scenario(name).config(); }

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const auto& [name, type] : kernel_types()) {
    names.push_back(name);
  }
  return names;
}

}  // namespace wafersim
