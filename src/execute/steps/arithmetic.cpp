// Steps that compute each lane's result from that lane's operands.
#include "execute/machine/wave.h"
#include "execute/steps/steps.h"

#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace dxkiln::execute::steps {

using dxil::InstructionKind;
using dxil::Opcode;
using dxil::Predicate;

namespace {

/// The types of a step, for formulas that depend on them.
struct Types {
  Scalar operand, result;
  unsigned width;
  /// What is kept of a 32-bit denormal: its sign, unless the shader asks for more.
  uint32_t denormalMask;

  static Types of(const Wave &wave, const Step &step) {
    const bool preserves = wave.code.interface->denormals == dxil::DenormalMode::Preserve;
    return {step.type, step.resultType, bitWidth(step.type), preserves ? ~0U : 1U << 31};
  }
  uint32_t flushed(uint32_t bits) const { return bits & 0x7F800000 ? bits : bits & denormalMask; }
  int64_t withSign(Bits bits) const { return signExtend(bits, width); }
};

template <auto Formula, size_t... Position>
void applyTo(Wave &wave, const Step &step, std::index_sequence<Position...>) {
  const Bits *const operands[] = {wave.operand(step, Position)...};
  Bits *result = wave.result(step);
  const Types types = Types::of(wave, step);
  const Bits mask = lowBits(bitWidth(step.resultType));
  wave.forEachLane([=](unsigned lane) { result[lane] = Bits(Formula(types, operands[Position][lane]...)) & mask; });
}

/// `Formula` takes the types and `Count` operands' bits.
template <size_t Count, auto Formula> void apply(Wave &wave, const Step &step) {
  applyTo<Formula>(wave, step, std::make_index_sequence<Count>());
}

template <typename Real> Real real(Types types, Bits bits) {
  if constexpr (std::is_same_v<Real, float>)
    return asFloat(types.flushed(bits));
  else
    return asDouble(bits);
}

/// `Formula` takes `Count` numbers, and gives one.
template <typename Real, size_t Count, auto Formula>
constexpr Handler OnReals = apply<Count, [](Types types, auto... operands) -> Bits {
  const auto value = Formula(real<Real>(types, operands)...);
  return std::is_same_v<Real, float> ? types.flushed(bitsOf(float(value))) : bitsOf(double(value));
}>;

template <size_t Count, auto Formula> Handler onFloatOrDouble(Scalar type) {
  return type == Scalar::F64 ? OnReals<double, Count, Formula> : OnReals<float, Count, Formula>;
}

template <auto Formula> constexpr Handler OnFloat = OnReals<float, 1, Formula>;

/// A NaN loses against a number, and -0 is less than +0.
template <typename Real> Real minimum(Real a, Real b) {
  return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b;
}
template <typename Real> Real maximum(Real a, Real b) {
  return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b;
}

constexpr Bits AllOnes = ~Bits(0);

Bits divideSigned(Types types, Bits a, Bits b) {
  const int64_t divisor = types.withSign(b);
  return divisor == 0 ? AllOnes : divisor == -1 ? -a : Bits(types.withSign(a) / divisor);
}

Bits remainderSigned(Types types, Bits a, Bits b) {
  const int64_t divisor = types.withSign(b);
  return divisor == 0 ? AllOnes : divisor == -1 ? 0 : Bits(types.withSign(a) % divisor);
}

template <typename Integer> Bits integerToReal(Integer value, Scalar type) {
  return type == Scalar::F32 ? bitsOf(float(value)) : fromReal(double(value), type);
}

Bits convertReal(Types types, Bits a) { return fromReal(toReal(a, types.operand), types.result); }

template <bool IsSigned> Bits toInteger(Types types, Bits a) {
  return realToInteger(toReal(a, types.operand), bitWidth(types.result), IsSigned);
}

template <int... Classes> Bits isOfClass(Types types, Bits a) {
  const unsigned fractionBits = types.operand == Scalar::F16 ? 10 : types.operand == Scalar::F32 ? 23 : 52;
  const Bits highest = lowBits(types.width - 1) >> fractionBits;
  const Bits exponent = a >> fractionBits & highest;
  const int special = a & lowBits(fractionBits) ? FP_NAN : FP_INFINITE;
  const int found = exponent == highest ? special : exponent == 0 ? FP_ZERO : FP_NORMAL;
  return ((found == Classes) || ...);
}

/// Counted from the top.
Bits firstHighBit(Types types, Bits a) { return a ? std::countl_zero(a) - (64 - types.width) : AllOnes; }

Bits firstSignedHighBit(Types types, Bits a) {
  return firstHighBit(types, types.withSign(a) < 0 ? ~a & lowBits(types.width) : a);
}

template <bool IsSigned> Bits extractField(Types types, Bits width, Bits offset, Bits value) {
  offset %= types.width;
  width = std::min(width % types.width, types.width - offset);
  if (width == 0)
    return 0;
  return IsSigned ? signExtend(value >> offset, width) : value >> offset & lowBits(width);
}

Bits insertField(Types, Bits width, Bits offset, Bits value, Bits into) {
  const Bits field = lowBits(width % 32) << offset % 32;
  return (value << offset % 32 & field) | (into & ~field);
}

Bits maskedDifferences(Types, Bits reference, Bits source, Bits sum) {
  for (unsigned shift = 0; shift < 32; shift += 8)
    if (const int wanted = uint8_t(reference >> shift))
      sum += std::abs(wanted - uint8_t(source >> shift));
  return std::min(sum, lowBits(32));
}

template <typename Byte> Bits dotOfBytes(Types, Bits sum, Bits a, Bits b) {
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += Byte(a >> shift) * Byte(b >> shift);
  return sum;
}

Bits packBytes(Types types, Bits mode, Bits x, Bits y, Bits z, Bits w) {
  Bits packed = 0;
  for (const Bits component : {w, z, y, x}) {
    int64_t value = types.withSign(component);
    if (dxil::PackMode(mode) == dxil::PackMode::UnsignedClamp)
      value = std::clamp<int64_t>(value, 0, UINT8_MAX);
    else if (dxil::PackMode(mode) == dxil::PackMode::SignedClamp)
      value = std::clamp<int64_t>(value, INT8_MIN, INT8_MAX);
    packed = packed << 8 | uint8_t(value);
  }
  return packed;
}

void unpackBytes(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) {
    const bool isSigned = dxil::UnpackMode(wave.operand(step, 0)[lane]) == dxil::UnpackMode::Signed;
    for (unsigned component = 0; component < 4; ++component) {
      const auto byte = uint8_t(wave.operand(step, 1)[lane] >> 8 * component);
      wave.result(step, component)[lane] = (isSigned ? signExtend(byte, 8) : byte) & lowBits(bitWidth(step.resultType));
    }
  });
}

