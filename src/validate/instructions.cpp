// Which of LLVM's types and instructions DXIL allows, and with what operands.
#include "dxil/text/printer.h"
#include "validate/validator.h"

namespace dxkiln::validate {
namespace {

using enum InstructionKind;

constexpr unsigned GenericAddressSpace = 4, NodeRecordAddressSpace = 6;

TypeId withoutArrays(const Module &module, TypeId type) {
  while (module[type].kind == TypeKind::Array)
    type = module[type].element;
  return type;
}

bool mayBeUndefined(InstructionKind kind, size_t position) {
  return kind == Phi || (kind == InsertElement && position == 0) ||
         ((kind == ShuffleVector || kind == Store) && position == 1);
}

bool isIntegerWidth(unsigned bits) { return bits == 1 || bits == 16 || bits == 32 || bits == 64; }

} // namespace

/// For the type of a variable, or of what is loaded or stored.
void Validator::checkType(TypeId id) {
  if (id >= types::I1 && id <= types::F64)
    return;
  TypeId held = module_[id].kind == TypeKind::Pointer ? module_[id].element : id;
  const Type &type = module_[held];
  bool isNested = type.kind == TypeKind::Array && module_[type.element].kind == TypeKind::Array;
  if (std::optional<Rule> fault = isNested ? Rule::NestedArray : faultOfMember(held))
    report(*fault, typeText(module_, id));
}

std::optional<Rule> Validator::faultOfMember(TypeId id) {
  id = withoutArrays(module_, id);
  const Type &type = module_[id];
  switch (type.kind) {
  case TypeKind::Pointer: return Rule::PointerInMemory;
  case TypeKind::Integer:
    return isIntegerWidth(type.bits) || type.bits == 8 ? std::nullopt : std::optional(Rule::IntegerWidth);
  case TypeKind::Vector:
    return interface_.isLibrary() || (type.count > 1 && atLeast(9)) ? std::nullopt : std::optional(Rule::VectorType);
  case TypeKind::Struct: break;
  default: return std::nullopt;
  }
  if (type.name == "dx.types.Handle" || type.name == "dx.types.HitObject")
    return std::nullopt;
  if (type.name.starts_with("dx."))
    return Rule::ReservedStruct;
  if (auto known = memberFaults_.find(id.index); known != memberFaults_.end())
    return known->second;
  std::optional<Rule> fault;
  for (TypeId member : type.members)
    fault = fault ? fault : faultOfMember(member);
  return memberFaults_[id.index] = fault;
}

bool Validator::isAllowed(const Instruction &instruction) const {
  bool isLenient =
      interface_.isLibrary() || interface_.stage == Stage::Mesh || interface_.stage == Stage::Amplification;
  switch (instruction.kind) {
  case PtrToInt:
  case IntToPtr:
  case InsertValue:
  case Fence: return false;
  case ExtractElement:
  case InsertElement:
  case ShuffleVector: return isLenient || atLeast(9);
  case Unreachable: {
    Opcode before = instruction_.index ? module_[InstructionId{instruction_.index - 1}].opcode : Opcode::None;
    return isLenient && before != Opcode::None && operation(before).memory == Memory::NoReturn;
  }
  default: return true;
  }
}

void Validator::checkInstruction(const Instruction &instruction) {
  if (!isAllowed(instruction))
    return report(Rule::InstructionNotAllowed);
  checkValues(instruction);
  switch (instruction.kind) {
  case Alloca: checkType(module_[instruction.type].element); break;
  case Load: checkType(instruction.type); break;
  case Store: checkType(module_.typeOf(instruction.operands[1])); break;
  case GetElementPtr: checkAddress(instruction); break;
  case ExtractValue: checkExtract(instruction); break;
  case BitCast: checkBitCast(instruction); break;
  case AtomicRMW:
  case CmpXchg: checkAtomic(instruction); break;
  case UDiv:
  case SDiv:
    if (module_.integerValue(instruction.operands[1]) == 0)
      report(Rule::DivisionByZero);
    break;
  case AddrSpaceCast:
    if (module_[instruction.type].addressSpace != GenericAddressSpace &&
        module_[module_.typeOf(instruction.operands[0])].addressSpace != GenericAddressSpace)
      report(Rule::BadCast, "neither address space is the generic one");
    break;
  default: break;
  }
  if (module_[instruction.type].addressSpace == GroupSharedAddressSpace &&
      (instruction.kind == AddrSpaceCast || underlyingObject(module_, instruction_).kind() != ValueKind::Global))
    report(Rule::GroupSharedPointer);
}

void Validator::checkValues(const Instruction &instruction) {
  auto checkWidth = [&](TypeId id) {
    if (module_[id].kind == TypeKind::Integer && !isIntegerWidth(module_[id].bits))
      report(Rule::IntegerWidth);
  };
  for (size_t position = 0; position < instruction.operands.size(); ++position) {
    Value operand = instruction.operands[position];
    TypeId type = module_.typeOf(operand);
    checkWidth(type);
    if (const auto *constant = module_.find<Constant>(operand)) {
      if (constant->kind == ConstantKind::Undef
              ? !mayBeUndefined(instruction.kind, position)
              : constant->kind == ConstantKind::Expression &&
                    llvm::any_of(constant->operands, [&](Value inner) { return module_.isUndef(inner); }))
        report(Rule::UninitializedValue);
    } else if (instruction.kind != ExtractValue && instruction.kind != Phi &&
               module_.opcodeOf(operand) == Opcode::GetDimensions) {
      report(Rule::ReservedStruct);
    }
  }
  // The markers of a variable's lifetime take its address as an i8*, which can serve for nothing else.
  const Type &result = module_[instruction.type];
  if (result.kind != TypeKind::Pointer)
    checkWidth(withoutArrays(module_, instruction.type));
  else if (instruction.kind != BitCast || result.element != types::I8 || !atLeast(6))
    checkWidth(withoutArrays(module_, result.element));
}

void Validator::checkAddress(const Instruction &instruction) {
  checkType(module_[instruction.type].element);
  TypeId whole = module_[module_.typeOf(instruction.operands[0])].element, reached = whole;
  // Offsets wrap at 32 bits, as pointers do.
  uint32_t offset = 0;
  for (size_t position = 1; position < instruction.operands.size(); ++position) {
    Value operand = instruction.operands[position];
    std::optional<uint64_t> index = module_.integerValue(operand);
    if (!index)
      return;
    if (position > 1 && module_[reached].kind == TypeKind::Struct) {
      offset += layout_.memberOffset(reached, *index);
      reached = module_[reached].members[*index];
    } else {
      reached = position > 1 ? module_[reached].element : whole;
      offset += llvm::SignExtend64(*index, module_[module_.typeOf(operand)].bits) * layout_.sizeOf(reached);
    }
  }
  if (uint32_t(offset + layout_.sizeOf(reached)) > layout_.sizeOf(whole))
    report(Rule::OutOfBounds);
}

void Validator::checkBitCast(const Instruction &instruction) {
  TypeId from = module_.typeOf(instruction.operands[0]), to = instruction.type;
  if (module_[to].kind == TypeKind::Pointer) {
    if (atLeast(6) && module_[to].element == types::I8 && module_[to].addressSpace == 0)
      return;
    if (layout_.sizeOf(module_[from].element) != layout_.sizeOf(module_[to].element))
      return report(Rule::BadCast, "the pointers' targets differ in size");
    from = withoutArrays(module_, module_[from].element);
    to = withoutArrays(module_, module_[to].element);
  }
  for (TypeId id : {from, to}) {
    const Type &type = module_[id];
    if (type.kind == TypeKind::Struct && !interface_.isLibrary())
      return report(Rule::BadCast, "it reinterprets a struct");
    unsigned bits = module_[module_.scalarType(id)].bits * std::max(type.count, 1U);
    if (bits != 0 && bits <= 24 && !interface_.native16BitTypes)
      return report(Rule::MinimumPrecisionCast);
  }
}

void Validator::checkAtomic(const Instruction &instruction) {
  const Type &pointer = module_[module_.typeOf(instruction.operands[0])];
  if (pointer.element == types::I64)
    requireModel(6, "a 64-bit atomic operation");
  const auto *global = module_.find<Global>(underlyingObject(module_, instruction.operands[0]));
  if ((pointer.addressSpace != GroupSharedAddressSpace && pointer.addressSpace != NodeRecordAddressSpace) ||
      (global && global->isConstant))
    report(Rule::AtomicTarget);
}

void Validator::checkExtract(const Instruction &instruction) {
  const auto *source = module_.find<Instruction>(instruction.operands[0]);
  if (source && source->opcode == Opcode::GetDimensions)
    return checkDimension(*source, instruction.operands[1].index());
  bool isResult = source && (source->kind == CmpXchg || source->opcode != Opcode::None);
  if (!isResult && !module_[module_.typeOf(instruction.operands[0])].name.starts_with("dx.types."))
    report(Rule::ExtractSource);
}

} // namespace dxkiln::validate
