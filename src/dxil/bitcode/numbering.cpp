// Numbers the items of a module for the writer.
#include "dxil/bitcode/numbering.h"

namespace dxkiln::dxil {

bool hasInlineElements(const Module &module, const Constant &constant) {
  const Type &type = module[constant.type];
  if (constant.kind != ConstantKind::Aggregate || type.kind == TypeKind::Struct)
    return false;
  // LLVM 3.7 has no such record for halves or booleans.
  if (!llvm::is_contained({types::I8, types::I16, types::I32, types::I64, types::F32, types::F64}, type.element))
    return false;
  return llvm::all_of(constant.operands, [&](Value element) {
    ConstantKind kind = module.find<Constant>(element)->kind;
    return kind == ConstantKind::Integer || kind == ConstantKind::Float;
  });
}

Numbering::Numbering(const Module &module, bool functionBodies)
    : types(module), constants(module), metadata(module), attributeLists(module), module_(module),
      firstConstant_(module.all<Global>().size() + module.all<Function>().size()) {
  for (GlobalId id : module.all<Global>()) {
    addType(module[id].type);
    addValue(module[id].initializer);
  }
  for (FunctionId id : module.all<Function>()) {
    addType(module[id].pointerType);
    addAttributes(module[id].attributes);
  }
  for (const NamedMetadata &named : module.namedMetadata())
    for (MetadataId node : named.nodes)
      addMetadata(node);
  if (functionBodies)
    addCode();
  // The list grows as it is walked, which spares a recursion as deep as the longest chain of nodes.
  for (size_t done = 0; done != metadata.items().size();)
    for (MetadataId operand : module[metadata.items()[done++]].operands)
      addMetadata(operand);

  // In the order of their ids, operands come before their users, except in cycles.
  metadata.sortBy([](MetadataId id) { return id.index; });
  // Those without operands come first, and by type, because each change of type costs a record.
  constants.sortBy([&](ConstantId id) {
    return uint64_t(module[id].operands.empty() ? module[id].type.index : ~0U) << 32 | id.index;
  });
}

uint32_t Numbering::numberOf(Value constant) const {
  switch (constant.kind()) {
  case ValueKind::Global: return constant.index();
  case ValueKind::Function: return module_.all<Global>().size() + constant.index();
  default: return firstConstant_ + constants.numberOf({constant.index()});
  }
}

void Numbering::addType(TypeId id) {
  if (!id || types.contains(id))
    return;
  addType(module_[id].element);
  for (TypeId member : module_[id].members)
    addType(member);
  types.add(id);
}

void Numbering::addValue(Value value) {
  auto id = value.as<ConstantId>();
  if (!id || constants.contains(id))
    return;
  constants.add(id);
  const Constant &constant = module_[id];
  addType(constant.type);
  if (!hasInlineElements(module_, constant))
    for (Value operand : constant.operands)
      addValue(operand);
}

void Numbering::addMetadata(MetadataId id) {
  if (!id || metadata.contains(id) || module_[id].kind == MetadataKind::Number || isLocal(module_[id]))
    return;
  metadata.add(id);
  addValue(module_[id].value);
}

void Numbering::addAttributes(AttributesId id) {
  if (id && !attributeLists.contains(id))
    attributeLists.add(id);
}

void Numbering::addCode() {
  for (const Instruction &instruction : module_.instructions(module_.all<Instruction>())) {
    addType(instruction.type);
    addAttributes(instruction.attributes);
    for (Value operand : instruction.operands) {
      if (operand.kind() == ValueKind::Constant)
        addValue(operand);
      else if (operand.kind() == ValueKind::Metadata)
        addMetadata({operand.index()});
    }
  }
  for (LocationId id : module_.all<Location>()) {
    addMetadata(module_[id].scope);
    addMetadata(module_[id].inlinedAt);
  }
  for (const Attachment &attachment : module_.attachments()) {
    addMetadata(attachment.node);
    if (!llvm::is_contained(attachmentKinds, attachment.kind))
      attachmentKinds.push_back(attachment.kind);
  }
}

} // namespace dxkiln::dxil
