// Types and declarators.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

constexpr unsigned MaxArrayDimensions = 64;

void Parser::parseBaseType(Specifiers &specifiers) {
  Location location = peek().location;
  specifiers.type = types_.error();
  if (at(Keyword::Struct) || at(Keyword::Class) || at(Keyword::Interface) || at(Keyword::Enum)) {
    specifiers.type = at(Keyword::Enum) ? parseEnum() : parseStruct(specifiers.annotations.attributes);
    specifiers.declaresType = true;
  } else if (accept(Keyword::Void)) {
    specifiers.type = types_.voidType();
  } else if (accept(Keyword::Decltype)) {
    Effects unevaluated;
    llvm::SaveAndRestore effects(check_.effects, &unevaluated);
    llvm::SaveAndRestore brackets(inTemplateArguments_, false);
    if (expect(tok::l_paren))
      specifiers.type = parseExpression()->type;
    expect(tok::r_paren);
  } else if (accept(Keyword::Auto)) {
    specifiers.isAuto = true;
  } else if (accept(Keyword::Unsigned)) {
    const Type *type = parseName().type;
    if (!type)
      return failAt(location, "'unsigned' needs a type, as in 'unsigned int'");
    Scalar scalar = type->scalar;
    if (!type->isNumeric() || !isInteger(scalar))
      diagnostics_.error(location, quote(type) + " cannot be unsigned");
    else
      specifiers.type = types_.withScalar(type, isUnsigned(scalar) ? scalar : Scalar(unsigned(scalar) + 1));
  } else if (accept(Keyword::Typename) || peek().isName() || at(tok::coloncolon)) {
    ResolvedName name = parseName();
    specifiers.isConst |= name.isConstType;
    if (name.type)
      specifiers.type = name.type;
    else
      failAt(name.location, name.decl ? quote(name.name) + " is not a type" : "unknown type " + quote(name.name));
  } else {
    syntaxError("a type");
  }
}

const Type *Parser::applyModifiers(const Specifiers &specifiers) {
  const Type *inner = specifiers.type->withoutArrays();
  uint8_t modifiers = specifiers.modifiers;
  auto refuse = [&](uint8_t mask, const llvm::Twine &why) {
    if (modifiers & mask && !inner->isError())
      diagnostics_.error(specifiers.location, why);
    modifiers &= ~mask;
  };
  if (!inner->isMatrix() || (modifiers & RowMajor && modifiers & ColumnMajor))
    refuse(RowMajor | ColumnMajor, "only a matrix is row_major or column_major, and not both");
  if (!inner->isNumeric() || !isFloat(inner->scalar) || (modifiers & SNorm && modifiers & UNorm))
    refuse(SNorm | UNorm, "only floats are snorm or unorm, and not both");
  if (inner->in(NodeObject) && inner->object->nodeGroups & SharedInput)
    refuse(ReorderCoherent, "a node's record cannot be reordercoherent");
  else if (!inner->isResource() || !inner->object->isWritable())
    refuse(GloballyCoherent | ReorderCoherent, "only a writable resource can be coherent");
  if (inner->isMatrix() && !((modifiers | inner->modifiers) & (RowMajor | ColumnMajor)))
    if (std::optional<bool> rowMajor = source_.rowMajorAt(position_))
      modifiers |= *rowMajor ? RowMajor : ColumnMajor;
  return types_.modified(specifiers.type, modifiers);
}

Parser::Specifiers Parser::parseSpecifiers(llvm::ArrayRef<Attribute> attributes) {
  Nesting nesting(*this);
  Specifiers specifiers;
  specifiers.location = peek().location;
  specifiers.annotations.attributes = attributes;
  while (parseModifier(specifiers)) {
    // Vulkan's attributes may stand among the modifiers.
    while (at(tok::l_square) && peek(1).is(tok::l_square))
      position_ = skipBrackets(position_);
  }
  parseBaseType(specifiers);
  while (parseModifier(specifiers)) {
  }
  if (at(tok::star) || at(tok::amp) || at(tok::ampamp))
    failAt(peek().location, "HLSL has no pointers or references");
  if (specifiers.modifiers || specifiers.type->withoutArrays()->isMatrix())
    specifiers.type = applyModifiers(specifiers);
  return specifiers;
}

