// Reads a pipeline's YAML. Keys that only Vulkan or a driver needs are accepted and ignored.
#include "execute/pipeline/buffer_yaml.h"
#include "support/error.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SourceMgr.h>

using namespace dxkiln;
using namespace dxkiln::execute;
using dxil::ResourceClass;
using dxil::Stage;
using llvm::StringRef;
using llvm::yaml::IO;

namespace {

/// A mapping whose keys mean nothing here.
struct Ignored {
  std::vector<std::string> keys;
};

/// A mapping whose keys belong to the structure around it.
struct Nested {
  llvm::function_ref<void()> mapKeys;
};

/// One of a list of words, taken as its position. A word that is left out keeps the default.
template <typename Value>
void mapChoice(IO &io, const char *key, Value &value, std::initializer_list<StringRef> words, bool required = false) {
  std::string word;
  required ? io.mapRequired(key, word) : io.mapOptional(key, word);
  if (word.empty() && !required)
    return;
  const StringRef *found = llvm::find(words, word);
  if (found != words.end() && !word.empty())
    value = Value(found - words.begin());
  else if (!io.error())
    io.setError(llvm::formatv("unknown {0} '{1}'", key, word));
}

} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(Ignored)
LLVM_YAML_IS_SEQUENCE_VECTOR(ShaderEntry)
LLVM_YAML_IS_SEQUENCE_VECTOR(NamedSampler)
LLVM_YAML_IS_SEQUENCE_VECTOR(Descriptor)
LLVM_YAML_IS_SEQUENCE_VECTOR(DescriptorSet)
LLVM_YAML_IS_SEQUENCE_VECTOR(RootArgument)
LLVM_YAML_IS_SEQUENCE_VECTOR(Check)
LLVM_YAML_IS_SEQUENCE_VECTOR(VertexAttribute)
LLVM_YAML_IS_SEQUENCE_VECTOR(TriangleGeometry)
LLVM_YAML_IS_SEQUENCE_VECTOR(BoxGeometry)
LLVM_YAML_IS_SEQUENCE_VECTOR(BottomLevel)
LLVM_YAML_IS_SEQUENCE_VECTOR(InstanceDescription)
LLVM_YAML_IS_SEQUENCE_VECTOR(std::vector<InstanceDescription>)
LLVM_YAML_IS_SEQUENCE_VECTOR(TopLevel)
LLVM_YAML_IS_SEQUENCE_VECTOR(HitGroup)
LLVM_YAML_IS_SEQUENCE_VECTOR(ShaderRecord)

template <> struct llvm::yaml::CustomMappingTraits<Ignored> {
  static void inputOne(IO &io, StringRef key, Ignored &ignored) {
    // Opening a key and closing it again counts as reading it.
    bool useDefault = false;
    void *saved = nullptr;
    if (io.preflightKey(ignored.keys.emplace_back(key).c_str(), true, false, useDefault, saved))
      io.postflightKey(saved);
  }
  static void output(IO &, Ignored &) {}
};

template <> struct llvm::yaml::MappingTraits<Nested> {
  static void mapping(IO &, Nested &nested) { nested.mapKeys(); }
};

namespace {

template <typename Value> void ignore(IO &io, const char *key) {
  Value value = {};
  io.mapOptional(key, value);
}

void mapNested(IO &io, const char *key, llvm::function_ref<void()> mapKeys) {
  Nested nested = {mapKeys};
  io.mapOptional(key, nested);
}

template <typename Element, size_t Size> void mapArray(IO &io, const char *key, std::array<Element, Size> &array) {
  std::vector<Element> elements;
  io.mapOptional(key, elements);
  if (elements.size() > Size || (Size > 3 && !elements.empty() && elements.size() != Size))
    return io.setError(llvm::formatv("{0} takes {1} numbers", key, Size));
  llvm::copy(elements, array.begin());
}

std::optional<DescriptorKind> descriptorKind(StringRef word) {
  if (word == "ConstantBuffer" || word == "Sampler")
    return DescriptorKind{word == "Sampler" ? ResourceClass::Sampler : ResourceClass::CBuffer};
  if (word == "AccelerationStructure")
    return DescriptorKind{ResourceClass::SRV, true};
  const ResourceClass resourceClass = word.consume_front("RW") ? ResourceClass::UAV : ResourceClass::SRV;
  if (!llvm::is_contained<StringRef>({"Buffer", "StructuredBuffer", "ByteAddressBuffer", "Texture1D", "Texture1DArray",
                                      "Texture2D", "Texture2DArray", "Texture2DMS", "Texture2DMSArray", "Texture3D",
                                      "TextureCube", "TextureCubeArray"},
                                     word))
    return std::nullopt;
  return DescriptorKind{resourceClass};
}

void mapNameAndKind(IO &io, Descriptor &descriptor) {
  std::string word;
  io.mapRequired("Name", descriptor.name);
  io.mapRequired("Kind", word);
  if (const std::optional<DescriptorKind> kind = descriptorKind(word))
    descriptor.kind = *kind;
  else if (!io.error())
    io.setError("unknown Kind '" + word + "'");
}

} // namespace

