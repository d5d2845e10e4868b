// Reads LLVM's handle types, and describes their resources for reflection.
#include "passes/legalize/handle_types.h"

#include "passes/legalize/legalize.h"

#include <llvm/IR/InstIterator.h>

#include <map>

namespace dxkiln::passes {
using namespace llvm;
using dxil::ComponentType;
using dxil::DataType;
using dxil::ResourceClass;
using dxil::ResourceKind;

namespace {

constexpr unsigned RowBytes = 16;

bool isPadding(const Type *type) { return type->isTargetExtTy() && type->getTargetExtName() == "dx.Padding"; }

/// `target("dx.Layout", struct, size, offsets...)` is how LLVM 21 lays out a constant buffer.
TargetExtType *explicitLayout(Type *type) {
  auto *layout = dyn_cast<TargetExtType>(type);
  bool fits = layout && layout->getName() == "dx.Layout" && layout->getNumTypeParameters() == 1 &&
              layout->getNumIntParameters() > 0;
  return fits ? layout : nullptr;
}

bool describeElements(HandleType &handle, bool isSigned) {
  Type *scalar = handle.contents->getScalarType();
  auto *vector = dyn_cast<FixedVectorType>(handle.contents);
  unsigned count = vector ? vector->getNumElements() : 1;
  // Formats have no 64-bit components, so each takes two.
  bool isWide = scalar->getScalarSizeInBits() == 64;
  handle.properties.component = isWide ? ComponentType::U32 : componentOf(scalar, isSigned);
  handle.properties.componentCount = isWide ? 2 * count : count;
  return componentOf(scalar, isSigned) > ComponentType::I1 && handle.properties.componentCount <= 4;
}

bool describeView(HandleType &handle, StringRef name, ArrayRef<unsigned> numbers, const DataLayout &layout) {
  dxil::ResourceProperties &properties = handle.properties;
  properties.resourceClass = numbers[0] ? ResourceClass::UAV : ResourceClass::SRV;
  if (name == "dx.MSTexture")
    properties.sampleCount = numbers[1];
  else
    properties.rasterizerOrdered = numbers[1];
  if (name == "dx.RawBuffer") {
    bool isBytes = handle.contents->isIntegerTy(8) || handle.contents->isVoidTy();
    properties.kind = isBytes ? ResourceKind::RawBuffer : ResourceKind::StructuredBuffer;
    if (isBytes)
      return true;
    uint64_t stride = handle.contents->isSized() ? layout.getTypeAllocSize(handle.contents).getKnownMinValue() : 0;
    properties.size = stride;
    return stride > 0 && isUInt<32>(stride);
  }
  if (name == "dx.TypedBuffer" && numbers.size() == 3) {
    properties.kind = ResourceKind::TypedBuffer;
    return describeElements(handle, numbers[2]);
  }
  if ((name != "dx.Texture" && name != "dx.MSTexture") || numbers.size() != 4)
    return false;
  properties.kind = ResourceKind(numbers[3]);
  return numbers[3] > 0 && numbers[3] < unsigned(ResourceKind::TypedBuffer) && describeElements(handle, numbers[2]);
}

class Reflector {
public:
  explicit Reflector(const DataLayout &layout) : layout_(layout) {}

  std::shared_ptr<DataType> describe(Type *type, bool isSigned = true) {
    std::shared_ptr<DataType> &known = known_[{type, isSigned}];
    if (known)
      return known;
    auto data = known = std::make_shared<DataType>();
    if (TargetExtType *layout = explicitLayout(type); layout && layout->getTypeParameter(0)->isStructTy()) {
      describeStruct(*cast<StructType>(layout->getTypeParameter(0)), memberOffsets(type, layout_), *data);
      data->cbufferSize = layout->getIntParameter(0);
    } else if (auto [element, count] = asArray(type); element) {
      data->shape = DataType::Shape::Array;
      data->element = describe(element);
      data->count = count;
    } else if (auto *record = dyn_cast<StructType>(type)) {
      describeStruct(*record, memberOffsets(type, layout_), *data);
      data->cbufferSize = layout_.getTypeAllocSize(type);
    } else {
      describeNumbers(type, isSigned, *data);
    }
    return data;
  }

private:
  /// A constant buffer's array is spelled `<{ [n - 1 x <{ T, padding }>], T }>`.
  static std::pair<Type *, unsigned> asArray(Type *type) {
    if (type->isArrayTy() && !type->getArrayElementType()->isIntegerTy(8))
      return {type->getArrayElementType(), type->getArrayNumElements()};
    if (!type->isStructTy() || type->getStructNumElements() != 2 || !type->getStructElementType(0)->isArrayTy())
      return {};
    Type *padded = type->getStructElementType(0)->getArrayElementType(), *last = type->getStructElementType(1);
    if (!padded->isStructTy() || padded->getStructNumElements() != 2 || padded->getStructElementType(0) != last ||
        !isPadding(padded->getStructElementType(1)))
      return {};
    return {last, type->getStructElementType(0)->getArrayNumElements() + 1};
  }

