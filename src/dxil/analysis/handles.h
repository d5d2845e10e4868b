// Follows a handle back to the resource that it was created from.
#pragma once

#include "dxil/interface.h"
#include "dxil/module.h"

#include <map>

namespace dxkiln::dxil {

class HandleResolver {
public:
  HandleResolver(const Module &module, const Interface &interface);

  /// The call that made `handle`, through the first choice of each phi and select. Null if there is none.
  const Instruction *creationOf(Value handle) const;
  /// Null for a descriptor of a heap, and where the handle's origin is unknown.
  const Resource *resourceOf(Value handle) const;
  /// Those of the handle's annotation, or else of its resource. Their kind is `Invalid` if there is neither.
  ResourceProperties propertiesOf(Value handle) const;
  /// Whether `handle` comes from an element of a library's array of resources.
  bool isLibraryArrayElement(Value handle) const;

private:
  /// As `creationOf`, and through annotations.
  const Instruction *originOf(Value handle) const;
  const Resource *resourceOfSymbol(Value pointer) const;

  const Module &module_;
  std::array<std::vector<const Resource *>, 4> byId_;
  /// By the fields of a `ResBind`.
  std::map<std::array<uint64_t, 4>, const Resource *> byBinding_;
  llvm::DenseMap<uint32_t, const Resource *> byGlobal_;
};

/// What a pointer is derived from by `getelementptr` and casts, whether instructions or constants.
Value underlyingObject(const Module &module, Value pointer);

} // namespace dxkiln::dxil
