// Operators on scalar IR values, so that an expansion reads like its formula. Each inserts through the folding builder.
// Comparisons and divisions of integers are unsigned unless their name says otherwise.
#pragma once

#include "ir/builder.h"

namespace dxkiln::passes {

class Term {
public:
  Term(ir::Builder &builder, llvm::Value *value) : builder_(&builder), value_(value) {}

  operator llvm::Value *() const { return value_; }
  ir::Builder &builder() const { return *builder_; }
  llvm::Type *type() const { return value_->getType(); }
  unsigned bits() const { return type()->getScalarSizeInBits(); }
  bool isFloat() const { return type()->isFloatingPointTy(); }

  /// Another value, or a number of this one's type.
  Term operator()(llvm::Value *value) const { return {*builder_, value}; }
  Term operator()(const llvm::APInt &number) const { return (*this)(builder_->getInt(number)); }
  Term number(double value) const {
    return (*this)(isFloat() ? llvm::ConstantFP::get(type(), value)
                             : builder_->getInt(llvm::APInt(64, int64_t(value)).sextOrTrunc(bits())));
  }

  Term apply(llvm::Instruction::BinaryOps opcode, Term right) const {
    return (*this)(builder_->unmaskedBinary(opcode, value_, right));
  }
  Term compare(llvm::CmpInst::Predicate predicate, Term right) const {
    return (*this)(builder_->compare(predicate, value_, right));
  }
  Term convert(llvm::Instruction::CastOps opcode, llvm::Type *to) const {
    return (*this)(builder_->convert(opcode, value_, to));
  }
  /// By value, between any integers and floats.
  Term to(llvm::Type *type, bool isSigned = false) const { return (*this)(builder_->resize(value_, type, isSigned)); }
  Term toBits(unsigned width, bool isSigned = false) const { return to(builder_->getIntNTy(width), isSigned); }
  /// Of a condition.
  Term choose(Term ifTrue, Term ifFalse) const { return (*this)(builder_->select(value_, ifTrue, ifFalse)); }
  /// An operation that is overloaded on this value, and takes it first.
  template <typename... Rest> Term op(dxil::Opcode opcode, Rest... rest) const {
    return (*this)(builder_->op(opcode, type(), {value_, static_cast<llvm::Value *>(rest)...}));
  }

  Term operator-() const { return (*this)(builder_->negate(value_)); }
  Term operator~() const { return (*this)(builder_->invert(value_)); }
  Term isNegative() const { return compare(isFloat() ? llvm::CmpInst::FCMP_OLT : llvm::CmpInst::ICMP_SLT, number(0)); }
  Term isNaN() const { return compare(llvm::CmpInst::FCMP_UNO, *this); }

#define OPERATOR(symbol, method, onIntegers, onFloats)                                                                 \
  Term operator symbol(Term right) const { return method(isFloat() ? llvm::onFloats : llvm::onIntegers, right); }      \
  template <typename Number>                                                                                           \
    requires std::is_arithmetic_v<Number>                                                                              \
  Term operator symbol(Number right) const {                                                                           \
    return *this symbol number(right);                                                                                 \
  }
  OPERATOR(+, apply, Instruction::Add, Instruction::FAdd)
  OPERATOR(-, apply, Instruction::Sub, Instruction::FSub)
  OPERATOR(*, apply, Instruction::Mul, Instruction::FMul)
  OPERATOR(/, apply, Instruction::UDiv, Instruction::FDiv)
  OPERATOR(%, apply, Instruction::URem, Instruction::FRem)
  OPERATOR(&, apply, Instruction::And, Instruction::And)
  OPERATOR(|, apply, Instruction::Or, Instruction::Or)
  OPERATOR(^, apply, Instruction::Xor, Instruction::Xor)
  OPERATOR(<<, apply, Instruction::Shl, Instruction::Shl)
  OPERATOR(>>, apply, Instruction::LShr, Instruction::LShr)
  OPERATOR(<, compare, CmpInst::ICMP_ULT, CmpInst::FCMP_OLT)
  OPERATOR(>, compare, CmpInst::ICMP_UGT, CmpInst::FCMP_OGT)
  OPERATOR(>=, compare, CmpInst::ICMP_UGE, CmpInst::FCMP_OGE)
  OPERATOR(==, compare, CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ)
  OPERATOR(!=, compare, CmpInst::ICMP_NE, CmpInst::FCMP_UNE)
#undef OPERATOR

private:
  ir::Builder *builder_;
  llvm::Value *value_;
};

using Terms = llvm::SmallVector<Term, 4>;

} // namespace dxkiln::passes
