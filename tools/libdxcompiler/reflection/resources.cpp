#include "resources.h"

#include "dxil/parts/parts.h"

namespace dxkiln::dxc {
namespace {

using namespace dxil;

/// Direct3D's `D3D_SHADER_INPUT_TYPE`.
uint32_t inputType(const ResourceProperties &properties) {
  const bool isUav = properties.resourceClass == ResourceClass::UAV;
  switch (properties.kind) {
  case ResourceKind::CBuffer: return 0;
  case ResourceKind::TBuffer: return 1;
  case ResourceKind::Sampler: return 3;
  case ResourceKind::StructuredBuffer: return !isUav ? 5 : properties.hasCounter ? 11 : 6;
  case ResourceKind::RawBuffer: return isUav ? 8 : 7;
  case ResourceKind::AccelerationStructure: return 12;
  default: return isFeedback(properties.kind) ? 13 : isUav ? 4 : 2;
  }
}

/// Direct3D's `D3D_SRV_DIMENSION`.
uint32_t dimension(ResourceKind kind) {
  using enum ResourceKind;
  constexpr ResourceKind ByCode[] = {Invalid,   TypedBuffer,    Texture1D,       Texture1DArray,
                                     Texture2D, Texture2DArray, Texture2DMS,     Texture2DMSArray,
                                     Texture3D, TextureCube,    TextureCubeArray};
  if (isRawOrStructured(kind))
    kind = TypedBuffer;
  else if (isFeedback(kind))
    kind = kind == FeedbackTexture2D ? Texture2D : Texture2DArray;
  const auto *found = llvm::find(ByCode, kind);
  return found == std::end(ByCode) ? 0 : found - ByCode;
}

/// Direct3D's `D3D_RESOURCE_RETURN_TYPE`.
uint32_t returnType(const ResourceProperties &properties) {
  using enum ComponentType;
  constexpr uint32_t Mixed = 6;
  if (llvm::is_contained({ResourceKind::CBuffer, ResourceKind::TBuffer, ResourceKind::Sampler}, properties.kind))
    return 0;
  switch (isTyped(properties.kind) ? properties.component : Invalid) {
  case UNormF16:
  case UNormF32:
  case UNormF64: return 1;
  case SNormF16:
  case SNormF32:
  case SNormF64: return 2;
  case I16:
  case I32:
  case I64: return 3;
  case U16:
  case U32:
  case U64: return 4;
  case F16:
  case F32: return 5;
  case F64: return 7;
  default: return properties.kind == ResourceKind::AccelerationStructure ? 3 : Mixed;
  }
}

/// Direct3D's `D3D_SHADER_INPUT_FLAGS`.
uint32_t inputFlags(const Resource &resource) {
  constexpr uint32_t UserPacked = 1, ComparisonSampler = 2, ComponentsShift = 2;
  const ResourceProperties &properties = resource.properties;
  if (properties.kind == ResourceKind::CBuffer || properties.kind == ResourceKind::TBuffer)
    return UserPacked;
  if (isTyped(properties.kind) && resource.contents && resource.contents->shape == DataType::Shape::Vector)
    return ((resource.contents->columns - 1) & 3) << ComponentsShift;
  return properties.comparisonSampler ? ComparisonSampler : 0;
}

/// A structured buffer reports its stride here.
uint32_t sampleCount(const ResourceProperties &properties) {
  switch (properties.kind) {
  case ResourceKind::StructuredBuffer: return properties.size;
  case ResourceKind::CBuffer:
  case ResourceKind::TBuffer:
  case ResourceKind::Sampler:
  case ResourceKind::RawBuffer: return 0;
  default: return isMultisampled(properties.kind) ? properties.sampleCount : ~0U;
  }
}

BindingDescription describeBinding(const Resource &resource, uint32_t id) {
  const ResourceProperties &properties = resource.properties;
  const bool countsAsNone = resource.count == Resource::Unbounded && properties.kind != ResourceKind::CBuffer;
  return {.name = resource.name.c_str(),
          .inputType = inputType(properties),
          .firstRegister = resource.lowerBound(),
          .count = countsAsNone ? 0 : resource.count,
          .flags = inputFlags(resource),
          .returnType = returnType(properties),
          .dimension = dimension(properties.kind),
          .samples = sampleCount(properties),
          .space = resource.spaceNumber(),
          .id = id};
}

} // namespace

ID3D12ShaderReflectionVariable *TypedBuffer::GetVariableByIndex(uint32_t index) {
  return index < variables.size() ? &variables[index] : invalid;
}

ID3D12ShaderReflectionVariable *TypedBuffer::GetVariableByName(const char *wanted) {
  for (Variable &variable : variables)
    if (wanted && llvm::StringRef(wanted) == variable.description.name)
      return &variable;
  return invalid;
}

ResourceTable::ResourceTable(Interface shader)
    : interface(std::move(shader)), constantTypes_(true, interface.native16BitTypes),
      structuredTypes_(false, interface.native16BitTypes) {
  llvm::DenseMap<const Resource *, TypedBuffer *> typed;
  for (const ResourceClass resourceClass : {ResourceClass::CBuffer, ResourceClass::UAV, ResourceClass::SRV})
    for (const Resource *resource : interface.resourcesOf(resourceClass))
      if (const ResourceKind kind = resource->properties.kind;
          kind == ResourceKind::CBuffer || kind == ResourceKind::TBuffer)
        typed[resource] = &addConstants(*resource);
      else if (kind == ResourceKind::StructuredBuffer)
        typed[resource] = &addStructured(*resource);
  for (const ResourceClass resourceClass : PartResourceOrder)
    for (auto [id, resource] : llvm::enumerate(interface.resourcesOf(resourceClass))) {
      bindings.push_back(describeBinding(*resource, id));
      TypedBuffer *buffer = typed.lookup(resource);
      buffersByBinding_.push_back(buffer && buffer->name == resource->name ? buffer : nullptr);
    }
}

TypedBuffer &ResourceTable::addBuffer(std::string name, BufferDescription::Kind kind) {
  TypedBuffer &buffer = buffers.emplace_back(&invalidVariable_);
  buffer.name = std::move(name);
  buffer.description = {buffer.name.c_str(), kind};
  buffersByName_.try_emplace(buffer.name, &buffer);
  return buffer;
}

TypedBuffer &ResourceTable::addConstants(const Resource &resource) {
  const bool isTexture = resource.properties.kind == ResourceKind::TBuffer;
  TypedBuffer &buffer = addBuffer(resource.name, isTexture ? BufferDescription::Texture : BufferDescription::Constant);
  buffer.description.size = llvm::alignTo(resource.properties.size, BufferLayout::RegisterSize);
  if (!resource.contents)
    return buffer;
  if (!resource.typeName.empty()) {
    addVariable(buffer, resource.name.c_str(), *resource.contents, 0, /*isUsed=*/true);
    buffer.variables.back().type->description.elements = !resource.dimensions.empty();
    return buffer;
  }
  // Older validators have no place for the usage.
  const std::vector<bool> &used = resource.usedMembers;
  for (auto [position, field] : llvm::enumerate(resource.contents->fields))
    addVariable(buffer, field.name.c_str(), *field.type, field.cbufferOffset,
                position >= used.size() || used[position] || !interface.validatorAtLeast(5));
  return buffer;
}

void ResourceTable::addVariable(TypedBuffer &buffer, const char *name, const DataType &type, uint32_t offset,
                                bool isUsed) {
  const uint32_t size = constantTypes_.layout.extentOf(type).size;
  VariableDescription description = {name, offset, size, isUsed ? VariableDescription::Used : 0};
  if (buffer.description.kind == BufferDescription::Texture)
    description.firstTexture = description.firstSampler = ~0U;
  buffer.variables.emplace_back(description, constantTypes_.describe(type), buffer);
  ++buffer.description.variables;
}

TypedBuffer &ResourceTable::addStructured(const Resource &resource) {
  std::string name = resource.name;
  for (size_t count = resource.dimensions.size(); count > 0; --count)
    name += "[0]";
  TypedBuffer &buffer = addBuffer(std::move(name), BufferDescription::Structured);
  buffer.description.variables = 1;
  buffer.description.size = resource.properties.size;
  const VariableDescription element = {.name = "$Element",
                                       .size = resource.properties.size,
                                       .flags = VariableDescription::Used,
                                       .firstTexture = ~0U,
                                       .firstSampler = ~0U};
  buffer.variables.emplace_back(
      element, resource.contents ? structuredTypes_.describe(*resource.contents) : structuredTypes_.unknown(), buffer);
  return buffer;
}

Status ResourceTable::binding(uint32_t index, BindingDescription *description) const {
  return index < bindings.size() ? give(bindings[index], description) : Status::InvalidArgument;
}

Status ResourceTable::binding(const char *name, BindingDescription *description) const {
  if (!name)
    return Status::InvalidArgument;
  const auto found = std::ranges::find(bindings, std::string_view(name), &BindingDescription::name);
  return found == bindings.end() ? Status::NotFound : give(*found, description);
}

TypedBuffer *ResourceTable::buffer(const char *name) {
  TypedBuffer *found = name ? buffersByName_.lookup(name) : nullptr;
  return found ? found : &invalidBuffer;
}

ID3D12ShaderReflectionVariable *ResourceTable::variable(const char *name) {
  for (TypedBuffer &buffer : buffers)
    if (ID3D12ShaderReflectionVariable *found = buffer.GetVariableByName(name); found != &invalidVariable_)
      return found;
  return &invalidVariable_;
}

} // namespace dxkiln::dxc
