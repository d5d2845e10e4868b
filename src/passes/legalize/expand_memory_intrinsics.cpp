// Expands `mem*` intrinsics and the atomics that a GPU lacks. A short copy moves the members of the variable that it
// copies, so that these can still be promoted, and handles stay handles.
#include "ir/fold.h"
#include "passes/common/control_flow.h"
#include "passes/common/memory.h"
#include "passes/legalize/handle_types.h"
#include "passes/legalize/leaves.h"
#include "passes/legalize/legalize.h"
#include "passes/legalize/words.h"

#include <llvm/IR/IntrinsicInst.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// Anything longer is a loop.
constexpr uint64_t MaxUnrolledBytes = 256;

/// The type of the variable or buffer element that `base` points to. Null if that is unknown.
Type *objectType(Value *base, const DataLayout &layout) {
  if (ir::markerOf(base) != ir::Marker::ResourcePointer)
    return typeOfVariable(base);
  std::optional<HandleType> handle = describeHandle(cast<CallInst>(base)->getArgOperand(0)->getType(), layout);
  bool hasElements = handle && handle->contents && handle->properties.kind != dxil::ResourceKind::CBuffer &&
                     handle->properties.kind != dxil::ResourceKind::RawBuffer;
  return hasElements ? handle->contents : nullptr;
}

class CallExpander {
public:
  CallExpander(Compilation &compilation, MemIntrinsic &call)
      : builder_(compilation.before(call)), layout_(compilation.layout()), call_(call),
        transfer_(dyn_cast<MemTransferInst>(&call)), alignment_(call.getDestAlign().valueOrOne()) {
    if (transfer_)
      alignment_ = std::min(alignment_, transfer_->getSourceAlign().valueOrOne());
  }

  void run() {
    auto *length = dyn_cast<ConstantInt>(call_.getLength());
    if (length && length->getValue().ule(MaxUnrolledBytes))
      unroll(length->getZExtValue());
    else
      loop(builder_.resize(call_.getLength(), builder_.getInt32Ty()));
    call_.eraseFromParent();
  }

private:
  SmallVector<Value *, 2> pointers() const {
    return transfer_ ? SmallVector<Value *, 2>{call_.getRawDest(), transfer_->getRawSource()}
                     : SmallVector<Value *, 2>{call_.getRawDest()};
  }

  bool isMovable(Type *type) const {
    return layout_.typeSizeEqualsStoreSize(type) && (transfer_ || type->isIntOrPtrTy() || type->isFloatingPointTy());
  }

  /// The members that the call covers, with offsets from its start.
  SmallVector<Leaf> members(uint64_t length) const {
    SmallVector<Leaf> leaves;
    for (Value *pointer : pointers()) {
      Address address = addressOf(pointer, layout_);
      Type *type = objectType(address.base, layout_);
      if (auto *element = dyn_cast<GEPOperator>(pointer); element && !(type && address.offset)) {
        type = element->getResultElementType()->isIntegerTy(8) ? nullptr : element->getResultElementType();
        address.offset = 0;
      }
      if (!leaves.empty() || !type || address.offset.value_or(-1) < 0)
        continue;
      uint64_t begin = *address.offset;
      forEachLeaf(type, layout_, true, begin, begin + length, [&](Leaf leaf) {
        if (isMovable(leaf.type))
          leaves.push_back({leaf.type, leaf.offset - begin});
      });
    }
    return leaves;
  }

  Value *at(Value *pointer, Value *offset) { return builder_.CreatePtrAdd(pointer, offset); }

  Value *read(Type *type, Value *offset, Align alignment) {
    if (transfer_)
      return builder_.CreateAlignedLoad(type, at(transfer_->getRawSource(), offset), alignment);
    Value *byte = builder_.resize(cast<MemSetInst>(call_).getValue(), builder_.getInt32Ty());
    Value *word = builder_.binary(Instruction::Mul, byte, builder_.getInt32(0x01010101));
    return fromWords(builder_, Values(divideCeil(layout_.getTypeStoreSize(type), 4), word), type);
  }

  /// Reads everything first, which is right for overlapping ranges too.
  void unroll(uint64_t length) {
    SmallVector<Leaf> pieces;
    uint64_t done = 0;
    auto fillTo = [&](uint64_t end) {
      while (done < end) {
        uint64_t size = std::min({uint64_t(4), bit_floor(end - done), commonAlignment(Align(4), done).value()});
        pieces.push_back({builder_.getIntNTy(8 * size), done});
        done += size;
      }
    };
    for (Leaf member : members(length)) {
      fillTo(member.offset);
      pieces.push_back(member);
      done += layout_.getTypeStoreSize(member.type);
    }
    fillTo(length);
    SmallVector<Value *> values;
    for (Leaf piece : pieces)
      values.push_back(read(piece.type, builder_.getInt32(piece.offset), commonAlignment(alignment_, piece.offset)));
    for (auto [piece, value] : zip_equal(pieces, values))
      builder_.CreateAlignedStore(value, at(call_.getRawDest(), builder_.getInt32(piece.offset)),
                                  commonAlignment(alignment_, piece.offset));
  }

