// Folds the DXIL operations that are pure arithmetic.
#include "ir/fold.h"

#include <llvm/IR/PatternMatch.h>

#include <cmath>

namespace dxkiln::ir {
using namespace llvm;
using namespace llvm::PatternMatch;
using dxil::Opcode;
using enum dxil::Opcode;

namespace {

std::optional<double> evaluateUnary(Opcode opcode, double x) {
  switch (opcode) {
  case FAbs: return std::fabs(x);
  case Saturate: return x > 0 ? std::fmin(x, 1) : 0;
  case Cos: return std::cos(x);
  case Sin: return std::sin(x);
  case Tan: return std::tan(x);
  case Acos: return std::acos(x);
  case Asin: return std::asin(x);
  case Atan: return std::atan(x);
  case Hcos: return std::cosh(x);
  case Hsin: return std::sinh(x);
  case Htan: return std::tanh(x);
  case Exp: return std::exp2(x);
  case Frc: return x - std::floor(x);
  case Log: return std::log2(x);
  case Sqrt: return std::sqrt(x);
  case Rsqrt: return 1 / std::sqrt(x);
  case Round_ne: return std::nearbyint(x);
  case Round_ni: return std::floor(x);
  case Round_pi: return std::ceil(x);
  case Round_z: return std::trunc(x);
  case DerivCoarseX:
  case DerivCoarseY:
  case DerivFineX:
  case DerivFineY: return std::isfinite(x) ? 0 : std::nan("");
  default: return std::nullopt;
  }
}

Value *evaluateDot(Builder &builder, ArrayRef<Value *> operands) {
  size_t length = operands.size() / 2;
  Value *sum = ConstantFP::getNegativeZero(operands[0]->getType());
  for (size_t at = 0; at < length; ++at)
    sum =
        builder.binary(Instruction::FAdd, sum, builder.binary(Instruction::FMul, operands[at], operands[length + at]));
  return sum;
}

/// GPUs round this conversion in different ways, so only a value that a half holds is folded.
Value *evaluateToHalf(Builder &builder, APFloat value) {
  bool losesInfo = false;
  value.convert(APFloat::IEEEhalf(), APFloat::rmTowardZero, &losesInfo);
  return losesInfo ? nullptr : builder.getInt(value.bitcastToAPInt().zext(32));
}

Value *evaluateFloats(Builder &builder, Opcode opcode, ArrayRef<Value *> operands) {
  Type *type = operands[0]->getType();
  auto at = [&](unsigned position) { return cast<ConstantFP>(operands[position])->getValue(); };
  APFloat x = at(0);
  switch (opcode) {
  case IsNaN: return builder.getInt1(x.isNaN());
  case IsInf: return builder.getInt1(x.isInfinity());
  case IsFinite: return builder.getInt1(x.isFinite());
  case IsNormal: return builder.getInt1(x.isNormal());
  case FMax: return ConstantFP::get(type, maximumnum(x, at(1)));
  case FMin: return ConstantFP::get(type, minimumnum(x, at(1)));
  case FMad: return ConstantFP::get(type, x * at(1) + at(2));
  case Fma: x.fusedMultiplyAdd(at(1), at(2), APFloat::rmNearestTiesToEven); return ConstantFP::get(type, x);
  case Dot2:
  case Dot3:
  case Dot4: return evaluateDot(builder, operands);
  case LegacyF32ToF16: return evaluateToHalf(builder, x);
  default: break;
  }
  std::optional<double> result = evaluateUnary(opcode, x.convertToDouble());
  return result ? ConstantFP::get(type, *result) : nullptr;
}

uint32_t evaluateBitField(Opcode opcode, uint32_t width, uint32_t offset, uint32_t value) {
  width = std::min(width & 31, 32 - (offset & 31));
  uint32_t field = value >> (offset & 31) & maskTrailingOnes<uint32_t>(width);
  return opcode == Ibfe && width ? uint32_t(SignExtend32(field, width)) : field;
}

uint32_t evaluatePackedDot(Opcode opcode, uint32_t sum, uint32_t left, uint32_t right) {
  for (unsigned shift = 0; shift < 32; shift += 8)
    sum += opcode == Dot4AddI8Packed ? uint32_t(int8_t(left >> shift) * int8_t(right >> shift))
                                     : uint32_t(uint8_t(left >> shift) * uint8_t(right >> shift));
  return sum;
}

Value *evaluateIntegers(Builder &builder, Opcode opcode, ArrayRef<Value *> operands) {
  auto at = [&](unsigned position) { return cast<ConstantInt>(operands[position])->getValue(); };
  auto word = [&](unsigned position) { return uint32_t(at(position).getZExtValue()); };
  APInt x = at(0);
  auto bitNumber = [&](unsigned count) { return builder.getInt32(count == x.getBitWidth() ? ~0U : count); };
  switch (opcode) {
  case Bfrev: return builder.getInt(x.reverseBits());
  case Countbits: return builder.getInt32(x.popcount());
  case FirstbitLo: return bitNumber(x.countr_zero());
  case FirstbitHi: return bitNumber(x.countl_zero());
  case FirstbitSHi: return bitNumber(x.getNumSignBits());
  case IMax: return builder.getInt(APIntOps::smax(x, at(1)));
  case IMin: return builder.getInt(APIntOps::smin(x, at(1)));
  case UMax: return builder.getInt(APIntOps::umax(x, at(1)));
  case UMin: return builder.getInt(APIntOps::umin(x, at(1)));
  case IMad:
  case UMad: return builder.getInt(x * at(1) + at(2));
  case Ibfe:
  case Ubfe: return builder.getInt32(evaluateBitField(opcode, word(0), word(1), word(2)));
  case Bfi: {
    uint32_t offset = word(1) & 31, mask = maskTrailingOnes<uint32_t>(word(0) & 31) << offset;
    return builder.getInt32((word(2) << offset & mask) | (word(3) & ~mask));
  }
  case Dot4AddI8Packed:
  case Dot4AddU8Packed: return builder.getInt32(evaluatePackedDot(opcode, word(0), word(1), word(2)));
  case MakeDouble: return ConstantFP::get(builder.getDoubleTy(), APFloat(APFloat::IEEEdouble(), at(1).concat(x)));
  case LegacyF16ToF32:
    return ConstantFP::get(builder.getFloatTy(), APFloat(APFloat::IEEEhalf(), x.trunc(16)).convertToDouble());
  default: return nullptr;
  }
}

Value *foldMultiplyAdd(Builder &builder, ArrayRef<Value *> operands) {
  bool isFloat = operands[0]->getType()->isFloatingPointTy();
  for (unsigned factor : {0, 1}) {
    if (match(operands[factor], m_CombineOr(m_AnyZeroFP(), m_ZeroInt())))
      return operands[2];
    if (match(operands[factor], m_CombineOr(m_FPOne(), m_One())))
      return builder.binary(isFloat ? Instruction::FAdd : Instruction::Add, operands[1 - factor], operands[2]);
  }
  return nullptr;
}

Value *foldIdentity(Builder &builder, Opcode opcode, ArrayRef<Value *> operands, FoldRules rules) {
  Value *x = operands[0];
  switch (opcode) {
  case FAbs:
    if (match(operands[0], m_FSub(m_NegZeroFP(), m_Value(x))))
      return builder.op(FAbs, x->getType(), x);
    [[fallthrough]];
  case Saturate: return opcodeOf(x) == opcode || opcodeOf(x) == Saturate ? x : nullptr;
  case Round_ne:
  case Round_ni:
  case Round_pi:
  case Round_z: return isa<UIToFPInst, SIToFPInst>(x) || opcodeOf(x) == opcode ? x : nullptr;
  case UMax:
    if (match(x, m_Zero()) || match(operands[1], m_Zero()))
      return builder.binary(Instruction::Or, x, operands[1]);
    [[fallthrough]];
  case UMin:
  case IMax:
  case IMin:
  case FMax:
  case FMin: return x == operands[1] ? x : nullptr;
  case FMad: return rules.fast ? foldMultiplyAdd(builder, operands) : nullptr;
  case IMad:
  case UMad: return foldMultiplyAdd(builder, operands);
  default: return nullptr;
  }
}

} // namespace

Value *foldOperation(Builder &builder, Opcode opcode, ArrayRef<Value *> operands, FoldRules rules) {
  if (operands.empty() || dxil::operation(opcode).memory != dxil::Memory::ReadNone ||
      operands[0]->getType()->isVectorTy())
    return nullptr;
  if (all_of(operands, IsaPred<ConstantFP>))
    return evaluateFloats(builder, opcode, operands);
  if (all_of(operands, IsaPred<ConstantInt>))
    return evaluateIntegers(builder, opcode, operands);
  return foldIdentity(builder, opcode, operands, rules);
}

} // namespace dxkiln::ir
