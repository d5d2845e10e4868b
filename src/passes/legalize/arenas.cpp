// Groups variables by unifying the pointers that meet. All that pass through memory or integers count as meeting.
#include "passes/legalize/arenas.h"

#include "passes/common/memory.h"

#include <llvm/IR/IntrinsicInst.h>

namespace dxkiln::passes {
using namespace llvm;
using Kind = Arena::Kind;

namespace {

constexpr uint64_t MaxArenaBytes = 1 << 24;
constexpr uint64_t MaxAddress = INT32_MAX;
constexpr uint64_t FirstAddress = 16;

Function *functionOf(Value *object) {
  auto *local = dyn_cast<AllocaInst>(object);
  return local ? local->getFunction() : nullptr;
}

Align alignmentOf(Value *object, const DataLayout &layout) {
  return std::clamp(object->getPointerAlignment(layout), Align(WordBytes), Align(MaxArenaBytes));
}

} // namespace

Arenas::Arenas(Compilation &compilation, ArrayRef<Instruction *> instructions) : compilation_(compilation) {
  for (Instruction *instruction : instructions)
    connect(*instruction);
  // A variable's initialiser may name further variables.
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t next = 0; next < objects_.size(); ++next)
    if (auto *global = dyn_cast<GlobalVariable>(objects_[next]); global && global->hasInitializer())
      noteContents(global->getInitializer());
  if (!arriving_.empty())
    for (Value *pointer : concat<Value *>(escaping_, arriving_))
      classes_.unionSets(pointer, arriving_[0]);
  for (Value *object : objects_)
    if (!isa<Function>(object))
      place(object, byLeader_[classes_.getOrInsertLeaderValue(object)]);
  if (!compilation.failed())
    assignAddresses();
  if (compilation.failed())
    return;
  for (Instruction *instruction : instructions)
    if (accessedPointer(*instruction))
      observe(*instruction);
  for (Arena &arena : arenas_)
    if (arena.kind != Kind::Typed)
      createStorage(arena);
}

void Arenas::note(Value *operand) {
  if (isMemoryPointer(operand->getType()))
    operand = baseOf(operand);
  if (isa<AllocaInst, GlobalObject, Argument, CallInst>(operand) && isMemoryPointer(operand->getType()))
    objects_.insert(operand);
  auto *expression = dyn_cast<ConstantExpr>(operand);
  if (!expression)
    return;
  if (expression->getOpcode() == Instruction::IntToPtr)
    arriving_.push_back(expression);
  noteContents(expression);
}

void Arenas::noteContents(Constant *constant) {
  if (isa<ConstantData>(constant) || !seenConstants_.insert(constant).second)
    return;
  if (auto *global = dyn_cast<GlobalObject>(constant)) {
    objects_.insert(global);
    return escaping_.push_back(global);
  }
  for (Value *operand : constant->operand_values())
    if (auto *part = dyn_cast<Constant>(operand))
      noteContents(part);
}

void Arenas::connect(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  note(&instruction);
  for (Use &operand : call ? call->args() : instruction.operands()) {
    note(operand);
    Value *base = isMemoryPointer(operand->getType()) ? baseOf(operand) : nullptr;
    if (!base || isa<ConstantData>(base) ||
        isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst, ICmpInst, LifetimeIntrinsic>(instruction))
      continue;
    if (isa<PHINode, SelectInst>(instruction))
      classes_.unionSets(&instruction, base);
    else if (call)
      passedOut_.insert(base);
    else if (!accessedPointer(instruction) || operand.getOperandNo() != isa<StoreInst>(instruction))
      escaping_.push_back(base);
  }
  if (isMemoryPointer(instruction.getType()) &&
      isa<LoadInst, IntToPtrInst, AtomicRMWInst, ExtractValueInst>(instruction))
    arriving_.push_back(&instruction);
}

Kind Arenas::kindOf(Value *object) const {
  if (!typeOfVariable(object))
    return Kind::Foreign;
  if (isa<Argument, CallInst>(object) || passedOut_.contains(object))
    return Kind::Typed;
  return object->getType()->getPointerAddressSpace() == dxil::GroupSharedAddressSpace ? Kind::Shared : Kind::Private;
}

void Arenas::place(Value *object, SmallVector<Arena *, 1> &ofClass) {
  Kind kind = kindOf(object);
  if (auto *local = dyn_cast<AllocaInst>(object); local && local->isArrayAllocation())
    compilation_.refuse(*local, "a GPU has no variables whose size is only known at run time");
  if (auto *call = dyn_cast<CallInst>(object); call && kind == Kind::Foreign)
    compilation_.refuse(*call, "an imported function cannot return a pointer");
  if (auto *global = dyn_cast<GlobalVariable>(object);
      global && global->isDeclaration() &&
      (global->getAddressSpace() != dxil::GroupSharedAddressSpace || !global->getValueType()->isSized()))
    compilation_.refuseVariable(*global, "is not defined");
  auto *same = find_if(ofClass, [&](Arena *arena) { return arena->kind == kind && kind <= Kind::Shared; });
  (same != ofClass.end() ? *same : ofClass.emplace_back(&arenas_.emplace_back(kind)))->objects.push_back(object);
}

