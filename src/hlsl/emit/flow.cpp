// Control flow in SSA form. Each path carries the current value of every slot, and phis are made where paths differ.
#include "hlsl/emit/emitter.h"

#include <llvm/IR/MDBuilder.h>

namespace dxkiln::hlsl {

Emitter::Lifetime::~Lifetime() {
  emitter_.slots_.resize(slots_);
  for (; emitter_.bound_.size() > bound_; emitter_.bound_.pop_back())
    emitter_.bindings_[emitter_.bound_.back()] = nullptr;
}

void Emitter::enter(llvm::BasicBlock *block) {
  block->insertInto(function_);
  builder_.SetInsertPoint(block);
}

void Emitter::jump(Join &join) {
  if (!isReachable())
    return;
  join.edges.emplace_back(builder_.GetInsertBlock(), Slots(slots_.begin(), slots_.begin() + join.size));
  builder_.ClearInsertionPoint();
}

llvm::BasicBlock *Emitter::edgeTo(Join &join) {
  join.edges.emplace_back(builder_.GetInsertBlock(), Slots(slots_.begin(), slots_.begin() + join.size));
  return join.block = join.block ? join.block : makeBlock();
}

void Emitter::land(Join &join) {
  if (join.edges.empty())
    return;
  jump(join);
  work_ += join.size * join.edges.size() / 64;
  llvm::copy(join.edges[0].second, slots_.begin());
  if (!join.block && join.edges.size() == 1) {
    builder_.SetInsertPoint(join.edges[0].first);
    return;
  }
  llvm::BasicBlock *block = join.block ? join.block : makeBlock();
  for (auto &[from, slots] : join.edges)
    if (!from->getTerminator())
      llvm::BranchInst::Create(block, from);
  enter(block);
  for (size_t slot = 0; slot < join.size; ++slot) {
    if (llvm::all_of(join.edges, [&](const auto &edge) { return edge.second[slot] == slots_[slot]; }))
      continue;
    llvm::PHINode *phi = builder_.CreatePHI(slots_[slot]->getType(), join.edges.size());
    for (auto &[from, slots] : join.edges)
      phi->addIncoming(slots[slot], from);
    slots_[slot] = phi;
  }
}

llvm::Instruction *Emitter::leaveUnless(Value *test, bool goOn, Join &join) {
  if (std::optional<uint64_t> known = constantOf(test)) {
    if (*known != goOn)
      jump(join);
    return nullptr;
  }
  llvm::BasicBlock *next = makeBlock();
  llvm::BasicBlock *away = edgeTo(join);
  llvm::Instruction *branch = builder_.CreateCondBr(test, goOn ? next : away, goOn ? away : next);
  enter(next);
  return branch;
}

void Emitter::addHint(llvm::Instruction *branch, Hint hint) {
  if (!branch || (hint != Hint::Branch && hint != Hint::Flatten))
    return;
  llvm::MDBuilder nodes(builder_.getContext());
  auto value = hint == Hint::Branch ? dxil::ControlFlowHint::Branch : dxil::ControlFlowHint::Flatten;
  llvm::MDNode *node =
      llvm::MDNode::getDistinct(builder_.getContext(), {nullptr, nodes.createString(ir::HintMetadata),
                                                        nodes.createConstant(builder_.getInt32(unsigned(value)))});
  node->replaceOperandWith(0, node);
  branch->setMetadata(ir::HintMetadata, node);
}

void Emitter::emitBranches(Value *test, Hint hint, llvm::function_ref<void()> ifTrue,
                           llvm::function_ref<void()> ifFalse) {
  if (std::optional<uint64_t> known = constantOf(test)) {
    if (auto taken = *known ? ifTrue : ifFalse)
      taken();
    return;
  }
  Join after{slots_.size()};
  Join otherwise{slots_.size()};
  addHint(leaveUnless(test, true, ifFalse ? otherwise : after), hint);
  ifTrue();
  if (ifFalse) {
    jump(after);
    land(otherwise);
    ifFalse();
  }
  land(after);
}

} // namespace dxkiln::hlsl
