// Control flow in SSA form. Each path carries the current value of every slot, and phis are made where paths differ.
#include "hlsl/emit/emitter.h"

#include <llvm/IR/MDBuilder.h>

namespace dxkiln::hlsl {

Emitter::Lifetime::~Lifetime() {
  emitter_.slots_.truncate(slots_);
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
  join.addEdge(builder_.GetInsertBlock(), slots_);
  builder_.ClearInsertionPoint();
}

llvm::BasicBlock *Emitter::edgeTo(Join &join) {
  join.addEdge(builder_.GetInsertBlock(), slots_);
  return join.block = join.block ? join.block : makeBlock();
}

void Emitter::land(Join &join) {
  if (join.edges.empty())
    return;
  jump(join);
  if (!join.block && join.edges.size() == 1) {
    builder_.SetInsertPoint(join.edges[0].from);
  } else {
    llvm::BasicBlock *block = join.block ? join.block : makeBlock();
    for (const Join::Edge &edge : join.edges)
      if (!edge.from->getTerminator())
        llvm::BranchInst::Create(block, edge.from);
    enter(block);
  }
  for (auto [at, change] : llvm::enumerate(join.changed(slots_))) {
    auto valueOn = [&](const Join::Edge &edge) { return at < edge.values.size() ? edge.values[at] : change.second; };
    Value *value = valueOn(join.edges[0]);
    if (llvm::any_of(join.edges, [&](const Join::Edge &edge) { return valueOn(edge) != value; })) {
      llvm::PHINode *phi = builder_.CreatePHI(value->getType(), join.edges.size());
      for (const Join::Edge &edge : join.edges)
        phi->addIncoming(valueOn(edge), edge.from);
      value = phi;
    }
    slots_.set(change.first, value);
    work_ += join.edges.size() / 8;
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
  Join after(slots_);
  Join otherwise(slots_);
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
