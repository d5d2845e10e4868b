// The checked syntax tree. Every expression has its type, and every conversion is explicit.
// Templates leave no trace here: each instance is parsed again from the template's tokens.
#pragma once

#include "hlsl/ast/types.h"
#include "hlsl/source/token.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVector.h>

#include <deque>
#include <map>

namespace dxkiln::hlsl {

struct AttributeInfo;
struct Expr;
struct Stmt;
struct Function;
struct Template;

enum class DeclKind : uint8_t { Variable, Field, Function, TypeName, Namespace, Template, BuiltinTemplate };

struct Decl {
  DeclKind kind;
  Name *name = nullptr;
  Location location;
  /// The earlier function or function template of this name in this scope.
  Decl *overload = nullptr;

  template <typename T> T *as() { return kind == T::Kind ? static_cast<T *>(this) : nullptr; }
};

template <DeclKind K> struct DeclOf : Decl {
  static constexpr DeclKind Kind = K;
  DeclOf() : Decl{K} {}
};

/// A namespace, the members of a struct or enumeration, or the parameters of a template's instance.
struct Scope {
  Scope *parent = nullptr;
  Name *name = nullptr;
  Record *record = nullptr;
  bool holdsArguments = false;
  llvm::SmallDenseMap<Name *, Decl *, 8> members;
  /// Namespaces that `using namespace` has opened here.
  llvm::SmallVector<Scope *, 0> opened;
};

/// `outer::inner::name`.
std::string qualify(const Scope *scope, llvm::StringRef name);

/// A type's name in quotes, for messages.
inline std::string quote(const Type *type) { return "'" + describe(type) + "'"; }
inline std::string quote(const Name *name) { return name ? "'" + name->text.str() + "'" : "the unnamed declaration"; }

/// One that the language knows, with arguments of the kinds that it takes. Integers are literals.
struct Attribute {
  Name *name = nullptr;
  Location location;
  const AttributeInfo *info = nullptr;
  llvm::MutableArrayRef<Expr *> arguments;
};

/// The last of this name, as the table of attributes spells it.
const Attribute *findAttribute(llvm::ArrayRef<Attribute> attributes, llvm::StringRef name);

struct RegisterBinding {
  Location location;
  /// `t`, `u`, `b`, `s` or `c`. Zero where only the space is given.
  char letter = 0;
  /// As in `register(ps, t0)`.
  bool isForProfile = false;
  unsigned number = 0;
  std::optional<unsigned> space;
};

enum InterpolationWord : uint8_t { Linear = 1, Centroid = 2, NoInterpolation = 4, NoPerspective = 8, PerSample = 16 };
enum class MeshRole : uint8_t { None, Indices, Vertices, Primitives, Payload };

/// What a declaration says of its place in the shader's interface.
struct Annotations {
  Name *semantic = nullptr;
  Location semanticLocation;
  llvm::ArrayRef<RegisterBinding> registers;
  llvm::ArrayRef<Attribute> attributes;
  /// In bytes.
  std::optional<unsigned> packOffset;
  uint8_t interpolation = 0;
  bool precise = false;
  bool isUniform = false;
  dxil::InputPrimitive primitive = dxil::InputPrimitive::Undefined;
  MeshRole meshRole = MeshRole::None;
  /// Ray payload fields: a bit for each of caller, closesthit, miss and anyhit.
  uint8_t readStages = 0;
  uint8_t writeStages = 0;
  bool hasPayloadAccess = false;
};

/// A `cbuffer` or `tbuffer` block, or the one that gathers loose uniforms.
struct ConstantBlock {
  llvm::StringRef name;
  Location location;
  bool isTextureBuffer = false;
  /// The id of the first variable declared after its start, which orders it among the resources.
  unsigned firstVariable = 0;
  const Scope *scope = nullptr;
  Annotations annotations;
};

enum class Storage : uint8_t { Local, Parameter, Static, GroupShared, Uniform };

struct Variable : DeclOf<DeclKind::Variable> {
  const Type *type = nullptr;
  Expr *initializer = nullptr;
  Storage storage = Storage::Local;
  bool isConst = false;
  /// Its value is known at compile time.
  bool isConstant = false;
  bool isIn = true;
  bool isOut = false;
  /// A groupshared global, or a parameter that stands for one.
  bool isGroupShared = false;
  /// It is assigned after its declaration.
  bool isWritten = false;
  /// A vector or matrix in it is indexed by a value that is not a constant.
  bool hasDynamicComponent = false;
  /// An atomic operation or `DispatchMesh` needs the variable itself, not a copy.
  bool isAtomicTarget = false;
  bool isMeshPayload = false;
  /// It is declared `static`, so other libraries do not see it.
  bool isInternal = false;
  /// Position among all variables, in order of declaration.
  unsigned id = 0;
  Scope *scope = nullptr;
  ConstantBlock *block = nullptr;
  Annotations annotations;

