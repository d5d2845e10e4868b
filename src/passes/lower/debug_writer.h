// Translates LLVM's debug information into the nodes and `llvm.dbg` calls of LLVM 3.7.
#pragma once

#include "passes/common/compilation.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace dxkiln::passes {

class DebugWriter {
public:
  DebugWriter(Compilation &compilation, dxil::Module &out);

  void beginFunction(llvm::Function &function, dxil::FunctionId id);
  dxil::LocationId location(const llvm::DILocation *location);
  /// Appends the call that stands for `record`. `value` is `undef` where the code no longer computes it.
  void describe(const llvm::DbgVariableRecord &record, dxil::Value value);
  /// After the last function.
  void finish();

private:
  using Id = dxil::MetadataId;
  struct Field;
  /// An operand that waits for its node. Nodes are translated from a list, so that no input can nest too deeply.
  struct Reference {
    Id user;
    unsigned position;
    const llvm::MDNode *target;
  };

  Id make(unsigned code, llvm::ArrayRef<Field> fields, bool distinct = false);
  Id nodeFor(const llvm::MDNode *node);
  void resolveReferences();
  Id translate(const llvm::MDNode &node);
  Id translateScope(const llvm::MDNode &node);
  Id translateType(const llvm::MDNode &node);
  Id translate(const llvm::DIGlobalVariable &global, dxil::GlobalId storage);
  Id piece(std::optional<llvm::DbgVariableFragmentInfo> fragment);
  const llvm::DILocation *callSiteOf(const llvm::DILocation &location) const;
  dxil::InstructionId call(llvm::StringRef name, llvm::ArrayRef<dxil::Value> arguments, const llvm::DILocation *place);
  void declareArray(const llvm::DbgVariableRecord &record, dxil::Value array);

  Compilation &compilation_;
  dxil::Module &out_;
  llvm::DIFile *mainFile_;
  Id unit_;
  const llvm::DISubprogram *current_ = nullptr;
  llvm::SmallVector<Id> subprograms_;
  llvm::DenseMap<const llvm::MDNode *, Id> nodes_;
  llvm::DenseMap<const llvm::DISubprogram *, dxil::FunctionId> functions_;
  llvm::DenseMap<const llvm::DILocation *, dxil::LocationId> locations_;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, Id> pieces_;
  llvm::SmallVector<Reference> references_;
};

} // namespace dxkiln::passes
