// SFI0 and PSV0: what the runtime checks when it creates a pipeline state. PSV0 has grown with the validator's version.

#include "dxil/analysis/dependencies.h"
#include "dxil/analysis/layout.h"
#include "dxil/analysis/shader_flags.h"
#include "dxil/parts/byte_writer.h"
#include "dxil/parts/parts.h"

namespace dxkiln::dxil {
namespace {

constexpr unsigned StageInfoSize = 16;
constexpr unsigned ElementSize = 16;

bool has(const Signature &signature, std::initializer_list<SemanticKind> kinds) {
  return llvm::any_of(signature,
                      [&](const SignatureElement &element) { return llvm::is_contained(kinds, element.kind); });
}

bool runsPerSample(const EntryPoint &entry) {
  return llvm::any_of(entry.inputs, [](const SignatureElement &element) {
    return element.kind == SemanticKind::SampleIndex || element.interpolation >= Interpolation::LinearSample;
  });
}

uint32_t resourceTypeCode(const ResourceProperties &properties) {
  enum : uint32_t { Sampler = 1, CBV, TypedSRV, TypedUAV = 6, Raw = 1, Structured = 2, StructuredWithCounter = 3 };
  uint32_t typed = properties.resourceClass == ResourceClass::UAV ? TypedUAV : TypedSRV;
  switch (properties.kind) {
  case ResourceKind::Sampler: return Sampler;
  case ResourceKind::CBuffer: return CBV;
  case ResourceKind::RawBuffer:
  case ResourceKind::AccelerationStructure: return typed + Raw;
  case ResourceKind::StructuredBuffer: return typed + (properties.hasCounter ? StructuredWithCounter : Structured);
  default: return typed;
  }
}

class PipelineStateWriter {
public:
  PipelineStateWriter(const Module &module, const Interface &interface)
      : module_(module), interface_(interface), entry_(interface.entryPoints.front()),
        usesViewId_(featuresOf(interface.flags) & feature::ViewID) {}

  Bytes write() {
    names_.string("");
    for (SignatureKind kind : SignatureKinds)
      for (const SignatureElement &element : entry_.signature(kind))
        addElement(element);

    Bytes info = runtimeInfo();
    out_.u32(info.size());
    out_.append(info);
    writeResources();
    if (interface_.validatorAtLeast(1)) {
      writeSignatures();
      writeDependencies();
    }
    return std::move(out_.bytes);
  }

private:
  Bytes runtimeInfo() {
    ByteWriter info;
    writeStageInfo(info);
    info.padTo(StageInfoSize);
    auto [least, most, preferred] = entry_.waveSize;
    info.u32(least, most ? most : least ? least : ~0U);
    if (interface_.validatorAtLeast(1))
      writeSignatureInfo(info);
    if (interface_.validatorAtLeast(6))
      info.words(hasThreads() ? entry_.threads : std::array{0U, 0U, 0U});
    if (interface_.validatorAtLeast(8))
      info.u32(names_.string(entry_.name));
    if (interface_.validatorAtLeast(10))
      info.u32(hasThreads() ? groupSharedSize(module_) : 0);
    return std::move(info.bytes);
  }

  bool hasThreads() const { return entry_.stage == Stage::Compute || entry_.stage >= Stage::Mesh; }

  void writeStageInfo(ByteWriter &info) const {
    using enum SemanticKind;
    bool writesPosition = has(entry_.outputs, {Position});
    const TessellationProperties &patch = entry_.tessellation;
    const GeometryProperties &geometry = entry_.geometry;
    switch (entry_.stage) {
    case Stage::Vertex: return info.u8(writesPosition);
    case Stage::Hull: return info.u32(patch.inputControlPoints, patch.outputControlPoints, patch.domain, patch.output);
    case Stage::Domain: return info.u32(patch.inputControlPoints, writesPosition, patch.domain);
    case Stage::Geometry:
      return info.u32(geometry.input, geometry.topology, std::max(geometry.streamMask, 1U), writesPosition);
    case Stage::Pixel:
      return info.u8(has(entry_.outputs, {Depth, DepthLessEqual, DepthGreaterEqual}), runsPerSample(entry_));
    case Stage::Mesh:
      info.u32(groupSharedSize(module_), 0, entry_.payloadSize);
      return info.u16(entry_.mesh.maxVertices, entry_.mesh.maxPrimitives);
    case Stage::Amplification: return info.u32(entry_.payloadSize);
    default: return;
    }
  }

