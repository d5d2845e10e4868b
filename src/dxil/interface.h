// What a shader shows to the application, as plain data: entry points, signatures, resources and their types.
// A front end fills it, the back end prunes and binds it, and metadata and container parts are written from it.
#pragma once

#include "dxil/kinds.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace dxkiln::dxil {

struct DataType;
using DataTypeRef = std::shared_ptr<const DataType>;

struct BitField {
  std::string name;
  ComponentType component = ComponentType::U32;
  unsigned width = 0;
};

struct Field {
  /// Empty for a base class, and for a word of bit fields.
  std::string name;
  DataTypeRef type;
  /// Bytes from the start of the struct, by the rules of constant buffers.
  unsigned cbufferOffset = 0;
  bool isBaseClass = false;
  std::vector<BitField> bitFields;
  std::string semantic;
  Interpolation interpolation = Interpolation::Undefined;
  bool precise = false;
};

/// A source-level type, as reflection reports it.
struct DataType {
  enum class Shape : uint8_t { Scalar, Vector, Matrix, Array, Struct };
  Shape shape = Shape::Scalar;

  ComponentType component = ComponentType::Invalid;
  unsigned rows = 1;
  unsigned columns = 1;
  bool rowMajor = false;

  DataTypeRef element;
  unsigned count = 0;

  /// As the source spells it, with namespaces and template arguments. Empty for an unnamed struct.
  std::string name;
  std::vector<Field> fields;
  unsigned cbufferSize = 0;
};

/// What a handle must know of its resource, whether that is bound or comes from a descriptor heap.
struct ResourceProperties {
  ResourceClass resourceClass = ResourceClass::SRV;
  ResourceKind kind = ResourceKind::Invalid;
  /// Textures and typed buffers.
  ComponentType component = ComponentType::Invalid;
  unsigned componentCount = 0;
  unsigned sampleCount = 0;
  /// The stride of a structured buffer, or the size of a constant or texture buffer, in bytes.
  unsigned size = 0;
  /// Of a structured buffer's element.
  unsigned alignmentLog2 = 0;
  /// 0 for the minimum mip level, 1 for the regions used.
  unsigned feedbackType = 0;
  bool globallyCoherent = false;
  bool reorderCoherent = false;
  bool rasterizerOrdered = false;
  bool hasCounter = false;
  bool comparisonSampler = false;

  bool operator==(const ResourceProperties &) const = default;
};

/// The two words that `annotateHandle` takes.
std::array<uint32_t, 2> encodeProperties(const ResourceProperties &properties);
ResourceProperties decodeProperties(std::array<uint32_t, 2> words);

struct Resource {
  static constexpr unsigned Unbounded = ~0U;

  std::string name;
  /// The object's type as DXC spells it, such as `Texture2D<vector<float, 4> >` or `ConstantBuffer<Light>`.
  /// Empty for a `cbuffer` or `tbuffer` block.
  std::string typeName;
  ResourceProperties properties;
  /// The element of a texture or buffer, or the struct of a constant buffer's members.
  DataTypeRef contents;
  /// Empty unless the resource is an array. The outermost dimension is 0 where it has no bound.
  std::vector<unsigned> dimensions;
  /// How many registers it takes, or `Unbounded`.
  unsigned count = 1;
  /// What the source leaves open, the back end chooses.
  std::optional<unsigned> space;
  std::optional<unsigned> firstRegister;
};

/// Code addresses an element by its position in its signature.
struct SignatureElement {
  /// The semantic without its index, as the source spells it.
  std::string name;
  SemanticKind kind = SemanticKind::Arbitrary;
  /// One semantic index for each row.
  std::vector<unsigned> indices;
  unsigned columns = 1;
  ComponentType component = ComponentType::F32;
  Interpolation interpolation = Interpolation::Undefined;
  unsigned stream = 0;
  /// Set by packing. -1 where the element takes no register.
  int startRow = -1;
  int startColumn = -1;
  /// Set from the final code.
  uint8_t usageMask = 0;
  uint8_t dynamicIndexMask = 0;
};
using Signature = std::vector<SignatureElement>;

struct GeometryProperties {
  InputPrimitive input = InputPrimitive::Undefined;
  PrimitiveTopology topology = PrimitiveTopology::Undefined;
  unsigned maxVertexCount = 0;
  unsigned streamMask = 0;
  unsigned instanceCount = 1;
};

struct TessellationProperties {
  /// The symbol of a hull shader's patch constant function.
  std::string patchConstantFunction;
  TessellatorDomain domain = TessellatorDomain::Undefined;
  TessellatorPartitioning partitioning = TessellatorPartitioning::Undefined;
  TessellatorOutput output = TessellatorOutput::Undefined;
  unsigned inputControlPoints = 0;
  unsigned outputControlPoints = 0;
  float maxFactor = 64;
};

struct MeshProperties {
  MeshTopology topology = MeshTopology::Undefined;
  unsigned maxVertices = 0;
  unsigned maxPrimitives = 0;
};

struct EntryPoint {
  /// The name in the source, and the symbol of its function, which a library may mangle.
  std::string name;
  std::string function;
  Stage stage = Stage::Compute;
  Signature inputs;
  Signature outputs;
  /// The patch constants of hull and domain shaders, or a mesh shader's primitive attributes.
  Signature patchConstants;

  std::array<unsigned, 3> threads = {0, 0, 0};
  /// Least, most and preferred. All zero without a demand; the last two zero for a single size.
  std::array<unsigned, 3> waveSize = {0, 0, 0};
  bool earlyDepthStencil = false;
  bool waveOpsIncludeHelperLanes = false;
  GeometryProperties geometry;
  TessellationProperties tessellation;
  MeshProperties mesh;
  /// Bytes of a ray's or mesh's payload or a callable shader's parameter, and of a hit's attributes.
  unsigned payloadSize = 0;
  unsigned attributeSize = 0;
  /// Serialised, as the RTS0 part holds it.
  std::vector<uint8_t> rootSignature;
};

struct Interface {
  Stage stage = Stage::Compute;
  Version shaderModel = {6, 0};
  Version validator = {1, 9};
  bool native16BitTypes = false;
  bool allResourcesBound = false;
  bool optimizationsDisabled = false;
  DenormalMode denormals = DenormalMode::Any;
  /// One, unless this is a library.
  std::vector<EntryPoint> entryPoints;
  /// In order of declaration. A resource's ID in DXIL is its position among those of its class.
  std::vector<Resource> resources;
};

} // namespace dxkiln::dxil