  void describeStruct(StructType &record, ArrayRef<uint64_t> offsets, DataType &data) {
    data.shape = DataType::Shape::Struct;
    StringRef name = record.hasName() ? record.getName() : "";
    name.consume_front("struct.");
    data.name = name;
    for (auto [member, offset] : zip(make_filter_range(record.elements(), std::not_fn(isPadding)), offsets))
      if (dxil::DataTypeRef type = describe(member); type->shape != DataType::Shape::Array || type->count)
        data.fields.push_back(
            {.name = "member" + std::to_string(data.fields.size()), .type = type, .cbufferOffset = unsigned(offset)});
  }

  /// What HLSL has no type for is reported as the whole words that it fills.
  void describeNumbers(Type *type, bool isSigned, DataType &data) {
    auto *vector = dyn_cast<FixedVectorType>(type);
    data.component = componentOf(type->getScalarType(), isSigned);
    if (data.component == ComponentType::Invalid || (vector && vector->getNumElements() > 4)) {
      data.shape = DataType::Shape::Array;
      data.component = ComponentType::Invalid;
      data.element = describe(Type::getInt32Ty(type->getContext()), false);
      data.count = type->isSized() ? layout_.getTypeAllocSize(type).getKnownMinValue() / 4 : 0;
    } else if (vector) {
      data.shape = DataType::Shape::Vector;
      data.columns = vector->getNumElements();
    }
  }

