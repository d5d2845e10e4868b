// What is known of memory at one place in a function: the last few values that were loaded or stored.
#pragma once

#include "passes/common/memory.h"

namespace dxkiln::passes {

class KnownMemory {
public:
  /// The earlier value that a load, or an operation that reads, repeats. Otherwise null, and it is remembered.
  llvm::Value *read(llvm::Instruction &instruction);
  /// Returns a store that this one shows to be needless, be it itself or an earlier one, or null.
  llvm::StoreInst *write(llvm::StoreInst &store);
  /// Forgets what any other instruction with effects may change.
  void clobber(llvm::Instruction &instruction);

  /// At the end of a block: any successor may read what was stored.
  void leaveBlock();
  void intersect(const KnownMemory &other);

private:
  struct Fact {
    /// Null for the result of an operation.
    llvm::Value *pointer = nullptr;
    Address address;
    llvm::Value *value = nullptr;
    /// The store that made this true, until something may have read it.
    llvm::StoreInst *unread = nullptr;
  };

  static bool mayOverlap(const Fact &first, const Fact &second, const llvm::DataLayout &layout);
  void remember(const Fact &fact);

  llvm::SmallVector<Fact, 0> facts_;
};

} // namespace dxkiln::passes
