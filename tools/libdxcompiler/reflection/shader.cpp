// The reflection of a shader: its signatures, its stage's properties and its instruction counts.
#include "reflection.h"
#include "resources.h"

#include "dxil/analysis/shader_flags.h"
#include "dxil/metadata/tags.h"
#include "dxil/metadata/view.h"
#include "dxil/parts/parts.h"

#include <llvm/Support/StringSaver.h>

namespace dxkiln::dxc {
namespace {

using namespace dxil;

/// Direct3D's `D3D_REGISTER_COMPONENT_TYPE`, in which every component has 32 bits.
uint32_t componentCode(ComponentType component) {
  using enum ComponentType;
  if (component == I1 || component == U16 || component == U32)
    return 1;
  return component == I16 || component == I32 ? 2 : component == F16 || component == F32 ? 3 : 0;
}

/// The first node of that name, or null.
metadata::View firstNode(metadata::Reading &reading, llvm::StringRef name) {
  const auto nodes = reading.module.namedMetadata(name);
  return {reading, nodes.empty() ? MetadataId() : nodes.front()};
}

void describeCounts(metadata::View counters, ShaderDescription &description) {
  llvm::StringMap<uint32_t> counts;
  for (unsigned position = 0; position + 1 < counters.size(); position += 2)
    counts[counters[position].string()] = counters[position + 1].number();
  description.instructions = {
      .all = counts["insts"],
      .temporaryArrayBytes = counts["array_local_bytes"] + counts["array_static_bytes"] + counts["array_tgsm_bytes"],
      .textureNormal = counts["tex_norm"],
      .textureLoad = counts["tex_load"],
      .textureCompare = counts["tex_cmp"],
      .textureBias = counts["tex_bias"],
      .textureGradient = counts["tex_grad"],
      .floats = counts["floats"],
      .ints = counts["ints"],
      .uints = counts["uints"],
      .dynamicBranches = counts["branches"],
      .arrayAccesses = counts["array_local_ldst"] + counts["array_static_ldst"] + counts["array_tgsm_ldst"]};
  description.cuts = counts["gs_cut"];
  description.emits = counts["gs_emit"];
  description.barriers = counts["barrier"];
  description.atomics = counts["atomic"];
  description.textureStores = counts["tex_store"];
}

void describeStage(const EntryPoint &entry, ShaderDescription &description) {
  const TessellationProperties &patch = entry.tessellation;
  if (entry.stage == Stage::Geometry) {
    description.inputPrimitive = uint32_t(entry.geometry.input);
    description.outputTopology = uint32_t(entry.geometry.topology);
    description.maxOutputVertices = entry.geometry.maxVertexCount;
    description.geometryInstances = entry.geometry.instanceCount;
  } else if (entry.stage == Stage::Hull) {
    description.inputPrimitive = uint32_t(InputPrimitive::ControlPointPatch1) + patch.inputControlPoints - 1;
    description.controlPoints = patch.outputControlPoints;
    description.tessellatorOutput = uint32_t(patch.output);
    description.partitioning = uint32_t(patch.partitioning);
  } else if (entry.stage == Stage::Domain) {
    description.controlPoints = patch.inputControlPoints;
  }
  description.domain = uint32_t(patch.domain);
}

class ShaderReflection final : public Object<ShaderReflection, ID3D12ShaderReflection> {
public:
  ShaderReflection(const Module &module, Interface interface)
      : resources_(std::move(interface)), entry_(resources_.interface.entryPoints.front()),
        inputs_(describeSignature(SignatureKind::Input)), outputs_(describeSignature(SignatureKind::Output)),
        patchConstants_(describeSignature(SignatureKind::PatchConstant)) {
    description_.version = versionCode(entry_.stage, resources_.interface.shaderModel);
    description_.buffers = resources_.buffers.size();
    description_.bindings = resources_.bindings.size();
    description_.inputs = inputs_.size();
    description_.outputs = outputs_.size();
    description_.patchConstants = patchConstants_.size();
    describeStage(entry_, description_);
    metadata::Reading reading = {module};
    describeCounts(firstNode(reading, metadata::Counters), description_);
    if (const metadata::View creator = firstNode(reading, "llvm.ident"))
      description_.creator = strings_.save(creator[0].string()).data();
  }

  Status GetDesc(ShaderDescription *description) override { return give(description_, description); }

