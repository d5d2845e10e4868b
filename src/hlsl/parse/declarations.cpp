// Declarations at file scope, and variables anywhere.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

void Parser::parseFile() { parseDeclarationsUntil(tok::eof); }

void Parser::parseDeclarationsUntil(tok::TokenKind end) {
  Nesting nesting(*this);
  while (!at(end) && !at(tok::eof)) {
    unsigned start = position_;
    parseGlobalDeclaration();
    recover(start);
  }
}

void Parser::parseGlobalDeclaration() {
  llvm::ArrayRef<Attribute> attributes = parseAttributes();
  bool isMember = currentRecord() != nullptr;
  if (accept(tok::semi))
    return;
  if (at(Keyword::Namespace) && !isMember)
    return parseNamespace();
  if ((at(Keyword::CBuffer) || at(Keyword::TBuffer)) && !isMember)
    return parseConstantBlock(attributes);
  if (at(Keyword::Template))
    return parseTemplate();
  if (at(Keyword::Technique)) {
    diagnostics_.warning(peek().location, "effects-syntax", "this technique of the effect framework is ignored");
    while (!at(tok::l_brace) && !at(tok::eof))
      take();
    position_ = skipBrackets(position_);
    return;
  }
  parseDeclaration(attributes, nullptr);
}

void Parser::parseNamespace() {
  take();
  Location location = peek().location;
  bool isUnnamed = at(tok::l_brace);
  Name *name = isUnnamed ? source_.intern("(anonymous namespace)") : expectName();
  Decl *earlier = symbols_.lookupHere(name);
  if (!earlier && name->text == "dx")
    earlier = symbols_.lookupIn(symbols_.scope, name);
  Namespace *space = earlier ? earlier->as<Namespace>() : nullptr;
  if (!space) {
    space = unit_.make<Namespace>();
    space->name = name;
    space->location = location;
    space->scope = symbols_.makeScope(symbols_.scope, name);
    check_.declare(space);
    if (isUnnamed)
      symbols_.scope->opened.push_back(space->scope);
  }
  llvm::SaveAndRestore outer(symbols_.scope, space->scope);
  if (expect(tok::l_brace))
    parseDeclarationsUntil(tok::r_brace);
  expect(tok::r_brace);
}

void Parser::parseConstantBlock(llvm::ArrayRef<Attribute> attributes) {
  ConstantBlock *block = unit_.make<ConstantBlock>();
  block->isTextureBuffer = take().is(Keyword::TBuffer);
  block->location = peek().location;
  block->name = expectName()->text;
  check_.checkAttributeSites(attributes, 0);
  block->firstVariable = unit_.variableCount;
  block->scope = symbols_.scope;
  parseAnnotations(block->annotations);
  for (const RegisterBinding &binding : block->annotations.registers)
    if (char wanted = block->isTextureBuffer ? 't' : 'b'; binding.letter && binding.letter != wanted)
      diagnostics_.error(binding.location, "this buffer needs a '" + llvm::Twine(wanted) + "' register");
    else if (binding.isForProfile)
      diagnostics_.error(binding.location, "a buffer's register holds for all profiles");
  unit_.blocks.push_back(block);
  llvm::SaveAndRestore outer(block_, block);
  if (expect(tok::l_brace))
    parseDeclarationsUntil(tok::r_brace);
  expect(tok::r_brace);
}

void Parser::parseUsing() {
  take();
  if (accept(Keyword::Namespace)) {
    ResolvedName name = parseName();
    Namespace *space = name.decl ? name.decl->as<Namespace>() : nullptr;
    if (!space)
      return failAt(name.location, quote(name.name) + " is not a namespace");
    // A function has no scope of its own until it opens a namespace. `parseBlock` closes it again.
    if (symbols_.depth)
      symbols_.scope = symbols_.makeScope(symbols_.scope);
    symbols_.scope->opened.push_back(space->scope);
  } else if (peek(1).is(tok::equal)) {
    Location location = peek().location;
    Name *name = expectName();
    take();
    check_.declare(symbols_.makeTypeName(name, location, parseTypeName()));
  } else {
    ResolvedName name = parseName();
    if (!name.decl)
      return failAt(name.location, "unknown name " + quote(name.name));
    if (name.decl->as<Function>() || name.decl->as<Template>()) {
      // A scope of its own lets the imported overloads join those declared here.
      Scope *imports = symbols_.makeScope(&unit_.global);
      imports->members[name.name] = name.decl;
      if (symbols_.depth)
        symbols_.scope = symbols_.makeScope(symbols_.scope);
      symbols_.scope->opened.push_back(imports);
    } else {
      symbols_.declare(name.name, name.decl);
    }
  }
  expect(tok::semi);
}

