// One walk over a function that folds each instruction, or replaces it by an equal one that dominates it.
// Branches fold on the way, so one constant can decide a whole chain of conditions.
#include "ir/fold.h"
#include "passes/common/control_flow.h"
#include "passes/common/effects.h"
#include "passes/optimize/known_memory.h"
#include "passes/optimize/optimize.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

uint64_t hashOf(const Instruction &instruction) {
  constexpr uint64_t Multiplier = 0x9E3779B97F4A7C15;
  auto mix = [](uint64_t hash, const void *item) { return std::rotl((hash ^ uintptr_t(item)) * Multiplier, 29); };
  uint64_t hash = mix(instruction.getOpcode(), instruction.getType());
  if (const auto *extract = dyn_cast<ExtractValueInst>(&instruction))
    hash += extract->getIndices()[0];
  else if (const auto *compare = dyn_cast<CmpInst>(&instruction))
    hash += compare->getPredicate();
  else if (isa<PHINode>(instruction))
    hash = mix(hash, instruction.getParent());
  if (isa<PHINode>(instruction) || (isa<BinaryOperator>(instruction) && instruction.isCommutative())) {
    uint64_t seed = hash;
    for (const Value *operand : instruction.operand_values())
      hash += mix(seed, operand);
  } else {
    for (const Value *operand : instruction.operand_values())
      hash = mix(hash, operand);
  }
  // DenseMap keeps the two highest keys for itself.
  return hash >> 1;
}

bool computeTheSame(const Instruction &first, const Instruction &second) {
  if (isa<PHINode>(first) && first.getParent() != second.getParent())
    return false;
  if (first.isIdenticalToWhenDefined(&second))
    return true;
  return isa<BinaryOperator>(first) && first.isCommutative() && first.getOpcode() == second.getOpcode() &&
         first.getOperand(0) == second.getOperand(1) && first.getOperand(1) == second.getOperand(0);
}

/// The one value that flows into a small web of phis, apart from `undef`. Null if there are several.
Value *onlyInput(PHINode &root, bool followPhis, const DominatorTree &dominators) {
  constexpr size_t MaxWeb = 16;
  SmallVector<PHINode *, MaxWeb> web = {&root};
  Value *only = nullptr;
  bool sawUndef = false;
  for (size_t next = 0; next < web.size(); ++next) {
    for (Value *input : web[next]->incoming_values()) {
      if (input == only || is_contained(web, input))
        continue;
      if (isa<UndefValue>(input))
        sawUndef = true;
      else if (followPhis && isa<PHINode>(input) && web.size() < MaxWeb)
        web.push_back(cast<PHINode>(input));
      else if (std::exchange(only, input))
        return nullptr;
    }
  }
  // A phi that the value does not come before carries it over from an earlier iteration, where it may have differed.
  if (auto *definition = dyn_cast_if_present<Instruction>(only); definition && sawUndef)
    for (PHINode *phi : web)
      if (!dominators.properlyDominates(definition->getParent(), phi->getParent()))
        return nullptr;
  return only ? only : UndefValue::get(root.getType());
}

class Simplifier {
public:
  Simplifier(Compilation &compilation, Function &function, bool countsUses)
      : compilation_(compilation), function_(function), countsUses_(countsUses), dominators_(function),
        exits_(function.getMaxBlockNumber()), visited_(function.getMaxBlockNumber()) {
    dominators_.updateDFSNumbers();
  }

  bool run() {
    for (BasicBlock *block : reversePostOrder(function_)) {
      if (isCutOff(*block))
        jumpTo(*block, nullptr);
      else
        visit(*block);
    }
    if (cutEdges_)
      removeUnreachableBlocks(function_);
    return changed_;
  }

private:
  /// An instruction, and the position in `computed_` of the one before it with the same hash.
  struct Computed {
    Instruction *instruction;
    unsigned previous;
  };

  bool isCutOff(BasicBlock &block) {
    return cutEdges_ && !block.isEntryBlock() &&
           all_of(predecessors(&block), [&](BasicBlock *from) { return dominators_.dominates(&block, from); });
  }

