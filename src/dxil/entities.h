// What a `Module` is made of, as plain data. Lists and strings point into the module's arena, and never move.
#pragma once

#include "dxil/ids.h"
#include "dxil/operations.h"

#include <llvm/ADT/ArrayRef.h>

namespace dxkiln::dxil {

enum class TypeKind : uint8_t { Void, Label, Metadata, Integer, Float, Pointer, Array, Vector, Struct, Function };

/// A type refers only to types with lower ids.
struct Type {
  TypeKind kind = TypeKind::Void;
  bool packed = false;
  /// A named struct whose members are unknown.
  bool opaque = false;
  /// Of an integer or float.
  uint32_t bits = 0;
  /// Of an array or vector.
  uint32_t count = 0;
  uint32_t addressSpace = 0;
  /// What a pointer points to, an array or vector holds, or a function returns.
  TypeId element;
  /// A struct's members, or a function's parameters.
  llvm::ArrayRef<TypeId> members;
  /// Empty unless this is a named struct.
  llvm::StringRef name;
};

/// Every module has these.
namespace types {
constexpr TypeId Void{0}, Label{1}, Metadata{2}, I1{3}, I8{4}, I16{5}, I32{6}, I64{7}, F16{8}, F32{9}, F64{10};
} // namespace types

/// LLVM's instructions. The comments give the operands.
enum class InstructionKind : uint8_t {
  // left, right
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  FAdd,
  FSub,
  FMul,
  FDiv,
  FRem,
  // value
  Trunc,
  ZExt,
  SExt,
  FPToUI,
  FPToSI,
  UIToFP,
  SIToFP,
  FPTrunc,
  FPExt,
  PtrToInt,
  IntToPtr,
  BitCast,
  AddrSpaceCast,

  ICmp,           // left, right
  FCmp,           // left, right
  Select,         // condition, if true, if false
  Phi,            // (value, block)...
  Call,           // argument...; the first of an operation is its opcode
  ExtractValue,   // aggregate, literal...
  InsertValue,    // aggregate, value, literal...
  ExtractElement, // vector, index
  InsertElement,  // vector, value, index
  ShuffleVector,  // first, second, mask
  Alloca,         // count; the type is the pointer
  GetElementPtr,  // pointer, index...
  Load,           // pointer
  Store,          // pointer, value
  AtomicRMW,      // pointer, value
  CmpXchg,        // pointer, expected, replacement; the type is {value, i1}
  Fence,

  Ret,    // nothing, or the value
  Br,     // block; or condition, block if true, block if false
  Switch, // value, default block, (constant, block)...
  Unreachable
};

constexpr bool isBinary(InstructionKind kind) { return kind <= InstructionKind::FRem; }
constexpr bool isCast(InstructionKind kind) { return !isBinary(kind) && kind <= InstructionKind::AddrSpaceCast; }
constexpr bool isTerminator(InstructionKind kind) { return kind >= InstructionKind::Ret; }

/// Numbered as in bitcode and in `llvm::CmpInst`.
enum class Predicate : uint8_t {
  False,
  OEQ,
  OGT,
  OGE,
  OLT,
  OLE,
  ONE,
  ORD,
  UNO,
  UEQ,
  UGT,
  UGE,
  ULT,
  ULE,
  UNE,
  True,
  IntEQ = 32,
  IntNE,
  IntUGT,
  IntUGE,
  IntULT,
  IntULE,
  IntSGT,
  IntSGE,
  IntSLT,
  IntSLE
};

/// Numbered as in bitcode and in `llvm::AtomicRMWInst`.
enum class RMWOp : uint8_t { Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin };
enum class Ordering : uint8_t { NotAtomic, Unordered, Monotonic, Acquire, Release, AcquireRelease, SeqCst };

namespace flag {
enum : uint16_t {
  /// Float arithmetic and comparisons without `Fast` are precise. A call is precise by `dx.precise` metadata.
  Fast = 31,
  UnsafeAlgebra = 1,
  NoNaNs = 2,
  NoInfs = 4,
  NoSignedZeros = 8,
  AllowReciprocal = 16,
  NoUnsignedWrap = 32,
  NoSignedWrap = 64,
  Exact = 128,
  InBounds = 256,
  Volatile = 512,
  Tail = 1024,
  Weak = 2048,
  SingleThread = 4096
};
} // namespace flag

struct Instruction {
  InstructionKind kind = InstructionKind::Unreachable;
  Predicate predicate = Predicate::False;
  RMWOp rmwOp = RMWOp::Xchg;
  Ordering ordering = Ordering::NotAtomic;
  uint16_t flags = 0;
  /// The operation that this calls, or `None`. `Module::append` sets it, if the operand count fits the operation.
  Opcode opcode = Opcode::None;
  TypeId type = types::Void;
  /// In bytes, of an alloca, load or store. Zero leaves it to the type.
  uint32_t alignment = 0;
  FunctionId callee;
  AttributesId attributes;
  LocationId location;
  /// Phis are completed by writing here.
  llvm::MutableArrayRef<Value> operands;