  void writeSignatureInfo(ByteWriter &info) const {
    info.u8(entry_.stage, usesViewId_);
    if (entry_.stage == Stage::Geometry)
      info.u16(entry_.geometry.maxVertexCount);
    else
      info.u8(registerCount(entry_.patchConstants), entry_.mesh.topology);
    info.u8(entry_.inputs.size(), entry_.outputs.size(), entry_.patchConstants.size(), registerCount(entry_.inputs));
    for (unsigned stream = 0; stream < MaxStreams; ++stream)
      info.u8(registerCount(entry_.outputs, stream));
  }

  void writeResources() {
    bool hasKinds = interface_.validatorAtLeast(6);
    out_.u32(interface_.resources.size());
    if (!interface_.resources.empty())
      out_.u32(hasKinds ? 24 : 16);
    for (ResourceClass resourceClass : PartResourceOrder)
      for (const Resource *resource : interface_.resourcesOf(resourceClass)) {
        out_.u32(resourceTypeCode(resource->properties), resource->spaceNumber(), resource->lowerBound(),
                 resource->upperBound());
        if (hasKinds)
          out_.u32(resource->properties.kind, resource->hasAtomic64Use);
      }
  }

  void addElement(const SignatureElement &element) {
    bool isNamed = element.kind == SemanticKind::Arbitrary && !element.name.empty();
    size_t firstIndex = std::ranges::search(indices_, element.indices).begin() - indices_.begin();
    if (firstIndex == indices_.size())
      llvm::append_range(indices_, element.indices);
    constexpr unsigned HasRegister = 0x40;
    bool placed = element.hasRegister();
    elements_.u32(isNamed ? names_.string(element.name) : 0, firstIndex);
    elements_.u8(element.rows(), placed ? element.startRow : 0,
                 element.columns | (placed ? HasRegister | element.startColumn << 4 : 0), element.kind,
                 signatureComponentCode(element.component, interface_), element.interpolation,
                 element.stream << 4 | element.dynamicIndexMask, 0);
  }

  void writeSignatures() {
    names_.align();
    out_.u32(names_.size());
    out_.append(names_.bytes);
    out_.u32(indices_.size());
    out_.words(indices_);
    if (elements_.size())
      out_.u32(ElementSize);
    out_.append(elements_.bytes);
  }

  void writeDependencies() {
    std::vector<DependencyTable> tables = dependencyTables(entry_, usesViewId_);
    for (const DependencyTable &table : tables)
      out_.words(table.viewIdMask);
    for (DependencyTable &table : tables) {
      // Here inputs come in whole registers.
      table.inputMasks.resize(llvm::alignTo(table.inputCount, 4) * table.maskWords());
      out_.words(table.inputMasks);
    }
  }

  const Module &module_;
  const Interface &interface_;
  const EntryPoint &entry_;
  bool usesViewId_;
  ByteWriter out_, names_, elements_;
  std::vector<uint32_t> indices_;
};

} // namespace

Bytes featurePart(const Interface &interface) {
  uint64_t features = featuresOf(interface.flags);
  ByteWriter out;
  out.u32(features, features >> 32);
  return std::move(out.bytes);
}

Bytes pipelineStatePart(const Module &module, const Interface &interface) {
  return PipelineStateWriter(module, interface).write();
}

} // namespace dxkiln::dxil
