// Tracks loads and stores through a function, with just enough alias analysis for variables and arrays.
#include "passes/optimize/known_memory.h"

#include "ir/dialect.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace dxkiln::passes {
using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// Keeps the time for each access constant.
constexpr size_t MaxFacts = 48;

std::pair<Value *, uint64_t> splitIndex(Value *index) {
  Value *variable = nullptr;
  uint64_t constant = 0;
  return match(index, m_Add(m_Value(variable), m_ConstantInt(constant))) ? std::pair(variable, constant)
                                                                         : std::pair(index, uint64_t(0));
}

/// `array[i + 1]` and `array[i + 2]`, accessed as whole elements of `type`.
bool areNeighbours(Value *first, Value *second, Type *type) {
  auto *left = dyn_cast<GEPOperator>(first), *right = dyn_cast<GEPOperator>(second);
  if (!left || !right || left->getNumIndices() != 2 || right->getNumIndices() != 2 ||
      left->getSourceElementType() != right->getSourceElementType() || left->getResultElementType() != type ||
      left->getOperand(0) != right->getOperand(0) || left->getOperand(1) != right->getOperand(1))
    return false;
  auto [leftIndex, leftOffset] = splitIndex(left->getOperand(2));
  auto [rightIndex, rightOffset] = splitIndex(right->getOperand(2));
  return leftIndex == rightIndex && uint16_t(leftOffset) != uint16_t(rightOffset);
}

} // namespace

bool KnownMemory::mayOverlap(const Fact &first, const Fact &second, const DataLayout &layout) {
  if (!first.pointer)
    return !second.address.isVariable();
  if (first.address.base != second.address.base)
    return !first.address.isVariable() || !second.address.isVariable();
  Type *type = first.value->getType();
  if (!first.address.offset || !second.address.offset)
    return type != second.value->getType() || !areNeighbours(first.pointer, second.pointer, type);
  auto end = [&](const Fact &fact) {
    return *fact.address.offset + int64_t(layout.getTypeStoreSize(fact.value->getType()));
  };
  return *first.address.offset < end(second) && *second.address.offset < end(first);
}

void KnownMemory::remember(const Fact &fact) {
  if (facts_.size() == MaxFacts)
    facts_.erase(facts_.begin());
  facts_.push_back(fact);
}

Value *KnownMemory::read(Instruction &instruction) {
  Value *pointer = getLoadStorePointerOperand(&instruction);
  for (Fact &fact : facts_)
    if (fact.pointer == pointer && fact.value->getType() == instruction.getType() &&
        (pointer || instruction.isIdenticalTo(cast<Instruction>(fact.value))))
      return fact.value;
  const DataLayout &layout = instruction.getDataLayout();
  Fact loaded = {pointer, pointer ? addressOf(pointer, layout) : Address(), &instruction};
  for (Fact &fact : facts_)
    if (fact.unread && (!pointer || mayOverlap(fact, loaded, layout)))
      fact.unread = nullptr;
  // An operation that reads through a pointer is too rare to track.
  if (pointer || ir::overloadOf(cast<CallInst>(instruction)) == nullptr ||
      !ir::overloadOf(cast<CallInst>(instruction))->isStructTy())
    remember(loaded);
  return nullptr;
}

StoreInst *KnownMemory::write(StoreInst &store) {
  const DataLayout &layout = store.getDataLayout();
  Fact stored = {store.getPointerOperand(), addressOf(store.getPointerOperand(), layout), store.getValueOperand()};
  StoreInst *overwritten = nullptr;
  if (stored.address.isPrivate()) {
    stored.unread = &store;
    for (const Fact &fact : facts_) {
      if (fact.pointer == stored.pointer && fact.value == stored.value)
        return &store;
      if (fact.pointer == stored.pointer && fact.value->getType() == stored.value->getType())
        overwritten = fact.unread;
    }
  }
  erase_if(facts_, [&](const Fact &fact) { return mayOverlap(fact, stored, layout); });
  remember(stored);
  return overwritten;
}

void KnownMemory::clobber(Instruction &instruction) {
  if (facts_.empty())
    return;
  bool takesPointer = any_of(instruction.operand_values(), [](Value *operand) {
    return operand->getType()->isPointerTy() && !ir::isHandle(operand->getType()) && !isa<Function>(operand);
  });
  if (takesPointer || ir::opcodeOf(&instruction) == dxil::Opcode::None)
    facts_.clear();
  else
    erase_if(facts_, [](const Fact &fact) { return !fact.pointer || !fact.address.isPrivate(); });
}

void KnownMemory::leaveBlock() {
  for (Fact &fact : facts_)
    fact.unread = nullptr;
}

void KnownMemory::intersect(const KnownMemory &other) {
  erase_if(facts_, [&](const Fact &fact) {
    return none_of(other.facts_,
                   [&](const Fact &same) { return same.pointer == fact.pointer && same.value == fact.value; });
  });
}

} // namespace dxkiln::passes
