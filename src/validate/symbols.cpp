// The module's versions and named metadata, and its globals and functions apart from their code.
#include "dxil/analysis/shader_flags.h"
#include "dxil/names.h"
#include "dxil/program.h"
#include "dxil/text/printer.h"
#include "validate/validator.h"

namespace dxkiln::validate {
namespace {

constexpr unsigned LatestMinor = 9;

constexpr char KnownMetadata[][26] = {
    "dx.version",     "dx.valver",          "dx.shaderModel",   "dx.entryPoints",
    "dx.resources",   "dx.typeAnnotations", "dx.viewIdState",   "dx.dxrPayloadAnnotations",
    "dx.targetTypes", "llvm.ident",         "llvm.module.flags"};

constexpr struct {
  uint64_t features;
  unsigned minorModel;
} FeatureModels[] = {{feature::ViewID | feature::Barycentrics, 1},
                     {feature::NativeLowPrecision, 2},
                     {feature::ShadingRate, 4},
                     {feature::RaytracingTier11 | feature::SamplerFeedback, 5},
                     {feature::AtomicInt64OnTypedResource | feature::AtomicInt64OnGroupShared |
                          feature::AtomicInt64OnHeapResource | feature::ResourceHeapIndexing |
                          feature::SamplerHeapIndexing,
                      6},
                     {feature::AdvancedTextureOps | feature::WriteableMSAATextures, 7},
                     {feature::SampleCmpGradientOrBias | feature::ExtendedCommandInfo, 8}};

/// The names that DXC gives to the structs of HLSL's objects, after "class." or "struct.".
bool isObjectName(llvm::StringRef name) {
  if (name.starts_with("dx.types."))
    return true;
  if (name.ends_with("_slice_type") || (!name.consume_front("class.") && !name.consume_front("struct.")))
    return false;
  if (!name.consume_front("RW") && !name.consume_front("RasterizerOrdered"))
    name.consume_front("Feedback");
  auto [stem, arguments] = name.split('<');
  if (arguments.empty())
    return llvm::is_contained<std::initializer_list<llvm::StringRef>>(
        {"SamplerState", "SamplerComparisonState", "ByteAddressBuffer", "RaytracingAccelerationStructure"}, stem);
  stem.consume_back("Array");
  return llvm::is_contained<std::initializer_list<llvm::StringRef>>(
      {"Buffer", "StructuredBuffer", "AppendStructuredBuffer", "ConsumeStructuredBuffer", "ConstantBuffer",
       "TextureBuffer", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube", "PointStream",
       "LineStream", "TriangleStream"},
      stem);
}

bool isKnownAttribute(const Attribute &attribute) {
  if (attribute.kind != AttributeKind::String || attribute.key == "waveops-include-helper-lanes")
    return true;
  return attribute.key == "fp32-denorm-mode" &&
         (attribute.text == "any" || attribute.text == "ftz" || attribute.text == "preserve");
}

std::string versionText(Version version) { return std::to_string(version.major) + "." + std::to_string(version.minor); }

} // namespace

void Validator::checkModuleHeader() {
  if (module_.triple != "dxil-ms-dx")
    report(Rule::WrongTriple, "it is '" + module_.triple + "'");
  Version model = interface_.shaderModel;
  if (model.major != 6 || (model.minor > LatestMinor && (model != OfflineModel || !interface_.isLibrary())))
    report(Rule::UnsupportedVersion, "shader model " + versionText(model));
  if (interface_.validator.major != 1 || interface_.validator.minor > LatestMinor)
    report(Rule::UnsupportedVersion, "validator " + versionText(interface_.validator));
  for (const NamedMetadata &named : module_.namedMetadata())
    if (!llvm::is_contained(KnownMetadata, named.name))
      report(Rule::UnknownMetadata, "'" + named.name + "'");
  for (const Attachment &attachment : module_.attachments())
    checkAttachment(attachment);
}

void Validator::checkFeatures() {
  // A library's flags are those of all its functions, of which a linker may drop some.
  if (interface_.isLibrary())
    return;
  uint64_t features = featuresOf(interface_.flags);
  for (auto [someFeatures, minorModel] : FeatureModels)
    if ((features & someFeatures) && !atLeast(minorModel))
      report(Rule::FeatureNeedsModel, describeFeatures(features & someFeatures).front().description + " comes with 6." +
                                          llvm::Twine(minorModel));
}

void Validator::noteUse(Value value) {
  if (!value.isConstant())
    return;
  const Instruction *user = instruction_ ? &module_[instruction_] : nullptr;
  auto id = value.as<GlobalId>();
  if (user && id && resourceGlobals_[id.index] && user->kind != InstructionKind::Load &&
      user->kind != InstructionKind::GetElementPtr && user->kind != InstructionKind::BitCast)
    report(Rule::ResourceSymbolUse);
  if (!seenSymbols_.insert(value.bits()).second)
    return;

  if (const auto *constant = module_.find<Constant>(value)) {
    for (Value operand : constant->operands)
      if (const auto *inner = module_.find<Constant>(operand); !inner || !inner->operands.empty())
        noteUse(operand);
  } else if (id) {
    const Global &global = module_[id];
    usedGlobals_.set(id.index);
    if (user && global.addressSpace == GroupSharedAddressSpace)
      currentFacts().groupShared.emplace_back(id, instruction_);
    else if (user && !isDefined(id))
      report(Rule::UndefinedGlobal, "'" + global.name + "'");
  } else if (user) {
    usedFunctions_.set(value.index());
    report(Rule::FunctionAsValue, "'" + module_.name(value) + "'");
  }
}

bool Validator::isDefined(GlobalId id) const {
  const Global &global = module_[id];
  return (global.linkage == Linkage::Internal && global.addressSpace == 0) ||
         global.addressSpace == GroupSharedAddressSpace || resourceGlobals_[id.index] ||
         (interface_.isLibrary() && global.name == "dx.ishelper");
}

void Validator::checkGlobals() {
  seenSymbols_.clear();
  for (GlobalId id : module_.all<Global>())
    noteUse(module_[id].initializer);
  for (GlobalId id : module_.all<Global>()) {
    const Global &global = module_[id];
    if (global.initializer ? module_.typeOf(global.initializer) != global.valueType
                           : global.linkage != Linkage::External)
      report(Rule::MalformedSymbol, "'" + global.name + "' has no initial value of its type");
    if (!isDefined(id) || resourceGlobals_[id.index])
      continue;
    if (!usedGlobals_[id.index])
      report(Rule::UnusedSymbol, "'" + global.name + "'");
    checkType(global.valueType);
  }
}

bool Validator::holdsObject(TypeId id) {
  const Type &type = module_[id];
  if (type.kind != TypeKind::Struct)
    return type.element && holdsObject(type.element);
  if (auto known = objectHolders_.find(id.index); known != objectHolders_.end())
    return known->second;
  bool holds =
      isObjectName(type.name) || llvm::any_of(type.members, [&](TypeId member) { return holdsObject(member); });
  return objectHolders_[id.index] = holds;
}

void Validator::checkFunction() {
  const Function &function = module_[function_];
  if (function.isDeclaration()) {
    if (function.linkage != Linkage::External)
      report(Rule::MalformedSymbol, "'" + function.name + "' has no body, and is not external");
    if (!usedFunctions_[function_.index] && !(atLeast(6) && function.name.starts_with("llvm.lifetime.")))
      report(Rule::UnusedSymbol, "'" + function.name + "'");
    if (function.isOperation || function.name.starts_with("llvm."))
      return;
  } else if (function.isOperation || function.name.starts_with("llvm.")) {
    report(Rule::MalformedSymbol, "'" + function.name + "' is a reserved name");
  }

  const Type &type = module_[function.type];
  auto checkParameter = [&](TypeId parameter) {
    TypeId inner = parameter;
    while (module_[inner].kind == TypeKind::Pointer || module_[inner].kind == TypeKind::Array)
      inner = module_[inner].element;
    if (holdsObject(inner) || (module_[inner].kind == TypeKind::Struct && !interface_.isLibrary()))
      report(Rule::ParameterType, typeText(module_, parameter) + " in '" + function.name + "'");
  };
  llvm::for_each(type.members, checkParameter);
  if (holdsObject(type.element))
    checkParameter(type.element);
  for (const EntryPoint *entry : currentFacts().entries)
    checkPrototype(*entry);
  for (const Attribute &attribute : module_.attributes(function.attributes))
    if (!interface_.isLibrary() && !isKnownAttribute(attribute))
      report(Rule::UnknownAttribute, "'" + attribute.key + "' = '" + attribute.text + "'");
}

void Validator::checkPrototype(const EntryPoint &entry) {
  const Type &type = module_[module_[function_].type];
  bool isHit = entry.stage == Stage::AnyHit || entry.stage == Stage::ClosestHit;
  size_t count = isHit ? 2 : entry.stage == Stage::Miss || entry.stage == Stage::Callable ? 1 : 0;
  auto reportPrototype = [&] {
    llvm::StringRef wanted = isHit ? "a payload struct and an attribute struct" : count ? "one struct" : "nothing";
    report(Rule::EntryPrototype,
           dxil::nameOf(entry.stage) + " shader '" + entry.name + "' must take " + wanted + ", and return nothing");
  };
  if (type.element != types::Void || type.members.size() != count)
    return reportPrototype();
  for (auto [position, parameter] : llvm::enumerate(type.members)) {
    TypeId passed = module_[parameter].kind == TypeKind::Pointer ? module_[parameter].element : parameter;
    if (module_[passed].kind != TypeKind::Struct)
      return reportPrototype();
    requireRange(Rule::PayloadSize, position ? "the attributes' size" : "its size", layout_.sizeOf(passed), 0,
                 position ? entry.attributeSize : entry.payloadSize);
  }
}

} // namespace dxkiln::validate
