// Declares the dialect's functions on first use, and creates the instructions that do not fold.
#include "ir/builder.h"

#include "ir/fold.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dxkiln::ir {
using namespace llvm;
using dxil::OperandType;

namespace {

constexpr unsigned NodeRecordAddressSpace = 6;

void appendOverloadName(SmallVectorImpl<char> &name, Type *overload) {
  raw_svector_ostream out(name);
  if (auto *record = dyn_cast<StructType>(overload)) {
    out << (record->hasName() ? record->getName() : "anonymous");
    return;
  }
  if (auto *vector = dyn_cast<FixedVectorType>(overload))
    out << 'v' << vector->getNumElements();
  out << (overload->isFPOrFPVectorTy() ? 'f' : 'i') << overload->getScalarSizeInBits();
}

/// The back end's own passes read the table. These attributes tell the same to whoever reads the printed IR.
void addAttributes(Function &function, const dxil::Operation &row) {
  AttrBuilder attributes(function.getContext());
  attributes.addAttribute(Attribute::NoUnwind);
  if (!row.writesMemory())
    attributes.addMemoryAttr(row.memory == dxil::Memory::ReadNone ? MemoryEffects::none() : MemoryEffects::readOnly());
  if (row.isConvergent())
    attributes.addAttribute(Attribute::Convergent);
  function.addFnAttrs(attributes);
}

} // namespace

Builder::Builder(Module &module, bool strictMath) : IRBuilder(module.getContext()), module_(module) {
  setStrictMath(strictMath);
}

void Builder::setStrictMath(bool strictMath) {
  strictMath_ = strictMath;
  FastMathFlags flags;
  flags.setFast(!strictMath);
  flags.setNoNaNs(false);
  flags.setNoInfs(false);
  setFastMathFlags(flags);
}

Type *Builder::operandType(OperandType type, Type *overload) {
  switch (type) {
  case OperandType::Void: return getVoidTy();
  case OperandType::I1: return getInt1Ty();
  case OperandType::I8: return getInt8Ty();
  case OperandType::I16: return getInt16Ty();
  case OperandType::I32: return getInt32Ty();
  case OperandType::I64: return getInt64Ty();
  case OperandType::F16: return getHalfTy();
  case OperandType::F32: return getFloatTy();
  case OperandType::F64: return getDoubleTy();
  case OperandType::F32Pointer: return getPtrTy();
  case OperandType::Handle: return handleType();
  case OperandType::Overload: return overload->isStructTy() ? getPtrTy() : overload;
  case OperandType::ShapedI1: return overload->getWithNewType(getInt1Ty());
  case OperandType::ShapedI32: return overload->getWithNewType(getInt32Ty());
  case OperandType::OverloadElement: return overload->getScalarType();
  default: break;
  }
  unsigned bits = overload ? overload->getScalarSizeInBits() : 32;
  dxil::StructDescription description =
      *dxil::describeStruct(type, bits == 16 && !native16BitTypes ? 32 : bits, overload && overload->isVectorTy());
  SmallString<64> name = description.name;
  if (description.namedByOverload && overload)
    appendOverloadName(name, overload);
  name += description.suffix;
  SmallVector<Type *, 8> members;
  for (char letter : description.members)
    members.push_back(operandType(OperandType(letter), overload));
  if (members.empty())
    members.push_back(getPtrTy());
  StructType *known = StructType::getTypeByName(Context, name);
  return known && known->elements() == ArrayRef(members) ? known : StructType::create(Context, members, name);
}

Function *Builder::declare(dxil::Opcode opcode, Type *overload, ArrayRef<Value *> operands) {
  const dxil::Operation &row = dxil::operation(opcode);
  SmallString<64> name({OperationPrefix, row.className()});
  if (row.isOverloaded()) {
    name += '.';
    appendOverloadName(name, overload);
  }
  if (Function *sameClass = module_.getFunction(name))
    return sameClass;

  SmallVector<Type *, dxil::Operation::MaxOperands + 1> parameters = {getInt32Ty()};
  for (unsigned position = 0; position < row.operandCount; ++position) {
    // A struct may be in any address space.
    bool isStruct = row.operands[position] == OperandType::Overload && overload->isStructTy();
    parameters.push_back(isStruct ? operands[position]->getType() : operandType(row.operands[position], overload));
  }
  Type *result =
      opcode == dxil::Opcode::GetNodeRecordPtr ? getPtrTy(NodeRecordAddressSpace) : operandType(row.result, overload);
  auto *type = FunctionType::get(result, parameters, false);
  Function *function = Function::Create(type, GlobalValue::ExternalLinkage, name, module_);
  addAttributes(*function, row);
  return function;
}

Value *Builder::op(dxil::Opcode opcode, Type *overload, ArrayRef<Value *> operands) {
  assert(operands.size() == dxil::operation(opcode).operandCount);
  if (Value *folded = foldOperation(*this, opcode, operands, {}))
    return folded;
  Function *&function = operations_[{unsigned(opcode), overload}];
  if (!function)
    function = declare(opcode, overload, operands);
  SmallVector<Value *, dxil::Operation::MaxOperands + 1> all = {getInt32(unsigned(opcode))};
  append_range(all, operands);
  CallInst *call = Insert(CallInst::Create(function, all));
  if (strictMath_ && call->getType()->isFloatingPointTy())
    makePrecise(*call);
  return call;
}

