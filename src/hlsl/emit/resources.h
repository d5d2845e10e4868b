// The shader's resources and constant buffers, as the interface lists them.
#pragma once

#include "dxil/interface.h"
#include "hlsl/ast/layout.h"
#include "hlsl/source/diagnostics.h"

namespace dxkiln::hlsl {

class Resources {
public:
  /// Keeps a position in `list` for each declared resource. One is described only when code refers to it.
  Resources(const TranslationUnit &unit, const Options &options, Diagnostics &diagnostics,
            std::vector<dxil::Resource> &list);

  /// The position in the list of a constant buffer, or of the resource at one leaf of a global.
  unsigned positionOf(const ConstantBlock &block);
  unsigned positionOf(const Variable &global, unsigned leaf, unsigned index);
  /// The same for a leaf of the struct in a `ConstantBuffer<T>`.
  unsigned positionInView(const Variable &view, unsigned leaf, unsigned index);
  /// In a struct or a `cbuffer` block, each element of an array is a resource of its own, found by its `index`.
  static bool isSplit(const Variable &global);
  /// Bytes from the start of its block.
  unsigned offsetOf(const Variable &uniform);
  dxil::ResourceProperties propertiesOf(const Type *resource);

  BufferLayout registerLayout;
  BufferLayout naturalLayout;

private:
  struct Block {
    unsigned position = 0;
    llvm::SmallVector<const Variable *, 0> members;
    std::optional<unsigned> size;
  };

  void listReserved(const TranslationUnit &unit);
  void layOut(const ConstantBlock &block, Block &layout);
  void describe(dxil::Resource &resource, const Type *type);
  void bind(dxil::Resource &resource, const Annotations &annotations, unsigned offset = 0, bool takesAnyLetter = false);
  dxil::DataTypeRef reflect(const Type *type);
  dxil::Field reflect(const Field &member);

  const Options &options_;
  Diagnostics &diagnostics_;
  std::vector<dxil::Resource> &list_;
  llvm::DenseMap<const ConstantBlock *, Block> blocks_;
  llvm::DenseMap<std::tuple<const Variable *, unsigned, unsigned>, unsigned> positions_;
  unsigned nextSplit_ = 0;
  /// The struct in each `ConstantBuffer<T>` that holds resources, as if it were a global.
  std::map<unsigned, Variable> viewContents_;
  llvm::DenseMap<const Variable *, unsigned> offsets_;
  llvm::DenseMap<const Type *, dxil::DataTypeRef> reflected_;
};

dxil::ComponentType componentOf(const Type *type);
/// `Undefined` where no word is given.
dxil::Interpolation interpolationOf(uint8_t words);

} // namespace dxkiln::hlsl