void Arenas::assignAddresses() {
  const DataLayout &layout = compilation_.layout();
  uint64_t next = FirstAddress;
  for (Arena &arena : arenas_) {
    // An address's low bits then are those of its offset.
    for (Value *object : arena.objects)
      next = alignTo(next, std::max(Align(8), alignmentOf(object, layout)));
    arena.address = next;
    for (Value *object : arena.objects) {
      addresses_[object] = next = alignTo(next, alignmentOf(object, layout));
      uint64_t size =
          arena.kind == Kind::Foreign ? MaxArenaBytes : layout.getTypeAllocSize(typeOfVariable(object)).getFixedValue();
      next += std::clamp<uint64_t>(size, 1, MaxAddress);
      if (next - arena.address > MaxArenaBytes || next > MaxAddress)
        return compilation_.refuseVariable(*object,
                                           "takes memory past the limit of " + Twine(MaxArenaBytes) + " bytes");
    }
    arena.size = next - arena.address;
  }
  for (Value *function : make_filter_range(objects_, IsaPred<Function>))
    addresses_[function] = next += WordBytes;
}

void Arenas::observe(Instruction &access) {
  const DataLayout &layout = compilation_.layout();
  Type *type = accessedType(access);
  Offset offset;
  Value *base = offset.addSteps(accessedPointer(access), layout);
  std::optional<uint32_t> start = addressOfObject(base);
  if (isMemoryPointer(type))
    type = layout.getIntPtrType(type);
  uint64_t size = layout.getTypeAllocSize(type);
  Align alignment = isa<LoadInst, StoreInst>(access) ? getLoadStoreAlignment(&access) : Align(PowerOf2Ceil(size));
  bool isAligned = ir::scalarKind(type) != dxil::OperandType::Void && isPowerOf2_64(size) && size <= 8 &&
                   (start ? offset.plus(*start).remainder(size, alignment) == 0U : alignment >= size);
  bool isFixed = start && offset.terms.empty() && offset.constant >= 0;
  for (Arena *arena : reachedBy(base)) {
    arena->reach = std::max(arena->reach, isFixed ? offset.constant + size : arena->size);
    if (ir::isHandle(type))
      arena->holdsHandles = true;
    else if (!isAligned || (arena->accessed && (arena->accessed->getScalarSizeInBits() != type->getScalarSizeInBits() ||
                                                layout.getTypeAllocSize(arena->accessed) != size)))
      arena->isMixed = true;
    else if (!arena->accessed || type->isIntegerTy())
      arena->accessed = type;
  }
}

void Arenas::createStorage(Arena &arena) {
  ir::Builder &builder = compilation_.builder;
  bool isNarrow = arena.accessed && arena.accessed->isIntegerTy() &&
                  (arena.accessed->isIntegerTy(1) || !compilation_.isLegalWidth(arena.accessed->getIntegerBitWidth()));
  // Only a thread's own memory can be spread out to a word for each narrow element.
  arena.isMixed |= !arena.accessed || (isNarrow && arena.kind != Kind::Private);
  arena.element = arena.isMixed || isNarrow ? builder.getInt32Ty() : arena.accessed;
  arena.unit = arena.isMixed ? WordBytes : unsigned(compilation_.layout().getTypeAllocSize(arena.accessed));
  if (arena.kind == Kind::Foreign) {
    uint64_t count = divideCeil(arena.reach, arena.unit);
    Type *pointee = count > 1 ? ArrayType::get(arena.element, count) : arena.element;
    return cast<Argument>(arena.storage = arena.objects[0])
        ->addAttr(Attribute::getWithByRefType(builder.getContext(), pointee));
  }
  if (arena.holdsHandles) {
    auto *type = ArrayType::get(builder.handleType(), divideCeil(arena.size, WordBytes));
    arena.handles = createArray(arena, type, UndefValue::get(type));
  }
  auto *type = ArrayType::get(arena.element, divideCeil(arena.size, arena.unit));
  arena.storage = createArray(arena, type, initializerOf(arena, type));
  arena.storage->takeName(arena.objects[0]);
}

Value *Arenas::createArray(const Arena &arena, Type *type, Constant *initializer) {
  Function *function = functionOf(arena.objects[0]);
  if (function && all_of(arena.objects, [&](Value *object) { return functionOf(object) == function; }))
    return compilation_.addVariable(*function, type);
  auto isGlobalAnd = [&](auto test) {
    return all_of(arena.objects, [&](Value *object) {
      return isa<GlobalVariable>(object) && (cast<GlobalVariable>(object)->*test)();
    });
  };
  bool isShared = arena.kind == Kind::Shared, isExternal = isGlobalAnd(&GlobalVariable::isDeclaration);
  return new GlobalVariable(compilation_.module, type, !isShared && isGlobalAnd(&GlobalVariable::isConstant),
                            isExternal ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage,
                            isExternal ? nullptr : initializer, "", nullptr, GlobalValue::NotThreadLocal,
                            isShared ? dxil::GroupSharedAddressSpace : 0);
}

