// Folds float arithmetic: exactly, or where `precise` allows it, by the algebra of real numbers.
// The second kind follows DXC, because `x * 0` decides whether the input or resource behind `x` is used.
#include "ir/fold.h"

#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/PatternMatch.h>

namespace dxkiln::ir {
using namespace llvm;
using namespace llvm::PatternMatch;
using enum Instruction::BinaryOps;

namespace {

/// The operand of `-0.0 - x`, or null.
Value *negated(Value *value) {
  Value *operand = nullptr;
  return match(value, m_FSub(m_NegZeroFP(), m_Value(operand))) ? operand : nullptr;
}

Value *foldExactly(Builder &builder, Instruction::BinaryOps opcode, Value *left, Value *right) {
  Type *type = left->getType();
  Value *negatedLeft = negated(left), *negatedRight = negated(right);
  const APFloat *constant = nullptr;
  match(right, m_APFloat(constant));
  if (opcode == FAdd) {
    if (constant && constant->isNegZero())
      return left;
    if (negatedRight)
      return builder.binary(FSub, left, negatedRight);
    return negatedLeft ? builder.binary(FSub, right, negatedLeft) : nullptr;
  }
  if (opcode == FSub) {
    if (constant)
      return builder.binary(FAdd, left, ConstantFP::get(type, neg(*constant)));
    return negatedRight ? builder.binary(FAdd, negatedRight, left) : nullptr;
  }
  if (opcode == FRem)
    return nullptr;
  if (constant && constant->getExactLog2Abs() == 0)
    return constant->isNegative() ? builder.negate(left) : left;
  if ((negatedLeft || isNumber(left)) && (negatedRight || constant))
    return builder.binary(opcode, builder.negate(left), builder.negate(right));
  if (APFloat inverse(0.0); opcode == FDiv && constant && constant->getExactInverse(&inverse))
    return builder.binary(FMul, left, ConstantFP::get(type, inverse));
  return nullptr;
}

/// A value as `term * factor` or `term + offset`, seen through one fast instruction.
struct Split {
  Value *term;
  Value *constant;
};

class RealAlgebra {
public:
  RealAlgebra(Builder &builder, bool usesKnown) : builder_(builder), usesKnown_(usesKnown) {}

  Value *add(Value *left, Value *right) {
    if (match(right, m_AnyZeroFP()))
      return left;
    if (isNumber(right)) {
      if (auto sum = split(left, FAdd))
        return combine(FAdd, sum->term, constant(FAdd, sum->constant, right));
      if (auto *difference = fast(left, FSub); difference && isNumber(difference->getOperand(0)))
        return combine(FSub, constant(FAdd, difference->getOperand(0), right), difference->getOperand(1));
      return nullptr;
    }
    for (auto [first, second] : {std::pair(left, right), std::pair(right, left)})
      if (auto *difference = fast(first, FSub); difference && difference->getOperand(1) == second)
        return difference->getOperand(0);
    return left == right && !split(left, FMul) ? nullptr : collectFactors(FAdd, left, right);
  }

  Value *subtract(Value *left, Value *right) {
    // (x + c) - (y + c)
    for (Instruction::BinaryOps opcode : {FAdd, FSub})
      if (auto *first = fast(left, opcode), *second = fast(right, opcode);
          first && second && dies(left) && dies(right) && first->getOperand(1) == second->getOperand(1))
        return builder_.binary(FSub, first->getOperand(0), second->getOperand(0));
    if (left == right)
      return Constant::getNullValue(left->getType());
    if (match(left, m_PosZeroFP()))
      return builder_.negate(right);
    BinaryOperator *difference = fast(right, FSub);
    if (difference && difference->getOperand(0) == left)
      return difference->getOperand(1);
    Value *rest = nullptr;
    if (fast(left, FAdd) && match(left, m_c_FAdd(m_Specific(right), m_Value(rest))))
      return rest;
    if (!isNumber(left))
      return collectFactors(FSub, left, right);
    if (auto sum = split(right, FAdd))
      return combine(FSub, constant(FSub, left, sum->constant), sum->term);
    if (difference && isNumber(difference->getOperand(0)))
      return combine(FAdd, difference->getOperand(1), constant(FSub, left, difference->getOperand(0)));
    if (!match(left, m_NegZeroFP()))
      return nullptr;
    if (auto product = split(right, FMul))
      return builder_.binary(FMul, product->term, builder_.negate(product->constant));
    return difference ? builder_.binary(FSub, difference->getOperand(1), difference->getOperand(0)) : nullptr;
  }

