// Conversions between half, float, double and integers.
#include "execute/machine/numbers.h"

#include <algorithm>
#include <cmath>

namespace dxkiln::execute {

namespace {
constexpr Bits HalfSign = 0x8000;
constexpr Bits HalfInfinity = 0x7C00;
constexpr Bits HalfQuietNaN = 0x7E00;
constexpr int HalfFractionBits = 10;
constexpr int HalfLeastExponent = -14;
} // namespace

float halfToFloat(Bits half) {
  const Bits sign = (half & HalfSign) << 16;
  const Bits magnitude = half & (HalfSign - 1);
  if (magnitude >= HalfInfinity)
    return asFloat(sign | 0x7F800000 | magnitude << 13);
  // The product moves the exponent to float's bias, and normalises a denormal.
  return asFloat(sign | magnitude << 13) * 0x1p112F;
}

Bits toHalf(double value, Rounding rounding) {
  const Bits sign = std::signbit(value) ? HalfSign : 0;
  if (!std::isfinite(value))
    return sign | (std::isnan(value) ? HalfQuietNaN : HalfInfinity);
  const double magnitude = std::min(std::abs(value), 0x1p16);
  const int exponent = std::max(int(bitsOf(magnitude) >> 52) - 1023, HalfLeastExponent);
  const double units = std::ldexp(magnitude, HalfFractionBits - exponent);
  const bool nearest = rounding == Rounding::NearestEven;
  // The leading one of `units`, and a carry out of its fraction, add to the exponent's field.
  const Bits half = (Bits(exponent - HalfLeastExponent) << HalfFractionBits) + Bits(nearest ? std::rint(units) : units);
  return sign | std::min(half, nearest ? HalfInfinity : HalfInfinity - 1);
}

double toReal(Bits bits, Scalar type) {
  if (type == Scalar::F64)
    return asDouble(bits);
  return type == Scalar::F16 ? halfToFloat(bits) : asFloat(bits);
}

Bits fromReal(double value, Scalar type) {
  if (type == Scalar::F64)
    return bitsOf(value);
  return type == Scalar::F16 ? toHalf(value) : bitsOf(float(value));
}

Bits realToInteger(double value, unsigned width, bool isSigned) {
  if (std::isnan(value))
    return 0;
  const Bits signBit = Bits(1) << (width - 1);
  if (value >= double(signBit) * (isSigned ? 1 : 2))
    return isSigned ? signBit - 1 : lowBits(width);
  if (!isSigned)
    return value <= 0 ? 0 : Bits(value);
  return value <= -double(signBit) ? signBit : Bits(int64_t(value)) & lowBits(width);
}

Bits arbitraryValue(uint64_t hash, Scalar type) {
  if (isFloat(type))
    return fromReal(std::ldexp(unitFloat(hash) * 2 - 1, int(hash % 12) - 7), type);
  return (hash >> 8) % 16 & lowBits(bitWidth(type));
}

} // namespace dxkiln::execute