  bool isGlobal() const { return storage >= Storage::Static; }
};

struct Field : DeclOf<DeclKind::Field> {
  const Type *type = nullptr;
  Record *owner = nullptr;
  bool isBase = false;
  bool isConst = false;
  /// A bit field lies in a member without a name, `word`.
  const Field *word = nullptr;
  uint8_t bitOffset = 0;
  uint8_t bitWidth = 0;
  /// Position in `Record::members`, and the scalars and leaves of the members before it.
  unsigned index = 0;
  unsigned firstScalar = 0;
  unsigned firstLeaf = 0;
  Annotations annotations;

  bool isWord() const { return !name && !isBase; }
};

/// A template's argument: a type, or a value of that type.
struct TemplateArgument {
  const Type *type = nullptr;
  std::optional<int64_t> value;
  auto operator<=>(const TemplateArgument &) const = default;
};
using TemplateArguments = llvm::SmallVector<TemplateArgument, 3>;

/// As C++ prints them, brackets included. Reflection shows these names.
std::string spellArguments(llvm::ArrayRef<TemplateArgument> arguments);
std::string spellType(const Type *type);

/// A struct, class, interface or enumeration.
struct Record {
  Name *name = nullptr;
  Location location;
  std::string qualifiedName;
  Type type;
  Scope scope;
  /// What takes storage: bases, plain fields and the words that hold bit fields.
  llvm::SmallVector<Field *, 4> members;
  llvm::SmallVector<Field *, 0> bitFields;
  /// Those of the members that are base structs, or structs without a name.
  llvm::SmallVector<Field *, 0> bases;
  llvm::ArrayRef<Attribute> attributes;
  bool isComplete = false;
  bool isClass = false;
  bool isInterface = false;
  bool isScopedEnum = false;
  /// It names no type and has no negative value, so reflection shows it as unsigned.
  bool isStoredUnsigned = false;

  unsigned depth = 1;
  const Template *origin = nullptr;
  TemplateArguments arguments;
};

inline bool isScopedEnum(const Type *type) { return type->isEnum() && type->record->isScopedEnum; }

/// Direct3D 9 kept a texture and its sampler in one register, so either may be given the other's letter.
inline bool sharesRegisters(const Type *type) {
  return type->isResource() && !type->object->isWritable() && (type->object->isTexture() || type->object->isSampler());
}

/// The member that holds a leaf.
const Field &memberAt(const Record &record, unsigned leaf);

/// Leaves of a variable that a piece of code may assign.
struct Write {
  Variable *variable;
  unsigned firstLeaf;
  unsigned leafCount;
};

/// What a function's body or a global's initialiser does, in source order.
struct Effects {
  llvm::SmallVector<Write, 0> writes;
  llvm::SmallVector<Function *, 0> calls;
  llvm::SmallVector<Variable *, 0> globals;
  /// About how many instructions it takes, with its callees.
  uint64_t weight = 0;
  /// How many operands must become constants by unrolling, such as a sample's offset.
  unsigned pendingConstants = 0;
  /// How many of a thread's own arrays and vectors it indexes with variables, which unrolling may make constants.
  unsigned privateIndices = 0;
};

struct Function : DeclOf<DeclKind::Function> {
  const Type *result = nullptr;
  llvm::SmallVector<Variable *, 4> parameters;
  /// The object of a method that is not static.
  Variable *self = nullptr;
  Scope *scope = nullptr;
  Stmt *body = nullptr;
  /// The token at which a body starts that is parsed only when it is needed, or 0.
  unsigned deferredBody = 0;
  bool isStatic = false;
  bool isInline = false;
  bool isExported = false;

