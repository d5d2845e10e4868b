// Derives requirements from the final code. Microsoft's validator derives them again and accepts no difference, so
// where its rules overlook something, these do too, and say so.

#include "dxil/analysis/shader_flags.h"

#include "dxil/analysis/handles.h"

#include <llvm/Support/Format.h>

namespace dxkiln::dxil {
namespace {

struct FlagRow {
  int featureBit;
  int flagBit;
  FeatureText text;
};

constexpr FlagRow FlagRows[] = {
#define SHADER_FEATURE_FLAG(featureBit, flagBit, name, description) {featureBit, flagBit, {#name, description}},
#define DXIL_MODULE_FLAG(flagBit, name, description) {-1, flagBit, {#name, description}},
#include <llvm/BinaryFormat/DXContainerConstants.def>
};

constexpr uint64_t bit(int position) { return position < 0 ? 0 : 1ULL << position; }

constexpr uint64_t KnownFeatures = (feature::ExtendedCommandInfo << 1) - 1;
constexpr uint64_t LowPrecisionFeatures = feature::MinimumPrecision | feature::NativeLowPrecision;
constexpr uint16_t GroupStages = stageBit(Stage::Compute) | stageBit(Stage::Mesh) | stageBit(Stage::Amplification);

uint64_t flagsOf(const Requirements &requirements, const Interface &interface) {
  uint64_t flags = 0;
  for (const FlagRow &row : FlagRows)
    if (requirements.features & KnownFeatures & bit(row.featureBit))
      flags |= bit(row.flagBit);
  auto add = [&](bool condition, uint64_t flag) { flags |= condition ? flag : 0; };
  add(requirements.features & LowPrecisionFeatures, shader_flag::LowPrecision);
  add(interface.native16BitTypes, shader_flag::Native16BitTypes);
  add(interface.optimizationsDisabled, shader_flag::OptimizationsDisabled);
  add(interface.allResourcesBound, shader_flag::AllResourcesBound);
  add(requirements.usesUavs && interface.shaderModel >= Version{6, 7} && !interface.resourcesMayAlias,
      shader_flag::ResourcesMayNotAlias);
  return flags;
}

/// Finds what one function's own instructions require.
class CodeScanner {
public:
  CodeScanner(const Module &module, const Interface &interface, std::vector<bool> &hasAtomic64Use)
      : module_(module), interface_(interface), handles_(module, interface), hasAtomic64Use_(hasAtomic64Use) {}

  Requirements scan(const Function &function, std::vector<FunctionId> &callees) {
    found_ = {};
    for (InstructionId id : function.instructions) {
      const Instruction &instruction = module_[id];
      // This keeps the 64-bit size of a lifetime marker from requiring 64-bit integers.
      if (instruction.callee && !module_[instruction.callee].isOperation) {
        if (!module_[instruction.callee].isDeclaration())
          callees.push_back(instruction.callee);
        continue;
      }
      uint32_t scalars = scanTypes(instruction);
      if (instruction.opcode != Opcode::None)
        scanOperation(id, scalars);
    }
    return found_;
  }

private:
  static constexpr uint32_t bitOf(TypeId scalar) { return 1U << scalar.index; }
  void require(bool condition, uint64_t features) { found_.features |= condition ? features : 0; }
  unsigned constantOr(Value value, unsigned otherwise) const { return module_.integerValue(value).value_or(otherwise); }

  uint32_t noteType(TypeId type) {
    if (type <= types::F64)
      return bitOf(type);
    require(module_[type].addressSpace == GroupSharedAddressSpace, function_feature::ThreadGroup);
    return 0;
  }

  /// Returns a bit for each scalar type of the result and operands. The elements of vectors do not count.
  uint32_t scanTypes(const Instruction &instruction) {
    using enum InstructionKind;
    uint32_t scalars = noteType(instruction.type);
    InstructionKind kind = instruction.kind;
    if (kind == ExtractElement || kind == InsertElement)
      return 0;
    for (Value operand : instruction.operands)
      scalars |= noteType(module_.typeOf(operand));
    if (scalars & bitOf(types::F64)) {
      bool isExtension = kind == FDiv || (kind >= FPToUI && kind <= SIToFP) || instruction.opcode == Opcode::Fma;
      found_.features |= feature::Doubles;
      require(isExtension, feature::DoubleExtensions);
    }
    if (scalars & bitOf(types::I64)) {
      found_.features |= feature::Int64Ops;
      require(kind == AtomicRMW || kind == CmpXchg, feature::AtomicInt64OnGroupShared);
    }
    require(scalars & (bitOf(types::I16) | bitOf(types::F16)),
            interface_.native16BitTypes ? feature::NativeLowPrecision : feature::MinimumPrecision);
    return scalars;
  }

