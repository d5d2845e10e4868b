// Reads a shader's interface from metadata. Whatever it returns is safe to use: every enumerator is one that exists,
// and every function is in the module. Whether the whole makes sense is for the validator to say.

#include "dxil/analysis/handles.h"
#include "dxil/analysis/layout.h"
#include "dxil/analysis/shader_flags.h"
#include "dxil/metadata/metadata.h"
#include "dxil/metadata/resource_types.h"
#include "dxil/metadata/tags.h"
#include "dxil/names.h"
#include "dxil/program.h"
#include "support/error.h"

#include <bit>

namespace dxkiln::dxil::metadata {
namespace {

/// Well above the 128 elements of 32 rows that a signature can hold. Shared nodes could otherwise cost squared time.
constexpr unsigned MaxElements = 255;
constexpr auto LastComponent = ComponentType::PackedU8x32;

SignatureElement readElement(View record, unsigned position) {
  SignatureElement element;
  if (record.withSize(11)[0].number() != position)
    record.fail("has a signature element whose ID is not its position");
  element.name = record[1].string();
  element.component = record[2].upTo(LastComponent);
  element.kind = record[3].upTo(SemanticKind::Invalid);
  element.interpolation = record[5].upTo(Interpolation::LinearNoPerspectiveSample);
  unsigned rows = record[6].upTo(MaxElements);
  element.columns = record[7].upTo(4U);
  if (rows == 0 || element.columns == 0 || record[4].size() != rows)
    record.fail("has a signature element whose rows, columns and semantic indices do not agree");
  else
    for (View index : record[4].items())
      element.indices.push_back(index.number());
  element.startRow = int(record[8].number());
  element.startColumn = int8_t(record[9].number()); // NOLINT(bugprone-signed-char-misuse): -1 is meant
  if (element.startRow < -1 || element.startRow > int(MaxElements) || element.startColumn < -1 ||
      element.startColumn + int(element.columns) > 4)
    record.fail("has a signature element outside the registers");
  record[10].forEachTag(ElementTag::UsageMask, [&](ElementTag tag, View value) {
    if (tag == ElementTag::Stream)
      element.stream = value.upTo(MaxStreams - 1);
    else if (tag != ElementTag::Symbol)
      (tag == ElementTag::UsageMask ? element.usageMask : element.dynamicIndexMask) = value.upTo(0xFU);
  });
  return element;
}

void readSignatures(View lists, EntryPoint &entry) {
  if (!lists)
    return;
  for (SignatureKind kind : SignatureKinds) {
    View list = lists.withSize(3)[unsigned(kind)];
    if (list.size() > MaxElements * MaxStreams)
      return list.fail("has a signature with too many elements");
    for (unsigned position = 0; position < list.size(); ++position)
      entry.signature(kind).push_back(readElement(list[position], position));
  }
}

NodeId readNodeId(View id) { return {id[0].string().str(), id[1].number()}; }

std::optional<unsigned> unlessNegative(View number) {
  return int(number.number()) < 0 ? std::nullopt : std::optional(number.number());
}

void readRecordLayout(View layout, NodePort &port) {
  layout.forEachTag(RecordTag::Alignment, [&](RecordTag tag, View value) {
    if (tag != RecordTag::DispatchGrid) {
      (tag == RecordTag::Size ? port.recordSize : port.recordAlignment) = value.number();
      return;
    }
    port.gridOffset = value[0].number();
    port.gridComponent = value[1].upTo(LastComponent);
    port.gridComponentCount = value[2].number();
  });
}

std::vector<NodePort> readPorts(View list) {
  std::vector<NodePort> ports;
  for (View record : list.items()) {
    NodePort &port = ports.emplace_back();
    record.forEachTag(PortTag::AllowSparseNodes, [&](PortTag tag, View value) {
      switch (tag) {
      case PortTag::Target: port.target = readNodeId(value); break;
      case PortTag::Flags: port.flags = value.number(); break;
      case PortTag::Record: readRecordLayout(value, port); break;
      case PortTag::MaxRecords: port.maxRecords = value.number(); break;
      case PortTag::MaxRecordsSharedWith: port.maxRecordsSharedWith = unlessNegative(value); break;
      case PortTag::ArraySize: port.arraySize = value.number(); break;
      case PortTag::AllowSparseNodes: port.allowSparseNodes = value.number(); break;
      }
    });
  }
  return ports;
}

void readNodeProperty(EntryTag tag, View value, NodeProperties &node) {
  switch (tag) {
  case EntryTag::NodeLaunch: node.launch = value.upTo(NodeLaunch::Thread); break;
  case EntryTag::NodeIsProgramEntry: node.isProgramEntry = value.number(); break;
  case EntryTag::NodeId: node.id = readNodeId(value); break;
  case EntryTag::NodeLocalRootArgumentsTableIndex: node.localRootArgumentsTableIndex = unlessNegative(value); break;
  case EntryTag::NodeSharesInputOf: node.sharesInputOf = readNodeId(value); break;
  case EntryTag::NodeDispatchGrid: node.dispatchGrid = value.triple(); break;
  case EntryTag::NodeMaxDispatchGrid: node.maxDispatchGrid = value.triple(); break;
  case EntryTag::NodeMaxRecursionDepth: node.maxRecursionDepth = value.number(); break;
  case EntryTag::NodeInputs: node.inputs = readPorts(value); break;
  case EntryTag::NodeOutputs: node.outputs = readPorts(value); break;
  default: break;
  }
}

void readViewTags(View tags, Resource &resource) {
  ResourceProperties &properties = resource.properties;
  bool isUav = properties.resourceClass == ResourceClass::UAV;
  tags.forEachTag(isUav ? ResourceTag::ReorderCoherent : ResourceTag::Stride, [&](ResourceTag tag, View value) {
    switch (tag) {
    case ResourceTag::Component: properties.component = value.upTo(LastComponent); break;
    case ResourceTag::Stride: properties.size = value.number(); break;
    case ResourceTag::FeedbackType: properties.feedbackType = value.number(); break;
    case ResourceTag::Atomic64Use: resource.hasAtomic64Use = value.number(); break;
    case ResourceTag::ReorderCoherent: properties.reorderCoherent = value.number(); break;
    }
  });
}

/// The fields that follow those which all classes have.
void readClassFields(View record, Resource &resource) {
  ResourceProperties &properties = resource.properties;
  switch (properties.resourceClass) {
  case ResourceClass::SRV:
    properties.kind = record.withSize(9)[6].upTo(ResourceKind::FeedbackTexture2DArray);
    properties.sampleCount = record[7].number();
    return readViewTags(record[8], resource);
  case ResourceClass::UAV:
    properties.kind = record.withSize(11)[6].upTo(ResourceKind::FeedbackTexture2DArray);
    properties.globallyCoherent = record[7].number();
    properties.hasCounter = record[8].number();
    properties.rasterizerOrdered = record[9].number();
    return readViewTags(record[10], resource);
  case ResourceClass::CBuffer:
    properties.kind = ResourceKind::CBuffer;
    properties.size = record.withSize(8)[6].number();
    return;
  case ResourceClass::Sampler:
    properties.kind = ResourceKind::Sampler;
    properties.comparisonSampler = record.withSize(8)[6].upTo(2U) == 1;
    return;
  }
}

Subobject readSubobject(View record) {
  Subobject subobject = {record[0].string().str(), record[1].upTo(SubobjectKind::RaytracingPipelineConfig1)};
  auto addName = [&](View name) { subobject.names.push_back(name.string().str()); };
  switch (subobject.kind) {
  case SubobjectKind::GlobalRootSignature:
  case SubobjectKind::LocalRootSignature: subobject.rootSignature = record[2].data<uint8_t>(); break;
  case SubobjectKind::SubobjectToExportsAssociation:
    addName(record[2]);
    llvm::for_each(record[3].items(), addName);
    break;
  case SubobjectKind::HitGroup:
    subobject.values[0] = record[2].number();
    for (unsigned position : {4, 5, 3})
      addName(record[position]);
    break;
  default: subobject.values = {record[2].number(), record.size() > 3 ? record[3].number() : 0};
  }
  return subobject;
}

class Reader {
public:
  explicit Reader(const Module &module) : module_(module), reading_{module} {}