/// Gives two words: the low and the high one of `Formula`'s result, or the reverse.
template <bool HighFirst, auto Formula> void twoWords(Wave &wave, const Step &step) {
  wave.forEachLane([&](unsigned lane) {
    const Bits both = Formula(wave.operand(step, 0)[lane], wave.values(step.operands.back())[lane]);
    wave.result(step, HighFirst)[lane] = uint32_t(both);
    wave.result(step, !HighFirst)[lane] = both >> 32;
  });
}

/// The predicate's four bits say which outcomes make it true: equal, greater, less and unordered.
template <typename Real> void compareReals(Wave &wave, const Step &step) {
  const Bits *left = wave.operand(step, 0);
  const Bits *right = wave.operand(step, 1);
  Bits *result = wave.result(step);
  wave.forEachLane([=, types = Types::of(wave, step), predicate = step.detail](unsigned lane) {
    const Real a = real<Real>(types, left[lane]);
    const Real b = real<Real>(types, right[lane]);
    result[lane] = (predicate & ((a == b) | (a > b) << 1 | (a < b) << 2 | std::isunordered(a, b) << 3)) != 0;
  });
}

float fraction(float a) { return std::min(a - std::floor(a), 0x1.fffffep-1F); }

} // namespace

Handler arithmetic(InstructionKind kind, Scalar type) {
  switch (kind) {
  case InstructionKind::Add: return apply<2, [](Types, Bits a, Bits b) { return a + b; }>;
  case InstructionKind::Sub: return apply<2, [](Types, Bits a, Bits b) { return a - b; }>;
  case InstructionKind::Mul: return apply<2, [](Types, Bits a, Bits b) { return a * b; }>;
  case InstructionKind::UDiv: return apply<2, [](Types, Bits a, Bits b) { return b ? a / b : AllOnes; }>;
  case InstructionKind::URem: return apply<2, [](Types, Bits a, Bits b) { return b ? a % b : AllOnes; }>;
  case InstructionKind::SDiv: return apply<2, divideSigned>;
  case InstructionKind::SRem: return apply<2, remainderSigned>;
  case InstructionKind::Shl: return apply<2, [](Types t, Bits a, Bits b) { return a << (b & (t.width - 1)); }>;
  case InstructionKind::LShr: return apply<2, [](Types t, Bits a, Bits b) { return a >> (b & (t.width - 1)); }>;
  case InstructionKind::AShr:
    return apply<2, [](Types t, Bits a, Bits b) { return t.withSign(a) >> (b & (t.width - 1)); }>;
  case InstructionKind::And: return apply<2, [](Types, Bits a, Bits b) { return a & b; }>;
  case InstructionKind::Or: return apply<2, [](Types, Bits a, Bits b) { return a | b; }>;
  case InstructionKind::Xor: return apply<2, [](Types, Bits a, Bits b) { return a ^ b; }>;
  case InstructionKind::FAdd: return onFloatOrDouble<2, [](auto a, auto b) { return a + b; }>(type);
  case InstructionKind::FSub: return onFloatOrDouble<2, [](auto a, auto b) { return a - b; }>(type);
  case InstructionKind::FMul: return onFloatOrDouble<2, [](auto a, auto b) { return a * b; }>(type);
  case InstructionKind::FDiv: return onFloatOrDouble<2, [](auto a, auto b) { return a / b; }>(type);
  case InstructionKind::FRem: return onFloatOrDouble<2, [](auto a, auto b) { return std::fmod(a, b); }>(type);
  case InstructionKind::Trunc:
  case InstructionKind::ZExt: return apply<1, [](Types, Bits a) { return a; }>;
  case InstructionKind::SExt: return apply<1, [](Types t, Bits a) { return t.withSign(a); }>;
  case InstructionKind::FPToUI: return apply<1, toInteger<false>>;
  case InstructionKind::FPToSI: return apply<1, toInteger<true>>;
  case InstructionKind::UIToFP: return apply<1, [](Types t, Bits a) { return integerToReal(a, t.result); }>;
  case InstructionKind::SIToFP: return apply<1, [](Types t, Bits a) { return integerToReal(t.withSign(a), t.result); }>;
  case InstructionKind::FPTrunc:
  case InstructionKind::FPExt: return apply<1, convertReal>;
  default: return nullptr;
  }
}

