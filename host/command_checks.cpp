#include "host/command_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "models/wafer.hpp"

namespace wafersim {
namespace {

using Objection = std::optional<std::string>;

// Programs are few, so the PEs are searched only if some program objects.
template <class Check>
void check_programs(Wafer& wafer, std::string_view call, const Command& command, Check check) {
  const auto objects = [&](const Program& program) {
    return check(program.find_export(command.symbol)).has_value();
  };
  if (std::ranges::none_of(wafer.programs(), objects)) {
    return;
  }
  for_each_coord({command.columns.count, command.rows.count}, [&](Coord index) {
    const Coord at{command.columns.at(index.x), command.rows.at(index.y)};
    if (const Objection objection =
            check(wafer.pe(at).core().program->find_export(command.symbol))) {
      throw Fault(fmt::format("{}: on PE ({}, {}), {} {}", call, at.x, at.y,
                              wafer.symbols().name(command.symbol), *objection));
    }
  });
}

std::string signature(const std::vector<ScalarType>& types) {
  constexpr std::array kNames{"i16", "u16", "f16", "i32", "u32", "f32"};
  std::vector<std::string_view> names(types.size());
  std::ranges::transform(types, names.begin(),
                         [&](ScalarType type) { return kNames[number(type)]; });
  return fmt::format("({})", fmt::join(names, ", "));
}

}  // namespace

void check_region(const Wafer& wafer, std::string_view call, Roi roi, Coord stride) {
  const Size core = wafer.size();
  if (!core.contains(roi.origin) || roi.size.width < 1 || roi.size.height < 1 ||
      roi.size.width > core.width - roi.origin.x || roi.size.height > core.height - roi.origin.y) {
    throw Fault(
        fmt::format("{}: the region of {} x {} PEs at ({}, {}) is not within the {} x {} "
                    "program rectangle",
                    call, roi.size.width, roi.size.height, roi.origin.x, roi.origin.y, core.width,
                    core.height));
  }
  if (stride.x < 1 || stride.y < 1) {
    throw Fault(fmt::format("{}: the strides are {} and {}, but must be at least 1", call, stride.x,
                            stride.y));
  }
}

void check_copy(Wafer& wafer, std::string_view call, const Command& copy) {
  const bool inbound = copy.kind == CommandKind::kH2d;
  if (copy.stream) {
    const Bits streams = inbound ? wafer.engine().input_streams : wafer.engine().output_streams;
    if (number(*copy.stream) >= kMostColors || (streams & bit(number(*copy.stream))) == 0) {
      throw Fault(fmt::format("{}: the layout does not set color {} aside for streaming {}", call,
                              number(*copy.stream), name_of(copy.kind)));
    }
    return;
  }
  check_programs(wafer, call, copy, [&](const Program::Export* symbol) -> Objection {
    if (symbol == nullptr || !symbol->array) {
      return "is not an exported array";
    }
    if (inbound && symbol->access == Access::kReadOnly) {
      return "is read-only";
    }
    if (const int room = symbol->array->bytes / copy.element_bytes; copy.length > room) {
      return fmt::format("holds {} elements of {} bytes, but the copy has {} per PE", room,
                         copy.element_bytes, copy.length);
    }
    return std::nullopt;
  });
}

void check_launch(Wafer& wafer, const Command& launch, const std::vector<Argument>& arguments) {
  std::vector<ScalarType> types(arguments.size());
  std::ranges::transform(arguments, types.begin(), &Argument::type);
  check_programs(wafer, "launch", launch, [&](const Program::Export* symbol) -> Objection {
    if (symbol == nullptr || !symbol->function) {
      return "is not an exported function";
    }
    if (symbol->parameters != types) {
      return fmt::format("takes {}, but is given {}", signature(symbol->parameters),
                         signature(types));
    }
    return std::nullopt;
  });
}

}  // namespace wafersim
