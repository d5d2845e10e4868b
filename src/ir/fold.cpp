// Folds comparisons, conversions and selects, and sends every other instruction to its rules.
#include "ir/fold.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/PatternMatch.h>

namespace dxkiln::ir {
using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

bool isScalar(const Type *type) { return type->isIntegerTy() || type->isFloatingPointTy(); }

Value *zeroIfUndef(Value *value) { return isa<UndefValue>(value) ? Constant::getNullValue(value->getType()) : value; }

/// Where `value` is one of two numbers by a condition, applies `evaluate` to both and selects between the results.
Value *foldIntoChoice(Builder &builder, Value *value, function_ref<Value *(Value *)> evaluate) {
  Value *condition = nullptr, *ifTrue = nullptr, *ifFalse = nullptr;
  if (auto *cast = dyn_cast<CastInst>(value); cast && cast->getSrcTy()->isIntegerTy(1) && isScalar(cast->getType())) {
    condition = cast->getOperand(0);
    ifTrue = builder.convert(cast->getOpcode(), builder.getTrue(), cast->getType());
    ifFalse = Constant::getNullValue(cast->getType());
  } else if (!match(value, m_Select(m_Value(condition), m_Value(ifTrue), m_Value(ifFalse))) || !isNumber(ifTrue) ||
             !isNumber(ifFalse)) {
    return nullptr;
  }
  return builder.select(condition, evaluate(ifTrue), evaluate(ifFalse));
}

Value *foldCompareWithInteger(Builder &builder, CmpInst::Predicate predicate, Value *left, const APInt &right) {
  APInt possible = possibleBits(left);
  ConstantRange range = ConstantRange::getNonEmpty(APInt::getZero(right.getBitWidth()), possible + 1);
  if (range.icmp(predicate, right))
    return builder.getTrue();
  if (range.icmp(CmpInst::getInversePredicate(predicate), right))
    return builder.getFalse();
  if (predicate == CmpInst::ICMP_UGT && right.isZero())
    return builder.compare(CmpInst::ICMP_NE, left, builder.getInt(right));
  if (!ICmpInst::isEquality(predicate))
    return nullptr;
  if (!right.isSubsetOf(possible))
    return builder.getInt1(predicate == CmpInst::ICMP_NE);
  if (right.getBitWidth() == 1)
    return right.isOne() == (predicate == CmpInst::ICMP_EQ) ? left : builder.invert(left);
  Value *x = nullptr, *y = nullptr;
  const APInt *offset = nullptr;
  if (right.isZero() && match(left, m_CombineOr(m_Sub(m_Value(x), m_Value(y)), m_Xor(m_Value(x), m_Value(y)))))
    return builder.compare(predicate, x, y);
  if (match(left, m_OneUse(m_Add(m_Value(x), m_APInt(offset)))) && !isa<PHINode>(x))
    return builder.compare(predicate, x, builder.getInt(right - *offset));
  return nullptr;
}

Constant *convertNumber(Instruction::CastOps opcode, Constant *number, Type *type) {
  if (auto *real = dyn_cast<ConstantFP>(number);
      real && (opcode == Instruction::FPToUI || opcode == Instruction::FPToSI)) {
    // APFloat saturates and makes zero of NaN, as Direct3D does.
    APSInt result(type->getIntegerBitWidth(), opcode == Instruction::FPToUI);
    bool isExact = false;
    real->getValue().convertToInteger(result, APFloat::rmTowardZero, &isExact);
    return ConstantInt::get(type, result);
  }
  return ConstantFoldCastInstruction(opcode, number, type);
}

/// Whether `value` is a constant or an extension that `type` holds.
bool isExtended(Value *value, Type *type, bool isSigned) {
  unsigned width = type->getIntegerBitWidth();
  if (auto *constant = dyn_cast<ConstantInt>(value))
    return isSigned ? constant->getValue().isSignedIntN(width) : constant->getValue().isIntN(width);
  return (isSigned ? isa<SExtInst>(value) : isa<ZExtInst>(value)) &&
         cast<CastInst>(value)->getSrcTy()->getIntegerBitWidth() <= width;
}

/// Whether the low bits of a 64-bit value can be computed in `type` from what was extended to make it.
bool canNarrow(Value *value, Type *type, unsigned depth = 4) {
  if (isa<ConstantInt, ZExtInst, SExtInst>(value))
    return true;
  auto *binary = dyn_cast<BinaryOperator>(value);
  if (!binary || !binary->hasOneUse() || depth == 0)
    return false;
  Value *left = binary->getOperand(0), *right = binary->getOperand(1);
  if (binary->isShift() && possibleBits(right).uge(type->getIntegerBitWidth()))
    return false;
  switch (binary->getOpcode()) {
  case Instruction::LShr:
  case Instruction::UDiv:
  case Instruction::URem: return isExtended(left, type, false) && isExtended(right, type, false);
  case Instruction::AShr:
  case Instruction::SDiv:
  case Instruction::SRem: return false;
  default: return canNarrow(left, type, depth - 1) && canNarrow(right, type, depth - 1);
  }
}

Value *narrow(Builder &builder, Value *value, Type *type) {
  auto *binary = dyn_cast<BinaryOperator>(value);
  if (!binary)
    return builder.resize(value, type);
  Value *left = narrow(builder, binary->getOperand(0), type);
  return builder.unmaskedBinary(binary->getOpcode(), left, narrow(builder, binary->getOperand(1), type));
}

Value *foldTruncation(Builder &builder, Value *value, Type *type) {
  Value *x = nullptr, *y = nullptr;
  if (match(value, m_CombineOr(m_ZExtOrSExt(m_Value(x)), m_Trunc(m_Value(x)))))
    return builder.resize(x, type, isa<SExtInst>(value));
  unsigned width = type->getIntegerBitWidth();
  if (possibleBits(value).trunc(width).isZero())
    return Constant::getNullValue(type);
  const APInt *mask = nullptr;
  if (match(value, m_And(m_Value(x), m_APInt(mask))) && mask->countr_one() >= width)
    return builder.resize(x, type);
  if (match(value, m_Or(m_Value(x), m_Value(y))))
    for (auto [kept, dropped] : {std::pair(x, y), std::pair(y, x)})
      if (possibleBits(dropped).countr_zero() >= width)
        return builder.resize(kept, type);
  // 64-bit integers are an optional feature, and slow.
  return type->isIntegerTy(32) && isa<BinaryOperator>(value) && canNarrow(value, type) ? narrow(builder, value, type)
                                                                                       : nullptr;
}

Value *foldConversionChain(Builder &builder, Instruction::CastOps opcode, CastInst &inner, Type *type) {
  Value *source = inner.getOperand(0);
  Instruction::CastOps first = inner.getOpcode();
  bool extends = first == Instruction::ZExt || first == Instruction::SExt;
  if (!isScalar(source->getType()))
    return nullptr;
  if (first == opcode && (extends || opcode == Instruction::BitCast || opcode == Instruction::FPExt))
    return builder.convert(opcode, source, type);
  if (first == Instruction::ZExt && opcode == Instruction::SExt)
    return builder.convert(first, source, type);
  if (extends && inner.getType()->isIntegerTy(64) && source->getType()->isIntegerTy(32) &&
      (opcode == Instruction::SIToFP || (opcode == Instruction::UIToFP && first == Instruction::ZExt)))
    return builder.resize(source, type, first == Instruction::SExt);
  if (source->getType() != type)
    return nullptr;
  if (first == Instruction::FPExt && opcode == Instruction::FPTrunc)
    return source;
  if (first == Instruction::Trunc && opcode == Instruction::ZExt) {
    APInt mask = APInt::getLowBitsSet(type->getIntegerBitWidth(), inner.getType()->getIntegerBitWidth());
    return builder.binary(Instruction::And, source, builder.getInt(mask));
  }
  // This does without the optional 16-bit types.
  if (first == Instruction::Trunc && opcode == Instruction::SExt && inner.getType()->isIntegerTy(16)) {
    Constant *spare = ConstantInt::get(type, type->getIntegerBitWidth() - 16);
    return builder.unmaskedBinary(Instruction::AShr, builder.unmaskedBinary(Instruction::Shl, source, spare), spare);
  }
  return nullptr;
}

Value *foldBooleanSelect(Builder &builder, Value *condition, Value *ifTrue, Value *ifFalse) {
  if (match(ifTrue, m_One()) || ifTrue == condition)
    return builder.binary(Instruction::Or, condition, ifFalse);
  if (match(ifFalse, m_Zero()) || ifFalse == condition)
    return builder.binary(Instruction::And, condition, ifTrue);
  // Inverting a comparison costs nothing once the original is dead.
  if (!isa<CmpInst>(condition) && !(isNumber(ifTrue) && isNumber(ifFalse)))
    return nullptr;
  if (match(ifTrue, m_Zero()))
    return builder.binary(Instruction::And, builder.invert(condition), ifFalse);
  if (match(ifFalse, m_One()))
    return builder.binary(Instruction::Or, builder.invert(condition), ifTrue);
  return nullptr;
}

Value *foldExtractedValue(Builder &builder, ExtractValueInst &extract) {
  Value *aggregate = extract.getAggregateOperand();
  if (auto *constant = dyn_cast<Constant>(aggregate))
    return ConstantFoldExtractValueInstruction(constant, extract.getIndices());
  if (opcodeOf(aggregate) != dxil::Opcode::SplitDouble)
    return nullptr;
  Value *whole = argument(*cast<CallInst>(aggregate), 0);
  unsigned half = extract.getIndices()[0];
  if (auto *number = dyn_cast<ConstantFP>(whole))
    return builder.getInt(number->getValue().bitcastToAPInt().extractBits(32, 32 * half));
  return opcodeOf(whole) == dxil::Opcode::MakeDouble ? argument(*cast<CallInst>(whole), half) : nullptr;
}

} // namespace

