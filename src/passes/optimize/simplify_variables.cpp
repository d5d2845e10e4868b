// Simplifies the variables that stay in memory, by looking at all their accesses at once.
#include "ir/fold.h"
#include "passes/common/memory.h"
#include "passes/optimize/optimize.h"

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// A larger array with few stores would cost more as a table than it saves.
constexpr uint64_t MaxTableLength = 1 << 16;

/// The contents of an array whose every element is only ever given one number. Null for any other.
Constant *constantContents(Type *type, const Accesses &accesses) {
  auto *array = dyn_cast<ArrayType>(type);
  if (!array || array->getNumElements() > MaxTableLength ||
      !all_of(accesses.stores, [](StoreInst *store) { return ir::isNumber(store->getValueOperand()); }))
    return nullptr;
  Type *element = array->getElementType();
  if (ir::scalarKind(element) == dxil::OperandType::Void)
    return nullptr;
  std::optional<SmallVector<Value *>> stored = storedElements(accesses, *array);
  if (!stored)
    return nullptr;
  auto orZero = [&](Value *value) { return value ? cast<Constant>(value) : Constant::getNullValue(element); };
  return ConstantArray::get(array, to_vector(map_range(*stored, orZero)));
}

void eraseWrites(const Accesses &accesses) {
  for (Instruction *write : concat<Instruction *const>(accesses.stores, accesses.lifetimes))
    write->eraseFromParent();
}

GlobalVariable *constantTable(Module &module, Constant *contents) {
  for (GlobalVariable &table : module.globals())
    if (table.isConstant() && table.hasLocalLinkage() && table.getInitializer() == contents &&
        table.getAddressSpace() == 0)
      return &table;
  return new GlobalVariable(module, contents->getType(), true, GlobalValue::InternalLinkage, contents, "table");
}

bool isAtConstantOffset(Instruction &access) {
  return addressOf(accessedPointer(access), access.getDataLayout()).offset.has_value();
}

/// Pointers into resources cannot stay in memory, so their arrays become selects at any cost.
bool shouldSelect(const Compilation &compilation, AllocaInst &variable, const Accesses &accesses) {
  constexpr unsigned MaxLength = 4, MaxPointers = 64;
  bool isForced = any_of(accesses.stores, [](StoreInst *store) {
    return ir::markerOf(baseOf(store->getValueOperand())) == ir::Marker::ResourcePointer;
  });
  auto *array = dyn_cast<ArrayType>(variable.getAllocatedType());
  if (!array || array->getNumElements() == 0 || array->getNumElements() > (isForced ? MaxPointers : MaxLength) ||
      !(isForced ||
        (compilation.options.optimize && ir::scalarKind(array->getElementType()) != dxil::OperandType::Void)))
    return false;
  // The tables of which inputs reach which outputs take an array as a whole, and so must every load.
  bool mustStayWhole = !isForced && compilation.interface.stage != dxil::Stage::Compute;
  unsigned dynamic = 0;
  for (Instruction *access : concat<Instruction *const>(accesses.loads, accesses.stores)) {
    bool isFixed = isAtConstantOffset(*access);
    if (accessedType(*access) != array->getElementType() ||
        (isFixed ? mustStayWhole && isa<LoadInst>(access) : !elementIndex(accessedPointer(*access), variable)))
      return false;
    dynamic += !isFixed;
  }
  // An access takes a GEP and itself. Comparisons are mostly shared.
  return dynamic &&
         (isForced || dynamic * (array->getNumElements() + 1) <= 2 * (accesses.loads.size() + accesses.stores.size()));
}

/// Accesses every element and selects, so that the array can be promoted.
void selectElements(Compilation &compilation, AllocaInst &variable, const Accesses &accesses) {
  auto *array = cast<ArrayType>(variable.getAllocatedType());
  for (Instruction *access : concat<Instruction *const>(accesses.loads, accesses.stores)) {
    if (isAtConstantOffset(*access))
      continue;
    Value *index = elementIndex(accessedPointer(*access), variable), *chosen = nullptr;
    ir::Builder &builder = compilation.before(*access);
    for (unsigned position = 0; position < array->getArrayNumElements(); ++position) {
      Value *element = builder.CreateConstGEP2_32(array, &variable, 0, position),
            *old = builder.CreateLoad(array->getArrayElementType(), element);
      Value *isMeant =
          builder.compare(CmpInst::ICMP_EQ, builder.resize(index, builder.getInt32Ty()), builder.getInt32(position));
      if (isa<StoreInst>(access))
        builder.CreateStore(builder.select(isMeant, access->getOperand(0), old), element);
      else
        chosen = chosen ? builder.select(isMeant, old, chosen) : old;
    }
    replace(*access, chosen);
  }
}

bool simplifyLocal(Compilation &compilation, AllocaInst &variable) {
  Accesses accesses = accessesOf(variable);
  if (accesses.escapes || accesses.loads.empty() || variable.isArrayAllocation() || variable.getAddressSpace() != 0)
    return false;
  Constant *contents = constantContents(variable.getAllocatedType(), accesses);
  if (!contents) {
    if (compilation.options.optimize && forwardUniformCopy(compilation, variable, accesses))
      return true;
    if (!shouldSelect(compilation, variable, accesses))
      return false;
    selectElements(compilation, variable, accesses);
    return true;
  }
  eraseWrites(accesses);
  replace(variable, constantTable(compilation.module, contents));
  return true;
}

bool simplifyGlobal(Compilation &compilation, GlobalVariable &global) {
  bool isShared = global.getAddressSpace() == dxil::GroupSharedAddressSpace;
  if (global.isConstant() || !(global.hasLocalLinkage() || (isShared && !compilation.isLibrary())))
    return false;
  Accesses accesses = accessesOf(global);
  if (accesses.escapes)
    return false;
  if (accesses.loads.empty()) {
    eraseWrites(accesses);
    return !accesses.stores.empty();
  }
  if (isShared)
    return false;
  if (!accesses.stores.empty()) {
    Constant *contents =
        isa<UndefValue>(global.getInitializer()) ? constantContents(global.getValueType(), accesses) : nullptr;
    if (!contents)
      return false;
    eraseWrites(accesses);
    global.setInitializer(contents);
  }
  global.setConstant(true);
  return true;
}

} // namespace

bool simplifyVariables(Compilation &compilation, Function &function) {
  bool changed = false;
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      locals.push_back(variable);
  for (AllocaInst *variable : locals)
    changed |= simplifyLocal(compilation, *variable);
  // Looking at every global for every function would take quadratic time.
  if (&function == &compilation.module.getFunctionList().front())
    for (GlobalVariable &global : compilation.module.globals())
      changed |= simplifyGlobal(compilation, global);
  else if (compilation.isEntry(function))
    for (GlobalVariable *global : compilation.globalsFor(function))
      changed |= simplifyGlobal(compilation, *global);
  return changed;
}

} // namespace dxkiln::passes