Constant *Arenas::initializerOf(const Arena &arena, ArrayType *type) {
  std::vector<uint8_t> bytes;
  bool isDefined = false;
  for (Value *object : arena.objects) {
    auto *global = dyn_cast<GlobalVariable>(object);
    if (!global || !global->hasInitializer() || isa<UndefValue>(global->getInitializer()))
      continue;
    isDefined = true;
    if (global->getInitializer()->isNullValue())
      continue;
    bytes.resize(type->getNumElements() * arena.unit);
    writeConstant(global->getInitializer(), MutableArrayRef(bytes).drop_front(addresses_[object] - arena.address));
  }
  if (bytes.empty())
    return isDefined ? Constant::getNullValue(type) : UndefValue::get(type);
  SmallVector<Constant *> elements;
  for (size_t at = 0; at < bytes.size(); at += arena.unit) {
    uint64_t bits = 0;
    for (unsigned byte = 0; byte < arena.unit; ++byte)
      bits |= uint64_t(bytes[at + byte]) << 8 * byte;
    APInt number = APInt(64, bits).trunc(arena.element->getScalarSizeInBits());
    elements.push_back(ConstantExpr::getBitCast(compilation_.builder.getInt(number), arena.element));
  }
  return ConstantArray::get(type, elements);
}

void Arenas::writeConstant(Constant *constant, MutableArrayRef<uint8_t> bytes) {
  const DataLayout &layout = compilation_.layout();
  Type *type = constant->getType();
  if (isa<UndefValue>(constant) || constant->isNullValue())
    return;
  if (type->isAggregateType()) {
    for (unsigned position = 0; Constant *member = constant->getAggregateElement(position); ++position) {
      uint64_t offset = type->isStructTy() ? layout.getStructLayout(cast<StructType>(type))->getElementOffset(position)
                                           : position * layout.getTypeAllocSize(member->getType());
      writeConstant(member, bytes.drop_front(offset));
    }
    return;
  }
  std::optional<APInt> bits = evaluate(constant);
  if (!bits)
    return compilation_.refuse("cannot compute the initial value " + spelling(*constant));
  for (unsigned low = 0; low < bits->getBitWidth(); low += 8)
    bytes[low / 8] = bits->extractBitsAsZExtValue(std::min(8U, bits->getBitWidth() - low), low);
}

std::optional<APInt> Arenas::evaluate(Constant *constant) const {
  Type *type = constant->getType();
  unsigned width = compilation_.layout().getTypeSizeInBits(type);
  APInt bits(width, 0);
  if (isa<UndefValue>(constant) || constant->isNullValue())
    return bits;
  auto *expression = dyn_cast<ConstantExpr>(constant);
  if (type->isVectorTy() && !(expression && expression->getOpcode() == Instruction::BitCast)) {
    for (unsigned lane = 0, count = cast<FixedVectorType>(type)->getNumElements(); lane < count; ++lane) {
      Constant *element = constant->getAggregateElement(lane);
      std::optional<APInt> part = element ? evaluate(element) : std::nullopt;
      if (!part)
        return std::nullopt;
      bits.insertBits(*part, lane * width / count);
    }
    return bits;
  }
  if (isa<ConstantInt, ConstantFP>(constant))
    return type->isIntegerTy() ? cast<ConstantInt>(constant)->getValue()
                               : cast<ConstantFP>(constant)->getValue().bitcastToAPInt();
  if (std::optional<uint32_t> address = addressOfObject(constant))
    return APInt(32, *address).zextOrTrunc(width);
  if (!expression)
    return std::nullopt;
  Offset offset;
  std::optional<APInt> first =
      evaluate(isa<GEPOperator>(expression) ? cast<Constant>(offset.addSteps(expression, compilation_.layout()))
                                            : expression->getOperand(0));
  if (!first || !offset.terms.empty())
    return std::nullopt;
  if (expression->isCast() || isa<GEPOperator>(expression))
    return first->zextOrTrunc(width) + APInt(32, uint32_t(offset.constant)).sextOrTrunc(width);
  std::optional<APInt> second =
      Instruction::isBinaryOp(expression->getOpcode()) ? evaluate(expression->getOperand(1)) : std::nullopt;
  if (!second)
    return std::nullopt;
  ir::Builder &builder = compilation_.builder;
  return cast<ConstantInt>(builder.unmaskedBinary(Instruction::BinaryOps(expression->getOpcode()),
                                                  builder.getInt(*first), builder.getInt(*second)))
      ->getValue();
}

SmallVector<Arena *, 1> Arenas::reachedBy(Value *pointer) {
  return byLeader_.lookup(classes_.getOrInsertLeaderValue(baseOf(pointer)));
}

std::optional<uint32_t> Arenas::addressOfObject(Value *base) const {
  auto known = addresses_.find(base);
  return known == addresses_.end() ? std::nullopt : std::optional(known->second);
}

} // namespace dxkiln::passes
