// Decodes functions block by block, with the edges between blocks and the calls between functions.
#include "execute/decode/block_order.h"
#include "execute/decode/decoder.h"
#include "support/error.h"

#include <llvm/ADT/DenseSet.h>

namespace dxkiln::execute {

using namespace dxil;

llvm::Expected<std::unique_ptr<Code>> decode(const Program &program, const Variation &variation) {
  auto code = std::make_unique<Code>();
  code->interface = &program.interface;
  code->variation = variation;
  if (llvm::Error error = Decoder(program, *code).run())
    return error;
  return code;
}

Decoder::Decoder(const Program &program, Code &code)
    : module_(program.module), interface_(program.interface), code_(code) {
  // The null pointer's variable, and the layout of requests that pass no pointer.
  code_.variables.emplace_back();
  code_.layouts.emplace_back();
}

void Decoder::fail(const llvm::Twine &cause) {
  if (!failure_)
    failure_ = cause.str();
}

llvm::Error Decoder::run() {
  measureTypes();
  declareGlobals();
  for (const EntryPoint &entry : interface_.entryPoints) {
    addEntry(entry.function);
    if (entry.stage == Stage::Hull)
      addEntry(entry.tessellation.patchConstantFunction);
  }
  for (uint32_t number = 0; number < linkages_.size() && !failure_; ++number)
    decodeRoutine(number);
  return failure_ ? inputError(*failure_) : llvm::Error::success();
}

uint32_t Decoder::routineOf(FunctionId id) {
  const auto [known, isNew] = routines_.try_emplace(id.index, linkages_.size());
  if (isNew) {
    const Function &function = module_[id];
    if (function.isDeclaration())
      fail("the function '" + function.name + "' has no body");
    for (const ArgumentId argument : function.arguments)
      define(argument, newSlots(shapes_[module_[argument].type.index].scalars));
    linkages_.push_back({id, newSlots(shapes_[module_[function.type].element.index].scalars)});
    code_.routines.emplace_back();
  }
  return known->second;
}

void Decoder::addEntry(llvm::StringRef name) {
  const FunctionId function = module_.findFunction(name);
  if (!function)
    return fail("the entry point's function '" + name + "' is missing");
  const uint32_t number = routineOf(function);
  if (!code_.routineNumbers.try_emplace(name, number).second)
    return;
  for (const ArgumentId argument : module_[function].arguments)
    if (const Type &type = module_[module_[argument].type]; type.kind == TypeKind::Pointer)
      code_.routines[number].parameters.push_back(
          {slot(argument), addVariable(type.element, Variable::Space::Lane), addLayout(type.element)});
}

void Decoder::decodeRoutine(uint32_t number) {
  routine_ = number;
  const Function &function = module_[linkages_[number].function];
  std::vector<std::vector<uint32_t>> successors;
  for (const BlockId block : function.blocks) {
    std::vector<uint32_t> &targets = successors.emplace_back();
    for (const Value operand : module_.terminator(block).operands)
      if (function.blocks.contains(operand.as<BlockId>()))
        targets.push_back(operand.index() - function.blocks.first);
    if (code_.variation.reversesOrder())
      std::ranges::reverse(targets);
  }
  const std::vector<PlacedBlock> order = orderBlocks(successors);
  const uint32_t first = code_.routines[number].firstBlock = code_.blocks.size();
  code_.routines[number].endBlock = first + order.size();
  places_.clear();
  latches_.clear();
  for (const auto [position, placed] : llvm::enumerate(order))
    (placed.isLatch ? latches_ : places_)[function.blocks[placed.block].index] = first + position;

  findUses(function);
  for (const InstructionId id : function.instructions)
    if (module_[id].kind == InstructionKind::Phi)
      define(id, newSlots(shapes_[module_[id].type.index].scalars));
  for (const PlacedBlock &placed : order) {
    const uint32_t firstStep = code_.steps.size();
    if (placed.isLatch) {
      emit({.run = steps::jump, .detail = uint32_t(code_.edges.size())}, {}, 0);
      code_.edges.push_back({places_[function.blocks[placed.block].index]});
    } else {
      decodeBlock(function.blocks[placed.block]);
    }
    code_.blocks.push_back({firstStep, uint32_t(code_.steps.size() - firstStep)});
  }
}

void Decoder::decodeBlock(BlockId block) {
  for (const InstructionId id : module_[block].instructions) {
    if (failure_)
      return;
    if (isTerminator(module_[id].kind))
      return decodeTerminator(block);
    if (module_[id].kind != InstructionKind::Phi)
      define(id, decodeInstruction(id));
  }
  fail("a block has no terminator");
}

void Decoder::addEdge(BlockId from, Value to, Bits value) {
  const auto target = to.as<BlockId>();
  if (!target || !places_.contains(target.index))
    return fail("a branch leaves its function");
  llvm::SmallVector<Copy> copies;
  llvm::SmallDenseSet<Slot> overwritten;
  for (const InstructionId id : module_[target].instructions) {
    const Instruction &phi = module_[id];
    if (phi.kind != InstructionKind::Phi)
      break;
    const Value *source = llvm::find(phi.operands, Value(from));
    if (source == phi.operands.end() || source == phi.operands.begin())
      return fail("a phi has no value for one of its predecessors");
    for (const auto [element, destination] : llvm::enumerate(slots(id))) {
      Slot origin = slot(source[-1], element);
      if (overwritten.contains(origin)) {
        copies.insert(copies.begin(), {origin, newSlots(1)[0]});
        origin = copies.front().to;
      }
      if (origin != destination) {
        copies.push_back({origin, destination});
        overwritten.insert(destination);
      }
    }
  }
  const bool goesBack = places_[target.index] <= places_[from.index] && latches_.contains(target.index);
  code_.edges.push_back(
      {(goesBack ? latches_ : places_)[target.index], value, llvm::ArrayRef(copies).copy(code_.arena)});
}

void Decoder::decodeTerminator(BlockId block) {
  const Instruction &terminator = module_.terminator(block);
  const llvm::ArrayRef<Value> operands = terminator.operands;
  const uint32_t firstEdge = code_.edges.size();
  if (terminator.kind == InstructionKind::Switch) {
    addEdge(block, operands[1]);
    for (size_t position = 2; position + 1 < operands.size(); position += 2)
      addEdge(block, operands[position + 1], module_.integerValue(operands[position]).value_or(0));
    if (!failure_)
      std::ranges::sort(llvm::MutableArrayRef(code_.edges).drop_front(firstEdge + 1), {}, &Edge::value);
    emit({.run = steps::choose, .detail = firstEdge}, {slot(operands[0]), constant(operands.size() / 2 - 1)}, 0);
  } else if (terminator.kind == InstructionKind::Br && operands.size() == 1) {
    addEdge(block, operands[0]);
    emit({.run = steps::jump, .detail = firstEdge}, {}, 0);
  } else if (terminator.kind == InstructionKind::Br) {
    addEdge(block, operands[1]);
    addEdge(block, operands[2]);
    emit({.run = steps::branch, .detail = firstEdge}, slot(operands[0]), 0);
  } else {
    if (!operands.empty())
      emitCopies(slots(operands[0]), linkages_[routine_].results);
    emit({.run = steps::leave}, {}, 0);
  }
}

void Decoder::emitCopies(llvm::ArrayRef<Slot> from, llvm::ArrayRef<Slot> to) {
  for (const auto [source, destination] : llvm::zip(from, to))
    emit({.run = steps::copy, .result = destination}, source, 0);
}

Decoder::Slots Decoder::decodeCall(const Instruction &call) {
  if (!call.callee) {
    fail("the shader calls through a pointer");
    return {};
  }
  const Function &callee = module_[call.callee];
  if (callee.name.starts_with("llvm.lifetime.") || callee.name.starts_with("llvm.dbg."))
    return {};
  const uint32_t number = routineOf(call.callee);
  for (uint32_t position = 0; position < std::min<size_t>(callee.arguments.size(), call.operands.size()); ++position)
    emitCopies(slots(call.operands[position]), slots(callee.arguments[position]));
  emit({.run = steps::call, .detail = number}, {}, 0);
  const Slots results = newSlots(linkages_[number].results.size());
  emitCopies(linkages_[number].results, results);
  return results;
}

} // namespace dxkiln::execute
