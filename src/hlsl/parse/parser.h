// A recursive-descent parser that checks each construct as it goes.
// A template is kept as a position in the tokens, and is parsed again for each instance.
#pragma once

#include "hlsl/ast/attributes.h"
#include "hlsl/check/checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace dxkiln::hlsl {

/// The end of the file repeats, so a look ahead needs no check.
struct Tokens {
  llvm::ArrayRef<Token> all;

  const Token &operator[](size_t position) const { return all[std::min(position, all.size() - 1)]; }
};

using ConstantEvaluator = llvm::function_ref<std::optional<int64_t>(const Expr &)>;

enum class Declared : uint8_t { Global, Local, Parameter, Field, StaticMember, Function, Method, Alias };

class Parser final : CheckerHost {
public:
  Parser(TranslationUnit &unit, Source &source, const Options &options, ConstantEvaluator evaluator);

  void parseFile();

private:
  /// What stands before a declaration's name.
  struct Specifiers {
    const Type *type = nullptr;
    Location location;
    bool isStatic = false;
    bool isConst = false;
    bool isGroupShared = false;

    bool isExtern = false;
    bool isInline = false;
    bool isExport = false;
    bool isTypedef = false;
    bool isIn = false;
    bool isOut = false;
    bool isAuto = false;
    /// It defines or declares a struct or enumeration, so it may stand alone.
    bool declaresType = false;
    uint8_t modifiers = 0;
    llvm::SmallVector<const Token *, 2> words;
    Annotations annotations;
  };

  struct Declarator {
    Name *name = nullptr;
    Location location;
    Scope *qualifier = nullptr;
    const Type *type = nullptr;
    Annotations annotations;
  };

  /// A name with its qualifiers and template arguments, looked up.
  struct ResolvedName : Callee {
    Decl *decl = nullptr;
    const Type *type = nullptr;
    bool isConstType = false;
  };

  /// Parses elsewhere in the tokens, in another scope, until it is destroyed.
  class Detour {
  public:
    Detour(Parser &parser, unsigned position, Scope *scope, bool keepLocals = false);
    Detour(const Detour &) = delete;
    ~Detour();

  private:
    Parser &parser_;
    unsigned position_;
    Scope *scope_;
    unsigned frame_, depth_;
    Function *function_;
    Effects *effects_;
    bool failed_, inTemplateArguments_;
    unsigned loopDepth_, switchDepth_;
    ConstantBlock *block_;
  };

  /// Counts nesting, and fails the parse where the stack would be at risk.
  class Nesting {
  public:
    explicit Nesting(Parser &parser, unsigned cost = 1);
    Nesting(const Nesting &) = delete;
    ~Nesting() { parser_.nesting_ -= cost_; }

  private:
    Parser &parser_;
    unsigned cost_;
  };

  // tokens.cpp
  /// After a syntax error, every token is the end of the file until `recover`, so that all loops unwind.
  const Token &peek(unsigned ahead = 0) const { return failed_ ? tokens_.all.back() : tokens_[position_ + ahead]; }
  const Token &take() {
    const Token &token = peek();
    position_ += !token.is(tok::eof);
    return token;
  }
  template <typename Kind> bool at(Kind kind) const { return peek().is(kind); }
  template <typename Kind> bool accept(Kind kind) { return at(kind) && (++position_, true); }
  bool expect(tok::TokenKind kind);
  Name *expectName();
  bool acceptClosingAngle() { return accept(tok::greater) || accept(tok::greatergreater); }
  void syntaxError(const llvm::Twine &expected);
  void failAt(Location location, const llvm::Twine &message);
  /// Ends the parse at a limit, also where errors are otherwise trapped.
  void stopAt(Location location, const llvm::Twine &message);
  /// Skips the statement or declaration that began at `start`, if it failed to parse.
  void recover(unsigned start);
  /// The position after the brackets, of any kind, that open at `open`.
  unsigned skipBrackets(unsigned open) const;
  unsigned skipAngles(unsigned open) const;
  /// The position after the `;` or the last `}` of the declaration at `start`.
  unsigned skipDeclaration(unsigned start) const;

