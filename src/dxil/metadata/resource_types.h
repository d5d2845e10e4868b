// The struct types that stand for resources in metadata, and the annotations from which reflection reads their members.
#pragma once

#include "dxil/interface.h"
#include "dxil/metadata/builder.h"
#include "dxil/metadata/view.h"

#include <llvm/ADT/MapVector.h>

namespace dxkiln::dxil::metadata {

class TypeWriter {
public:
  /// Types alone are enough for the DXIL part, where they give the sizes of elements.
  TypeWriter(Module &module, bool annotate) : builder_(module), module_(module), annotate_(annotate) {}

  /// The resource's struct, within as many arrays as the resource.
  TypeId typeOf(const Resource &resource);
  /// The node of `dx.typeAnnotations` for all types so far, or null.
  MetadataId annotations();

private:
  struct Converted {
    TypeId type;
    /// Whether the type is spelled for the buffer, not as in the code.
    bool isHostLayout = false;
  };

  TypeId objectType(const Resource &resource);
  TypeId blockType(const Resource &resource);
  Converted convert(const DataType &type, bool forHost);
  Converted convertMatrix(const DataType &type, bool forHost);
  Converted makeStruct(llvm::StringRef name, const DataType &type, bool forHost, const std::vector<bool> &used = {});
  MetadataId annotate(const Field &field, bool used);

  Builder builder_;
  Module &module_;
  bool annotate_;
  std::array<llvm::DenseMap<const DataType *, Converted>, 2> structs_;
  llvm::MapVector<uint32_t, MetadataId> annotations_;
};

/// `element` within the arrays of `resource`.
TypeId wrapInDimensions(Module &module, const Resource &resource, TypeId element);

class TypeReader {
public:
  explicit TypeReader(Reading &reading);

  /// Sets the resource's type name, contents, dimensions and used members, and what those say of its properties.
  void read(TypeId type, Resource &resource);

private:
  void readBlock(TypeId type, Resource &resource);
  DataTypeRef readStruct(TypeId type);
  Field readField(TypeId type, View annotation);
  DataTypeRef readType(TypeId type, const DataType &annotated);
  View annotationOf(TypeId type) const { return {reading_, annotations_.lookup(type.index)}; }

  Reading &reading_;
  const Module &module_;
  llvm::DenseMap<uint32_t, MetadataId> annotations_;
  llvm::DenseMap<uint32_t, DataTypeRef> structs_;
};

} // namespace dxkiln::dxil::metadata