  const DataLayout &layout_;
  std::map<std::pair<Type *, bool>, std::shared_ptr<DataType>> known_;
};

std::string spell(const DataType &type) {
  constexpr StringLiteral Scalars[] = {"unsigned int", "bool",         "short",     "unsigned short",
                                       "int",          "unsigned int", "long long", "unsigned long long",
                                       "half",         "float",        "double"};
  if (type.shape == DataType::Shape::Struct)
    return type.name.empty() ? "anonymous" : type.name;
  if (type.shape == DataType::Shape::Array)
    return spell(*type.element) + " [" + std::to_string(type.count) + "]";
  std::string scalar = Scalars[size_t(type.component)].str();
  return type.shape == DataType::Shape::Scalar ? scalar
                                               : "vector<" + scalar + ", " + std::to_string(type.columns) + "> ";
}

std::string typeNameOf(const dxil::Resource &resource) {
  constexpr StringLiteral Kinds[] = {"",
                                     "Texture1D",
                                     "Texture2D",
                                     "Texture2DMS",
                                     "Texture3D",
                                     "TextureCube",
                                     "Texture1DArray",
                                     "Texture2DArray",
                                     "Texture2DMSArray",
                                     "TextureCubeArray",
                                     "Buffer",
                                     "ByteAddressBuffer",
                                     "StructuredBuffer",
                                     "ConstantBuffer",
                                     "SamplerState"};
  const dxil::ResourceProperties &properties = resource.properties;
  if (properties.comparisonSampler)
    return "SamplerComparisonState";
  if (properties.kind == ResourceKind::CBuffer && resource.count == 1)
    return "";
  StringRef prefix = properties.rasterizerOrdered                     ? "RasterizerOrdered"
                     : properties.resourceClass == ResourceClass::UAV ? "RW"
                                                                      : "";
  return (prefix + Kinds[size_t(properties.kind)] + (resource.contents ? "<" + spell(*resource.contents) + ">" : ""))
      .str();
}

/// Clang lists the globals that stand for a constant buffer's members.
void nameMembers(DataType &contents, Type *type, const Module &module) {
  const NamedMDNode *buffers = module.getNamedMetadata("hlsl.cbs");
  for (unsigned number = 0; buffers && number < buffers->getNumOperands(); ++number) {
    ArrayRef<MDOperand> globals = buffers->getOperand(number)->operands();
    auto *handle = globals.empty() ? nullptr : mdconst::dyn_extract_or_null<GlobalVariable>(globals[0]);
    auto *handleType = handle ? dyn_cast<TargetExtType>(handle->getValueType()) : nullptr;
    if (!handleType || !is_contained(handleType->type_params(), type))
      continue;
    for (auto [field, global] : zip(contents.fields, globals.drop_front()))
      if (auto *member = mdconst::dyn_extract_or_null<GlobalVariable>(global))
        field.name = member->getName();
  }
}

} // namespace

ComponentType componentOf(const Type *scalar, bool isSigned) {
  switch (ir::scalarKind(scalar)) {
  case dxil::OperandType::I1: return ComponentType::I1;
  case dxil::OperandType::I16: return isSigned ? ComponentType::I16 : ComponentType::U16;
  case dxil::OperandType::I32: return isSigned ? ComponentType::I32 : ComponentType::U32;
  case dxil::OperandType::I64: return isSigned ? ComponentType::I64 : ComponentType::U64;
  case dxil::OperandType::F16: return ComponentType::F16;
  case dxil::OperandType::F32: return ComponentType::F32;
  case dxil::OperandType::F64: return ComponentType::F64;
  default: return ComponentType::Invalid;
  }
}

SmallVector<uint64_t> memberOffsets(Type *contents, const DataLayout &layout) {
  if (TargetExtType *explicitOffsets = explicitLayout(contents))
    return SmallVector<uint64_t>(explicitOffsets->int_params().drop_front());
  SmallVector<uint64_t> offsets;
  if (auto *record = dyn_cast<StructType>(contents); record && record->isSized())
    for (auto [position, member] : enumerate(record->elements()))
      if (!isPadding(member))
        offsets.push_back(layout.getStructLayout(record)->getElementOffset(position));
  return offsets;
}

std::optional<HandleType> describeHandle(Type *type, const DataLayout &layout) {
  auto *target = dyn_cast<TargetExtType>(type);
  if (!target)
    return std::nullopt;
  ArrayRef<unsigned> numbers = target->int_params();
  HandleType handle;
  if (target->getName() == "dx.Sampler" && numbers.size() == 1) {
    handle.properties = {
        .resourceClass = ResourceClass::Sampler, .kind = ResourceKind::Sampler, .comparisonSampler = numbers[0] == 1};
    return handle;
  }
  if (target->getNumTypeParameters() != 1)
    return std::nullopt;
  handle.contents = target->getTypeParameter(0);
  if (target->getName() != "dx.CBuffer")
    return numbers.size() >= 2 && describeView(handle, target->getName(), numbers, layout) ? std::optional(handle)
                                                                                           : std::nullopt;
  TargetExtType *offsets = explicitLayout(handle.contents);
  if (!offsets && !handle.contents->isSized())
    return std::nullopt;
  uint64_t size = offsets ? offsets->getIntParameter(0) : layout.getTypeAllocSize(handle.contents).getKnownMinValue();
  handle.properties = {.resourceClass = ResourceClass::CBuffer, .kind = ResourceKind::CBuffer, .size = unsigned(size)};
  return size <= 4096 * RowBytes ? std::optional(handle) : std::nullopt;
}

void checkHandleTypes(Compilation &compilation) {
  for (Function *function : compilation.definitions())
    for (Instruction &instruction : instructions(*function))
      if (Type *type = instruction.getType(); type->isTargetExtTy() && isInputHandle(type))
        requireHandle(compilation, instruction, type);
}

HandleType requireHandle(Compilation &compilation, const Instruction &user, Type *type) {
  std::optional<HandleType> handle = describeHandle(type, compilation.layout());
  if (!handle)
    compilation.refuse(user, spelling(*type) + " is not a resource that DXIL has");
  return handle.value_or(HandleType());
}

dxil::Resource describeResource(const HandleType &handle, StringRef name, unsigned count, const Module &module) {
  dxil::Resource resource = {.name = name.str(), .properties = handle.properties, .count = count};
  if (count != 1)
    resource.dimensions = {count == dxil::Resource::Unbounded ? 0 : count};
  ResourceKind kind = handle.properties.kind;
  if (kind != ResourceKind::Sampler && kind != ResourceKind::RawBuffer) {
    bool isUnsigned = is_contained({ComponentType::U16, ComponentType::U32}, handle.properties.component);
    Type *type = handle.contents;
    if (kind == ResourceKind::CBuffer && !type->isStructTy() && !explicitLayout(type))
      type = StructType::get(type);
    auto contents = Reflector(module.getDataLayout()).describe(type, !isUnsigned);
    if (kind == ResourceKind::CBuffer)
      nameMembers(*contents, type, module);
    resource.contents = contents;
  }
  resource.typeName = typeNameOf(resource);
  return resource;
}

} // namespace dxkiln::passes