  void scanOperation(InstructionId id, uint32_t scalars) {
    const Instruction &call = module_[id];
    const Operation &row = operation(call.opcode);
    // `scanTypes` has judged `Fma`, because vectors of doubles do not count.
    found_.features |= row.features & ~feature::DoubleExtensions;
    require(row.has(trait::Gradient) && !row.has(trait::Feedback), function_feature::Derivatives);
    found_.stages &= row.stages;
    if (row.has(trait::Gradient) && !interface_.validatorAtLeast(8))
      found_.stages &= ~GroupStages;
    bool isTranslatable =
        row.has(trait::Translatable) && !(row.minorModel == 6 && interface_.validator == Version{1, 6});
    if (!isTranslatable || !interface_.isLibrary())
      requireModel(row.minorModel);
    if (row.has(trait::Barrier))
      scanBarrier(call);

    switch (call.opcode) {
    case Opcode::Sample:
    case Opcode::SampleBias:
    case Opcode::SampleGrad:
    case Opcode::SampleCmp:
    case Opcode::SampleCmpBias:
    case Opcode::SampleCmpGrad: scanClampedSample(call); [[fallthrough]];
    case Opcode::SampleLevel:
    case Opcode::SampleCmpLevelZero: return scanOffsets(call.arguments().slice(6, 3));
    case Opcode::TextureLoad: scanOffsets(call.arguments().take_back(3)); [[fallthrough]];
    case Opcode::BufferLoad: return scanTypedLoad(call.argument(0));
    case Opcode::AtomicBinOp:
    case Opcode::AtomicCompareExchange: return scalars & bitOf(types::I64) ? scanAtomic64(call.argument(0)) : void();
    case Opcode::CreateHandleFromHeap:
      return require(true,
                     constantOr(call.argument(1), 0) ? feature::SamplerHeapIndexing : feature::ResourceHeapIndexing);
    case Opcode::CreateHandle:
    case Opcode::CreateHandleForLib:
    case Opcode::AnnotateHandle: return scanHandle(id);
    default: return;
    }
  }

  void requireModel(unsigned minor) { found_.minorModel = std::max(found_.minorModel, minor); }

  void scanOffsets(llvm::ArrayRef<Value> offsets) {
    require(!llvm::all_of(offsets, [](Value offset) { return offset.isConstant(); }), feature::AdvancedTextureOps);
  }

  void scanClampedSample(const Instruction &call) {
    const auto *clamp = module_.find<Constant>(call.operands.back());
    bool isAbsent = clamp && clamp->kind != ConstantKind::Expression && uint32_t(clamp->bits << 1) == 0;
    require(!isAbsent && interface_.validatorAtLeast(8), feature::TiledResources);
    // For the validator, the function's last such operation alone decides.
    if (call.opcode != Opcode::SampleCmpBias && call.opcode != Opcode::SampleCmpGrad)
      found_.features &= ~feature::SampleCmpGradientOrBias;
  }

  /// The validator does not follow a handle to a library's array.
  ResourceProperties propertiesOf(Value handle) const {
    const Instruction *call = handles_.creationOf(handle);
    bool isAnnotated = call && call->opcode == Opcode::AnnotateHandle;
    return isAnnotated || !handles_.isLibraryArrayElement(handle) ? handles_.propertiesOf(handle)
                                                                  : ResourceProperties();
  }

  void scanTypedLoad(Value handle) {
    ResourceProperties properties = propertiesOf(handle);
    bool isWide = (isTyped(properties.kind) && properties.componentCount > 1) || !interface_.validatorAtLeast(1);
    require(properties.resourceClass == ResourceClass::UAV && isWide, feature::TypedUAVLoadAdditionalFormats);
  }

