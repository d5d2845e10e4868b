// Loops: unrolled while they are emitted, or rolled with a phi for each slot that they assign.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

constexpr unsigned MaxUnrolledTrips = 16384;
/// A loop without a hint is unrolled if its trips are known and their weight stays below this.
constexpr uint64_t AutomaticUnrollWeight = 64;
/// The same for one that indexes the thread's own arrays, which can then leave memory.
constexpr uint64_t IndexingUnrollWeight = 96;
constexpr unsigned MaxAutomaticTrips = 256;

llvm::SmallVector<unsigned, 16> Emitter::assignedSlots(EffectsMark from, EffectsMark to) {
  const Effects &effects = frame_->function.effects;
  llvm::SmallVector<unsigned, 16> slots;
  auto add = [&](const Variable &variable, unsigned firstLeaf, unsigned leafCount) {
    const Place *place = bindingOf(variable);
    if (!place || place->kind != Place::Kind::Variable)
      return;
    // A parameter that stands for some components of its argument may assign any of them.
    if (place->selection.whole)
      std::tie(firstLeaf, leafCount) = std::pair(0U, place->whole()->leafCount);
    for (const Leaf &leaf : llvm::ArrayRef(place->leaves + place->leaf + firstLeaf, leafCount))
      if (!leaf.memory)
        slots.push_back(leaf.slot);
  };
  for (const Write &write : llvm::ArrayRef(effects.writes).slice(from.writes, to.writes - from.writes))
    add(*write.variable, write.firstLeaf, write.leafCount);
  for (const Function *callee : llvm::ArrayRef(effects.calls).slice(from.calls, to.calls - from.calls))
    for (const Variable *global : summaryOf(*callee).written)
      add(*global, 0, global->type->leafCount);
  llvm::sort(slots);
  slots.erase(llvm::unique(slots), slots.end());
  return slots;
}

static bool isSimpleStep(const Expr &step) {
  if (step.kind == ExprKind::Comma)
    return isSimpleStep(*step.operands[0]) && isSimpleStep(*step.operands[1]);
  if (step.kind != ExprKind::Assign && step.kind != ExprKind::PostAssign)
    return false;
  const Expr &target = *step.operands[0];
  return target.kind == ExprKind::Variable && target.variable->storage == Storage::Local && target.type->isNumeric() &&
         step.operands[1]->isCheap;
}

/// Emits into a block of its own, which it then throws away, to see what folds.
class Emitter::Trial {
public:
  explicit Trial(Emitter &emitter)
      : emitter_(emitter), logLength_(emitter.slots_.log().size()), point_(emitter.builder_) {
    emitter.enter(emitter.makeBlock());
  }
  Trial(const Trial &) = delete;
  ~Trial() {
    llvm::BasicBlock *block = emitter_.builder_.GetInsertBlock();
    emitter_.slots_.rewind(logLength_);
    block->dropAllReferences();
    block->eraseFromParent();
  }

private:
  Emitter &emitter_;
  size_t logLength_;
  llvm::IRBuilderBase::InsertPointGuard point_;
};

bool Emitter::shouldUnroll(const Stmt &stmt) {
  const Loop &loop = *stmt.loop;
  if (stmt.hint != Hint::None)
    return stmt.hint == Hint::Unroll;
  bool needsConstants = loop.end.pendingConstants != loop.start.pendingConstants;
  if ((!options_.optimize && !needsConstants) || !stmt.expr || !stmt.expr->isCheap || !loop.step ||
      !isSimpleStep(*loop.step))
    return false;
  // Runs the test and the step alone, with what the body assigns unknown.
  Trial trial(*this);
  for (unsigned slot : assignedSlots(loop.body, loop.end))
    slots_.set(slot, builder_.CreateFreeze(builder_.undefined(slots_[slot]->getType())));
  uint64_t weight = std::max<uint64_t>(1, loop.end.weight - loop.body.weight);
  uint64_t budget = loop.end.privateIndices != loop.body.privateIndices ? IndexingUnrollWeight : AutomaticUnrollWeight;
  uint64_t most = needsConstants ? MaxAutomaticTrips : std::clamp<uint64_t>(budget / weight, 1, 32);
  for (unsigned trips = 0; trips <= most; ++trips) {
    std::optional<uint64_t> goesOn = constantOf(scalar(*stmt.expr));
    if (goesOn != 1)
      return goesOn.has_value();
    values(*loop.step);
  }
  return false;
}

