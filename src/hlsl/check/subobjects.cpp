// The initialiser of a subobject: constant numbers, and strings.
#include "hlsl/ast/subobjects.h"

#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

Expr *Checker::initializeSubobject(const Type *type, Expr *list) {
  llvm::StringRef letters = subobjectOf(type).items;
  if (list->operands.size() != letters.size())
    return error(list->location, quote(type) + " needs " + llvm::Twine(letters.size()) + " items, not " +
                                     llvm::Twine(list->operands.size()));
  for (auto [item, letter] : llvm::zip(list->operands, letters)) {
    while (item->kind == ExprKind::Variable && item->type->kind == TypeKind::String && item->variable->initializer)
      item = item->variable->initializer;
    if (letter == 'u')
      item = convert(item, types_.scalar(Scalar::Uint));
    if (item->isError())
      return item;
    if (letter == 'u' ? !item->isConstant : item->kind != ExprKind::String)
      return error(item->location,
                   llvm::Twine("this item must be a constant ") + (letter == 'u' ? "number" : "string"));
    if (letter == 'S' && item->text->text.empty())
      return error(item->location, "this string cannot be empty");
  }
  list->type = type;
  return list;
}

} // namespace dxkiln::hlsl
