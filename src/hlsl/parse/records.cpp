// Structs, classes, interfaces and enumerations.
#include "hlsl/check/ray_stages.h"
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

constexpr unsigned MaxStructDepth = 256;

const Type *Parser::parseStruct(llvm::ArrayRef<Attribute> attributes) {
  const Token &keyword = take();
  if (llvm::ArrayRef<Attribute> own = parseAttributes(); !own.empty())
    attributes = own;
  Location location = peek().location;
  auto define = [&](Record &record) {
    check_.checkAttributeSites(attributes, OnRecord);
    record.isClass = !keyword.is(Keyword::Struct);
    record.isInterface = keyword.is(Keyword::Interface);
    record.attributes = attributes;
    parseStructDefinition(record);
  };
  bool defines =
      at(tok::l_brace) || at(tok::colon) || peek(1).is(tok::l_brace) || peek(1).is(tok::colon) || peek(1).is(tok::semi);
  if (!defines && (!peek().isName() || symbols_.lookup(peek().name))) {
    ResolvedName name = parseName();
    if (!name.type)
      failAt(location, quote(name.name) + " is not a struct");
    else if (name.qualifier && (at(tok::l_brace) || at(tok::colon)) && name.type->isStruct() &&
             !name.type->record->isComplete)
      define(*name.type->record);
    return name.type ? name.type : types_.error();
  }
  Name *name = peek().isName() ? take().name : nullptr;
  Decl *earlier = name ? symbols_.lookupHere(name) : nullptr;
  TypeName *earlierType = earlier ? earlier->as<TypeName>() : nullptr;
  Record *record = earlierType && earlierType->type->isStruct() ? earlierType->type->record : nullptr;
  bool hasBody = at(tok::l_brace) || at(tok::colon);
  if (!record || ((record->isComplete || record == currentRecord()) && hasBody)) {
    record = symbols_.makeRecord(name, location);
    check_.declare(symbols_.makeTypeName(name, location, &record->type));
  }
  if (hasBody)
    define(*record);
  return &record->type;
}

void Parser::parseBases(Record &record) {
  if (record.isInterface)
    diagnostics_.error(record.location, "an interface has no bases");
  do {
    if (peek().name && llvm::is_contained({"public", "private", "protected", "virtual"}, peek().name->text))
      return failAt(peek().location, "HLSL has no " + quote(peek().name) + " bases");
    ResolvedName name = parseName();
    if (!name.type || !name.type->isStruct() || !name.type->record->isComplete) {
      if (!name.type || !name.type->isError())
        diagnostics_.error(name.location, "a base must be a complete struct, which " + quote(name.name) + " is not");
      continue;
    }
    if (!name.type->record->isInterface &&
        llvm::any_of(record.members, [](const Field *base) { return !base->type->record->isInterface; }))
      diagnostics_.error(name.location, "a struct has only one base that is not an interface");
    symbols_.addBase(&record, name.location, name.type);
  } while (accept(tok::comma));
}

void Parser::parseStructDefinition(Record &record) {
  if (accept(tok::colon))
    parseBases(record);
  if (!expect(tok::l_brace))
    return;
  size_t firstMethod = pendingMethods_.size();
  unsigned end = 0;
  {
    Detour members(*this, position_, &record.scope, /*keepLocals=*/true);
    if (record.name)
      record.scope.members[record.name] = symbols_.makeTypeName(record.name, record.location, &record.type);
    parseDeclarationsUntil(tok::r_brace);
    end = position_;
  }
  position_ = end;
  expect(tok::r_brace);
  record.isComplete = true;
  checkAccessQualifiers(record, diagnostics_);
  if (record.type.structCount > MaxScalars)
    stopAt(record.location, "this struct holds more than " + llvm::Twine(MaxScalars) + " structs");
  if (record.depth > MaxStructDepth)
    stopAt(record.location, "structs are nested more than " + llvm::Twine(MaxStructDepth) + " levels deep");
  for (const Scope *outer = record.scope.parent; outer; outer = outer->parent)
    if (outer->record && !outer->record->isComplete)
      return;
  for (size_t at = firstMethod; at < pendingMethods_.size(); ++at)
    requireBody(*pendingMethods_[at], {});
  pendingMethods_.resize(firstMethod);
}

void Parser::addBitField(Record &record, const Declarator &declarator, Expr *widthExpr) {
  const Type *type = declarator.type;
  std::optional<int64_t> width = check_.constantInteger(widthExpr, "a bit field's width");
  if (!width || type->isError())
    return;
  unsigned bits = 8 * infoOf(type->scalar).bytes;
  if (options_.languageVersion < 2021)
    return diagnostics_.error(declarator.location, "bit fields exist from HLSL 2021 on");
  if (!type->isScalar() || isFloat(type->scalar) || isMinimumPrecision(type->scalar))
    return diagnostics_.error(declarator.location, "a bit field must be an integer of exact width, not " + quote(type));
  if (*width < (declarator.name ? 1 : 0) || *width > bits)
    return diagnostics_.error(declarator.location, "this bit field's width must be from 1 to " + llvm::Twine(bits));
  const Field *last = record.bitFields.empty() ? nullptr : record.bitFields.back();
  unsigned used = last ? last->bitOffset + last->bitWidth : 0;
  bool sharesWord = last && last->word == record.members.back() && last->bitWidth != 0 &&
                    8 * infoOf(last->word->type->scalar).bytes == bits && used + *width <= bits;
  // A field of width zero ends its word, and still takes an item of a list in braces.
  if (*width == 0 && !last)
    return;
  sharesWord |= *width == 0;
  const Type *wordType = types_.scalar(type->scalar == Scalar::Bool ? Scalar::Uint : type->scalar);
  const Field *word = sharesWord ? last->word : symbols_.addMember(&record, nullptr, declarator.location, wordType);
  Field *field = unit_.make<Field>();
  *field = *word;
  field->name = declarator.name;
  field->location = declarator.location;
  field->type = type;
  field->word = word;
  field->bitOffset = sharesWord && *width ? used : 0;
  field->bitWidth = *width;
  record.bitFields.push_back(field);
  check_.declare(field);
}

