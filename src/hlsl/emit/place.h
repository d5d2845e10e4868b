// Where a value lives. A place is narrowed by members, indices and swizzles, and nothing is loaded until it is read.
#pragma once

#include "hlsl/emit/arithmetic.h"

namespace dxkiln::hlsl {

/// The storage of one leaf of a variable. A leaf under no array is a slot of SSA values. One under arrays is a flat
/// array of scalars, so an array of structs becomes a struct of arrays.
struct Leaf {
  llvm::Value *memory = nullptr;
  llvm::Type *memoryType = nullptr;
  unsigned slot = 0;
  /// The components of a vector share one array when they must be addressed by a variable index.
  uint16_t stride = 1;
  uint16_t offset = 0;
};

/// A value that never changes. Its arrays are copied to memory, where it was made, only if a variable indexes them.
struct Temporary {
  const Type *type;
  ValuesRef values;
  llvm::BasicBlock *block;
  llvm::Instruction *after;
  Leaf *leaves = nullptr;
};

/// The same for an entry point's input or output.
struct SignatureLeaf {
  dxil::Opcode opcode = dxil::Opcode::None;
  unsigned element = 0;
  uint8_t row = 0;
  uint8_t rowsPerItem = 1;
  uint8_t column = 0;
  /// Each render target is an element of its own: those after an array's first start here.
  unsigned laterTargets = 0;
};

/// The indices that lead from a pointer to a place, last first.
struct PointerPath {
  llvm::Value *index;
  const PointerPath *outer;
};

/// Some components of a vector or matrix: `fixed[i] + variable * stride`, with `variable` below `choices`.
struct Selection {
  const Type *whole = nullptr;
  uint16_t fixed[4] = {};
  uint16_t stride = 0;
  uint16_t choices = 1;
  llvm::Value *variable = nullptr;
};

struct Place {
  enum class Kind : uint8_t {
    Temporary,
    Variable,
    /// A global of a constant buffer, with any resources in it, or the contents of a `ConstantBuffer<T>`.
    Uniform,
    /// In a structured or byte address buffer.
    Buffer,
    /// An element of a texture or typed buffer.
    Texel,
    Signature,
    /// In memory that keeps its struct type: payloads, hit attributes and the arguments of a library's functions.
    Pointer,
  };
  Kind kind = Kind::Temporary;
  bool isPrecise = false;
  /// The next index picks a vertex, control point or primitive.
  bool awaitsVertex = false;
  const Type *type = nullptr;

  /// The first leaf, and the element of each leaf's flat array. A null index is zero.
  unsigned leaf = 0;
  llvm::Value *index = nullptr;
  /// Scalars from the start of a temporary, if `index` is constant, or bytes from the start of a buffer's element.
  uint64_t offset = 0;
  /// Registers of a constant buffer, or bytes of any other, to add to `offset`.
  llvm::Value *variableOffset = nullptr;

  union {
    Temporary *temporary = nullptr;
    const Leaf *leaves;
    const Variable *uniform;
    const SignatureLeaf *signature;
    llvm::Type *pointee;
  };
  /// A resource's handle and type, or a pointer.
  llvm::Value *base = nullptr;
  const Type *resource = nullptr;
  const PointerPath *path = nullptr;
  /// A texel's coordinates, a structured buffer's element, or a vertex.
  llvm::Value *coordinates[3] = {};
  /// A mip level or sample.
  llvm::Value *plane = nullptr;

  Selection selection;
  const Field *bits = nullptr;

  /// The type before any components were selected.
  const Type *whole() const { return selection.whole ? selection.whole : bits ? bits->word->type : type; }
  unsigned component(unsigned at) const { return selection.whole ? selection.fixed[at] : at; }
};

} // namespace dxkiln::hlsl
