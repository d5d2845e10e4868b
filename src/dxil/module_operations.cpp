// The names, types and calls of DXIL's operations within a module.
#include "dxil/module.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/raw_ostream.h>

namespace dxkiln::dxil {
namespace {

using Name = llvm::SmallString<64>;

/// As in the names of operations' functions and structs: "f32", "v3i16", or the name of a struct.
void appendOverloadName(llvm::SmallVectorImpl<char> &name, const Module &module, TypeId overload) {
  const Type &type = module[overload];
  llvm::raw_svector_ostream out(name);
  if (type.kind == TypeKind::Vector)
    out << 'v' << type.count;
  if (type.element)
    appendOverloadName(name, module, type.element);
  else if (type.kind == TypeKind::Struct)
    out << type.name;
  else
    out << (type.kind == TypeKind::Float ? 'f' : 'i') << type.bits;
}

std::optional<AttributeKind> attributeOf(Memory memory) {
  switch (memory) {
  case Memory::ReadNone: return AttributeKind::ReadNone;
  case Memory::ReadOnly: return AttributeKind::ReadOnly;
  case Memory::ArgumentsOnly: return AttributeKind::ArgumentMemoryOnly;
  case Memory::NoDuplicate: return AttributeKind::NoDuplicate;
  case Memory::NoReturn: return AttributeKind::NoReturn;
  default: return std::nullopt;
  }
}

Name functionName(const Module &module, const Operation &row, TypeId overload) {
  Name name({"dx.op.", row.className()});
  if (row.isOverloaded()) {
    name += '.';
    appendOverloadName(name, module, overload);
  }
  return name;
}

/// The name of a dx.types struct, and the letters of its members.
std::pair<Name, llvm::StringRef> structOf(const Module &module, OperandType type, TypeId overload, bool native16Bits) {
  const Type &shape = module[overload];
  StructDescription description =
      *describeStruct(type, shape.bits == 16 && !native16Bits ? 32 : shape.bits, shape.kind == TypeKind::Vector);
  Name name = description.name;
  if (description.namedByOverload)
    appendOverloadName(name, module, overload);
  name += description.suffix;
  return {name, description.members};
}

TypeId shapedElement(OperandType type) { return type == OperandType::ShapedI1 ? types::I1 : types::I32; }

/// Whether `Module::operandType` would give `actual`.
bool isOperandType(const Module &module, TypeId actual, OperandType wanted, TypeId overload) {
  const Type &type = module[actual];
  auto pointsTo = [&](TypeId pointer, TypeId target) {
    return module[pointer].kind == TypeKind::Pointer && module[pointer].element == target;
  };
  if (TypeId scalar = scalarTypeOf(wanted))
    return actual == scalar;
  switch (wanted) {
  case OperandType::F32Pointer: return pointsTo(actual, types::F32);
  case OperandType::Overload: return actual == overload;
  case OperandType::ShapedI1:
  case OperandType::ShapedI32:
    return module.scalarType(actual) == shapedElement(wanted) && type.count == module[overload].count;
  case OperandType::OverloadElement: return actual == module.scalarType(overload);
  default: break;
  }
  // The shape of a row of a constant buffer follows the shader's flags, which the data layout need not reflect.
  auto [name, members] = structOf(module, wanted, overload, type.members.size() == 8);
  if (type.name != name || type.members.size() != std::max<size_t>(members.size(), 1))
    return false;
  for (auto [member, letter] : llvm::zip(type.members, members))
    if (!isOperandType(module, member, OperandType(letter), overload))
      return false;
  return !members.empty() || pointsTo(type.members[0], types::I8);
}

} // namespace

TypeId scalarTypeOf(OperandType type) {
  switch (type) {
  case OperandType::Void: return types::Void;
  case OperandType::I1: return types::I1;
  case OperandType::I8: return types::I8;
  case OperandType::I16: return types::I16;
  case OperandType::I32: return types::I32;
  case OperandType::I64: return types::I64;
  case OperandType::F16: return types::F16;
  case OperandType::F32: return types::F32;
  case OperandType::F64: return types::F64;
  default: return {};
  }
}

TypeId Module::operandType(OperandType type, TypeId overload) {
  if (TypeId scalar = scalarTypeOf(type))
    return scalar;
  switch (type) {
  case OperandType::F32Pointer: return pointerType(types::F32);
  case OperandType::Overload: return overload;
  case OperandType::ShapedI1:
  case OperandType::ShapedI32:
    if ((*this)[overload].kind == TypeKind::Vector)
      return vectorType(shapedElement(type), (*this)[overload].count);
    return shapedElement(type);
  case OperandType::OverloadElement: return scalarType(overload);
  default: break;
  }
  auto [name, letters] = structOf(*this, type, overload, native16BitTypes);
  llvm::SmallVector<TypeId, 8> members;
  for (char letter : letters)
    members.push_back(operandType(OperandType(letter), overload));
  if (members.empty())
    members.push_back(pointerType(types::I8));
  return structType(name, members);
}

FunctionId Module::operationFunction(Opcode opcode, TypeId overload) {
  const Operation &row = operation(opcode);
  if (!row.isOverloaded())
    overload = types::Void;
  FunctionId &known = operationFunctions_[uint64_t(opcode) << 32 | overload.index];
  if (known)
    return known;

  Name name = functionName(*this, row, overload);
  if (FunctionId sameClass = findFunction(name))
    return known = sameClass;

  llvm::SmallVector<TypeId, Operation::MaxOperands + 1> parameters = {types::I32};
  for (unsigned position = 0; position < row.operandCount; ++position)
    parameters.push_back(operandType(row.operands[position], overload));
  llvm::SmallVector<Attribute, 2> attributes = {{AttributeKind::NoUnwind}};
  if (std::optional<AttributeKind> kind = attributeOf(row.memory))
    attributes.push_back({*kind});
  TypeId type = functionType(operandType(row.result, overload), parameters);
  return known = addFunction(name, type, attributeList(attributes));
}

bool Module::isFunctionOf(FunctionId function, Opcode opcode, TypeId overload) const {
  const Operation &row = operation(opcode);
  const Type &type = (*this)[(*this)[function].type];
  if ((*this)[function].name != functionName(*this, row, overload) || type.members.size() != row.operandCount + 1U ||
      type.members[0] != types::I32)
    return false;
  for (unsigned position = 0; position < row.operandCount; ++position)
    if (!isOperandType(*this, type.members[position + 1], row.operands[position], overload))
      return false;
  return isOperandType(*this, type.element, row.result, overload);
}

InstructionId Module::appendOperation(Opcode opcode, TypeId overload, llvm::ArrayRef<Value> arguments,
                                      LocationId location) {
  llvm::SmallVector<Value, Operation::MaxOperands + 1> operands = {i32(uint32_t(opcode))};
  llvm::append_range(operands, arguments);
  return appendCall(operationFunction(opcode, overload), operands, location);
}

TypeId Module::overloadOf(const Instruction &call) const {
  if (call.opcode == Opcode::None || !operation(call.opcode).isOverloaded())
    return types::Void;
  const Operation &row = operation(call.opcode);
  for (unsigned position = 0; position < row.operandCount; ++position)
    if (row.operands[position] == OperandType::Overload)
      return typeOf(call.argument(position));
  const Type &result = (*this)[call.type];
  return result.members.empty() ? call.type : result.members.front();
}

} // namespace dxkiln::dxil
