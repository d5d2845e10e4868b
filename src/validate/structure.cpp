// The walk over each function's code, the rules of LLVM's verifier, and those on loops and recursion.
#include "dxil/typing.h"
#include "validate/validator.h"

namespace dxkiln::validate {

bool Validator::checkTyping() {
  for (FunctionId id : module_.all<Function>()) {
    function_ = id;
    const Function &function = module_[id];
    for (BlockId block : function.blocks)
      if (module_[block].instructions.empty() || !isTerminator(module_.terminator(block).kind))
        report(Rule::MalformedBlock, "it has no terminator");
    auto isForeign = [&](Value operand) {
      switch (operand.kind()) {
      case ValueKind::None: return true;
      case ValueKind::Instruction: return !function.instructions.contains({operand.index()});
      case ValueKind::Argument: return !function.arguments.contains({operand.index()});
      case ValueKind::Block: return !function.blocks.contains({operand.index()});
      default: return false;
      }
    };
    TypeId returned = module_[function.type].element;
    for (InstructionId position : function.instructions) {
      const Instruction &instruction = module_[position];
      if (llvm::any_of(instruction.operands, isForeign) || !isWellTyped(module_, instruction, returned))
        reportAt(position, Rule::IllTyped,
                 "instruction " + llvm::Twine(position.index - function.instructions.first) + " of '" + function.name +
                     (instruction.callee ? "', a call of '" + module_[instruction.callee].name.str() : "") + "'");
    }
  }
  function_ = {};
  return findings_.empty();
}

void Validator::checkBody() {
  const Function &function = module_[function_];
  seenSymbols_.clear();
  seenCallees_.clear();
  dominance_.reset();
  if (function.blocks.size() > 1 || module_.terminator(function.blocks.front()).kind != InstructionKind::Ret) {
    dominance_.emplace(module_, function);
    for (BlockId block : function.blocks)
      for (InstructionId id : module_[block].instructions)
        blockOf_[id.index] = block.index - function.blocks.first;
    checkLoops();
  }
  for (BlockId block : function.blocks) {
    for (InstructionId id : module_[block].instructions) {
      instruction_ = id;
      const Instruction &instruction = module_[id];
      checkOperands(instruction, block);
      instruction.kind == InstructionKind::Call ? checkCall(instruction) : checkInstruction(instruction);
    }
    checkEdges(block);
  }
  instruction_ = {};
  checkOrderOfCalls();
}

bool Validator::dominates(InstructionId first, InstructionId second) const {
  if (!dominance_)
    return first < second;
  uint32_t firstBlock = blockOf_[first.index], secondBlock = blockOf_[second.index];
  if (firstBlock == secondBlock)
    return first < second || (first != second && !dominance_->isReachable(firstBlock));
  return dominance_->dominates(firstBlock, secondBlock);
}

void Validator::checkOperands(const Instruction &instruction, BlockId block) {
  bool isPhi = instruction.kind == InstructionKind::Phi;
  if (isPhi)
    checkPhi(instruction, block);
  for (Value operand : instruction.operands) {
    if (auto definition = operand.as<InstructionId>()) {
      if (!isPhi && !dominates(definition, instruction_))
        report(Rule::UseNotDominated);
    } else if (const auto *constant = module_.find<Constant>(operand); !constant || !constant->operands.empty()) {
      noteUse(operand);
    }
  }
}

void Validator::checkPhi(const Instruction &phi, BlockId block) {
  IdRange<Block> blocks = module_[function_].blocks;
  if (block == blocks.front() || (instruction_ != module_[block].instructions.front() &&
                                  module_[InstructionId{instruction_.index - 1}].kind != InstructionKind::Phi))
    return report(Rule::MalformedBlock, "a phi is not at the head of a block that others lead to");

  llvm::SmallVector<std::pair<uint32_t, Value>, 8> choices;
  for (size_t position = 0; position < phi.operands.size(); position += 2)
    choices.emplace_back(phi.operands[position + 1].index() - blocks.first, phi.operands[position]);
  llvm::sort(choices);
  llvm::SmallVector<uint32_t, 8> predecessors(dominance_->flow.predecessors[block.index - blocks.first]);
  llvm::sort(predecessors);
  auto disagree = [](auto left, auto right) { return left.first == right.first && left.second != right.second; };
  if (choices.empty() || !llvm::equal(llvm::make_first_range(choices), predecessors) ||
      std::ranges::adjacent_find(choices, disagree) != choices.end())
    return report(Rule::MalformedBlock, "a phi does not have one value for each edge into its block");
  for (auto [from, value] : choices)
    if (value.kind() == ValueKind::Instruction && !dominance_->dominates(blockOf_[value.index()], from))
      report(Rule::UseNotDominated);
}

void Validator::checkEdges(BlockId block) {
  const Instruction &terminator = module_.terminator(block);
  if (llvm::is_contained(terminator.operands, Value(module_[function_].blocks.front())))
    report(Rule::MalformedBlock, "a branch leads to the entry block");
  if (terminator.kind != InstructionKind::Switch)
    return;
  llvm::SmallDenseSet<uint32_t, 16> cases;
  for (size_t position = 2; position < terminator.operands.size(); position += 2)
    if (!cases.insert(terminator.operands[position].bits()).second)
      report(Rule::MalformedBlock, "a switch has two equal cases");
}

void Validator::checkLoops() {
  const ControlFlow &flow = dominance_->flow;
  IdRange<Block> blocks = module_[function_].blocks;
  std::vector<WalkState> leadsOut(flow.successors.size()), state(flow.successors.size());
  walk(flow.predecessors, flow.exit(), leadsOut, Ignore, Ignore, Ignore);
  walk(flow.successors, 0, state, Ignore, Ignore, [&](uint32_t latch, uint32_t header) {
    InstructionId branch = module_[blocks[latch]].instructions.back();
    if (!dominance_->dominates(header, latch))
      reportAt(branch, Rule::IrreducibleLoop);
    else if (leadsOut[header] == WalkState::Unseen)
      reportAt(branch, Rule::EndlessLoop);
  });
}

void Validator::checkRecursion() {
  std::vector<Graph::Edge> edges;
  for (FunctionId caller : module_.all<Function>())
    for (InstructionId call : functionFacts_[caller.index].calls)
      edges.push_back({caller.index, module_[call].callee.index});
  if (edges.empty())
    return;
  Graph callees(functionFacts_.size(), edges);
  std::vector<WalkState> state(functionFacts_.size());
  auto onCycle = [&](uint32_t caller, uint32_t callee) {
    for (InstructionId call : functionFacts_[caller].calls)
      if (module_[call].callee.index == callee)
        reportAt(call, Rule::Recursion, "'" + module_[FunctionId{callee}].name + "' calls itself");
  };
  for (FunctionId root : module_.all<Function>())
    walk(callees, root.index, state, Ignore, Ignore, onCycle);
}

} // namespace dxkiln::validate
