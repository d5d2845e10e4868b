// Writes versions, resources and entry points as metadata.

#include "dxil/metadata/metadata.h"

#include "dxil/analysis/shader_flags.h"
#include "dxil/metadata/resource_types.h"
#include "dxil/metadata/tags.h"
#include "dxil/names.h"
#include "dxil/program.h"
#include "dxil/type_copier.h"

namespace dxkiln::dxil::metadata {
namespace {

bool isSet(const std::array<unsigned, 3> &numbers) { return numbers[0] || numbers[1] || numbers[2]; }

class Writer : Builder {
public:
  Writer(Module &module, const Interface &interface, bool reflection)
      : Builder(module), interface_(interface), reflection_(reflection), types_(module, reflection) {}

  void write() {
    Version model = interface_.shaderModel;
    set("llvm.ident", tuple(llvm::StringRef("dxkiln")));
    set(DxilVersion, tuple(1U, dxilVersionOf(model).minor));
    set(ValidatorVersion, tuple(interface_.validator.major, interface_.validator.minor));
    set(ShaderModel, tuple(profilePrefix(interface_.stage), model.major, model.minor));
    MetadataId resources = resourceLists();
    set(Resources, resources);
    set(TypeAnnotations, types_.annotations());
    interface_.isLibrary() ? writeLibrary(resources) : writeShader(interface_.entryPoints.front(), resources);
  }

private:
  void set(llvm::StringRef name, MetadataId node) {
    module.setNamedMetadata(name, node ? llvm::ArrayRef(node) : llvm::ArrayRef<MetadataId>());
  }

  Value function(llvm::StringRef name) const { return module.findFunction(name); }

  void writeShader(const EntryPoint &entry, MetadataId resources) {
    if (interface_.validatorAtLeast(1) && llvm::any_of(entry.dependencies, std::identity()))
      set(ViewIdState, data(types::I32, entry.dependencies));
    TagList<EntryTag> tags = moduleProperties();
    addStageProperties(tags, entry);
    set(EntryPoints, tuple(function(entry.function), entry.name, signatures(entry), resources, tags.finish()));
  }

  /// The first entry point of a library stands for the whole.
  void writeLibrary(MetadataId resources) {
    writePayloads();
    TagList<EntryTag> whole = moduleProperties();
    if (interface_.autoBindingSpace && interface_.shaderModel >= Version{6, 3})
      whole.add(EntryTag::AutoBindingSpace, tuple(*interface_.autoBindingSpace));
    std::vector<MetadataId> nodes = {tuple(Value(), llvm::StringRef(), MetadataId(), resources, whole.finish())};

    for (const EntryPoint &entry : interface_.entryPoints) {
      TagList<EntryTag> tags(*this);
      tags.addIf(entry.earlyDepthStencil, EntryTag::ShaderFlags, module.i64(shader_flag::EarlyDepthStencil));
      tags.add(EntryTag::Stage, entry.stage);
      addStageProperties(tags, entry);
      if (!entry.rootSignature.empty() && interface_.shaderModel >= Version{6, 7})
        tags.add(EntryTag::RootSignature, data(types::I8, entry.rootSignature));
      nodes.push_back(tuple(function(entry.function), entry.function, signatures(entry), MetadataId(), tags.finish()));
    }
    module.setNamedMetadata(EntryPoints, nodes);
  }

  void writePayloads() {
    llvm::SmallVector<MetadataId> nodes = {node(AnnotationTag::Structs)};
    for (const PayloadAccess &payload : interface_.payloads) {
      TypeId type = module.findStruct(payload.typeName);
      if (!type || payload.fields.empty() || module[type].members.size() != payload.fields.size())
        continue;
      nodes.push_back(node(module.undef(type)));
      nodes.push_back(list(payload.fields, [&](uint32_t access) { return tuple(PayloadTag::Access, access); }));
    }
    if (nodes.size() > 1 && interface_.shaderModel >= Version{6, 6})
      set(PayloadAnnotations, module.metadataTuple(nodes));
  }

  MetadataId resourceLists() {
    if (interface_.resources.empty())
      return {};
    auto ofClass = [&](ResourceClass resourceClass) {
      unsigned id = 0;
      return list(interface_.resourcesOf(resourceClass),
                  [&](const Resource *resource) { return record(*resource, id++); });
    };
    return module.metadataTuple({ofClass(ResourceClass::SRV), ofClass(ResourceClass::UAV),
                                 ofClass(ResourceClass::CBuffer), ofClass(ResourceClass::Sampler)});
  }

  Value symbolOf(const Resource &resource) {
    TypeId pointer = module.pointerType(types_.typeOf(resource));
    GlobalId global = interface_.isLibrary() ? module.findGlobal(resource.symbolName()) : GlobalId();
    if (!global)
      return module.undef(pointer);
    bool holdsHandles = interface_.shaderModel >= Version{6, 6} && module[global].type != pointer;
    return holdsHandles ? module.expression(InstructionKind::BitCast, pointer, {global}) : Value(global);
  }