  // names.cpp
  ResolvedName parseName();
  void applyTemplateArguments(ResolvedName &name);
  /// Whether a type starts here. If so, `end` is the position after it, where that is known.
  bool atType(unsigned *end = nullptr);
  bool atDeclaration();
  const Type *builtinInstance(const BuiltinTemplate &pattern, Location location, const TemplateArguments &arguments);

  // modifiers.cpp
  bool parseModifier(Specifiers &specifiers);
  void checkModifiers(const Specifiers &specifiers, Declared what);

  // specifiers.cpp
  Specifiers parseSpecifiers(llvm::ArrayRef<Attribute> attributes = {});

  void parseBaseType(Specifiers &specifiers);
  const Type *applyModifiers(const Specifiers &specifiers);
  const Type *parseTypeName();
  const Type *parseArrayBounds(const Type *element);
  Declarator parseDeclarator(const Specifiers &specifiers, bool needsName = true);
  Name *parseOperatorName();

  // annotations.cpp
  llvm::ArrayRef<Attribute> parseAttributes();
  std::optional<Attribute> parseAttribute();
  void parseAnnotations(Annotations &annotations);
  RegisterBinding parseRegister();
  void parsePackOffset(Annotations &annotations);
  uint8_t parsePayloadStages();

  // declarations.cpp
  void parseDeclarationsUntil(tok::TokenKind end);
  void parseGlobalDeclaration();
  void parseNamespace();
  void parseConstantBlock(llvm::ArrayRef<Attribute> attributes);
  void parseUsing();
  void parseStaticAssert();
  void parseAlias(const Specifiers &specifiers, const Declarator &declarator);
  /// Variables, typedefs, fields or a function. Code that must run here is added to `statements`.
  void parseDeclaration(llvm::ArrayRef<Attribute> attributes, llvm::SmallVectorImpl<Stmt *> *statements);
  Variable *parseVariable(const Specifiers &specifiers, const Declarator &declarator,
                          llvm::SmallVectorImpl<Stmt *> *statements);
  void parseVariableInitializer(const Specifiers &specifiers, Variable &variable);
  Stmt *initializeOnce(Variable &variable);
  Expr *parseInitializer();

  // records.cpp
  const Type *parseStruct(llvm::ArrayRef<Attribute> attributes);
  void parseStructDefinition(Record &record);
  void parseBases(Record &record);
  void parseField(const Specifiers &specifiers, const Declarator &declarator);
  void addBitField(Record &record, const Declarator &declarator, Expr *width);
  const Type *parseEnum();

  // functions.cpp
  void parseFunction(const Specifiers &specifiers, const Declarator &declarator);
  Function *parseSignature(const Specifiers &specifiers, const Declarator &declarator);
  void parseParameter(Function &function);
  void checkOperator(const Function &function);
  void checkDefaultArguments(const Function &function);
  Function *mergeWithEarlier(Function *function, Scope *where);
  void parseBody(Function &function);
  void requireBody(Function &function, Location use) override;

  // templates.cpp
  void parseTemplate();
  bool parseTemplateParameters(Template &pattern);
  void classifyTemplate(Template &pattern);
  void declareTemplate(Template &pattern);
  void refuseRepeated(const Template &pattern, const void *owner);
  std::optional<TemplateArguments> specializedArguments(const Template &primary, const Template &special, Scope *scope,
                                                        Location use);
  const Type *parseTemplateName();
  void completeTemplate(Template &forward, const Template &definition);
  void parseFunctionSpecialization();
  void findOutsideDefinition(Function &function);
  Function *instantiateFunction(Template &pattern, Scope *scope, const TemplateArguments &arguments);
  TemplateArguments parseTemplateArguments();
  /// The scope in which the parameters name `arguments`, which gain their defaults. Null if they do not fit.
  Scope *bindArguments(const Template &pattern, llvm::MutableArrayRef<std::optional<TemplateArgument>> given,
                       TemplateArguments &arguments, Location use);
  Decl *addInstance(Template &pattern, const TemplateArguments &arguments, Decl *instance);
  Decl *instantiate(Template &pattern, const TemplateArguments &given, Location use);
  std::pair<Template *, Scope *> chooseSpecialization(Template &primary, Scope *scope,
                                                      const TemplateArguments &arguments, Location use);
  Function *deduce(Template &pattern, llvm::ArrayRef<TemplateArgument> given,
                   llvm::ArrayRef<Expr *> arguments) override;

