// The scalars that shaders compute with, and Direct3D's conversions between them.
// Written apart from the compiler's constant folding on purpose, so that the executor can judge it.
#pragma once

#include <bit>
#include <cstdint>

namespace dxkiln::execute {

/// Any scalar's bits, extended with zeros.
using Bits = uint64_t;

enum class Scalar : uint8_t { I1, I8, I16, I32, I64, F16, F32, F64 };

constexpr bool isFloat(Scalar type) { return type >= Scalar::F16; }

constexpr unsigned bitWidth(Scalar type) {
  constexpr unsigned Widths[] = {1, 8, 16, 32, 64, 16, 32, 64};
  return Widths[static_cast<unsigned>(type)];
}

/// A boolean takes a whole word in memory.
constexpr unsigned byteSize(Scalar type) { return type == Scalar::I1 ? 4 : bitWidth(type) / 8; }

constexpr Bits lowBits(unsigned width) { return width >= 64 ? ~Bits(0) : (Bits(1) << width) - 1; }

constexpr int64_t signExtend(Bits bits, unsigned width) { return int64_t(bits << (64 - width)) >> (64 - width); }

constexpr float asFloat(Bits bits) { return std::bit_cast<float>(uint32_t(bits)); }
constexpr double asDouble(Bits bits) { return std::bit_cast<double>(bits); }
constexpr Bits bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
constexpr Bits bitsOf(double value) { return std::bit_cast<uint64_t>(value); }

enum class Rounding : uint8_t { NearestEven, TowardZero };

float halfToFloat(Bits half);
Bits toHalf(double value, Rounding rounding = Rounding::NearestEven);

/// `type` is a floating-point type.
double toReal(Bits bits, Scalar type);
Bits fromReal(double value, Scalar type);

/// Rounds toward zero. NaN gives 0, and a value out of range gives the nearest end of the range.
Bits realToInteger(double value, unsigned width, bool isSigned);

/// Mixes `value` into `state`, the same on every platform.
constexpr uint64_t mix(uint64_t state, uint64_t value) {
  uint64_t bits = (state ^ (state >> 29)) * 0xD6E8FEB86659FD93 + value + 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

/// A number in [0, 1) from a hash.
constexpr float unitFloat(uint64_t hash) { return float(hash >> 40) / float(1 << 24); }

/// A stand-in for a value that the language leaves undefined.
Bits arbitraryValue(uint64_t hash, Scalar type);

} // namespace dxkiln::execute
