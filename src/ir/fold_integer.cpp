// Folds integer arithmetic of any width. Every rule here is exact.
#include "ir/fold.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/PatternMatch.h>

namespace dxkiln::ir {
using namespace llvm;
using namespace llvm::PatternMatch;
using enum Instruction::BinaryOps;

namespace {

unsigned shiftCount(const APInt &count) { return unsigned(count.urem(count.getBitWidth())); }

APInt evaluate(Instruction::BinaryOps opcode, const APInt &left, const APInt &right) {
  if (Instruction::isIntDivRem(opcode) && right.isZero())
    return APInt::getAllOnes(left.getBitWidth());
  switch (opcode) {
  case Add: return left + right;
  case Sub: return left - right;
  case Mul: return left * right;
  case UDiv: return left.udiv(right);
  case SDiv: return left.sdiv(right);
  case URem: return left.urem(right);
  case SRem: return left.srem(right);
  case Shl: return left.shl(shiftCount(right));
  case LShr: return left.lshr(shiftCount(right));
  case AShr: return left.ashr(shiftCount(right));
  case And: return left & right;
  case Or: return left | right;
  default: return left ^ right;
  }
}

/// Rules for `left <opcode> constant`.
class ConstantRules {
public:
  ConstantRules(Builder &builder, Value *left, const APInt &constant, FoldRules rules)
      : builder_(builder), left_(left), constant_(constant), rules_(rules) {}

  Value *fold(Instruction::BinaryOps opcode) {
    const APInt *inner = nullptr;
    auto *same = dyn_cast<BinaryOperator>(left_);
    if (Instruction::isAssociative(opcode) && same && same->getOpcode() == opcode &&
        match(same->getOperand(1), m_APInt(inner)))
      return apply(opcode, same->getOperand(0), evaluate(opcode, *inner, constant_));
    switch (opcode) {
    case Add: return add();
    case Sub: return apply(Add, left_, -constant_);
    case Mul: return multiply();
    case And: return mask();
    case Or:
      return constant_.isZero() ? left_ : possibleBits(left_).isSubsetOf(constant_) ? number(constant_) : nullptr;
    case Xor: return flip();
    default: return Instruction::isShift(opcode) ? shift(opcode) : divide(opcode);
    }
  }

private:
  Value *number(const APInt &value) { return builder_.getInt(value); }
  Value *zero() { return Constant::getNullValue(left_->getType()); }
  unsigned width() const { return constant_.getBitWidth(); }
  APInt sized(uint64_t value) const { return {width(), value}; }
  Value *apply(Instruction::BinaryOps opcode, Value *value, const APInt &constant) {
    return builder_.unmaskedBinary(opcode, value, number(constant));
  }

  Value *add() {
    Value *x = nullptr;
    const APInt *inner = nullptr;
    if (constant_.isZero())
      return left_;
    if (match(left_, m_Sub(m_APInt(inner), m_Value(x))))
      return builder_.binary(Sub, number(*inner + constant_), x);
    if (match(left_, m_Not(m_Value(x))))
      return builder_.binary(Sub, number(constant_ - 1), x);
    if (match(left_, m_Or(m_Value(x), m_APInt(inner))) && !possibleBits(x).intersects(*inner))
      return apply(Add, x, *inner + constant_);
    return nullptr;
  }

  /// `left_ * factor`, where that merges with what made `left_`.
  Value *scale(const APInt &factor) {
    Value *x = nullptr;
    const APInt *inner = nullptr;
    if (match(left_, m_Mul(m_Value(x), m_APInt(inner))))
      return apply(Mul, x, *inner * factor);
    if (match(left_, m_Shl(m_Value(x), m_APInt(inner))))
      return apply(Mul, x, factor.shl(shiftCount(*inner)));
    // Neighbouring addresses then share the product.
    if (rules_.usesKnown && match(left_, m_OneUse(m_Add(m_Value(x), m_APInt(inner)))))
      return apply(Add, apply(Mul, x, factor), *inner * factor);
    return nullptr;
  }

  Value *multiply() {
    if (constant_.isZero())
      return zero();
    if (constant_.isPowerOf2())
      return apply(Shl, left_, sized(constant_.logBase2()));
    return constant_.isAllOnes() ? builder_.negate(left_) : scale(constant_);
  }

  /// `left_` without an operand of `or` that has none of the `wanted` bits.
  Value *withoutUnwanted(const APInt &wanted) {
    Value *x = nullptr, *y = nullptr;
    if (!match(left_, m_Or(m_Value(x), m_Value(y))))
      return nullptr;
    return !possibleBits(y).intersects(wanted) ? x : !possibleBits(x).intersects(wanted) ? y : nullptr;
  }