Handler arithmetic(Opcode opcode, Scalar type) {
  switch (opcode) {
  case Opcode::FAbs: return apply<1, [](Types t, Bits a) { return a & lowBits(t.width - 1); }>;
  case Opcode::Saturate: return onFloatOrDouble<1, [](auto a) { return a > 1 ? 1 : a > 0 ? a : 0; }>(type);
  case Opcode::IsNaN: return apply<1, isOfClass<FP_NAN>>;
  case Opcode::IsInf: return apply<1, isOfClass<FP_INFINITE>>;
  case Opcode::IsFinite: return apply<1, isOfClass<FP_NORMAL, FP_ZERO>>;
  case Opcode::IsNormal: return apply<1, isOfClass<FP_NORMAL>>;
  case Opcode::Cos: return OnFloat<[](float a) { return std::cos(a); }>;
  case Opcode::Sin: return OnFloat<[](float a) { return std::sin(a); }>;
  case Opcode::Tan: return OnFloat<[](float a) { return std::tan(a); }>;
  case Opcode::Acos: return OnFloat<[](float a) { return std::acos(a); }>;
  case Opcode::Asin: return OnFloat<[](float a) { return std::asin(a); }>;
  case Opcode::Atan: return OnFloat<[](float a) { return std::atan(a); }>;
  case Opcode::Hcos: return OnFloat<[](float a) { return std::cosh(a); }>;
  case Opcode::Hsin: return OnFloat<[](float a) { return std::sinh(a); }>;
  case Opcode::Htan: return OnFloat<[](float a) { return std::tanh(a); }>;
  case Opcode::Exp: return OnFloat<[](float a) { return std::exp2(a); }>;
  case Opcode::Log: return OnFloat<[](float a) { return std::log2(a); }>;
  case Opcode::Frc: return OnFloat<fraction>;
  case Opcode::Sqrt: return OnFloat<[](float a) { return std::sqrt(a); }>;
  case Opcode::Rsqrt: return OnFloat<[](float a) { return 1 / std::sqrt(double(a)); }>;
  case Opcode::Round_ne: return OnFloat<[](float a) { return std::rint(a); }>;
  case Opcode::Round_ni: return OnFloat<[](float a) { return std::floor(a); }>;
  case Opcode::Round_pi: return OnFloat<[](float a) { return std::ceil(a); }>;
  case Opcode::Round_z: return OnFloat<[](float a) { return std::trunc(a); }>;
  case Opcode::FMax: return onFloatOrDouble<2, [](auto a, auto b) { return maximum(a, b); }>(type);
  case Opcode::FMin: return onFloatOrDouble<2, [](auto a, auto b) { return minimum(a, b); }>(type);
  case Opcode::FMad:
    return onFloatOrDouble<3, [](auto a, auto b, auto c) {
      const auto product = a * b;
      return product + c;
    }>(type);
  case Opcode::Fma: return onFloatOrDouble<3, [](auto a, auto b, auto c) { return std::fma(a, b, c); }>(type);
  case Opcode::Bfrev: return apply<1, [](Types t, Bits a) { return llvm::reverseBits(a) >> (64 - t.width); }>;
  case Opcode::Countbits: return apply<1, [](Types, Bits a) { return std::popcount(a); }>;
  case Opcode::FirstbitLo: return apply<1, [](Types, Bits a) { return a ? std::countr_zero(a) : AllOnes; }>;
  case Opcode::FirstbitHi: return apply<1, firstHighBit>;
  case Opcode::FirstbitSHi: return apply<1, firstSignedHighBit>;
  case Opcode::IMax: return apply<2, [](Types t, Bits a, Bits b) { return std::max(t.withSign(a), t.withSign(b)); }>;
  case Opcode::IMin: return apply<2, [](Types t, Bits a, Bits b) { return std::min(t.withSign(a), t.withSign(b)); }>;
  case Opcode::UMax: return apply<2, [](Types, Bits a, Bits b) { return std::max(a, b); }>;
  case Opcode::UMin: return apply<2, [](Types, Bits a, Bits b) { return std::min(a, b); }>;
  case Opcode::IMad:
  case Opcode::UMad: return apply<3, [](Types, Bits a, Bits b, Bits c) { return a * b + c; }>;
  case Opcode::IMul: return twoWords<true, [](Bits a, Bits b) { return signExtend(a, 32) * signExtend(b, 32); }>;
  case Opcode::UMul: return twoWords<true, [](Bits a, Bits b) { return a * b; }>;
  case Opcode::UDiv: return twoWords<false, [](Bits a, Bits b) { return b ? a / b | a % b << 32 : AllOnes; }>;
  case Opcode::UAddc: return twoWords<false, [](Bits a, Bits b) { return a + b; }>;
  case Opcode::USubb: return twoWords<false, [](Bits a, Bits b) { return (a - b) & lowBits(33); }>;
  case Opcode::SplitDouble: return twoWords<false, [](Bits a, Bits) { return a; }>;
  case Opcode::MakeDouble: return apply<2, [](Types, Bits low, Bits high) { return low | high << 32; }>;
  case Opcode::Msad: return apply<3, maskedDifferences>;
  case Opcode::Ibfe: return apply<3, extractField<true>>;
  case Opcode::Ubfe: return apply<3, extractField<false>>;
  case Opcode::Bfi: return apply<4, insertField>;
  case Opcode::Dot4AddI8Packed: return apply<3, dotOfBytes<int8_t>>;
  case Opcode::Dot4AddU8Packed: return apply<3, dotOfBytes<uint8_t>>;
  case Opcode::Pack4x8: return apply<5, packBytes>;
  case Opcode::Unpack4x8: return unpackBytes;
  case Opcode::LegacyF32ToF16: return apply<1, [](Types, Bits a) { return toHalf(asFloat(a), Rounding::TowardZero); }>;
  case Opcode::LegacyF16ToF32: return apply<1, [](Types, Bits a) { return bitsOf(halfToFloat(uint16_t(a))); }>;
  case Opcode::LegacyDoubleToFloat: return apply<1, convertReal>;
  case Opcode::LegacyDoubleToSInt32: return apply<1, toInteger<true>>;
  case Opcode::LegacyDoubleToUInt32: return apply<1, toInteger<false>>;
  case Opcode::CheckAccessFullyMapped: return apply<1, [](Types, Bits status) { return status != Unmapped; }>;
  case Opcode::BitcastI16toF16:
  case Opcode::BitcastF16toI16:
  case Opcode::BitcastI32toF32:
  case Opcode::BitcastF32toI32:
  case Opcode::BitcastI64toF64:
  case Opcode::BitcastF64toI64: return copy;
  default: return nullptr;
  }
}

