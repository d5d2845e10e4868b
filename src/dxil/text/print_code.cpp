// Prints constants and instructions.
#include "dxil/text/assembly_writer.h"
#include "dxil/typing.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Format.h>

#include <charconv>
#include <cmath>

namespace dxkiln::dxil {
namespace {

// Each is in the order of its enumeration.
constexpr char InstructionNames[][15] = {"add",
                                         "sub",
                                         "mul",
                                         "udiv",
                                         "sdiv",
                                         "urem",
                                         "srem",
                                         "shl",
                                         "lshr",
                                         "ashr",
                                         "and",
                                         "or",
                                         "xor",
                                         "fadd",
                                         "fsub",
                                         "fmul",
                                         "fdiv",
                                         "frem",
                                         "trunc",
                                         "zext",
                                         "sext",
                                         "fptoui",
                                         "fptosi",
                                         "uitofp",
                                         "sitofp",
                                         "fptrunc",
                                         "fpext",
                                         "ptrtoint",
                                         "inttoptr",
                                         "bitcast",
                                         "addrspacecast",
                                         "icmp",
                                         "fcmp",
                                         "select",
                                         "phi",
                                         "call",
                                         "extractvalue",
                                         "insertvalue",
                                         "extractelement",
                                         "insertelement",
                                         "shufflevector",
                                         "alloca",
                                         "getelementptr",
                                         "load",
                                         "store",
                                         "atomicrmw",
                                         "cmpxchg",
                                         "fence",
                                         "ret",
                                         "br",
                                         "switch",
                                         "unreachable"};
static_assert(std::size(InstructionNames) == size_t(InstructionKind::Unreachable) + 1);
constexpr char FloatPredicates[][6] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                       "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
constexpr char IntegerPredicates[][4] = {"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"};
constexpr char RMWNames[][5] = {"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"};
constexpr char OrderingNames[][10] = {"seq_cst", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"};

constexpr struct {
  uint16_t bit;
  char name[9];
} FlagNames[] = {{flag::UnsafeAlgebra, "fast"}, {flag::NoNaNs, "nnan"},          {flag::NoInfs, "ninf"},
                 {flag::NoSignedZeros, "nsz"},  {flag::AllowReciprocal, "arcp"}, {flag::NoUnsignedWrap, "nuw"},
                 {flag::NoSignedWrap, "nsw"},   {flag::Exact, "exact"},          {flag::InBounds, "inbounds"},
                 {flag::Weak, "weak"},          {flag::Volatile, "volatile"}};

/// A float is spelled as the double of equal value. A NaN keeps its payload, which a conversion might change.
uint64_t doubleBits(uint32_t floatBits) {
  if (!std::isnan(std::bit_cast<float>(floatBits)))
    return std::bit_cast<uint64_t>(double(std::bit_cast<float>(floatBits)));
  return uint64_t(floatBits >> 31) << 63 | 0x7ffULL << 52 | uint64_t(floatBits & 0x7fffff) << 29;
}

} // namespace

std::string instructionText(const Module &module, InstructionId instruction) {
  std::string text;
  llvm::raw_string_ostream out(text);
  AssemblyWriter writer(out, module);
  for (FunctionId id : module.all<Function>())
    if (module[id].instructions.contains(instruction))
      writer.enterFunction(module[id]);
  writer.printInstruction(instruction);
  llvm::erase(text, '\n');
  return text;
}

void AssemblyWriter::enterFunction(const Function &function) {
  localNumbers_.clear();
  auto number = [&](Value value) {
    if (module_.typeOf(value) != types::Void && module_.name(value).empty())
      localNumbers_.try_emplace(value.bits(), localNumbers_.size());
  };
  for (ArgumentId argument : function.arguments)
    number(argument);
  for (BlockId block : function.blocks) {
    number(block);
    for (InstructionId instruction : module_[block].instructions)
      number(instruction);
  }
}

void AssemblyWriter::printBody(const Function &function) {
  out_ << " {";
  for (BlockId block : function.blocks) {
    out_ << '\n';
    if (!module_.name(block).empty()) {
      printName("", module_.name(block));
      out_ << ":\n";
    } else if (block != function.blocks.front()) {
      out_ << "; <label>:" << localNumbers_.lookup(Value(block).bits()) << '\n';
    }
    for (InstructionId id : module_[block].instructions) {
      out_ << "  ";
      printInstruction(id);
      printAnnotations(id);
      out_ << '\n';
    }
  }
  out_ << '}';
}

void AssemblyWriter::printValue(Value value) {
  llvm::StringRef sigil = value.isConstant() ? "@" : "%";
  if (const auto *constant = module_.find<Constant>(value))
    printConstant(*constant);
  else if (auto node = value.as<MetadataId>())
    printMetadata(node);
  else if (value.kind() == ValueKind::Literal)
    out_ << value.index();
  else if (llvm::StringRef name = module_.name(value); !name.empty())
    printName(sigil, name);
  else
    out_ << sigil << (value.isConstant() ? symbolNumbers_ : localNumbers_).lookup(value.bits());
}

void AssemblyWriter::printTyped(Value value) {
  if (value.kind() != ValueKind::Literal) {
    printType(module_.typeOf(value));
    out_ << ' ';
  }
  printValue(value);
}

void AssemblyWriter::printTypedList(llvm::ArrayRef<Value> values) {
  llvm::interleaveComma(values, out_, [&](Value value) { printTyped(value); });
}

void AssemblyWriter::printConstant(const Constant &constant) {
  const Type &type = module_[constant.type];
  switch (constant.kind) {
  case ConstantKind::Undef: out_ << "undef"; break;
  case ConstantKind::Zero: out_ << (type.kind == TypeKind::Pointer ? "null" : "zeroinitializer"); break;
  case ConstantKind::Integer:
    if (type.bits == 1)
      out_ << (constant.bits ? "true" : "false");
    else
      out_ << llvm::SignExtend64(constant.bits, type.bits);
    break;
  case ConstantKind::Float: printFloat(constant); break;
  case ConstantKind::Aggregate: printAggregate(constant); break;
  case ConstantKind::Expression:
    printOperator(constant.expression, constant.flags, constant.predicate);
    out_ << " (";
    if (constant.expression == InstructionKind::GetElementPtr) {
      printType(module_[module_.typeOf(constant.operands[0])].element);
      out_ << ", ";
    }
    printTypedList(constant.operands);
    if (isCast(constant.expression)) {
      out_ << " to ";
      printType(constant.type);
    }
    out_ << ')';
  }
}

/// In decimal if seven digits give the same number back.
void AssemblyWriter::printFloat(const Constant &constant) {
  if (constant.type == types::F16) {
    out_ << "0xH" << llvm::format_hex_no_prefix(constant.bits, 4, /*Upper=*/true);
    return;
  }
  uint64_t bits = constant.type == types::F32 ? doubleBits(constant.bits) : constant.bits;
  double value = std::bit_cast<double>(bits), again = 0;
  std::array<char, 32> digits = {};
  const char *end =
      std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::scientific, 6).ptr;
  std::from_chars(digits.data(), end, again);
  if (std::isfinite(value) && again == value)
    out_ << digits.data();
  else
    out_ << "0x" << llvm::format_hex_no_prefix(bits, 16, /*Upper=*/true);
}

void AssemblyWriter::printAggregate(const Constant &constant) {
  const Type &type = module_[constant.type];
  if (type.kind == TypeKind::Struct) {
    out_ << (type.packed ? "<{ " : "{ ");
    printTypedList(constant.operands);
    out_ << (type.packed ? " }>" : " }");
  } else {
    out_ << (type.kind == TypeKind::Array ? '[' : '<');
    printTypedList(constant.operands);
    out_ << (type.kind == TypeKind::Array ? ']' : '>');
  }
}

void AssemblyWriter::printOperator(InstructionKind kind, unsigned flags, Predicate predicate) {
  out_ << (flags & flag::Tail ? "tail " : "") << InstructionNames[unsigned(kind)];
  if (flags & flag::UnsafeAlgebra)
    flags &= ~flag::Fast | flag::UnsafeAlgebra;
  for (const auto &[bit, name] : FlagNames)
    if (flags & bit)
      out_ << ' ' << name;
  if (kind == InstructionKind::FCmp && predicate <= Predicate::True)
    out_ << ' ' << FloatPredicates[unsigned(predicate)];
  if (kind == InstructionKind::ICmp && predicate >= Predicate::IntEQ)
    out_ << ' ' << IntegerPredicates[unsigned(predicate) - unsigned(Predicate::IntEQ)];
}

void AssemblyWriter::printInstruction(InstructionId id) {
  const Instruction &instruction = module_[id];
  if (instruction.type != types::Void) {
    printValue(id);
    out_ << " = ";
  }
  bool isAccess = instruction.kind == InstructionKind::Load || instruction.kind == InstructionKind::Store;
  if (isAccess && instruction.ordering != Ordering::NotAtomic)
    out_ << InstructionNames[unsigned(instruction.kind)]
         << (instruction.flags & flag::Volatile ? " atomic volatile" : " atomic");
  else
    printOperator(instruction.kind, instruction.flags, instruction.predicate);
  if (instruction.kind == InstructionKind::Unreachable)
    return;
  out_ << (instruction.kind == InstructionKind::Fence ? "" : " ");
  if (instruction.kind == InstructionKind::Call)
    printCall(instruction);
  else if (instruction.kind >= InstructionKind::Alloca && instruction.kind <= InstructionKind::Fence)
    printMemoryAccess(instruction);
  else
    printOperands(instruction);
}

void AssemblyWriter::printOperands(const Instruction &instruction) {
  llvm::ArrayRef<Value> operands = instruction.operands;
  InstructionKind kind = instruction.kind;
  if (isBinary(kind) || kind == InstructionKind::ICmp || kind == InstructionKind::FCmp) {
    printTyped(operands[0]);
    out_ << ", ";
    printValue(operands[1]);
  } else if (kind == InstructionKind::Phi) {
    printType(instruction.type);
    for (size_t position = 0; position < operands.size(); ++position) {
      out_ << (position % 2 ? ", " : position ? ", [ " : " [ ");
      printValue(operands[position]);
      out_ << (position % 2 ? " ]" : "");
    }
  } else if (kind == InstructionKind::Switch) {
    printTypedList(operands.take_front(2));
    out_ << " [";
    for (size_t position = 2; position < operands.size(); position += 2) {
      out_ << "\n    ";
      printTypedList(operands.slice(position, 2));
    }
    out_ << "\n  ]";
  } else {
    out_ << (operands.empty() ? "void" : "");
    printTypedList(operands);
  }
  if (isCast(kind)) {
    out_ << " to ";
    printType(instruction.type);
  }
}

void AssemblyWriter::printCall(const Instruction &instruction) {
  printAttributes(instruction.attributes, 0);
  printType(instruction.type);
  out_ << ' ';
  printValue(instruction.callee);
  out_ << '(';
  for (auto [position, operand] : llvm::enumerate(instruction.operands)) {
    out_ << (position ? ", " : "");
    printType(module_.typeOf(operand));
    printAttributes(instruction.attributes, position + 1);
    out_ << ' ';
    printValue(operand);
  }
  out_ << ')';
  printAttributeGroup(instruction.attributes);
}

void AssemblyWriter::printMemoryAccess(const Instruction &instruction) {
  using enum InstructionKind;
  llvm::SmallVector<Value, 4> operands(instruction.operands);
  InstructionKind kind = instruction.kind;
  if (kind == Store)
    std::swap(operands[0], operands[1]);
  if (kind == Alloca || kind == Load || kind == GetElementPtr) {
    printType(module_[kind == Alloca ? instruction.type : module_.typeOf(operands[0])].element);
    if (kind == Alloca && module_.typeOf(operands[0]) == types::I32 && module_.integerValue(operands[0]) == 1)
      operands.clear();
    out_ << (operands.empty() ? "" : ", ");
  }
  if (kind == AtomicRMW)
    out_ << RMWNames[unsigned(instruction.rmwOp)] << ' ';
  printTypedList(operands);
  if (kind >= AtomicRMW || instruction.ordering != Ordering::NotAtomic)
    out_ << (instruction.flags & flag::SingleThread ? " singlethread " : " ")
         << OrderingNames[unsigned(instruction.ordering)];
  if (kind == CmpXchg)
    out_ << ' ' << OrderingNames[unsigned(failureOrdering(instruction.ordering))];
  if (instruction.alignment && kind < AtomicRMW)
    out_ << ", align " << instruction.alignment;
}

void AssemblyWriter::printAnnotations(InstructionId id) {
  const Instruction &instruction = module_[id];
  const bool isLocated = instruction.location && module_[instruction.location].scope;
  if (isLocated)
    printLocation(module_[instruction.location]);
  for (const Attachment &attachment : module_.attachments(id)) {
    out_ << ", ";
    printMetadataName(attachment.kind);
    out_ << ' ';
    printMetadata(attachment.node);
  }
  if (isLocated)
    printDebugComment(instruction);
  if (instruction.opcode != Opcode::None)
    out_ << "  ; " << operation(instruction.opcode).name();
}

} // namespace dxkiln::dxil
