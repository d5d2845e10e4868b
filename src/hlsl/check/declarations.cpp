// The rules for variables, object types and function bodies.
#include "dxil/names.h"
#include "hlsl/ast/intrinsics.h"
#include "hlsl/ast/layout.h"
#include "hlsl/check/checker.h"

namespace dxkiln::hlsl {

void Checker::declare(Decl *decl) {
  if (!decl->name)
    return;
  bool isHeap =
      decl->name->text.ends_with("DescriptorHeap") && !symbols_.depth && options_.shaderModel >= dxil::Version{6, 6};
  if (Decl *earlier = isHeap ? symbols_.lookup(decl->name) : symbols_.lookupHere(decl->name)) {
    TypeName *earlierType = earlier->as<TypeName>();
    TypeName *type = decl->as<TypeName>();
    if (earlierType && type && earlierType->type->sameAs(type->type))
      return;
    // As in C, a variable or function may hide a struct of its name.
    if (!earlierType || type || !earlierType->type->record) {
      diagnostics_.error(decl->location, quote(decl->name) + " is already defined");
      diagnostics_.note(earlier->location, "the earlier definition is here");
      return;
    }
  }
  symbols_.declare(decl);
}

bool Checker::requireComplete(Location location, const Type *type, const llvm::Twine &what) {
  const Type *inner = type->withoutArrays();
  if (inner->isVoid() || (inner->isStruct() && !inner->record->isComplete))
    diagnostics_.error(location, what + " has the incomplete type " + quote(inner));
  else if (inner->isStruct() && inner->record->isInterface)
    diagnostics_.error(location, what + " cannot have the interface type " + quote(inner));
  else if (type->isTooLarge())
    diagnostics_.error(location, what + " has more than " + llvm::Twine(MaxScalars) + " scalars");
  else
    return true;
  return false;
}

static char registerLetterOf(const ObjectInfo &object) { return dxil::RegisterLetters[unsigned(object.resourceClass)]; }

static bool containsType(const Type *type, llvm::function_ref<bool(const Type *)> test) {
  type = type->withoutArrays();
  return test(type) || (type->isStruct() && llvm::any_of(type->record->members, [&](const Field *member) {
                          return containsType(member->type, test);
                        }));
}

bool hasLongVector(const Type *type) {
  return containsType(type, [](const Type *part) { return part->isVector() && part->columns > 4; });
}

void Checker::checkVariable(Variable &variable) {
  const Type *type = variable.type;
  const Type *inner = type->withoutArrays();
  const Annotations &annotations = variable.annotations;
  auto fail = [&](const llvm::Twine &why) {
    diagnostics_.error(variable.location, quote(variable.name) + " " + why);
    variable.type = types_.error();
  };
  if (type->isError())
    return;
  if (!requireComplete(variable.location, type, quote(variable.name)))
    variable.type = types_.error();
  else if (type->isArray() && type->count == 0 && !inner->isResource())
    fail("needs a length: only arrays of resources may have none");
  else if (type->kind == TypeKind::String && (!variable.isGlobal() || symbols_.depth))
    fail("is a string, which only a global variable can be");
  else if (type->in(Stream) && !(variable.isIn && variable.isOut) && variable.storage == Storage::Parameter)
    fail("is a stream, so it must be 'inout'");
  else if (type->in(Heap | HeapElement))
    fail("needs a resource's type to hold a heap's descriptor");
  else if (variable.storage == Storage::Uniform && type->isArray() && inner->in(View) && inner->element->hasObject)
    fail("is an array of buffers that hold objects, which cannot be bound");
  else if (inner->in(Subobject) && (!variable.isGlobal() || symbols_.depth || type->isArray()))
    fail("is a subobject, which only a global variable can be");
  else if (variable.storage == Storage::GroupShared && type->hasObject)
    fail("holds an object, which groupshared memory cannot");
  else if (variable.storage == Storage::Uniform && type->hasObject && containsType(type, [](const Type *part) {
             return part->in(Query | HitObject | Stream | Patch | NodeObject);
           }))
    fail("must be static to hold this type");
  else if (variable.storage == Storage::Uniform && hasLongVector(type))
    fail("has a vector of more than four components, which a constant buffer cannot hold");
  else if (!variable.isGlobal() && (!annotations.registers.empty() || annotations.packOffset) &&
           variable.storage == Storage::Local)
    fail("is local, so it has no register or offset");
  else if (variable.storage == Storage::Local && annotations.semantic)
    fail("is local, so it has no semantic");
  else if (annotations.packOffset && (!variable.block || variable.block->location.isInvalid()))
    fail("has a packoffset outside a constant buffer");

  if (variable.storage == Storage::Uniform && variable.initializer && !type->hasObject &&
      type->kind != TypeKind::String && !inner->in(Subobject))
    diagnostics_.warning(variable.location, "ignored-initializer",
                         quote(variable.name) +
                             " is a uniform, so its initial value is ignored; a 'static' variable keeps it",
                         Gravity::Advice);
  if (variable.storage != Storage::Uniform || !inner->isResource())
    return;
  for (const RegisterBinding &binding : annotations.registers)
    if (binding.letter && binding.letter != registerLetterOf(*inner->object) && annotations.registers.size() == 1 &&
        !(inner->in(View) && binding.letter == 'c'))
      diagnostics_.error(binding.location,
                         quote(inner) + " needs a '" + llvm::Twine(registerLetterOf(*inner->object)) + "' register");
}

void Checker::checkObjectElement(Location location, const ObjectInfo &object, const Type *element) {
  auto fail = [&](const llvm::Twine &why) {
    diagnostics_.error(location, quote(element) + " cannot be the element of " + object.name + ": " + why);
  };
  if (element->isError() || !requireComplete(location, element, "the element of " + object.name))
    return;
  if (object.in(View | NodeObject) && !element->isStruct())
    return fail("it must be a struct");
  if (object.in(NodeObject) && element->scalarCount == 0)
    return fail("it is empty");
  if (element->hasObject && !object.in(View))
    return fail("it holds an object");
  if (!object.isStructured() && hasLongVector(element))
    return fail("it has a vector of more than four components");
  if (!object.isTyped())
    return;
  if (!element->isScalar() && !element->isVector())
    return fail("it must be a scalar or a vector");
  if (BufferLayout().sizeOf(element) > RegisterBytes)
    fail("it is larger than four 32-bit values");
}

static bool breaksOut(const Stmt *stmt) {
  if (!stmt || stmt->kind == StmtKind::Loop || stmt->kind == StmtKind::Switch)
    return false;
  return stmt->kind == StmtKind::Break || llvm::any_of(stmt->children, breaksOut);
}

/// Whether control can come out at the end. `truth` gives a condition's value if that is a constant.
static bool canComplete(const Stmt *stmt, llvm::function_ref<std::optional<int64_t>(const Expr *)> truth) {
  if (!stmt)
    return true;
  switch (stmt->kind) {
  case StmtKind::Return:
  case StmtKind::Break:
  case StmtKind::Continue: return false;
  case StmtKind::If: {
    std::optional<int64_t> test = truth(stmt->expr);
    return (test != 0 && canComplete(stmt->children[0], truth)) || (test != 1 && canComplete(stmt->children[1], truth));
  }
  case StmtKind::Loop:
    if (breaksOut(stmt->children[0]))
      return true;
    return stmt->expr && truth(stmt->expr) != 1 && (stmt->loop->testsFirst || canComplete(stmt->children[0], truth));
  default: break;
  }
  bool completes = stmt->kind != StmtKind::Switch;
  bool hasDefault = false;
  for (const Stmt *child : stmt->children) {
    hasDefault |= child->kind == StmtKind::Case && !child->expr;
    completes = child->kind == StmtKind::Case || (completes && canComplete(child, truth));
  }
  if (stmt->kind != StmtKind::Switch)
    return completes;
  return completes || llvm::any_of(stmt->children, breaksOut) || !(hasDefault || stmt->expr->type->isEnum());
}

void Checker::checkFunctionBody(const Function &checked, Location end) {
  auto truth = [&](const Expr *test) {
    return test->isConstant && !test->isError() ? host_.evaluate(*test) : std::nullopt;
  };
  if (!checked.result->isVoid() && !checked.result->isError() && !diagnostics_.hasErrors() &&
      canComplete(checked.body, truth))
    diagnostics_.warning(end, "return-type", quote(checked.name) + " can reach its end without returning a value",
                         Gravity::Error);
  for (const Variable *parameter : checked.parameters)
    if (!parameter->isIn && !parameter->isWritten && parameter->type->isScalar() && !diagnostics_.hasErrors())
      diagnostics_.warning(end, "parameter-usage",
                           "the 'out' parameter " + quote(parameter->name) + " is never given a value");
}

} // namespace dxkiln::hlsl