Value *foldBinary(Builder &builder, Instruction::BinaryOps opcode, Value *left, Value *right, FoldRules rules) {
  if (!isScalar(left->getType()))
    return nullptr;
  if (isa<UndefValue>(left) || isa<UndefValue>(right))
    return builder.unmaskedBinary(opcode, zeroIfUndef(left), zeroIfUndef(right));
  if (Value *folded = left->getType()->isIntegerTy() ? foldIntegerBinary(builder, opcode, left, right, rules)
                                                     : foldFloatBinary(builder, opcode, left, right, rules))
    return folded;
  if (isNumber(right))
    return foldIntoChoice(builder, left, [&](Value *arm) { return builder.unmaskedBinary(opcode, arm, right); });
  if (isNumber(left))
    return foldIntoChoice(builder, right, [&](Value *arm) { return builder.unmaskedBinary(opcode, left, arm); });
  return nullptr;
}

Value *foldCompare(Builder &builder, CmpInst::Predicate predicate, Value *left, Value *right) {
  if (!isScalar(left->getType()))
    return nullptr;
  if (predicate == CmpInst::FCMP_FALSE || predicate == CmpInst::FCMP_TRUE)
    return builder.getInt1(predicate == CmpInst::FCMP_TRUE);
  if (isa<UndefValue>(left) || isa<UndefValue>(right))
    return builder.compare(predicate, zeroIfUndef(left), zeroIfUndef(right));
  if (isNumber(left))
    return isNumber(right) ? ConstantFoldCompareInstruction(predicate, cast<Constant>(left), cast<Constant>(right))
                           : builder.compare(CmpInst::getSwappedPredicate(predicate), right, left);
  if (left == right && (CmpInst::isTrueWhenEqual(predicate) || CmpInst::isFalseWhenEqual(predicate)))
    return builder.getInt1(CmpInst::isTrueWhenEqual(predicate));
  if (Type *word = builder.getInt32Ty(); left->getType()->isIntegerTy(64)) {
    for (bool isSigned : {false, true}) {
      if (!isExtended(left, word, isSigned) || !isExtended(right, word, isSigned))
        continue;
      Value *narrowLeft = builder.resize(left, word);
      return builder.compare(isSigned ? predicate : ICmpInst::getUnsignedPredicate(predicate), narrowLeft,
                             builder.resize(right, word));
    }
  }
  if (!isNumber(right))
    return nullptr;
  if (Value *folded = foldIntoChoice(builder, left, [&](Value *arm) { return builder.compare(predicate, arm, right); }))
    return folded;
  auto *integer = dyn_cast<ConstantInt>(right);
  return integer ? foldCompareWithInteger(builder, predicate, left, integer->getValue()) : nullptr;
}

