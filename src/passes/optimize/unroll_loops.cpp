// Unrolls a loop by peeling off its iterations, until the condition of the last one folds and the loop is unreachable.
#include "passes/common/control_flow.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"

#include <llvm/ADT/SetVector.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

constexpr unsigned MaxPeels = 256;
constexpr unsigned MaxPeeledSize = 50'000;

/// Puts a copy of the loop's body in front of it. Values that are used after the loop must be in variables.
void peel(const Cycle &loop) {
  BasicBlock *header = loop.getHeader();
  SmallVector<BasicBlock *> blocks(loop.blocks()), entries;
  copy_if(predecessors(header), std::back_inserter(entries), [&](BasicBlock *from) { return !loop.contains(from); });
  ValueMap copies;
  cloneBlocks(blocks, *header, copies);
  auto *first = cast<BasicBlock>(copies[header]);
  for (BasicBlock *entry : entries) {
    header->removePredecessor(entry, true);
    entry->getTerminator()->replaceSuccessorWith(header, first);
  }
  for (BasicBlock *block : blocks) {
    auto *copy = cast<BasicBlock>(copies[block]);
    for (BasicBlock *successor : successors(block)) {
      if (successor != header && loop.contains(successor))
        continue;
      for (PHINode &phi : successor->phis()) {
        Value *input = phi.getIncomingValueForBlock(block);
        phi.addIncoming(copies.lookup_or(input, input), copy);
      }
      if (successor != header)
        continue;
      first->removePredecessor(copy, true);
      copy->getTerminator()->replaceSuccessorWith(first, header);
      copy->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    }
  }
}

/// The outermost loop with a counter that `value` is computed from.
const Cycle *loopBehind(Value *value, const CycleInfo &loops) {
  const Cycle *outermost = nullptr;
  SmallSetVector<Value *, 16> inputs;
  inputs.insert(value);
  for (size_t next = 0; next < inputs.size(); ++next) {
    auto *instruction = dyn_cast<Instruction>(inputs[next]);
    if (!instruction)
      continue;
    const Cycle *loop = loops.getCycle(instruction->getParent());
    if (loop && loop->isReducible() && isa<PHINode>(instruction) &&
        (!outermost || loop->getDepth() < outermost->getDepth()))
      outermost = loop;
    inputs.insert_range(instruction->operand_values());
  }
  return outermost;
}

} // namespace

bool unrollLoops(Compilation &compilation, Function &function) {
  unsigned peels = 0;
  for (; peels < MaxPeels; ++peels) {
    Use *offset = findVariableOffset(compilation, function);
    if (!offset || function.getInstructionCount() > MaxPeeledSize)
      break;
    CycleInfo loops;
    loops.compute(function);
    const Cycle *loop = loopBehind(*offset, loops);
    if (!loop)
      break;
    for (BasicBlock *block : loop->blocks())
      for (Instruction &instruction : *block)
        demoteToVariable(compilation, instruction, [&](BasicBlock *user) { return !loop->contains(user); });
    peel(*loop);
    cleanUp(compilation, function);
  }
  return peels != 0;
}

} // namespace dxkiln::passes
