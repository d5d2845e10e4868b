#include "types.h"

#include <llvm/ADT/STLExtras.h>

namespace dxkiln::dxc {
namespace {

using dxil::ComponentType;
using Shape = dxil::DataType::Shape;

struct Component {
  /// Direct3D's `D3D_SHADER_VARIABLE_TYPE`.
  uint32_t code;
  llvm::StringRef name;
};

Component describeComponent(ComponentType type, bool native16BitTypes) {
  if (dxil::isFloat(type) && dxil::bitWidth(type) == 16)
    return native16BitTypes ? Component{60, "float16_t"} : Component{54, "min16float"};
  if (dxil::isFloat(type))
    return dxil::bitWidth(type) == 32 ? Component{3, "float"} : Component{39, "double"};
  switch (type) {
  case ComponentType::I1: return {1, "bool"};
  case ComponentType::I16: return native16BitTypes ? Component{58, "int16_t"} : Component{56, "min16int"};
  case ComponentType::U16: return native16BitTypes ? Component{59, "uint16_t"} : Component{57, "min16uint"};
  case ComponentType::I32: return {2, "int"};
  case ComponentType::U32: return {19, "uint"};
  case ComponentType::I64: return {61, "int64_t"};
  case ComponentType::U64: return {62, "uint64_t"};
  default: return {0, ""};
  }
}

void describeNumbers(const dxil::DataType &source, bool native16BitTypes, Type &type) {
  const Component component = describeComponent(source.component, native16BitTypes);
  TypeDescription &description = type.description;
  description.component = component.code;
  description.rows = source.rows;
  description.columns = source.columns;
  type.name = component.name;
  if (source.shape == Shape::Matrix) {
    description.typeClass = source.rowMajor ? TypeDescription::RowMajorMatrix : TypeDescription::ColumnMajorMatrix;
    type.name += std::to_string(source.rows) + "x" + std::to_string(source.columns);
  } else if (source.shape == Shape::Vector) {
    description.typeClass = TypeDescription::Vector;
    type.name += std::to_string(source.columns);
  } else if (source.component == ComponentType::U32) {
    type.name = "dword";
  }
}

/// DXC removes the letters of each prefix, where it means the prefix: `struct test` is reported as `est`.
std::string reportedName(const dxil::DataType &type) {
  const std::string full = (type.isClass ? "class." : "struct.") + type.name;
  return llvm::StringRef(full).ltrim("dx.alignment.legacy.").ltrim("hostlayout.").ltrim("struct.").str();
}

} // namespace

Status Type::GetDesc(TypeDescription *out) { return isValid() ? give(description, out) : Status::Failed; }

ID3D12ShaderReflectionType *Type::GetMemberTypeByIndex(uint32_t index) {
  return index < members.size() ? members[index].type : invalid;
}

ID3D12ShaderReflectionType *Type::GetMemberTypeByName(const char *wanted) {
  const auto *found =
      llvm::find_if(members, [&](const Member &member) { return llvm::StringRef(wanted) == member.name; });
  return found == members.end() ? none() : found->type;
}

const char *Type::GetMemberTypeName(uint32_t index) {
  return index < members.size() ? members[index].name : isValid() ? nullptr : "$Invalid";
}

Type &TypeTable::unknown() {
  Type &type = types_.emplace_back();
  type.invalid = &invalid;
  return type;
}

Type &TypeTable::describe(const dxil::DataType &source, uint32_t offset) {
  Type &type = unknown();
  TypeDescription &description = type.description;
  description.offset = offset;
  const dxil::DataType *element = &source;
  for (; element->shape == Shape::Array; element = element->element.get())
    description.elements = std::max(description.elements, 1U) * element->count;
  if (element->shape == Shape::Struct) {
    const Struct &contents = membersOf(*element);
    description.typeClass = TypeDescription::Struct;
    description.rows = 1;
    description.columns = contents.scalars;
    description.members = contents.members.size();
    type.members = contents.members;
    type.name = reportedName(*element);
  } else {
    describeNumbers(*element, native16BitTypes_, type);
  }
  description.name = type.name.c_str();
  return type;
}

const TypeTable::Struct &TypeTable::membersOf(const dxil::DataType &type) {
  auto [known, isNew] = structs_.try_emplace(&type);
  Struct &contents = known->second;
  if (!isNew)
    return contents;
  uint64_t end = 0;
  for (const dxil::Field &field : type.fields) {
    Type &member = describe(*field.type, layout.place(field, end));
    contents.members.push_back({field.name.c_str(), &member});
    const TypeDescription &shape = member.description;
    contents.scalars += shape.rows * shape.columns * std::max(shape.elements, 1U);
    if (!field.bitFields.empty())
      addBitFields(member, field);
  }
  if (contents.scalars == 0)
    contents.members.clear();
  return contents;
}

/// Bit fields are members of their word. Their columns and offsets count bits.
void TypeTable::addBitFields(Type &word, const dxil::Field &field) {
  std::vector<Member> &members = bitFields_.emplace_back();
  uint32_t firstBit = 0;
  for (const dxil::BitField &bits : field.bitFields) {
    Type &member = describe(*field.type, std::exchange(firstBit, firstBit + bits.width));
    member.description.typeClass = TypeDescription::BitField;
    member.description.columns = bits.width;
    members.push_back({bits.name.c_str(), &member});
  }
  word.members = members;
  word.description.members = members.size();
}

} // namespace dxkiln::dxc
