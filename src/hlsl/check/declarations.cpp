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
  else if (inner->kind == TypeKind::String && (!variable.isGlobal() || symbols_.depth || type->isArray()))
    fail("is a string, which only a global variable can be");
  else if (type->in(Stream) && !(variable.isIn && variable.isOut) && variable.storage == Storage::Parameter)
    fail("is a stream, so it must be 'inout'");
  else if (inner->in(HitObject) && options_.shaderModel < dxil::Version{6, 9})
    fail("is a hit object, which needs shader model 6.9");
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

  if (variable.storage == Storage::Uniform && variable.initializer && !type->hasObject &&
      type->kind != TypeKind::String && !inner->in(Subobject))
    diagnostics_.warning(variable.location, "ignored-initializer",
                         quote(variable.name) +
                             " is a uniform, so its initial value is ignored; a 'static' variable keeps it",
                         Gravity::Advice);
  if (variable.isGlobal())
    checkRegisters(annotations, inner);
}

void Checker::checkRegisters(const Annotations &annotations, const Type *type) {
  for (auto [at, binding] : llvm::enumerate(annotations.registers)) {
    if (!binding.letter)
      continue;
    bool isLegacy = type->in(View) ? binding.letter == 'c'
                                   : sharesRegisters(type) && llvm::StringRef("ts").contains(binding.letter);
    if (type->isResource() && binding.letter != registerLetterOf(*type->object) && !isLegacy)
      diagnostics_.error(binding.location,
                         quote(type) + " needs a '" + llvm::Twine(registerLetterOf(*type->object)) + "' register");
    else if (type->isNumeric() && !llvm::StringRef("cbi").contains(binding.letter))
      diagnostics_.error(binding.location, quote(type) + " needs a 'c' register");
    for (const RegisterBinding &earlier : annotations.registers.take_front(at))
      if (earlier.letter == binding.letter && earlier.number != binding.number && !binding.isForProfile &&
          !earlier.isForProfile)
        diagnostics_.error(binding.location, "another register of this kind is already given");
  }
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

} // namespace dxkiln::hlsl
