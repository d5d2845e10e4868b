// The declarations of resources, and their bindings.
#include "dxil/names.h"
#include "validate/validator.h"

namespace dxkiln::validate {

constexpr unsigned MaxConstantBufferSize = 4096 * 16, MaxStride = 2048, MaxTexelSize = 16;

void Validator::reportResource(const Resource &resource, Rule rule, const llvm::Twine &detail) {
  if (isFull())
    return;
  InstructionId firstUse;
  for (InstructionId id : module_.all<Instruction>())
    if (!firstUse && module_[id].opcode != Opcode::None && handles_.resourceOf(id) == &resource)
      firstUse = id;
  const size_t earlierFindings = findings_.size();
  reportAt(firstUse, rule, describe(resource) + " " + detail);
  if (findings_.size() > earlierFindings && resource.place.line)
    findings_.back().place = resource.place;
}

std::string describe(const Resource &resource) {
  if (!resource.name.empty())
    return "'" + resource.name + "'";
  return (dxil::nameOf(resource.properties.resourceClass) + " " + llvm::Twine(resource.lowerBound()) + " in space " +
          llvm::Twine(resource.space.value_or(0)))
      .str();
}

void Validator::checkResources() {
  llvm::SmallVector<const Resource *, 32> bound;
  llvm::DenseMap<uint32_t, const Resource *> byGlobal;
  for (const Resource &resource : interface_.resources) {
    checkResource(resource);
    if (GlobalId global = interface_.isLibrary() ? module_.findGlobal(resource.symbolName()) : GlobalId()) {
      resourceGlobals_.set(global.index);
      if (byGlobal.try_emplace(global.index, &resource).first->second->properties != resource.properties)
        reportResource(resource, Rule::BadResource, "shares its symbol with a resource of another type");
    }
    if (resource.firstRegister || !interface_.isLibrary())
      bound.push_back(&resource);
  }
  auto spaceOf = [](const Resource *resource) {
    return std::pair(resource->properties.resourceClass, resource->space.value_or(0));
  };
  llvm::sort(bound, [&](const Resource *left, const Resource *right) {
    return std::tuple(spaceOf(left), left->lowerBound(), left) < std::tuple(spaceOf(right), right->lowerBound(), right);
  });
  for (size_t position = 1; position < bound.size(); ++position) {
    const Resource *earlier = bound[position - 1], *later = bound[position];
    if (spaceOf(earlier) == spaceOf(later) && later->lowerBound() <= earlier->upperBound())
      reportResource(*later, Rule::RegisterOverlap,
                     "and " + describe(*earlier) + " both take register " + llvm::Twine(later->lowerBound()) +
                         " of space " + llvm::Twine(spaceOf(later).second));
  }
}

void Validator::checkResource(const Resource &resource) {
  using enum ResourceKind;
  const ResourceProperties &properties = resource.properties;
  ResourceKind kind = properties.kind;
  auto require = [&](bool condition, const char *fault) {
    if (!condition)
      reportResource(resource, Rule::BadResource, fault);
  };
  auto requireSize = [&](const char *what, unsigned size, unsigned most) {
    if (size > most)
      reportResource(resource, Rule::ResourceSize,
                     what + (" " + llvm::Twine(size)) + " bytes, where the limit is " + llvm::Twine(most));
  };
  if (properties.resourceClass == ResourceClass::CBuffer)
    return requireSize("has", properties.size, MaxConstantBufferSize);
  if (properties.resourceClass == ResourceClass::Sampler)
    return;

  require(kind != Invalid && kind != CBuffer && kind != Sampler && kind <= FeedbackTexture2DArray,
          "is of no known kind");
  require(properties.sampleCount == 0 || isMultisampled(kind) || kind >= AccelerationStructure, "cannot have samples");
  require(!isFeedback(kind) || properties.feedbackType <= 1, "has no known type of feedback");
  require(!properties.reorderCoherent || atLeast(9), "is reordercoherent, which needs shader model 6.9");
  bool statesComponent =
      !isRawOrStructured(kind) && !isFeedback(kind) && properties.component != ComponentType::Invalid;
  if (isTyped(kind) || statesComponent) {
    using enum ComponentType;
    require((properties.component >= I16 && properties.component <= F64) || properties.component == SNormF32 ||
                properties.component == UNormF32,
            "cannot have components of this type");
    unsigned bits = std::max(bitWidth(properties.component), interface_.native16BitTypes ? 16U : 32U);
    requireSize("has elements of", properties.componentCount * bits / 8, MaxTexelSize);
  }
  if (kind == StructuredBuffer) {
    requireSize("has elements of", properties.size, MaxStride);
    if (properties.size % 4 != 0 && !interface_.native16BitTypes)
      reportResource(resource, Rule::ResourceSize, "has elements whose size is no multiple of 4");
  }
  if (properties.resourceClass != ResourceClass::UAV)
    return;
  require(kind != TextureCube && kind != TextureCubeArray, "is a cube, which cannot be written");
  require(!properties.hasCounter || kind == StructuredBuffer, "has a counter, but is no structured buffer");
  require(!properties.hasCounter || !(properties.globallyCoherent || properties.reorderCoherent),
          "cannot both be coherent and have a counter");
  if (properties.rasterizerOrdered && interface_.stage != Stage::Pixel && !interface_.isLibrary())
    reportResource(resource, Rule::RasterizerOrderedStage, "is one");
}

} // namespace dxkiln::validate
