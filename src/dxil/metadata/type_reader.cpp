// Recovers source types from LLVM types and their annotations. Without annotations, only the shapes are known.

#include "dxil/metadata/resource_types.h"

#include "dxil/metadata/tags.h"

namespace dxkiln::dxil::metadata {
namespace {

using Shape = DataType::Shape;

ComponentType componentOf(const Type &scalar) {
  bool isFloat = scalar.kind == TypeKind::Float;
  if (scalar.bits == 64)
    return isFloat ? ComponentType::F64 : ComponentType::I64;
  if (scalar.bits == 16)
    return isFloat ? ComponentType::F16 : ComponentType::I16;
  return isFloat ? ComponentType::F32 : ComponentType::I32;
}

/// Removes what a type's name has before the source's name, and says whether that was `class.`.
bool stripKeyword(llvm::StringRef &name) {
  name.consume_front("dx.alignment.legacy.");
  name.consume_front(HostLayoutPrefix);
  return !name.consume_front("struct.") && name.consume_front("class.");
}

/// Stops at `limit`, so that the time does not depend on the type.
unsigned countComponents(const DataType &type, unsigned &limit) {
  if (limit == 0)
    return 0;
  --limit;
  if (type.shape == Shape::Array)
    return type.count * countComponents(*type.element, limit);
  unsigned count = type.shape == Shape::Struct ? 0 : type.rows * type.columns;
  for (const Field &field : type.fields)
    count += countComponents(*field.type, limit);
  return count;
}

BitField readBitField(View annotation) {
  BitField bits;
  annotation.forEachTag(FieldTag::VectorSize, [&](FieldTag tag, View value) {
    if (tag == FieldTag::Name)
      bits.name = value.string();
    else if (tag == FieldTag::Component)
      bits.component = value.upTo(ComponentType::PackedU8x32);
    else if (tag == FieldTag::BitFieldWidth)
      bits.width = value.number();
  });
  return bits;
}

} // namespace

TypeReader::TypeReader(Reading &reading) : reading_(reading), module_(reading.module) {
  reading.subject = TypeAnnotations;
  for (MetadataId id : module_.namedMetadata(TypeAnnotations)) {
    View list(reading, id);
    if (list[0].upTo(AnnotationTag::Functions) != AnnotationTag::Structs)
      continue;
    for (unsigned position = 1; position + 1 < list.size(); position += 2)
      annotations_[module_.typeOf(list[position].value()).index] = module_[id].operands[position + 1];
  }
}

void TypeReader::read(TypeId type, Resource &resource) {
  for (; module_[type].kind == TypeKind::Array; type = module_[type].element)
    resource.dimensions.push_back(module_[type].count);
  if (module_[type].kind != TypeKind::Struct)
    return reading_.fail("has a resource that is not a struct");
  ResourceProperties &properties = resource.properties;
  if (properties.kind == ResourceKind::CBuffer || properties.kind == ResourceKind::TBuffer)
    return readBlock(type, resource);

  llvm::StringRef name = module_[type].name;
  stripKeyword(name);
  resource.typeName = name;
  bool hasContents = isTyped(properties.kind) || properties.kind == ResourceKind::StructuredBuffer;
  if (!hasContents || module_[type].members.empty())
    return;
  TypeId element = module_[type].members[0];
  if (View annotation = annotationOf(type); annotation.size() > 1)
    resource.contents = readField(element, annotation[1]).type;
  else
    resource.contents = readType(element, {});
  if (unsigned limit = 64; isTyped(properties.kind))
    properties.componentCount = countComponents(*resource.contents, limit);
}

void TypeReader::readBlock(TypeId type, Resource &resource) {
  DataTypeRef block = resource.contents = readStruct(type);
  bool isTexture = resource.properties.kind == ResourceKind::TBuffer;
  if (isTexture)
    resource.properties.size = block->cbufferSize;
  if (block->fields.size() == 1 && block->fields[0].type->shape == Shape::Struct && !resource.name.empty() &&
      block->fields[0].name == resource.name) {
    resource.contents = block->fields[0].type;
    resource.typeName = (isTexture ? "TextureBuffer<" : "ConstantBuffer<") + resource.contents->name + ">";
    return;
  }
  View annotation = annotationOf(type);
  for (unsigned position = 1; position <= block->fields.size() && position < annotation.size(); ++position) {
    // DXC marks nothing where there is no choice.
    resource.usedMembers.push_back(block->fields.size() == 1);
    annotation[position].forEachTag(FieldTag::VectorSize, [&](FieldTag tag, View value) {
      if (tag == FieldTag::Used)
        resource.usedMembers.back() = value.number();
    });
  }
}

DataTypeRef TypeReader::readStruct(TypeId type) {
  if (DataTypeRef known = structs_.lookup(type.index))
    return known;
  auto result = std::make_shared<DataType>(DataType{.shape = Shape::Struct});
  llvm::StringRef name = module_[type].name;
  result->isClass = stripKeyword(name);
  result->name = name;
  View annotation = annotationOf(type);
  bool isAnnotated = annotation.size() > 1;
  if (isAnnotated)
    result->cbufferSize = annotation[0].number();
  for (auto [position, member] : llvm::enumerate(module_[type].members))
    result->fields.push_back(readField(member, isAnnotated ? annotation[position + 1] : View(reading_, {})));
  return structs_[type.index] = result;
}

Field TypeReader::readField(TypeId type, View annotation) {
  Field field;
  DataType annotated;
  annotation.forEachTag(FieldTag::VectorSize, [&](FieldTag tag, View value) {
    switch (tag) {
    case FieldTag::Name: field.name = value.string(); break;
    case FieldTag::CBufferOffset: field.cbufferOffset = value.number(); break;
    case FieldTag::Semantic: field.semantic = value.string(); break;
    case FieldTag::Interpolation: field.interpolation = value.upTo(Interpolation::LinearNoPerspectiveSample); break;
    case FieldTag::Precise: field.precise = value.number(); break;
    case FieldTag::Component: annotated.component = value.upTo(ComponentType::PackedU8x32); break;
    case FieldTag::Matrix:
      annotated.shape = Shape::Matrix;
      annotated.rows = value[0].upTo(4U);
      annotated.columns = value[1].upTo(4U);
      annotated.rowMajor = value[2].upTo(Orientation::ColumnMajor) == Orientation::RowMajor;
      break;
    case FieldTag::BitFields:
      for (View bits : value.items())
        field.bitFields.push_back(readBitField(bits));
      break;
    default: break;
    }
  });
  field.type = readType(type, annotated);
  return field;
}

/// `annotated` has the component, and the shape if that is a matrix.
DataTypeRef TypeReader::readType(TypeId id, const DataType &annotated) {
  const Type &type = module_[id];
  if (annotated.shape == Shape::Matrix) {
    bool takesAnArray = (annotated.rowMajor ? annotated.rows : annotated.columns) > 1;
    if (type.kind != TypeKind::Array || (takesAnArray && module_[type.element].kind == TypeKind::Vector))
      return std::make_shared<DataType>(annotated);
  }
  if (type.kind == TypeKind::Struct)
    return readStruct(id);
  if (type.kind == TypeKind::Array)
    return std::make_shared<DataType>(
        DataType{.shape = Shape::Array, .element = readType(type.element, annotated), .count = type.count});
  auto result = std::make_shared<DataType>(annotated);
  if (type.kind == TypeKind::Vector) {
    result->shape = Shape::Vector;
    result->columns = type.count;
  }
  if (result->component == ComponentType::Invalid)
    result->component = componentOf(module_[module_.scalarType(id)]);
  return result;
}

} // namespace dxkiln::dxil::metadata
