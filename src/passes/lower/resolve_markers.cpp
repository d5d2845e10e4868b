// Turns the markers that annotate values into flags on instructions, before any optimisation can depend on them.
#include "passes/common/control_flow.h"
#include "passes/common/effects.h"
#include "passes/common/loop_depth.h"
#include "passes/common/memory.h"
#include "passes/lower/lower.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;
using ir::Marker;

namespace {

using Reached = SmallSetVector<Value *, 32>;

/// Adds the branches that choose among the inputs of the phis in `join`.
void addDecidingBranches(BasicBlock &join, const DominatorTree &dominators, Reached &reached) {
  BasicBlock *fork = dominators[&join]->getIDom()->getBlock();
  SmallSetVector<BasicBlock *, 8> between;
  between.insert_range(predecessors(&join));
  for (size_t next = 0; next < between.size(); ++next) {
    reached.insert(between[next]->getTerminator());
    if (between[next] != fork)
      between.insert_range(predecessors(between[next]));
  }
}

void spreadPrecise(Compilation &compilation) {
  Reached reached;
  for (CallInst *marker : compilation.callsOf(Marker::Precise)) {
    reached.insert(marker->getArgOperand(0));
    marker->eraseFromParent();
  }
  DenseMap<Function *, DominatorTree> dominators;
  SmallPtrSet<BasicBlock *, 8> joins;
  for (size_t next = 0; next < reached.size(); ++next) {
    Value *value = reached[next];
    if (isa<AllocaInst, GlobalVariable>(value))
      reached.insert_range(accessesOf(*value).stores);
    else if (isa<ConstantExpr>(value))
      reached.insert(baseOf(value));
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction)
      continue;
    if (isa<FPMathOperator>(instruction))
      ir::makePrecise(*instruction);
    reached.insert_range(instruction->operand_values());
    if (Function *function = instruction->getFunction();
        isa<PHINode>(value) && joins.insert(instruction->getParent()).second)
      addDecidingBranches(*instruction->getParent(), dominators.try_emplace(function, *function).first->second,
                          reached);
  }
}

void spreadNonUniform(Compilation &compilation) {
  SmallVector<CallInst *> markers = compilation.callsOf(Marker::NonUniform);
  Reached reached;
  reached.insert_range(markers);
  for (size_t next = 0; next < reached.size(); ++next) {
    for (User *user : reached[next]->users()) {
      Marker marker = ir::markerOf(user);
      if (marker == Marker::BoundHandle || marker == Marker::HeapHandle)
        user->setOperand(cast<CallInst>(user)->arg_size() - 1, compilation.builder.getTrue());
      else if (auto *store = dyn_cast<StoreInst>(user))
        reached.insert(baseOf(store->getPointerOperand()));
      else
        reached.insert(user);
    }
  }
  for (CallInst *marker : markers)
    replace(*marker, marker->getArgOperand(0));
}

/// A break condition matters only in a loop with a wave operation.
void dropBreakConditions(Compilation &compilation, Function &function, ArrayRef<CallInst *> conditions) {
  CycleInfo loops;
  SmallPtrSet<const Cycle *, 8> sensitive;
  bool hasWaves = false;
  for (Instruction &instruction : instructions(function)) {
    if (!hasTrait(instruction, dxil::trait::Wave))
      continue;
    if (!std::exchange(hasWaves, true))
      loops.compute(function);
    for (const Cycle *loop = loops.getCycle(instruction.getParent()); loop; loop = loop->getParentCycle())
      sensitive.insert(loop);
  }
  for (CallInst *condition : conditions)
    condition->replaceUsesWithIf(compilation.builder.getTrue(), [&](Use &use) {
      return !hasWaves || !sensitive.contains(loops.getCycle(cast<Instruction>(use.getUser())->getParent()));
    });
}

} // namespace

void resolveMarkers(Compilation &compilation) {
  for (Function *function : compilation.definitions())
    removeUnreachableBlocks(*function);
  spreadPrecise(compilation);
  spreadNonUniform(compilation);
  MapVector<Function *, SmallVector<CallInst *>> conditions;
  for (CallInst *condition : compilation.callsOf(Marker::OpaqueTrue))
    conditions[condition->getFunction()].push_back(condition);
  for (auto &[function, calls] : conditions)
    if (checkLoopDepth(compilation, *function))
      dropBreakConditions(compilation, *function, calls);
}

} // namespace dxkiln::passes
