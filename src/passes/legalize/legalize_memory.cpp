// Rewrites every access as one of an arena's elements, and every other use of a pointer as one of its address.
// A pointer that comes straight from a variable keeps its GEPs' indices, so simple code stays as it was.
#include "passes/common/memory.h"
#include "passes/legalize/arenas.h"
#include "passes/legalize/legalize.h"

#include <llvm/IR/IntrinsicInst.h>

namespace dxkiln::passes {
using namespace llvm;
using Kind = Arena::Kind;

namespace {

class MemoryLegalizer {
public:
  MemoryLegalizer(Compilation &compilation, ArrayRef<Instruction *> instructions)
      : compilation_(compilation), builder_(compilation.builder), layout_(compilation.layout()),
        arenas_(compilation, instructions) {}

  void run(ArrayRef<Instruction *> instructions) {
    SmallVector<Instruction *> pointers;
    copy_if(instructions, std::back_inserter(pointers),
            [](Instruction *instruction) { return isMemoryPointer(instruction->getType()); });
    // The members of a `cmpxchg` go with it.
    for (WeakVH instruction : SmallVector<WeakVH>(instructions)) {
      if (compilation_.failed())
        return;
      if (instruction)
        rewrite(*cast<Instruction>(instruction));
    }
    for (PHINode *phi : phis_) {
      for (auto [input, from] : zip_equal(phi->incoming_values(), phi->blocks())) {
        compilation_.before(*from->getTerminator());
        auto *twin = cast<PHINode>(addresses_[phi]);
        twin->addIncoming(twin->getBasicBlockIndex(from) < 0 ? addressOf(input) : twin->getIncomingValueForBlock(from),
                          from);
      }
    }
    erasePointers(pointers);
  }

private:
  void erasePointers(SmallVectorImpl<Instruction *> &pointers) {
    erase_if(pointers, [&](Instruction *pointer) {
      return isa<AllocaInst, CallInst>(pointer) && arenas_.kindOf(pointer) == Kind::Typed;
    });
    for (Instruction *pointer : pointers)
      pointer->dropAllReferences();
    for (Instruction *pointer : pointers) {
      if (!pointer->use_empty())
        compilation_.refuse(*pointer->getFunction(), "a pointer cannot leave the function");
      replace(*pointer, UndefValue::get(pointer->getType()));
    }
  }
  /// From address zero.
  Offset locate(Value *pointer) {
    Offset offset;
    Value *base = offset.addSteps(pointer, layout_);
    if (std::optional<uint32_t> address = arenas_.addressOfObject(base))
      return offset.plus(*address);
    offset.add(isa<Constant>(base) ? builder_.resize(evaluate(cast<Constant>(base)), builder_.getInt32Ty())
                                   : &*addresses_[base]);
    return offset;
  }

  Value *addressOf(Value *pointer) { return locate(pointer).emit(builder_); }

  Constant *evaluate(Constant *constant) {
    std::optional<APInt> bits = arenas_.evaluate(constant);
    if (!bits)
      compilation_.refuse(*builder_.GetInsertPoint(), "cannot compute the constant " + spelling(*constant));
    Constant *number = builder_.getInt(bits.value_or(APInt(layout_.getTypeSizeInBits(constant->getType()), 0)));
    return constant->getType()->isPointerTy() ? number : ConstantExpr::getBitCast(number, constant->getType());
  }

  /// A pointer as the integer that memory holds for it.
  Value *bitsOf(Value *value) {
    return isMemoryPointer(value->getType())
               ? builder_.resize(addressOf(value), layout_.getIntPtrType(value->getType()))
               : value;
  }

  void setAddress(Value &pointer, Value *bits) { addresses_[&pointer] = builder_.resize(bits, builder_.getInt32Ty()); }

