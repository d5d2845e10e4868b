// Marks what effects depend on, through operands, memory and control flow, and removes the rest.
// A loop that can end is taken to end. The walk meets users before their operands, so it settles most instructions at
// once, and only the doubtful ones enter a table.
#include "passes/common/control_flow.h"
#include "passes/common/effects.h"
#include "passes/common/memory.h"
#include "passes/optimize/optimize.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

class DeadCodeRemover {
public:
  DeadCodeRemover(Compilation &compilation, Function &function)
      : compilation_(compilation), function_(function), visited_(function.getMaxBlockNumber()),
        liveBlocks_(visited_.size()), liveTerminators_(visited_.size()), controllers_(visited_.size()) {}

  bool run() {
    const auto order = reversePostOrder(function_);
    const bool hadUnreachable = order.size() != function_.size() && removeUnreachableBlocks(function_);
    if (order.size() > 1)
      findControllers();
    for (BasicBlock *block : reverse(order))
      visit(*block);
    return sweep() || hadUnreachable;
  }

private:
  BasicBlock *joinOf(BasicBlock &block) { return postDominators_[&block]->getIDom()->getBlock(); }

  void findControllers() {
    postDominators_.recalculate(function_);
    for (BasicBlock &block : function_) {
      BasicBlock *join = joinOf(block);
      // Its paths end in different returns, or in a loop without an exit.
      if (!join)
        markTerminator(block);
      if (block.getTerminator()->getNumSuccessors() < 2)
        continue;
      for (BasicBlock *controlled : successors(&block)) {
        for (; controlled && controlled != join; controlled = joinOf(*controlled)) {
          auto &controllers = controllers_[controlled->getNumber()];
          if (!controllers.empty() && controllers.back() == &block)
            break;
          controllers.push_back(&block);
        }
      }
    }
  }

  void visit(BasicBlock &block) {
    hasLoops_ = hasLoops_ || any_of(successors(&block), [&](BasicBlock *next) { return !visited_[next->getNumber()]; });
    for (Instruction &instruction : reverse(block)) {
      if (hasLiveUser(instruction) || isRoot(instruction)) {
        // Only the inputs of a phi can have been visited.
        isa<PHINode>(instruction) ? pending_.push_back(&instruction) : markCauses(instruction);
      } else {
        doubtful_.insert(&instruction);
        candidates_.push_back(&instruction);
      }
    }
    visited_.set(block.getNumber());
    while (!pending_.empty()) {
      Instruction &instruction = *pending_.pop_back_val();
      for (Value *operand : instruction.operand_values())
        mark(operand);
      markCauses(instruction);
    }
  }

  bool hasLiveUser(Instruction &instruction) const {
    return any_of(instruction.users(), [&](User *user) {
      auto *phi = dyn_cast<PHINode>(user);
      return (!phi || visited_[phi->getParent()->getNumber()]) && !doubtful_.contains(user);
    });
  }

  bool isRoot(Instruction &instruction) {
    if (isa<BranchInst, SwitchInst>(instruction))
      return liveTerminators_[instruction.getParent()->getNumber()];
    if (effectOf(compilation_, instruction) != Effect::Writes)
      return false;
    dxil::Opcode opcode = ir::opcodeOf(&instruction);
    if (opcode == dxil::Opcode::AllocateRayQuery || opcode == dxil::Opcode::AllocateRayQuery2)
      return false;
    Value *written = isa<LifetimeIntrinsic>(instruction) ? instruction.getOperand(0) : nullptr;
    if (auto *store = dyn_cast<StoreInst>(&instruction); store && store->isSimple())
      written = store->getPointerOperand();
    // Such a write matters once something else needs the variable.
    auto *variable = written ? dyn_cast<AllocaInst>(baseOf(written)) : nullptr;
    if (variable)
      writes_[variable].push_back(&instruction);
    return !variable;
  }

  /// An instruction that has not been visited will find its live user itself.
  void mark(Value *value) {
    if (doubtful_.erase(value))
      pending_.push_back(cast<Instruction>(value));
  }

  void markTerminator(BasicBlock &block) {
    liveTerminators_.set(block.getNumber());
    mark(block.getTerminator());
  }

  /// What a live instruction needs besides its operands.
  void markCauses(Instruction &instruction) {
    if (auto *phi = dyn_cast<PHINode>(&instruction)) {
      for (BasicBlock *from : phi->blocks())
        markTerminator(*from);
    } else if (isa<AllocaInst>(instruction)) {
      for (Instruction *write : writes_[&instruction])
        mark(write);
    }
    if (hasLoops_ && hasTrait(instruction, dxil::trait::Wave))
      markIterations(*instruction.getParent());
    unsigned block = instruction.getParent()->getNumber();
    if (liveBlocks_[block])
      return;
    liveBlocks_.set(block);
    for (BasicBlock *controller : controllers_[block])
      markTerminator(*controller);
  }

  /// Lanes meet only in the same iteration, so every way round the loops that hold `block` matters.
  void markIterations(BasicBlock &block) {
    if (!cycles_)
      cycles_.emplace().compute(function_);
    for (Cycle *cycle = cycles_->getCycle(&block); cycle; cycle = cycle->getParentCycle())
      for (BasicBlock *latch : predecessors(cycle->getHeader()))
        if (cycle->contains(latch))
          markTerminator(*latch);
  }

  bool sweep() {
    SmallVector<Instruction *, 32> dead;
    SmallVector<BasicBlock *> deadBranches;
    for (Instruction *instruction : reverse(candidates_)) {
      if (!doubtful_.contains(instruction))
        continue;
      if (!instruction->isTerminator())
        dead.push_back(instruction);
      else if (instruction->getNumOperands() > 1)
        deadBranches.push_back(instruction->getParent());
    }
    for (BasicBlock *block : deadBranches) {
      jumpTo(*block, joinOf(*block));
      block->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    }
    for (Instruction *instruction : dead)
      instruction->dropAllReferences();
    for (Instruction *instruction : dead)
      instruction->eraseFromParent();
    if (!deadBranches.empty())
      removeUnreachableBlocks(function_);
    return !dead.empty() || !deadBranches.empty();
  }

  Compilation &compilation_;
  Function &function_;
  PostDomTreeBase<BasicBlock> postDominators_;
  std::optional<CycleInfo> cycles_;
  /// Visited, and not known to be live. `candidates_` lists all that ever were.
  DenseSet<Value *> doubtful_;
  SmallVector<Instruction *, 64> candidates_;
  /// By the numbers of the blocks.
  BitVector visited_, liveBlocks_, liveTerminators_;
  /// Whether the walk has met a back edge, which it does before any block of that loop.
  bool hasLoops_ = false;
  /// For each block, those whose branches decide whether it runs.
  std::vector<SmallVector<BasicBlock *, 2>> controllers_;
  DenseMap<Instruction *, SmallVector<Instruction *, 4>> writes_;
  SmallVector<Instruction *, 64> pending_;
};

} // namespace

bool removeDeadCode(Compilation &compilation, Function &function) {
  return DeadCodeRemover(compilation, function).run();
}

} // namespace dxkiln::passes
