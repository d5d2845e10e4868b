// Removes blocks and branches. Nothing that touches a resource or another lane changes the set of paths that run it.
#include "passes/common/control_flow.h"
#include "passes/common/effects.h"
#include "passes/optimize/optimize.h"

namespace dxkiln::passes {
using namespace llvm;
using dxil::ControlFlowHint;
using ir::hasHint;

namespace {

/// How much arithmetic may run needlessly to save a branch.
constexpr unsigned SpeculationBudget = 8;
constexpr unsigned NotSpeculable = 1U << 24;

BranchInst *conditionalBranch(BasicBlock &block) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  bool isPlain = branch && branch->isConditional() && ir::markerOf(branch->getCondition()) != ir::Marker::OpaqueTrue;
  return isPlain ? branch : nullptr;
}

BasicBlock *jumpTarget(BasicBlock &block) {
  auto *jump = dyn_cast<BranchInst>(block.getTerminator());
  return jump && jump->isUnconditional() ? jump->getSuccessor(0) : nullptr;
}

unsigned countDifferences(BasicBlock &join, BasicBlock *first, BasicBlock *second) {
  unsigned count = 0;
  for (PHINode &phi : join.phis())
    if (phi.getIncomingValueForBlock(first) != phi.getIncomingValueForBlock(second))
      count += phi.getType()->isAggregateType() ? NotSpeculable : 1;
  return count;
}

class BranchSimplifier {
public:
  BranchSimplifier(Compilation &compilation, Function &function) : compilation_(compilation), function_(function) {}

  bool run() {
    bool changed = false;
    while (sweep())
      changed = true;
    return changed;
  }

private:
  /// Blocks that fall out of use stay in place, empty and without edges, until the sweep ends.
  bool sweep() {
    auto order = reversePostOrder(function_);
    position_.assign(function_.getMaxBlockNumber(), 0);
    for (auto [position, block] : enumerate(order))
      position_[block->getNumber()] = position;
    bool changed = false;
    for (BasicBlock *block : order)
      while (absorbSuccessor(*block))
        changed = true;
    // Backwards, so that an inner `if` is flat before the outer one is looked at.
    for (BasicBlock *block : reverse(order))
      while (simplify(*block))
        changed = true;
    if (changed)
      removeUnreachableBlocks(function_);
    return changed;
  }

  bool simplify(BasicBlock &block) {
    // Going backwards, a long successor would move again and again. The next sweep takes it, going forwards.
    constexpr unsigned MaxMoved = 64;
    if (BasicBlock *next = jumpTarget(block); next && hasNItemsOrLess(*next, MaxMoved) && absorbSuccessor(block))
      return true;
    if (simplifyChoice(block))
      return true;
    if (compilation_.options.optimize && (flatten(block) || mergeConditions(block) || hoistCommon(block)))
      return true;
    return bypass(block);
  }

  bool isLoopHeader(BasicBlock &block) const {
    return any_of(predecessors(&block),
                  [&](BasicBlock *from) { return position_[from->getNumber()] >= position_[block.getNumber()]; });
  }

  static bool absorbSuccessor(BasicBlock &block) {
    BasicBlock *next = jumpTarget(block);
    if (!next || next == &block || !next->getSinglePredecessor())
      return false;
    for (PHINode &phi : make_early_inc_range(next->phis()))
      replace(phi, phi.getIncomingValue(0));
    next->replaceSuccessorsPhiUsesWith(&block);
    block.getTerminator()->eraseFromParent();
    block.splice(block.end(), next);
    new UnreachableInst(block.getContext(), next);
    return true;
  }

  /// A branch or switch with fewer ways than it seems to have.
  bool simplifyChoice(BasicBlock &block) {
    Instruction *terminator = block.getTerminator();
    if (terminator->getNumSuccessors() == 0 || jumpTarget(block))
      return false;
    if (BasicBlock *only = block.getUniqueSuccessor()) {
      jumpTo(block, only);
      return true;
    }
    auto *choice = dyn_cast<SwitchInst>(terminator);
    if (!choice || choice->getNumCases() != 1)
      return false;
    ir::Builder &builder = compilation_.before(*choice);
    auto only = *choice->case_begin();
    Value *matches = builder.compare(CmpInst::ICMP_EQ, choice->getCondition(), only.getCaseValue());
    builder.CreateCondBr(matches, only.getCaseSuccessor(), choice->getDefaultDest())->copyMetadata(*choice);
    choice->eraseFromParent();
    return true;
  }