void Emitter::emitTrip(const Stmt &stmt, Join &exit, bool isRolled) {
  Join next(slots_);
  frame_->breakables.push_back({&exit, &next, isRolled, waveOperations_});
  emit(stmt.children[0]);
  frame_->breakables.pop_back();
  land(next);
  if (isReachable() && stmt.loop->step)
    values(*stmt.loop->step);
}

/// Whether some part of a test that is not constant will end the loop, as the first does in `i < 8 && !found`.
bool Emitter::countsDown(const Expr &test) {
  if (test.op == Operator::LogicalAnd)
    return countsDown(*test.operands[0]) || countsDown(*test.operands[1]);
  return test.isCheap && !test.isConstant && constantOf(scalar(test));
}

/// Whether a test surely depends on the shader's inputs. One that is merely unknown here may fold in the back end.
static bool dependsOnInput(const llvm::Value *value, unsigned depth = 0) {
  const auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (!instruction || depth > 6)
    return false;
  if (dxil::Opcode opcode = ir::opcodeOf(value); opcode != dxil::Opcode::None)
    return dxil::operation(opcode).memory != dxil::Memory::ReadNone ||
           llvm::all_of(instruction->operands(), llvm::IsaPred<llvm::Constant>);
  bool keepsRange = llvm::isa<llvm::CmpInst, llvm::CastInst, llvm::ExtractValueInst>(value) ||
                    instruction->getOpcode() == llvm::Instruction::Add;
  return keepsRange && llvm::any_of(instruction->operands(),
                                    [&](const llvm::Value *operand) { return dependsOnInput(operand, depth + 1); });
}

static bool hasOtherExit(const Stmt *stmt) {
  return stmt && (stmt->kind == StmtKind::Break || stmt->kind == StmtKind::Return ||
                  llvm::any_of(stmt->children, hasOtherExit));
}

/// The test has been made, so the rest is a loop that tests last.
void Emitter::emitRest(const Stmt &stmt, Join &exit) {
  Loop rest = *stmt.loop;
  rest.testsFirst = false;
  Stmt rolled = stmt;
  rolled.loop = &rest;
  emitRolled(rolled, exit);
}

void Emitter::emitUnrolled(const Stmt &stmt, Join &exit) {
  unsigned limit = stmt.loop->unrollLimit;
  for (unsigned trip = 0; isReachable() && spend(1, stmt.location); ++trip) {
    if (limit && trip == limit)
      break;
    if (stmt.expr && (stmt.loop->testsFirst || trip > 0)) {
      Value *test = scalar(*stmt.expr);
      bool isBounded = limit || constantOf(test) || countsDown(*stmt.expr);
      leaveUnless(test, true, exit);
      // Two inputs may differ by a constant, as in `i = x; i < x + 4`. That loop is valid, though it stays rolled.
      auto *comparison = llvm::dyn_cast<llvm::CmpInst>(test);
      bool hasOneInput = comparison && llvm::any_of(comparison->operands(), llvm::IsaPred<llvm::Constant>);
      if (!isBounded && trip <= !stmt.loop->testsFirst && hasOneInput && stmt.expr->isCheap && dependsOnInput(test) &&
          !hasOtherExit(stmt.children[0])) {
        const char *message = "this loop cannot be unrolled: its count is not known; give one with [unroll(n)]";
        if (options_.languageVersion > 2016)
          error(stmt.location, message);
        else
          diagnostics_.warning(stmt.location, "unroll", message);
      }
      if (!isBounded) {
        emitRest(stmt, exit);
        break;
      }
    }
    // Without a test, only a counter can end it before it runs.
    if (!limit && trip > 0 && isReachable() && !exit.edges.empty() && (!stmt.expr || stmt.expr->isConstant) &&
        stmt.hint == Hint::Unroll &&
        (trip == MaxAutomaticTrips ||
         llvm::none_of(assignedSlots(stmt.loop->start, stmt.loop->end),
                       [&](unsigned slot) { return constantOf(slots_[slot]).has_value(); }))) {
      emitRest(stmt, exit);
      break;
    }
    if (isReachable() && trip == std::max(limit, MaxUnrolledTrips)) {
      error(stmt.location, "this loop cannot be unrolled: it does not end within " + llvm::Twine(trip) + " trips");
      diagnostics_.stop();
    }
    if (isReachable())
      emitTrip(stmt, exit, false);
  }
}

