// Handles, and the operations that take them.
#include "dxil/names.h"
#include "dxil/sampling.h"
#include "validate/validator.h"

#include <bit>

namespace dxkiln::validate {
namespace {

using enum ResourceKind;

template <typename... Enumerators> constexpr unsigned setOf(Enumerators... members) {
  return ((1U << unsigned(members)) | ...);
}

constexpr unsigned SRV = setOf(ResourceClass::SRV), UAV = setOf(ResourceClass::UAV), AnyKind = ~0U;
constexpr unsigned Cubes = setOf(TextureCube, TextureCubeArray), Gathered = setOf(Texture2D, Texture2DArray) | Cubes;
constexpr unsigned Compared = Gathered | setOf(Texture1D, Texture1DArray), Sampled = Compared | setOf(Texture3D);
constexpr unsigned Textures = Sampled | setOf(Texture2DMS, Texture2DMSArray);
constexpr unsigned RawBuffers = setOf(RawBuffer, StructuredBuffer), Buffers = RawBuffers | setOf(TypedBuffer, TBuffer);

/// Without the array's index.
unsigned dimensionCount(ResourceKind kind) {
  return setOf(kind) & setOf(Texture1D, Texture1DArray) ? 1 : setOf(kind) & (Cubes | setOf(Texture3D)) ? 3 : 2;
}

bool isArray(ResourceKind kind) { return kind >= Texture1DArray && kind <= TextureCubeArray; }

bool compares(Opcode opcode) {
  using enum Opcode;
  return llvm::is_contained(
      {SampleCmp, SampleCmpLevel, SampleCmpLevelZero, SampleCmpBias, SampleCmpGrad, TextureGatherCmp}, opcode);
}

} // namespace

void Validator::checkHandleCreation(const Instruction &call) {
  auto checkIndex = [&](Value operand, uint64_t first, uint64_t last) {
    if (std::optional<uint64_t> index = module_.integerValue(operand))
      requireRange(Rule::ResourceIndex, "the register", *index, first, last);
  };
  switch (call.opcode) {
  case Opcode::CreateHandle: {
    if (interface_.isLibrary() || atLeast(6))
      return report(Rule::BadHandle, "CreateHandle is not for libraries, or for shader model 6.6 and later");
    const Resource *resource = handles_.resourceOf(instruction_);
    if (!resource)
      return report(Rule::BadHandle);
    if (resource->dimensions.empty() && resource->count == 1)
      requireConstant(call, 2, "the index");
    return checkIndex(call.argument(2), resource->lowerBound(), resource->upperBound());
  }
  case Opcode::CreateHandleFromBinding: {
    auto field = [&](unsigned position) { return module_.integerElement(call.argument(0), position).value_or(~0U); };
    if (field(3) > unsigned(ResourceClass::Sampler))
      return report(Rule::BadHandle);
    return checkIndex(call.argument(1), field(0), field(1));
  }
  case Opcode::CreateHandleForLib:
    if (!interface_.isLibrary())
      report(Rule::BadHandle, "CreateHandleForLib is only for libraries");
    return;
  default:
    if (handles_.propertiesOf(instruction_).kind == Invalid)
      report(Rule::BadHandle, "its properties are not valid");
  }
}

void Validator::checkHandles(const Instruction &call) {
  const Operation &row = operation(call.opcode);
  if (call.opcode == Opcode::AnnotateHandle || call.opcode == Opcode::AnnotateNodeHandle ||
      call.opcode == Opcode::AnnotateNodeRecordHandle)
    return;
  std::optional<ResourceProperties> first;
  // Handles lead an operation's operands, except that a ray query's number comes before them.
  for (unsigned position = 0; position < std::min<unsigned>(row.operandCount, 3); ++position) {
    OperandType type = row.operands[position];
    if (type != OperandType::Handle && type != OperandType::NodeHandle && type != OperandType::NodeRecordHandle)
      continue;
    if (call.argument(position).isConstant())
      return report(Rule::UninitializedValue, "it is a resource or a node's record");
    if (type != OperandType::Handle)
      continue;
    std::optional<ResourceProperties> properties = checkHandle(call.argument(position));
    if (!properties)
      return;
    first = first ? first : properties;
  }
  if (first)
    checkResourceOperation(call, *first);
}

std::optional<ResourceProperties> Validator::checkHandle(Value handle) {
  Opcode maker = module_.opcodeOf(handle);
  bool isDirect =
      maker == Opcode::AnnotateHandle || maker == Opcode::CreateHandle || maker == Opcode::CreateHandleForLib;
  ResourceProperties properties = isDirect ? handles_.propertiesOf(handle) : ResourceProperties();
  if (properties.kind == Invalid || properties.kind > FeedbackTexture2DArray) {
    report(Rule::HandleOrigin);
    return std::nullopt;
  }
  if (properties.reorderCoherent)
    requireModel(9, "reordercoherent");
  return properties;
}

bool Validator::requireResource(const Instruction &call, const ResourceProperties &resource, unsigned classes,
                                unsigned kinds) {
  bool suits = (setOf(resource.resourceClass) & classes) && (setOf(resource.kind) & kinds);
  if (!suits)
    report(Rule::WrongResource, operation(call.opcode).name() + " on " + dxil::nameOf(resource.resourceClass) + " " +
                                    dxil::nameOf(resource.kind));
  return suits;
}

void Validator::checkResourceOperation(const Instruction &call, const ResourceProperties &resource) {
  using enum Opcode;
  switch (call.opcode) {
  case Sample:
  case SampleBias:
  case SampleLevel:
  case SampleGrad:
  case SampleCmp:
  case SampleCmpLevel:
  case SampleCmpLevelZero:
  case SampleCmpBias:
  case SampleCmpGrad:
  case TextureGather:
  case TextureGatherCmp:
  case CalculateLOD: return checkSampling(call, resource);
  case TextureLoad: return checkTextureLoad(call, resource);
  case TextureStore: requireResource(call, resource, UAV, Textures & ~Cubes); return checkStoredValues(call, 4, true);
  case BufferLoad:
  case BufferStore:
  case RawBufferLoad:
  case RawBufferStore:
  case RawBufferVectorLoad:
  case RawBufferVectorStore: return checkBufferAccess(call, resource);
  case CBufferLoad:
  case CBufferLoadLegacy:
    if (std::optional<uint64_t> index = module_.integerValue(call.argument(1));
        index && requireResource(call, resource, setOf(ResourceClass::CBuffer), AnyKind) && resource.size != 0)
      if (auto offset = int32_t(*index * (call.opcode == CBufferLoad ? 1 : 16)); offset >= int64_t(resource.size))
        report(Rule::ConstantBufferBounds, "byte " + llvm::Twine(offset) + " of " + llvm::Twine(resource.size));
    return;
  case GetDimensions:
    if (requireResource(call, resource, SRV | UAV, Textures | Buffers) && !isTexture(resource.kind))
      checkCoordinates(call.argument(1), 0);
    return;
  case BufferUpdateCounter: return checkCounter(call, resource);
  case AtomicBinOp:
  case AtomicCompareExchange:
    if (call.type == types::I64)
      requireModel(6, "a 64-bit atomic operation");
    if (resource.resourceClass != ResourceClass::UAV)
      report(Rule::AtomicTarget);
    return;
  case HitObject_TraceRay: requireResource(call, resource, SRV | UAV, setOf(AccelerationStructure)); return;
  default: return;
  }
}

/// The operands are the texture, the sampler, four coordinates, and the offsets.
void Validator::checkSampling(const Instruction &call, const ResourceProperties &texture) {
  bool isGather = call.opcode == Opcode::TextureGather || call.opcode == Opcode::TextureGatherCmp;
  bool isLevel = call.opcode == Opcode::CalculateLOD, isComparison = compares(call.opcode);
  ResourceProperties sampler = handles_.propertiesOf(call.argument(1));
  if (sampler.resourceClass != ResourceClass::Sampler ||
      (sampler.comparisonSampler != isComparison && !(isLevel && atLeast(8))))
    report(Rule::WrongSampler, operation(call.opcode).name() +
                                   (isComparison ? " takes a SamplerComparisonState" : " takes a SamplerState"));
  if (!requireResource(call, texture, SRV, isGather ? Gathered : isComparison ? Compared : Sampled))
    return;
  if (isLevel)
    return checkCoordinates(call.arguments().slice(2, 3), dimensionCount(texture.kind));
  checkCoordinates(call.arguments().slice(2, 4), dimensionCount(texture.kind) + isArray(texture.kind));
  checkOffsets(call.arguments().slice(6, isGather ? 2 : 3), texture.kind, isGather);
  if (isGather)
    return;

  bool isInteger = texture.component >= ComponentType::I16 && texture.component <= ComponentType::U32;
  if (isInteger ? isComparison || !atLeast(7) : !isFloat(texture.component) || bitWidth(texture.component) > 32)
    report(Rule::SampledType,
           dxil::nameOf(texture.component) + (isInteger && !isComparison ? " needs shader model 6.7" : ""));
  if (call.opcode != Opcode::SampleBias && call.opcode != Opcode::SampleCmpBias)
    return;
  if (const auto *constant = module_.find<Constant>(call.argument(isComparison ? 10 : 9)))
    if (auto bias = std::bit_cast<float>(uint32_t(constant->bits)); bias < dxil::LeastBias || bias > dxil::MostBias)
      report(Rule::OperandRange, "the bias must be from -16 to 15.99");
}

/// The first `count` must be set, and the others not.
void Validator::checkCoordinates(llvm::ArrayRef<Value> coordinates, unsigned count) {
  for (unsigned position = 0; position < coordinates.size(); ++position)
    if (module_.isUndef(coordinates[position]) == (position < count))
      return report(position < count ? Rule::MissingCoordinate : Rule::ExtraCoordinate);
}

/// Either all of a texture's offsets are given, or none.
void Validator::checkOffsets(llvm::ArrayRef<Value> offsets, ResourceKind kind, bool mayVary) {
  unsigned count = setOf(kind) & Cubes ? 0 : dimensionCount(kind);
  // Microsoft's validator lets a cube's first offset pass, unless it is a gather's.
  if (count == 0 && !mayVary)
    count = 1;
  if (count == 0 || module_.isUndef(offsets[0]))
    return checkCoordinates(offsets.drop_front(count), 0);
  checkCoordinates(offsets, count);
  if (mayVary || atLeast(7))
    return;
  for (Value offset : offsets.take_front(count))
    if (!module_.isUndef(offset) && uint32_t(module_.integerValue(offset).value_or(8) + 8) > 15)
      return report(Rule::TextureOffset);
}

/// The operands are the texture, the level or sample, three coordinates, and three offsets.
void Validator::checkTextureLoad(const Instruction &call, const ResourceProperties &texture) {
  if (!requireResource(call, texture, SRV | UAV, Textures & ~Cubes))
    return;
  bool isUav = texture.resourceClass == ResourceClass::UAV;
  if (isUav || isMultisampled(texture.kind))
    checkCoordinates(call.argument(1), isMultisampled(texture.kind));
  llvm::ArrayRef<Value> offsets = call.arguments().take_back(3);
  isUav ? checkCoordinates(offsets, 0) : checkOffsets(offsets, texture.kind, false);
}

/// The operands are the buffer, an index, and an offset within a structured buffer's element.
void Validator::checkBufferAccess(const Instruction &call, const ResourceProperties &buffer) {
  bool isRaw = call.opcode != Opcode::BufferLoad && call.opcode != Opcode::BufferStore;
  bool isStore = call.type == types::Void;
  if (!requireResource(call, buffer, isStore ? UAV : SRV | UAV, isRaw ? RawBuffers : Buffers))
    return;
  checkCoordinates(call.argument(2), buffer.kind == StructuredBuffer);
  if (isRaw) {
    requireConstant(call, call.arguments().size() - 1, "the alignment");
    if (!atLeast(3) && module_[module_.overloadOf(call)].bits == 64)
      requireModel(3, "a 64-bit access to a raw or structured buffer");
  }
  if (call.opcode == Opcode::RawBufferVectorStore) {
    if (module_.isUndef(call.argument(3)))
      report(Rule::UninitializedStore);
  } else if (isStore) {
    checkStoredValues(call, 3, !isRawOrStructured(buffer.kind));
  }
}

/// Four values and their mask start at `first`.
void Validator::checkStoredValues(const Instruction &call, unsigned first, bool isTyped) {
  std::optional<uint64_t> mask = requireConstant(call, first + 4, "the mask");
  if (!mask)
    return;
  unsigned given = 0;
  for (unsigned component = 0; component < 4; ++component)
    given |= unsigned(!module_.isUndef(call.argument(first + component))) << component;
  if (isTyped ? *mask != 15 : *mask > 15 || !llvm::isMask_64(*mask))
    report(Rule::WriteMask, isTyped ? "a typed resource is written whole" : "it must start at x, and have no gap");
  else if (*mask & ~given)
    report(Rule::UninitializedStore);
  else if (*mask != given)
    report(Rule::WriteMask, "it leaves out a value that is given");
}

void Validator::checkCounter(const Instruction &call, const ResourceProperties &buffer) {
  if (requireResource(call, buffer, UAV, setOf(StructuredBuffer)) && !buffer.hasCounter)
    report(Rule::WrongResource, "the buffer has no counter");
  std::optional<uint64_t> step = requireConstant(call, 1, "the step");
  // From shader model 6.6, Microsoft's validator no longer holds shaders to this.
  if (step && module_.opcodeOf(call.argument(0)) == Opcode::CreateHandle &&
      counterIncrements_.try_emplace(handles_.resourceOf(call.argument(0)), step == 1).first->second != (step == 1))
    report(Rule::CounterDirection);
}

/// A texture's sizes come first, then the length of its array, and last the number of its levels or samples.
void Validator::checkDimension(const Instruction &call, unsigned component) {
  ResourceKind kind = handles_.propertiesOf(call.argument(0)).kind;
  unsigned sizes = !isTexture(kind) ? 1 : (setOf(kind) & Cubes ? 2 : dimensionCount(kind)) + isArray(kind);
  if (kind != Invalid && component >= sizes && (component != 3 || !isTexture(kind)))
    report(Rule::UnknownDimension);
}

void Validator::checkStatus(Value status) {
  const auto *extract = module_.find<Instruction>(status);
  if (extract && extract->kind == InstructionKind::ExtractValue) {
    const Type &result = module_[module_.typeOf(extract->operands[0])];
    if (result.name.starts_with("dx.types.ResRet.") && extract->operands[1].index() + 1 == result.members.size())
      return;
  }
  report(Rule::StatusOperand);
}

} // namespace dxkiln::validate
