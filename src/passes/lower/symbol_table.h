// Translates what is global in an LLVM module into a `dxil::Module`, each thing on its first use.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

class SymbolTable {
public:
  SymbolTable(Compilation &compilation, dxil::Module &out) : compilation_(compilation), out_(out) {}

  /// False for a type that DXIL lacks. A pointer has no type by itself.
  dxil::TypeId type(llvm::Type *type);
  /// A number, aggregate, global or constant address. False for anything else.
  dxil::Value constant(llvm::Constant *constant);
  /// Any function but an operation. False, after a refusal, if DXIL cannot express its signature.
  dxil::FunctionId function(llvm::Function &function);
  /// What DXIL has of a branch's metadata. False if that is nothing.
  dxil::MetadataId loopHint(const llvm::MDNode &loop);
  dxil::MetadataId branchHint(const llvm::Instruction &branch);
  dxil::LocationId location(const llvm::DILocation *location);

  /// A GEP or cast, as a constant or an instruction.
  using MakeAddress = llvm::function_ref<dxil::Value(dxil::InstructionKind, dxil::TypeId, llvm::ArrayRef<dxil::Value>)>;
  /// The same address as a pointer to `pointee`: its first member where that has the type, or else a cast.
  dxil::Value retype(dxil::Value pointer, dxil::TypeId pointee, MakeAddress make);
  dxil::Value constantAddress(dxil::InstructionKind kind, dxil::TypeId type, llvm::ArrayRef<dxil::Value> operands);

private:
  dxil::TypeId translate(llvm::Type *type);
  dxil::TypeId translate(llvm::StructType &record);
  dxil::Value translate(llvm::Constant *constant);
  dxil::Value translate(llvm::GlobalVariable &global);
  dxil::Value translate(llvm::GEPOperator &element);
  dxil::AttributesId attributesOf(llvm::Function &function);
  dxil::MetadataId hint(const llvm::MDNode &original, llvm::ArrayRef<dxil::MetadataId> contents);

  Compilation &compilation_;
  dxil::Module &out_;
  llvm::DenseMap<llvm::Type *, dxil::TypeId> types_;
  llvm::DenseMap<llvm::Constant *, dxil::Value> constants_;
  llvm::DenseMap<const llvm::MDNode *, dxil::MetadataId> hints_;
  llvm::DenseMap<const llvm::DILocation *, dxil::LocationId> locations_;
};

} // namespace dxkiln::passes