  llvm::Expected<Interface> read() {
    readVersions();
    readEntryPoints();
    readPayloads();
    for (View record : named(Subobjects))
      interface_.subobjects.push_back(readSubobject(record));
    if (!reading_.fault.empty())
      return inputError("malformed metadata: " + reading_.fault);
    return std::move(interface_);
  }

private:
  std::vector<View> named(llvm::StringRef name) {
    reading_.subject = name;
    std::vector<View> views;
    for (MetadataId id : module_.namedMetadata(name))
      views.emplace_back(reading_, id);
    return views;
  }

  /// Null if there is none.
  View single(llvm::StringRef name) {
    std::vector<View> views = named(name);
    if (views.size() > 1)
      reading_.fail("has more than one node");
    return views.empty() ? View(reading_, {}) : views[0];
  }

  void readVersions() {
    View validator = single(ValidatorVersion);
    interface_.validator =
        validator ? Version{validator.withSize(2)[0].number(), validator[1].number()} : Version{1, 0};
    View model = single(ShaderModel);
    if (!model)
      return model.fail("is missing");
    std::optional<Stage> stage = stageOfProfilePrefix(model.withSize(3)[0].string());
    interface_.stage = stage.value_or(Stage::Compute);
    interface_.shaderModel = {model[1].number(), model[2].number()};
    if (!stage || interface_.shaderModel.major != 6)
      model.fail("names an unknown shader model");
  }

