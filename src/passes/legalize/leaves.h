// Takes a type apart into the scalars or vectors that it is made of.
#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DerivedTypes.h>

namespace dxkiln::passes {

struct Leaf {
  llvm::Type *type;
  uint64_t offset;
};

/// A struct or array, apart from DXIL's handles and their like, which are opaque.
bool isAggregate(const llvm::Type *type);

/// Visits, in order, the leaves that lie wholly in the bytes from `begin` to `end`. Padding is no leaf.
void forEachLeaf(llvm::Type *type, const llvm::DataLayout &layout, bool splitVectors, uint64_t begin, uint64_t end,
                 llvm::function_ref<void(Leaf)> visit);

} // namespace dxkiln::passes
