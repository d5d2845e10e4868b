// HLSL's built-in object types: resources, samplers, streams, patches and the like.
#pragma once

#include "dxil/kinds.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace dxkiln::hlsl {

/// Groups of objects that share methods. An object belongs to several.
enum Family : uint32_t {
  GlobalFunction = 1 << 0,
  Sampled = 1 << 1,
  Compared = 1 << 2,
  Gathered = 1 << 3,
  Gathered2D = 1 << 4,
  Mipmapped = 1 << 5,
  Multisampled = 1 << 6,
  /// Loaded by a plain coordinate: typed buffers, structured buffers and writable textures.
  Elements = 1 << 7,
  Bytes = 1 << 8,
  WritableBytes = 1 << 9,
  Counted = 1 << 10,
  Appended = 1 << 11,
  Consumed = 1 << 12,
  Feedback = 1 << 13,
  Sized = 1 << 14,
  Query = 1 << 15,
  Stream = 1 << 16,
  Patch = 1 << 17,
  Heap = 1 << 18,
  HeapElement = 1 << 19,
  RasterizerOrdered = 1 << 20,
  ComparisonSampler = 1 << 21,
  /// `ConstantBuffer<T>` and `TextureBuffer<T>`, which stand for their contents.
  View = 1 << 22,
  /// The effect framework's types, whose variables are ignored.
  Effect = 1 << 23,
  Subobject = 1 << 24,
  HitObject = 1 << 25,
  /// Static members of `dx::HitObject`, and functions of the namespace `dx`.
  HitObjectStatic = 1 << 26,
  DxFunction = 1 << 27,
  /// The records and outputs of a work graph's nodes.
  NodeObject = 1 << 28,
};

/// Groups of node objects that share methods. The `mode` of such a method names those that have it.
enum NodeGroup : uint8_t {
  OneRecord = 1 << 0,
  ManyRecords = 1 << 1,
  CountedInput = 1 << 2,
  SharedInput = 1 << 3,
  RecordOutput = 1 << 4,
  EmptyOutput = 1 << 5,
  OutputArray = 1 << 6,
  OutputRecords = 1 << 7,
};

enum class ObjectArguments : uint8_t {
  None,
  OptionalElement,
  Element,
  ElementAndCount,
  ElementAndOptionalCount,
  Flags
};

struct ObjectInfo {
  llvm::StringLiteral name;
  ObjectArguments arguments;
  uint32_t families;
  dxil::ResourceClass resourceClass = dxil::ResourceClass::SRV;
  dxil::ResourceKind kind = dxil::ResourceKind::Invalid;
  /// Coordinates with the array slice, and without it.
  uint8_t coordinates = 1;
  uint8_t dimensions = 1;
  /// Of a node object: `dxil::NodePort::Flags`, and its `NodeGroup`s.
  uint8_t nodeFlags = 0;
  uint8_t nodeGroups = 0;

  bool in(uint32_t family) const { return (families & family) != 0; }
  bool isResource() const { return kind != dxil::ResourceKind::Invalid; }
  bool isSampler() const { return kind == dxil::ResourceKind::Sampler; }
  bool isWritable() const { return resourceClass == dxil::ResourceClass::UAV; }
  bool isCube() const {
    return kind == dxil::ResourceKind::TextureCube || kind == dxil::ResourceKind::TextureCubeArray;
  }
  bool isTexture() const { return isResource() && kind <= dxil::ResourceKind::TextureCubeArray; }
  bool isTyped() const { return isResource() && kind <= dxil::ResourceKind::TypedBuffer; }
  bool isStructured() const { return kind == dxil::ResourceKind::StructuredBuffer; }
};

llvm::ArrayRef<ObjectInfo> objects();
const ObjectInfo *findObject(llvm::StringRef name);

/// The value of a built-in constant such as `RAY_FLAG_NONE`.
std::optional<uint32_t> findBuiltinConstant(llvm::StringRef name);

} // namespace dxkiln::hlsl
