// Finds the signature components and constant buffer members that the code touches.

#include "dxil/analysis/usage.h"

#include "dxil/analysis/handles.h"

#include <llvm/ADT/DenseSet.h>

namespace dxkiln::dxil {
namespace {

constexpr unsigned RegisterSize = 16;

/// The bytes of a block that one member takes.
struct Member {
  unsigned offset = 0;
  unsigned position = 0;
  /// The size of one element or vector, if a run-time index can lead into this member. Otherwise zero.
  unsigned step = 0;
};

unsigned stepOf(const DataType &type) {
  if (type.shape == DataType::Shape::Array) {
    const DataType *element = type.element.get();
    while (element->shape == DataType::Shape::Array)
      element = element->element.get();
    return stepOf(*element) ? stepOf(*element) : 2 * RegisterSize;
  }
  return type.shape == DataType::Shape::Struct   ? type.cbufferSize
         : type.shape == DataType::Shape::Matrix ? 4 * RegisterSize
                                                 : 0;
}

/// Applications skip the upload of members that are reported unused, so doubt counts as use.
class MemberMarker {
public:
  MemberMarker(const Module &module, Resource &block) : module_(module), used_(block.usedMembers) {
    for (auto [position, field] : llvm::enumerate(block.contents->fields))
      members_.push_back({field.cbufferOffset, unsigned(position), stepOf(*field.type)});
    std::ranges::sort(members_, {}, &Member::offset);
    used_.assign(members_.size(), false);
  }

  /// Notes a read of `size` bytes at `index * scale + offset`.
  void markRead(Value index, unsigned scale, unsigned offset, unsigned size) {
    if (std::optional<uint64_t> constant = module_.integerValue(index))
      markBytes(*constant * scale + offset, size);
    else
      markIndexed(constantPart(index, 0) * scale + offset);
  }

private:
  std::vector<Member>::iterator memberAt(uint32_t offset) {
    auto after = std::ranges::upper_bound(members_, offset, {}, &Member::offset);
    return after == members_.begin() ? after : after - 1;
  }

  void markBytes(uint32_t offset, unsigned size) {
    for (auto member = memberAt(offset); member != members_.end() && member->offset < offset + size; ++member)
      used_[member->position] = true;
  }

  /// `estimate` is the address for an index of zero. In the first element of an array it tells the member; elsewhere
  /// a constant has been folded into it, or it came through a phi.
  void markIndexed(uint32_t estimate) {
    auto member = memberAt(estimate);
    if (member->step && estimate - member->offset < member->step && estimate >= RegisterSize) {
      used_[member->position] = true;
    } else if (!std::exchange(markedAllIndexable_, true)) {
      for (const Member &other : members_)
        used_[other.position] = used_[other.position] || other.step;
    }
  }

  /// The sum of the constant terms.
  uint32_t constantPart(Value value, unsigned depth) const {
    const auto *sum = module_.find<Instruction>(value);
    if (!sum || depth == 4 || (sum->kind != InstructionKind::Add && sum->kind != InstructionKind::Or))
      return module_.integerValue(value).value_or(0);
    return constantPart(sum->operands[0], depth + 1) + constantPart(sum->operands[1], depth + 1);
  }

