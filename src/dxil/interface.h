// What a shader shows to the application, as plain data: entry points, signatures, resources and their types.
// A front end fills it, the back end prunes and binds it, and metadata and container parts are written from it.
#pragma once

#include "dxil/kinds.h"
#include "support/error.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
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
  /// Declared with `class`, which shows in the name that reflection reports.
  bool isClass = false;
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
  /// The name of its global in a library, where that is not `name`.
  std::string symbol;
  /// Set from the final code.
  bool hasAtomic64Use = false;
  /// Set from the final code, for each field of a `cbuffer` or `tbuffer` block.
  std::vector<bool> usedMembers;
  /// Of the declaration, where the front end tracks places.
  SourcePlace place;

  const std::string &symbolName() const { return symbol.empty() ? name : symbol; }
  /// A library's resource may stay without a register, and then without a space. Containers write all ones.
  unsigned spaceNumber() const { return space.value_or(firstRegister ? 0 : ~0U); }
  unsigned lowerBound() const { return firstRegister.value_or(~0U); }
  unsigned upperBound() const { return count == Unbounded ? Unbounded : lowerBound() + count - 1; }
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
  /// Of the semantic, where the front end tracks places.
  SourcePlace place;

  unsigned rows() const { return indices.size(); }
  bool hasRegister() const { return startRow >= 0 && startColumn >= 0; }
};
using Signature = std::vector<SignatureElement>;

/// One more than the last register that the elements of `stream` take.
unsigned registerCount(const Signature &signature, unsigned stream = 0);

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

struct NodeId {
  std::string name;
  unsigned index = 0;
};

/// An input or output of a node of a work graph.
struct NodePort {
  enum Flags : uint32_t {
    Input = 0x1,
    Output = 0x2,
    ReadWrite = 0x4,
    EmptyRecord = 0x8,
    NodeArray = 0x10,
    ThreadRecord = 0x20,
    GroupRecord = 0x40,
    DispatchRecord = 0x60,
    TrackInputSharing = 0x100,
    GloballyCoherent = 0x200
  };
  uint32_t flags = 0;
  unsigned recordSize = 0;
  unsigned recordAlignment = 0;
  /// The record's `SV_DispatchGrid` field, if it has any components.
  unsigned gridOffset = 0;
  ComponentType gridComponent = ComponentType::Invalid;
  unsigned gridComponentCount = 0;
  unsigned maxRecords = 0;

  /// Outputs only. The array size is all ones where it has no bound.
  NodeId target;
  std::optional<unsigned> maxRecordsSharedWith;
  unsigned arraySize = 0;
  bool allowSparseNodes = false;
};

struct NodeProperties {
  NodeLaunch launch = NodeLaunch::Broadcasting;
  bool isProgramEntry = false;
  NodeId id;
  NodeId sharesInputOf;
  std::optional<unsigned> localRootArgumentsTableIndex;
  std::array<unsigned, 3> dispatchGrid = {0, 0, 0};
  std::array<unsigned, 3> maxDispatchGrid = {0, 0, 0};
  unsigned maxRecursionDepth = 0;
  std::vector<NodePort> inputs;
  std::vector<NodePort> outputs;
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
  NodeProperties node;
  /// Bytes of a ray's or mesh's payload or a callable shader's parameter, and of a hit's attributes.
  unsigned payloadSize = 0;
  unsigned attributeSize = 0;
  /// Serialised, as the RTS0 part holds it.
  std::vector<uint8_t> rootSignature;
  /// Set from the final code: which inputs reach which outputs, as `dx.viewIdState` holds it.
  std::vector<uint32_t> dependencies;

  const Signature &signature(SignatureKind kind) const {
    return kind == SignatureKind::Input ? inputs : kind == SignatureKind::Output ? outputs : patchConstants;
  }
  Signature &signature(SignatureKind kind) { return const_cast<Signature &>(std::as_const(*this).signature(kind)); }
};

/// A part of a raytracing state object that a library declares.
struct Subobject {
  std::string name;
  SubobjectKind kind = SubobjectKind::StateObjectConfig;
  /// A configuration's numbers in the order of its initialiser, or a hit group's type (1 for procedural primitives).
  std::array<uint32_t, 2> values = {0, 0};
  /// A hit group's any-hit, closest-hit and intersection shaders, or an association's subobject and then its exports.
  std::vector<std::string> names;
  std::vector<uint8_t> rootSignature;
};

/// The access qualifiers of a `[raypayload]` struct.
struct PayloadAccess {
  /// The name of the struct type in the code, such as `struct.Payload`.
  std::string typeName;
  /// For each field, four bits each for the caller, closest-hit, miss and any-hit stages: 1 to read, 2 to write.
  std::vector<uint32_t> fields;
};

struct Interface {
  Stage stage = Stage::Compute;
  Version shaderModel = {6, 0};
  Version validator = {1, 9};
  bool native16BitTypes = false;
  bool allResourcesBound = false;
  bool optimizationsDisabled = false;
  bool resourcesMayAlias = false;
  DenormalMode denormals = DenormalMode::Any;
  /// One, unless this is a library.
  std::vector<EntryPoint> entryPoints;
  /// In order of declaration. A resource's ID in DXIL is its position among those of its class.
  std::vector<Resource> resources;
  /// Libraries only.
  std::optional<unsigned> autoBindingSpace;
  std::vector<Subobject> subobjects;
  std::vector<PayloadAccess> payloads;
  /// Set from the final code: the shader flags, as metadata holds them.
  uint64_t flags = 0;

  bool isLibrary() const { return stage == Stage::Library; }
  /// The resources of one class, by ID.
  std::vector<const Resource *> resourcesOf(ResourceClass resourceClass) const;
  /// Version 0.0 stands for the latest.
  bool validatorAtLeast(unsigned minor) const { return validator.major == 0 || validator >= Version{1, minor}; }
};

} // namespace dxkiln::dxil
