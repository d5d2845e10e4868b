// LLVM's verifier takes some of a source location's structure on trust: it hangs on a scope that is inside itself, and
// passes a file that is no file.
#include "passes/input/input.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

class LineChecker {
public:
  bool isSound(const Function &function) {
    const MDNode *own = function.getMetadata(LLVMContext::MD_dbg);
    return (!own || isScope(own, 0)) && all_of(instructions(function), [&](const Instruction &instruction) {
             return isLocation(instruction.getDebugLoc().getAsMDNode(), 0) &&
                    all_of(instruction.getDbgRecordRange(),
                           [&](const DbgRecord &record) { return isLocation(record.getDebugLoc().getAsMDNode(), 0); });
           });
  }

  static bool isFileOrNull(const Metadata *node) {
    const auto *file = dyn_cast_if_present<DIFile>(node);
    return !node || (file && isTextOrNull(file->getOperand(0)) && isTextOrNull(file->getOperand(1)));
  }

private:
  /// A cycle ends here too.
  static constexpr unsigned MaxDepth = 8192;

  static bool isTextOrNull(const Metadata *node) { return !node || isa<MDString>(node); }

  bool isLocation(const Metadata *node, unsigned depth) {
    const auto *location = dyn_cast_if_present<DILocation>(node);
    if (!location || sound_.contains(location))
      return location || !node;
    return depth < MaxDepth && isScope(location->getRawScope(), 0) &&
           isLocation(location->getRawInlinedAt(), depth + 1) && sound_.insert(node).second;
  }

  bool isScope(const Metadata *node, unsigned depth) {
    constexpr unsigned NameOperand = 2;
    const auto *scope = dyn_cast_if_present<DILocalScope>(node);
    if (!scope || sound_.contains(scope))
      return scope;
    const auto *block = dyn_cast<DILexicalBlockBase>(scope);
    return depth < MaxDepth && isFileOrNull(scope->getRawFile()) &&
           (block ? isScope(block->getRawScope(), depth + 1) : isTextOrNull(scope->getOperand(NameOperand))) &&
           sound_.insert(scope).second;
  }

  DenseSet<const Metadata *> sound_;
};

} // namespace

void dropUnsoundDebugInfo(Module &module) {
  LineChecker checker;
  auto isUnit = [](const MDNode *node) {
    const auto *unit = dyn_cast_if_present<DICompileUnit>(node);
    return unit && LineChecker::isFileOrNull(unit->getRawFile());
  };
  const NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu");
  if ((units && !all_of(units->operands(), isUnit)) ||
      !all_of(module, [&](const Function &function) { return checker.isSound(function); }))
    StripDebugInfo(module);
}

} // namespace dxkiln::passes
