// Statements, but for loops.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

void Emitter::emitDeclaration(const Variable &variable) {
  if (variable.initializer)
    return bindValue(variable, placeOf(*variable.initializer));
  Place place = allocateFor(variable);
  bind(variable, place);
  if (variable.type->hasObject)
    store(place, defaultValues(variable.type, /*isZero=*/false));
}

void Emitter::leaveLoops(Join &join, size_t outermost) {
  // A block that leaves its loop is not in that loop, so its wave operations could see the lanes of other trips.
  for (Breakable &loop : llvm::reverse(llvm::drop_begin(frame_->breakables, outermost))) {
    if (loop.isRolled && loop.waveOperationsAtStart != waveOperations_ && isReachable()) {
      leaveUnless(builder_.opaqueTrue(), false, join);
      return jump(*loop.next);
    }
  }
  jump(join);
}

void Emitter::emitReturn(const Stmt &stmt) {
  if (stmt.expr) {
    Values result = values(*stmt.expr);
    if (frame_->result)
      store(*frame_->result, result);
  }
  leaveLoops(frame_->exit, 0);
}

void Emitter::emitSwitch(const Stmt &stmt) {
  Value *value = scalar(*stmt.expr);
  Join exit(slots_);
  // Adjacent labels share a join.
  std::deque<Join> targets;
  llvm::SmallVector<std::pair<llvm::ConstantInt *, Join *>, 16> cases;
  Join *otherwise = &exit;
  auto startsTarget = [&](size_t at) {
    return stmt.children[at]->kind == StmtKind::Case && (at == 0 || stmt.children[at - 1]->kind != StmtKind::Case);
  };
  for (auto [at, child] : llvm::enumerate(stmt.children)) {
    if (startsTarget(at))
      targets.emplace_back(slots_);
    if (child->kind == StmtKind::Case && child->expr)
      cases.emplace_back(
          llvm::ConstantInt::getSigned(llvm::cast<llvm::IntegerType>(value->getType()), child->caseValue),
          &targets.back());
    else if (child->kind == StmtKind::Case)
      otherwise = &targets.back();
  }
  if (llvm::isa<llvm::Constant>(value)) {
    auto *taken = llvm::find_if(cases, [&](auto entry) { return entry.first == value; });
    jump(taken == cases.end() ? *otherwise : *taken->second);
  } else {
    llvm::SwitchInst *branch = builder_.CreateSwitch(value, edgeTo(*otherwise), cases.size());
    for (auto [label, target] : cases)
      branch->addCase(label, edgeTo(*target));
    addHint(branch, stmt.hint);
    builder_.ClearInsertionPoint();
  }
  frame_->breakables.push_back({&exit});
  auto target = targets.begin();
  for (auto [at, child] : llvm::enumerate(stmt.children)) {
    if (startsTarget(at)) {
      // Starting from the exit spares each label the log of all earlier cases. The edges from the switch itself hold no
      // values.
      Join label = exit.withoutEdges(slots_);
      label.block = target->block;
      label.edges = std::move(target++->edges);
      land(label);
    }
    emit(child);
  }
  frame_->breakables.pop_back();
  land(exit);
}

void Emitter::emit(const Stmt *stmt) {
  if (!stmt || !isReachable() || !spend(1, stmt->location))
    return;
  locate(stmt->location);
  switch (stmt->kind) {
  case StmtKind::Block: {
    Lifetime lifetime(*this);
    const DebugInfo::Within within(debug_, *stmt);
    for (const Stmt *child : stmt->children)
      emit(child);
    break;
  }
  case StmtKind::Expression: values(*stmt->expr); break;
  case StmtKind::Declaration:
    emitDeclaration(*stmt->variable);
    if (debug_)
      debug_->declare(*stmt->variable);
    break;
  case StmtKind::If: {
    static constexpr Hint Defaults[] = {Hint::None, Hint::Flatten, Hint::Branch};
    auto ifFalse = [&] { emit(stmt->children[1]); };
    emitBranches(
        scalar(*stmt->expr), stmt->hint == Hint::None ? Defaults[unsigned(options_.flowControl)] : stmt->hint,
        [&] { emit(stmt->children[0]); }, stmt->children[1] ? ifFalse : llvm::function_ref<void()>());
    break;
  }
  case StmtKind::Loop: emitLoop(*stmt); break;
  case StmtKind::Switch: emitSwitch(*stmt); break;
  case StmtKind::Case: break;
  case StmtKind::Break: leaveLoops(*frame_->breakables.back().exit, frame_->breakables.size() - 1); break;
  case StmtKind::Continue:
    jump(*llvm::find_if(llvm::reverse(frame_->breakables), [](const Breakable &loop) { return loop.next; })->next);
    break;
  case StmtKind::Return: emitReturn(*stmt); break;
  case StmtKind::Discard: discard(builder_.getTrue()); break;
  }
}

} // namespace dxkiln::hlsl
