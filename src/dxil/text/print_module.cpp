// Prints types, symbols, attributes and metadata.
#include "dxil/text/assembly_writer.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::dxil {
namespace {

/// By `AttributeKind`.
constexpr char AttributeNames[][24] = {"",
                                       "align",
                                       "alwaysinline",
                                       "byval",
                                       "inlinehint",
                                       "inreg",
                                       "minsize",
                                       "naked",
                                       "nest",
                                       "noalias",
                                       "nobuiltin",
                                       "nocapture",
                                       "noduplicate",
                                       "noimplicitfloat",
                                       "noinline",
                                       "nonlazybind",
                                       "noredzone",
                                       "noreturn",
                                       "nounwind",
                                       "optsize",
                                       "readnone",
                                       "readonly",
                                       "returned",
                                       "returns_twice",
                                       "signext",
                                       "alignstack",
                                       "ssp",
                                       "sspreq",
                                       "sspstrong",
                                       "sret",
                                       "sanitize_address",
                                       "sanitize_thread",
                                       "sanitize_memory",
                                       "uwtable",
                                       "zeroext",
                                       "builtin",
                                       "cold",
                                       "optnone",
                                       "inalloca",
                                       "nonnull",
                                       "jumptable",
                                       "dereferenceable",
                                       "dereferenceable_or_null",
                                       "convergent",
                                       "safestack",
                                       "argmemonly"};

llvm::StringRef linkagePrefix(Linkage linkage) {
  switch (linkage) {
  case Linkage::Appending: return "appending ";
  case Linkage::Internal: return "internal ";
  case Linkage::ExternalWeak: return "extern_weak ";
  case Linkage::Common: return "common ";
  case Linkage::Private: return "private ";
  case Linkage::AvailableExternally: return "available_externally ";
  case Linkage::WeakAny: return "weak ";
  case Linkage::WeakODR: return "weak_odr ";
  case Linkage::LinkOnceAny: return "linkonce ";
  case Linkage::LinkOnceODR: return "linkonce_odr ";
  default: return "";
  }
}

bool isNameLetter(char letter) { return llvm::isAlnum(letter) || letter == '-' || letter == '.' || letter == '_'; }

void printEscape(llvm::raw_ostream &out, uint8_t letter) {
  out << '\\' << llvm::hexdigit(letter >> 4) << llvm::hexdigit(letter & 15);
}

} // namespace

void printModule(llvm::raw_ostream &out, const Module &module) { AssemblyWriter(out, module).printModule(); }

std::string typeText(const Module &module, TypeId type) {
  std::string text;
  llvm::raw_string_ostream out(text);
  AssemblyWriter(out, module).printType(type);
  return text;
}

void AssemblyWriter::printModule() {
  out_ << "target datalayout = \"" << module_.dataLayout() << "\"\ntarget triple = ";
  printQuoted(module_.triple);
  out_ << "\n\n";
  for (TypeId id : module_.all<Type>()) {
    if (module_[id].name.empty())
      continue;
    printType(id);
    out_ << " = type ";
    printStructBody(module_[id]);
    out_ << '\n';
  }

  auto numberUnnamed = [&](auto ids) {
    for (Value symbol : ids)
      if (module_.name(symbol).empty())
        symbolNumbers_.try_emplace(symbol.bits(), symbolNumbers_.size());
  };
  numberUnnamed(module_.all<Global>());
  numberUnnamed(module_.all<Function>());
  for (const NamedMetadata &named : module_.namedMetadata())
    for (MetadataId node : named.nodes)
      nodeNumber(node);

  out_ << (module_.all<Global>().empty() ? "" : "\n");
  for (GlobalId id : module_.all<Global>())
    printGlobal(id);
  for (FunctionId id : module_.all<Function>())
    printFunction(id);
  out_ << (attributeGroups_.empty() ? "" : "\n");
  for (auto [list, number] : attributeGroups_) {
    out_ << "attributes #" << number << " = { ";
    printAttributes({list}, Attribute::OnFunction);
    out_ << "}\n";
  }
  printAllMetadata();
}

