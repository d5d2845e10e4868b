// Walks the expressions of a tree.
#pragma once

#include "hlsl/ast/ast.h"

namespace dxkiln::hlsl {

/// Goes on to an expression's operands where it returns true.
using Visitor = llvm::function_ref<bool(const Expr &)>;

inline void visit(const Expr *expr, Visitor visitor) {
  if (expr && visitor(*expr))
    for (const Expr *operand : expr->operands)
      visit(operand, visitor);
}

inline void visit(const Stmt *stmt, Visitor visitor) {
  if (!stmt)
    return;
  visit(stmt->kind == StmtKind::Declaration ? stmt->variable->initializer : stmt->expr, visitor);
  for (const Stmt *child : stmt->children)
    visit(child, visitor);
  if (stmt->kind == StmtKind::Loop)
    visit(stmt->loop->step, visitor);
}

} // namespace dxkiln::hlsl