  void readEntryPoints() {
    TypeReader types(reading_);
    std::vector<View> records = named(EntryPoints);
    if (records.empty() || (records.size() > 1 && !interface_.isLibrary()))
      return reading_.fail(records.empty() ? "is missing" : "has several entries outside a library");
    for (const View &record : records) {
      if (!reading_.fault.empty())
        return;
      bool standsForModule = &record == records.data();
      EntryPoint entry = {.stage = interface_.stage};
      bool hasLaunch = false;
      record.withSize(5)[4].forEachTag(EntryTag::WaveSizeRange, [&](EntryTag tag, View value) {
        readProperty(tag, value, entry, standsForModule);
        hasLaunch |= tag == EntryTag::NodeLaunch && entry.node.launch != NodeLaunch::Undefined;
      });
      if (standsForModule && interface_.isLibrary())
        continue;
      if (entry.stage == Stage::Compute && hasLaunch)
        reading_.fail("gives a compute shader the launch of a node");
      readFunction(record[0], entry);
      entry.name = unmangledName(record[1].string());
      readSignatures(record[2], entry);
      interface_.entryPoints.push_back(std::move(entry));
    }
    readResources(records[0][3], types);
    if (interface_.isLibrary())
      return;
    if (View state = single(ViewIdState))
      interface_.entryPoints[0].dependencies = state.data<uint32_t>();
    if (View signature = single(RootSignature))
      interface_.entryPoints[0].rootSignature = signature.data<uint8_t>();
  }

  const Function *functionOf(View node) const {
    const auto *function = module_.find<Function>(node.value());
    if (!function || function->name.empty())
      node.fail("lacks a named function");
    return function;
  }

  void readFunction(View node, EntryPoint &entry) {
    const Function *function = functionOf(node);
    if (!function)
      return;
    entry.function = function->name;
    for (const Attribute &attribute : module_.attributes(function->attributes)) {
      entry.waveOpsIncludeHelperLanes |= attribute.key == HelperLanesAttribute;
      for (DenormalMode mode : {DenormalMode::Preserve, DenormalMode::FlushToZero})
        if (attribute.key == DenormalAttribute && attribute.text == nameOf(mode))
          interface_.denormals = mode;
    }
  }

  void readModuleFlags(uint64_t flags) {
    interface_.flags = flags;
    interface_.native16BitTypes = flags & shader_flag::Native16BitTypes;
    interface_.optimizationsDisabled = flags & shader_flag::OptimizationsDisabled;
    interface_.allResourcesBound = flags & shader_flag::AllResourcesBound;
    interface_.resourcesMayAlias = flags && !(flags & shader_flag::ResourcesMayNotAlias);
  }

