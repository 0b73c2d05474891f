// The vector operations and their arithmetic. Suffix h is f16, s is f32, and hs is f16 into f32.
// Results round to nearest even, multiply-adds round once, and every NaN result is the same NaN, so
// they are the same on every host.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "models/config.hpp"
#include "models/fabric/wavelet.hpp"

namespace wafersim {

// clang-format off
enum class Op : std::uint8_t {
  kMov16, kAdd16, kSub16, kAnd16, kOr16, kXor16, kSll16, kSlr16, kSar16, kClz, kCtz, kPopcnt,
  kFmovh, kFaddh, kFsubh, kFmulh, kFmach, kFnegh, kFabsh, kFmaxh, kFnormh, kFscaleh,
  kMov32, kFmovs, kFadds, kFsubs, kFmuls, kFmacs, kFnegs, kFabss, kFmaxs, kFnorms, kFscales,
  kFaddhs, kFmachs, kFh2s, kFs2h, kFh2xp16, kXp162fh, kFs2xp16, kXp162fs,
};
// clang-format on

constexpr bool is_move(Op op) {
  return op == Op::kMov16 || op == Op::kMov32 || op == Op::kFmovh || op == Op::kFmovs;
}

constexpr int bytes_moved_by(Op move) { return move < Op::kMov32 ? 2 : kWordBytes; }

// PE memory holds values of every type, and the ALU sees them all as words.
using MemoryWord [[gnu::may_alias]] = Word;

struct OpInfo {
  std::string_view name;
  int sources;
  // Element sizes. A 16-bit element lies in the low half of its word.
  int dest_bytes;
  int source0_bytes;
  int source1_bytes;
  int SimdWidths::* width;
  // `out` may be `a` or `b`, but must not overlap them in any other way. The multiply-adds compute
  // a + b * scalar.
  void (*apply)(MemoryWord* out, const MemoryWord* a, const MemoryWord* b, Word scalar,
                std::size_t count);
  Word (*apply_one)(Word a, Word b, Word scalar);
};

extern const std::array<OpInfo, number(Op::kXp162fs) + 1> op_table;
inline const OpInfo& info_of(Op op) { return op_table[number(op)]; }

Word to_half(float value);
float from_half(Word half);

}  // namespace wafersim
