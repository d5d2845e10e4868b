// Which functions a function reaches.
#pragma once

#include "hlsl/ast/ast.h"

namespace dxkiln::hlsl {

/// Those that it calls, directly or not. It is among them only if it is recursive.
inline llvm::SetVector<const Function *> calleesOf(const Function &caller) {
  llvm::SetVector<const Function *> reached(llvm::from_range, caller.effects.calls);
  for (size_t at = 0; at < reached.size(); ++at)
    reached.insert_range(reached[at]->effects.calls);
  return reached;
}

/// A function on a cycle of calls that `root` reaches, or null. `cleared` gathers those that reach none.
inline const Function *findRecursion(const Function &root, llvm::DenseSet<const Function *> &cleared) {
  llvm::SmallVector<std::pair<const Function *, size_t>> path = {{&root, 0}};
  llvm::DenseSet<const Function *> entered = {&root};
  while (!path.empty()) {
    auto &[caller, next] = path.back();
    if (next == caller->effects.calls.size()) {
      cleared.insert(path.pop_back_val().first);
    } else if (const Function *callee = caller->effects.calls[next++]; !cleared.contains(callee)) {
      if (!entered.insert(callee).second)
        return callee;
      path.emplace_back(callee, 0);
    }
  }
  return nullptr;
}

} // namespace dxkiln::hlsl