Handler comparison(Predicate predicate, Scalar type) {
  switch (predicate) {
  case Predicate::IntEQ: return apply<2, [](Types, Bits a, Bits b) { return a == b; }>;
  case Predicate::IntNE: return apply<2, [](Types, Bits a, Bits b) { return a != b; }>;
  case Predicate::IntUGT: return apply<2, [](Types, Bits a, Bits b) { return a > b; }>;
  case Predicate::IntUGE: return apply<2, [](Types, Bits a, Bits b) { return a >= b; }>;
  case Predicate::IntULT: return apply<2, [](Types, Bits a, Bits b) { return a < b; }>;
  case Predicate::IntULE: return apply<2, [](Types, Bits a, Bits b) { return a <= b; }>;
  case Predicate::IntSGT: return apply<2, [](Types t, Bits a, Bits b) { return t.withSign(a) > t.withSign(b); }>;
  case Predicate::IntSGE: return apply<2, [](Types t, Bits a, Bits b) { return t.withSign(a) >= t.withSign(b); }>;
  case Predicate::IntSLT: return apply<2, [](Types t, Bits a, Bits b) { return t.withSign(a) < t.withSign(b); }>;
  case Predicate::IntSLE: return apply<2, [](Types t, Bits a, Bits b) { return t.withSign(a) <= t.withSign(b); }>;
  default: return type == Scalar::F64 ? compareReals<double> : compareReals<float>;
  }
}