#define MAPPING(Type, value)                                                                                           \
  template <> struct llvm::yaml::MappingTraits<Type> {                                                                 \
    static void mapping(IO &io, Type &value);                                                                          \
  };                                                                                                                   \
  void llvm::yaml::MappingTraits<Type>::mapping(IO &io, Type &value)

MAPPING(ShaderEntry, shader) {
  mapChoice(io, "Stage", shader.stage,
            {"Pixel", "Vertex", "Geometry", "Hull", "Domain", "Compute", "", "RayGeneration", "Intersection", "AnyHit",
             "ClosestHit", "Miss", "Callable", "Mesh", "Amplification"},
            true);
  io.mapRequired("Entry", shader.entry);
  ignore<std::vector<Ignored>>(io, "SpecializationConstants");
}

MAPPING(NamedSampler, named) {
  Sampler &sampler = named.sampler;
  io.mapRequired("Name", named.name);
  mapChoice(io, "Kind", sampler.reduction, {"Sampler", "SamplerComparison"});
  mapChoice(io, "MinFilter", sampler.minFilter, {"Nearest", "Linear"});
  mapChoice(io, "MagFilter", sampler.magFilter, {"Nearest", "Linear"});
  mapChoice(io, "MipFilter", sampler.mipFilter, {"Nearest", "Linear"});
  mapChoice(io, "Address", sampler.address[0], {"Repeat", "Mirror", "Clamp", "Border", "MirrorOnce"});
  sampler.address.fill(sampler.address[0]);
  mapChoice(io, "ComparisonOp", sampler.comparison,
            {"Never", "Less", "Equal", "LessEqual", "Greater", "NotEqual", "GreaterEqual", "Always"});
  io.mapOptional("MinLOD", sampler.minLod);
  io.mapOptional("MaxLOD", sampler.maxLod);
  io.mapOptional("MipLODBias", sampler.lodBias);
}

MAPPING(Register, binding) {
  io.mapRequired("Register", binding.index);
  io.mapRequired("Space", binding.space);
}

MAPPING(Descriptor, descriptor) {
  mapNameAndKind(io, descriptor);
  io.mapOptional("DirectXBinding", descriptor.binding);
  io.mapOptional("HeapIndex", descriptor.heapIndex);
  io.mapOptional("HasCounter", descriptor.hasCounter);
  io.mapOptional("TilesMapped", descriptor.tilesMapped);
  ignore<bool>(io, "IsReserved");
  ignore<Ignored>(io, "VulkanBinding");
  if (!io.error() && descriptor.binding.has_value() == descriptor.heapIndex.has_value())
    io.setError("resource '" + descriptor.name + "' needs either a DirectXBinding or a HeapIndex");
}

MAPPING(DescriptorSet, set) { io.mapRequired("Resources", set.descriptors); }

MAPPING(RootArgument, argument) {
  mapChoice(io, "Kind", argument.kind, {"Constant", "DescriptorTable", "RootDescriptor"}, true);
  if (argument.kind == RootArgument::Kind::Constant) {
    io.mapRequired("Name", argument.descriptor.name);
    argument.descriptor.kind = {ResourceClass::CBuffer};
  } else if (argument.kind == RootArgument::Kind::RootDescriptor) {
    mapNested(io, "Resource", [&] { mapNameAndKind(io, argument.descriptor); });
  }
}

MAPPING(Check, check) {
  io.mapRequired("Result", check.name);
  mapChoice(io, "Rule", check.rule, {"BufferExact", "BufferFloatULP", "BufferFloatEpsilon"}, true);
  io.mapRequired("Actual", check.actual);
  io.mapRequired("Expected", check.expected);
  if (check.rule == Check::Rule::Exact)
    return;
  mapChoice(io, "DenormMode", check.denormals, {"Any", "Preserve", "FTZ"});
  if (check.rule == Check::Rule::FloatEpsilon)
    return io.mapRequired("Epsilon", check.epsilon);
  io.mapRequired("ULPT", check.ulps);
  io.mapOptional("ZeroTolerance", check.zeroTolerance);
}

MAPPING(VertexAttribute, attribute) {
  io.mapRequired("Name", attribute.name);
  io.mapRequired("Format", attribute.format);
  io.mapRequired("Channels", attribute.channels);
  io.mapRequired("Offset", attribute.offset);
  if (attribute.channels == 0 || attribute.channels > 4)
    io.setError("a vertex attribute has 1 to 4 channels");
}

