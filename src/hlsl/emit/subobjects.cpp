// Lists a library's subobjects in its interface.
#include "hlsl/ast/subobjects.h"

#include "hlsl/emit/emitter.h"

namespace dxkiln::hlsl {

using dxil::SubobjectKind;

/// An association's exports are separated by semicolons.
static void splitExports(std::vector<std::string> &names) {
  std::string list = std::move(names.back());
  names.pop_back();
  for (llvm::StringRef name : llvm::split(list, ';'))
    if (!name.empty())
      names.push_back(name.str());
}

void Emitter::emitSubobjects() {
  for (const Variable *global : unit_.globals) {
    if (!global->type->in(Subobject))
      continue;
    if (!global->initializer || global->initializer->kind != ExprKind::InitializerList) {
      error(global->location, "the subobject " + quote(global->name) + " needs a list in braces");
      continue;
    }
    llvm::ArrayRef<Expr *> items = global->initializer->operands;
    dxil::Subobject subobject{global->name->text.str(), subobjectOf(global->type).kind};
    for (auto [at, item] : llvm::enumerate(items)) {
      if (item->kind == ExprKind::String)
        subobject.names.push_back(item->text->text.str());
      else
        subobject.values[at] = evaluate(*item).value_or(0);
    }
    bool isLocal = subobject.kind == SubobjectKind::LocalRootSignature;
    if (isLocal || subobject.kind == SubobjectKind::GlobalRootSignature) {
      subobject.rootSignature = compileRootSignature(subobject.names[0], items[0]->location, isLocal);
      subobject.names.clear();
    } else if (subobject.kind == SubobjectKind::SubobjectToExportsAssociation) {
      splitExports(subobject.names);
    } else if (subobject.kind == SubobjectKind::HitGroup) {
      subobject.values[0] = items.size() == 3;
      subobject.names.resize(3);
    }
    shader_.interface.subobjects.push_back(std::move(subobject));
  }
}

} // namespace dxkiln::hlsl