  /// Sends the predecessors of a block that has only phis and a jump straight on.
  bool bypass(BasicBlock &block) {
    BasicBlock *target = jumpTarget(block);
    if (!target || target == &block || block.isEntryBlock() || pred_empty(&block) ||
        !block.getFirstNonPHIIt()->isTerminator() || isLoopHeader(block))
      return false;
    // Lanes meet in this block before they enter or repeat the loop.
    if (!block.getSinglePredecessor() && isLoopHeader(*target))
      return false;
    for (PHINode &phi : block.phis())
      for (Use &use : phi.uses())
        if (auto *user = dyn_cast<PHINode>(use.getUser()); !user || user->getIncomingBlock(use) != &block)
          return false;
    auto arriving = [&](PHINode &phi, BasicBlock *from) {
      return phi.getIncomingValueForBlock(&block)->DoPHITranslation(&block, from);
    };
    SmallVector<BasicBlock *> sources(predecessors(&block));
    for (BasicBlock *from : sources)
      if (is_contained(successors(from), target))
        for (PHINode &phi : target->phis())
          if (phi.getIncomingValueForBlock(from) != arriving(phi, from))
            return false;
    for (BasicBlock *from : sources) {
      for (PHINode &phi : target->phis())
        phi.addIncoming(arriving(phi, from), from);
      if (MDNode *loop = block.getTerminator()->getMetadata(LLVMContext::MD_loop))
        from->getTerminator()->setMetadata(LLVMContext::MD_loop, loop);
      from->getTerminator()->replaceSuccessorWith(&block, target);
    }
    jumpTo(block, nullptr);
    return true;
  }

  /// The cost of running `arm` whatever its predecessor's condition is.
  unsigned speculationCost(BasicBlock &arm, unsigned budget) const {
    unsigned cost = 0;
    for (Instruction &instruction : make_range(arm.begin(), arm.getTerminator()->getIterator())) {
      if (ir::opcodeOf(&instruction) == dxil::Opcode::Discard)
        continue;
      if (isa<PHINode>(instruction) || effectOf(compilation_, instruction) != Effect::None)
        return NotSpeculable;
      cost += instruction.isIntDivRem() ? 4 : isa<CallInst>(instruction) ? 2 : !isa<ExtractValueInst>(instruction);
      if (cost > budget)
        return NotSpeculable;
    }
    return cost;
  }

  /// Moves the body of one of a branch's successors in front of the branch.
  void speculate(BasicBlock &arm, BranchInst &branch) {
    for (Instruction &instruction : make_early_inc_range(make_range(arm.begin(), arm.getTerminator()->getIterator()))) {
      if (ir::opcodeOf(&instruction) == dxil::Opcode::Discard) {
        ir::Builder &builder = compilation_.before(branch);
        Value *taken = branch.getSuccessor(0) == &arm ? branch.getCondition() : builder.invert(branch.getCondition());
        instruction.setOperand(1, builder.binary(Instruction::And, taken, instruction.getOperand(1)));
      }
      instruction.moveBefore(branch.getIterator());
    }
  }

  /// Gives each phi of `join`, on the edge from the branch's block, the value that the branch would have led to.
  void selectInputs(BasicBlock &join, BranchInst &branch, BasicBlock *fromTrue, BasicBlock *fromFalse) {
    BasicBlock *head = branch.getParent();
    ir::Builder &builder = compilation_.before(branch);
    for (PHINode &phi : join.phis()) {
      Value *value = builder.select(branch.getCondition(), phi.getIncomingValueForBlock(fromTrue),
                                    phi.getIncomingValueForBlock(fromFalse));
      if (fromTrue == head || fromFalse == head)
        phi.setIncomingValueForBlock(head, value);
      else
        phi.addIncoming(value, head);
    }
  }

