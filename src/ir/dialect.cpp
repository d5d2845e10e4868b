// Recognises the dialect's operations and markers.
#include "ir/dialect.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

namespace dxkiln::ir {
using namespace llvm;
using dxil::OperandType;

namespace {

constexpr StringLiteral MarkerNames[] = {"bound", "heap", "nonuniform", "precise", "true", "pointer", "cast"};

StringRef calleeName(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? callee->getName() : StringRef();
}

} // namespace

StringRef markerName(Marker marker) { return MarkerNames[size_t(marker)]; }

Marker markerOf(const Value *value) {
  StringRef name = calleeName(value);
  if (!name.consume_front(MarkerPrefix))
    return Marker::None;
  return Marker(find_if(MarkerNames, [&](StringRef known) { return name.starts_with(known); }) - MarkerNames);
}

dxil::Opcode opcodeOf(const Value *value) {
  if (!calleeName(value).starts_with(OperationPrefix))
    return dxil::Opcode::None;
  const auto *number = dyn_cast<ConstantInt>(cast<CallInst>(value)->getOperand(0));
  return number ? dxil::opcodeFromNumber(number->getLimitedValue()) : dxil::Opcode::None;
}

SmallVector<Value *, 16> arguments(const CallInst &call) { return SmallVector<Value *, 16>(drop_begin(call.args())); }

Type *overloadOf(const CallInst &call) {
  const dxil::Operation &row = dxil::operation(opcodeOf(&call));
  if (!row.isOverloaded())
    return nullptr;
  if (row.overloads() == "u") {
    StringRef name = calleeName(&call).substr(OperationPrefix.size() + row.className().size() + 1);
    return StructType::getTypeByName(call.getContext(), name);
  }
  for (unsigned position = 0; position < row.operandCount; ++position)
    if (row.operands[position] == OperandType::Overload)
      return argument(call, position)->getType();
  auto *result = dyn_cast<StructType>(call.getType());
  return result && result->getNumElements() ? result->getElementType(0) : call.getType();
}

OperandType scalarKind(const Type *type) {
  if (type->isHalfTy())
    return OperandType::F16;
  if (type->isFloatTy())
    return OperandType::F32;
  if (type->isDoubleTy())
    return OperandType::F64;
  switch (type->isIntegerTy() ? type->getIntegerBitWidth() : 0) {
  case 1: return OperandType::I1;
  case 8: return OperandType::I8;
  case 16: return OperandType::I16;
  case 32: return OperandType::I32;
  case 64: return OperandType::I64;
  default: return OperandType::Void;
  }
}

bool hasHint(const Instruction &branch, dxil::ControlFlowHint hint) {
  MDNode *hints = branch.hasMetadataOtherThanDebugLoc() ? branch.getMetadata(HintMetadata) : nullptr;
  return hints && any_of(hints->operands(), [&](const MDOperand &operand) {
           auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand);
           return number && number->equalsInt(unsigned(hint));
         });
}

bool isFast(const Instruction &instruction) {
  if (isa<CallInst>(instruction))
    return !instruction.hasMetadata(PreciseMetadata);
  return isa<FPMathOperator>(instruction) && instruction.hasAllowReassoc();
}

void makePrecise(Instruction &instruction) {
  if (isa<FPMathOperator>(instruction))
    instruction.copyFastMathFlags(FastMathFlags());
  if (opcodeOf(&instruction) == dxil::Opcode::None)
    return;
  LLVMContext &context = instruction.getContext();
  auto *one = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1));
  instruction.setMetadata(PreciseMetadata, MDNode::get(context, one));
}

} // namespace dxkiln::ir