  bool hasConstResult = false;
  /// It only repeats an earlier declaration.
  bool isSuperseded = false;
  unsigned returnCount = 0;
  const Template *origin = nullptr;
  TemplateArguments arguments;
  /// The function's attributes, and the semantic of its result.
  Annotations annotations;
  Effects effects;
};

inline bool isInstance(const Function &function) {
  return function.origin || (function.scope->record && function.scope->record->origin);
}

struct TypeName : DeclOf<DeclKind::TypeName> {
  const Type *type = nullptr;
  bool isConst = false;
};

struct Namespace : DeclOf<DeclKind::Namespace> {
  Scope *scope = nullptr;
};

/// `vector`, `matrix`, or an object type.
struct BuiltinTemplate : DeclOf<DeclKind::BuiltinTemplate> {
  TypeKind makes = TypeKind::Object;
  const ObjectInfo *object = nullptr;
};

struct TemplateParameter {
  Name *name = nullptr;
  /// The tokens at which a value parameter's type and the default argument start, or 0.
  unsigned typeAt = 0;
  unsigned defaultAt = 0;
  bool isTemplate = false;
};

struct Template : DeclOf<DeclKind::Template> {
  enum class Makes : uint8_t { Struct, Function, Alias, Variable } makes = Makes::Struct;
  llvm::SmallVector<TemplateParameter, 2> parameters;
  Scope *scope = nullptr;
  /// Tokens: the word `template`, the start of the declaration, the `(` of a function's parameters, and a
  /// specialisation's `<`.
  unsigned headAt = 0;
  unsigned declarationAt = 0;
  unsigned parametersAt = 0;
  unsigned patternAt = 0;
  bool isDefined = false;
  /// It defines a member outside its struct.
  bool isQualified = false;
  /// What stands for it as the argument of another template.
  const Type *asArgument = nullptr;
  /// How many tokens of its parameter types or pattern are fixed. The template with the most is preferred.
  unsigned specificity = 0;
  llvm::SmallVector<Template *, 0> partialSpecializations;
  /// Those without parameters wait in the list until an instance is needed, and then go by their arguments.
  llvm::SmallVector<Template *, 0> newSpecializations;
  std::map<TemplateArguments, Template *> specializations;
  /// Null where substitution failed.
  llvm::MapVector<TemplateArguments, Decl *, std::map<TemplateArguments, unsigned>> instances;
};

enum class Operator : uint8_t {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
  LogicalAnd,
  LogicalOr,
  Plus,
  Negate,
  BitNot,
  LogicalNot
};
llvm::StringRef spellingOf(Operator op);
inline bool isBitwise(Operator op) { return op >= Operator::BitAnd && op <= Operator::BitXor; }
inline bool isShift(Operator op) { return op == Operator::ShiftLeft || op == Operator::ShiftRight; }
inline bool isComparison(Operator op) { return op >= Operator::Less && op <= Operator::NotEqual; }
inline bool isLogical(Operator op) { return op == Operator::LogicalAnd || op == Operator::LogicalOr; }

enum class ExprKind : uint8_t {
  Error,
  Literal,
  String,
  Variable,
  Member,
  /// Components of a vector, or elements of a matrix counted row by row.
  Swizzle,
  /// Of an array, patch, vector or matrix.
  Index,
  /// A resource, a coordinate, and perhaps a mip level or sample.
  ResourceElement,
  /// `texture.mips` or `texture.sample`, alone or with its first index: half of a `ResourceElement`.
  ResourcePlane,
  /// What a `ConstantBuffer<T>` holds.
  Contents,
  DescriptorHeap,
  /// The operand is the index. It gets a resource's type when it is converted to one.
  HeapElement,
  Unary,
  Binary,
  /// `&&` or `||` that may skip its right operand.
  ShortCircuit,
  /// With an operator, the right operand has the type in which the operation is done.
  Assign,
  /// As `Assign`, but its value is the old one.
  PostAssign,
  /// Evaluates one arm.
  Conditional,
  /// Evaluates both arms, and chooses each component.
  Select,
  Comma,
  Convert,
  /// Takes the scalars of all its operands, in order.
  Construct,
  /// Braces that have not met their type yet.
  InitializerList,
  /// A method's object is the first operand.
  Call,
  /// An optional argument that is absent is null.
  IntrinsicCall,
  /// An intrinsic's argument that is a place to write, not a value.
  Destination,
};

struct Expr {
  ExprKind kind = ExprKind::Error;
  Operator op = Operator::None;
  bool isAssignable : 1 = false;
  bool isConstant : 1 = false;
  /// It has no side effect and reads no resource, so it may be evaluated when it is not needed.
  bool isCheap : 1 = false;
  /// A vector, matrix, array or struct has a part in its value, so it cannot be a length or a case's value.
  bool readsAggregate : 1 = false;
  bool isParenthesized : 1 = false;
  /// Levels of operands below it, saturating.
  uint16_t depth = 0;
  Location location;
  const Type *type = nullptr;
  llvm::MutableArrayRef<Expr *> operands;
  union {
    int64_t integer = 0;
    double real;
    const Name *text;
    Variable *variable;
    const Field *field;
    Function *function;
    const Intrinsic *intrinsic;
    uint8_t components[4];
  };