Value *foldConversion(Builder &builder, Instruction::CastOps opcode, Value *value, Type *type) {
  if (value->getType() == type)
    return value;
  if (!isScalar(value->getType()) || !isScalar(type))
    return nullptr;
  if (isa<UndefValue>(value)) {
    bool extends = opcode == Instruction::ZExt || opcode == Instruction::SExt;
    return extends ? Constant::getNullValue(type) : UndefValue::get(type);
  }
  if (isNumber(value))
    return convertNumber(opcode, cast<Constant>(value), type);
  if (auto *inner = dyn_cast<CastInst>(value))
    if (Value *folded = foldConversionChain(builder, opcode, *inner, type))
      return folded;
  if (Value *folded = foldIntoChoice(builder, value, [&](Value *arm) { return builder.convert(opcode, arm, type); }))
    return folded;
  return opcode == Instruction::Trunc ? foldTruncation(builder, value, type) : nullptr;
}

Value *foldSelect(Builder &builder, Value *condition, Value *ifTrue, Value *ifFalse) {
  if (condition->getType()->isVectorTy())
    return nullptr;
  if (isa<ConstantInt, UndefValue>(condition))
    return match(condition, m_One()) ? ifTrue : ifFalse;
  if (ifTrue == ifFalse || isa<UndefValue>(ifFalse))
    return ifTrue;
  if (isa<UndefValue>(ifTrue))
    return ifFalse;
  Value *inner = nullptr;
  if (match(condition, m_Not(m_Value(inner))))
    return builder.select(inner, ifFalse, ifTrue);
  if (match(ifTrue, m_Select(m_Specific(condition), m_Value(inner), m_Value())))
    return builder.select(condition, inner, ifFalse);
  if (match(ifFalse, m_Select(m_Specific(condition), m_Value(), m_Value(inner))))
    return builder.select(condition, ifTrue, inner);
  if (ifTrue->getType()->isIntegerTy(1))
    return foldBooleanSelect(builder, condition, ifTrue, ifFalse);
  if (ifTrue->getType()->isIntegerTy() && match(ifTrue, m_One()) && match(ifFalse, m_Zero()))
    return builder.convert(Instruction::ZExt, condition, ifTrue->getType());
  if (match(condition, m_c_SpecificICmp(CmpInst::ICMP_EQ, m_Specific(ifTrue), m_Specific(ifFalse))))
    return ifFalse;
  if (match(condition, m_c_SpecificICmp(CmpInst::ICMP_NE, m_Specific(ifTrue), m_Specific(ifFalse))))
    return ifTrue;
  return nullptr;
}