  void visit(BasicBlock &block) {
    enterMemory(block);
    assumeCondition(block);
    for (auto at = block.begin(); !at->isTerminator();) {
      Instruction *previous = at->getPrevNode();
      // Folding inserts before the instruction, and what it inserts gets its turn next.
      if (simplify(*at))
        at = previous ? std::next(previous->getIterator()) : block.begin();
      else
        ++at;
      if (overwritten_)
        std::exchange(overwritten_, nullptr)->eraseFromParent();
    }
    foldTerminator(block);
    memory_.leaveBlock();
    exits_[block.getNumber()] = std::move(memory_);
    visited_.set(block.getNumber());
  }

  void enterMemory(BasicBlock &block) {
    // The exit of a block that is not visited yet knows nothing.
    memory_ = pred_empty(&block) ? KnownMemory() : exits_[(*pred_begin(&block))->getNumber()];
    for (BasicBlock *predecessor : predecessors(&block))
      if (predecessor != *pred_begin(&block))
        memory_.intersect(exits_[predecessor->getNumber()]);
  }

  /// Under a branch, its condition is a constant, and a select on it is one of its arms.
  void assumeCondition(BasicBlock &block) {
    BasicBlock *predecessor = block.getSinglePredecessor();
    auto *branch = predecessor ? dyn_cast<BranchInst>(predecessor->getTerminator()) : nullptr;
    Value *condition = branch && branch->isConditional() ? branch->getCondition() : nullptr;
    constexpr unsigned MaxUses = 64;
    if (!condition || isa<Constant>(condition) || condition->hasOneUse() || condition->hasNUsesOrMore(MaxUses) ||
        ir::markerOf(condition) == ir::Marker::OpaqueTrue)
      return;
    auto isUnderBranch = [&](Use &use) {
      auto *phi = dyn_cast<PHINode>(use.getUser());
      return dominators_.dominates(&block,
                                   phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
    };
    bool holds = branch->getSuccessor(0) == &block;
    condition->replaceUsesWithIf(compilation_.builder.getInt1(holds), isUnderBranch);
    for (User *user : SmallVector<User *>(condition->users()))
      if (auto *select = dyn_cast<SelectInst>(user);
          select && select->getCondition() == condition && !select->hasNUsesOrMore(MaxUses))
        select->replaceUsesWithIf(select->getOperand(holds ? 1 : 2), isUnderBranch);
  }

  /// Whether `instruction` is gone.
  bool simplify(Instruction &instruction) {
    Effect effect = effectOf(compilation_, instruction);
    Value *replacement = nullptr;
    if (effect == Effect::Writes) {
      if (!isNeedlessWrite(instruction))
        return false;
    } else if (!instruction.use_empty()) {
      replacement = findReplacement(instruction, effect);
      if (!replacement)
        return false;
    }
    changed_ = changed_ || any_of(instruction.users(), IsaPred<PHINode>);
    replace(instruction, replacement);
    return true;
  }

  bool isNeedlessWrite(Instruction &instruction) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    if (!store || !store->isSimple()) {
      memory_.clobber(instruction);
      return ir::opcodeOf(&instruction) == dxil::Opcode::Discard &&
             PatternMatch::match(ir::argument(cast<CallInst>(instruction), 0), PatternMatch::m_Zero());
    }
    StoreInst *needless = memory_.write(*store);
    if (needless != store)
      overwritten_ = needless;
    return needless == store;
  }

  Value *findReplacement(Instruction &instruction, Effect effect) {
    if (isa<AllocaInst>(instruction))
      return nullptr;
    if (auto *load = dyn_cast<LoadInst>(&instruction))
      return foldLoad(*load);
    if (effect == Effect::Reads)
      return memory_.read(instruction);
    auto *phi = dyn_cast<PHINode>(&instruction);
    Value *folded = phi ? foldPhi(*phi) : ir::fold(compilation_.builder, instruction, countsUses_);
    if (auto *element = dyn_cast<GetElementPtrInst>(&instruction))
      folded = foldAddress(*element);
    else if (auto *extract = dyn_cast<ExtractElementInst>(&instruction); extract && !folded)
      folded = foldExtract(*extract);
    return folded ? folded : findEqual(instruction);
  }

  /// A library's functions keep vectors in memory, so a forwarded store brings the insertions that built one.
  static Value *foldExtract(ExtractElementInst &extract) {
    constexpr unsigned MaxInsertions = 16;
    auto *wanted = dyn_cast<ConstantInt>(extract.getIndexOperand());
    auto *insert = dyn_cast<InsertElementInst>(extract.getVectorOperand());
    for (unsigned tried = 0; wanted && insert && tried < MaxInsertions; ++tried) {
      auto *index = dyn_cast<ConstantInt>(insert->getOperand(2));
      if (!index || index->getLimitedValue() == wanted->getLimitedValue())
        return index ? insert->getOperand(1) : nullptr;
      insert = dyn_cast<InsertElementInst>(insert->getOperand(0));
    }
    return nullptr;
  }

