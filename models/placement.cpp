#include "models/placement.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"

namespace wafersim {

Placement place(const Config& config, Size core) {
  const FabricConfig& fabric = config.fabric;
  const Coord least{Placement::kBorder + Placement::kWestMemcpyColumns + config.memcpy.west_buf,
                    Placement::kBorder};
  const Coord offsets = fabric.offsets.value_or(least);
  if (offsets.x < least.x || offsets.y < least.y) {
    throw InputError(
        "fabric.offsets",
        fmt::format("is [{}, {}], but the border, {} memcpy columns and {} west buffer "
                    "columns need at least [{}, {}]",
                    offsets.x, offsets.y, Placement::kWestMemcpyColumns, config.memcpy.west_buf,
                    least.x, least.y));
  }

  const Size needed{offsets.x + core.width + Placement::kEastMemcpyColumns +
                        config.memcpy.east_buf + Placement::kBorder,
                    offsets.y + core.height + Placement::kBorder};
  const auto fits = [](Size inner, Size outer) {
    return inner.width <= outer.width && inner.height <= outer.height;
  };
  const auto beyond_wafer =
      fmt::format("the wafer has [{}, {}] (raise fabric.max_dims to explore more)",
                  fabric.max_dims.width, fabric.max_dims.height);
  const Size dims = fabric.dims.value_or(needed);
  if (!fits(needed, dims)) {
    throw InputError("fabric.dims",
                     fmt::format("is [{}, {}], but {} x {} PEs at offsets [{}, {}] need at least "
                                 "[{}, {}] (or leave fabric.dims out)",
                                 dims.width, dims.height, core.width, core.height, offsets.x,
                                 offsets.y, needed.width, needed.height));
  }
  if (!fits(dims, fabric.max_dims)) {
    if (fabric.dims) {
      throw InputError("fabric.dims",
                       fmt::format("is [{}, {}], but {}", dims.width, dims.height, beyond_wafer));
    }
    const bool too_wide = dims.width > fabric.max_dims.width;
    throw InputError(
        too_wide ? "kernel.width" : "kernel.height",
        fmt::format("is {}, which with its margins needs a fabric of [{}, {}], but {}",
                    too_wide ? core.width : core.height, dims.width, dims.height, beyond_wafer));
  }
  return {.dims = dims, .offsets = offsets, .core = core};
}

}  // namespace wafersim