MAPPING(DrawBindings, draw) {
  io.mapOptional("VertexBuffer", draw.vertexBuffer);
  io.mapOptional("VertexAttributes", draw.attributes);
  io.mapOptional("RenderTarget", draw.renderTarget);
  mapChoice(io, "Topology", draw.topology, {"PointList", "LineList", "TriangleList", "PatchList"});
  io.mapOptional("PatchControlPoints", draw.patchControlPoints);
  if (draw.topology == DrawBindings::Topology::PatchList &&
      (draw.patchControlPoints < 1 || draw.patchControlPoints > 32))
    io.setError("a PatchList needs 1 to 32 PatchControlPoints");
}

MAPPING(TriangleGeometry, geometry) {
  io.mapRequired("VertexBuffer", geometry.vertexBuffer);
  mapChoice(io, "VertexFormat", geometry.vertexChannels, {"", "", "RG32Float", "RGB32Float"});
  io.mapOptional("VertexStride", geometry.vertexStride);
  io.mapRequired("VertexCount", geometry.vertexCount);
  io.mapOptional("IndexBuffer", geometry.indexBuffer);
  mapChoice(io, "IndexFormat", geometry.indexSize, {"", "", "Uint16", "", "Uint32"});
  io.mapOptional("IndexCount", geometry.indexCount);
  io.mapOptional("Opaque", geometry.opaque);
  mapArray(io, "Transform", geometry.transform);
}

MAPPING(BoxGeometry, geometry) {
  io.mapRequired("AABBBuffer", geometry.buffer);
  io.mapRequired("AABBCount", geometry.count);
  io.mapOptional("AABBStride", geometry.stride);
  io.mapOptional("Opaque", geometry.opaque);
}

MAPPING(BottomLevel, level) {
  io.mapRequired("Name", level.name);
  io.mapOptional("Triangles", level.triangles);
  io.mapOptional("AABBs", level.boxes);
}

MAPPING(InstanceDescription, description) {
  io.mapRequired("BLAS", description.bottomLevel);
  mapArray(io, "Transform", description.instance.objectToWorld);
  io.mapOptional("InstanceID", description.instance.id);
  io.mapOptional("InstanceMask", description.mask);
  io.mapOptional("InstanceContributionToHitGroupIndex", description.instance.hitGroupOffset);
  std::vector<std::string> words;
  io.mapOptional("InstanceFlags", words);
  constexpr StringLiteral Flags[] = {"TriangleCullDisable", "TriangleFrontCounterclockwise", "ForceOpaque",
                                     "ForceNonOpaque"};
  for (const std::string &word : words) {
    if (!is_contained(Flags, word))
      return io.setError("unknown instance flag '" + word + "'");
    description.flags |= 1 << (find(Flags, word) - Flags);
  }
}

MAPPING(TopLevel, level) {
  uint32_t arraySize = 1;
  io.mapRequired("Name", level.name);
  io.mapOptional("ArraySize", arraySize);
  if (arraySize == 1)
    return io.mapRequired("Instances", level.instances.emplace_back());
  io.mapRequired("Instances", level.instances);
  if (level.instances.size() != arraySize)
    io.setError(formatv("TLAS '{0}' needs {1} lists of instances", level.name, arraySize));
}

MAPPING(HitGroup, group) {
  io.mapRequired("Name", group.name);
  ignore<std::string>(io, "Type");
  io.mapOptional("ClosestHit", group.closestHit);
  io.mapOptional("AnyHit", group.anyHit);
  io.mapOptional("Intersection", group.intersection);
}

MAPPING(ShaderRecord, record) { io.mapRequired("ShaderName", record.name); }

MAPPING(ShaderTable, table) {
  io.mapRequired("RayGen", table.rayGeneration);
  io.mapOptional("Miss", table.miss);
  io.mapOptional("HitGroup", table.hitGroups);
  io.mapOptional("Callable", table.callable);
}

MAPPING(Pipeline, pipeline) {
  io.mapRequired("Shaders", pipeline.shaders);
  io.mapRequired("Buffers", pipeline.buffers);
  io.mapOptional("Samplers", pipeline.samplers);
  io.mapOptional("DescriptorSets", pipeline.sets);
  io.mapOptional("Results", pipeline.checks);
  io.mapOptional("Bindings", pipeline.draw);
  io.mapOptional("HitGroups", pipeline.hitGroups);
  io.mapOptional("ShaderBindingTable", pipeline.shaderTable);
  ignore<std::vector<Ignored>>(io, "PushConstants");
  mapNested(io, "RuntimeSettings",
            [&] { mapNested(io, "DirectX", [&] { io.mapOptional("RootParameters", pipeline.rootArguments); }); });
  mapNested(io, "DispatchParameters", [&] {
    mapArray(io, "DispatchGroupCount", pipeline.dispatchSize);
    io.mapOptional("VertexCount", pipeline.vertexCount);
  });
  mapNested(io, "AccelerationStructures", [&] {
    io.mapOptional("BLAS", pipeline.bottomLevels);
    io.mapOptional("TLAS", pipeline.topLevels);
  });
  mapNested(io, "RayTracingPipelineConfig", [&] {
    io.mapOptional("MaxTraceRecursionDepth", pipeline.maxRayDepth);
    for (const char *key : {"MaxPayloadSizeInBytes", "MaxAttributeSizeInBytes", "PipelineFlags"})
      ignore<uint32_t>(io, key);
  });
}

