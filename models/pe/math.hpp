// The random and math libraries of PE programs. Each function charges its cost to the main thread.
#pragma once

#include <cstdint>

#include "models/pe/pe.hpp"

namespace wafersim {

// Uniform in [low, high).
float random_f32(Pe& pe, float low, float high);
// The same in f16, as its bits.
Word random_f16(Pe& pe, float low, float high);
// Uniform below 2^bits, for up to 32 bits.
Word random_bits(Pe& pe, unsigned bits);
// Mean 0 and variance 1, by the Box-Muller method.
float random_normal_f32(Pe& pe);

enum class MathFunction : std::uint8_t { kSqrt, kInvSqrt, kInv, kExp, kLog, kSin, kCos, kTanh };

float math_f32(Pe& pe, MathFunction function, float x);
Word math_f16(Pe& pe, MathFunction function, Word x);
float pow_f32(Pe& pe, float base, float exponent);
float divide_f32(Pe& pe, float dividend, float divisor);

}  // namespace wafersim