  /// Of an operation: its operands as `Operation` counts them, without the opcode.
  llvm::ArrayRef<Value> arguments() const { return operands.drop_front(); }
  Value argument(unsigned position) const { return operands[position + 1]; }
};

/// `Zero` is for pointers and aggregates. A scalar zero is an `Integer` or `Float`.
enum class ConstantKind : uint8_t { Undef, Zero, Integer, Float, Aggregate, Expression };

/// A constant refers only to globals, functions and constants with lower ids.
struct Constant {
  ConstantKind kind = ConstantKind::Undef;
  /// Of an expression: a cast, `GetElementPtr`, binary operator, comparison or `Select`.
  InstructionKind expression = InstructionKind::Unreachable;
  Predicate predicate = Predicate::False;
  uint16_t flags = 0;
  TypeId type;
  /// An integer, zero-extended, or the bit pattern of a float.
  uint64_t bits = 0;
  /// An aggregate's elements, or an expression's operands.
  llvm::ArrayRef<Value> operands;
};

/// Numbered as in bitcode.
enum class Linkage : uint8_t {
  External = 0,
  Appending = 2,
  Internal = 3,
  ExternalWeak = 7,
  Common = 8,
  Private = 9,
  AvailableExternally = 12,
  WeakAny = 16,
  WeakODR = 17,
  LinkOnceAny = 18,
  LinkOnceODR = 19
};

struct Global {
  llvm::StringRef name;
  TypeId valueType;
  uint32_t addressSpace = 0;
  /// None for a declaration. DXC gives group-shared variables none and external linkage.
  Value initializer;
  Linkage linkage = Linkage::External;
  bool isConstant = false;
  bool unnamedAddress = false;
  uint32_t alignment = 0;
  /// The pointer to `valueType`. `Module::addGlobal` sets it.
  TypeId type;
};

/// Numbered as in bitcode. Other numbers up to 45 may be read.
enum class AttributeKind : uint8_t {
  String = 0,
  Alignment = 1,
  AlwaysInline = 2,
  NoAlias = 9,
  NoCapture = 11,
  NoDuplicate = 12,
  NoInline = 14,
  NoReturn = 17,
  NoUnwind = 18,
  ReadNone = 20,
  ReadOnly = 21,
  SignExtend = 24,
  StructReturn = 29,
  ZeroExtend = 34,
  Dereferenceable = 41,
  Convergent = 43,
  ArgumentMemoryOnly = 45
};

struct Attribute {
  static constexpr uint32_t OnFunction = ~0U;

  AttributeKind kind = AttributeKind::String;
  /// `OnFunction`, 0 for the result, or a parameter counted from 1.
  uint32_t position = OnFunction;
  /// An alignment or a number of bytes, for the kinds that take one.
  uint64_t number = 0;
  llvm::StringRef key;
  llvm::StringRef text;

  bool operator==(const Attribute &) const = default;
};

/// Sorted by position.
struct AttributeList {
  llvm::ArrayRef<Attribute> attributes;
};

struct Function {
  llvm::StringRef name;
  TypeId type;
  TypeId pointerType;
  Linkage linkage = Linkage::External;
  AttributesId attributes;
  uint32_t alignment = 0;
  bool unnamedAddress = false;
  /// Whether the name starts with "dx.op.".
  bool isOperation = false;
  /// All three are empty for a declaration. The first block is the entry.
  IdRange<Argument> arguments;
  IdRange<Block> blocks;
  IdRange<Instruction> instructions;

  bool isDeclaration() const { return blocks.empty(); }
};

struct Argument {
  TypeId type;
};

/// The last instruction, and no other, is a terminator.
struct Block {
  IdRange<Instruction> instructions;
};

/// `Debug` is a node of debug information, whose numeric fields are operands of the kind `Number`.
enum class MetadataKind : uint8_t { String, Value, Tuple, Debug, Number };

/// Nodes may form cycles.
struct Metadata {
  MetadataKind kind = MetadataKind::Tuple;
  bool distinct = false;
  /// The bitcode record code of a `Debug` node.
  uint8_t debugCode = 0;
  Value value;
  uint64_t number = 0;
  llvm::StringRef string;
  /// A false id is `null`.
  llvm::MutableArrayRef<MetadataId> operands;
};

struct NamedMetadata {
  llvm::StringRef name;
  llvm::ArrayRef<MetadataId> nodes;
};

struct Attachment {
  InstructionId instruction;
  /// Such as "dx.precise", "dx.nonuniform" or "dx.controlflow.hints".
  llvm::StringRef kind;
  MetadataId node;
};

/// A place in the source, for diagnostics. It reaches the bitcode only if it has a scope.
struct Location {
  llvm::StringRef file;
  uint32_t line = 0;
  uint32_t column = 0;
  MetadataId scope;
  MetadataId inlinedAt;
};

} // namespace dxkiln::dxil
