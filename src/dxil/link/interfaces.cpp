// A library without reflection lacks the types of its resources, so those are compared only where both have them.
#include "dxil/link/interfaces.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace dxkiln::dxil {
namespace {

using Compared = llvm::DenseSet<std::pair<const DataType *, const DataType *>>;

bool areSame(const DataType *first, const DataType *second, Compared &compared) {
  if (!first || !second || !compared.insert({first, second}).second)
    return true;
  auto shapeOf = [](const DataType &type) {
    return std::tie(type.shape, type.component, type.rows, type.columns, type.rowMajor, type.count);
  };
  return shapeOf(*first) == shapeOf(*second) && areSame(first->element.get(), second->element.get(), compared) &&
         llvm::equal(first->fields, second->fields, [&](const Field &a, const Field &b) {
           return a.name == b.name && a.cbufferOffset == b.cbufferOffset &&
                  areSame(a.type.get(), b.type.get(), compared);
         });
}

} // namespace

std::optional<std::string> mergeResource(Resource &first, const Resource &second) {
  auto kindOf = [](const ResourceProperties &properties) {
    return std::tie(properties.resourceClass, properties.kind, properties.component, properties.size,
                    properties.rasterizerOrdered, properties.comparisonSampler);
  };
  const bool hasStruct = first.properties.size != 0;
  if (Compared compared; kindOf(first.properties) != kindOf(second.properties) || first.count != second.count ||
                         (hasStruct && !areSame(first.contents.get(), second.contents.get(), compared)))
    return first.properties.resourceClass == ResourceClass::CBuffer ? "members" : "types";
  if (first.firstRegister && second.firstRegister &&
      (first.firstRegister != second.firstRegister || first.spaceNumber() != second.spaceNumber()))
    return "registers";
  if (!first.firstRegister && (second.firstRegister || !first.space))
    std::tie(first.firstRegister, first.space) = std::tie(second.firstRegister, second.space);
  if (!first.contents)
    std::tie(first.contents, first.typeName) = std::tie(second.contents, second.typeName);
  first.properties.hasCounter |= second.properties.hasCounter;
  first.properties.globallyCoherent |= second.properties.globallyCoherent;
  first.properties.reorderCoherent |= second.properties.reorderCoherent;
  return std::nullopt;
}

bool areSame(const Subobject &first, const Subobject &second) {
  return std::tie(first.kind, first.values, first.names, first.rootSignature) ==
         std::tie(second.kind, second.values, second.names, second.rootSignature);
}

} // namespace dxkiln::dxil
