#include <fmt/core.h>

#include <algorithm>

#include "models/pe/operation_setup.hpp"

namespace wafersim {
namespace {

// The most elements per cycle that the banks can serve at this stride.
int stride_limit(int stride, int full_width) {
  constexpr int kBanks = 8;
  const int bank_step = stride & (kBanks - 1);
  if (stride == 0 || stride == 1) {
    return full_width;
  }
  if (bank_step == 0) {
    return 1;
  }
  return bank_step == 1 || bank_step == 4 || bank_step == 7 ? 2 : full_width;
}

// Banks are interleaved by 16-bit word, and two reads clash when their banks are equal modulo 4.
constexpr std::int64_t read_port(std::int64_t address) { return (address / 2) % 4; }

}  // namespace

std::int64_t element_offset(const MemoryDsd& dsd, std::int64_t element, int element_bytes) {
  std::int64_t offset = 0;
  // How far the loops inside the current one have moved when they end.
  std::int64_t inner_reach = 0;
  for (std::size_t d = 0; d < dsd.dimensions; ++d) {
    const std::int64_t step = inner_reach + dsd.strides[d];
    const bool outermost = d + 1 == dsd.dimensions;
    offset += step * (outermost ? element : element % dsd.extents[d]);
    element /= outermost ? 1 : dsd.extents[d];
    inner_reach += step * (dsd.extents[d] - 1);
  }
  return dsd.offset + (offset * element_bytes);
}

std::variant<MemoryDsd, Scalar> Operation::elements_of(std::size_t operand) const {
  const Access& access = access_[operand];
  if (!access.in_memory()) {
    return Scalar{static_cast<Word>(access.offset)};
  }
  return MemoryDsd{.array = access.array,
                   .offset = access.offset,
                   .extents = {length_},
                   .strides = {access.stride}};
}

void Operation::refuse_length(const PeCore& core, std::int64_t length) const {
  core.fault(fmt::format("{} has length {}; an operation takes 1 to {} elements", info().name,
                         length, kEndless - 1));
}

void Operation::refuse_operands(const PeCore& core) const {
  core.fault(
      fmt::format("{} takes a destination that can be written and {} source(s) that can be read",
                  info().name, info().sources));
}

void Operation::refuse_element(const PeCore& core, std::size_t operand,
                               std::int64_t element) const {
  const Access& access = access_[operand];
  const Program::ArrayInfo& array = core.program->array(access.array);
  const std::int64_t at = offset(operand, element);
  if (at < 0 || at + access.bytes > array.bytes) {
    core.fault(fmt::format("element {} of {} is out of bounds: byte {} of array {}, which has {}",
                           element, info().name, at, array.name, array.bytes));
  }
  core.fault(fmt::format("{} needs {}-byte alignment, but uses array {} at address {}", info().name,
                         access.bytes, array.name, array.address + at));
}

void Operation::check_element(const PeCore& core, std::int64_t element) const {
  for (std::size_t operand = 0; operand < kOperands; ++operand) {
    if (access_[operand].in_memory()) {
      check_bounds(core, operand, element);
    }
  }
}

void Operation::take_loops(const PeCore& core, std::size_t index, const MemoryDsd& dsd) {
  if (dsd.length() <= 0) {
    core.fault(fmt::format("{} has a descriptor with an empty loop over array {}", info().name,
                           core.program->array(dsd.array).name));
  }
  if (!loops_) {
    loops_ = std::make_unique<std::array<MemoryDsd, kOperands>>();
  }
  (*loops_)[index] = dsd;
  access_[index].has_loops = true;
  for (std::int64_t element = 0; element < std::max(length_, 1); ++element) {
    check_bounds(core, index, element);
  }
}

void Operation::find_rate(const PeCore& core, Cycles work) {
  const auto& [dest, a, b] = access_;
  const PeConfig& config = core.config();
  int width = config.simd.*info().width;
  for (const Access& access : access_) {
    if (access.in_memory()) {
      width = std::min(width, stride_limit(access.stride, width));
    } else if (access.kind == Kind::kStream) {
      width = std::min(width, core.engine.config.fabric.link_width);
    }
  }

  bool reduces = false;
  for (const Access* source : {&a, &b}) {
    if (dest.in_memory() && source->in_memory() && source->array == dest.array) {
      const bool in_place = source->bytes == dest.bytes && source->offset == dest.offset &&
                            !source->has_loops && !dest.has_loops && source->stride == dest.stride;
      reduces = reduces || (in_place && dest.stride == 0);
      serial_ = serial_ || reduces || !in_place;
    }
  }

  if (a.in_memory() && b.in_memory()) {
    const auto port = [&](const Access& access) {
      return read_port(core.program->array(access.array).address + access.offset);
    };
    // Sources that move at different speeds drift out of a clash, and are not slowed here.
    if (port(a) == port(b) && a.stride * a.bytes == b.stride * b.bytes) {
      period_ = Cycles{config.costs.bank_conflict};
    }
  }
  // Each element of a reduction waits for the one before.
  period_ = std::max(period_, reduces ? config.costs.float_op : Cycles{}) + work;
  width_ = static_cast<std::uint8_t>(reduces || work > 0_cycles ? 1 : width);
}

const Word* Operation::gather(const PeCore& core, std::size_t operand, std::int64_t first,
                              std::size_t count, Word* buffer) const {
  const Access& access = access_[operand];
  if (!access.in_memory()) {
    std::fill_n(buffer, count, static_cast<Word>(access.offset));
    return buffer;
  }
  const std::byte* array = core.memory.read(access.array);
  if (access.dense_words()) {
    return reinterpret_cast<const Word*>(array + offset(operand, first));
  }
  for (std::size_t i = 0; i < count; ++i) {
    buffer[i] =
        load_element(array + offset(operand, first + static_cast<std::int64_t>(i)), access.bytes);
  }
  return buffer;
}

void Operation::compute(PeCore& core, std::int64_t first, std::int64_t count,
                        std::array<const Word*, 2> streamed, Word* out) const {
  constexpr std::int64_t kChunk = 512;
  using Buffer = std::array<Word, kChunk>;
  std::array<Buffer, kOperands> buffers;  // NOLINT(*-member-init): written before they are read.
  const Access& dest = access_[0];
  // Committing the destination may move a source that lies in the same array.
  std::byte* const array = dest.in_memory() ? core.memory.write(dest.array) : nullptr;
  const std::int64_t chunk = serial_ ? 1 : kChunk;

  for (std::int64_t done = 0; done < count; done += chunk) {
    const std::int64_t element = first + done;
    const auto elements = static_cast<std::size_t>(std::min(chunk, count - done));
    const auto source = [&](std::size_t i) {
      return access_[i + 1].kind == Kind::kStream
                 ? streamed[i] + done
                 : gather(core, i + 1, element, elements, buffers[i + 1].data());
    };
    const Word* a = source(0);
    const Word* b = info().sources == 2 ? source(1) : a;
    if (!dest.in_memory()) {
      info().apply(out + done, a, b, scalar_, elements);
    } else if (dest.dense_words()) {
      info().apply(reinterpret_cast<Word*>(array + offset(0, element)), a, b, scalar_, elements);
    } else {
      info().apply(buffers[0].data(), a, b, scalar_, elements);
      for (std::size_t i = 0; i < elements; ++i) {
        store_element(array + offset(0, element + static_cast<std::int64_t>(i)), dest.bytes,
                      buffers[0][i]);
      }
    }
  }
}

}  // namespace wafersim