  /// An `if`, with or without an `else`, becomes selects.
  bool flatten(BasicBlock &head) {
    BranchInst *branch = conditionalBranch(head);
    if (!branch || hasHint(*branch, ControlFlowHint::Branch))
      return false;
    auto onward = [](BasicBlock *arm) { return arm->getSinglePredecessor() ? jumpTarget(*arm) : nullptr; };
    BasicBlock *ifTrue = branch->getSuccessor(0), *ifFalse = branch->getSuccessor(1);
    BasicBlock *join = onward(ifFalse) == ifTrue ? ifTrue : onward(ifTrue);
    if (!join || (join != ifFalse && onward(ifFalse) != join))
      return false;
    unsigned budget = hasHint(*branch, ControlFlowHint::Flatten) ? NotSpeculable - 1 : SpeculationBudget, cost = 0;
    for (BasicBlock *arm : {ifTrue, ifFalse})
      cost += arm == join ? 0 : speculationCost(*arm, budget);
    if (cost > budget)
      return false;
    BasicBlock *fromTrue = ifTrue == join ? &head : ifTrue, *fromFalse = ifFalse == join ? &head : ifFalse;
    // Where the phis stay, each select is one more instruction.
    if (countDifferences(*join, fromTrue, fromFalse) > (join->hasNPredecessors(2) ? NotSpeculable - 1 : 1))
      return false;
    for (BasicBlock *arm : {ifTrue, ifFalse}) {
      if (arm == join)
        continue;
      speculate(*arm, *branch);
      if (MDNode *loop = arm->getTerminator()->getMetadata(LLVMContext::MD_loop))
        branch->setMetadata(LLVMContext::MD_loop, loop);
    }
    selectInputs(*join, *branch, fromTrue, fromFalse);
    jumpTo(head, join);
    for (BasicBlock *arm : {ifTrue, ifFalse})
      if (arm != join)
        jumpTo(*arm, nullptr);
    return true;
  }

  /// An instruction of `arm` that computes the same, found among the users of an operand.
  static Instruction *twinIn(BasicBlock &arm, Instruction &instruction) {
    constexpr unsigned MaxUsers = 32;
    Use *operand = find_if_not(instruction.operands(), IsaPred<Constant>);
    if (operand == instruction.op_end() || operand->get()->hasNUsesOrMore(MaxUsers))
      return nullptr;
    for (User *user : operand->get()->users())
      if (auto *twin = cast<Instruction>(user); twin->getParent() == &arm && twin->isIdenticalTo(&instruction))
        return twin;
    return nullptr;
  }

  /// Arithmetic that both arms of an `if` do is done once, before it.
  bool hoistCommon(BasicBlock &head) {
    BranchInst *branch = conditionalBranch(head);
    if (!branch || !all_of(successors(&head), [](BasicBlock *arm) { return arm->getSinglePredecessor(); }))
      return false;
    bool changed = false;
    for (Instruction &instruction : make_early_inc_range(*branch->getSuccessor(0))) {
      // A twin has the same operands, so they are from before the branch.
      Instruction *twin = instruction.isTerminator() || isa<PHINode>(instruction)
                              ? nullptr
                              : twinIn(*branch->getSuccessor(1), instruction);
      if (!twin || effectOf(compilation_, instruction) != Effect::None)
        continue;
      instruction.moveBefore(branch->getIterator());
      replace(*twin, &instruction);
      changed = true;
    }
    return changed;
  }

  /// `if (a) if (b)` becomes `if (a & b)`, and likewise for `||`.
  bool mergeConditions(BasicBlock &head) {
    BranchInst *outer = conditionalBranch(head);
    if (!outer || hasHint(*outer, ControlFlowHint::Branch))
      return false;
    for (unsigned side : {0, 1}) {
      BasicBlock *middle = outer->getSuccessor(side), *common = outer->getSuccessor(1 - side);
      BranchInst *inner = middle->getSinglePredecessor() ? conditionalBranch(*middle) : nullptr;
      if (!inner || (inner->getSuccessor(0) == common) == (inner->getSuccessor(1) == common) ||
          speculationCost(*middle, SpeculationBudget / 2) == NotSpeculable ||
          countDifferences(*common, &head, middle) > 1)
        continue;
      speculate(*middle, *outer);
      selectInputs(*common, *outer, side ? &head : middle, side ? middle : &head);
      ir::Builder &builder = compilation_.before(*outer);
      bool sameSense = inner->getSuccessor(1 - side) == common;
      BasicBlock *other = inner->getSuccessor(sameSense ? side : 1 - side);
      Value *second = sameSense ? inner->getCondition() : builder.invert(inner->getCondition());
      outer->setCondition(builder.binary(side ? Instruction::Or : Instruction::And, outer->getCondition(), second));
      outer->setSuccessor(side, other);
      outer->copyMetadata(*inner);
      for (PHINode &phi : other->phis())
        phi.addIncoming(phi.getIncomingValueForBlock(middle), &head);
      jumpTo(*middle, nullptr);
      return true;
    }
    return false;
  }

  Compilation &compilation_;
  Function &function_;
  /// Of each block in reverse post-order.
  std::vector<unsigned> position_;
};

} // namespace

bool simplifyBranches(Compilation &compilation, Function &function) {
  return BranchSimplifier(compilation, function).run();
}

} // namespace dxkiln::passes