  Value *multiply(Value *left, Value *right) {
    if (match(right, m_AnyZeroFP()))
      return Constant::getNullValue(left->getType());
    if (!isNumber(right))
      return multiplyVariables(left, right);
    if (auto product = split(left, FMul))
      return combine(FMul, product->term, constant(FMul, product->constant, right));
    if (auto *quotient = fast(left, FDiv); quotient && isNumber(quotient->getOperand(0)) && dies(left))
      return combine(FDiv, constant(FMul, quotient->getOperand(0), right), quotient->getOperand(1));
    // (x * a + b) * c
    auto sum = dies(left) ? split(left, FAdd) : std::nullopt;
    auto product = sum && dies(sum->term) ? split(sum->term, FMul) : std::nullopt;
    Value *factor = product ? constant(FMul, product->constant, right) : nullptr;
    Value *offset = factor ? constant(FMul, sum->constant, right) : nullptr;
    return offset ? builder_.binary(FAdd, builder_.binary(FMul, product->term, factor), offset) : nullptr;
  }

  Value *divide(Value *left, Value *right) {
    if (match(left, m_AnyZeroFP()))
      return left;
    if (left == right)
      return ConstantFP::get(left->getType(), 1);
    if (isNumber(right))
      return combine(FMul, left, constant(FDiv, ConstantFP::get(left->getType(), 1), right));
    auto product = isNumber(left) ? split(right, FMul) : std::nullopt;
    return product ? combine(FDiv, constant(FDiv, left, product->constant), product->term) : nullptr;
  }

private:
  /// Whether nothing else uses an operand of the instruction being folded.
  bool dies(const Value *operand) const { return usesKnown_ && operand->hasOneUse(); }

  static BinaryOperator *fast(Value *value, Instruction::BinaryOps opcode) {
    auto *binary = dyn_cast<BinaryOperator>(value);
    return binary && binary->getOpcode() == opcode && isFast(*binary) ? binary : nullptr;
  }

  static std::optional<Split> split(Value *value, Instruction::BinaryOps opcode) {
    BinaryOperator *binary = fast(value, opcode);
    if (!binary || !isNumber(binary->getOperand(1)))
      return std::nullopt;
    return Split{binary->getOperand(0), binary->getOperand(1)};
  }

  /// Null where merging two constants would leave the range of normal numbers.
  Value *constant(Instruction::BinaryOps opcode, Value *left, Value *right) {
    auto *result = cast<ConstantFP>(builder_.binary(opcode, left, right));
    bool cancels = result->isZero() && (opcode == FAdd || opcode == FSub);
    return result->getValue().isNormal() || cancels ? result : nullptr;
  }

  Value *combine(Instruction::BinaryOps opcode, Value *left, Value *right) {
    return left && right ? builder_.binary(opcode, left, right) : nullptr;
  }

  /// x * a + x * b
  Value *collectFactors(Instruction::BinaryOps opcode, Value *left, Value *right) {
    // Null stands for one, which is slow to make.
    Split first = split(left, FMul).value_or(Split{left}), second = split(right, FMul).value_or(Split{right});
    auto orOne = [&](Value *factor) { return factor ? factor : ConstantFP::get(left->getType(), 1); };
    if (first.term == second.term)
      return combine(FMul, first.term, constant(opcode, orOne(first.constant), orOne(second.constant)));
    if (!first.constant || first.constant != second.constant || !dies(left) || !dies(right))
      return nullptr;
    return builder_.binary(FMul, builder_.binary(opcode, first.term, second.term), first.constant);
  }

  Value *multiplyVariables(Value *left, Value *right) {
    if (left == right && opcodeOf(left) == dxil::Opcode::FAbs) {
      Value *operand = argument(*cast<CallInst>(left), 0);
      return builder_.binary(FMul, operand, operand);
    }
    for (auto [first, second] : {std::pair(left, right), std::pair(right, left)}) {
      if (!dies(first))
        continue;
      // Signs move outwards, where a sum absorbs them.
      if (Value *operand = negated(first))
        return builder_.negate(builder_.binary(FMul, operand, second));
      if (auto *quotient = fast(first, FDiv); quotient && match(quotient->getOperand(0), m_FPOne()))
        return builder_.binary(FDiv, second, quotient->getOperand(1));
    }
    return nullptr;
  }

  Builder &builder_;
  bool usesKnown_;
};

} // namespace

Value *foldFloatBinary(Builder &builder, Instruction::BinaryOps opcode, Value *left, Value *right, FoldRules rules) {
  if (isNumber(left) && isNumber(right))
    return ConstantFoldBinaryInstruction(opcode, cast<Constant>(left), cast<Constant>(right));
  if (Value *folded = foldExactly(builder, opcode, left, right))
    return folded;
  if (!rules.fast)
    return nullptr;
  switch (RealAlgebra algebra(builder, rules.usesKnown); opcode) {
  case FAdd: return algebra.add(left, right);
  case FSub: return algebra.subtract(left, right);
  case FMul: return algebra.multiply(left, right);
  case FDiv: return algebra.divide(left, right);
  default: return nullptr;
  }
}

} // namespace dxkiln::ir
