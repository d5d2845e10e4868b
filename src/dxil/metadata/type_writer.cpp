// Spells source types as LLVM types. Reflection derives names, classes and sizes from the spelling, so it is DXC's.

#include "dxil/metadata/resource_types.h"

#include "dxil/metadata/tags.h"
#include "dxil/names.h"

#include <llvm/Support/SaveAndRestore.h>

namespace dxkiln::dxil::metadata {
namespace {

using Shape = DataType::Shape;

TypeId scalarType(ComponentType component, bool widen) {
  unsigned bits = bitWidth(component);
  if (bits == 64)
    return isFloat(component) ? types::F64 : types::I64;
  if (bits == 16 && !widen)
    return isFloat(component) ? types::F16 : types::I16;
  return isFloat(component) ? types::F32 : types::I32;
}

llvm::StringRef matrixElementName(ComponentType component) {
  constexpr llvm::StringLiteral Names[2][3] = {{"short", "int", "int64_t"}, {"half", "float", "double"}};
  return component == ComponentType::I1 ? "bool" : Names[isFloat(component)][bitWidth(component) / 32];
}

DataTypeRef numbers(ComponentType component, unsigned count) {
  return std::make_shared<DataType>(
      DataType{.shape = count > 1 ? Shape::Vector : Shape::Scalar, .component = component, .columns = count});
}

/// For a resource of which only the properties are known.
DataTypeRef contentsOf(const ResourceProperties &properties) {
  if (isTyped(properties.kind))
    return numbers(properties.component, std::max(properties.componentCount, 1U));
  if (properties.kind != ResourceKind::StructuredBuffer)
    return numbers(ComponentType::I32, 1);
  unsigned unit = properties.size % 4 ? 2 : 4;
  DataTypeRef word = numbers(unit == 2 ? ComponentType::U16 : ComponentType::U32, 1);
  return std::make_shared<DataType>(DataType{.shape = Shape::Array, .element = word, .count = properties.size / unit});
}

std::string objectName(const Resource &resource) {
  if (!resource.typeName.empty())
    return (llvm::StringRef(resource.typeName).contains('<') ? "class." : "struct.") + resource.typeName;
  const ResourceProperties &properties = resource.properties;
  std::string access = properties.rasterizerOrdered                     ? "RasterizerOrdered"
                       : properties.resourceClass == ResourceClass::UAV ? "RW"
                                                                        : "";
  switch (properties.kind) {
  case ResourceKind::Sampler:
    return properties.comparisonSampler ? "struct.SamplerComparisonState" : "struct.SamplerState";
  case ResourceKind::RawBuffer: return "struct." + access + "ByteAddressBuffer";
  case ResourceKind::AccelerationStructure: return "struct.RaytracingAccelerationStructure";
  case ResourceKind::TypedBuffer: return "class." + access + "Buffer<>";
  default: return "class." + (isFeedback(properties.kind) ? "" : access) + nameOf(properties.kind).str() + "<>";
  }
}

/// A struct with the one member `contents`.
DataType wrap(DataTypeRef contents, llvm::StringRef name, unsigned size) {
  return {.shape = Shape::Struct, .fields = {{.name = name.str(), .type = std::move(contents)}}, .cbufferSize = size};
}

} // namespace

TypeId wrapInDimensions(Module &module, const Resource &resource, TypeId element) {
  bool isFlat = resource.dimensions.empty() || resource.properties.kind == ResourceKind::CBuffer;
  if (isFlat && (resource.count != 1 || !resource.dimensions.empty()))
    return module.arrayType(element, resource.count == Resource::Unbounded ? 0 : resource.count);
  for (unsigned count : llvm::reverse(resource.dimensions))
    element = module.arrayType(element, count);
  return element;
}

TypeId TypeWriter::typeOf(const Resource &resource) {
  // Without a name it comes from a stripped container, and its types are bare.
  llvm::SaveAndRestore annotate(annotate_, annotate_ && !resource.name.empty());
  ResourceKind kind = resource.properties.kind;
  bool isBlock = kind == ResourceKind::CBuffer || kind == ResourceKind::TBuffer;
  return wrapInDimensions(module_, resource, isBlock ? blockType(resource) : objectType(resource));
}

TypeId TypeWriter::objectType(const Resource &resource) {
  ResourceKind kind = resource.properties.kind;
  bool isStructured = kind == ResourceKind::StructuredBuffer;
  bool hasContents = resource.contents && (isStructured || isTyped(kind));
  DataTypeRef contents = hasContents ? resource.contents : contentsOf(resource.properties);
  // Any size but zero makes reflection look at the element.
  unsigned size = isStructured ? std::max(resource.properties.size, 1U) : 0;
  return makeStruct(objectName(resource), wrap(contents, "h", size), isStructured && !module_.native16BitTypes).type;
}

TypeId TypeWriter::blockType(const Resource &resource) {
  llvm::StringRef name = resource.name.empty() ? "block" : llvm::StringRef(resource.name);
  if (!resource.contents)
    return module_.structType(name, module_.arrayType(types::F32, resource.properties.size / 4));
  const DataType &contents = *resource.contents;
  bool forHost = !module_.native16BitTypes;
  if (resource.typeName.empty() && contents.shape == Shape::Struct)
    return makeStruct(name, contents, forHost, resource.usedMembers).type;
  unsigned size = contents.shape == Shape::Struct ? contents.cbufferSize : resource.properties.size;
  return makeStruct(name, wrap(resource.contents, name, size), forHost).type;
}

TypeWriter::Converted TypeWriter::convert(const DataType &type, bool forHost) {
  switch (type.shape) {
  case Shape::Scalar:
  case Shape::Vector: {
    TypeId scalar = scalarType(type.component, forHost);
    return {type.shape == Shape::Scalar ? scalar : module_.vectorType(scalar, type.rows * type.columns),
            forHost && bitWidth(type.component) == 16};
  }
  case Shape::Matrix: return convertMatrix(type, forHost);
  case Shape::Array: {
    Converted element = convert(*type.element, forHost);
    return {module_.arrayType(element.type, type.count), element.isHostLayout};
  }
  case Shape::Struct: break;
  }
  if (auto known = structs_[forHost].find(&type); known != structs_[forHost].end())
    return known->second;
  std::string name = (type.isClass ? "class." : "struct.") + (type.name.empty() ? "anon" : type.name);
  Converted converted = makeStruct(name, type, forHost);
  return structs_[forHost][&type] = converted;
}

TypeWriter::Converted TypeWriter::convertMatrix(const DataType &type, bool forHost) {
  TypeId scalar = scalarType(type.component, forHost);
  if (!forHost) {
    std::string name = ("class.matrix." + matrixElementName(type.component) + "." + llvm::Twine(type.rows) + "." +
                        llvm::Twine(type.columns))
                           .str();
    return {module_.structType(name, module_.arrayType(module_.vectorType(scalar, type.columns), type.rows))};
  }
  unsigned vectors = type.rowMajor ? type.rows : type.columns;
  TypeId vector = module_.vectorType(scalar, type.rowMajor ? type.columns : type.rows);
  return {vectors > 1 ? module_.arrayType(vector, vectors) : vector, true};
}

TypeWriter::Converted TypeWriter::makeStruct(llvm::StringRef name, const DataType &type, bool forHost,
                                             const std::vector<bool> &used) {
  llvm::SmallVector<TypeId, 32> members;
  bool isHostLayout = false;
  for (const Field &field : type.fields) {
    Converted member = convert(*field.type, forHost);
    members.push_back(member.type);
    isHostLayout |= member.isHostLayout;
  }
  std::string fullName = ((isHostLayout ? HostLayoutPrefix : "") + name).str();
  TypeId result = module_.structType(fullName, members);
  if (!annotate_ || type.cbufferSize == 0 || type.fields.empty())
    return {result, isHostLayout};

  llvm::SmallVector<MetadataId, 32> nodes = {builder_.node(type.cbufferSize)};
  for (auto [position, field] : llvm::enumerate(type.fields))
    nodes.push_back(annotate(field, position < used.size() && used[position]));
  MetadataId annotation = module_.metadataTuple(nodes);
  // Different structs can have one name and the same LLVM members.
  for (unsigned suffix = 0; annotations_.try_emplace(result.index, annotation).first->second != annotation; ++suffix)
    result = module_.structType(fullName + "." + std::to_string(suffix), members);
  return {result, isHostLayout};
}

MetadataId TypeWriter::annotate(const Field &field, bool used) {
  const DataType *type = field.type.get();
  while (type->shape == Shape::Array)
    type = type->element.get();
  llvm::StringRef name = field.isBaseClass ? type->name : field.name;

  TagList<FieldTag> tags(builder_);
  tags.addIf(!name.empty(), FieldTag::Name, name);
  tags.addIf(field.precise, FieldTag::Precise, true);
  if (type->shape == Shape::Matrix)
    tags.add(FieldTag::Matrix, builder_.tuple(type->rows, type->columns,
                                              type->rowMajor ? Orientation::RowMajor : Orientation::ColumnMajor));
  tags.add(FieldTag::CBufferOffset, field.cbufferOffset);
  tags.addIf(!field.semantic.empty(), FieldTag::Semantic, field.semantic);
  tags.addIf(field.interpolation != Interpolation::Undefined, FieldTag::Interpolation, field.interpolation);
  tags.addIf(type->component != ComponentType::Invalid, FieldTag::Component, type->component);
  tags.addIf(used, FieldTag::Used, true);
  MetadataId bitFields = builder_.list(field.bitFields, [&](const BitField &bits) {
    return builder_.tuple(FieldTag::Name, bits.name, FieldTag::Component, bits.component, FieldTag::BitFieldWidth,
                          bits.width);
  });
  tags.addIf(bool(bitFields), FieldTag::BitFields, bitFields);
  tags.addIf(type->shape == Shape::Vector, FieldTag::VectorSize, type->rows * type->columns);
  return tags.finish();
}

MetadataId TypeWriter::annotations() {
  if (annotations_.empty())
    return {};
  std::vector<MetadataId> nodes = {builder_.node(AnnotationTag::Structs)};
  for (auto [type, annotation] : annotations_)
    nodes.insert(nodes.end(), {builder_.node(module_.undef({type})), annotation});
  return module_.metadataTuple(nodes);
}

} // namespace dxkiln::dxil::metadata
