#include "models/pe/operation.hpp"

#include <fmt/core.h>

#include <algorithm>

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

Operation::Operation(PeCore& core, const Instruction& instruction, const Operands& operands,
                     std::int64_t length)
    : info_(&info_of(instruction.op)),
      length_(length == kEndless ? kEndlessLength : length),
      scalar_(instruction.scalar),
      copies_(instruction.op == Op::kMov16 || instruction.op == Op::kMov32 ||
              instruction.op == Op::kFmovh || instruction.op == Op::kFmovs) {
  if (length < 0 || length > kEndless) {
    core.fault(fmt::format("{} has length {}; an operation takes 1 to {} elements", info_->name,
                           length, kEndless - 1));
  }
  const std::array bytes{info_->dest_bytes, info_->source0_bytes, info_->source1_bytes};
  for (std::size_t i = 0; i < kOperands; ++i) {
    const Operand& operand = *operands[i];
    Access& access = access_[i];
    access.bytes = static_cast<std::uint8_t>(bytes[i]);
    const bool wanted = static_cast<int>(i) <= info_->sources;
    const bool misplaced = i == 0 ? std::holds_alternative<FabricIn>(operand) ||
                                        std::holds_alternative<Scalar>(operand)
                                  : std::holds_alternative<FabricOut>(operand);
    if (misplaced || wanted == std::holds_alternative<std::monostate>(operand)) {
      core.fault(
          fmt::format("{} takes a destination that can be written and {} source(s) that can "
                      "be read",
                      info_->name, info_->sources));
    }
    if (const auto* dsd = std::get_if<MemoryDsd>(&operand)) {
      access.kind = Kind::kMemory;
      access.dsd = *dsd;
      check_bounds(core, access, 0, endless() ? 1 : length_);
    } else if (const auto* scalar = std::get_if<Scalar>(&operand)) {
      access.dsd.offset = static_cast<std::int32_t>(scalar->bits);
    } else if (wanted) {
      access.kind = Kind::kStream;
    }
  }
  find_rate(core, instruction.work);
}

void Operation::check_bounds(const PeCore& core, const Access& access, std::int64_t first,
                             std::int64_t count) const {
  const Program::ArrayInfo& array = core.program->array(access.dsd.array);
  if (access.dsd.dimensions > 1 && access.dsd.length() <= 0) {
    core.fault(fmt::format("{} has a descriptor with an empty loop over array {}", info_->name,
                           array.name));
  }
  // One loop is a straight line, so its two ends tell.
  const std::int64_t step = access.dsd.dimensions == 1 ? std::max<std::int64_t>(count - 1, 1) : 1;
  for (std::int64_t element = first; element < first + count; element += step) {
    const std::int64_t offset = access.offset(element);
    if (offset < 0 || offset + access.bytes > array.bytes) [[unlikely]] {
      core.fault(fmt::format("element {} of {} is out of bounds: byte {} of array {}, which has {}",
                             element, info_->name, offset, array.name, array.bytes));
    }
    if (((offset | array.address) & (access.bytes - 1)) != 0) [[unlikely]] {
      core.fault(fmt::format("{} needs {}-byte alignment, but uses array {} at address {}",
                             info_->name, access.bytes, array.name, array.address + offset));
    }
  }
}

void Operation::find_rate(const PeCore& core, Cycles work) {
  const auto& [dest, a, b] = access_;
  const PeConfig& config = core.config();
  int width = config.simd.*info_->width;
  for (const Access& access : access_) {
    if (access.in_memory()) {
      width = std::min(width, stride_limit(access.dsd.strides[0], width));
    } else if (access.kind == Kind::kStream) {
      width = std::min(width, core.engine.config.fabric.link_width);
    }
  }

  bool reduces = false;
  for (const Access* source : {&a, &b}) {
    if (dest.in_memory() && source->in_memory() && source->dsd.array == dest.dsd.array) {
      const bool in_place = source->bytes == dest.bytes && source->dsd.offset == dest.dsd.offset &&
                            source->dsd.dimensions == 1 && dest.dsd.dimensions == 1 &&
                            source->dsd.strides == dest.dsd.strides;
      reduces = reduces || (in_place && dest.dsd.strides[0] == 0);
      serial_ = serial_ || reduces || !in_place;
    }
  }

  if (a.in_memory() && b.in_memory()) {
    const auto port = [&](const Access& access) {
      return read_port(core.program->array(access.dsd.array).address + access.dsd.offset);
    };
    // Sources that move at different speeds drift out of a clash, and are not slowed here.
    if (port(a) == port(b) && a.dsd.strides[0] * a.bytes == b.dsd.strides[0] * b.bytes) {
      period_ = Cycles{config.costs.bank_conflict};
    }
  }
  // Each element of a reduction waits for the one before.
  period_ = std::max(period_, reduces ? config.costs.float_op : Cycles{}) + work;
  width_ = static_cast<std::uint16_t>(reduces || work > 0_cycles ? 1 : width);
}

void Operation::check_element(const PeCore& core, std::int64_t element) const {
  for (const Access& access : access_) {
    if (access.in_memory()) {
      check_bounds(core, access, element, 1);
    }
  }
}

const Word* Operation::gather(const PeCore& core, std::size_t source, std::int64_t first,
                              std::size_t count, Word* buffer) const {
  const Access& access = access_[source + 1];
  if (!access.in_memory()) {
    std::fill_n(buffer, count, access.scalar());
    return buffer;
  }
  const std::byte* array = core.memory.read(access.dsd.array);
  if (access.dense_words()) {
    return reinterpret_cast<const Word*>(array + access.offset(first));
  }
  for (std::size_t i = 0; i < count; ++i) {
    buffer[i] =
        load_element(array + access.offset(first + static_cast<std::int64_t>(i)), access.bytes);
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
  std::byte* const array = dest.in_memory() ? core.memory.write(dest.dsd.array) : nullptr;
  const std::int64_t chunk = serial_ ? 1 : kChunk;

  for (std::int64_t done = 0; done < count; done += chunk) {
    const std::int64_t element = first + done;
    const auto elements = static_cast<std::size_t>(std::min(chunk, count - done));
    const auto source = [&](std::size_t i) {
      return streamed[i] != nullptr ? streamed[i] + done
                                    : gather(core, i, element, elements, buffers[i + 1].data());
    };
    const Word* a = source(0);
    const Word* b = info_->sources == 2 ? source(1) : a;
    if (!dest.in_memory()) {
      info_->apply(out + done, a, b, scalar_, elements);
    } else if (dest.dense_words()) {
      info_->apply(reinterpret_cast<Word*>(array + dest.offset(element)), a, b, scalar_, elements);
    } else {
      info_->apply(buffers[0].data(), a, b, scalar_, elements);
      for (std::size_t i = 0; i < elements; ++i) {
        store_element(array + dest.offset(element + static_cast<std::int64_t>(i)), dest.bytes,
                      buffers[0][i]);
      }
    }
  }
}

}  // namespace wafersim
