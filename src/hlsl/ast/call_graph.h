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

} // namespace dxkiln::hlsl