  static Value *foldAddress(GetElementPtrInst &element) {
    if (element.getType()->isVectorTy())
      return nullptr;
    if (element.hasAllZeroIndices())
      return element.getPointerOperand();
    auto *base = dyn_cast<Constant>(element.getPointerOperand());
    if (!base || !element.hasAllConstantIndices())
      return nullptr;
    return ConstantExpr::getGetElementPtr(element.getSourceElementType(), base,
                                          SmallVector<Value *, 4>(element.indices()));
  }

  Value *foldLoad(LoadInst &load) {
    auto *table = dyn_cast<GlobalVariable>(baseOf(load.getPointerOperand()));
    if (!table || !table->isConstant() || !table->hasDefinitiveInitializer())
      return memory_.read(load);
    const DataLayout &layout = compilation_.layout();
    std::optional<int64_t> offset = addressOf(load.getPointerOperand(), layout).offset;
    Constant *contents = table->getInitializer();
    Value *value = offset || contents->isNullValue()
                       ? readConstant(contents, offset.value_or(0), load.getType(), layout)
                       : nullptr;
    return value ? value : findEqual(load);
  }

  Value *foldPhi(PHINode &phi) {
    for (bool followPhis : {false, true}) {
      Value *only = onlyInput(phi, followPhis, dominators_);
      auto *definition = dyn_cast_if_present<Instruction>(only);
      // In an irreducible loop that was just cut off, the only input may be computed from the phi itself.
      bool isEarlier = !definition || visited_[definition->getParent()->getNumber()];
      if (only && isEarlier)
        return only;
    }
    return nullptr;
  }

  Instruction *findEqual(Instruction &instruction) {
    constexpr unsigned MaxCandidates = 8;
    unsigned &latest = latestByHash_[hashOf(instruction)];
    for (unsigned at = latest, tried = 0; at && tried < MaxCandidates; at = computed_[at].previous, ++tried) {
      Instruction *earlier = computed_[at].instruction;
      if (!dominators_.dominates(earlier->getParent(), instruction.getParent()) ||
          !computeTheSame(*earlier, instruction))
        continue;
      if (isa<FPMathOperator>(instruction) && !ir::isFast(instruction))
        ir::makePrecise(*earlier);
      return earlier;
    }
    computed_.push_back({&instruction, std::exchange(latest, computed_.size())});
    return nullptr;
  }

  void foldTerminator(BasicBlock &block) {
    Instruction *terminator = block.getTerminator();
    auto *branch = dyn_cast<BranchInst>(terminator);
    if (!isa<SwitchInst>(terminator) && !(branch && branch->isConditional()))
      return;
    Value *condition = terminator->getOperand(0), *inverse = nullptr;
    if (branch && PatternMatch::match(condition, PatternMatch::m_Not(PatternMatch::m_Value(inverse)))) {
      branch->setCondition(inverse);
      branch->swapSuccessors();
    }
    if (!isa<ConstantInt, UndefValue>(condition))
      return;
    auto *number =
        cast<ConstantInt>(isa<UndefValue>(condition) ? Constant::getNullValue(condition->getType()) : condition);
    jumpTo(block, branch ? branch->getSuccessor(number->isZero())
                         : cast<SwitchInst>(terminator)->findCaseValue(number)->getCaseSuccessor());
    cutEdges_ = changed_ = true;
  }

  Compilation &compilation_;
  Function &function_;
  bool countsUses_;
  /// Cutting an edge only adds to dominance, so the tree stays true.
  DominatorTree dominators_;
  DenseMap<uint64_t, unsigned> latestByHash_;
  std::vector<Computed> computed_ = {{nullptr, 0}};
  KnownMemory memory_;
  std::vector<KnownMemory> exits_;
  BitVector visited_;
  StoreInst *overwritten_ = nullptr;
  bool changed_ = false;
  bool cutEdges_ = false;
};

} // namespace

bool simplifyInstructions(Compilation &compilation, Function &function, bool countsUses) {
  return Simplifier(compilation, function, countsUses).run();
}

} // namespace dxkiln::passes
