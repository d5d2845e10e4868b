// The state that passes share, and how they refuse an input.
#include "passes/common/compilation.h"

#include "passes/common/memory.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

namespace dxkiln::passes {
using namespace llvm;

Compilation::Compilation(ir::Shader &shader, const Options &options)
    : module(*shader.module), interface(shader.interface), options(options), builder(module),
      isHlsl(!shader.needsLegalization),
      keeps16BitIntegers_(interface.native16BitTypes || shader.minimumPrecisionIntegers) {
  builder.native16BitTypes = interface.native16BitTypes;
  for (auto [position, entry] : enumerate(interface.entryPoints)) {
    entries_[entry.function] = position;
    if (!entry.tessellation.patchConstantFunction.empty())
      entries_.try_emplace(entry.tessellation.patchConstantFunction);
  }
}

void Compilation::refuse(const Twine &cause, const SourcePlace &place) {
  if (!refusal_)
    refusal_.emplace(cause.str(), place);
}

void Compilation::refuse(const Function &function, const Twine &cause) {
  if (failed())
    return;
  refuse("in function '" + function.getName() + "': " + cause);
  if (const DISubprogram *scope = function.getSubprogram())
    refusal_->second = {scope->getFilename().str(), scope->getLine(), 1};
}

void Compilation::refuse(const Instruction &instruction, const Twine &cause) {
  if (failed())
    return;
  const DILocation *location = instruction.getDebugLoc();
  if (isHlsl)
    refuse(cause);
  else if (location)
    refuse("in function '" + location->getScope()->getSubprogram()->getName() + "': " + cause);
  else
    refuse(*instruction.getFunction(), cause + "\n  " + spelling(instruction));
  if (location)
    refusal_->second = {location->getFilename().str(), location->getLine(), location->getColumn()};
}

void Compilation::refuseVariable(const Value &variable, const Twine &cause) {
  const Value *user = &variable;
  while (!isa<Instruction>(user) && !user->use_empty() && (user == &variable || isa<ConstantExpr>(user)))
    user = user->user_back();
  std::string message = ("the variable '" + variable.getName() + "' " + cause).str();
  isa<Instruction>(user) ? refuse(*cast<Instruction>(user), message) : refuse(message);
}

Error Compilation::takeError() { return refusal_ ? inputError(refusal_->first, refusal_->second) : Error::success(); }

ir::Builder &Compilation::before(Instruction &instruction) {
  builder.SetInsertPoint(&instruction);
  builder.setStrictMath(!ir::isFast(instruction));
  return builder;
}

AllocaInst *Compilation::addVariable(Function &function, Type *type) {
  return new AllocaInst(type, 0, nullptr, layout().getABITypeAlign(type), "", function.getEntryBlock().begin());
}

dxil::EntryPoint *Compilation::entryOf(const Function &function) const {
  std::optional<unsigned> position = entries_.lookup(function.getName());
  return position ? &interface.entryPoints[*position] : nullptr;
}

bool Compilation::isRoot(const Function &function) const {
  bool isVisible =
      function.hasFnAttribute("hlsl.export") || (function.hasExternalLinkage() && !function.hasHiddenVisibility());
  return isEntry(function) || (isLibrary() && isVisible);
}

SmallVector<Function *, 2> Compilation::definitions() const {
  SmallVector<Function *, 2> functions;
  for (Function &function : module)
    if (!function.isDeclaration())
      functions.push_back(&function);
  return functions;
}

SmallVector<GlobalVariable *> Compilation::globalsFor(Function &function) const {
  // Only in a library can there be more globals than instructions, and many functions to look at them for.
  if (!isLibrary())
    return SmallVector<GlobalVariable *>(make_pointer_range(module.globals()));
  SetVector<GlobalVariable *, SmallVector<GlobalVariable *>> globals;
  for (Instruction &instruction : instructions(function))
    if (Value *pointer = getLoadStorePointerOperand(&instruction))
      if (auto *global = dyn_cast<GlobalVariable>(baseOf(pointer)))
        globals.insert(global);
  return globals.takeVector();
}

SmallVector<CallInst *> Compilation::callsOf(ir::Marker marker) const {
  SmallVector<CallInst *> calls;
  for (Function &function : module)
    if (!function.use_empty() && ir::markerOf(function.user_back()) == marker)
      for (User *user : function.users())
        calls.push_back(cast<CallInst>(user));
  std::reverse(calls.begin(), calls.end());
  return calls;
}

std::optional<dxil::ResourceProperties> Compilation::propertiesOf(const Value *handle) const {
  auto word = [&](unsigned position) { return uint32_t(numberOf(cast<CallInst>(handle)->getArgOperand(position))); };
  switch (ir::markerOf(handle)) {
  case ir::Marker::BoundHandle: return interface.resources[word(0)].properties;
  case ir::Marker::HeapHandle: return dxil::decodeProperties({word(0), word(1)});
  default: return std::nullopt;
  }
}

void replace(Instruction &instruction, Value *value) {
  if (value)
    instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

} // namespace dxkiln::passes