  TypedBuffer *GetConstantBufferByIndex(uint32_t index) override { return resources_.buffer(index); }
  TypedBuffer *GetConstantBufferByName(const char *name) override { return resources_.buffer(name); }
  ID3D12ShaderReflectionVariable *GetVariableByName(const char *name) override { return resources_.variable(name); }
  Status GetResourceBindingDesc(uint32_t index, BindingDescription *description) override {
    return resources_.binding(index, description);
  }
  Status GetResourceBindingDescByName(const char *name, BindingDescription *description) override {
    return resources_.binding(name, description);
  }

  Status GetInputParameterDesc(uint32_t index, ParameterDescription *description) override {
    return giveParameter(inputs_, index, description);
  }
  Status GetOutputParameterDesc(uint32_t index, ParameterDescription *description) override {
    return giveParameter(outputs_, index, description);
  }
  Status GetPatchConstantParameterDesc(uint32_t index, ParameterDescription *description) override {
    return giveParameter(patchConstants_, index, description);
  }

  uint32_t GetGSInputPrimitive() override { return uint32_t(entry_.geometry.input); }

  Status GetMinFeatureLevel(uint32_t *level) override {
    constexpr uint32_t FeatureLevel12 = 0xc000;
    return give(FeatureLevel12, level);
  }

  uint32_t GetThreadGroupSize(uint32_t *x, uint32_t *y, uint32_t *z) override {
    give(entry_.threads[0], x);
    give(entry_.threads[1], y);
    give(entry_.threads[2], z);
    return entry_.threads[0] * entry_.threads[1] * entry_.threads[2];
  }

  uint64_t GetRequiresFlags() override {
    const uint64_t flags = resources_.interface.flags;
    return requirementFlags(featuresOf(flags), flags & shader_flag::EarlyDepthStencil);
  }

  // These belong to older shader models, and DXC answers none of them.
  uint32_t GetMovInstructionCount() override { return 0; }
  uint32_t GetMovcInstructionCount() override { return 0; }
  uint32_t GetConversionInstructionCount() override { return 0; }
  uint32_t GetBitwiseInstructionCount() override { return 0; }
  uint32_t IsSampleFrequencyShader() override { return 0; }
  uint32_t GetNumInterfaceSlots() override { return 0; }

private:
  using Parameters = std::vector<ParameterDescription>;

  static Status giveParameter(const Parameters &parameters, uint32_t index, ParameterDescription *description) {
    return index < parameters.size() ? give(parameters[index], description) : Status::InvalidArgument;
  }

  /// One for each row of each element.
  Parameters describeSignature(SignatureKind kind) {
    // DXC counts patch constants as outputs, even those that a domain shader reads.
    const bool isInput = kind == SignatureKind::Input;
    Parameters parameters;
    for (const SignatureElement &element : entry_.signature(kind)) {
      const unsigned firstColumn = std::clamp(element.startColumn, 0, 3);
      const uint8_t mask = ((1U << std::min(element.columns, 4U)) - 1) << firstColumn;
      const uint8_t used = resources_.interface.validatorAtLeast(5) ? element.usageMask << firstColumn : mask;
      const bool isArbitrary = element.kind == SemanticKind::Arbitrary;
      const char *semantic =
          isArbitrary ? element.name.c_str() : strings_.save(llvm::StringRef(element.name).upper()).data();
      // DXC reports both factors of a line as the second.
      const uint32_t systemValue = systemValueCode(element.kind, entry_.tessellation.domain, /*row=*/1);
      for (auto [row, index] : llvm::enumerate(element.indices))
        parameters.push_back({semantic, index, uint32_t(element.startRow + row), systemValue,
                              componentCode(element.component), mask, uint8_t(isInput ? used : ~used & 0xF),
                              element.stream, precisionCode(element.component)});
    }
    return parameters;
  }

  ResourceTable resources_;
  const EntryPoint &entry_;
  llvm::BumpPtrAllocator memory_;
  llvm::StringSaver strings_{memory_};
  Parameters inputs_, outputs_, patchConstants_;
  ShaderDescription description_ = {};
};

} // namespace

Ref<IUnknown> reflectShader(const Module &module, Interface interface) {
  return ShaderReflection::create(module, std::move(interface));
}

} // namespace dxkiln::dxc