void Parser::parseStaticAssert() {
  Location location = take().location;
  llvm::SmallVector<Expr *, 8> arguments = parseArguments();
  if (arguments.empty())
    return failAt(location, "an assertion needs a condition");
  if (check_.constantInteger(check_.condition(arguments[0]), "an assertion's condition") == 0) {
    bool hasMessage = arguments.back()->kind == ExprKind::String;
    diagnostics_.error(location, "the assertion fails" + (hasMessage ? ": " + arguments.back()->text->text.str() : ""));
  }
  expect(tok::semi);
}

void Parser::parseAlias(const Specifiers &specifiers, const Declarator &declarator) {
  checkModifiers(specifiers, Declared::Alias);
  if (currentRecord())
    diagnostics_.error(specifiers.location, "a struct cannot hold a typedef; write 'using Name = Type;'");
  Annotations annotations;
  parseAnnotations(annotations);
  if (annotations.semantic)
    diagnostics_.error(annotations.semanticLocation, "a typedef has no semantic");
  TypeName *alias = symbols_.makeTypeName(declarator.name, declarator.location, declarator.type);
  alias->isConst = specifiers.isConst;
  check_.declare(alias);
  if (Record *record = declarator.type->record; record && !record->name && !declarator.type->isArray()) {
    record->name = declarator.name;
    record->qualifiedName = qualify(symbols_.scope, declarator.name->text);
  }
}

void Parser::parseDeclaration(llvm::ArrayRef<Attribute> attributes, llvm::SmallVectorImpl<Stmt *> *statements) {
  if (at(Keyword::Using))
    return parseUsing();
  if (at(Keyword::StaticAssert))
    return parseStaticAssert();
  Specifiers specifiers = parseSpecifiers(attributes);
  if (at(tok::semi) && (specifiers.declaresType || symbols_.depth)) {
    // The fields of a member without a name are found as those of a base are.
    if (currentRecord() && !symbols_.depth && specifiers.type->isStruct() && !specifiers.type->record->name)
      symbols_.addBase(currentRecord(), specifiers.location, specifiers.type);
    take();
    return;
  }
  do {
    bool isUnnamedBits = currentRecord() && at(tok::colon);
    Declarator declarator = parseDeclarator(specifiers, !isUnnamedBits);
    if (failed_)
      return;
    if (at(tok::l_paren))
      return parseFunction(specifiers, declarator);
    if (specifiers.isTypedef) {
      parseAlias(specifiers, declarator);
    } else if (currentRecord() && !specifiers.isStatic) {
      parseField(specifiers, declarator);
    } else {
      parseVariable(specifiers, declarator, statements);
    }
  } while (accept(tok::comma));
  expect(tok::semi);
}

Expr *Parser::parseInitializer() {
  if (!at(tok::l_brace))
    return parseAssignment();
  Nesting nesting(*this);
  Location location = take().location;
  llvm::SmallVector<Expr *, 16> items;
  while (!at(tok::r_brace) && !at(tok::eof)) {
    items.push_back(parseInitializer());
    if (!accept(tok::comma))
      break;
  }
  return expect(tok::r_brace) ? check_.make(ExprKind::InitializerList, location, types_.voidType(), items)
                              : check_.invalid(location);
}

void Parser::parseVariableInitializer(const Specifiers &specifiers, Variable &variable) {
  bool isSamplerState = at(tok::equal) && peek(1).is(Keyword::SamplerStateBlock);
  if (isSamplerState || at(tok::l_brace)) {
    diagnostics_.warning(peek().location, "effects-syntax", "this state block of the effect framework is ignored");
    position_ = skipBrackets(position_ + (isSamplerState ? 2 : 0));
    return;
  }
  if (!accept(tok::equal)) {
    if (specifiers.isAuto)
      diagnostics_.error(variable.location, "'auto' needs an initial value");
    return;
  }
  if (variable.type->withoutArrays()->in(Effect)) {
    position_ = std::max(skipDeclaration(position_) - 1, position_);
    return;
  }
  Effects effects;
  Expr *initializer = nullptr;
  {
    llvm::SaveAndRestore recorded(check_.effects, variable.isGlobal() && !check_.function ? &effects : check_.effects);
    initializer = parseInitializer();
    if (specifiers.isAuto && initializer->kind == ExprKind::InitializerList)
      initializer = check_.error(initializer->location, "'auto' cannot take its type from a list in braces");
    if (specifiers.isAuto)
      variable.type = check_.concrete(initializer->type);
    if (failed_)
      return;
    initializer = check_.initialize(variable.type, initializer);
  }
  if (initializer->isError()) {
    if (variable.isConst || variable.type->scalarCount == 0)
      variable.type = types_.error();
    return;
  }
  variable.initializer = initializer;
  variable.isConstant = variable.isConst && initializer->isConstant && variable.storage != Storage::Uniform &&
                        variable.storage != Storage::GroupShared;
  if (currentRecord() && variable.scope == symbols_.scope && !variable.scope->record->isComplete &&
      !variable.isConstant)
    diagnostics_.error(variable.location, "only a constant can be given its value inside its struct");
  if (variable.storage == Storage::Static && !initializer->isConstant && !check_.function)
    unit_.initializerEffects[&variable] = std::move(effects);
}

