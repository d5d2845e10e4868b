// Sizes and offsets of a module's types, by DXIL's data layout.
#pragma once

#include "dxil/module.h"

#include <vector>

namespace dxkiln::dxil {

/// Knows the types that the module had when it was made. A vector is laid out like an array, and without native
/// 16-bit types every scalar takes at least four bytes. Sizes saturate.
class Layout {
public:
  explicit Layout(const Module &module);

  uint64_t sizeOf(TypeId type) const { return shapes_[type.index].size; }
  unsigned alignmentOf(TypeId type) const { return shapes_[type.index].alignment; }
  uint64_t memberOffset(TypeId structType, unsigned member) const {
    return offsets_[shapes_[structType.index].firstOffset + member];
  }

private:
  struct Shape {
    uint64_t size = 0;
    unsigned alignment = 1;
    unsigned firstOffset = 0;
  };

  Shape layOutStruct(const Type &type);

  std::vector<Shape> shapes_;
  std::vector<uint64_t> offsets_;
};

/// The bytes of all group-shared variables.
uint64_t groupSharedSize(const Module &module);

} // namespace dxkiln::dxil
