// Follows pointers to their variables, and variables to their accesses.
#include "passes/common/memory.h"

#include "ir/dialect.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <llvm/IR/PatternMatch.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

bool derivesPointer(const Value *value) {
  return isa<GEPOperator, AddrSpaceCastOperator, BitCastOperator>(value) && value->getType()->isPointerTy() &&
         cast<User>(value)->getOperand(0)->getType()->isPointerTy();
}

} // namespace

Value *baseOf(Value *pointer) {
  while (derivesPointer(pointer))
    pointer = cast<User>(pointer)->getOperand(0);
  return pointer;
}

Type *typeOfVariable(const Value *base) {
  if (const auto *local = dyn_cast<AllocaInst>(base))
    return local->getAllocatedType();
  if (const auto *global = dyn_cast<GlobalVariable>(base))
    return global->getValueType();
  if (const auto *parameter = dyn_cast<Argument>(base))
    return parameter->getPointeeInMemoryValueType();
  return ir::opcodeOf(base) == dxil::Opcode::None ? nullptr : ir::overloadOf(*cast<CallInst>(base));
}

Address addressOf(Value *pointer, const DataLayout &layout) {
  uint64_t offset = 0;
  for (; derivesPointer(pointer); pointer = cast<User>(pointer)->getOperand(0)) {
    auto *element = dyn_cast<GEPOperator>(pointer);
    if (!element)
      continue;
    APInt step(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
    if (!element->accumulateConstantOffset(layout, step))
      return {baseOf(pointer), std::nullopt};
    offset += step.sextOrTrunc(64).getZExtValue();
  }
  return {pointer, int32_t(offset)};
}

Value *accessedPointer(Instruction &instruction) {
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? instruction.getOperand(0)
                                                            : getLoadStorePointerOperand(&instruction);
}

Type *accessedType(const Instruction &instruction) {
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? instruction.getOperand(1)->getType()
                                                            : getLoadStoreType(&instruction);
}

Value *elementIndex(Value *pointer, AllocaInst &variable) {
  Type *array = variable.getAllocatedType();
  auto *element = dyn_cast<GetElementPtrInst>(pointer);
  if (!element || element->getPointerOperand() != &variable ||
      element->getResultElementType() != array->getArrayElementType())
    return nullptr;
  if (element->getNumIndices() == 1)
    return element->getOperand(1);
  bool isWhole =
      element->getSourceElementType() == array && PatternMatch::match(element->getOperand(1), PatternMatch::m_Zero());
  return isWhole ? element->getOperand(2) : nullptr;
}

std::optional<uint64_t> constantIndex(Instruction &access, const ArrayType &array) {
  const DataLayout &layout = access.getDataLayout();
  std::optional<uint64_t> offset = addressOf(accessedPointer(access), layout).offset;
  uint64_t size = layout.getTypeAllocSize(array.getElementType());
  bool isElement = offset && accessedType(access) == array.getElementType() && size && *offset % size == 0;
  return isElement && *offset / size < array.getNumElements() ? std::optional(*offset / size) : std::nullopt;
}

std::optional<SmallVector<Value *>> storedElements(const Accesses &accesses, const ArrayType &array) {
  SmallVector<Value *> elements(array.getNumElements());
  for (StoreInst *store : accesses.stores) {
    std::optional<uint64_t> index = constantIndex(*store, array);
    if (!index || (elements[*index] && elements[*index] != store->getValueOperand()))
      return std::nullopt;
    elements[*index] = store->getValueOperand();
  }
  return elements;
}

Accesses accessesOf(Value &variable) {
  Accesses accesses;
  SmallVector<Value *, 16> pointers = {&variable};
  while (!pointers.empty()) {
    for (Use &use : pointers.pop_back_val()->uses()) {
      User *user = use.getUser();
      if (derivesPointer(user))
        pointers.push_back(user);
      else if (auto *load = dyn_cast<LoadInst>(user); load && load->isSimple())
        accesses.loads.push_back(load);
      else if (auto *store = dyn_cast<StoreInst>(user); store && store->isSimple() && use.getOperandNo() == 1)
        accesses.stores.push_back(store);
      else if (auto *lifetime = dyn_cast<LifetimeIntrinsic>(user))
        accesses.lifetimes.push_back(lifetime);
      else
        accesses.escapes = true;
    }
  }
  return accesses;
}

Constant *readConstant(Constant *whole, int64_t offset, Type *type, const DataLayout &layout) {
  while (whole && (whole->getType() != type || offset != 0)) {
    Type *outer = whole->getType();
    if (offset < 0 || uint64_t(offset) + layout.getTypeStoreSize(type) > layout.getTypeAllocSize(outer))
      return nullptr;
    if (isa<UndefValue>(whole))
      return UndefValue::get(type);
    if (whole->isNullValue() && !type->isTargetExtTy())
      return Constant::getNullValue(type);
    APInt rest(64, offset);
    std::optional<APInt> index = outer->isAggregateType() ? layout.getGEPIndexForOffset(outer, rest) : std::nullopt;
    whole = index ? whole->getAggregateElement(unsigned(index->getZExtValue())) : nullptr;
    offset = rest.getSExtValue();
  }
  return whole;
}

} // namespace dxkiln::passes
