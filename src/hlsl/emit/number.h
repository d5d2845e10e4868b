// A scalar that emits code for C++'s operators, so that an intrinsic's formula reads as a formula.
#pragma once

#include "hlsl/emit/arithmetic.h"

namespace dxkiln::hlsl {

struct Number {
  Arithmetic *builder;
  llvm::Value *value;
  Scalar scalar;

  Number with(llvm::Value *other) const { return {builder, other, scalar}; }
  Number constant(double number) const { return with(builder->number(scalar, number)); }
  Number to(Scalar other) const { return {builder, builder->cast(value, scalar, other), other}; }
  Number bitsAs(Scalar other) const {
    return {builder, builder->convert(llvm::Instruction::BitCast, value, builder->typeOf(other)), other};
  }

  dxil::Opcode pick(dxil::Opcode real, dxil::Opcode withSign, dxil::Opcode withoutSign) const {
    return isFloat(scalar) ? real : isUnsigned(scalar) ? withoutSign : withSign;
  }
  /// The operation at this number's type, on `operands` or else on this number.
  Number apply(dxil::Opcode opcode, ValuesRef operands = {}) const {
    return with(builder->op(opcode, value->getType(), operands.empty() ? ValuesRef(value) : operands));
  }
  Number apply(Operator op, Number other) const {
    return {builder, builder->apply(op, scalar, value, other.value), isComparison(op) ? Scalar::Bool : scalar};
  }

  Number operator-() const { return with(builder->negate(value)); }
#define DXKILN_NUMBER_OPERATOR(symbol, op)                                                                             \
  Number operator symbol(Number other) const { return apply(Operator::op, other); }                                    \
  Number operator symbol(double other) const { return apply(Operator::op, constant(other)); }
  DXKILN_NUMBER_OPERATOR(+, Add)
  DXKILN_NUMBER_OPERATOR(-, Subtract)
  DXKILN_NUMBER_OPERATOR(*, Multiply)
  DXKILN_NUMBER_OPERATOR(/, Divide)
  DXKILN_NUMBER_OPERATOR(<<, ShiftLeft)
  DXKILN_NUMBER_OPERATOR(>>, ShiftRight)
  DXKILN_NUMBER_OPERATOR(&, BitAnd)
  DXKILN_NUMBER_OPERATOR(|, BitOr)
  DXKILN_NUMBER_OPERATOR(<, Less)
  DXKILN_NUMBER_OPERATOR(>, Greater)
  DXKILN_NUMBER_OPERATOR(>=, GreaterEqual)
  DXKILN_NUMBER_OPERATOR(==, Equal)
#undef DXKILN_NUMBER_OPERATOR
};

inline Number choose(Number test, Number ifTrue, Number ifFalse) {
  return ifTrue.with(test.builder->select(test.value, ifTrue.value, ifFalse.value));
}
inline Number min(Number a, Number b) {
  return a.apply(a.pick(dxil::Opcode::FMin, dxil::Opcode::IMin, dxil::Opcode::UMin), {a.value, b.value});
}
inline Number max(Number a, Number b) {
  return a.apply(a.pick(dxil::Opcode::FMax, dxil::Opcode::IMax, dxil::Opcode::UMax), {a.value, b.value});
}
inline Number abs(Number x) {
  return isFloat(x.scalar) ? x.apply(dxil::Opcode::FAbs) : isUnsigned(x.scalar) ? x : max(x, -x);
}

} // namespace dxkiln::hlsl