  /// The element of an array that the call moves whole, or else the widest integer that is aligned.
  Type *unitType(Value *length) const {
    uint64_t whole = uint64_t(1) << std::min(ir::possibleBits(length).countr_zero(), 3U);
    for (Value *pointer : pointers()) {
      Type *type = objectType(baseOf(pointer), layout_);
      while (type &&
             (type->isVectorTy() || type->isArrayTy() || (isAggregate(type) && type->getStructNumElements() == 1)))
        type = type->getContainedType(0);
      if (!type || isAggregate(type) || !isMovable(type))
        continue;
      if (uint64_t size = layout_.getTypeStoreSize(type);
          isPowerOf2_64(size) && size <= whole && size <= alignment_.value())
        return type;
    }
    return builder_.getIntNTy(8 * std::min({uint64_t(4), whole, alignment_.value()}));
  }

  void loop(Value *length) {
    Type *unit = unitType(length);
    uint32_t size = layout_.getTypeStoreSize(unit);
    Value *count = builder_.binary(Instruction::UDiv, length, builder_.getInt32(size));
    Value *last = builder_.binary(Instruction::Sub, count, builder_.getInt32(1)), *backwards = builder_.getFalse();
    if (isa<MemMoveInst>(call_) && call_.getRawDest()->getType() == transfer_->getRawSource()->getType())
      backwards = builder_.CreateICmpUGT(call_.getRawDest(), transfer_->getRawSource());
    emitLoop(builder_, count, {}, [&](Value *counter, const Values &) {
      Value *index = builder_.select(backwards, builder_.binary(Instruction::Sub, last, counter), counter);
      Type *step = ArrayType::get(builder_.getInt8Ty(), size);
      Value *value = transfer_ ? builder_.CreateAlignedLoad(
                                     unit, builder_.CreateGEP(step, transfer_->getRawSource(), index), Align(size))
                               : read(unit, nullptr, Align(size));
      builder_.CreateAlignedStore(value, builder_.CreateGEP(step, call_.getRawDest(), index), Align(size));
      return Values();
    });
  }

  ir::Builder &builder_;
  const DataLayout &layout_;
  MemIntrinsic &call_;
  MemTransferInst *transfer_;
  Align alignment_;
};

/// Keeps trying a compare-exchange until no other thread has come between.
void expandToLoop(Compilation &compilation, AtomicRMWInst &update) {
  ir::Builder &builder = compilation.before(update);
  Type *bits = builder.getIntNTy(compilation.layout().getTypeSizeInBits(update.getType()));
  Value *pointer = update.getPointerOperand(), *first = builder.CreateAlignedLoad(bits, pointer, update.getAlign());
  BasicBlock *done = splitAtInsertionPoint(builder), *start = builder.GetInsertBlock();
  BasicBlock *retry = BasicBlock::Create(builder.getContext(), "", done->getParent(), done);
  builder.CreateBr(retry);
  builder.SetInsertPoint(retry);
  PHINode *expected = builder.CreatePHI(bits, 2);
  Value *old = builder.CreateBitOrPointerCast(expected, update.getType());
  Value *result =
      builder.CreateBitOrPointerCast(applyAtomic(builder, update.getOperation(), old, update.getValOperand()), bits);
  constexpr auto Ordering = AtomicOrdering::SequentiallyConsistent;
  Value *seen = builder.CreateExtractValue(
      builder.CreateAtomicCmpXchg(pointer, expected, result, update.getAlign(), Ordering, Ordering), 0);
  expected->addIncoming(first, start);
  expected->addIncoming(seen, retry);
  builder.CreateCondBr(builder.compare(CmpInst::ICMP_EQ, seen, expected), done, retry);
  replace(update, old);
}

void expandAtomic(Compilation &compilation, AtomicRMWInst &update) {
  if (update.getOperation() == AtomicRMWInst::Sub) {
    update.setOperand(1, compilation.before(update).negate(update.getValOperand()));
    update.setOperation(AtomicRMWInst::Add);
  } else if (!update.getType()->isIntegerTy() || !atomicOperation(update.getOperation())) {
    expandToLoop(compilation, update);
  }
}

void expandFence(Compilation &compilation, FenceInst &fence) {
  bool hasGroups = dxil::operation(dxil::Opcode::GroupId).allowedIn(compilation.interface.stage);
  unsigned mode = dxil::barrier_mode::UAVFenceGlobal | (hasGroups ? unsigned(dxil::barrier_mode::GroupSharedFence) : 0);
  ir::Builder &builder = compilation.before(fence);
  builder.op(dxil::Opcode::Barrier, nullptr, builder.getInt32(mode));
  fence.eraseFromParent();
}

} // namespace

bool expandMemoryIntrinsics(Compilation &compilation, Function &function) {
  bool changed = false;
  for (Instruction *instruction : instructionsInOrder(function)) {
    if (auto *call = dyn_cast<MemIntrinsic>(instruction))
      CallExpander(compilation, *call).run();
    else if (auto *update = dyn_cast<AtomicRMWInst>(instruction))
      expandAtomic(compilation, *update);
    else if (auto *fence = dyn_cast<FenceInst>(instruction))
      expandFence(compilation, *fence);
    else
      continue;
    changed = true;
  }
  return changed;
}

} // namespace dxkiln::passes
