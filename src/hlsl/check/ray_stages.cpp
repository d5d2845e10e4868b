#include "hlsl/check/ray_stages.h"

#include "hlsl/ast/call_graph.h"
#include "hlsl/ast/intrinsics.h"
#include "hlsl/ast/visit.h"
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {
namespace {

using dxil::Opcode;
using dxil::Stage;

/// The bits of `Annotations::readStages` and `writeStages`.
enum PayloadStage : uint8_t { Caller = 1, ClosestHit = 2, Miss = 4, AnyHit = 8, Shaders = ClosestHit | Miss | AnyHit };

Opcode opcodeOf(const Expr &expr) {
  return expr.kind == ExprKind::IntrinsicCall ? expr.intrinsic->opcode : Opcode::None;
}

/// The variable that a call hands to other shaders as their payload, or null.
const Variable *tracedPayload(const Expr &expr) {
  if (!llvm::is_contained({Opcode::TraceRay, Opcode::HitObject_TraceRay, Opcode::HitObject_Invoke}, opcodeOf(expr)))
    return nullptr;
  const Expr &argument = *expr.operands.back()->operands[0];
  return argument.kind == ExprKind::Variable ? argument.variable : nullptr;
}

/// The qualified field of `payload` that an expression is or lies in, or null.
const Field *fieldOf(const Expr *expr, const Variable &payload) {
  const Field *field = nullptr;
  for (; llvm::is_contained({ExprKind::Member, ExprKind::Index, ExprKind::Swizzle}, expr->kind);
       expr = expr->operands[0])
    if (expr->kind == ExprKind::Member && expr->field->annotations.hasPayloadAccess)
      field = expr->field;
  return expr->kind == ExprKind::Variable && expr->variable == &payload ? field : nullptr;
}

/// Warns of what is wrong on every path: a write that is dropped, and a read of a field that nothing has set.
void warnOfAccesses(const Function &function, const Variable &payload, PayloadStage stage, Diagnostics &diagnostics) {
  llvm::SmallPtrSet<const Field *, 8> written;
  bool isHandedOn = false;
  visit(function.body, [&](const Expr &expr) {
    if (expr.kind == ExprKind::Call || expr.kind == ExprKind::Destination)
      for (const Expr *operand : expr.operands)
        isHandedOn |=
            (operand->kind == ExprKind::Variable && operand->variable == &payload) || fieldOf(operand, payload);
    return true;
  });
  if (isHandedOn)
    return;
  visit(function.body, [&](const Expr &expr) {
    const Field *target = expr.kind == ExprKind::Assign ? fieldOf(expr.operands[0], payload) : nullptr;
    if (target && written.insert(target).second && !(target->annotations.writeStages & stage))
      diagnostics.warning(expr.operands[0]->location, "payload-access-shader",
                          "this stage may not write " + quote(target->name) + ", so the value is dropped");
    const Field *read = fieldOf(&expr, payload);
    if (read && !written.contains(read) && !(read->annotations.readStages & stage))
      diagnostics.warning(expr.location, "payload-access-shader",
                          "this stage may not read " + quote(read->name) + ", so the value is undefined");
    return !read;
  });
}

bool requireRayPayload(const Variable &payload, Diagnostics &diagnostics) {
  if (!isRayPayload(payload.type))
    diagnostics.error(payload.location, "the payload's type " + quote(payload.type) +
                                            " needs the attribute 'raypayload', or else -disable-payload-qualifiers");
  return isRayPayload(payload.type);
}

} // namespace

void checkRaySignature(const Function &function, Stage stage, Diagnostics &diagnostics) {
  size_t expected = stage == Stage::AnyHit || stage == Stage::ClosestHit ? 2
                    : stage == Stage::Miss || stage == Stage::Callable   ? 1
                                                                         : 0;
  if (!function.result->isVoid() || function.parameters.size() != expected)
    return diagnostics.error(function.location, "an entry point of this stage returns nothing and has " +
                                                    llvm::Twine(expected) + " parameters");
  for (auto [at, parameter] : llvm::enumerate(function.parameters)) {
    if (!parameter->type->isStruct() || parameter->type->hasObject || hasLongVector(parameter->type) ||
        !parameter->isIn || parameter->isOut != (at == 0))
      diagnostics.error(parameter->location, quote(parameter->name) + " must be an " + (at == 0 ? "'inout'" : "'in'") +
                                                 " struct without objects or long vectors");
  }
}

void checkReordering(const Function &function, Stage stage, Diagnostics &diagnostics) {
  llvm::SetVector<const Function *> reached = calleesOf(function);
  reached.insert(&function);
  for (const Function *callee : reached) {
    visit(callee->body, [&](const Expr &expr) {
      if (opcodeOf(expr) != Opcode::None && expr.intrinsic->families & (HitObjectStatic | DxFunction) &&
          !dxil::operation(opcodeOf(expr)).allowedIn(stage)) {
        diagnostics.error(expr.location, "'" + expr.intrinsic->name + "' is not available in this stage");
        diagnostics.note(function.location, "this entry point reaches it");
      }
      return true;
    });
  }
}

void checkAccessQualifiers(const Record &record, Diagnostics &diagnostics) {
  for (const Field *field : record.members) {
    uint8_t reads = field->annotations.readStages, writes = field->annotations.writeStages;
    if ((writes && !reads) || (writes & (ClosestHit | Miss) && !(reads & Caller)))
      diagnostics.error(field->location, quote(field->name) + " is written by a stage after which none reads it");
    else if ((reads && !writes) || (reads & Shaders && !(writes & (Caller | AnyHit))))
      diagnostics.error(field->location, quote(field->name) + " is read by a stage before which none writes it");
  }
}

void checkPayloadUse(const Function &function, Stage stage, Diagnostics &diagnostics) {
  if (stage == Stage::Intersection || stage == Stage::Callable)
    return;
  if (stage != Stage::RayGeneration && requireRayPayload(*function.parameters[0], diagnostics))
    warnOfAccesses(function, *function.parameters[0],
                   stage == Stage::Miss     ? Miss
                   : stage == Stage::AnyHit ? AnyHit
                                            : ClosestHit,
                   diagnostics);
  visit(function.body, [&](const Expr &expr) {
    if (const Variable *payload = tracedPayload(expr))
      requireRayPayload(*payload, diagnostics);
    return true;
  });
}

std::vector<uint32_t> encodeAccessQualifiers(const Record &record, Diagnostics &diagnostics) {
  std::vector<uint32_t> fields;
  for (const Field *field : record.members) {
    const Annotations &annotations = field->annotations;
    if (field->name && annotations.hasPayloadAccess == isRayPayload(field->type))
      diagnostics.error(field->location, quote(field->name) + (annotations.hasPayloadAccess
                                                                   ? " is a payload, whose fields have the qualifiers"
                                                                   : " needs 'read' and 'write' qualifiers"));
    uint32_t &bits = fields.emplace_back();
    for (unsigned stage = 0; stage < 4; ++stage)
      bits |= ((annotations.readStages >> stage & 1) | (annotations.writeStages >> stage & 1) << 1) << 4 * stage;
  }
  return fields;
}

} // namespace dxkiln::hlsl