  // deduction.cpp
  class Deduction;
  bool deduceFromCall(Template &pattern, llvm::ArrayRef<Expr *> arguments,
                      llvm::MutableArrayRef<std::optional<TemplateArgument>> deduced);
  bool deduceFromPattern(Template &pattern, const TemplateArguments &arguments,
                         llvm::MutableArrayRef<std::optional<TemplateArgument>> deduced);

  // statements.cpp
  Stmt *makeStatement(StmtKind kind, Location location, Expr *expr = nullptr, llvm::ArrayRef<Stmt *> children = {});
  Stmt *parseBlock(bool opensScope = true);
  void parseStatement(llvm::SmallVectorImpl<Stmt *> &statements);
  Stmt *parseControl(llvm::ArrayRef<Attribute> attributes, llvm::SmallVectorImpl<Stmt *> &statements);
  /// With `sharesScope`, it may not declare a name again that the statement's head has declared.
  Stmt *parseSubstatement(bool sharesScope = true);
  Expr *parseCondition(llvm::SmallVectorImpl<Stmt *> &before);
  Stmt *parseIf(llvm::ArrayRef<Attribute> attributes);
  Stmt *parseLoop(llvm::ArrayRef<Attribute> attributes, llvm::SmallVectorImpl<Stmt *> &outer);

  Stmt *parseReturn();
  EffectsMark markEffects() const;
  uint64_t guessTrips(const Stmt *first, const Expr *test);
  Hint hintOf(llvm::ArrayRef<Attribute> attributes, AttributeSite site);

  // switches.cpp
  struct SwitchBody;
  Stmt *parseSwitch(llvm::ArrayRef<Attribute> attributes);
  void parseCases(SwitchBody &body);
  void parseCase(SwitchBody &body);
  bool holdsCase(unsigned open) const;

  // expressions.cpp
  Expr *parseExpression();
  Expr *parseAssignment();
  Expr *parseBinary(unsigned minimumPrecedence);
  Expr *parseUnary();
  Expr *parseSizeof();
  Expr *parsePostfix(Expr *expr);
  Expr *parseMember(Expr *object);
  Expr *parsePrimary();
  Expr *parseNamedExpression();
  llvm::SmallVector<Expr *, 8> parseArguments();

  // literals.cpp
  Expr *parseNumber();
  Expr *parseReal(Location location, llvm::StringRef text);
  Expr *parseInteger(Location location, llvm::StringRef text);
  Expr *parseCharacter();
  Expr *parseString();

  std::optional<int64_t> evaluate(const Expr &expr) override { return evaluator_(expr); }
  Record *currentRecord() const { return symbols_.depth == 0 ? symbols_.scope->record : nullptr; }

  TranslationUnit &unit_;
  Types &types_;
  Source &source_;
  Diagnostics &diagnostics_;
  const Options &options_;
  ConstantEvaluator evaluator_;
  Symbols symbols_;
  Checker check_;

  Tokens tokens_;
  unsigned position_ = 0;
  bool failed_ = false;
  /// What `atType` found at a position, in a scope and frame. Nested arguments would be tried twice at each level.
  llvm::DenseMap<std::tuple<unsigned, const Scope *, unsigned>, std::pair<bool, unsigned>> knownTypes_;
  unsigned instanceCount_ = 0;
  /// `>` ends the expression.
  bool inTemplateArguments_ = false;
  unsigned nesting_ = 0;
  unsigned frames_ = 0;
  unsigned loopDepth_ = 0;
  unsigned switchDepth_ = 0;
  /// The `cbuffer` being parsed, and the block of uniforms outside any.
  ConstantBlock *block_ = nullptr;
  ConstantBlock *looseUniforms_ = nullptr;
  /// Methods of the structs being defined. Their bodies may use members that come later.
  std::vector<Function *> pendingMethods_;
  /// Explicit specialisations of function templates.
  std::vector<Function *> functionSpecializations_;
  /// Members of struct templates that are defined outside them.
  std::vector<Template *> outsideMembers_;
  /// Where the template with these tokens before its body is defined.
  std::map<std::pair<const void *, std::vector<std::pair<tok::TokenKind, Name *>>>, Location> templateHeads_;
};

bool haveSameParameters(const Function &a, const Function &b);

} // namespace dxkiln::hlsl
