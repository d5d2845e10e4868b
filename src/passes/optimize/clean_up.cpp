// The optimiser's main loop.
#include "passes/optimize/optimize.h"

namespace dxkiln::passes {

bool cleanUp(Compilation &compilation, llvm::Function &function) {
  constexpr unsigned MaxRounds = 12;
  // Folding rules count uses, so they must not see dead ones.
  removeDeadCode(compilation, function);
  for (unsigned round = 0; round < MaxRounds; ++round) {
    bool changed = promoteVariables(compilation, function);
    changed |= simplifyVariables(compilation, function);
    changed |= simplifyInstructions(compilation, function);
    if (!changed && round > 0)
      break;
    changed |= removeDeadCode(compilation, function);
    changed |= simplifyBranches(compilation, function);
    if (!changed)
      break;
    if (round + 1 == MaxRounds)
      removeDeadCode(compilation, function);
  }
  return true;
}

} // namespace dxkiln::passes