  void rewrite(Instruction &instruction) {
    compilation_.before(instruction);
    for (Use &operand : instruction.operands())
      if (isa<ConstantExpr>(operand) && !operand->getType()->isPointerTy())
        operand = evaluate(cast<Constant>(operand));
    if (accessedPointer(instruction))
      return rewriteAccess(instruction);
    if (auto *call = dyn_cast<CallInst>(&instruction))
      return rewriteCall(*call);
    auto operand = [&](unsigned position) { return instruction.getOperand(position); };
    if (isa<PtrToIntInst, PtrToAddrInst>(instruction))
      return replace(instruction, builder_.resize(addressOf(operand(0)), instruction.getType()));
    if (auto *compare = dyn_cast<ICmpInst>(&instruction); compare && isMemoryPointer(operand(0)->getType())) {
      Value *left = addressOf(operand(0));
      return replace(instruction, builder_.compare(compare->getPredicate(), left, addressOf(operand(1))));
    }
    if (!isMemoryPointer(instruction.getType()) ||
        isa<AllocaInst, GetElementPtrInst, AddrSpaceCastInst, BitCastInst>(instruction))
      return;
    if (auto *phi = dyn_cast<PHINode>(&instruction)) {
      addresses_[phi] = builder_.CreatePHI(builder_.getInt32Ty(), phi->getNumIncomingValues());
      phis_.push_back(phi);
    } else if (isa<SelectInst>(instruction)) {
      Value *ifTrue = addressOf(operand(1));
      setAddress(instruction, builder_.select(operand(0), ifTrue, addressOf(operand(2))));
    } else if (isa<IntToPtrInst>(instruction)) {
      setAddress(instruction, operand(0));
    } else {
      compilation_.refuse(instruction, "a pointer cannot come from here");
    }
  }

  void rewriteCall(CallInst &call) {
    if (call.isLifetimeStartOrEnd())
      return rewriteLifetime(call);
    for (Use &argument : call.args()) {
      if (!isMemoryPointer(argument->getType()))
        continue;
      SmallVector<Arena *, 1> arenas = arenas_.reachedBy(argument);
      Value *base = baseOf(argument);
      if (arenas.size() != 1 || !is_contained(arenas[0]->objects, base))
        return compilation_.refuse(call, "a pointer that is passed out must point into one known variable");
      Argument *parameter = call.getCalledFunction()->getArg(call.getArgOperandNo(&argument));
      bool isOperation = ir::opcodeOf(&call) != dxil::Opcode::None;
      Type *wanted = isOperation ? ir::overloadOf(call) : parameter->getPointeeInMemoryValueType();
      if (!wanted) {
        wanted = argument == base             ? typeOfVariable(base)
                 : isa<GEPOperator>(argument) ? cast<GEPOperator>(argument)->getResultElementType()
                                              : builder_.getInt32Ty();
        parameter->addAttr(Attribute::getWithByRefType(call.getContext(), wanted));
      }
      Offset offset = locate(argument).plus(-int64_t(arenas[0]->address));
      Value *member =
          arenas[0]->kind == Kind::Foreign ? elementAt(*arenas[0], offset) : memberAt(base, offset, wanted).first;
      // The start of a variable can be cast to any type.
      if (!member && offset.terms.empty() && offset.constant == 0)
        member = base;
      if (!member || member->getType() != argument->getType())
        return compilation_.refuse(call, "a pointer that is passed out must point to a " + spelling(*wanted));
      argument = member;
    }
  }

  /// DXIL has these markers from shader model 6.6 on. Dropping one is always right.
  void rewriteLifetime(CallInst &marker) {
    SmallVector<Arena *, 1> arenas = arenas_.reachedBy(marker.getArgOperand(0));
    bool isKept = compilation_.targetsAtLeast(6) && compilation_.interface.validatorAtLeast(6) && arenas.size() == 1 &&
                  arenas[0]->objects.size() == 1;
    if (!isKept)
      marker.eraseFromParent();
    else if (arenas[0]->storage)
      marker.setArgOperand(0, arenas[0]->storage);
  }

  void rewriteAccess(Instruction &access) {
    Value *pointer = accessedPointer(access);
    Type *type = accessedType(access);
    if (isMemoryPointer(type) && !isa<LoadInst, StoreInst>(access))
      return compilation_.refuse(access, "an atomic operation on a pointer is not supported");
    if (!type->isIntOrPtrTy() && !type->isFloatingPointTy())
      return compilation_.refuse(access, "a value of type " + spelling(*type) + " cannot be kept in memory");
    SmallVector<Arena *, 1> arenas = arenas_.reachedBy(pointer);
    if (arenas_.addressOfObject(baseOf(pointer)))
      erase_if(arenas,
               [&](Arena *arena) { return *arenas_.addressOfObject(baseOf(pointer)) - arena->address >= arena->size; });
    Offset place = locate(pointer);
    Type *bits = isMemoryPointer(type) ? layout_.getIntPtrType(type) : type;
    Value *choice = builder_.getInt32(0);
    for (Arena *arena : drop_begin(arenas, !arenas.empty()))
      choice = builder_.binary(
          Instruction::Add, choice,
          builder_.resize(builder_.compare(CmpInst::ICMP_UGE, place.emit(builder_), builder_.getInt32(arena->address)),
                          choice->getType()));
    // An access through a pointer to nothing is never reached.
    Values results = arenas.empty()
                         ? Values{Constant::getNullValue(bits)}
                         : emitCases(builder_, choice, to_vector(seq<unsigned>(arenas.size())), [&](unsigned number) {
                             Value *result = accessArena(access, *arenas[number],
                                                         place.plus(-int64_t(arenas[number]->address)), bits);
                             return Values{result ? result : Constant::getNullValue(bits)};
                           });
    if (isMemoryPointer(access.getType())) {
      // Its users still need it, to find their arenas.
      setAddress(access, results[0]);

    } else {
      replaceAtomic(builder_, access, results[0]);
    }
  }

