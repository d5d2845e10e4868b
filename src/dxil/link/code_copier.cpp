// Instructions take consecutive ids, so every local value has its new id before the first one is copied.
#include "dxil/link/code_copier.h"

#include "dxil/debug_nodes.h"
#include "dxil/link/link.h"

namespace dxkiln::dxil {

Value CodeCopier::copyConstant(const Constant &constant) {
  const TypeId type = types.copy(constant.type);
  llvm::SmallVector<Value, 8> operands;
  for (const Value operand : constant.operands)
    if (!operands.emplace_back(copy(operand)))
      return {};
  switch (constant.kind) {
  case ConstantKind::Undef: return to_.undef(type);
  case ConstantKind::Zero: return to_.zero(type);
  case ConstantKind::Aggregate: return to_.aggregate(type, operands);
  case ConstantKind::Expression:
    return to_.expression(constant.expression, type, operands, constant.flags, constant.predicate);
  default: return to_.scalar(type, constant.bits);
  }
}

Value CodeCopier::copy(Value value) {
  if (value.kind() == ValueKind::Literal)
    return value;
  if (const auto node = value.as<MetadataId>()) {
    const MetadataId made = copy(node);
    return made ? made : to_.metadataTuple({});
  }
  const Constant *constant = from_.find<Constant>(value);
  if (const Value known = mapped(value); known || !constant)
    return known;
  const Value made = copyConstant(*constant);
  return values_[value.bits()] = made;
}

/// False for a node with operands.
MetadataId CodeCopier::copyLeaf(MetadataId id) {
  const Metadata &node = from_[id];
  if (node.kind == MetadataKind::String)
    return to_.metadataString(node.string);
  const Value value = node.kind == MetadataKind::Value && node.value.isConstant() ? copy(node.value) : Value();
  return value ? to_.metadataValue(value) : MetadataId();
}

MetadataId CodeCopier::copy(MetadataId root) {
  // Nodes may form cycles and long chains. Each is made with its leaves, and gets its other operands afterwards.
  llvm::SmallVector<MetadataId> pending;
  auto isNode = [&](MetadataId id) { return id && from_[id].kind == MetadataKind::Tuple; };
  auto start = [&](MetadataId id) {
    MetadataId &made = nodes_[id.index];
    if (made)
      return made;
    llvm::SmallVector<MetadataId, 16> operands;
    for (const MetadataId operand : from_[id].operands)
      operands.push_back(!operand || isNode(operand) ? MetadataId() : copyLeaf(operand));
    pending.push_back(id);
    return made = to_.addMetadata(from_[id], operands);
  };
  const MetadataId result = isNode(root) ? start(root) : root ? copyLeaf(root) : root;
  while (!pending.empty()) {
    const MetadataId id = pending.pop_back_val();
    for (auto [operand, made] :
         llvm::zip_equal(from_[id].operands, llvm::MutableArrayRef(to_[nodes_[id.index]].operands)))
      if (isNode(operand))
        made = start(operand);
  }
  return result;
}

/// LLVM would refuse much of what DXC writes, so only the plain facts are kept.
MetadataId CodeCopier::lineOf(uint64_t line, uint64_t column, MetadataId scope, MetadataId inlinedAt, unsigned depth) {
  auto field = [&](MetadataId node, llvm::StringRef name) { return findDebugField(from_, node, name); };
  auto text = [&](MetadataId id) { return to_.metadataString(id ? from_[id].string : ""); };
  auto number = [&](MetadataId id) { return id ? from_[id].number : 0; };
  MetadataId call = inlinedAt ? calls_.lookup(inlinedAt.index) : MetadataId();
  if (inlinedAt && !call && depth < MaxScopeDepth) {
    call = lineOf(number(field(inlinedAt, "line")), number(field(inlinedAt, "column")), field(inlinedAt, "scope"),
                  field(inlinedAt, "inlinedAt"), depth + 1);
    calls_[inlinedAt.index] = call;
  }
  const MetadataId function = findSubprogram(from_, scope);
  return to_.metadataTuple({text(field(field(scope, "file"), "filename")), to_.metadataI32(line),
                            to_.metadataI32(column), text(field(function, "name")),
                            to_.metadataI32(number(field(function, "line"))), call});
}

void CodeCopier::copyBody(FunctionId original, FunctionId target) {
  const Function &function = from_[original];
  const IdRange<Block> blocks = to_.beginBody(target, function.blocks.size());
  for (uint32_t at = 0; at < blocks.size(); ++at)
    map(function.blocks[at], blocks[at]);
  for (uint32_t at = 0; at < function.arguments.size(); ++at)
    map(function.arguments[at], to_[target].arguments[at]);
  uint32_t next = to_.all<Instruction>().size();
  for (const InstructionId id : function.instructions)
    if (!describesVariable(from_, from_[id]))
      map(id, InstructionId{next++});
  for (const InstructionId id : function.instructions) {
    Instruction made = from_[id];
    if (describesVariable(from_, made))
      continue;
    llvm::SmallVector<Value, 20> operands;
    for (const Value operand : made.operands)
      operands.push_back(copy(operand));
    made.type = types.copy(made.type);
    made.callee = mapped(made.callee).as<FunctionId>();
    made.attributes = copy(made.attributes);
    made.location = {};
    const InstructionId appended = to_.append(made, operands);
    for (const Attachment &attachment : from_.attachments(id))
      if (const MetadataId node = copy(attachment.node); node && attachment.kind != LineMetadata)
        to_.attach(appended, attachment.kind, node);
    if (const LocationId place = from_[id].location; place && from_[place].scope)
      to_.attach(appended, LineMetadata,
                 lineOf(from_[place].line, from_[place].column, from_[place].scope, from_[place].inlinedAt));
  }
}

} // namespace dxkiln::dxil
