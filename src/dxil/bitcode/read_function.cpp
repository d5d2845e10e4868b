// Reads a function's body.
#include "dxil/bitcode/reader.h"
#include "dxil/typing.h"

namespace dxkiln::dxil {

using namespace llvm::bitc;

void BitcodeReader::readFunction() {
  if (!require(bodiesRead_ < definitions_.size(), "a body belongs to no function"))
    return;
  function_ = definitions_[bodiesRead_++];
  blocksRead_ = 0;
  lastLocation_ = {};
  size_t moduleValues = values_.size(), moduleMetadata = metadata_.size();
  auto onBlock = [&](unsigned id) {
    if (!require(!module_[function_].isDeclaration(), "a body does not declare its blocks"))
      return;
    switch (id) {
    case CONSTANTS_BLOCK_ID: return readConstants();
    case METADATA_BLOCK_ID: return readMetadata();
    case METADATA_ATTACHMENT_ID: return readAttachments();
    case VALUE_SYMTAB_BLOCK_ID: return readBlock(id, [&](unsigned code) { readSymbol(code); });
    default: return stream_.skipBlock();
    }
  };
  readBlock(FUNCTION_BLOCK_ID, [&](unsigned code) { readFunctionRecord(code); }, onBlock);
  finishFunction();
  values_.resize(moduleValues);
  metadata_.resize(moduleMetadata);
  function_ = {};
}

void BitcodeReader::finishFunction() {
  if (!require(blocksRead_ != 0 && blocksRead_ == module_[function_].blocks.size(), "a body ends within a block"))
    return;
  for (auto [user, position, number] : std::exchange(forwardUses_, {})) {
    Value &operand = module_[user].operands[position];
    if (require(number < values_.size() && values_[number].kind() == ValueKind::Instruction &&
                    module_.typeOf(values_[number]) == module_.typeOf(operand),
                "an operand is not defined, or has the wrong type"))
      operand = values_[number];
  }
  for (auto [node, number] : std::exchange(localMetadata_, {}))
    if (require(number < values_.size(), "a value in metadata is not defined"))
      module_[node].value = values_[number];
}

void BitcodeReader::readFunctionRecord(unsigned code) {
  if (code == FUNC_CODE_DECLAREBLOCKS) {
    uint64_t count = next();
    if (require(count != 0 && module_[function_].isDeclaration(), "bad number of blocks") && spend(count) &&
        spend(module_[module_[function_].type].members.size())) {
      module_.beginBody(function_, count);
      for (ArgumentId argument : module_[function_].arguments) {
        require(module_[argument].type != types::Metadata, "a function with a body takes metadata");
        values_.emplace_back(argument);
      }
    }
  } else if (code == FUNC_CODE_DEBUG_LOC || code == FUNC_CODE_DEBUG_LOC_AGAIN) {
    if (code == FUNC_CODE_DEBUG_LOC)
      readLocation();
    if (require(!module_[function_].instructions.empty(), "a source location belongs to no instruction"))
      module_[module_[function_].instructions.back()].location = lastLocation_;
  } else if (require(blocksRead_ < module_[function_].blocks.size(), "an instruction is outside every block")) {
    readInstruction(code);
  }
}

/// The name of a scope's file is the first field of the `DIFile` among its operands.
static llvm::StringRef fileOfScope(const Module &module, MetadataId scope) {
  if (!scope || module[scope].kind != MetadataKind::Debug)
    return {};
  for (MetadataId field : llvm::reverse(module[scope].operands.take_front(4)))
    if (field && module[field].debugCode == METADATA_FILE && module[field].operands[0])
      return module[module[field].operands[0]].string;
  return {};
}

void BitcodeReader::readLocation() {
  auto nextNode = [&] {
    uint64_t number = next();
    return number ? nodeAt(number - 1) : MetadataId();
  };
  Location location = {.line = nextUpTo(~0U), .column = nextUpTo(~0U), .scope = nextNode(), .inlinedAt = nextNode()};
  location.file = fileOfScope(module_, location.scope);
  lastLocation_ = module_.addLocation(location);
}

void BitcodeReader::addOperand(uint32_t number, TypeId type) {
  if (type == types::Metadata) {
    if (require(number < metadata_.size(), "a metadata operand is not defined"))
      operands_.emplace_back(metadata_[number]);
  } else if (number < values_.size()) {
    operands_.push_back(values_[number]);
  } else if (require(isDataType(module_[type]), "an operand's type cannot hold data")) {
    forwardUses_.push_back({{module_.all<Instruction>().size()}, uint32_t(operands_.size()), number});
    operands_.push_back(module_.undef(type));
  }
}

TypeId BitcodeReader::nextTypedOperand() {
  uint32_t number = values_.size() - next();
  TypeId type = number < values_.size() ? module_.typeOf(values_[number]) : nextDataType();
  addOperand(number, type);
  return type;
}

void BitcodeReader::nextBlockOperand() {
  IdRange<Block> blocks = module_[function_].blocks;
  operands_.emplace_back(blocks[nextUpTo(blocks.size() - 1)]);
}

TypeId BitcodeReader::pointee(TypeId pointer) {
  const Type &type = module_[pointer];
  bool pointsToData = type.kind == TypeKind::Pointer && isDataType(module_[type.element]);
  return require(pointsToData, "an address is not a pointer to data") ? type.element : types::I32;
}

void BitcodeReader::readInstruction(unsigned code) {
  operands_.clear();
  Instruction instruction;
  readArithmetic(code, instruction);
  instruction.operands = operands_;
  if (failed() || !require(isWellTyped(module_, instruction, module_[module_[function_].type].element),
                           "an instruction's operands do not suit it"))
    return;
  InstructionId id = module_.append(instruction, operands_);
  if (instruction.type != types::Void)
    values_.emplace_back(id);
  blocksRead_ += isTerminator(instruction.kind);
}

// Each of the next four passes the records that are not its own to the one after it.

void BitcodeReader::readArithmetic(unsigned code, Instruction &instruction) {
  auto setKind = [&](std::optional<InstructionKind> kind) {
    if (require(kind.has_value(), "an operator is unknown"))
      instruction.kind = *kind;
  };
  switch (code) {
  case FUNC_CODE_INST_BINOP:
    instruction.type = nextTypedOperand();
    nextOperand(instruction.type);
    setKind(encoding::binaryKind(next(), module_[module_.scalarType(instruction.type)].kind == TypeKind::Float));
    instruction.flags = encoding::flagsFromCode(instruction.kind, nextOr(0));
    return;
  case FUNC_CODE_INST_CAST:
    nextTypedOperand();
    instruction.type = nextType();
    return setKind(encoding::castKind(next()));
  case FUNC_CODE_INST_CMP2: {
    TypeId compared = nextTypedOperand();
    nextOperand(compared);
    bool isVector = module_[compared].kind == TypeKind::Vector;
    instruction.type = isVector ? module_.vectorType(types::I1, module_[compared].count) : types::I1;
    instruction.predicate = Predicate(nextUpTo(unsigned(Predicate::IntSLE)));
    instruction.kind = instruction.predicate <= Predicate::True ? InstructionKind::FCmp : InstructionKind::ICmp;
    instruction.flags = encoding::flagsFromCode(instruction.kind, nextOr(0));
    return;
  }
  case FUNC_CODE_INST_VSELECT: {
    // The condition comes last in the record, and first in the instruction.
    size_t earlierUses = forwardUses_.size();
    instruction.kind = InstructionKind::Select;
    instruction.type = nextTypedOperand();
    nextOperand(instruction.type);
    nextTypedOperand();
    std::rotate(operands_.begin(), operands_.end() - !operands_.empty(), operands_.end());
    for (ForwardUse &use : llvm::drop_begin(forwardUses_, earlierUses))
      use.position = (use.position + 1) % 3;
    return;
  }
  default: return readComposite(code, instruction);
  }
}

void BitcodeReader::readComposite(unsigned code, Instruction &instruction) {
  auto readLiterals = [&] {
    while (more())
      operands_.push_back(Value::literal(nextUpTo(Value::MaxIndex)));
  };
  switch (code) {
  case FUNC_CODE_INST_EXTRACTVAL: {
    TypeId aggregate = nextTypedOperand();
    readLiterals();
    instruction.kind = InstructionKind::ExtractValue;
    if (!failed())
      instruction.type = module_.nestedType(aggregate, llvm::ArrayRef(operands_).drop_front());
    return;
  }
  case FUNC_CODE_INST_INSERTVAL:
    instruction.kind = InstructionKind::InsertValue;
    instruction.type = nextTypedOperand();
    nextTypedOperand();
    return readLiterals();
  case FUNC_CODE_INST_EXTRACTELT:
    instruction.kind = InstructionKind::ExtractElement;
    instruction.type = module_.scalarType(nextTypedOperand());
    nextTypedOperand();
    return;
  case FUNC_CODE_INST_INSERTELT:
    instruction.kind = InstructionKind::InsertElement;
    instruction.type = nextTypedOperand();
    nextOperand(module_.scalarType(instruction.type));
    nextTypedOperand();
    return;
  case FUNC_CODE_INST_SHUFFLEVEC: {
    TypeId source = nextTypedOperand();
    nextOperand(source);
    TypeId mask = nextTypedOperand();
    instruction.kind = InstructionKind::ShuffleVector;
    instruction.type = module_.vectorType(module_.scalarType(source), module_[mask].count);
    return;
  }
  default: return readMemoryAccess(code, instruction);
  }
}

void BitcodeReader::readOrdering(Instruction &instruction) {
  instruction.ordering = Ordering(nextUpTo(unsigned(Ordering::SeqCst)));
  require(instruction.ordering != Ordering::NotAtomic, "an atomic instruction has no ordering");
  instruction.flags |= next() ? 0 : flag::SingleThread;
}

void BitcodeReader::readMemoryAccess(unsigned code, Instruction &instruction) {
  auto readFlag = [&](uint16_t bit) { instruction.flags |= nextOr(0) ? bit : 0; };
  auto readAccess = [&] {
    instruction.alignment = alignmentFromCode(next());
    readFlag(flag::Volatile);
    if (code == FUNC_CODE_INST_LOADATOMIC || code == FUNC_CODE_INST_STOREATOMIC)
      readOrdering(instruction);
  };
  switch (code) {
  case FUNC_CODE_INST_ALLOCA: {
    TypeId type = nextDataType(), countType = nextDataType();
    addOperand(next(), countType);
    uint64_t bits = next();
    instruction.kind = InstructionKind::Alloca;
    instruction.type = bits & encoding::AllocaHasType ? module_.pointerType(type) : type;
    instruction.alignment = alignmentFromCode(bits & 31);
    return;
  }
  case FUNC_CODE_INST_GEP: {
    instruction.kind = InstructionKind::GetElementPtr;
    readFlag(flag::InBounds);
    TypeId stated = nextType();
    require(stated == pointee(nextTypedOperand()), "an address has the wrong type");
    while (more())
      nextTypedOperand();
    if (!failed())
      instruction.type = module_.elementPointerType(operands_);
    return;
  }
  case FUNC_CODE_INST_LOAD:
  case FUNC_CODE_INST_LOADATOMIC:
    instruction.kind = InstructionKind::Load;
    instruction.type = pointee(nextTypedOperand());
    if (fields_.size() % 2 != 0)
      instruction.type = nextType();
    return readAccess();
  case FUNC_CODE_INST_STORE:
  case FUNC_CODE_INST_STOREATOMIC:
    instruction.kind = InstructionKind::Store;
    nextTypedOperand();
    nextTypedOperand();
    return readAccess();
  case FUNC_CODE_INST_ATOMICRMW_OLD:
    instruction.kind = InstructionKind::AtomicRMW;
    instruction.type = pointee(nextTypedOperand());
    nextOperand(instruction.type);
    instruction.rmwOp = RMWOp(nextUpTo(unsigned(RMWOp::UMin)));
    readFlag(flag::Volatile);
    return readOrdering(instruction);
  case FUNC_CODE_INST_CMPXCHG: {
    nextTypedOperand();
    TypeId type = nextTypedOperand();
    nextOperand(type);
    instruction.kind = InstructionKind::CmpXchg;
    instruction.type = module_.structType("", {type, types::I1});
    readFlag(flag::Volatile);
    readOrdering(instruction);
    next(); // The ordering on failure.
    return readFlag(flag::Weak);
  }
  case FUNC_CODE_INST_FENCE: instruction.kind = InstructionKind::Fence; return readOrdering(instruction);
  default: return readControl(code, instruction);
  }
}

void BitcodeReader::readControl(unsigned code, Instruction &instruction) {
  switch (code) {
  case FUNC_CODE_INST_CALL: return readCall(instruction);
  case FUNC_CODE_INST_PHI:
    instruction.kind = InstructionKind::Phi;
    instruction.type = nextDataType();
    while (more()) {
      addOperand(values_.size() - encoding::signedFromCode(next()), instruction.type);
      nextBlockOperand();
    }
    return;
  case FUNC_CODE_INST_RET:
    instruction.kind = InstructionKind::Ret;
    if (more())
      nextTypedOperand();
    return;
  case FUNC_CODE_INST_BR:
    instruction.kind = InstructionKind::Br;
    if (fields_.size() == 3)
      addOperand(values_.size() - fields_.consume_back(), types::I1);
    while (more())
      nextBlockOperand();
    return;
  case FUNC_CODE_INST_SWITCH: {
    TypeId type = nextDataType();
    instruction.kind = InstructionKind::Switch;
    nextOperand(type);
    nextBlockOperand();
    while (more()) {
      addOperand(next(), type);
      nextBlockOperand();
    }
    return;
  }
  case FUNC_CODE_INST_UNREACHABLE: instruction.kind = InstructionKind::Unreachable; return;
  default: return fail("instruction record " + llvm::Twine(code) + " is not allowed in DXIL");
  }
}

void BitcodeReader::readCall(Instruction &instruction) {
  instruction.kind = InstructionKind::Call;
  instruction.attributes = nextAttributes();
  uint64_t convention = next();
  instruction.flags = convention & 1 ? flag::Tail : 0;
  TypeId stated = convention & encoding::CallHasType ? nextType() : TypeId();
  uint32_t number = values_.size() - next();
  instruction.callee = number < values_.size() ? values_[number].as<FunctionId>() : FunctionId();
  if (!require(bool(instruction.callee), "a call does not name a function"))
    return;
  TypeId signature = module_[instruction.callee].type;
  instruction.type = module_[signature].element;
  llvm::ArrayRef<TypeId> parameters = module_[signature].members;
  if (require((!stated || stated == signature) && parameters.size() == fields_.size(), "a call has the wrong type"))
    for (TypeId parameter : parameters)
      nextOperand(parameter);
}

} // namespace dxkiln::dxil
