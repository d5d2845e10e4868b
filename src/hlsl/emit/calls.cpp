// Inlines calls. Arguments are copied in and out, as the language says, unless sharing them cannot be observed.
#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

constexpr size_t MaxCallDepth = 256;

void Emitter::summarize(const Effects &effects, Summary &summary) {
  summary.used.insert_range(effects.globals);
  for (const Write &write : effects.writes)
    if (write.variable->isGlobal())
      summary.written.insert(write.variable);
  for (const Function *callee : effects.calls) {
    if (const Summary &inner = summaryOf(*callee); &inner != &summary) {
      summary.used.insert_range(inner.used);
      summary.written.insert_range(inner.written);
    }
  }
}

const Emitter::Summary &Emitter::summaryOf(const Function &function) {
  std::unique_ptr<Summary> &known = summaries_[&function];
  if (known)
    return *known;
  known = std::make_unique<Summary>();
  Summary &summary = *known;
  // Calls that are too deep are reported when they are inlined.
  if (llvm::SaveAndRestore depth(summaryDepth_, summaryDepth_ + 1); summaryDepth_ <= 4 * MaxCallDepth)
    summarize(function.effects, summary);
  return summary;
}

static bool overlap(const Place &a, const Place &b) {
  return a.kind == Place::Kind::Variable && b.kind == a.kind && a.leaves == b.leaves &&
         a.leaf < b.leaf + b.whole()->leafCount && b.leaf < a.leaf + a.whole()->leafCount;
}

/// `others` are the call's arguments that the callee could reach through another parameter.
bool Emitter::canShare(const Place &place, const Variable &parameter, const Function &callee,
                       llvm::ArrayRef<Place> others) {
  if (!place.type->sameAs(parameter.type))
    return false;
  if (parameter.isOut && (parameter.isAtomicTarget || parameter.isMeshPayload || place.kind == Place::Kind::Signature))
    return true;
  if (!parameter.isOut && (parameter.isWritten || !(parameter.type->hasArray || parameter.isMeshPayload)))
    return false;
  if (place.kind == Place::Kind::Pointer)
    return llvm::none_of(others, [&](const Place &other) { return other.base == place.base; });
  if (place.kind != Place::Kind::Variable || place.selection.whole || place.bits || parameter.annotations.precise)
    return false;
  // Other threads see groupshared memory. A copy of a whole array would undo their work, so DXC makes none.
  const Value *memory = place.type->leafCount ? place.leaves[place.leaf].memory : nullptr;
  if (parameter.isOut && memory && memory->getType()->getPointerAddressSpace() == dxil::GroupSharedAddressSpace)
    return parameter.type->hasArray;
  const Summary &summary = summaryOf(callee);
  return llvm::none_of(others, [&](const Place &other) { return overlap(place, other); }) &&
         llvm::none_of(parameter.isOut ? summary.used : summary.written, [&](const Variable *global) {
           return bindingOf(*global) && overlap(place, *bindingOf(*global));
         });
}

Place Emitter::inlineBody(const Function &function) {
  llvm::ArrayRef<Stmt *> body = function.body->children;
  bool returnsLast = function.returnCount == 1 && body.back()->kind == StmtKind::Return && body.back()->expr;
  Lifetime lifetime(*this);
  const DebugInfo::Within within(debug_, function);
  std::optional<Place> result;
  if (!returnsLast && !function.result->isVoid())
    result = allocate(function.result);
  Frame frame{function, Join(slots_), result};
  llvm::SaveAndRestore current(frame_, &frame);
  callStack_.push_back(&function);
  for (const Stmt *stmt : body.drop_back(returnsLast))
    emit(stmt);
  land(frame.exit);
  // After a call that never returns, the rest of its expression still needs a block.
  if (!isReachable())
    enter(makeBlock());
  if (returnsLast && !diagnostics_.shouldStop()) {
    locate(body.back()->location);
    result = placeOf(*body.back()->expr);
  }
  callStack_.pop_back();
  if (!result)
    return temporary(function.result, undefined(function.result));
  if (function.annotations.precise)
    markPrecise(function.result, load(*result), true);
  return snapshot(*result);
}

Place Emitter::emitCall(const Expr &expr) {
  const Function &callee = *expr.function;
  const DebugInfo::Within within(debug_, expr);
  bool isRecursive = llvm::is_contained(callStack_, &callee);
  if (!callee.body && options_.stage == dxil::Stage::Library)
    return emitExternalCall(expr);
  if (!callee.body || isRecursive || callStack_.size() > MaxCallDepth) {
    error(isRecursive ? callee.location : expr.location,
          quote(callee.name) + (!callee.body  ? " is declared but not defined"
                                : isRecursive ? " calls itself, which a shader cannot do"
                                              : " is more than " + std::to_string(MaxCallDepth) + " calls deep"));
    if (isRecursive)
      diagnostics_.note(expr.location, "the call is here");
    return temporary(expr.type, undefined(expr.type));
  }
  llvm::SmallVector<const Variable *, 8> parameters(callee.parameters.begin(), callee.parameters.end());
  if (callee.self)
    parameters.insert(parameters.begin(), callee.self);
  // The object first, then from right to left, as in DXC: shaders that draw random numbers in arguments show it.
  llvm::SmallVector<Place, 6> arguments(parameters.size());
  for (size_t turn = 0, objects = callee.self ? 1 : 0; turn < parameters.size(); ++turn) {
    size_t at = turn < objects ? turn : parameters.size() - 1 - (turn - objects);
    const Variable &parameter = *parameters[at];
    Place place = placeOf(*expr.operands[at]);
    arguments[at] = parameter.isOut || parameter.type->hasArray || parameter.isMeshPayload ? place : snapshot(place);
  }

  Lifetime lifetime(*this);
  llvm::SmallVector<unsigned, 4> copiedOut;
  for (auto [at, parameter] : llvm::enumerate(parameters)) {
    const Place &place = arguments[at];
    bool isWritable = expr.operands[at]->isAssignable;
    llvm::SmallVector<Place, 2> others;
    if (parameter->isOut || parameter->type->hasArray)
      for (auto [other, argument] : llvm::enumerate(arguments))
        if (other != at && parameters[other]->isOut && (parameters[other]->isWritten || parameter->isOut))
          others.push_back(argument);
    if (parameter == callee.self ? isWritable || !parameter->isWritten : canShare(place, *parameter, callee, others)) {
      bind(*parameter, place);
    } else if (!parameter->isOut || !isWritable || parameter->type->in(Stream)) {
      bindValue(*parameter, place);
    } else {
      Place copy = allocateFor(*parameter);
      if (parameter->isIn || parameter->type->hasObject)
        store(copy, builder_.convertValue(load(place), place.type, parameter->type));
      bind(*parameter, copy);
      copiedOut.push_back(at);
    }
  }
  Place result = inlineBody(callee);
  locate(expr.location);
  for (unsigned at : copiedOut)
    store(arguments[at],
          builder_.convertValue(load(*bindingOf(*parameters[at])), parameters[at]->type, arguments[at].type));
  return result;
}

} // namespace dxkiln::hlsl
