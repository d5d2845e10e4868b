// Writes a function's body. Most operands are written as their distance back from the next value's number.
#include "dxil/bitcode/writer.h"
#include "dxil/typing.h"

namespace dxkiln::dxil {

using namespace llvm::bitc;

void BitcodeWriter::writeFunction(const Function &function) {
  function_ = &function;
  stream_.enterBlock(FUNCTION_BLOCK_ID, 4);
  Field number = {Field::VBR, 6}, operatorCode = {Field::Fixed, 4};
  abbreviations_ = {
      stream_.abbreviate(FUNC_CODE_INST_CALL,
                         {{Field::Literal, 0}, {Field::Literal, encoding::CallHasType}, {Field::Array}, number}),
      stream_.abbreviate(FUNC_CODE_INST_BINOP, {number, number, operatorCode}),
      stream_.abbreviate(FUNC_CODE_INST_BINOP, {number, number, operatorCode, {Field::Fixed, 5}}),
      stream_.abbreviate(FUNC_CODE_INST_EXTRACTVAL, {number, {Field::VBR, 4}})};
  add(function.blocks.size());
  emit(FUNC_CODE_DECLAREBLOCKS);
  numberLocals();
  writeLocalMetadata();
  for (const Instruction &instruction : module_.instructions(function.instructions)) {
    writeInstruction(instruction);
    nextValue_ += instruction.type != types::Void;
    if (instruction.location && module_[instruction.location].scope)
      writeLocation(module_[instruction.location]);
  }
  if (options_.localNames && module_.hasLocalNames())
    writeLocalNames();
  writeAttachments();
  stream_.exitBlock();
}

void BitcodeWriter::numberLocals() {
  uint32_t number = nextValue_ = numbering_.valueCount() + function_->arguments.size();
  instructionNumbers_.clear();
  instructionNumbers_.reserve(function_->instructions.size());
  for (const Instruction &instruction : module_.instructions(function_->instructions)) {
    instructionNumbers_.push_back(number);
    number += instruction.type != types::Void;
  }
}

void BitcodeWriter::writeLocalMetadata() {
  localMetadataNumbers_.clear();
  for (const Instruction &instruction : module_.instructions(function_->instructions)) {
    if (!instruction.callee || instruction.opcode != Opcode::None)
      continue;
    for (Value operand : instruction.operands) {
      const auto *node = module_.find<Metadata>(operand);
      uint32_t number = numbering_.metadata.items().size() + localMetadataNumbers_.size();
      if (!node || !isLocal(*node) || !localMetadataNumbers_.try_emplace(operand.index(), number).second)
        continue;
      if (localMetadataNumbers_.size() == 1)
        stream_.enterBlock(METADATA_BLOCK_ID, 3);
      addType(module_.typeOf(node->value));
      add(numberOf(node->value));
      emit(METADATA_VALUE);
    }
  }
  if (!localMetadataNumbers_.empty())
    stream_.exitBlock();
}

uint32_t BitcodeWriter::numberOf(Value value) const {
  switch (value.kind()) {
  case ValueKind::Instruction: return instructionNumbers_[value.index() - function_->instructions.first];
  case ValueKind::Argument: return numbering_.valueCount() + value.index() - function_->arguments.first;
  case ValueKind::Block: return value.index() - function_->blocks.first;
  case ValueKind::Literal: return value.index();
  case ValueKind::Metadata: {
    MetadataId id = {value.index()};
    return isLocal(module_[id]) ? localMetadataNumbers_.lookup(id.index) : numbering_.metadata.numberOf(id);
  }
  default: return numbering_.numberOf(value);
  }
}

void BitcodeWriter::addTypedOperand(Value value) {
  uint32_t number = numberOf(value);
  add(uint32_t(nextValue_ - number));
  if (number >= nextValue_)
    addType(module_.typeOf(value));
}

void BitcodeWriter::addOperator(const Instruction &instruction, unsigned code) {
  addTypedOperand(instruction.operands[0]);
  addOperand(instruction.operands[1]);
  add(code);
  if (unsigned flags = encoding::flagsCode(instruction.kind, instruction.flags))
    add(flags);
}

void BitcodeWriter::addOrdering(const Instruction &instruction) {
  add(unsigned(instruction.ordering == Ordering::NotAtomic ? Ordering::SeqCst : instruction.ordering));
  add(!(instruction.flags & flag::SingleThread));
}

void BitcodeWriter::writeInstruction(const Instruction &instruction) {
  if (instruction.kind == InstructionKind::Call)
    return writeCall(instruction);
  if (isBinary(instruction.kind)) {
    addOperator(instruction, encoding::binaryCode(instruction.kind));
    bool refersBack = numberOf(instruction.operands[0]) < nextValue_;
    unsigned abbreviation = record_.size() == 3 ? abbreviations_.binary : abbreviations_.binaryWithFlags;
    return emit(FUNC_CODE_INST_BINOP, refersBack ? abbreviation : 0);
  }
  unsigned code = addValueFields(instruction);
  emit(code, code == FUNC_CODE_INST_EXTRACTVAL && record_.size() == 2 ? abbreviations_.extractValue : 0);
}

void BitcodeWriter::writeCall(const Instruction &instruction) {
  bool isTail = (instruction.flags & flag::Tail) != 0;
  add(numbering_.attributeLists.numberPlusOne(instruction.attributes));
  add(encoding::CallHasType | unsigned(isTail));
  addType(module_[instruction.callee].type);
  addOperand(instruction.callee);
  for (Value operand : instruction.operands)
    addOperand(operand);
  emit(FUNC_CODE_INST_CALL, instruction.attributes || isTail ? 0 : abbreviations_.call);
}

unsigned BitcodeWriter::addValueFields(const Instruction &instruction) {
  llvm::ArrayRef<Value> operands = instruction.operands;
  if (isCast(instruction.kind)) {
    addTypedOperand(operands[0]);
    addType(instruction.type);
    add(encoding::castCode(instruction.kind));
    return FUNC_CODE_INST_CAST;
  }
  switch (instruction.kind) {
  case InstructionKind::ICmp:
  case InstructionKind::FCmp: addOperator(instruction, unsigned(instruction.predicate)); return FUNC_CODE_INST_CMP2;
  case InstructionKind::Select:
    addTypedOperand(operands[1]);
    addOperand(operands[2]);
    addTypedOperand(operands[0]);
    return FUNC_CODE_INST_VSELECT;
  case InstructionKind::ExtractValue:
  case InstructionKind::InsertValue:
    for (Value operand : operands)
      operand.kind() == ValueKind::Literal ? add(operand.index()) : addTypedOperand(operand);
    return instruction.kind == InstructionKind::ExtractValue ? FUNC_CODE_INST_EXTRACTVAL : FUNC_CODE_INST_INSERTVAL;
  case InstructionKind::ExtractElement:
    addTypedOperand(operands[0]);
    addTypedOperand(operands[1]);
    return FUNC_CODE_INST_EXTRACTELT;
  case InstructionKind::InsertElement:
  case InstructionKind::ShuffleVector:
    addTypedOperand(operands[0]);
    addOperand(operands[1]);
    addTypedOperand(operands[2]);
    return instruction.kind == InstructionKind::InsertElement ? FUNC_CODE_INST_INSERTELT : FUNC_CODE_INST_SHUFFLEVEC;
  default: return addMemoryFields(instruction);
  }
}

unsigned BitcodeWriter::addMemoryFields(const Instruction &instruction) {
  llvm::ArrayRef<Value> operands = instruction.operands;
  auto addFlag = [&](uint16_t bit) { add((instruction.flags & bit) != 0); };
  auto addAccess = [&](unsigned plainCode, unsigned atomicCode) {
    add(encoding::alignmentCode(instruction.alignment));
    addFlag(flag::Volatile);
    if (instruction.ordering == Ordering::NotAtomic)
      return plainCode;
    addOrdering(instruction);
    return atomicCode;
  };
  switch (instruction.kind) {
  case InstructionKind::Alloca:
    addType(module_[instruction.type].element);
    addType(module_.typeOf(operands[0]));
    add(numberOf(operands[0]));
    add(encoding::alignmentCode(instruction.alignment) | encoding::AllocaHasType);
    return FUNC_CODE_INST_ALLOCA;
  case InstructionKind::GetElementPtr:
    addFlag(flag::InBounds);
    addType(module_[module_.typeOf(operands[0])].element);
    for (Value operand : operands)
      addTypedOperand(operand);
    return FUNC_CODE_INST_GEP;
  case InstructionKind::Load:
    addTypedOperand(operands[0]);
    addType(instruction.type);
    return addAccess(FUNC_CODE_INST_LOAD, FUNC_CODE_INST_LOADATOMIC);
  case InstructionKind::Store:
    addTypedOperand(operands[0]);
    addTypedOperand(operands[1]);
    return addAccess(FUNC_CODE_INST_STORE, FUNC_CODE_INST_STOREATOMIC);
  case InstructionKind::AtomicRMW:
    addOperator(instruction, unsigned(instruction.rmwOp));
    addFlag(flag::Volatile);
    addOrdering(instruction);
    return FUNC_CODE_INST_ATOMICRMW_OLD;
  case InstructionKind::CmpXchg:
    addTypedOperand(operands[0]);
    addTypedOperand(operands[1]);
    addOperand(operands[2]);
    addFlag(flag::Volatile);
    addOrdering(instruction);
    add(unsigned(failureOrdering(instruction.ordering)));
    addFlag(flag::Weak);
    return FUNC_CODE_INST_CMPXCHG;
  case InstructionKind::Fence: addOrdering(instruction); return FUNC_CODE_INST_FENCE;
  default: return addControlFields(instruction);
  }
}

unsigned BitcodeWriter::addControlFields(const Instruction &instruction) {
  llvm::ArrayRef<Value> operands = instruction.operands;
  switch (instruction.kind) {
  case InstructionKind::Phi:
    addType(instruction.type);
    for (; !operands.empty(); operands = operands.drop_front(2)) {
      add(encoding::signedCode(int64_t(nextValue_) - numberOf(operands[0])));
      add(numberOf(operands[1]));
    }
    return FUNC_CODE_INST_PHI;
  case InstructionKind::Ret:
    if (!operands.empty())
      addTypedOperand(operands[0]);
    return FUNC_CODE_INST_RET;
  case InstructionKind::Br:
    for (Value target : operands.take_back(2))
      add(numberOf(target));
    if (operands.size() == 3)
      addOperand(operands[0]);
    return FUNC_CODE_INST_BR;
  case InstructionKind::Switch:
    addType(module_.typeOf(operands[0]));
    addOperand(operands[0]);
    for (Value operand : operands.drop_front())
      add(numberOf(operand));
    return FUNC_CODE_INST_SWITCH;
  default: return FUNC_CODE_INST_UNREACHABLE;
  }
}

void BitcodeWriter::writeLocation(const Location &location) {
  record_.append({location.line, location.column, numbering_.metadata.numberPlusOne(location.scope),
                  numbering_.metadata.numberPlusOne(location.inlinedAt)});
  emit(FUNC_CODE_DEBUG_LOC);
}

void BitcodeWriter::writeLocalNames() {
  stream_.enterBlock(VALUE_SYMTAB_BLOCK_ID, 4);
  auto writeNames = [&](auto ids, unsigned code) {
    for (Value value : ids) {
      llvm::StringRef name = module_.name(value);
      if (name.empty() || module_.typeOf(value) == types::Void)
        continue;
      add(numberOf(value));
      addText(name);
      emit(code);
    }
  };
  writeNames(function_->arguments, VST_CODE_ENTRY);
  writeNames(function_->blocks, VST_CODE_BBENTRY);
  writeNames(function_->instructions, VST_CODE_ENTRY);
  stream_.exitBlock();
}

void BitcodeWriter::writeAttachments() {
  IdRange<Instruction> instructions = function_->instructions;
  llvm::ArrayRef<Attachment> all = module_.attachments();
  llvm::ArrayRef<Attachment> rest(std::ranges::lower_bound(all, instructions.front(), {}, &Attachment::instruction),
                                  std::ranges::upper_bound(all, instructions.back(), {}, &Attachment::instruction));
  if (rest.empty())
    return;
  stream_.enterBlock(METADATA_ATTACHMENT_ID, 3);
  const auto &kinds = numbering_.attachmentKinds;
  while (!rest.empty()) {
    InstructionId id = rest.front().instruction;
    add(id.index - instructions.first);
    for (; !rest.empty() && rest.front().instruction == id; rest = rest.drop_front()) {
      add(FirstAttachmentKind + (llvm::find(kinds, rest.front().kind) - kinds.begin()));
      add(numbering_.metadata.numberOf(rest.front().node));
    }
    emit(METADATA_ATTACHMENT);
  }
  stream_.exitBlock();
}

} // namespace dxkiln::dxil
