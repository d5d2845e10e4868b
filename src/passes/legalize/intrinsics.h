// The expansions of intrinsics, by family. Each takes one lane of the operands, and gives that lane of each result.
// No results means that the intrinsic is of another family, or that DXIL cannot compute it at this type.
#pragma once

#include "passes/common/compilation.h"
#include "passes/legalize/term.h"

namespace dxkiln::passes {

/// `result` is the scalar type of the last result.
struct IntrinsicLane {
  Compilation &compilation;
  llvm::Intrinsic::ID id;
  Terms operands;
  llvm::Type *result;
  /// Whether the call's flags allow the answers that a GPU gives at the edges.
  bool isFast;
};

Terms expandIntegerIntrinsic(const IntrinsicLane &lane);
Terms expandFloatIntrinsic(const IntrinsicLane &lane);
Terms expandDirectXIntrinsic(const IntrinsicLane &lane);

/// Tries each family.
Terms expandLane(const IntrinsicLane &lane);
/// The first result of another intrinsic, which must be one that expands at this type.
inline Term expandAs(const IntrinsicLane &lane, llvm::Intrinsic::ID id, const Terms &operands) {
  return expandLane({lane.compilation, id, operands, operands[0].type(), lane.isFast})[0];
}

} // namespace dxkiln::passes
