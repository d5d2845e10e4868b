// A pipeline as the YAML files of LLVM's offload-test-suite describe it: shaders, buffers, bindings and checks.
#pragma once

#include "execute/machine/rays.h"
#include "execute/machine/resources.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBufferRef.h>

namespace dxkiln::execute {

using Bytes = std::vector<uint8_t>;

/// How a buffer's numbers are stored, and how the file spells them.
struct DataFormat {
  const char *name = "UInt32";
  TexelFormat::Kind kind = TexelFormat::Kind::UInt;
  unsigned size = 4;
  /// Written in hexadecimal. Bits of the integer kind have no type of their own, and take the shader's.
  bool hexadecimal = false;

  bool isFloat() const { return kind == TexelFormat::Kind::Float; }
  Scalar floatType() const { return size == 2 ? Scalar::F16 : size == 4 ? Scalar::F32 : Scalar::F64; }
  Bits read(llvm::ArrayRef<uint8_t> bytes, size_t index) const;
  std::string print(Bits bits) const;
};

struct ImageSize {
  uint32_t width = 0;
  uint32_t height = 0;
  /// Or the number of layers, where the shader takes the buffer for an array or a cube.
  uint32_t depth = 0;
  uint32_t mips = 1;
};

struct Buffer {
  std::string name;
  DataFormat format;
  uint32_t channels = 1;
  uint32_t stride = 0;
  /// One for each descriptor of an array.
  std::vector<Bytes> contents;
  /// Empty unless the buffer is bound with a counter.
  std::vector<Bytes> counters;
  ImageSize image;

  TexelFormat texelFormat() const { return {format.kind, format.size, channels}; }
};

struct NamedSampler {
  std::string name;
  Sampler sampler;
};

struct DescriptorKind {
  dxil::ResourceClass resourceClass = dxil::ResourceClass::SRV;
  bool isScene = false;
};

struct Register {
  uint32_t index = 0;
  uint32_t space = 0;
};

struct Descriptor {
  std::string name;
  DescriptorKind kind;
  std::optional<Register> binding;
  std::optional<uint32_t> heapIndex;
  bool hasCounter = false;
  std::optional<uint32_t> tilesMapped;
};

struct DescriptorSet {
  std::vector<Descriptor> descriptors;
};

struct RootArgument {
  enum class Kind : uint8_t { Constant, DescriptorTable, RootDescriptor };
  Kind kind = Kind::DescriptorTable;
  Descriptor descriptor;
};

struct Check {
  enum class Rule : uint8_t { Exact, FloatUlp, FloatEpsilon };
  std::string name;
  Rule rule = Rule::Exact;
  std::string actual;
  std::string expected;
  uint32_t ulps = 0;
  double epsilon = 0;
  double zeroTolerance = 0;
  dxil::DenormalMode denormals = dxil::DenormalMode::Any;
};

struct ShaderEntry {
  dxil::Stage stage = dxil::Stage::Compute;
  std::string entry;
};

struct VertexAttribute {
  std::string name;
  DataFormat format;
  uint32_t channels = 1;
  uint32_t offset = 0;
};

struct DrawBindings {
  enum class Topology : uint8_t { PointList, LineList, TriangleList, PatchList };
  std::string vertexBuffer;
  std::vector<VertexAttribute> attributes;
  std::string renderTarget;
  Topology topology = Topology::TriangleList;
  uint32_t patchControlPoints = 0;
};

struct TriangleGeometry {
  std::string vertexBuffer;
  uint32_t vertexChannels = 3;
  uint32_t vertexStride = 12;
  uint32_t vertexCount = 0;
  std::string indexBuffer;
  uint32_t indexSize = 4;
  uint32_t indexCount = 0;
  bool opaque = true;
  Transform transform = Identity;
};

struct BoxGeometry {
  std::string buffer;
  uint32_t count = 0;
  uint32_t stride = 24;
  bool opaque = true;
};

struct BottomLevel {
  std::string name;
  std::vector<TriangleGeometry> triangles;
  std::vector<BoxGeometry> boxes;
};

struct InstanceDescription {
  enum Flags : uint8_t { NoCulling = 1, FrontCounterclockwise = 2, ForceOpaque = 4, ForceNonOpaque = 8 };
  std::string bottomLevel;
  Instance instance;
  uint32_t mask = 0xFF;
  uint8_t flags = 0;
};

struct TopLevel {
  std::string name;
  /// One list for each descriptor of an array.
  std::vector<std::vector<InstanceDescription>> instances;
};

struct HitGroup {
  std::string name;
  std::string closestHit;
  std::string anyHit;
  std::string intersection;
};

struct ShaderRecord {
  std::string name;
};

struct ShaderTable {
  ShaderRecord rayGeneration;
  std::vector<ShaderRecord> miss;
  std::vector<ShaderRecord> hitGroups;
  std::vector<ShaderRecord> callable;
};

struct Pipeline {
  std::vector<ShaderEntry> shaders;
  std::vector<Buffer> buffers;
  std::vector<NamedSampler> samplers;
  std::vector<DescriptorSet> sets;
  std::vector<RootArgument> rootArguments;
  std::vector<Check> checks;
  /// Of groups, or of rays.
  Extent dispatchSize = {1, 1, 1};
  std::optional<uint32_t> vertexCount;
  DrawBindings draw;
  std::vector<BottomLevel> bottomLevels;
  std::vector<TopLevel> topLevels;
  std::vector<HitGroup> hitGroups;
  ShaderTable shaderTable;
  uint32_t maxRayDepth = 1;
};

/// Null if none has that name.
template <typename Items> auto *findNamed(Items &items, llvm::StringRef name) {
  const auto found = llvm::find_if(items, [&](const auto &item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

/// Every buffer, sampler and acceleration structure that the result refers to exists.
llvm::Expected<Pipeline> readPipeline(llvm::MemoryBufferRef yaml);

void printBuffers(Pipeline &pipeline, llvm::raw_ostream &out);

} // namespace dxkiln::execute
