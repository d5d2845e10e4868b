// Copies function bodies from one module to another, with the constants and metadata that they use.
#pragma once

#include "dxil/type_copier.h"

namespace dxkiln::dxil {

class CodeCopier {
public:
  CodeCopier(const Module &from, Module &to) : types(from, to), from_(from), to_(to) {}

  /// Says what stands for a global or function. Each that a body uses must be known before that is copied.
  void map(Value symbol, Value copy) { values_[symbol.bits()] = copy; }
  Value mapped(Value symbol) const { return values_.lookup(symbol.bits()); }

  AttributesId copy(AttributesId list) { return to_.attributeList(from_.attributes(list)); }
  Value copy(Value value);
  /// Debug nodes, and symbols that are not mapped, become `null`.
  MetadataId copy(MetadataId root);
  /// Leaves out the calls that describe variables.
  void copyBody(FunctionId original, FunctionId target);

  TypeCopier types;

private:
  Value copyConstant(const Constant &constant);
  MetadataId copyLeaf(MetadataId id);
  MetadataId lineOf(uint64_t line, uint64_t column, MetadataId scope, MetadataId inlinedAt, unsigned depth = 0);

  const Module &from_;
  Module &to_;
  llvm::DenseMap<uint32_t, Value> values_;
  llvm::DenseMap<uint32_t, MetadataId> nodes_;
  /// By the `DILocation` of a call.
  llvm::DenseMap<uint32_t, MetadataId> calls_;
};

/// A call of `llvm.dbg.value` or `llvm.dbg.declare`.
inline bool describesVariable(const Module &module, const Instruction &instruction) {
  return instruction.callee && instruction.type == types::Void &&
         module[instruction.callee].name.starts_with("llvm.dbg.");
}

} // namespace dxkiln::dxil
