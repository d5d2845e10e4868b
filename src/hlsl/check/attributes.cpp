// Checks attributes against their table, so that later stages can take the arguments as they are.
#include "hlsl/ast/attributes.h"

#include "dxil/names.h"
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

/// Whether it is a global, or a part of one at a known place.
static bool isFixedUniform(const Expr &expr) {
  if (expr.kind == ExprKind::Variable)
    return expr.variable->isGlobal();
  bool narrows = expr.kind == ExprKind::Member || expr.kind == ExprKind::Contents ||
                 (expr.kind == ExprKind::Index && expr.operands[1]->isConstant);
  return narrows && isFixedUniform(*expr.operands[0]);
}

bool Checker::checkAttributeArgument(const Attribute &attribute, char kind, Expr *&argument) {
  auto fail = [&](const llvm::Twine &what) {
    diagnostics_.error(argument->location, quote(attribute.name) + " takes " + what);
    return false;
  };
  if (argument->isError())
    return false;
  llvm::StringRef words = attribute.info->words;
  switch (kind) {
  case 'i': {
    if (argument->kind == ExprKind::Literal && isFloat(argument->type->scalar)) {
      diagnostics_.warning(argument->location, "attribute-type",
                           quote(attribute.name) + " takes integers, so this counts as 0");
      argument = integer(argument->location, Scalar::Int, 0);
    }
    std::optional<int64_t> value = constantInteger(argument, "an argument of " + quote(attribute.name));
    argument = integer(argument->location, Scalar::Int64, value.value_or(0));
    return value.has_value();
  }
  case 'n': return (argument->isConstant && argument->type->isScalar()) || fail("a constant number");
  case 's':
    if (argument->kind != ExprKind::String)
      return fail("a string");
    return words.empty() || choiceOf(attribute) || fail("one of: " + llvm::join(llvm::split(words, ' '), ", "));
  case 'e':
    return (argument->type->sameAs(types_.vector(Scalar::Float, 4)) && isFixedUniform(*argument)) ||
           fail("global variables of type 'float4', or such parts of them");
  default: return true;
  }
}

bool Checker::checkAttributeArguments(const Attribute &attribute) {
  auto [required, optional] = attribute.info->arguments.split('?');
  size_t count = attribute.arguments.size(), most = required.size() + optional.size();
  if (count < required.size() || (count > most && attribute.info->sites < OnLoop)) {
    if (llvm::none_of(attribute.arguments, [](const Expr *argument) { return argument->isError(); }))
      diagnostics_.error(attribute.location, quote(attribute.name) + " takes " + llvm::Twine(required.size()) +
                                                 (optional.empty() ? "" : " to " + std::to_string(most)) +
                                                 (most == 1 && optional.empty() ? " argument" : " arguments"));
    return false;
  }
  bool areValid = true;
  for (auto [kind, argument] : llvm::zip(llvm::concat<const char>(required, optional), attribute.arguments))
    areValid &= checkAttributeArgument(attribute, kind, argument);
  return areValid;
}

void Checker::checkAttributeSites(llvm::ArrayRef<Attribute> attributes, uint8_t site) {
  for (const Attribute &attribute : attributes) {
    uint8_t sites = attribute.info->sites;
    if (sites & site)
      continue;
    if (sites == OnFunction && attribute.info->name != "noinline")
      diagnostics_.error(attribute.location, quote(attribute.name) + " applies only to a function");
    else if (sites >= OnLoop)
      diagnostics_.warning(attribute.location, "attribute-statement",
                           quote(attribute.name) + " is ignored: it applies to " +
                               (sites == OnLoop     ? "a loop"
                                : sites == OnSwitch ? "a switch"
                                                    : "an 'if' or a switch"));
  }
}

void checkStageAttributes(const Function &function, dxil::Stage stage, Diagnostics &diagnostics) {
  for (const Attribute &attribute : function.annotations.attributes) {
    uint16_t stages = attribute.info->stages;
    if (stages && !(stages >> unsigned(stage) & 1))
      diagnostics.error(attribute.location,
                        quote(attribute.name) + " does not apply to the stage '" + dxil::nameOf(stage) + "'");
    else if (attribute.info->name == "shader" && dxil::stageNamed(textOf(attribute)) != stage)
      diagnostics.error(attribute.location, "this entry point's stage is '" + dxil::nameOf(stage) + "'");
  }
}

} // namespace dxkiln::hlsl