Value *fold(Builder &builder, Instruction &instruction, bool usesKnown) {
  bool fast = isFast(instruction);
  FoldRules rules = {fast, usesKnown};
  builder.SetInsertPoint(&instruction);
  builder.setStrictMath(!fast);
  auto operand = [&](unsigned position) { return instruction.getOperand(position); };
  if (auto *binary = dyn_cast<BinaryOperator>(&instruction)) {
    if (binary->isCommutative() && isa<Constant>(operand(0)))
      binary->swapOperands();
    return foldBinary(builder, binary->getOpcode(), operand(0), operand(1), rules);
  }
  if (auto *compare = dyn_cast<CmpInst>(&instruction))
    return foldCompare(builder, compare->getPredicate(), operand(0), operand(1));
  if (auto *conversion = dyn_cast<CastInst>(&instruction))
    return foldConversion(builder, conversion->getOpcode(), operand(0), conversion->getType());
  if (isa<SelectInst>(instruction))
    return foldSelect(builder, operand(0), operand(1), operand(2));
  if (auto *extract = dyn_cast<ExtractValueInst>(&instruction))
    return foldExtractedValue(builder, *extract);
  if (dxil::Opcode opcode = opcodeOf(&instruction); opcode != dxil::Opcode::None)
    return foldOperation(builder, opcode, arguments(cast<CallInst>(instruction)), rules);
  return nullptr;
}

} // namespace dxkiln::ir