  void scanAtomic64(Value handle) {
    requireModel(6);
    require(isTyped(propertiesOf(handle).kind), feature::AtomicInt64OnTypedResource);
    const Resource *resource = handles_.resourceOf(handle);
    if (resource && !handles_.isLibraryArrayElement(handle))
      hasAtomic64Use_[resource - interface_.resources.data()] = true;
    else
      found_.features |= feature::AtomicInt64OnHeapResource;
  }

  void scanHandle(Value handle) {
    ResourceProperties properties = propertiesOf(handle);
    if (properties.resourceClass != ResourceClass::UAV)
      return;
    found_.usesUavs = true;
    require(isMultisampled(properties.kind), feature::WriteableMSAATextures);
  }

  void scanBarrier(const Instruction &call) {
    bool needsGroup = false;
    bool needsNode = call.opcode == Opcode::BarrierByNodeRecordHandle;
    unsigned semantics = 0;
    if (call.opcode == Opcode::Barrier) {
      needsGroup = constantOr(call.argument(0), barrier_mode::UAVFenceGlobal) != barrier_mode::UAVFenceGlobal;
    } else {
      semantics = constantOr(call.argument(1), 0);
      needsGroup = semantics & (barrier_semantic::GroupSync | barrier_semantic::GroupScope);
    }
    if (call.opcode == Opcode::BarrierByMemoryType) {
      unsigned memory = constantOr(call.argument(0), 0);
      // "All memory" means whatever memory the stage has.
      unsigned named = memory == barrier_memory::All ? 0 : memory;
      needsGroup |= (named & barrier_memory::GroupShared) != 0;
      needsNode = named & (barrier_memory::NodeInput | barrier_memory::NodeOutput);
      if (needsNode || !hasBarrierMode(memory, semantics))
        requireModel(8);
    }
    require(needsGroup, function_feature::ThreadGroup);
    if ((semantics & barrier_semantic::ReorderScope) && call.opcode != Opcode::BarrierByNodeRecordHandle) {
      requireModel(9);
      found_.stages &= stageBit(Stage::Library) | stageBit(Stage::RayGeneration);
    } else if ((needsNode || needsGroup) && interface_.validatorAtLeast(5)) {
      found_.stages &= stageBit(Stage::Library) | stageBit(Stage::Node) | (needsNode ? 0 : GroupStages);
    }
  }

  /// Whether the older `Barrier` operation can say the same.
  static bool hasBarrierMode(unsigned memory, unsigned semantics) {
    using namespace barrier_semantic;
    bool fencesUavs = (memory & barrier_memory::UAV) && (semantics & (GroupScope | DeviceScope));
    return fencesUavs || (memory & barrier_memory::GroupShared) || (semantics & GroupSync);
  }

