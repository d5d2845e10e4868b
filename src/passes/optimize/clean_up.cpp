// The optimiser's main loop.
#include "passes/common/loop_depth.h"
#include "passes/optimize/optimize.h"

namespace dxkiln::passes {

bool cleanUp(Compilation &compilation, llvm::Function &function) {
  constexpr unsigned MaxRounds = 12;
  if (!checkLoopDepth(compilation, function))
    return false;
  removeDeadCode(compilation, function);
  bool goesOn = true;
  for (unsigned round = 0; round < MaxRounds; ++round) {
    goesOn |= promoteVariables(compilation, function);
    // An index may yet become constant in the first round.
    if (round > 0 && simplifyVariables(compilation, function)) {
      promoteVariables(compilation, function);
      goesOn = true;
    }
    // Uses are only worth counting once equal instructions are merged and dead ones gone.
    if (round == 1 && compilation.options.optimize && shareOperands(compilation, function))
      removeDeadCode(compilation, function);
    if (!goesOn && round > 1)
      return true;
    goesOn = simplifyInstructions(compilation, function, round > 0);
    removeDeadCode(compilation, function);
    goesOn |= simplifyBranches(compilation, function);
  }
  return removeDeadCode(compilation, function);
}

} // namespace dxkiln::passes