void select(Wave &wave, const Step &step) {
  apply<3, [](Types, Bits condition, Bits a, Bits b) { return condition ? a : b; }>(wave, step);
}

void copy(Wave &wave, const Step &step) {
  wave.forEachLane([from = wave.operand(step, 0), to = wave.result(step)](unsigned lane) { to[lane] = from[lane]; });
}

void roundDifferently(Wave &wave, const Step &step) {
  constexpr double Residue = 1e-6;
  const uint64_t seed = wave.code.variation.seed;
  const Bits magnitudeMask = lowBits(bitWidth(step.type) - 1);
  const Bits exactTail = step.type == Scalar::F16 ? 0x7 : 0xFF;
  const int64_t reach = step.type == Scalar::F16 ? 1 : 1 << seed % 5;
  // Some variations take what is left of a cancellation for zero. The others fold infinities and NaNs away.
  const bool cancels = seed % 3 == 0;
  wave.forEachLane([&](unsigned lane) {
    Bits &bits = wave.result(step)[lane] = wave.operand(step, 0)[lane];
    const double value = toReal(bits, step.type);
    // The same value always moves the same way, so that what was equal stays equal.
    const uint64_t hash = mix(seed, bits & magnitudeMask);
    const int64_t change = int64_t(hash % (2 * reach + 1)) - reach;
    if (!std::isfinite(value))
      bits = cancels ? bits : arbitraryValue(hash, step.type);
    else if (cancels && step.operands.size() > 1 &&
             std::abs(value) < Residue * std::abs(toReal(wave.operand(step, 1)[lane], step.type)))
      bits = 0;
    else if (value != 0 && (!step.detail || bits & exactTail))
      bits = (bits & ~magnitudeMask) | std::max<int64_t>(int64_t(bits & magnitudeMask) + change, 0);
  });
}

Bits combine(Combine how, Scalar type, Bits left, Bits right) {
  const unsigned width = bitWidth(type);
  auto ofReals = [&](auto formula) { return fromReal(formula(toReal(left, type), toReal(right, type)), type); };
  const bool leftIsLess = signExtend(left, width) < signExtend(right, width);
  switch (how) {
  case Combine::Add: return isFloat(type) ? ofReals(std::plus()) : (left + right) & lowBits(width);
  case Combine::Multiply: return isFloat(type) ? ofReals(std::multiplies()) : left * right & lowBits(width);
  case Combine::Min: return isFloat(type) ? ofReals(minimum<double>) : leftIsLess ? left : right;
  case Combine::Max: return isFloat(type) ? ofReals(maximum<double>) : leftIsLess ? right : left;
  case Combine::UMin: return std::min(left, right);
  case Combine::UMax: return std::max(left, right);
  case Combine::Subtract: return (left - right) & lowBits(width);
  case Combine::And: return left & right;
  case Combine::Nand: return ~(left & right) & lowBits(width);
  case Combine::Or: return left | right;
  case Combine::Xor: return left ^ right;
  default: return right;
  }
}

} // namespace dxkiln::execute::steps