/// One fold may start the next along a chain of instructions, which can be as long as the input.
bool Builder::mayFold(const Value *operand) const {
  constexpr unsigned MaxDepth = 32;
  return depth_ < MaxDepth || isa<Constant>(operand);
}

Value *Builder::binary(Instruction::BinaryOps opcode, Value *left, Value *right) {
  if (Instruction::isShift(opcode)) {
    Type *type = right->getType();
    right = unmaskedBinary(Instruction::And, right, ConstantInt::get(type, type->getScalarSizeInBits() - 1));
  }
  return unmaskedBinary(opcode, left, right);
}

Value *Builder::unmaskedBinary(Instruction::BinaryOps opcode, Value *left, Value *right) {
  if (Instruction::isCommutative(opcode) && isa<Constant>(left))
    std::swap(left, right);
  SaveAndRestore nesting(depth_, depth_ + 1);
  if (Value *folded = mayFold(left) ? foldBinary(*this, opcode, left, right, {}) : nullptr)
    return folded;
  BinaryOperator *instruction = Insert(BinaryOperator::Create(opcode, left, right));
  if (isa<FPMathOperator>(instruction))
    instruction->setFastMathFlags(FMF);
  return instruction;
}

Value *Builder::compare(CmpInst::Predicate predicate, Value *left, Value *right) {
  if (Value *folded = foldCompare(*this, predicate, left, right))
    return folded;
  if (CmpInst::isIntPredicate(predicate))
    return Insert(new ICmpInst(predicate, left, right));
  auto *instruction = Insert(new FCmpInst(predicate, left, right));
  instruction->setFastMathFlags(FMF);
  return instruction;
}

Value *Builder::convert(Instruction::CastOps opcode, Value *value, Type *type) {
  SaveAndRestore nesting(depth_, depth_ + 1);
  if (Value *folded = mayFold(value) || value->getType() == type ? foldConversion(*this, opcode, value, type) : nullptr)
    return folded;
  return Insert(CastInst::Create(opcode, value, type));
}

Value *Builder::select(Value *condition, Value *ifTrue, Value *ifFalse) {
  if (Value *folded = foldSelect(*this, condition, ifTrue, ifFalse))
    return folded;
  return Insert(SelectInst::Create(condition, ifTrue, ifFalse));
}

Value *Builder::negate(Value *value) {
  Type *type = value->getType();
  return type->isFPOrFPVectorTy() ? binary(Instruction::FSub, ConstantFP::getNegativeZero(type), value)
                                  : binary(Instruction::Sub, Constant::getNullValue(type), value);
}

Value *Builder::invert(Value *value) {
  return binary(Instruction::Xor, value, Constant::getAllOnesValue(value->getType()));
}

Value *Builder::resize(Value *value, Type *type, bool isSigned) {
  return convert(CastInst::getCastOpcode(value, isSigned, type, isSigned), value, type);
}

Value *Builder::joinWords(Value *low, Value *high, Type *type) {
  if (type->isDoubleTy())
    return op(dxil::Opcode::MakeDouble, type, {low, high});
  Value *upper = binary(Instruction::Shl, resize(high, type), getInt64(32));
  return binary(Instruction::Or, upper, resize(low, type));
}

std::array<Value *, 2> Builder::splitWords(Value *value) {
  if (!value->getType()->isDoubleTy())
    return {resize(value, getInt32Ty()), resize(binary(Instruction::LShr, value, getInt64(32)), getInt32Ty())};
  Value *words = op(dxil::Opcode::SplitDouble, value->getType(), value);
  return {CreateExtractValue(words, 0), CreateExtractValue(words, 1)};
}

CallInst *Builder::marker(Marker marker, Type *result, ArrayRef<Value *> operands) {
  auto *type = FunctionType::get(result, map_to_vector(operands, std::mem_fn(&Value::getType)), false);
  Function *&function = markers_[{unsigned(marker), type}];
  // LLVM numbers the names of further overloads.
  if (!function)
    function = Function::Create(type, GlobalValue::ExternalLinkage, MarkerPrefix + markerName(marker), module_);
  return Insert(CallInst::Create(function, operands));
}

Value *Builder::boundHandle(unsigned resource, Value *index) {
  return marker(Marker::BoundHandle, handleType(), {getInt32(resource), index, getFalse()});
}

Value *Builder::heapHandle(Value *index, const dxil::ResourceProperties &properties) {
  auto [first, second] = dxil::encodeProperties(properties);
  return marker(Marker::HeapHandle, handleType(), {getInt32(first), getInt32(second), index, getFalse()});
}

Value *Builder::nonUniform(Value *index) {
  return isa<Constant>(index) ? index : marker(Marker::NonUniform, index->getType(), index);
}

void Builder::markPrecise(Value *value) {
  if (isa<Instruction>(value))
    marker(Marker::Precise, getVoidTy(), value);
}

Value *Builder::opaqueTrue() { return marker(Marker::OpaqueTrue, getInt1Ty(), {}); }

} // namespace dxkiln::ir