  MetadataId record(const Resource &resource, unsigned id) {
    const ResourceProperties &properties = resource.properties;
    llvm::StringRef name = reflection_ || interface_.isLibrary() ? llvm::StringRef(resource.name) : "";
    auto with = [&](const auto &...fields) {
      return tuple(id, symbolOf(resource), name, resource.spaceNumber(), resource.lowerBound(), resource.count,
                   fields...);
    };
    switch (properties.resourceClass) {
    case ResourceClass::SRV: return with(properties.kind, properties.sampleCount, viewTags(resource));
    case ResourceClass::UAV:
      return with(properties.kind, properties.globallyCoherent, properties.hasCounter, properties.rasterizerOrdered,
                  viewTags(resource));
    case ResourceClass::CBuffer: return with(properties.size, MetadataId());
    case ResourceClass::Sampler: break;
    }
    return with(unsigned(properties.comparisonSampler), MetadataId());
  }

  MetadataId viewTags(const Resource &resource) {
    const ResourceProperties &properties = resource.properties;
    ResourceKind kind = properties.kind;
    TagList<ResourceTag> tags(*this);
    tags.addIf(isTyped(kind), ResourceTag::Component, properties.component);
    tags.addIf(kind == ResourceKind::TBuffer, ResourceTag::Component, ComponentType::U32);
    tags.addIf(kind == ResourceKind::AccelerationStructure, ResourceTag::Component, ComponentType::I32);
    tags.addIf(kind == ResourceKind::StructuredBuffer, ResourceTag::Stride, properties.size);
    tags.addIf(isFeedback(kind), ResourceTag::FeedbackType, properties.feedbackType);
    tags.addIf(resource.hasAtomic64Use && interface_.validatorAtLeast(6), ResourceTag::Atomic64Use, 1U);
    tags.addIf(properties.reorderCoherent && interface_.validatorAtLeast(9), ResourceTag::ReorderCoherent, true);
    return tags.finish();
  }

  MetadataId signatures(const EntryPoint &entry) {
    auto elements = [&](const Signature &signature) {
      unsigned id = 0;
      return list(signature, [&](const SignatureElement &element) { return record(element, id++); });
    };
    MetadataId lists[] = {elements(entry.inputs), elements(entry.outputs), elements(entry.patchConstants)};
    return lists[0] || lists[1] || lists[2] ? module.metadataTuple(lists) : MetadataId();
  }

  MetadataId record(const SignatureElement &element, unsigned id) {
    TagList<ElementTag> tags(*this);
    tags.addIf(element.stream, ElementTag::Stream, element.stream);
    tags.addIf(element.dynamicIndexMask, ElementTag::DynamicIndexMask, unsigned(element.dynamicIndexMask));
    tags.addIf(element.usageMask && interface_.validatorAtLeast(5), ElementTag::UsageMask, unsigned(element.usageMask));
    auto byte = [&](auto number) { return module.i8(uint8_t(number)); };
    return tuple(id, element.name, byte(element.component), byte(element.kind), list(element.indices, std::identity()),
                 byte(element.interpolation), element.rows(), byte(element.columns), unsigned(element.startRow),
                 byte(element.startColumn), tags.finish());
  }

  TagList<EntryTag> moduleProperties() {
    TagList<EntryTag> tags(*this);
    tags.addIf(interface_.flags, EntryTag::ShaderFlags, module.i64(interface_.flags));
    return tags;
  }

  void addStageProperties(TagList<EntryTag> &tags, const EntryPoint &entry) {
    const GeometryProperties &geometry = entry.geometry;
    const TessellationProperties &patch = entry.tessellation;
    const MeshProperties &mesh = entry.mesh;
    switch (entry.stage) {
    case Stage::Node: addNodeProperties(tags, entry.node); [[fallthrough]];
    case Stage::Compute: tags.add(EntryTag::Threads, entry.threads); return addWaveSize(tags, entry.waveSize);
    case Stage::Geometry:
      return tags.add(EntryTag::Geometry, tuple(geometry.input, geometry.maxVertexCount, geometry.streamMask,
                                                geometry.topology, geometry.instanceCount));
    case Stage::Domain: return tags.add(EntryTag::Domain, tuple(patch.domain, patch.inputControlPoints));
    case Stage::Hull:
      return tags.add(EntryTag::Hull,
                      tuple(function(patch.patchConstantFunction), patch.inputControlPoints, patch.outputControlPoints,
                            patch.domain, patch.partitioning, patch.output, module.f32(patch.maxFactor)));
    case Stage::Mesh:
      return tags.add(EntryTag::Mesh,
                      tuple(entry.threads, mesh.maxVertices, mesh.maxPrimitives, mesh.topology, entry.payloadSize));
    case Stage::Amplification: return tags.add(EntryTag::Amplification, tuple(entry.threads, entry.payloadSize));
    case Stage::AnyHit:
    case Stage::ClosestHit:
      tags.add(EntryTag::PayloadSize, entry.payloadSize);
      return tags.add(EntryTag::AttributeSize, entry.attributeSize);
    case Stage::Miss:
    case Stage::Callable: return tags.add(EntryTag::PayloadSize, entry.payloadSize);
    default: return;
    }
  }

