// Runs the verifier and filters its report. It calls those handles tokens.
#include "passes/common/verify.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// A report is a line for each fault, followed by lines that print the values at fault.
std::string withoutTokenFaults(StringRef report) {
  constexpr size_t MaxLines = 8;
  SmallVector<StringRef, MaxLines> kept;
  bool isSkipping = false;
  for (StringRef line : split(report.trim(), '\n')) {
    if (!line.starts_with(" ") && !line.starts_with("ptr ") && !line.starts_with("target("))
      isSkipping = line.contains(" token ");
    if (!isSkipping && kept.size() < MaxLines)
      kept.push_back(line);
  }
  return join(kept, "\n");
}

/// The verifier gives up on an instruction at its first fault, so this check is lost for those with handles.
std::string findDominanceFaults(const Function &function) {
  DominatorTree dominators(const_cast<Function &>(function));
  for (const Instruction &instruction : instructions(function))
    for (const Use &operand : instruction.operands())
      if (isa<Instruction>(operand) && !dominators.dominates(operand, operand))
        return "an instruction does not dominate all its uses";
  return "";
}

bool hasRealTokens(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    return isa<PHINode, SelectInst>(instruction) && instruction.getType()->isTokenTy();
  });
}

} // namespace

std::string findFaults(const Function &function) {
  std::string report;
  raw_string_ostream out(report);
  if (function.isDeclaration() || !verifyFunction(function, &out) || hasRealTokens(function))
    return report;
  report = withoutTokenFaults(report);
  return report.empty() ? findDominanceFaults(function) : report;
}

std::string findFaults(Module &module) {
  std::string report;
  raw_string_ostream out(report);
  bool brokenDebugInfo = false;
  if (!verifyModule(module, &out, &brokenDebugInfo))
    return "";
  if (brokenDebugInfo && StripDebugInfo(module))
    return findFaults(module);
  report = withoutTokenFaults(report);
  for (Function &function : module)
    if (report.empty())
      report = findFaults(function);
  return report;
}

} // namespace dxkiln::passes
