// How bitcode spells operators, flags and numbers. Record codes come from LLVM's header: 3.7's have kept their numbers.
#pragma once

#include "dxil/entities.h"

#include <llvm/Bitcode/LLVMBitCodes.h>

#include <bit>

namespace dxkiln::dxil::encoding {

constexpr uint32_t Magic = 0xdec04342;
constexpr unsigned CallHasType = 1U << 15;
constexpr unsigned AllocaHasType = 1U << 6;
constexpr unsigned GlobalHasType = 2;

enum AttributeForm : uint8_t { Plain = 0, WithNumber = 1, KeyOnly = 3, KeyAndText = 4 };

/// Float operators share the numbers of the signed integer ones.
constexpr InstructionKind FloatOperators[][2] = {{InstructionKind::FAdd, InstructionKind::Add},
                                                 {InstructionKind::FSub, InstructionKind::Sub},
                                                 {InstructionKind::FMul, InstructionKind::Mul},
                                                 {InstructionKind::FDiv, InstructionKind::SDiv},
                                                 {InstructionKind::FRem, InstructionKind::SRem}};

constexpr unsigned binaryCode(InstructionKind kind) {
  return unsigned(kind < InstructionKind::FAdd ? kind
                                               : FloatOperators[unsigned(kind) - unsigned(InstructionKind::FAdd)][1]);
}

constexpr std::optional<InstructionKind> binaryKind(uint64_t code, bool isFloat) {
  if (!isFloat)
    return code <= unsigned(InstructionKind::Xor) ? std::optional(InstructionKind(code)) : std::nullopt;
  for (auto [floatKind, integerKind] : FloatOperators)
    if (code == unsigned(integerKind))
      return floatKind;
  return std::nullopt;
}

constexpr unsigned castCode(InstructionKind kind) { return unsigned(kind) - unsigned(InstructionKind::Trunc); }

constexpr std::optional<InstructionKind> castKind(uint64_t code) {
  if (code > castCode(InstructionKind::AddrSpaceCast))
    return std::nullopt;
  return InstructionKind(code + unsigned(InstructionKind::Trunc));
}

/// The flags that an operator can have. A record holds them shifted down to bit zero.
constexpr unsigned flagMask(InstructionKind kind) {
  using enum InstructionKind;
  if (kind == Add || kind == Sub || kind == Mul || kind == Shl)
    return flag::NoUnsignedWrap | flag::NoSignedWrap;
  if (kind == UDiv || kind == SDiv || kind == LShr || kind == AShr)
    return flag::Exact;
  return kind == FCmp || (kind >= FAdd && kind <= FRem) ? flag::Fast : 0;
}

constexpr unsigned flagsCode(InstructionKind kind, unsigned flags) {
  return (flags & flagMask(kind)) >> std::countr_zero(uint16_t(flagMask(kind)));
}

constexpr uint16_t flagsFromCode(InstructionKind kind, uint64_t code) {
  return code << std::countr_zero(uint16_t(flagMask(kind))) & flagMask(kind);
}

constexpr unsigned alignmentCode(uint32_t alignment) { return std::bit_width(alignment); }

/// The magnitude, then the sign in the lowest bit.
constexpr uint64_t signedCode(int64_t number) {
  return number < 0 ? -uint64_t(number) << 1 | 1 : uint64_t(number) << 1;
}

constexpr uint64_t signedFromCode(uint64_t code) {
  if (code == 1)
    return 1ULL << 63;
  return code & 1 ? -(code >> 1) : code >> 1;
}

} // namespace dxkiln::dxil::encoding
