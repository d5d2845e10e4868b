#include "hlsl/ast/ast.h"

#include "hlsl/ast/attributes.h"

namespace dxkiln::hlsl {

const Attribute *findAttribute(llvm::ArrayRef<Attribute> attributes, llvm::StringRef name) {
  for (const Attribute &attribute : llvm::reverse(attributes))
    if (attribute.info->name == name)
      return &attribute;
  return nullptr;
}

llvm::StringRef spellingOf(Operator op) {
  static constexpr llvm::StringLiteral Spellings[] = {"",  "+",  "-",  "*",  "/",  "%",  "<<", ">>", "&", "|", "^", "<",
                                                      ">", "<=", ">=", "==", "!=", "&&", "||", "+",  "-", "~", "!"};
  return Spellings[unsigned(op)];
}

std::string qualify(const Scope *scope, llvm::StringRef name) {
  for (; scope; scope = scope->parent) {
    if (scope->record)
      return scope->record->qualifiedName + "::" + name.str();
    if (scope->name)
      return qualify(scope->parent, scope->name->text) + "::" + name.str();
  }
  return name.str();
}

const Field &memberAt(const Record &record, unsigned leaf) {
  return **llvm::partition_point(record.members,
                                 [&](const Field *field) { return field->firstLeaf + field->type->leafCount <= leaf; });
}

std::string spellArguments(llvm::ArrayRef<TemplateArgument> arguments) {
  auto spell = [](const TemplateArgument &argument) -> std::string {
    if (!argument.value)
      return spellType(argument.type);
    return argument.type && argument.type->scalar == Scalar::Bool ? (*argument.value ? "true" : "false")
                                                                  : std::to_string(*argument.value);
  };
  std::string text = "<" + llvm::join(llvm::map_range(arguments, spell), ", ");
  return text + (text.back() == '>' ? " >" : ">");
}

std::string spellType(const Type *type) {
  static constexpr std::pair<Scalar, llvm::StringLiteral> CNames[] = {{Scalar::Uint, "unsigned int"},
                                                                      {Scalar::Int16, "short"},
                                                                      {Scalar::Uint16, "unsigned short"},
                                                                      {Scalar::Int64, "long long"},
                                                                      {Scalar::Uint64, "unsigned long long"}};
  std::string scalar = infoOf(type->scalar).name.str();
  for (auto [kind, name] : CNames)
    if (kind == type->scalar)
      scalar = name;
  if (type->isVector())
    return llvm::formatv("vector<{0}, {1}>", scalar, type->columns);
  if (type->isMatrix())
    return llvm::formatv("matrix<{0}, {1}, {2}>", scalar, unsigned(type->rows), type->columns);
  if (type->isArray()) {
    std::string whole = describe(type);
    return spellType(type->withoutArrays()) + " " + whole.substr(describe(type->withoutArrays()).size());
  }
  if (!type->isObject() || !type->element)
    return type->isScalar() && !type->record ? scalar : describe(type);
  TemplateArguments arguments = {{type->element}};
  if (type->object->arguments >= ObjectArguments::ElementAndCount)
    arguments.push_back({nullptr, type->count});
  return type->object->name.str() + spellArguments(arguments);
}

} // namespace dxkiln::hlsl