void AssemblyWriter::printName(llvm::StringRef sigil, llvm::StringRef name) {
  out_ << sigil;
  if (llvm::isDigit(name.front()) || !llvm::all_of(name, isNameLetter))
    printQuoted(name);
  else
    out_ << name;
}

void AssemblyWriter::printQuoted(llvm::StringRef text) {
  out_ << '"';
  for (char letter : text) {
    if (llvm::isPrint(letter) && letter != '\\' && letter != '"')
      out_ << letter;
    else
      printEscape(out_, letter);
  }
  out_ << '"';
}

void AssemblyWriter::printType(TypeId id) {
  const Type &type = module_[id];
  switch (type.kind) {
  case TypeKind::Void: out_ << "void"; break;
  case TypeKind::Label: out_ << "label"; break;
  case TypeKind::Metadata: out_ << "metadata"; break;
  case TypeKind::Integer: out_ << 'i' << type.bits; break;
  case TypeKind::Float: out_ << (type.bits == 16 ? "half" : type.bits == 32 ? "float" : "double"); break;
  case TypeKind::Pointer:
    printType(type.element);
    if (type.addressSpace)
      out_ << " addrspace(" << type.addressSpace << ')';
    out_ << '*';
    break;
  case TypeKind::Array:
  case TypeKind::Vector:
    out_ << (type.kind == TypeKind::Array ? '[' : '<') << type.count << " x ";
    printType(type.element);
    out_ << (type.kind == TypeKind::Array ? ']' : '>');
    break;
  case TypeKind::Struct: type.name.empty() ? printStructBody(type) : printName("%", type.name); break;
  case TypeKind::Function:
    printType(type.element);
    out_ << " (";
    llvm::interleaveComma(type.members, out_, [&](TypeId member) { printType(member); });
    out_ << ')';
  }
}

void AssemblyWriter::printStructBody(const Type &type) {
  if (type.opaque) {
    out_ << "opaque";
    return;
  }
  llvm::StringRef gap = type.members.empty() ? "" : " ";
  out_ << (type.packed ? "<{" : "{") << gap;
  llvm::interleaveComma(type.members, out_, [&](TypeId member) { printType(member); });
  out_ << gap << (type.packed ? "}>" : "}");
}

void AssemblyWriter::printGlobal(GlobalId id) {
  const Global &global = module_[id];
  printValue(id);
  out_ << " = " << (global.linkage == Linkage::External && !global.initializer ? "external " : "")
       << linkagePrefix(global.linkage) << (global.unnamedAddress ? "unnamed_addr " : "");
  if (global.addressSpace)
    out_ << "addrspace(" << global.addressSpace << ") ";
  out_ << (global.isConstant ? "constant " : "global ");
  global.initializer ? printTyped(global.initializer) : printType(global.valueType);
  if (global.alignment)
    out_ << ", align " << global.alignment;
  out_ << '\n';
}

void AssemblyWriter::printFunction(FunctionId id) {
  const Function &function = module_[id];
  enterFunction(function);
  out_ << (function.isDeclaration() ? "\ndeclare " : "\ndefine ") << linkagePrefix(function.linkage);
  printAttributes(function.attributes, 0);
  printType(module_[function.type].element);
  out_ << ' ';
  printValue(id);
  out_ << '(';
  for (auto [position, parameter] : llvm::enumerate(module_[function.type].members)) {
    out_ << (position ? ", " : "");
    printType(parameter);
    printAttributes(function.attributes, position + 1);
    if (!function.isDeclaration() && !module_.name(function.arguments[position]).empty())
      printName(" %", module_.name(function.arguments[position]));
  }
  out_ << (function.unnamedAddress ? ") unnamed_addr" : ")");
  printAttributeGroup(function.attributes);
  if (function.alignment)
    out_ << " align " << function.alignment;
  if (!function.isDeclaration())
    printBody(function);
  out_ << '\n';
}

