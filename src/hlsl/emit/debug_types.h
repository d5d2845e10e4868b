// HLSL's types as debuggers expect them from DXC: laid out as in C, with vectors and matrices as classes.
#pragma once

#include "hlsl/ast/ast.h"
#include "ir/array_layout.h"

#include <llvm/IR/DIBuilder.h>

namespace dxkiln::hlsl {

class DebugTypes {
public:
  explicit DebugTypes(llvm::DIBuilder &nodes, llvm::LLVMContext &context) : nodes_(nodes), context_(context) {}

  /// Null for `void`.
  llvm::DIType *describe(const Type *type) { return layOut(type).node; }

  /// Calls `visit` with each number of a value: its position among the scalars, its first bit and its size.
  using ScalarVisitor = llvm::function_ref<void(unsigned scalar, uint64_t firstBit, uint64_t bits)>;
  void visitScalars(const Type *type, ScalarVisitor visit, unsigned first = 0, uint64_t firstBit = 0);

  /// Calls `visit` with each scalar, vector or matrix among the leaves: its first leaf, and the arrays that it is in.
  using LeafVisitor = llvm::function_ref<void(unsigned leaf, const Type *numeric, const ir::ArrayLayout &layout)>;
  void visitLeaves(const Type *type, LeafVisitor visit, unsigned first = 0, ir::ArrayLayout layout = {});

  /// From one scalar to the next. A minimum precision type fills only half of that.
  static uint64_t strideOf(Scalar scalar) { return uint64_t(infoOf(scalar).bytes) * 8; }

private:
  struct Layout {
    llvm::DIType *node = nullptr;
    uint64_t bits = 0;
    uint32_t alignment = 8;
    llvm::SmallVector<uint64_t, 4> memberBits;
  };

  const Layout &layOut(const Type *type);
  llvm::DIType *describe(Scalar scalar);
  Layout layOutNumeric(const Type *type);
  Layout layOutArray(const Type *type);
  Layout layOutStruct(const Type *type);
  llvm::DIType *member(llvm::StringRef name, llvm::DIType *type, uint64_t firstBit, uint64_t bits);
  llvm::DIType *composite(unsigned tag, llvm::StringRef name, const Layout &layout,
                          llvm::ArrayRef<llvm::Metadata *> members, llvm::ArrayRef<llvm::Metadata *> parameters = {});

  llvm::DIBuilder &nodes_;
  llvm::LLVMContext &context_;
  /// References to its entries last.
  std::map<const Type *, Layout> layouts_;
};

} // namespace dxkiln::hlsl
