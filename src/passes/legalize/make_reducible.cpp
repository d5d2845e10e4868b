// Gives a loop with several entries one new header, which is told by a phi where each edge was going.
#include "passes/common/control_flow.h"
#include "passes/legalize/legalize.h"

#include <llvm/ADT/SetVector.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// Only the outermost: mending one changes which loops lie inside it.
void findIrreducible(const Cycle &loop, SmallVectorImpl<const Cycle *> &found) {
  if (!loop.isReducible())
    return found.push_back(&loop);
  for (const Cycle *inner : loop.children())
    findIrreducible(*inner, found);
}

void addHeader(ir::Builder &builder, ArrayRef<BasicBlock *> entries) {
  Function *function = entries[0]->getParent();
  auto *header = BasicBlock::Create(builder.getContext(), "", function, entries[0]);
  // Each edge gets a block of its own, because one block may lead to several entries.
  SmallVector<std::tuple<BasicBlock *, BasicBlock *, unsigned>> edges;
  for (auto [number, entry] : enumerate(entries)) {
    for (BasicBlock *from : SmallSetVector<BasicBlock *, 8>(from_range, predecessors(entry))) {
      auto *edge = BasicBlock::Create(builder.getContext(), "", function, header);
      BranchInst::Create(header, edge);
      from->getTerminator()->replaceSuccessorWith(entry, edge);
      edges.emplace_back(edge, from, number);
    }
  }
  builder.SetInsertPoint(header);
  builder.SetCurrentDebugLocation({});
  PHINode *target = builder.CreatePHI(builder.getInt32Ty(), edges.size());
  for (auto [edge, from, number] : edges)
    target->addIncoming(builder.getInt32(number), edge);
  for (BasicBlock *entry : entries) {
    for (PHINode &phi : make_early_inc_range(entry->phis())) {
      PHINode *merged = builder.CreatePHI(phi.getType(), edges.size());
      for (auto [edge, from, number] : edges)
        merged->addIncoming(
            entries[number] == entry ? phi.getIncomingValueForBlock(from) : UndefValue::get(phi.getType()), edge);
      // The old phi stays, with one input, for the optimiser to fold.
      phi.removeIncomingValueIf([](unsigned) { return true; }, false);
      phi.addIncoming(merged, header);
    }
  }
  SwitchInst *choice = builder.CreateSwitch(target, entries[0], entries.size());
  for (unsigned number = 1; number < entries.size(); ++number)
    choice->addCase(builder.getInt32(number), entries[number]);
}

} // namespace

bool makeReducible(Compilation &compilation, Function &function) {
  for (bool changed = false;; changed = true) {
    CycleInfo loops;
    loops.compute(function);
    SmallVector<const Cycle *> irreducible;
    for (const Cycle *loop : loops.toplevel_cycles())
      findIrreducible(*loop, irreducible);
    if (irreducible.empty())
      return changed;
    for (const Cycle *loop : irreducible)
      addHeader(compilation.builder, loop->getEntries());
  }
}

} // namespace dxkiln::passes