void Emitter::emitRolled(const Stmt &stmt, Join &exit) {
  const Loop &loop = *stmt.loop;
  bool testsFirst = loop.testsFirst && stmt.expr;
  if (testsFirst && stmt.expr->isCheap) {
    // Where the first test is known, testing last saves a block.
    std::optional<uint64_t> first = constantOf(scalar(*stmt.expr));
    if (first == 0)
      return;
    testsFirst = !first;
  }
  llvm::BasicBlock *before = builder_.GetInsertBlock();
  llvm::BasicBlock *header = makeBlock();
  builder_.CreateBr(header);
  enter(header);
  llvm::SmallVector<std::pair<unsigned, llvm::PHINode *>, 16> phis;
  for (unsigned slot : assignedSlots(loop.start, loop.end)) {
    llvm::PHINode *phi = phis.emplace_back(slot, builder_.CreatePHI(slots_[slot]->getType(), 2)).second;
    phi->addIncoming(slots_[slot], before);
    slots_.set(slot, phi);
  }
  if (testsFirst)
    leaveUnless(scalar(*stmt.expr), true, exit);
  if (isReachable())
    emitTrip(stmt, exit, true);
  Value *goesOn = isReachable() && stmt.expr && !testsFirst ? scalar(*stmt.expr) : builder_.getTrue();
  if (isReachable() && constantOf(goesOn) != 0) {
    for (auto [slot, phi] : phis)
      phi->addIncoming(slots_[slot], builder_.GetInsertBlock());
    llvm::Instruction *latch =
        constantOf(goesOn) ? builder_.CreateBr(header) : builder_.CreateCondBr(goesOn, header, edgeTo(exit));
    builder_.ClearInsertionPoint();
    if (stmt.hint == Hint::Loop) {
      llvm::LLVMContext &context = builder_.getContext();
      llvm::Metadata *disable = llvm::MDNode::get(context, llvm::MDString::get(context, "llvm.loop.unroll.disable"));
      llvm::MDNode *node = llvm::MDNode::getDistinct(context, {nullptr, disable});
      node->replaceOperandWith(0, node);
      latch->setMetadata(llvm::LLVMContext::MD_loop, node);
    }
  }
  jump(exit);
  // A slot that no trip changed keeps its value, which may be a constant that later code needs.
  llvm::SmallDenseMap<Value *, Value *> unchanged;
  for (auto [slot, phi] : phis) {
    Value *initial = phi->getIncomingValue(0);
    if (phi->getNumIncomingValues() == 2 && phi->getIncomingValue(1) != phi && phi->getIncomingValue(1) != initial)
      continue;
    phi->replaceAllUsesWith(initial);
    unchanged[phi] = initial;
  }
  for (Join::Edge &edge : exit.edges)
    for (Value *&value : edge.values)
      value = unchanged.lookup_or(value, value);
}

void Emitter::emitLoop(const Stmt &stmt) {
  Join exit(slots_);
  bool runsOnce = !stmt.loop->testsFirst && stmt.expr->isConstant && constantOf(scalar(*stmt.expr)) == 0;
  if (runsOnce || shouldUnroll(stmt))
    emitUnrolled(stmt, exit);
  else
    emitRolled(stmt, exit);
  land(exit);
}

} // namespace dxkiln::hlsl