void Parser::parseField(const Specifiers &specifiers, const Declarator &declarator) {
  Record &record = *currentRecord();
  checkModifiers(specifiers, Declared::Field);
  Decl *named = peek(1).isName() ? symbols_.lookup(peek(1).name) : nullptr;
  bool namesConstant = named && named->as<Variable>() && named->as<Variable>()->isConstant &&
                       options_.languageVersion >= 2021 && declarator.type->isScalar() &&
                       !isFloat(declarator.type->scalar);
  if (at(tok::colon) && (!peek(1).is(tok::identifier) || namesConstant || peek(2).is(tok::coloncolon))) {
    take();
    return addBitField(record, declarator, parseAssignment());
  }
  const Type *type = declarator.type;
  if (type->withoutArrays()->kind == TypeKind::String || type->in(Subobject))
    diagnostics_.error(specifiers.location, "a field cannot be a string or a subobject");
  if (record.isInterface || (type->isArray() && type->count == 0))
    diagnostics_.error(declarator.location,
                       record.isInterface ? "an interface has no fields" : "a field's array needs a length");
  if (!check_.requireComplete(declarator.location, type, quote(declarator.name)))
    type = types_.error();
  Field *field = symbols_.addMember(&record, declarator.name, declarator.location, type);
  field->isConst = specifiers.isConst;
  field->annotations = declarator.annotations;
  parseAnnotations(field->annotations);
  record.type.hasPreciseField |= field->annotations.precise;

  if (at(tok::equal))
    failAt(peek().location, "a field cannot have a default value");
  if (Decl *earlier = symbols_.lookupHere(field->name); earlier && field->name == record.name)
    symbols_.declare(field);
  else
    check_.declare(field);
}

const Type *Parser::parseEnum() {
  Location location = take().location;
  if (options_.languageVersion < 2017)
    diagnostics_.error(location, "enumerations exist from HLSL 2017 on");
  bool isScoped = accept(Keyword::Class) || accept(Keyword::Struct);
  location = peek().location;
  Name *name = peek().isName() ? take().name : nullptr;
  bool namesType = accept(tok::colon);
  const Type *underlying = namesType ? parseSpecifiers().type : types_.scalar(Scalar::Int);
  if (!underlying->isScalar() || isFloat(underlying->scalar)) {
    failAt(location, "an enumeration's type must be an integer, not " + quote(underlying));
    return types_.error();
  }
  Decl *earlier = !name ? nullptr : at(tok::l_brace) ? symbols_.lookupHere(name) : symbols_.lookup(name);
  TypeName *earlierType = earlier ? earlier->as<TypeName>() : nullptr;
  Record *record = earlierType && earlierType->type->isEnum() ? earlierType->type->record : nullptr;
  if (!record && !at(tok::l_brace) && !namesType && !isScoped)
    diagnostics_.error(location, "an enumeration that is declared ahead needs a type");
  if (!record || (record->isComplete && at(tok::l_brace))) {
    record = symbols_.makeRecord(name, location);
    record->isScopedEnum = isScoped;
    record->type.kind = TypeKind::Scalar;
    record->type.scalar = underlying->scalar;
    record->type.scalarCount = record->type.leafCount = 1;
    check_.declare(symbols_.makeTypeName(name, location, &record->type));
  }
  if (!accept(tok::l_brace))
    return &record->type;
  record->isComplete = true;
  llvm::SmallVector<Variable *, 16> constants;
  for (int64_t value = 0; peek().isName(); value = int64_t(uint64_t(value) + 1)) {
    const Token &token = take();
    if (accept(tok::equal)) {
      llvm::SaveAndRestore scope(symbols_.scope, &record->scope);
      value = check_.constantInteger(parseAssignment(), "an enumerator's value").value_or(value);
    }
    // Until the closing brace, enumerators are plain integers, so that one can be computed from another.
    constants.push_back(symbols_.makeConstant(token.name, token.location, underlying, value));
    if (!record->scope.members.try_emplace(token.name, constants.back()).second)
      diagnostics_.error(token.location, quote(token.name) + " is already defined");
    else if (!isScoped)
      check_.declare(constants.back());
    if (!accept(tok::comma))
      break;
  }
  record->isStoredUnsigned = !namesType && !isScoped;
  for (Variable *constant : constants) {
    constant->type = constant->initializer->type = &record->type;
    record->isStoredUnsigned &= constant->initializer->integer >= 0;
    if (!namesType && constant->initializer->integer > INT32_MAX)
      record->type.scalar = Scalar::Uint;
  }
  expect(tok::r_brace);
  return &record->type;
}

} // namespace dxkiln::hlsl