/// A static local with a value that is not constant is given it when control first passes its declaration.
Stmt *Parser::initializeOnce(Variable &variable) {
  Location location = variable.location;
  Variable *done = symbols_.makeVariable(nullptr, location, types_.scalar(Scalar::Bool), Storage::Static);
  unit_.globals.push_back(done);
  llvm::SaveAndRestore isConst(variable.isConst, false);
  auto assign = [&](Variable *target, Expr *value) {
    return makeStatement(StmtKind::Expression, location,
                         check_.assign(location, Operator::None, check_.reference(location, target), value));
  };
  Stmt *body = makeStatement(StmtKind::Block, location, nullptr,
                             {assign(&variable, std::exchange(variable.initializer, nullptr)),
                              assign(done, check_.integer(location, Scalar::Bool, 1))});
  return makeStatement(StmtKind::If, location, check_.reference(location, done), {nullptr, body});
}

Variable *Parser::parseVariable(const Specifiers &specifiers, const Declarator &declarator,
                                llvm::SmallVectorImpl<Stmt *> *statements) {
  bool isLocal = symbols_.depth != 0;
  Storage storage = specifiers.isGroupShared                      ? Storage::GroupShared
                    : specifiers.isStatic || declarator.qualifier ? Storage::Static
                    : isLocal                                     ? Storage::Local
                                                                  : Storage::Uniform;
  checkModifiers(specifiers, isLocal ? Declared::Local : currentRecord() ? Declared::StaticMember : Declared::Global);
  if (specifiers.isExtern && (declarator.type->kind == TypeKind::String || declarator.type->in(Subobject)))
    diagnostics_.error(specifiers.location, "a string or a subobject cannot be 'extern'");

  Decl *earlier = declarator.qualifier ? symbols_.lookupIn(declarator.qualifier, declarator.name) : nullptr;
  Variable *variable = earlier ? earlier->as<Variable>() : nullptr;
  if (declarator.qualifier && !variable)
    diagnostics_.error(declarator.location, quote(declarator.name) + " was not declared as a static variable there");
  if (variable) {
    variable->type = declarator.type;
  } else {
    variable = symbols_.makeVariable(declarator.name, declarator.location, declarator.type, storage);
    variable->isConst = specifiers.isConst;
    variable->isInternal = specifiers.isStatic;
    variable->isGroupShared = specifiers.isGroupShared;
    variable->annotations = declarator.annotations;
    parseAnnotations(variable->annotations);
    if (storage == Storage::Uniform) {
      if (!block_ && !looseUniforms_)
        unit_.blocks.insert(unit_.blocks.begin(), looseUniforms_ = new (unit_.arena) ConstantBlock{"$Globals"});
      variable->block = block_ ? block_ : looseUniforms_;
    }
    check_.declare(variable);
  }
  {
    llvm::SaveAndRestore scope(symbols_.scope, declarator.qualifier ? declarator.qualifier : symbols_.scope);
    parseVariableInitializer(specifiers, *variable);
  }
  check_.checkVariable(*variable);
  if (variable->isGlobal() && !earlier)
    unit_.globals.push_back(variable);
  if (!statements || variable->isConstant || variable->type->isError())
    return variable;
  if (!variable->isGlobal()) {
    statements->push_back(makeStatement(StmtKind::Declaration, variable->location));
    statements->back()->variable = variable;
  } else if (variable->initializer && !variable->initializer->isConstant) {
    statements->push_back(initializeOnce(*variable));
  }
  return variable;
}

} // namespace dxkiln::hlsl
