// How to recognise the calls that the back end's dialect adds to LLVM IR: `dx.op.*` operations and markers.
#pragma once

#include "dxil/operations.h"

#include <llvm/IR/Instructions.h>

namespace dxkiln::ir {

/// A handle is a pointer in this address space, so that LLVM moves it through phis, selects and memory like any
/// scalar. It becomes `%dx.types.Handle` in `dxil::Module`.
constexpr unsigned HandleAddressSpace = 7;

constexpr llvm::StringLiteral OperationPrefix = "dx.op.";
constexpr llvm::StringLiteral MarkerPrefix = "dxkiln.";
/// Metadata on a call that must not be fused or approximated.
constexpr llvm::StringLiteral PreciseMetadata = "dx.precise";
/// Metadata on a branch: `[branch]`, `[flatten]` and their kin.
constexpr llvm::StringLiteral HintMetadata = "dx.controlflow.hints";

/// Calls of `dxkiln.*` functions. None reaches the DXIL. The comments give the operands.
enum class Marker : uint8_t {
  BoundHandle, // resource, index, non-uniform
  HeapHandle,  // the two words of its properties, index, non-uniform
  NonUniform,  // value
  Precise,     // value
  OpaqueTrue,
  /// The last two are for LLVM's `target("dx.*")` handles: a pointer into one, and one as a handle of this dialect.
  ResourcePointer, // handle, index
  CastHandle,      // handle
  None
};

llvm::StringRef markerName(Marker marker);
/// `None` unless `value` is a call of a marker.
Marker markerOf(const llvm::Value *value);
/// `None` unless `value` is a call of an operation.
dxil::Opcode opcodeOf(const llvm::Value *value);

/// An operand of an operation, counted as its table counts: without the opcode.
inline llvm::Value *argument(const llvm::CallInst &call, unsigned position) { return call.getArgOperand(position + 1); }
llvm::SmallVector<llvm::Value *, 16> arguments(const llvm::CallInst &call);
/// Null for an operation without overloads.
llvm::Type *overloadOf(const llvm::CallInst &call);
/// The letter of a scalar type, or `Void` if DXIL has no such scalar.
dxil::OperandType scalarKind(const llvm::Type *type);

inline bool isHandle(const llvm::Type *type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == HandleAddressSpace;
}

bool hasHint(const llvm::Instruction &branch, dxil::ControlFlowHint hint);

/// Whether algebra that is only true of real numbers may be applied to it.
bool isFast(const llvm::Instruction &instruction);
void makePrecise(llvm::Instruction &instruction);

} // namespace dxkiln::ir
