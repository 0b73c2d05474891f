#include "models/pe/math.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace wafersim {
namespace {

// Working in double keeps the last bit of an f32 result from depending on the host's library.
double evaluate(Pe& pe, MathFunction function, double x) {
  const PeCosts& costs = pe.costs();
  const auto costing = [&](Cycles cost, double result) {
    pe.charge(cost);
    return result;
  };
  switch (function) {
    case MathFunction::kSqrt:
      return costing(costs.sqrt, std::sqrt(x));
    case MathFunction::kInvSqrt:
      return costing(costs.sqrt, 1 / std::sqrt(x));
    case MathFunction::kInv:
      return costing(costs.divide, 1 / x);
    case MathFunction::kExp:
      return costing(costs.transcendental, std::exp(x));
    case MathFunction::kLog:
      return costing(costs.transcendental, std::log(x));
    case MathFunction::kSin:
      return costing(costs.transcendental, std::sin(x));
    case MathFunction::kCos:
      return costing(costs.transcendental, std::cos(x));
    case MathFunction::kTanh:
      break;
  }
  return costing(costs.transcendental, std::tanh(x));
}

}  // namespace

float random_f32(Pe& pe, float low, float high) {
  pe.charge(pe.costs().random);
  const float value = std::fma(pe.generator().uniform(), high - low, low);
  return value < high ? value : low;
}

Word random_f16(Pe& pe, float low, float high) {
  const Word value = to_half(random_f32(pe, low, high));
  return from_half(value) < high ? value : to_half(low);
}

Word random_bits(Pe& pe, unsigned bits) {
  pe.charge(pe.costs().random);
  return static_cast<Word>(pe.generator().next() & (bit(std::min(bits, 32U)) - 1));
}

float random_normal_f32(Pe& pe) {
  const float logarithm = math_f32(pe, MathFunction::kLog, 1 - random_f32(pe, 0, 1));
  const float angle = random_f32(pe, 0, 2 * std::numbers::pi_v<float>);
  pe.charge(2 * pe.costs().float_op);
  return math_f32(pe, MathFunction::kSqrt, -2 * logarithm) *
         math_f32(pe, MathFunction::kCos, angle);
}

float math_f32(Pe& pe, MathFunction function, float x) {
  return static_cast<float>(evaluate(pe, function, x));
}

Word math_f16(Pe& pe, MathFunction function, Word x) {
  return to_half(math_f32(pe, function, from_half(x)));
}

float pow_f32(Pe& pe, float base, float exponent) {
  pe.charge(2 * pe.costs().transcendental);
  return static_cast<float>(std::pow(double{base}, double{exponent}));
}

float divide_f32(Pe& pe, float dividend, float divisor) {
  pe.charge(pe.costs().divide);
  return dividend / divisor;
}

}  // namespace wafersim