  Value *elementAt(const Arena &arena, const Offset &offset, bool ofHandles = false) {
    Value *index = offset.emit(builder_, ofHandles ? WordBytes : arena.unit),
          *array = ofHandles ? arena.handles : arena.storage;
    if (!typeOfVariable(array)->isArrayTy())
      return builder_.CreateGEP(arena.element, array, index);
    return builder_.CreateGEP(typeOfVariable(array), array, {builder_.getInt32(0), index});
  }

  /// The member of a typed variable that starts at `offset` and is a `wanted`, or a number of its size.
  std::pair<Value *, Type *> memberAt(Value *variable, Offset offset, Type *wanted) {
    Type *type = typeOfVariable(variable);
    SmallVector<Value *> indices = {builder_.getInt32(0)};
    auto isThere = [&] { return offset.constant == 0 && offset.terms.empty(); };
    while (!(type == wanted && isThere()) && (type->isAggregateType() || type->isVectorTy())) {
      if (auto *record = dyn_cast<StructType>(type)) {
        const StructLayout *members = layout_.getStructLayout(record);
        if (uint64_t(offset.constant) >= members->getSizeInBytes())
          return {};
        unsigned position = members->getElementContainingOffset(offset.constant);
        offset = offset.plus(-int64_t(members->getElementOffset(position)));
        indices.push_back(builder_.getInt32(position));
        type = record->getElementType(position);
        continue;
      }
      Type *element = type->getContainedType(0);
      auto stride = std::max<int32_t>(1, type->isVectorTy() ? layout_.getTypeStoreSize(element)
                                                            : layout_.getTypeAllocSize(element));
      Offset index = {divideFloorSigned(offset.constant, stride), {}},
             rest = {int32_t(mod(offset.constant, stride)), {}};
      for (Offset::Step term : offset.terms)
        term.scale % stride ? rest.add(term.index, term.scale) : index.add(term.index, term.scale / stride);
      indices.push_back(index.emit(builder_));
      offset = rest;
      type = element;
    }
    if (!isThere() || (type != wanted && (wanted->isVectorTy() || !CastInst::isBitCastable(type, wanted))))
      return {};
    return {indices.size() == 1 ? variable : builder_.CreateGEP(typeOfVariable(variable), variable, indices), type};
  }

  /// Returns what the access finds there, as `type`. Null for a store.
  Value *accessArena(Instruction &access, const Arena &arena, const Offset &offset, Type *type) {
    Value *operand = isa<LoadInst>(access) ? nullptr : bitsOf(access.getOperand(!isa<StoreInst>(access)));
    if (ir::isHandle(type) && arena.handles)
      return accessElement(access, elementAt(arena, offset, true), type, type, operand);
    if (arena.kind == Kind::Typed || ir::isHandle(type)) {
      auto [member, memberType] =
          arena.kind == Kind::Typed ? memberAt(arena.objects[0], offset, type) : std::pair<Value *, Type *>();
      if (member)
        return accessElement(access, member, memberType, type, operand);
      compilation_.refuse(access, "a variable that is passed in or out must be accessed as its own members");
      return nullptr;
    }
    bool isAtomic = !isa<LoadInst, StoreInst>(access), isShared = arena.kind == Kind::Shared;
    if (!arena.isMixed || (isAtomic && isShared && type->isIntegerTy(32)))
      return accessElement(access, elementAt(arena, offset), arena.element, type, operand);
    if (isAtomic && isShared) {
      compilation_.refuse(
          access, "an atomic operation on group-shared memory needs a 32-bit value, or an array of 64-bit ones");
      return nullptr;
    }
    Align alignment = isAtomic ? Align(PowerOf2Ceil(layout_.getTypeStoreSize(type))) : getLoadStoreAlignment(&access);
    Value *old =
        isa<StoreInst>(access) ? nullptr : loadFromWords(builder_, offset, alignment, type, [&](const Offset &place) {
          return builder_.CreateLoad(arena.element, elementAt(arena, place));
        });
    if (operand)
      storeToWords(
          builder_, offset, alignment, newValue(access, old, operand),
          [&](const Offset &place, Value *bits, Value *mask) { storeWord(elementAt(arena, place), bits, mask); });
    return old;
  }