  Value *mask() {
    APInt possible = possibleBits(left_);
    if (!possible.intersects(constant_))
      return zero();
    if (possible.isSubsetOf(constant_))
      return left_;
    Value *rest = withoutUnwanted(constant_);
    return rest ? apply(And, rest, constant_) : nullptr;
  }

  Value *flip() {
    if (constant_.isZero())
      return left_;
    auto *compare = dyn_cast<CmpInst>(left_);
    if (!compare)
      return nullptr;
    Value *inverse = builder_.compare(compare->getInversePredicate(), compare->getOperand(0), compare->getOperand(1));
    if (auto *instruction = dyn_cast<FCmpInst>(inverse); instruction && isa<FCmpInst>(compare))
      instruction->copyFastMathFlags(compare);
    return inverse;
  }

  /// `((x >> from) & mask) << to` takes one shift, which fields that move by as much then share.
  Value *moveField(unsigned to) {
    Value *x = nullptr;
    const APInt *from = nullptr, *mask = nullptr;
    if (!rules_.usesKnown ||
        !match(left_, m_OneUse(m_And(m_OneUse(m_Shr(m_Value(x), m_APInt(from))), m_APInt(mask)))) ||
        from->ugt(mask->countl_zero()))
      return nullptr;
    unsigned down = shiftCount(*from);
    return apply(And, down > to ? apply(LShr, x, sized(down - to)) : apply(Shl, x, sized(to - down)), mask->shl(to));
  }

  Value *shift(Instruction::BinaryOps opcode) {
    unsigned count = shiftCount(constant_);
    if (count == 0)
      return left_;
    if (constant_ != count)
      return apply(opcode, left_, sized(count));
    APInt possible = possibleBits(left_);
    if (evaluate(opcode, possible, constant_).isZero())
      return zero();
    Value *x = nullptr;
    const APInt *inner = nullptr;
    if (opcode == Shl) {
      if (match(left_, m_Shr(m_Value(x), m_SpecificInt(count))))
        return apply(And, x, APInt::getBitsSetFrom(width(), count));
      if (Value *moved = moveField(count))
        return moved;
      return scale(APInt::getOneBitSet(width(), count));
    }
    if (opcode == AShr)
      return possible.isSignBitClear() ? apply(LShr, left_, constant_) : nullptr;
    if (match(left_, m_Shl(m_Value(x), m_SpecificInt(count))))
      return apply(And, x, APInt::getLowBitsSet(width(), width() - count));
    if (match(left_, m_LShr(m_Value(x), m_APInt(inner))) && shiftCount(*inner) + count < width())
      return apply(LShr, x, sized(shiftCount(*inner) + count));
    APInt wanted = APInt::getBitsSetFrom(width(), count);
    if (match(left_, m_And(m_Value(x), m_APInt(inner))) && wanted.isSubsetOf(*inner))
      return apply(LShr, x, constant_);
    Value *rest = withoutUnwanted(wanted);
    return rest ? apply(LShr, rest, constant_) : nullptr;
  }

  Value *divide(Instruction::BinaryOps opcode) {
    bool isQuotient = opcode == UDiv || opcode == SDiv;
    if (constant_.isZero())
      return number(APInt::getAllOnes(width()));
    if (constant_.isOne())
      return isQuotient ? left_ : zero();
    APInt possible = possibleBits(left_);
    if (opcode == SDiv || opcode == SRem) {
      if (constant_.isAllOnes())
        return isQuotient ? builder_.negate(left_) : zero();
      bool isUnsigned = possible.isSignBitClear() && constant_.isSignBitClear();
      return isUnsigned ? apply(isQuotient ? UDiv : URem, left_, constant_) : nullptr;
    }
    if (possible.ult(constant_))
      return isQuotient ? zero() : left_;
    if (!constant_.isPowerOf2())
      return nullptr;
    return isQuotient ? apply(LShr, left_, sized(constant_.logBase2())) : apply(And, left_, constant_ - 1);
  }

