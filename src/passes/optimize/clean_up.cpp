// The optimiser's main loop.
#include "passes/common/loop_depth.h"
#include "passes/optimize/optimize.h"

namespace dxkiln::passes {

static bool repeatPasses(Compilation &compilation, llvm::Function &function, bool isThorough) {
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
    if (round == 1 && isThorough && compilation.options.optimize && shareOperands(compilation, function))
      removeDeadCode(compilation, function);
    if (!goesOn && round > (isThorough ? 1 : 0))
      return true;
    goesOn = simplifyInstructions(compilation, function, round > 0);
    removeDeadCode(compilation, function);
    goesOn |= simplifyBranches(compilation, function);
  }
  return removeDeadCode(compilation, function);
}

bool tidy(Compilation &compilation, llvm::Function &function) { return repeatPasses(compilation, function, false); }

bool cleanUp(Compilation &compilation, llvm::Function &function) { return repeatPasses(compilation, function, true); }

} // namespace dxkiln::passes
