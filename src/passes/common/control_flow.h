// Walks and edits a function's blocks.
#pragma once

#include "passes/common/compilation.h"

#include <llvm/IR/CycleInfo.h>

namespace dxkiln::passes {

/// The reachable blocks, each before its successors but for back edges, and a `then` before its `else`.
llvm::SmallVector<llvm::BasicBlock *, 16> reversePostOrder(llvm::Function &function);

/// The instructions of the reachable blocks, each after those that dominate it.
std::vector<llvm::Instruction *> instructionsInOrder(llvm::Function &function);

bool removeUnreachableBlocks(llvm::Function &function);

/// Makes `block` end in a jump to `target`, or in `unreachable` if that is null, and updates the phis that it left.
void jumpTo(llvm::BasicBlock &block, llvm::BasicBlock *target);

/// Moves the builder's insertion point, and all after it, to a new block. The old one is left without a terminator.
llvm::BasicBlock *splitAtInsertionPoint(ir::Builder &builder);

using Values = llvm::SmallVector<llvm::Value *, 4>;

/// `choices[index]`, by selects.
llvm::Value *selectByIndex(ir::Builder &builder, llvm::ArrayRef<llvm::Value *> choices, llvm::Value *index);

/// Runs `emitCase(n)` where `selector` is n. The last case takes all other values. Returns the merged results.
Values emitCases(ir::Builder &builder, llvm::Value *selector, llvm::ArrayRef<unsigned> cases,
                 llvm::function_ref<Values(unsigned)> emitCase);

/// Runs `emitBody(counter, state)` `count` times, which may be zero. Returns the last state that the body returned.
Values emitLoop(ir::Builder &builder, llvm::Value *count, const Values &initial,
                llvm::function_ref<Values(llvm::Value *, const Values &)> emitBody);

using ValueMap = llvm::DenseMap<llvm::Value *, llvm::Value *>;

/// Copies `blocks` in front of `position`, and adds them and their instructions to `copies`, by which operands are
/// mapped.
void cloneBlocks(llvm::ArrayRef<llvm::BasicBlock *> blocks, llvm::BasicBlock &position, ValueMap &copies);

/// Sends the uses of `value` that `needsVariable` picks through a new variable, so that edges can be changed freely.
void demoteToVariable(Compilation &compilation, llvm::Instruction &value,
                      llvm::function_ref<bool(llvm::BasicBlock *)> needsVariable);

} // namespace dxkiln::passes