  const Module &module_;
  const Interface &interface_;
  HandleResolver handles_;
  std::vector<bool> &hasAtomic64Use_;
  Requirements found_;
};

uint64_t signatureFeatures(const EntryPoint &entry, const Interface &interface) {
  Stage stage = entry.stage;
  bool tessellates = stage == Stage::Hull || stage == Stage::Domain;
  uint64_t features = 0;
  auto scan = [&](const Signature &signature, bool indexIsOptional) {
    for (const SignatureElement &element : signature) {
      SemanticKind kind = element.kind;
      if (kind == SemanticKind::ViewportArrayIndex || kind == SemanticKind::RenderTargetArrayIndex)
        features |= indexIsOptional ? feature::ViewportAndTargetIndexAtAnyStage : 0;
      features |= kind == SemanticKind::ShadingRate    ? feature::ShadingRate
                  : kind == SemanticKind::Barycentrics ? feature::Barycentrics
                  : kind == SemanticKind::StencilRef   ? feature::StencilRef
                                                       : 0;
    }
  };
  scan(entry.inputs, stage == Stage::Geometry || (tessellates && interface.validatorAtLeast(4)));
  scan(entry.outputs, stage == Stage::Vertex || tessellates);
  return features;
}

bool needsRaytracingTier11(const Subobject &subobject) {
  constexpr uint32_t AllowStateObjectAdditions = 4;
  return subobject.kind == SubobjectKind::RaytracingPipelineConfig1 ||
         (subobject.kind == SubobjectKind::StateObjectConfig && (subobject.values[0] & AllowStateObjectAdditions));
}

/// Older validators know fewer features, and judge some by the whole module.
void adaptToValidator(Requirements &found, const Interface &interface) {
  if (!interface.validatorAtLeast(9))
    found.features &= ~feature::SamplerFeedback;
  if (!interface.validatorAtLeast(6))
    found.features &= ~feature::Barycentrics;
  if (interface.validatorAtLeast(8))
    return;
  if ((found.features & function_feature::Derivatives) &&
      (interface.stage == Stage::Mesh || interface.stage == Stage::Amplification))
    found.features |= feature::DerivativesInMeshAndAmplification;
  found.features &= KnownFeatures;
  found.stages &= stageBit(interface.validatorAtLeast(5) ? Stage::Node : Stage::Mesh) - 1;
  if (interface.validatorAtLeast(5) && llvm::any_of(interface.subobjects, needsRaytracingTier11))
    found.features |= feature::RaytracingTier11;
  for (const Resource *uav : interface.resourcesOf(ResourceClass::UAV)) {
    found.usesUavs = true;
    found.features |= isMultisampled(uav->properties.kind) ? feature::WriteableMSAATextures : 0;
  }
}

void merge(Requirements &into, const Requirements &from) {
  into.features |= from.features;
  into.stages &= from.stages;
  into.minorModel = std::max(into.minorModel, from.minorModel);
  into.usesUavs |= from.usesUavs;
}

void mergeIntoCallers(std::vector<Requirements> &functions, llvm::ArrayRef<std::vector<FunctionId>> callers) {
  std::vector<uint32_t> pending;
  for (uint32_t index = 0; index < callers.size(); ++index)
    if (!callers[index].empty())
      pending.push_back(index);
  while (!pending.empty()) {
    uint32_t callee = pending.back();
    pending.pop_back();
    for (FunctionId caller : callers[callee]) {
      Requirements before = functions[caller.index];
      merge(functions[caller.index], functions[callee]);
      if (functions[caller.index] != before)
        pending.push_back(caller.index);
    }
  }
}

unsigned modelOfFeatures(uint64_t features, const Interface &interface) {
  using namespace feature;
  constexpr std::pair<uint64_t, unsigned> Models[] = {{SampleCmpGradientOrBias | ExtendedCommandInfo, 8},
                                                      {AdvancedTextureOps | WriteableMSAATextures, 7},
                                                      {AtomicInt64OnTypedResource | AtomicInt64OnGroupShared |
                                                           AtomicInt64OnHeapResource | ResourceHeapIndexing |
                                                           SamplerHeapIndexing,
                                                       6},
                                                      {RaytracingTier11 | SamplerFeedback, 5},
                                                      {ShadingRate, 4},
                                                      {NativeLowPrecision, 2},
                                                      {ViewID | Barycentrics, 1}};
  for (auto [wanted, minor] : Models)
    if ((features & wanted) && (minor <= 2 || interface.validatorAtLeast(8)))
      return minor;
  return 0;
}

void addEntryRequirements(Requirements &found, const EntryPoint &entry, const Interface &interface) {
  found.stages &= stageBit(entry.stage);
  if (!interface.validatorAtLeast(8))
    return;
  bool isMeshing = entry.stage == Stage::Mesh || entry.stage == Stage::Amplification;
  bool hasDerivatives = found.features & function_feature::Derivatives;
  if (hasDerivatives && isMeshing)
    found.features |= feature::DerivativesInMeshAndAmplification;
  unsigned minor = entry.stage == Stage::Node || entry.waveSize[1]                                  ? 8
                   : entry.waveSize[0] || (hasDerivatives && (stageBit(entry.stage) & GroupStages)) ? 6
                   : isMeshing                                                                      ? 5
                   : isRayStage(entry.stage)                                                        ? 3
                                                                                                    : 0;
  found.minorModel = std::max(found.minorModel, minor);
}

/// What the declared resources require, used or not.
uint64_t resourceFlags(const Interface &interface, Requirements &whole) {
  constexpr unsigned FewUavs = 8;
  uint64_t flags = 0;
  uint64_t uavCount = 0;
  for (const Resource &resource : interface.resources) {
    flags |= isRawOrStructured(resource.properties.kind) ? shader_flag::RawAndStructuredBuffers : 0;
    whole.features |= resource.properties.rasterizerOrdered ? feature::RasterizerOrderedViews : 0;
    if (resource.properties.resourceClass == ResourceClass::UAV)
      uavCount += interface.validatorAtLeast(6) ? resource.count : 1;
  }
  Stage stage = interface.stage;
  bool isOptional = interface.validatorAtLeast(8) ? stage >= Stage::Vertex && stage <= Stage::Domain
                                                  : stage != Stage::Pixel && stage != Stage::Compute;
  whole.features |=
      (uavCount > FewUavs ? feature::ManyUAVs : 0) | (uavCount && isOptional ? feature::UAVsAtEveryStage : 0);
  return flags;
}

void printNote(llvm::raw_ostream &out, llvm::StringRef title, llvm::ArrayRef<FeatureText> texts) {
  if (!texts.empty())
    out << "; Note: " << title << ":\n";
  for (const FeatureText &text : texts)
    out << ";       " << text.description << '\n';
}

} // namespace

ModuleRequirements findRequirements(const Module &module, const Interface &interface) {
  ModuleRequirements result;
  std::vector<Requirements> &functions = result.functions;
  functions.resize(module.all<Function>().size());
  result.hasAtomic64Use.resize(interface.resources.size());

  CodeScanner scanner(module, interface, result.hasAtomic64Use);
  std::vector<std::vector<FunctionId>> callers(functions.size());
  std::vector<FunctionId> callees;
  for (const EntryPoint &entry : interface.entryPoints)
    if (FunctionId id = module.findFunction(entry.function))
      functions[id.index].features = signatureFeatures(entry, interface);
  for (FunctionId id : module.all<Function>()) {
    if (module[id].isDeclaration())
      continue;
    merge(functions[id.index], scanner.scan(module[id], callees));
    adaptToValidator(functions[id.index], interface);
    for (FunctionId callee : std::exchange(callees, {}))
      callers[callee.index].push_back(id);
  }
  if (interface.validatorAtLeast(8))
    mergeIntoCallers(functions, callers);
  for (const EntryPoint &entry : interface.entryPoints)
    if (FunctionId id = module.findFunction(entry.function))
      addEntryRequirements(functions[id.index], entry, interface);

  Requirements whole;
  for (Requirements &function : functions) {
    function.minorModel = std::max(function.minorModel, modelOfFeatures(function.features, interface));
    merge(whole, function);
  }
  result.flags = resourceFlags(interface, whole);
  result.flags |= flagsOf(whole, interface);
  if (interface.stage == Stage::Pixel && !interface.entryPoints.empty() && interface.entryPoints[0].earlyDepthStencil)
    result.flags |= shader_flag::EarlyDepthStencil;
  return result;
}

uint64_t featuresOf(uint64_t flags) {
  uint64_t features = 0;
  for (const FlagRow &row : FlagRows)
    if (flags & bit(row.flagBit))
      features |= bit(row.featureBit);
  if (flags & shader_flag::LowPrecision)
    features |= flags & shader_flag::Native16BitTypes ? feature::NativeLowPrecision : feature::MinimumPrecision;
  return features & KnownFeatures;
}

std::vector<FeatureText> describeFeatures(uint64_t features) {
  std::vector<FeatureText> texts;
  for (const FlagRow &row : FlagRows)
    if (features & KnownFeatures & bit(row.featureBit))
      texts.push_back(row.text);
  return texts;
}

void printFlagNotes(llvm::raw_ostream &out, uint64_t flags) {
  std::vector<FeatureText> others;
  for (const FlagRow &row : FlagRows)
    if (row.featureBit < 0 && (flags & bit(row.flagBit)))
      others.push_back(row.text);
  printNote(out, "shader requires additional functionality", describeFeatures(featuresOf(flags)));
  printNote(out, "extra DXIL module flags", others);
}

void printShaderFlags(llvm::raw_ostream &out, const Module &module, const Interface &interface) {
  ModuleRequirements requirements = findRequirements(module, interface);
  out << "; Combined Shader Flags for Module\n; Shader Flags Value: " << llvm::format_hex(requirements.flags, 10)
      << "\n;\n";
  printFlagNotes(out, requirements.flags);
  out << (requirements.flags ? ";\n" : "") << "; Shader Flags for Module Functions\n";
  for (FunctionId id : module.all<Function>())
    if (!module[id].isDeclaration())
      out << "; Function " << module[id].name << " : "
          << llvm::format_hex(flagsOf(requirements.functions[id.index], interface), 10) << '\n';
}

} // namespace dxkiln::dxil
