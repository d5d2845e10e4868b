// A slot's values become `#dbg_value` records, and an array in memory becomes one `#dbg_declare`.
#include "hlsl/emit/debug_variables.h"

#include <llvm/IR/DebugProgramInstruction.h>

namespace dxkiln::hlsl {

/// Binding a constant table to a name costs the compile nothing, so describing it must not cost much either.
constexpr unsigned MaxDescribedScalars = 256;
constexpr size_t MaxNotes = 2'000'000;

void DebugVariables::note(const Piece &piece, llvm::Value *value) {
  llvm::BasicBlock *block = builder_.GetInsertBlock();
  if (block && notes_.size() < MaxNotes)
    notes_.push_back({piece, value, block, block->empty() ? nullptr : &block->back()});
}

void DebugVariables::followLeaf(const Leaf &leaf, const Type *numeric, ir::ArrayLayout layout, Owner owner) {
  Piece &piece = owner.piece;
  if (!leaf.memory) {
    piece.expression = ir::pieceOf(*piece.variable, layout.firstBit, layout.elementBits);
    // The slot's last variables have gone out of scope, unless they share it with this one.
    auto &owners = owners_[leaf.slot];
    llvm::erase_if(owners, [&](const Owner &other) { return bindings_[other.id] != other.binding; });
    owners.push_back(owner);
    if (!llvm::isa<llvm::UndefValue>(slots_[leaf.slot]))
      note(piece, slots_[leaf.slot]);
    return;
  }
  if (leaf.stride > 1)
    layout.dimensions.push_back({DebugTypes::strideOf(numeric->scalar), leaf.stride});
  uint64_t elements = 1;
  for (const ir::ArrayLayout::Dimension &dimension : layout.dimensions)
    elements *= dimension.count;
  // A parameter may stand for only a part of an array, which a declaration cannot say.
  if (llvm::isa<llvm::AllocaInst>(leaf.memory) && leaf.offset == 0 &&
      elements == leaf.memoryType->getArrayNumElements()) {
    piece.expression = layout.encode(builder_.getContext());
    note(piece, leaf.memory);
  }
}

void DebugVariables::follow(const Variable &variable, llvm::DILocalVariable *node, llvm::DILocation *declared) {
  noteAssignments();
  const Place &place = *bindings_[variable.id];
  if (place.bits || place.variableOffset || place.selection.variable || notes_.size() >= MaxNotes ||
      place.type->scalarCount != variable.type->scalarCount)
    return;
  if (place.kind == Place::Kind::Temporary && variable.type->scalarCount <= MaxDescribedScalars) {
    types_.visitScalars(variable.type, [&](unsigned scalar, uint64_t firstBit, uint64_t bits) {
      note({node, ir::pieceOf(*node, firstBit, bits), declared},
           place.temporary->values[place.offset + place.component(scalar)]);
    });
  } else if (place.kind == Place::Kind::Variable) {
    types_.visitLeaves(variable.type, [&](unsigned first, const Type *numeric, ir::ArrayLayout layout) {
      for (unsigned at = 0; at < numeric->scalarCount; ++at, layout.firstBit += DebugTypes::strideOf(numeric->scalar))
        followLeaf(place.leaves[place.leaf + place.component(first + at)], numeric, layout,
                   {{node, nullptr, declared}, variable.id, &place});
    });
  }
}

void DebugVariables::noteAssignments() {
  if (!builder_.GetInsertBlock())
    return;
  llvm::SmallDenseSet<unsigned, 16> seen;
  for (auto [slot, previous] : slots_.takeUnseen()) {
    auto owners = owners_.find(slot);
    if (owners == owners_.end() || slot >= slots_.size() || !seen.insert(slot).second)
      continue;
    for (const Owner &owner : owners->second)
      if (bindings_[owner.id] == owner.binding)
        note(owner.piece, slots_[slot]);
  }
}

void DebugVariables::finish() {
  for (const auto &[piece, value, holder, after] : notes_) {
    auto *block = llvm::cast_if_present<llvm::BasicBlock>(static_cast<llvm::Value *>(holder));
    if (!block || !value || !block->getTerminator())
      continue;
    llvm::Instruction *next = !after || llvm::isa<llvm::PHINode>(after)
                                  ? &*block->getFirstNonPHIIt()
                                  : llvm::cast<llvm::Instruction>(after)->getNextNode();
    using Record = llvm::DbgVariableRecord;
    block->insertDbgRecordBefore(
        new Record(llvm::ValueAsMetadata::get(value), piece.variable, piece.expression, piece.declared,
                   llvm::isa<llvm::AllocaInst>(value) ? Record::LocationType::Declare : Record::LocationType::Value),
        (next ? next : block->getTerminator())->getIterator());
  }
}

} // namespace dxkiln::hlsl