static unsigned dimensionsOf(const Type *type) { return type->isArray() ? 1 + dimensionsOf(type->element) : 0; }

const Type *Parser::parseArrayBounds(const Type *element) {
  llvm::SmallVector<uint32_t, 4> bounds;
  llvm::SaveAndRestore brackets(inTemplateArguments_, false);
  while (at(tok::l_square) && !peek(1).is(tok::l_square)) {
    Location location = take().location;
    std::optional<int64_t> bound =
        at(tok::r_square) ? 0 : check_.constantInteger(parseAssignment(), "an array's length");
    bool isOpen = tokens_[position_ - 1].is(tok::l_square);
    if (bound && (isOpen ? !bounds.empty() : *bound < 1 || *bound > UINT32_MAX)) {
      diagnostics_.error(location, isOpen ? "only an array's first length may be left out"
                                          : "an array's length must be from 1 to 4294967295");
      bound.reset();
    }
    if (!bound)
      element = types_.error();
    bounds.push_back(bound.value_or(1));
    if (bounds.size() + dimensionsOf(element) > MaxArrayDimensions)
      failAt(location, "an array has at most " + llvm::Twine(MaxArrayDimensions) + " dimensions");
    expect(tok::r_square);
  }
  for (uint32_t bound : llvm::reverse(bounds))
    element = types_.array(element, bound);
  return element;
}

const Type *Parser::parseTypeName() { return parseArrayBounds(parseSpecifiers().type); }

Name *Parser::parseOperatorName() {
  Location location = take().location;
  const Token &first = take();
  const char *punctuator = tok::getPunctuatorSpelling(first.kind);
  std::string spelling = punctuator ? punctuator : "";
  if (first.is(tok::l_paren) || first.is(tok::l_square))
    spelling += expect(first.is(tok::l_paren) ? tok::r_paren : tok::r_square) && first.is(tok::l_paren) ? ")" : "]";
  else if (first.is(tok::greatergreater))
    take();
  static constexpr llvm::StringLiteral Allowed[] = {"()", "[]", "+",  "-",  "*",  "/",  "%",  "<<", ">>", "&", "|", "^",
                                                    "<",  ">",  "<=", ">=", "==", "!=", "&&", "||", "~",  "!", ","};
  if (options_.languageVersion < 2021)
    failAt(location, "operators can be overloaded from HLSL 2021 on");
  else if (!llvm::is_contained(Allowed, spelling))
    failAt(location, punctuator ? "'" + spelling + "' cannot be overloaded" : "HLSL has no conversion operators");
  return source_.intern("operator" + spelling);
}

Parser::Declarator Parser::parseDeclarator(const Specifiers &specifiers, bool needsName) {
  Declarator declarator{nullptr, peek().location, nullptr, specifiers.type, specifiers.annotations};
  if (at(tok::coloncolon) || (peek().isName() && peek(1).is(tok::coloncolon)) ||
      (peek().isName() && peek(1).is(tok::less) && tokens_[skipAngles(position_ + 1)].is(tok::coloncolon))) {
    ResolvedName name = parseName();
    declarator.name = name.name;
    declarator.location = name.location;
    declarator.qualifier = name.qualifier;
  } else if (at(tok::l_paren) && peek(1).isName() && peek(2).is(tok::r_paren)) {
    declarator.location = peek(1).location;
    declarator.name = peek(1).name;
    position_ += 3;
  } else if (at(Keyword::Operator)) {
    declarator.name = parseOperatorName();
  } else if (needsName || peek().isName()) {
    declarator.name = expectName();
  }
  declarator.type = parseArrayBounds(declarator.type);
  return declarator;
}

} // namespace dxkiln::hlsl
