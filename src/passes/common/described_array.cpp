// Turns a declaration into a record for each value.
#include "passes/common/described_array.h"

#include "ir/array_layout.h"

#include <llvm/IR/DebugInfo.h>

namespace dxkiln::passes {
using namespace llvm;

SmallVector<DbgVariableRecord *, 0> declarationsOf(Value &array) {
  // Each call that takes the array declares it again, and each store would be noted for them all.
  constexpr size_t MaxDeclarations = 8;
  if (!array.isUsedByMetadata() || !isa<AllocaInst>(array))
    return {};
  const TinyPtrVector<DbgVariableRecord *> all = findDVRDeclares(&array);
  return SmallVector<DbgVariableRecord *, 0>(ArrayRef(all.begin(), all.end()).take_back(MaxDeclarations));
}

void describeElement(ArrayRef<DbgVariableRecord *> declarations, uint64_t element, Value *value, Instruction &place) {
  for (const DbgVariableRecord *declaration : declarations) {
    const ir::ArrayLayout layout = ir::ArrayLayout::decode(*declaration->getExpression());
    DILocalVariable *variable = declaration->getVariable();
    place.getParent()->insertDbgRecordBefore(
        new DbgVariableRecord(ValueAsMetadata::get(value), variable,
                              ir::pieceOf(*variable, layout.bitOf(element), layout.elementBits),
                              declaration->getDebugLoc()),
        place.getIterator());
  }
}

} // namespace dxkiln::passes
