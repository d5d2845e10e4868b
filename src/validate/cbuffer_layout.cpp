// Checks the offsets of the members of a constant buffer.
#include "validate/validator.h"

#include "dxil/analysis/buffer_layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>

namespace dxkiln::validate {

using namespace dxil;
using Shape = DataType::Shape;

/// A member that overlaps another, leaves its struct, or is an array that does not start a row. Null if there is none,
/// or if the resource is no constant buffer with annotations.
static const Field *findMisplacedMember(const Resource &resource, bool native16BitTypes) {
  if (resource.properties.resourceClass != ResourceClass::CBuffer || !resource.contents)
    return nullptr;
  llvm::SmallVector<const DataType *> pending = {resource.contents.get()};
  BufferLayout layout(/*isConstantBuffer=*/true, native16BitTypes);
  llvm::SmallPtrSet<const DataType *, 8> seen;
  while (!pending.empty()) {
    const DataType &type = *pending.pop_back_val();
    if (type.cbufferSize == 0 || !seen.insert(&type).second)
      continue;
    auto fields = llvm::to_vector(llvm::make_pointer_range(type.fields));
    llvm::sort(fields, [](const Field *left, const Field *right) {
      return std::pair(left->cbufferOffset, left) < std::pair(right->cbufferOffset, right);
    });
    uint64_t taken = 0;
    for (const Field *field : fields) {
      const DataType *inner = field->type.get();
      while (inner->shape == Shape::Array)
        inner = inner->element.get();
      uint64_t start = field->cbufferOffset, end = start + layout.extentOf(*field->type).size;
      if (end != start && (end > type.cbufferSize || start < taken ||
                           (inner != field->type.get() && start % BufferLayout::RegisterSize != 0)))
        return field;
      // Another member may lie in a gap within a struct.
      if (inner->shape == Shape::Struct)
        pending.push_back(inner);
      else
        taken = std::max(taken, end);
    }
  }
  return nullptr;
}

Findings validateConstantBuffers(const Interface &interface) {
  Findings findings;
  for (const Resource &resource : interface.resources)
    if (const Field *field = findMisplacedMember(resource, interface.native16BitTypes))
      findings.push_back(makeFinding(Rule::ConstantBufferLayout, "'" + field->name + "' in " + describe(resource)));
  return findings;
}

} // namespace dxkiln::validate