  bool isError() const { return type->isError(); }
};

enum class StmtKind : uint8_t {
  Block,
  Expression,
  Declaration,
  If,
  Loop,
  Switch,
  /// `default` has no value.
  Case,
  Break,
  Continue,
  Return,
  Discard,
};

enum class Hint : uint8_t { None, Branch, Flatten, Unroll, Loop };

/// How much of a function's `Effects` had been recorded at some point.
struct EffectsMark {
  unsigned writes = 0;
  unsigned calls = 0;
  unsigned pendingConstants = 0;
  unsigned privateIndices = 0;
  uint64_t weight = 0;
};

struct Loop {
  Expr *step = nullptr;
  bool testsFirst = true;
  /// The argument of `[unroll(n)]`.
  unsigned unrollLimit = 0;
  /// At the condition, the body and the end. The step lies between the first two.
  EffectsMark start, body, end;
};

struct Stmt {
  StmtKind kind = StmtKind::Block;
  Hint hint = Hint::None;
  Location location;
  /// The value, or the condition.
  Expr *expr = nullptr;
  /// The statements of a block or switch, the arms of an `if`, or a loop's body.
  llvm::ArrayRef<Stmt *> children;
  union {
    Variable *variable = nullptr;
    const Loop *loop;
    int64_t caseValue;
  };
};

/// Owns everything that was parsed.
struct TranslationUnit {
  llvm::BumpPtrAllocator arena;
  Types types{arena};
  std::deque<Scope> scopes;
  std::deque<Record> records;
  std::deque<Function> functions;
  std::deque<Template> templates;
  Scope global;
  /// Uniforms, statics and groupshared variables, in order of declaration.
  std::vector<Variable *> globals;
  std::vector<ConstantBlock *> blocks;
  llvm::DenseMap<const Variable *, Effects> initializerEffects;
  unsigned variableCount = 0;

  /// For nodes that need no destructor.
  template <typename T> T *make() {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (arena) T();
  }
  template <typename T> llvm::MutableArrayRef<T> copy(llvm::ArrayRef<T> items) { return items.copy(arena); }
};

} // namespace dxkiln::hlsl
