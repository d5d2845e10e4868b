// Prints debug information as LLVM 3.7 does: DWARF's numbers by name, and without the fields that are zero.
#include "dxil/debug_nodes.h"
#include "dxil/text/assembly_writer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Bitcode/LLVMBitCodes.h>

namespace dxkiln::dxil {
using namespace llvm::bitc;

namespace {

bool isDebugNode(const Module &module, MetadataId id, unsigned code) {
  return id && module[id].kind == MetadataKind::Debug && module[id].debugCode == code;
}

llvm::SmallVector<llvm::StringRef, 18> fieldNames(const Metadata &node) {
  llvm::SmallVector<llvm::StringRef, 18> names;
  debugNodeShape(node.debugCode)->fieldNames.split(names, ' ');
  return names;
}

/// The assembler wants these even when they are zero.
bool isRequired(const Metadata &node, llvm::StringRef field) {
  switch (node.debugCode) {
  case METADATA_LOCATION: return field == "line";
  case METADATA_SUBRANGE: return field == "count";
  case METADATA_ENUMERATOR:
  case METADATA_FILE: return true;
  case METADATA_DERIVED_TYPE: return field == "baseType";
  case METADATA_SUBROUTINE_TYPE: return field == "types";
  case METADATA_COMPILE_UNIT: return field == "runtimeVersion" || field == "emissionKind";
  case METADATA_LEXICAL_BLOCK_FILE: return field == "discriminator";
  case METADATA_TEMPLATE_TYPE:
  case METADATA_TEMPLATE_VALUE: return field == "type" || field == "value";
  default: return field == "scope" && node.debugCode != METADATA_COMPOSITE_TYPE;
  }
}

std::string flagNames(uint64_t flags) {
  static constexpr const char *Access[] = {"", "Private", "Protected", "Public"};
  static constexpr const char *Bits[] = {"FwdDecl",        "AppleBlock", "BlockByrefStruct", "Virtual",
                                         "Artificial",     "Explicit",   "Prototyped",       "ObjcClassComplete",
                                         "ObjectPointer",  "Vector",     "StaticMember",     "LValueReference",
                                         "RValueReference"};
  if (flags >> (2 + std::size(Bits)))
    return "";
  llvm::SmallVector<std::string> names;
  if (flags & 3)
    names.push_back(std::string("DIFlag") + Access[flags & 3]);
  for (auto [bit, name] : llvm::enumerate(Bits))
    if (flags & uint64_t(4) << bit)
      names.push_back(std::string("DIFlag") + name);
  return llvm::join(names, " | ");
}

} // namespace

void AssemblyWriter::printDebugNumber(llvm::StringRef field, uint64_t number) {
  std::string name;
  if (field == "tag")
    name = number == AutoVariableTag ? "DW_TAG_auto_variable"
           : number == ArgumentTag   ? "DW_TAG_arg_variable"
                                     : llvm::dwarf::TagString(number);
  else if (field == "encoding")
    name = llvm::dwarf::AttributeEncodingString(number);
  else if (field == "language" || field == "runtimeLang")
    name = llvm::dwarf::LanguageString(number);
  else if (field == "virtuality")
    name = llvm::dwarf::VirtualityString(number);
  else if (field == "flags")
    name = flagNames(number);
  out_ << (name.empty() || number > UINT16_MAX ? std::to_string(number) : name);
}

void AssemblyWriter::printExpression(const Metadata &node) {
  out_ << "!DIExpression(";
  unsigned arguments = 0;
  llvm::interleaveComma(node.operands, out_, [&](MetadataId operand) {
    using namespace llvm::dwarf;
    const uint64_t number = operand ? module_[operand].number : 0;
    if (arguments > 0 || (number != DW_OP_bit_piece && number != DW_OP_plus && number != DW_OP_deref)) {
      arguments -= arguments > 0;
      out_ << number;
      return;
    }
    arguments = number == DW_OP_bit_piece ? 2 : number == DW_OP_plus;
    out_ << OperationEncodingString(number);
  });
  out_ << ')';
}

void AssemblyWriter::printDebugNode(const Metadata &node) {
  if (node.debugCode == METADATA_EXPRESSION)
    return printExpression(node);
  const DebugNodeShape shape = *debugNodeShape(node.debugCode);
  llvm::SmallVector<std::tuple<llvm::StringRef, DebugField, MetadataId>, 18> fields;
  for (auto [name, letter, operand] : llvm::zip(fieldNames(node), shape.fields, node.operands))
    fields.emplace_back(name, DebugField(letter), operand);
  // These come first, where the record has them in another order.
  static constexpr llvm::StringLiteral First[] = {"tag", "name", "linkageName", "arg", "scope"};
  if (node.debugCode != METADATA_LOCATION)
    std::ranges::sort(fields, {}, [](const auto &field) {
      return std::pair(llvm::find(First, std::get<0>(field)), std::get<0>(field).data());
    });
  out_ << '!' << shape.name << '(';
  llvm::ListSeparator comma;
  for (auto [name, field, operand] : fields) {
    const uint64_t number = operand && !isReference(field) ? module_[operand].number : 0;
    const bool isDefault = name == "tag" && (number == llvm::dwarf::DW_TAG_base_type ||
                                             number == llvm::dwarf::DW_TAG_template_value_parameter);
    const bool isZero = isReference(field) ? !operand : number == 0 && field != DebugField::Bool;
    if (isDefault || (isZero && !isRequired(node, name)))
      continue;
    out_ << comma << name << ": ";
    switch (field) {
    case DebugField::Unsigned: printDebugNumber(name, number); break;
    case DebugField::Signed: out_ << int64_t(number); break;
    case DebugField::Rotated: out_ << int64_t(number & 1 ? ~(number >> 1) : number >> 1); break;
    case DebugField::Bool: out_ << (number ? "true" : "false"); break;
    default: printMetadata(operand, field == DebugField::String);
    }
  }
  out_ << ')';
}

void AssemblyWriter::printLocation(const Location &location) {
  const auto [entry, isNew] =
      locations_.try_emplace(std::tuple(location.line, location.column, location.scope.index, location.inlinedAt.index),
                             nodes_.size() + locations_.size());
  out_ << ", !dbg !" << entry->second;
  if (!isNew)
    return;
  nodeNumber(location.scope);
  if (location.inlinedAt)
    nodeNumber(location.inlinedAt);
}

void AssemblyWriter::printLocationBody(const Location &location) {
  out_ << "!DILocation(line: " << location.line;
  if (location.column)
    out_ << ", column: " << location.column;
  out_ << ", scope: ";
  printMetadata(location.scope);
  if (location.inlinedAt) {
    out_ << ", inlinedAt: ";
    printMetadata(location.inlinedAt);
  }
  out_ << ")\n";
}

void AssemblyWriter::printDebugComment(const Instruction &instruction) {
  const Location &location = module_[instruction.location];
  const llvm::ArrayRef<Value> last = instruction.operands.take_back(2);
  if (last.size() < 2 || !isDebugNode(module_, last[0].as<MetadataId>(), METADATA_LOCAL_VAR) ||
      !isDebugNode(module_, last[1].as<MetadataId>(), METADATA_EXPRESSION)) {
    if (location.line)
      out_ << " ; line:" << location.line << " col:" << location.column;
    return;
  }
  auto printNameOf = [&](MetadataId id) {
    const MetadataId name = findDebugField(module_, id, "name");
    printQuoted(name ? module_[name].string : "");
  };
  const MetadataId variable = last[0].as<MetadataId>();
  out_ << " ; var:";
  printNameOf(variable);
  out_ << ' ';
  printExpression(module_[last[1].as<MetadataId>()]);
  if (const MetadataId function = findSubprogram(module_, variable)) {
    out_ << " func:";
    printNameOf(function);
  }
}

} // namespace dxkiln::dxil