namespace {

/// Finds the first name that the pipeline uses and does not define.
class NameChecker {
public:
  explicit NameChecker(const Pipeline &pipeline) : pipeline_(pipeline) {}

  std::string firstFault() {
    for (const DescriptorSet &set : pipeline_.sets)
      for (const Descriptor &descriptor : set.descriptors)
        check(descriptor);
    for (const RootArgument &argument : pipeline_.rootArguments)
      if (argument.kind != RootArgument::Kind::DescriptorTable)
        check(argument.descriptor);
    for (const Check &result : pipeline_.checks) {
      needBuffer(result.actual);
      needBuffer(result.expected);
    }
    allowBuffer(pipeline_.draw.vertexBuffer);
    allowBuffer(pipeline_.draw.renderTarget);
    checkScenes();
    return fault_;
  }

private:
  void check(const Descriptor &descriptor) {
    if (descriptor.kind.isScene)
      need(pipeline_.topLevels, descriptor.name, "TLAS");
    else if (descriptor.kind.resourceClass == ResourceClass::Sampler)
      need(pipeline_.samplers, descriptor.name, "sampler");
    else
      needBuffer(descriptor.name);
  }

  void checkScenes() {
    for (const BottomLevel &level : pipeline_.bottomLevels) {
      for (const TriangleGeometry &geometry : level.triangles) {
        needBuffer(geometry.vertexBuffer);
        allowBuffer(geometry.indexBuffer);
      }
      for (const BoxGeometry &geometry : level.boxes)
        needBuffer(geometry.buffer);
    }
    for (const TopLevel &level : pipeline_.topLevels)
      for (const std::vector<InstanceDescription> &instances : level.instances)
        for (const InstanceDescription &instance : instances)
          need(pipeline_.bottomLevels, instance.bottomLevel, "BLAS");
  }

  template <typename Items> void need(const Items &items, StringRef name, StringRef what) {
    if (fault_.empty() && !findNamed(items, name))
      fault_ = llvm::formatv("there is no {0} named '{1}'", what, name);
  }
  void needBuffer(StringRef name) { need(pipeline_.buffers, name, "buffer"); }
  void allowBuffer(StringRef name) {
    if (!name.empty())
      needBuffer(name);
  }

  const Pipeline &pipeline_;
  std::string fault_;
};

/// LLVM's reader recurses once for each level of nesting, without a limit of its own.
bool nestsTooDeeply(StringRef text) {
  constexpr int MaxDepth = 256;
  int brackets = 0;
  int marksOnLine = 0;
  for (const auto [index, letter] : llvm::enumerate(text)) {
    const bool opensBlock = StringRef("-?:").contains(letter) && text.substr(index + 1, 1).trim().empty();
    brackets = std::max(brackets + (letter == '[' || letter == '{') - (letter == ']' || letter == '}'), 0);
    marksOnLine = letter == '\n' || letter == ',' ? 0 : marksOnLine + opensBlock;
    if (brackets + marksOnLine > MaxDepth)
      return true;
  }
  return false;
}

void keepFirstError(const llvm::SMDiagnostic &diagnostic, void *context) {
  auto &first = *static_cast<std::optional<llvm::SMDiagnostic> *>(context);
  if (!first)
    first = diagnostic;
}

} // namespace

llvm::Expected<Pipeline> execute::readPipeline(llvm::MemoryBufferRef yaml) {
  const std::string file = yaml.getBufferIdentifier().str();
  if (nestsTooDeeply(yaml.getBuffer()))
    return inputError("the YAML nests too deeply", {file});
  Pipeline pipeline;
  MemoryAllowance allowance;
  std::optional<llvm::SMDiagnostic> error;
  llvm::yaml::Input input(yaml, &allowance, keepFirstError, &error);
  input >> pipeline;
  if (error)
    return inputError(error->getMessage(), {file, unsigned(error->getLineNo()), unsigned(error->getColumnNo() + 1)});
  if (input.error() || pipeline.shaders.empty())
    return inputError("the pipeline names no Shaders", {file});
  if (const std::string fault = NameChecker(pipeline).firstFault(); !fault.empty())
    return inputError(fault, {file});
  return pipeline;
}
