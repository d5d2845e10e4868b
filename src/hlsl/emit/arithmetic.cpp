#include "hlsl/emit/arithmetic.h"

namespace dxkiln::hlsl {

using llvm::CmpInst;
using llvm::Instruction;
using llvm::Value;

llvm::Type *Arithmetic::typeOf(Scalar scalar) {
  unsigned bits = infoOf(scalar).bits;
  if (!isFloat(scalar))
    return getIntNTy(bits);
  return bits == 32 ? getFloatTy() : bits == 16 ? getHalfTy() : getDoubleTy();
}

llvm::Type *Arithmetic::typeOf(const Type *type) {
  if (type->isNumeric())
    return typeOf(type->scalar);
  if (type->in(HitObject))
    return operandType(dxil::OperandType::HitObject);
  if (type->in(NodeObject))
    return operandType(type->object->nodeGroups & (RecordOutput | EmptyOutput | OutputArray)
                           ? dxil::OperandType::NodeHandle
                           : dxil::OperandType::NodeRecordHandle);
  return type->isResource() ? static_cast<llvm::Type *>(handleType()) : getInt32Ty();
}

Value *Arithmetic::number(Scalar scalar, double value) {
  if (isFloat(scalar))
    return llvm::ConstantFP::get(typeOf(scalar), value);
  return llvm::ConstantInt::get(typeOf(scalar), int64_t(value), true, /*ImplicitTrunc=*/true);
}

Value *Arithmetic::isNonZero(Value *value) {
  llvm::Type *type = value->getType();
  if (type->isIntegerTy(1))
    return value;
  return compare(type->isIntegerTy() ? CmpInst::ICMP_NE : CmpInst::FCMP_UNE, value, llvm::Constant::getNullValue(type));
}

Value *Arithmetic::cast(Value *value, Scalar from, Scalar to) {
  llvm::Type *type = typeOf(to);
  if (value->getType() == type)
    return value;
  if (llvm::isa<llvm::UndefValue>(value))
    return undefined(type);
  if (to == Scalar::Bool)
    return isNonZero(value);
  if (!isFloat(from))
    return isFloat(to) ? convert(isUnsigned(from) ? Instruction::UIToFP : Instruction::SIToFP, value, type)
                       : resize(value, type, !isUnsigned(from));
  if (!isFloat(to))
    return convert(isUnsigned(to) ? Instruction::FPToUI : Instruction::FPToSI, value, type);
  return convert(infoOf(to).bits > infoOf(from).bits ? Instruction::FPExt : Instruction::FPTrunc, value, type);
}

Value *Arithmetic::apply(Operator op, Scalar, Value *operand) {
  return op == Operator::Plus ? operand : op == Operator::Negate ? negate(operand) : invert(operand);
}

Value *Arithmetic::apply(Operator op, Scalar scalar, Value *left, Value *right) {
  auto pick = [&](auto real, auto withSign, auto withoutSign) {
    return isFloat(scalar) ? real : isUnsigned(scalar) ? withoutSign : withSign;
  };
  auto arithmetic = [&](auto... choices) { return binary(pick(choices...), left, right); };
  auto comparison = [&](auto... choices) { return compare(pick(choices...), left, right); };
  switch (op) {
  case Operator::Add: return arithmetic(Instruction::FAdd, Instruction::Add, Instruction::Add);
  case Operator::Subtract: return arithmetic(Instruction::FSub, Instruction::Sub, Instruction::Sub);
  case Operator::Multiply: return arithmetic(Instruction::FMul, Instruction::Mul, Instruction::Mul);
  case Operator::Divide: return arithmetic(Instruction::FDiv, Instruction::SDiv, Instruction::UDiv);
  case Operator::Remainder: return arithmetic(Instruction::FRem, Instruction::SRem, Instruction::URem);
  case Operator::ShiftLeft: return binary(Instruction::Shl, left, right);
  case Operator::ShiftRight: return binary(isUnsigned(scalar) ? Instruction::LShr : Instruction::AShr, left, right);
  case Operator::BitAnd:
  case Operator::LogicalAnd: return binary(Instruction::And, left, right);
  case Operator::BitOr:
  case Operator::LogicalOr: return binary(Instruction::Or, left, right);
  case Operator::BitXor: return binary(Instruction::Xor, left, right);
  case Operator::Less: return comparison(CmpInst::FCMP_OLT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT);
  case Operator::Greater: return comparison(CmpInst::FCMP_OGT, CmpInst::ICMP_SGT, CmpInst::ICMP_UGT);
  case Operator::LessEqual: return comparison(CmpInst::FCMP_OLE, CmpInst::ICMP_SLE, CmpInst::ICMP_ULE);
  case Operator::GreaterEqual: return comparison(CmpInst::FCMP_OGE, CmpInst::ICMP_SGE, CmpInst::ICMP_UGE);
  case Operator::Equal: return comparison(CmpInst::FCMP_OEQ, CmpInst::ICMP_EQ, CmpInst::ICMP_EQ);
  case Operator::NotEqual: return comparison(CmpInst::FCMP_UNE, CmpInst::ICMP_NE, CmpInst::ICMP_NE);
  default: return right;
  }
}

Value *Arithmetic::scaled(Value *index, uint64_t scale, Value *offset) {
  if (!index)
    return offset ? offset : getInt32(0);
  if (scale != 1)
    index = binary(Instruction::Mul, index, getInt32(uint32_t(scale)));
  return offset ? binary(Instruction::Add, index, offset) : index;
}

Value *Arithmetic::choose(Value *index, ValuesRef choices) {
  Value *result = choices.back();
  for (size_t at = choices.size() - 1; at-- > 0;)
    result = select(compare(CmpInst::ICMP_EQ, index, getInt32(at)), choices[at], result);
  return result;
}

Values Arithmetic::extract(Value *aggregate, unsigned count) {
  Values values;
  for (unsigned at = 0; at < count; ++at)
    values.push_back(CreateExtractValue(aggregate, at));
  return values;
}

Values Arithmetic::convertValue(ValuesRef values, const Type *from, const Type *to) {
  Values result;
  if (from->isNumeric() && to->isNumeric()) {
    if (values.size() == 1)
      return Values(to->scalarCount, cast(values[0], from->scalar, to->scalar));
    bool keepsCorner = from->isMatrix() && to->isMatrix();
    for (unsigned at = 0; at < to->scalarCount; ++at) {
      unsigned source = keepsCorner ? at / to->columns * from->columns + at % to->columns : at;
      result.push_back(cast(values[source], from->scalar, to->scalar));
    }
    return result;
  }
  llvm::SmallVector<const Type *, 32> sources, targets;
  flatten(from, sources);
  flatten(to, targets);
  for (auto [at, target] : llvm::enumerate(targets)) {
    size_t source = values.size() == 1 ? 0 : at;
    result.push_back(target->isNumeric() ? cast(values[source], sources[source]->scalar, target->scalar)
                                         : values[source]);
  }
  return result;
}

Value *Arithmetic::readBits(Value *word, const Field &field) {
  llvm::Type *type = word->getType();
  unsigned bits = type->getIntegerBitWidth();
  auto constant = [&](uint64_t value) { return llvm::ConstantInt::get(type, value); };
  if (isUnsigned(field.type->scalar) || (field.type->isEnum() && field.type->record->isStoredUnsigned)) {
    Value *shifted = binary(Instruction::LShr, word, constant(field.bitOffset));
    return fromStored(binary(Instruction::And, shifted, constant(llvm::maxUIntN(field.bitWidth))), field.type);
  }
  Value *raised = binary(Instruction::Shl, word, constant(bits - field.bitOffset - field.bitWidth));
  return binary(Instruction::AShr, raised, constant(bits - field.bitWidth));
}

Value *Arithmetic::writeBits(Value *word, const Field &field, Value *value) {
  llvm::Type *type = word->getType();
  auto mask = llvm::APInt::getBitsSet(type->getIntegerBitWidth(), field.bitOffset, field.bitOffset + field.bitWidth);
  Value *shifted = binary(Instruction::Shl, toStored(value), llvm::ConstantInt::get(type, field.bitOffset));
  Value *kept = llvm::isa<llvm::UndefValue>(word) ? llvm::ConstantInt::get(type, 0)
                                                  : binary(Instruction::And, word, getInt(~mask));
  return binary(Instruction::Or, kept, binary(Instruction::And, shifted, getInt(mask)));
}

} // namespace dxkiln::hlsl