  void addWaveSize(TagList<EntryTag> &tags, const std::array<unsigned, 3> &sizes) {
    if (sizes[0] && interface_.shaderModel >= Version{6, 8})
      tags.add(EntryTag::WaveSizeRange, sizes);
    else if (sizes[0])
      tags.add(EntryTag::WaveSize, tuple(sizes[0]));
  }

  void addNodeProperties(TagList<EntryTag> &tags, const NodeProperties &properties) {
    auto addId = [&](EntryTag tag, const NodeId &id) { tags.addIf(!id.name.empty(), tag, tuple(id.name, id.index)); };
    auto addPorts = [&](EntryTag tag, llvm::ArrayRef<NodePort> ports) {
      tags.addIf(!ports.empty(), tag, list(ports, [&](const NodePort &port) { return record(port); }));
    };
    tags.add(EntryTag::NodeLaunch, properties.launch);
    tags.addIf(properties.isProgramEntry, EntryTag::NodeIsProgramEntry, true);
    addId(EntryTag::NodeId, properties.id);
    tags.add(EntryTag::NodeLocalRootArgumentsTableIndex, properties.localRootArgumentsTableIndex.value_or(~0U));
    addId(EntryTag::NodeSharesInputOf, properties.sharesInputOf);
    tags.addIf(isSet(properties.dispatchGrid), EntryTag::NodeDispatchGrid, properties.dispatchGrid);
    tags.addIf(isSet(properties.maxDispatchGrid), EntryTag::NodeMaxDispatchGrid, properties.maxDispatchGrid);
    tags.addIf(properties.maxRecursionDepth, EntryTag::NodeMaxRecursionDepth, properties.maxRecursionDepth);
    addPorts(EntryTag::NodeInputs, properties.inputs);
    addPorts(EntryTag::NodeOutputs, properties.outputs);
  }

  MetadataId record(const NodePort &port) {
    TagList<RecordTag> layout(*this);
    layout.add(RecordTag::Size, port.recordSize);
    layout.addIf(port.gridComponentCount, RecordTag::DispatchGrid,
                 tuple(port.gridOffset, port.gridComponent, port.gridComponentCount));
    layout.addIf(port.recordAlignment, RecordTag::Alignment, port.recordAlignment);

    TagList<PortTag> tags(*this);
    tags.add(PortTag::Flags, port.flags);
    tags.addIf(port.recordSize, PortTag::Record, layout.finish());
    tags.addIf(port.maxRecords || (port.flags & NodePort::Output), PortTag::MaxRecords, port.maxRecords);
    tags.addIf(port.arraySize, PortTag::ArraySize, port.arraySize);
    if (port.maxRecordsSharedWith)
      tags.add(PortTag::MaxRecordsSharedWith, *port.maxRecordsSharedWith);
    tags.addIf(port.allowSparseNodes, PortTag::AllowSparseNodes, true);
    tags.addIf(!port.target.name.empty(), PortTag::Target, tuple(port.target.name, port.target.index));
    return tags.finish();
  }

  const Interface &interface_;
  bool reflection_;
  TypeWriter types_;
};

} // namespace

void writeInterface(Module &module, const Interface &interface, bool reflection) {
  Writer(module, interface, reflection).write();
}

Module reflectionModule(const Module &module, const Interface &interface) {
  Module result;
  result.native16BitTypes = module.native16BitTypes;
  // Resources take their struct names before the code's own types can.
  if (interface.isLibrary()) {
    TypeWriter types(result, /*annotate=*/true);
    for (const Resource &resource : interface.resources)
      result.addGlobal({.name = resource.symbolName(), .valueType = types.typeOf(resource), .isConstant = true});
  }
  TypeCopier copier(module, result);
  for (FunctionId id : module.all<Function>())
    if (const Function &function = module[id]; !function.isDeclaration())
      result.addFunction(function.name, copier.copy(function.type));
  writeInterface(result, interface, /*reflection=*/true);
  // Version 0.0 tells readers to expect every annotation, whatever the shader model.
  result.setNamedMetadata(ValidatorVersion, Builder(result).tuple(0U, 0U));
  writeCounters(result, module);
  return result;
}

llvm::StringRef unmangledName(llvm::StringRef symbol) {
  return symbol.consume_front("\1?") ? symbol.split('@').first : symbol;
}

} // namespace dxkiln::dxil::metadata

namespace dxkiln::dxil {

GlobalId addResourceSymbol(Module &module, const Interface &interface, const Resource &resource) {
  TypeId type = interface.shaderModel >= Version{6, 6}
                    ? metadata::wrapInDimensions(module, resource, module.operandType(OperandType::Handle))
                    : metadata::TypeWriter(module, /*annotate=*/false).typeOf(resource);
  return module.addGlobal({.name = resource.symbolName(), .valueType = type, .isConstant = true, .alignment = 4});
}

} // namespace dxkiln::dxil