  void readProperty(EntryTag tag, View value, EntryPoint &entry, bool standsForModule) {
    switch (tag) {
    case EntryTag::ShaderFlags:
      entry.earlyDepthStencil = value.wideNumber() & shader_flag::EarlyDepthStencil;
      return standsForModule ? readModuleFlags(value.wideNumber()) : void();
    case EntryTag::AutoBindingSpace:
      if (standsForModule)
        interface_.autoBindingSpace = value[0].number();
      break;
    case EntryTag::Stage:
      if (interface_.isLibrary())
        entry.stage = value.upTo(Stage::Node);
      break;
    case EntryTag::Threads: entry.threads = value.triple(); break;
    case EntryTag::WaveSize: entry.waveSize = {value.withSize(1)[0].number(), 0, 0}; break;
    case EntryTag::WaveSizeRange: entry.waveSize = value.triple(); break;
    case EntryTag::PayloadSize: entry.payloadSize = value.number(); break;
    case EntryTag::AttributeSize: entry.attributeSize = value.number(); break;
    case EntryTag::RootSignature: entry.rootSignature = value.data<uint8_t>(); break;
    case EntryTag::Geometry:
      entry.geometry = {.input = InputPrimitive(value.withSize(5)[0].upTo(0xFFU)),
                        .topology = value[3].upTo(PrimitiveTopology::TriangleStrip),
                        .maxVertexCount = value[1].number(),
                        .streamMask = value[2].number(),
                        .instanceCount = value[4].number()};
      break;
    case EntryTag::Domain:
      entry.tessellation.domain = value.withSize(2)[0].upTo(TessellatorDomain::Quad);
      entry.tessellation.inputControlPoints = value[1].number();
      break;
    case EntryTag::Hull: return readHullState(value.withSize(7), entry.tessellation);
    case EntryTag::Mesh:
      entry.threads = value.withSize(5)[0].triple();
      entry.mesh = {value[3].upTo(MeshTopology::Triangle), value[1].number(), value[2].number()};
      entry.payloadSize = value[4].number();
      break;
    case EntryTag::Amplification:
      entry.threads = value.withSize(2)[0].triple();
      entry.payloadSize = value[1].number();
      break;
    default: return readNodeProperty(tag, value, entry.node);
    }
  }

  void readHullState(View state, TessellationProperties &patch) const {
    if (const Function *function = functionOf(state[0]))
      patch.patchConstantFunction = function->name;
    patch.inputControlPoints = state[1].number();
    patch.outputControlPoints = state[2].number();
    patch.domain = state[3].upTo(TessellatorDomain::Quad);
    patch.partitioning = state[4].upTo(TessellatorPartitioning::FractionalEven);
    patch.output = state[5].upTo(TessellatorOutput::TriangleCounterclockwise);
    if (const auto *factor = module_.find<Constant>(state[6].value()); factor && factor->type == types::F32)
      patch.maxFactor = std::bit_cast<float>(uint32_t(factor->bits));
    else
      state.fail("lacks the largest tessellation factor");
  }

  void readResources(View lists, TypeReader &types) {
    if (!lists)
      return;
    reading_.subject = Resources;
    Layout layout(module_);
    for (auto [resourceClass, list] : llvm::enumerate(lists.withSize(4).items()))
      for (unsigned id = 0; id < list.size() && reading_.fault.empty(); ++id) {
        if (list[id][0].number() != id)
          return list.fail("has a resource whose ID is not its position");
        readResource(list[id], ResourceClass(resourceClass), types, layout);
      }
  }

  void readResource(View record, ResourceClass resourceClass, TypeReader &types, const Layout &layout) {
    Resource &resource = interface_.resources.emplace_back();
    resource.properties.resourceClass = resourceClass;
    resource.name = record[2].string();

    if (unsigned first = record[4].number(); first != ~0U || !interface_.isLibrary())
      resource.firstRegister = first;
    if (unsigned space = record[3].number(); space != ~0U || resource.firstRegister)
      resource.space = space;
    resource.count = record[5].number();
    readClassFields(record, resource);

    Value symbol = record[1].value();
    if (const auto *global = module_.find<Global>(underlyingObject(module_, symbol)))
      resource.symbol = global->name;
    const Type &pointer = module_[module_.typeOf(symbol)];
    if (pointer.kind != TypeKind::Pointer)
      return record.fail("has a resource whose symbol is not a pointer");
    types.read(pointer.element, resource);
    if (resource.properties.kind == ResourceKind::StructuredBuffer && resource.contents &&
        resource.contents->shape == DataType::Shape::Struct)
      resource.properties.alignmentLog2 = std::countr_zero(layout.alignmentOf(pointer.element));
  }

  void readPayloads() {
    for (View list : named(PayloadAnnotations)) {
      list[0].upTo(AnnotationTag::Structs);
      for (unsigned position = 1; position < list.size() && reading_.fault.empty(); position += 2) {
        PayloadAccess &payload = interface_.payloads.emplace_back();
        payload.typeName = module_[module_.typeOf(list[position].value())].name;
        for (View field : list[position + 1].items())
          payload.fields.push_back(field[1].number());
      }
    }
  }

  const Module &module_;
  Reading reading_;
  Interface interface_;
};

} // namespace
} // namespace dxkiln::dxil::metadata

llvm::Expected<dxkiln::dxil::Interface> dxkiln::dxil::readInterface(const Module &module) {
  return metadata::Reader(module).read();
}