  Builder &builder_;
  Value *left_;
  const APInt &constant_;
  FoldRules rules_;
};

Value *foldSubtraction(Builder &builder, Value *left, Value *right) {
  Value *x = nullptr;
  const APInt *outer = nullptr, *inner = nullptr;
  if (left == right)
    return Constant::getNullValue(left->getType());
  if (match(left, m_c_Add(m_Specific(right), m_Value(x))) || match(right, m_Sub(m_Specific(left), m_Value(x))))
    return x;
  if (match(right, m_Neg(m_Value(x))))
    return builder.binary(Add, left, x);
  if (match(left, m_APInt(outer)) && match(right, m_Add(m_Value(x), m_APInt(inner))))
    return builder.binary(Sub, builder.getInt(*outer - *inner), x);
  if (match(left, m_APInt(outer)) && match(right, m_Sub(m_APInt(inner), m_Value(x))))
    return builder.binary(Add, x, builder.getInt(*outer - *inner));
  return nullptr;
}

/// Two comparisons of one integer with constants, where one comparison says the same.
Value *mergeRanges(Builder &builder, Instruction::BinaryOps opcode, Value *left, Value *right) {
  CmpPredicate first, second;
  Value *x = nullptr;
  const APInt *firstBound = nullptr, *secondBound = nullptr;
  if (opcode == Xor || !match(left, m_ICmp(first, m_Value(x), m_APInt(firstBound))) ||
      !match(right, m_ICmp(second, m_Specific(x), m_APInt(secondBound))))
    return nullptr;
  ConstantRange one = ConstantRange::makeExactICmpRegion(first, *firstBound),
                other = ConstantRange::makeExactICmpRegion(second, *secondBound);
  std::optional<ConstantRange> both = opcode == And ? one.exactIntersectWith(other) : one.exactUnionWith(other);
  if (!both)
    return nullptr;
  CmpInst::Predicate predicate;
  APInt bound, offset;
  both->getEquivalentICmp(predicate, bound, offset);
  if (!offset.isZero() && !(left->hasOneUse() && right->hasOneUse()))
    return nullptr;
  return builder.compare(predicate, builder.binary(Add, x, builder.getInt(offset)), builder.getInt(bound));
}

/// `x < 32 && y < 32` asks whether either has a high bit, and so do its opposite and tests for zero.
Value *mergeBitTests(Builder &builder, Instruction::BinaryOps opcode, Value *left, Value *right) {
  CmpPredicate predicate;
  Value *x = nullptr, *y = nullptr;
  ConstantInt *bound = nullptr;
  if (opcode == Xor || !match(left, m_OneUse(m_ICmp(predicate, m_Value(x), m_ConstantInt(bound)))) ||
      !match(right, m_OneUse(m_SpecificICmp(predicate, m_Value(y), m_Specific(bound)))))
    return nullptr;
  CmpInst::Predicate ofBoth = opcode == And ? CmpInst::Predicate(predicate) : CmpInst::getInversePredicate(predicate);
  if (!(ofBoth == CmpInst::ICMP_ULT && bound->getValue().isPowerOf2()) &&
      !(ofBoth == CmpInst::ICMP_EQ && bound->isZero()))
    return nullptr;
  return builder.compare(predicate, builder.binary(Or, x, y), bound);
}

bool areOpposites(Value *left, Value *right) {
  auto *first = dyn_cast<CmpInst>(left), *second = dyn_cast<CmpInst>(right);
  if (!first || !second)
    return match(left, m_Not(m_Specific(right)));
  return first->getInversePredicate() == second->getPredicate() &&
         equal(first->operand_values(), second->operand_values());
}

/// Two masks of one value, of which the first may stand in an `or` with something else, become one.
Value *mergeFields(Builder &builder, Value *left, Value *right) {
  Value *x = nullptr, *other = nullptr;
  const APInt *first = nullptr, *second = nullptr;
  if (!match(right, m_OneUse(m_And(m_Value(x), m_APInt(second)))))
    return nullptr;
  auto field = m_OneUse(m_And(m_Specific(x), m_APInt(first)));
  if (!match(left, field) && !match(left, m_OneUse(m_c_Or(field, m_Value(other)))))
    return nullptr;
  Value *both = builder.binary(And, x, builder.getInt(*first | *second));
  return other ? builder.binary(Or, other, both) : both;
}

/// Tried with the operands in both orders.
Value *foldCommutative(Builder &builder, Instruction::BinaryOps opcode, Value *left, Value *right, FoldRules rules) {
  Type *type = left->getType();
  Value *x = nullptr, *y = nullptr;
  ConstantInt *constant = nullptr;
  if (opcode == Add) {
    if (match(left, m_Sub(m_Value(x), m_Specific(right))))
      return x;
    if (match(left, m_Neg(m_Value(x))))
      return builder.binary(Sub, right, x);
    // Constants move outwards, where they meet.
    if (rules.usesKnown && match(left, m_OneUse(m_Add(m_Value(x), m_ConstantInt(constant)))))
      return builder.binary(Add, builder.binary(Add, x, right), constant);
  }
  if (!Instruction::isBitwiseLogicOp(opcode))
    return nullptr;
  if (left == right)
    return opcode == Xor ? Constant::getNullValue(type) : left;
  if (areOpposites(left, right))
    return opcode == And ? Constant::getNullValue(type) : Constant::getAllOnesValue(type);
  if (Value *merged = mergeRanges(builder, opcode, left, right))
    return merged;
  if (Value *merged = rules.usesKnown ? mergeBitTests(builder, opcode, left, right) : nullptr)
    return merged;
  if (opcode == Xor && match(left, m_c_Xor(m_Specific(right), m_Value(x))))
    return x;
  if (opcode != Xor && match(left, m_c_And(m_Specific(right), m_Value())))
    return opcode == And ? left : right;
  if (opcode != Xor && match(left, m_c_Or(m_Specific(right), m_Value())))
    return opcode == Or ? left : right;
  if (Value *merged = opcode == Or && rules.usesKnown ? mergeFields(builder, left, right) : nullptr)
    return merged;
  if (rules.usesKnown && match(left, m_OneUse(m_ZExt(m_Value(x)))) && match(right, m_ZExt(m_Value(y))) &&
      x->getType()->isIntegerTy(1) && y->getType()->isIntegerTy(1))
    return builder.resize(builder.binary(opcode, x, y), type);
  return nullptr;
}

APInt possibleBitsOfBinary(const BinaryOperator &binary, unsigned depth) {
  unsigned width = binary.getType()->getIntegerBitWidth();
  auto of = [&](unsigned operand) { return possibleBits(binary.getOperand(operand), depth); };
  auto upTo = [&](const APInt &most) { return APInt::getLowBitsSet(width, most.getActiveBits()); };
  const auto *constant = dyn_cast<ConstantInt>(binary.getOperand(1));
  bool overflows = false;
  switch (binary.getOpcode()) {
  case And: return of(0) & of(1);
  case Or:
  case Xor: return of(0) | of(1);
  case Shl:
  case AShr: return constant ? evaluate(binary.getOpcode(), of(0), constant->getValue()) : APInt::getAllOnes(width);
  case LShr: return constant ? evaluate(LShr, of(0), constant->getValue()) : upTo(of(0));
  case URem: return constant ? upTo(constant->getValue() - 1) : APInt::getAllOnes(width);
  case UDiv: return constant ? upTo(evaluate(UDiv, of(0), constant->getValue())) : APInt::getAllOnes(width);
  case Add:
  case Mul: {
    APInt left = of(0), right = of(1);
    bool adds = binary.getOpcode() == Add;
    APInt most = adds ? left.uadd_ov(right, overflows) : left.umul_ov(right, overflows);
    APInt bits = overflows ? APInt::getAllOnes(width) : upTo(most);
    bits.clearLowBits(adds ? (left | right).countr_zero() : std::min(width, left.countr_zero() + right.countr_zero()));
    return bits;
  }
  default: return APInt::getAllOnes(width);
  }
}

} // namespace

APInt possibleBits(const Value *value, unsigned depth) {
  unsigned width = value->getType()->getIntegerBitWidth();
  if (const auto *constant = dyn_cast<ConstantInt>(value))
    return constant->getValue();
  if (depth-- == 0)
    return APInt::getAllOnes(width);
  if (const auto *binary = dyn_cast<BinaryOperator>(value))
    return possibleBitsOfBinary(*binary, depth);
  if (isa<ZExtInst, TruncInst>(value))
    return possibleBits(cast<CastInst>(value)->getOperand(0), depth).zextOrTrunc(width);
  if (const auto *select = dyn_cast<SelectInst>(value))
    return possibleBits(select->getTrueValue(), depth) | possibleBits(select->getFalseValue(), depth);
  return APInt::getAllOnes(width);
}

Value *foldIntegerBinary(Builder &builder, Instruction::BinaryOps opcode, Value *left, Value *right, FoldRules rules) {
  if (auto *constant = dyn_cast<ConstantInt>(right)) {
    if (auto *both = dyn_cast<ConstantInt>(left))
      return builder.getInt(evaluate(opcode, both->getValue(), constant->getValue()));
    return ConstantRules(builder, left, constant->getValue(), rules).fold(opcode);
  }
  if (opcode == Sub)
    return foldSubtraction(builder, left, right);
  if (Instruction::isShift(opcode))
    return match(left, m_Zero()) ? left : nullptr;
  if (!Instruction::isCommutative(opcode))
    return nullptr;
  Value *folded = foldCommutative(builder, opcode, left, right, rules);
  return folded ? folded : foldCommutative(builder, opcode, right, left, rules);
}

} // namespace dxkiln::ir