  const Module &module_;
  std::vector<bool> &used_;
  std::vector<Member> members_;
  bool markedAllIndexable_ = false;
};

bool isBlockWithMembers(const Resource &resource) {
  ResourceKind kind = resource.properties.kind;
  return (kind == ResourceKind::CBuffer || kind == ResourceKind::TBuffer) && resource.typeName.empty() &&
         resource.contents && !resource.contents->fields.empty();
}

std::optional<SignatureKind> accessedSignature(Opcode opcode, Stage stage) {
  switch (opcode) {
  case Opcode::LoadInput: return SignatureKind::Input;
  case Opcode::LoadOutputControlPoint: return stage == Stage::Hull ? SignatureKind::Output : SignatureKind::Input;
  case Opcode::StoreOutput:
  case Opcode::StoreVertexOutput: return SignatureKind::Output;
  case Opcode::LoadPatchConstant:
  case Opcode::StorePatchConstant:
  case Opcode::StorePrimitiveOutput: return SignatureKind::PatchConstant;
  default: return std::nullopt;
  }
}

} // namespace

std::optional<SignatureAccess> signatureAccess(const Module &module, const EntryPoint &entry,
                                               const Instruction &instruction) {
  std::optional<SignatureKind> kind = accessedSignature(instruction.opcode, entry.stage);
  if (!kind)
    return std::nullopt;
  const Signature &signature = entry.signature(*kind);
  uint64_t id = module.integerValue(instruction.argument(0)).value_or(~0U);
  std::optional<uint64_t> row = module.integerValue(instruction.argument(1));
  uint64_t column = module.integerValue(instruction.argument(2)).value_or(~0U);
  if (id >= signature.size() || row.value_or(0) >= signature[id].rows() || column >= signature[id].columns)
    return std::nullopt;
  bool isStore = operation(instruction.opcode).writesMemory();
  return SignatureAccess{*kind, &signature[id], row, unsigned(column), isStore ? instruction.argument(3) : Value()};
}

std::vector<FunctionId> reachableFunctions(const Module &module, const EntryPoint &entry) {
  std::vector<FunctionId> found;
  llvm::SmallDenseSet<uint32_t> seen;
  auto reach = [&](FunctionId id) {
    if (id && !module[id].isDeclaration() && seen.insert(id.index).second)
      found.push_back(id);
  };
  reach(module.findFunction(entry.function));
  if (entry.stage == Stage::Hull)
    reach(module.findFunction(entry.tessellation.patchConstantFunction));
  for (size_t next = 0; next < found.size(); ++next) // NOLINT(modernize-loop-convert): the list grows
    for (const Instruction &instruction : module.instructions(module[found[next]].instructions))
      reach(instruction.callee);
  return found;
}

std::vector<Value> symbolsUsedBy(const Module &module, const Function &function) {
  llvm::DenseSet<uint32_t> seen;
  std::vector<Value> pending, symbols;
  auto visit = [&](Value value) {
    const auto *constant = module.find<Constant>(value);
    if (value.isConstant() && !(constant && constant->operands.empty()) && seen.insert(value.bits()).second)
      (constant ? pending : symbols).push_back(value);
  };
  for (const Instruction &instruction : module.instructions(function.instructions)) {
    visit(instruction.callee);
    llvm::for_each(instruction.operands, visit);
  }
  while (!pending.empty()) {
    llvm::ArrayRef<Value> operands = module.find<Constant>(pending.back())->operands;
    pending.pop_back();
    llvm::for_each(operands, visit);
  }
  llvm::sort(symbols);
  return symbols;
}

bool isImported(const Function &function) {
  return function.isDeclaration() && !function.isOperation && !function.name.starts_with("llvm.");
}

void markUsedElements(const Module &module, EntryPoint &entry) {
  if (entry.inputs.empty() && entry.outputs.empty() && entry.patchConstants.empty())
    return;
  for (SignatureKind kind : SignatureKinds)
    for (SignatureElement &element : entry.signature(kind))
      element.usageMask = element.dynamicIndexMask = 0;
  for (FunctionId function : reachableFunctions(module, entry))
    for (const Instruction &instruction : module.instructions(module[function].instructions)) {
      std::optional<SignatureAccess> access = signatureAccess(module, entry, instruction);
      // A hull shader's read of its own output does not make that written.
      if (!access || (access->signature == SignatureKind::Output && !access->stored))
        continue;
      Signature &signature = entry.signature(access->signature);
      SignatureElement &element = signature[access->element - signature.data()];
      element.usageMask |= 1 << access->column;
      element.dynamicIndexMask |= access->row ? 0 : 1 << access->column;
    }
}

void markUsedMembers(const Module &module, Interface &interface) {
  if (llvm::none_of(interface.resources, isBlockWithMembers))
    return;
  std::vector<std::optional<MemberMarker>> markers;
  markers.reserve(interface.resources.size());
  for (Resource &resource : interface.resources)
    if (auto &marker = markers.emplace_back(); isBlockWithMembers(resource))
      marker.emplace(module, resource);

  HandleResolver handles(module, interface);
  auto markRead = [&](const Instruction &load, TypeId scalar, unsigned scale, unsigned component) {
    const Resource *resource = handles.resourceOf(load.argument(0));
    unsigned size = std::max(module[scalar].bits / 8, interface.native16BitTypes ? 2U : 4U);
    if (auto *marker = resource ? &markers[resource - interface.resources.data()] : nullptr; marker && *marker)
      (*marker)->markRead(load.argument(1), scale, component * size, size);
  };
  for (const Instruction &instruction : module.instructions(module.all<Instruction>())) {
    if (instruction.opcode == Opcode::CBufferLoad)
      markRead(instruction, instruction.type, 1, 0);
    if (instruction.kind != InstructionKind::ExtractValue)
      continue;
    const auto *load = module.find<Instruction>(instruction.operands[0]);
    if (load && (load->opcode == Opcode::CBufferLoadLegacy || load->opcode == Opcode::BufferLoad))
      markRead(*load, instruction.type, RegisterSize, instruction.operands[1].index());
  }
}

} // namespace dxkiln::dxil