/// A space goes before each attribute of a parameter, and after each of the others.
void AssemblyWriter::printAttributes(AttributesId list, uint32_t position) {
  bool onParameter = position != 0 && position != Attribute::OnFunction;
  llvm::ArrayRef<Attribute> all = module_.attributes(list);
  for (const Attribute &attribute : std::ranges::equal_range(all, position, {}, &Attribute::position)) {
    out_ << (onParameter ? " " : "") << AttributeNames[unsigned(attribute.kind)];
    if (attribute.kind == AttributeKind::String)
      printQuoted(attribute.key);
    if (!attribute.text.empty()) {
      out_ << '=';
      printQuoted(attribute.text);
    }
    if (attribute.kind == AttributeKind::Alignment)
      out_ << ' ' << attribute.number;
    else if (attribute.number)
      out_ << '(' << attribute.number << ')';
    out_ << (onParameter ? "" : " ");
  }
}

void AssemblyWriter::printAttributeGroup(AttributesId list) {
  if (list && module_.attributes(list).back().position == Attribute::OnFunction)
    out_ << " #" << attributeGroups_.try_emplace(list.index, attributeGroups_.size()).first->second;
}

/// Numbers a node and those below it, depth first.
unsigned AssemblyWriter::nodeNumber(MetadataId id) {
  llvm::SmallVector<MetadataId, 16> pending = {id};
  while (!pending.empty()) {
    MetadataId next = pending.pop_back_val();
    bool isNode = next && (module_[next].kind == MetadataKind::Tuple || module_[next].kind == MetadataKind::Debug);
    if (isNode && nodes_.try_emplace(next.index, nodes_.size() + locations_.size()).second)
      llvm::append_range(pending, llvm::reverse(module_[next].operands));
  }
  return nodes_.lookup(id.index);
}

void AssemblyWriter::printMetadata(MetadataId id, bool asField) {
  if (!id) {
    out_ << (asField ? "\"\"" : "null");
  } else if (module_[id].kind == MetadataKind::String) {
    out_ << (asField ? "" : "!");
    printQuoted(module_[id].string);
  } else if (module_[id].kind == MetadataKind::Value) {
    printTyped(module_[id].value);
  } else {
    out_ << '!' << nodeNumber(id);
  }
}

void AssemblyWriter::printMetadataName(llvm::StringRef name) {
  out_ << '!';
  for (auto [position, letter] : llvm::enumerate(name)) {
    if (isNameLetter(letter) && (position != 0 || !llvm::isDigit(letter)))
      out_ << letter;
    else
      printEscape(out_, letter);
  }
}

void AssemblyWriter::printNode(const Metadata &node) {
  out_ << (node.distinct ? "distinct " : "");
  if (node.kind == MetadataKind::Debug)
    return printDebugNode(node);
  out_ << "!{";
  llvm::interleaveComma(node.operands, out_, [&](MetadataId operand) { printMetadata(operand); });
  out_ << '}';
}

void AssemblyWriter::printAllMetadata() {
  out_ << '\n';
  for (const NamedMetadata &named : module_.namedMetadata()) {
    printMetadataName(named.name);
    out_ << " = !{";
    llvm::interleaveComma(named.nodes, out_, [&](MetadataId node) { printMetadata(node); });
    out_ << "}\n";
  }
  out_ << '\n';
  auto location = locations_.begin();
  auto printLocationsBelow = [&](unsigned limit) {
    for (; location != locations_.end() && location->second < limit; ++location) {
      const auto [line, column, scope, inlinedAt] = location->first;
      out_ << '!' << location->second << " = ";
      printLocationBody({"", line, column, {scope}, {inlinedAt}});
    }
  };
  for (auto [index, number] : nodes_) {
    printLocationsBelow(number);
    out_ << '!' << number << " = ";
    printNode(module_[MetadataId{index}]);
    out_ << '\n';
  }
  printLocationsBelow(~0U);
}

} // namespace dxkiln::dxil
