// Orders, removes, creates and copies blocks.
#include "passes/common/control_flow.h"

#include <llvm/ADT/BitVector.h>

namespace dxkiln::passes {
using namespace llvm;

SmallVector<BasicBlock *, 16> reversePostOrder(Function &function) {
  SmallVector<BasicBlock *, 16> order;
  BitVector seen(function.getMaxBlockNumber());
  SmallVector<std::pair<BasicBlock *, unsigned>, 16> path;
  auto enter = [&](BasicBlock *block) {
    if (!seen[block->getNumber()])
      path.emplace_back(block, block->getTerminator()->getNumSuccessors());
    seen.set(block->getNumber());
  };
  enter(&function.getEntryBlock());
  while (!path.empty()) {
    if (auto &[block, left] = path.back(); left)
      enter(block->getTerminator()->getSuccessor(--left));
    else
      order.push_back(path.pop_back_val().first);
  }
  std::reverse(order.begin(), order.end());
  return order;
}

std::vector<Instruction *> instructionsInOrder(Function &function) {
  std::vector<Instruction *> order;
  for (BasicBlock *block : reversePostOrder(function))
    for (Instruction &instruction : *block)
      order.push_back(&instruction);
  return order;
}

bool removeUnreachableBlocks(Function &function) {
  BitVector reachable(function.getMaxBlockNumber());
  for (BasicBlock *block : reversePostOrder(function))
    reachable.set(block->getNumber());
  SmallVector<BasicBlock *> dead;
  for (BasicBlock &block : function)
    if (!reachable[block.getNumber()])
      dead.push_back(&block);
  for (BasicBlock *block : dead) {
    if (block->getTerminator())
      for (BasicBlock *successor : successors(block))
        if (reachable[successor->getNumber()])
          successor->removePredecessor(block, true);
    block->dropAllReferences();
  }
  for (BasicBlock *block : dead) {
    for (Instruction &instruction : *block)
      if (!instruction.use_empty())
        instruction.replaceAllUsesWith(UndefValue::get(instruction.getType()));
    block->eraseFromParent();
  }
  return !dead.empty();
}

void jumpTo(BasicBlock &block, BasicBlock *target) {
  Instruction *old = block.getTerminator();
  bool keptEdge = false;
  for (BasicBlock *successor : successors(old))
    if (successor != target || std::exchange(keptEdge, true))
      successor->removePredecessor(&block, true);
  if (target)
    BranchInst::Create(target, &block)->copyMetadata(*old, {LLVMContext::MD_loop, LLVMContext::MD_dbg});
  else
    new UnreachableInst(block.getContext(), &block);
  old->eraseFromParent();
}

BasicBlock *splitAtInsertionPoint(ir::Builder &builder) {
  BasicBlock *head = builder.GetInsertBlock();
  BasicBlock *tail = nullptr;
  if (head->isEntryBlock()) {
    tail = head->splitBasicBlock(builder.GetInsertPoint());
  } else {
    // Passes go forwards, so moving the front keeps many splits of one block linear.
    tail = head;
    head = BasicBlock::Create(builder.getContext(), "", tail->getParent(), tail);
    head->splice(head->end(), tail, tail->begin(), builder.GetInsertPoint());
    tail->replaceUsesWithIf(head, [](Use &) { return true; });
  }
  if (Instruction *jump = head->getTerminator())
    jump->eraseFromParent();
  builder.SetInsertPoint(head);
  return tail;
}

Value *selectByIndex(ir::Builder &builder, ArrayRef<Value *> choices, Value *index) {
  index = builder.resize(index, builder.getInt32Ty());
  Value *chosen = choices[0];
  for (unsigned position = 1; position < choices.size(); ++position)
    chosen =
        builder.select(builder.compare(CmpInst::ICMP_EQ, index, builder.getInt32(position)), choices[position], chosen);
  return chosen;
}

Values emitCases(ir::Builder &builder, Value *selector, ArrayRef<unsigned> cases,
                 function_ref<Values(unsigned)> emitCase) {
  if (cases.size() == 1)
    return emitCase(cases[0]);
  BasicBlock *join = splitAtInsertionPoint(builder);
  Instruction *resume = &join->front();
  SwitchInst *choice = builder.CreateSwitch(selector, join, cases.size());
  Values results;
  for (unsigned number : cases) {
    auto *block = BasicBlock::Create(builder.getContext(), "", join->getParent(), join);
    if (number == cases.back())
      choice->setDefaultDest(block);
    else
      choice->addCase(builder.getInt32(number), block);
    builder.SetInsertPoint(block, BranchInst::Create(join, block)->getIterator());
    for (auto [position, value] : enumerate(emitCase(number))) {
      if (position == results.size())
        results.push_back(PHINode::Create(value->getType(), cases.size(), "", resume->getIterator()));
      cast<PHINode>(results[position])->addIncoming(value, builder.GetInsertBlock());
    }
  }
  builder.SetInsertPoint(resume);
  return results;
}

Values emitLoop(ir::Builder &builder, Value *count, const Values &initial,
                function_ref<Values(Value *, const Values &)> emitBody) {
  BasicBlock *exit = splitAtInsertionPoint(builder), *start = builder.GetInsertBlock();
  auto *header = BasicBlock::Create(builder.getContext(), "", exit->getParent(), exit);
  auto *body = BasicBlock::Create(builder.getContext(), "", exit->getParent(), exit);
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  auto carry = [&](Value *first) {
    PHINode *phi = builder.CreatePHI(first->getType(), 2);
    phi->addIncoming(first, start);
    return phi;
  };
  PHINode *counter = carry(ConstantInt::get(count->getType(), 0));
  Values state;
  for (Value *first : initial)
    state.push_back(carry(first));
  builder.CreateCondBr(builder.compare(CmpInst::ICMP_ULT, counter, count), body, exit);
  builder.SetInsertPoint(body, BranchInst::Create(header, body)->getIterator());
  for (auto [phi, next] : zip_equal(state, emitBody(counter, state)))
    cast<PHINode>(phi)->addIncoming(next, builder.GetInsertBlock());
  counter->addIncoming(builder.binary(Instruction::Add, counter, ConstantInt::get(count->getType(), 1)),
                       builder.GetInsertBlock());
  builder.SetInsertPoint(&exit->front());
  return state;
}

void cloneBlocks(ArrayRef<BasicBlock *> blocks, BasicBlock &position, ValueMap &copies) {
  for (BasicBlock *block : blocks) {
    auto *copy = BasicBlock::Create(position.getContext(), "", position.getParent(), &position);
    copies[block] = copy;
    for (Instruction &instruction : *block) {
      Instruction *clone = instruction.clone();
      clone->insertInto(copy, copy->end());
      copies[&instruction] = clone;
    }
  }
  for (BasicBlock *block : blocks) {
    for (Instruction &clone : *cast<BasicBlock>(copies[block])) {
      for (Use &operand : clone.operands())
        if (Value *copy = copies.lookup(operand))
          operand = copy;
      if (auto *phi = dyn_cast<PHINode>(&clone))
        for (unsigned edge = 0; edge < phi->getNumIncomingValues(); ++edge)
          if (Value *copy = copies.lookup(phi->getIncomingBlock(edge)))
            phi->setIncomingBlock(edge, cast<BasicBlock>(copy));
    }
  }
}

void demoteToVariable(Compilation &compilation, Instruction &value, function_ref<bool(BasicBlock *)> needsVariable) {
  AllocaInst *variable = nullptr;
  DenseMap<Instruction *, Value *> loadsBefore;
  for (Use &use : make_early_inc_range(value.uses())) {
    auto *user = cast<Instruction>(use.getUser());
    if (auto *phi = dyn_cast<PHINode>(user))
      user = phi->getIncomingBlock(use)->getTerminator();
    if (!needsVariable(user->getParent()))
      continue;
    if (!variable)
      variable = compilation.addVariable(*value.getFunction(), value.getType());
    Value *&load = loadsBefore[user];
    if (!load)
      load = compilation.before(*user).CreateLoad(value.getType(), variable);
    use = load;
  }
  if (variable)
    compilation.before(**value.getInsertionPointAfterDef()).CreateStore(&value, variable);
}

} // namespace dxkiln::passes
