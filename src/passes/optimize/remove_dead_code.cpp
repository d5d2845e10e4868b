// Marks what effects depend on, through operands, memory and control flow, and removes the rest.
// A loop that can end is taken to end.
#include "passes/common/control_flow.h"
#include "passes/common/effects.h"
#include "passes/common/memory.h"
#include "passes/optimize/optimize.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

class DeadCodeRemover {
public:
  DeadCodeRemover(Compilation &compilation, Function &function)
      : compilation_(compilation), function_(function), liveBlocks_(function.getMaxBlockNumber()),
        controllers_(function.getMaxBlockNumber()) {}

  bool run() {
    size_t count = 0;
    for (const BasicBlock &block : function_)
      count += block.size();
    live_.reserve(count);
    if (std::next(function_.begin()) != function_.end())
      findControllers();
    for (Instruction &instruction : instructions(function_))
      markIfRoot(instruction);
    while (!pending_.empty())
      propagate(*pending_.pop_back_val());
    return sweep();
  }

private:
  BasicBlock *joinOf(BasicBlock &block) { return postDominators_[&block]->getIDom()->getBlock(); }

  void findControllers() {
    postDominators_.recalculate(function_);
    for (BasicBlock &block : function_) {
      BasicBlock *join = joinOf(block);
      // Its paths end in different returns, or in a loop without an exit.
      if (!join)
        mark(block.getTerminator());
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

  void markIfRoot(Instruction &instruction) {
    if (isa<BranchInst, SwitchInst>(instruction) || effectOf(compilation_, instruction) != Effect::Writes)
      return;
    dxil::Opcode opcode = ir::opcodeOf(&instruction);
    if (opcode == dxil::Opcode::AllocateRayQuery || opcode == dxil::Opcode::AllocateRayQuery2)
      return;
    Value *written = isa<LifetimeIntrinsic>(instruction) ? instruction.getOperand(0) : nullptr;
    if (auto *store = dyn_cast<StoreInst>(&instruction); store && store->isSimple())
      written = store->getPointerOperand();
    // Such a write matters once something else needs the variable.
    if (auto *variable = written ? dyn_cast<AllocaInst>(baseOf(written)) : nullptr)
      writes_[variable].push_back(&instruction);
    else
      mark(&instruction);
  }

  void mark(Value *value) {
    if (auto *instruction = dyn_cast<Instruction>(value); instruction && live_.insert(instruction).second)
      pending_.push_back(instruction);
  }

  void propagate(Instruction &instruction) {
    for (Value *operand : instruction.operand_values())
      mark(operand);
    if (auto *phi = dyn_cast<PHINode>(&instruction)) {
      for (BasicBlock *from : phi->blocks())
        mark(from->getTerminator());
    } else if (isa<AllocaInst>(instruction)) {
      for (Instruction *write : writes_[&instruction])
        mark(write);
    }
    if (hasTrait(instruction, dxil::trait::Wave))
      markIterations(*instruction.getParent());
    unsigned block = instruction.getParent()->getNumber();
    if (!liveBlocks_[block])
      for (BasicBlock *controller : controllers_[block])
        mark(controller->getTerminator());
    liveBlocks_.set(block);
  }

  /// Lanes meet only in the same iteration, so every way round the loops that hold `block` matters.
  void markIterations(BasicBlock &block) {
    if (!cycles_)
      cycles_.emplace().compute(function_);
    for (Cycle *cycle = cycles_->getCycle(&block); cycle; cycle = cycle->getParentCycle())
      for (BasicBlock *latch : predecessors(cycle->getHeader()))
        if (cycle->contains(latch))
          mark(latch->getTerminator());
  }

  bool sweep() {
    SmallVector<Instruction *, 32> dead;
    SmallVector<BasicBlock *> deadBranches;
    for (Instruction &instruction : instructions(function_)) {
      if (live_.contains(&instruction))
        continue;
      if (!instruction.isTerminator())
        dead.push_back(&instruction);
      else if (instruction.getNumOperands() > 1)
        deadBranches.push_back(instruction.getParent());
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
  DenseSet<Instruction *> live_;
  BitVector liveBlocks_;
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
