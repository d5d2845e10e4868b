// Follows the values of variables while code is emitted, and leaves them in the IR as debug records. Those are not
// instructions and keep nothing alive, so they cannot change the code.
#pragma once

#include "hlsl/emit/debug_types.h"
#include "hlsl/emit/place.h"
#include "hlsl/emit/slots.h"

#include <llvm/IR/ValueHandle.h>

namespace dxkiln::hlsl {

class DebugVariables {
public:
  DebugVariables(DebugTypes &types, llvm::IRBuilderBase &builder, Slots &slots, const std::vector<Place *> &bindings)
      : types_(types), builder_(builder), slots_(slots), bindings_(bindings) {}

  /// Notes the value that a bound variable has here, and follows it for as long as that binding lasts.
  void follow(const Variable &variable, llvm::DILocalVariable *node, llvm::DILocation *declared);
  /// Notes the slots that have been assigned since the last call.
  void noteAssignments();
  /// Puts all notes into the code, which must be complete.
  void finish();

private:
  struct Piece {
    llvm::DILocalVariable *variable;
    llvm::DIExpression *expression;
    llvm::DILocation *declared;
  };
  /// A slot may belong to several variables: an `inout` parameter shares its argument's.
  struct Owner {
    Piece piece;
    unsigned id;
    const Place *binding;
  };
  /// The emitter may yet replace the value, or throw the block away.
  struct Note {
    Piece piece;
    llvm::WeakTrackingVH value;
    llvm::WeakVH block;
    /// Null at the start of the block.
    llvm::WeakVH after;
  };

  void note(const Piece &piece, llvm::Value *value);
  void followLeaf(const Leaf &leaf, const Type *numeric, ir::ArrayLayout layout, Owner owner);

  DebugTypes &types_;
  llvm::IRBuilderBase &builder_;
  Slots &slots_;
  const std::vector<Place *> &bindings_;
  llvm::DenseMap<unsigned, llvm::SmallVector<Owner, 1>> owners_;
  std::deque<Note> notes_;
};

} // namespace dxkiln::hlsl
