// Replaces each aggregate or vector value by a list of its leaves. Calls, parameters and returns keep whole values:
// their leaves are extracted and gathered where they meet the rest.
#include "passes/common/control_flow.h"
#include "passes/common/memory.h"
#include "passes/legalize/leaves.h"
#include "passes/legalize/legalize.h"
#include "passes/legalize/words.h"

#include <llvm/ADT/SetVector.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

constexpr uint64_t MaxLeaves = 1 << 16;

class Scalarizer {
public:
  Scalarizer(Compilation &compilation, Function &function, bool splitVectors)
      : compilation_(compilation), builder_(compilation.builder), function_(function), splitVectors_(splitVectors) {}

  bool run() {
    for (Instruction *instruction : instructionsInOrder(function_)) {
      if (isSplit(instruction->getType()) ||
          any_of(instruction->operand_values(), [&](Value *operand) { return isSplit(operand->getType()); }))
        visit(*instruction);
      if (compilation_.failed())
        return true;
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list may grow meanwhile.
    for (size_t next = 0; next < replaced_.size(); ++next)
      if (auto *phi = dyn_cast<PHINode>(replaced_[next]))
        completePhis(*phi);
    for (Instruction *instruction : replaced_)
      instruction->dropAllReferences();
    for (Instruction *instruction : replaced_)
      instruction->eraseFromParent();
    return !replaced_.empty();
  }

private:
  bool isSplit(Type *type) const { return isAggregate(type) || (splitVectors_ && type->isVectorTy()); }

  static uint64_t memberCount(Type *type) {
    return type->isArrayTy()    ? type->getArrayNumElements()
           : type->isStructTy() ? type->getStructNumElements()
                                : cast<FixedVectorType>(type)->getNumElements();
  }
  static Type *memberType(Type *type, uint64_t position) {
    return type->getContainedType(type->isStructTy() ? position : 0);
  }

  /// Saturates, and counts a member without leaves as one, so that it bounds the work too.
  uint64_t weight(Type *type) {
    if (!isSplit(type))
      return 1;
    if (uint64_t known = weights_.lookup(type))
      return known;
    uint64_t sum = type->isStructTy() ? 0 : SaturatingMultiply(memberCount(type), weight(memberType(type, 0)));
    for (unsigned position = 0; type->isStructTy() && position < memberCount(type); ++position)
      sum = SaturatingAdd(sum, weight(memberType(type, position)));
    return weights_[type] = std::max<uint64_t>(sum, 1);
  }

  void appendTypes(Type *type, SmallVectorImpl<Type *> &types) const {
    if (!isSplit(type))
      return types.push_back(type);
    for (uint64_t position = 0; position < memberCount(type); ++position)
      appendTypes(memberType(type, position), types);
  }

  unsigned leafCount(Type *type) const {
    if (!isSplit(type))
      return 1;
    if (!type->isStructTy())
      return memberCount(type) * leafCount(memberType(type, 0));
    return sum_of(map_range(type->subtypes(), [&](Type *member) { return leafCount(member); }));
  }

  unsigned firstLeaf(Type *type, ArrayRef<unsigned> path) const {
    unsigned first = 0;
    for (unsigned index : path) {
      for (unsigned position = 0; type->isStructTy() && position < index; ++position)
        first += leafCount(memberType(type, position));
      first += type->isStructTy() ? 0 : index * leafCount(memberType(type, 0));
      type = memberType(type, index);
    }
    return first;
  }

  void extractLeaves(Value *whole, Values &leaves) {
    Type *type = whole->getType();
    if (!isSplit(type))
      return leaves.push_back(whole);
    if (auto *expression = dyn_cast<ConstantExpr>(whole)) {
      Instruction *computed = builder_.Insert(expression->getAsInstruction());
      visit(*computed);
      return leaves.append(leaves_[computed]);
    }
    for (unsigned position = 0; position < memberCount(type); ++position)
      extractLeaves(type->isVectorTy() ? builder_.CreateExtractElement(whole, builder_.getInt32(position))
                                       : builder_.CreateExtractValue(whole, position),
                    leaves);
  }

  Values leavesOf(Value *value) {
    if (!isSplit(value->getType()))
      return {value};
    if (auto known = leaves_.find(value); known != leaves_.end())
      return known->second;
    IRBuilderBase::InsertPointGuard guard(builder_);
    auto *definition = dyn_cast<Instruction>(value);
    builder_.SetInsertPoint(definition ? *definition->getInsertionPointAfterDef()
                                       : function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Values leaves;
    extractLeaves(value, leaves);
    return leaves_[value] = leaves;
  }

  Value *gather(Type *type, ArrayRef<Value *> &leaves) {
    if (!isSplit(type))
      return leaves.consume_front();
    Value *whole = UndefValue::get(type);
    for (unsigned position = 0; position < memberCount(type); ++position) {
      Value *member = gather(memberType(type, position), leaves);
      whole = type->isVectorTy() ? builder_.CreateInsertElement(whole, member, builder_.getInt32(position))
                                 : builder_.CreateInsertValue(whole, member, position);
    }
    return whole;
  }

  void visit(Instruction &instruction) {
    uint64_t work = weight(instruction.getType());
    for (Value *operand : instruction.operand_values())
      work = std::max(work, weight(operand->getType()));
    work_ += work;
    if (work > MaxLeaves || work_ > 4 * MaxInstructions)
      return compilation_.refuse(instruction, "the value has too many members: the limit is " + Twine(MaxLeaves));
    // `importResources` must see which global such a struct comes from.
    if (isa<LoadInst>(instruction) && !instruction.use_empty() &&
        ir::opcodeOf(instruction.user_back()) == dxil::Opcode::CreateHandleForLib)
      return;
    // This is already how a member of a whole value is read.
    if (isa<ExtractValueInst>(instruction) && isa<CallInst, AtomicCmpXchgInst>(instruction.getOperand(0)) &&
        !isSplit(instruction.getType()))
      return;
    compilation_.before(instruction);
    std::optional<Values> leaves = split(instruction);
    if (!leaves)
      return gatherOperands(instruction);
    if (isSplit(instruction.getType()))
      leaves_[&instruction] = *leaves;
    else if (!leaves->empty())
      instruction.replaceAllUsesWith(leaves->front());
    replaced_.insert(&instruction);
  }

  void gatherOperands(Instruction &instruction) {
    for (Use &operand : instruction.operands()) {
      if (!replaced_.contains(dyn_cast<Instruction>(operand)))
        continue;
      Values leaves = leavesOf(operand);
      ArrayRef<Value *> rest = leaves;
      operand = gather(operand->getType(), rest);
    }
  }

  std::optional<Values> split(Instruction &instruction) {
    switch (instruction.getOpcode()) {
    case Instruction::PHI: return startPhis(instruction);
    case Instruction::Load:
    case Instruction::Store: return splitAccess(instruction);
    case Instruction::ExtractValue: {
      Values all = leavesOf(instruction.getOperand(0));
      unsigned first =
          firstLeaf(instruction.getOperand(0)->getType(), cast<ExtractValueInst>(instruction).getIndices());
      return Values(ArrayRef(all).slice(first, leafCount(instruction.getType())));
    }
    case Instruction::InsertValue: {
      Values all = leavesOf(instruction.getOperand(0));
      copy(leavesOf(instruction.getOperand(1)),
           all.begin() + firstLeaf(instruction.getType(), cast<InsertValueInst>(instruction).getIndices()));
      return all;
    }
    case Instruction::ExtractElement:
      return Values{selectByIndex(builder_, leavesOf(instruction.getOperand(0)), instruction.getOperand(1))};
    case Instruction::InsertElement: return insertLane(instruction);
    case Instruction::ShuffleVector: return shuffle(cast<ShuffleVectorInst>(instruction));
    case Instruction::BitCast:
      if (!instruction.getType()->isPtrOrPtrVectorTy())
        return regroup(leavesOf(instruction.getOperand(0)), instruction.getType());
      break;
    default: break;
    }
    if (isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, FreezeInst, GetElementPtrInst>(instruction))
      return applyToLeaves(instruction);
    return std::nullopt;
  }

  Values startPhis(Instruction &phi) {
    SmallVector<Type *> types;
    appendTypes(phi.getType(), types);
    return Values(map_range(types, [&](Type *type) { return builder_.CreatePHI(type, phi.getNumOperands()); }));
  }

  void completePhis(PHINode &phi) {
    Values phis = leaves_[&phi];
    for (auto [input, from] : zip_equal(phi.incoming_values(), phi.blocks()))
      for (auto [part, leaf] : zip_equal(phis, leavesOf(input)))
        cast<PHINode>(part)->addIncoming(leaf, from);
  }

  Values applyToLeaves(Instruction &instruction) {
    SmallVector<Values, 3> operands;
    for (Value *operand : instruction.operand_values())
      operands.push_back(leavesOf(operand));
    SmallVector<Type *> types;
    appendTypes(instruction.getType(), types);
    Values results;
    for (auto [lane, type] : enumerate(types)) {
      Instruction *part = instruction.clone();
      part->mutateType(type);
      for (auto [position, leaves] : enumerate(operands))
        part->setOperand(position, leaves[leaves.size() == 1 ? 0 : lane]);
      results.push_back(builder_.Insert(part));
    }
    return results;
  }

  Values insertLane(Instruction &insert) {
    Values lanes = leavesOf(insert.getOperand(0));
    Value *index = builder_.resize(insert.getOperand(2), builder_.getInt32Ty());
    for (auto [position, lane] : enumerate(lanes))
      lane = builder_.select(builder_.compare(CmpInst::ICMP_EQ, index, builder_.getInt32(position)),
                             insert.getOperand(1), lane);
    return lanes;
  }

  Values shuffle(ShuffleVectorInst &shuffle) {
    Values both = leavesOf(shuffle.getOperand(0)), lanes;
    both.append(leavesOf(shuffle.getOperand(1)));
    for (int position : shuffle.getShuffleMask())
      lanes.push_back(position < 0 ? UndefValue::get(both[0]->getType()) : both[position]);
    return lanes;
  }

  /// The same bits, cut into the lanes of `type`.
  Values regroup(const Values &from, Type *type) {
    Type *lane = type->getScalarType();
    unsigned fromBits = from[0]->getType()->getScalarSizeInBits(), toBits = lane->getScalarSizeInBits();
    if (fromBits == toBits)
      return Values(map_range(from, [&](Value *value) { return builder_.convert(Instruction::BitCast, value, lane); }));
    SmallVector<Values> sources(map_range(from, [&](Value *value) { return toWords(builder_, value); }));
    Values lanes;
    for (unsigned start = 0; start < fromBits * from.size(); start += toBits) {
      Values words(divideCeil(toBits, 32), builder_.getInt32(0));
      for (unsigned bit = 0, length = 0; bit < toBits; bit += length) {
        unsigned inSource = (start + bit) % fromBits;
        length = std::min({toBits - bit, 32 - bit % 32, fromBits - inSource, 32 - inSource % 32});
        Value *bits = builder_.binary(Instruction::LShr, sources[(start + bit) / fromBits][inSource / 32],
                                      builder_.getInt32(inSource % 32));
        bits = builder_.binary(Instruction::And, bits, builder_.getInt32(maskTrailingOnes<uint32_t>(length)));
        words[bit / 32] = builder_.binary(Instruction::Or, words[bit / 32],
                                          builder_.binary(Instruction::Shl, bits, builder_.getInt32(bit % 32)));
      }
      lanes.push_back(fromWords(builder_, words, lane));
    }
    return lanes;
  }

  Values splitAccess(Instruction &access) {
    auto *store = dyn_cast<StoreInst>(&access);
    Values leaves = store ? leavesOf(store->getValueOperand()) : Values();
    unsigned next = 0;
    accessMembers(access, accessedType(access), 0, leaves, next);
    return store ? Values() : leaves;
  }

  /// Appends to `leaves` for a load, or stores them from `next` on.
  void accessMembers(Instruction &access, Type *type, uint64_t offset, Values &leaves, unsigned &next) {
    const DataLayout &layout = compilation_.layout();
    bool isStore = isa<StoreInst>(access),
         isPacked = isSplit(type) && type->isVectorTy() && !layout.typeSizeEqualsStoreSize(type->getScalarType());
    if (isSplit(type) && !isPacked) {
      for (unsigned position = 0; position < memberCount(type); ++position) {
        Type *member = memberType(type, position);
        uint64_t step = type->isStructTy() ? layout.getStructLayout(cast<StructType>(type))->getElementOffset(position)
                                           : position * (type->isArrayTy() ? layout.getTypeAllocSize(member)
                                                                           : layout.getTypeStoreSize(member));
        accessMembers(access, member, offset + step, leaves, next);
      }
      return;
    }
    ArrayRef<Value *> stored =
        isStore ? ArrayRef(leaves).slice(std::exchange(next, next + leafCount(type)), leafCount(type))
                : ArrayRef<Value *>();
    if (type->isTargetExtTy() && type->getTargetExtName() == "dx.Padding")
      return leaves.append(!isStore, UndefValue::get(type));
    Value *pointer =
        offset ? builder_.CreatePtrAdd(accessedPointer(access), builder_.getInt32(offset)) : accessedPointer(access);
    Align alignment = commonAlignment(getLoadStoreAlignment(&access), offset);
    Type *unit = isPacked ? builder_.getIntNTy(layout.getTypeSizeInBits(type)) : type;
    if (isStore) {
      builder_.CreateAlignedStore(isPacked ? regroup(Values(stored), unit)[0] : stored[0], pointer, alignment);
      return;
    }
    Values loaded = {builder_.CreateAlignedLoad(unit, pointer, alignment)};
    leaves.append(isPacked ? regroup(loaded, type) : loaded);
  }

  Compilation &compilation_;
  ir::Builder &builder_;
  Function &function_;
  bool splitVectors_;
  DenseMap<Value *, Values> leaves_;
  DenseMap<Type *, uint64_t> weights_;
  SetVector<Instruction *> replaced_;
  uint64_t work_ = 0;
};

} // namespace

bool splitAggregates(Compilation &compilation, Function &function) {
  return Scalarizer(compilation, function, false).run();
}

bool scalarize(Compilation &compilation, Function &function) { return Scalarizer(compilation, function, true).run(); }

} // namespace dxkiln::passes