  void storeWord(Value *word, Value *bits, Value *mask) {
    if (auto *all = dyn_cast<ConstantInt>(mask); all && all->isMinusOne()) {
      builder_.CreateStore(bits, word);
    } else if (word->getType()->getPointerAddressSpace() == dxil::GroupSharedAddressSpace) {
      // Other threads may be writing the rest of the word.
      builder_.CreateAtomicRMW(AtomicRMWInst::And, word, builder_.invert(mask), Align(WordBytes),
                               AtomicOrdering::SequentiallyConsistent);
      builder_.CreateAtomicRMW(AtomicRMWInst::Or, word, bits, Align(WordBytes), AtomicOrdering::SequentiallyConsistent);
    } else {
      Value *old = builder_.CreateLoad(bits->getType(), word);
      builder_.CreateStore(
          builder_.binary(Instruction::Or, builder_.binary(Instruction::And, old, builder_.invert(mask)), bits), word);
    }
  }

  /// What a store or atomic operation leaves in a thread's own memory.
  Value *newValue(Instruction &access, Value *old, Value *operand) {
    if (auto *update = dyn_cast<AtomicRMWInst>(&access))
      return applyAtomic(builder_, update->getOperation(), old, operand);
    return old ? builder_.select(builder_.compare(CmpInst::ICMP_EQ, old, operand), access.getOperand(2), old) : operand;
  }

  Value *reinterpret(Value *value, Type *type) {
    bool resizes = value->getType()->isIntegerTy() && type->isIntegerTy();
    if (resizes || value->getType()->getPrimitiveSizeInBits() == type->getPrimitiveSizeInBits())
      return resizes ? builder_.resize(value, type) : builder_.convert(Instruction::BitCast, value, type);
    return fromWords(builder_, toWords(builder_, value), type);
  }

  Value *accessElement(Instruction &access, Value *element, Type *elementType, Type *type, Value *operand) {
    if (!isa<LoadInst, StoreInst>(access) &&
        element->getType()->getPointerAddressSpace() == dxil::GroupSharedAddressSpace) {
      Instruction *atomic = builder_.Insert(access.clone());
      atomic->setOperand(0, element);
      return isa<AtomicCmpXchgInst>(atomic) ? builder_.CreateExtractValue(atomic, 0) : atomic;
    }
    Value *old = isa<StoreInst>(access) ? nullptr : reinterpret(builder_.CreateLoad(elementType, element), type);
    if (operand)
      builder_.CreateStore(reinterpret(newValue(access, old, operand), elementType), element);
    return old;
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  const DataLayout &layout_;
  Arenas arenas_;
  DenseMap<Value *, WeakTrackingVH> addresses_;
  SmallVector<PHINode *> phis_;
};

/// The old variables may still point to each other.
void removeUnusedGlobals(Module &module) {
  for (GlobalVariable &global : module.globals())
    if (global.hasInitializer() && global.getInitializer()->needsRelocation())
      global.setInitializer(UndefValue::get(global.getValueType()));
  for (GlobalVariable &global : make_early_inc_range(module.globals())) {
    global.removeDeadConstantUsers();
    if (global.use_empty())
      global.eraseFromParent();
  }
}

} // namespace

void legalizeMemory(Compilation &compilation) {
  std::vector<Instruction *> instructions;
  for (Function *function : compilation.definitions())
    append_range(instructions, instructionsInOrder(*function));
  MemoryLegalizer(compilation, instructions).run(instructions);
  if (compilation.failed())
    return;
  removeUnusedGlobals(compilation.module);
  for (Function &function : compilation.module)
    for (Argument &parameter : function.args())
      if (isUserFunction(function) && isMemoryPointer(parameter.getType()) && !parameter.getPointeeInMemoryValueType())
        parameter.addAttr(Attribute::getWithByRefType(function.getContext(), compilation.builder.getInt32Ty()));
}

} // namespace dxkiln::passes
