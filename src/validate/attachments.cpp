// The metadata that an instruction may carry.
#include "dxil/analysis/shader_flags.h"
#include "validate/validator.h"

namespace dxkiln::validate {
namespace {

/// Bounds the chains of nodes, which may be cycles.
constexpr unsigned MaxChain = 64;

std::optional<uint64_t> integerAt(const Module &module, const Metadata &node, size_t position) {
  MetadataId operand = position < node.operands.size() ? node.operands[position] : MetadataId();
  return operand ? module.integerValue(module[operand].value) : std::nullopt;
}

bool isKind(const Module &module, MetadataId id, MetadataKind kind) { return id && module[id].kind == kind; }

/// A loop's node holds itself, and perhaps one option.
bool isLoopNode(const Module &module, MetadataId id) {
  for (unsigned step = 0; step < MaxChain; ++step) {
    llvm::ArrayRef<MetadataId> operands = module[id].operands;
    if (operands.empty() || operands.size() > 2)
      return false;
    if (operands[0] != id) {
      llvm::StringRef option = step != 0 && operands[0] ? module[operands[0]].string : "";
      return option == "llvm.loop.unroll.full" || option == "llvm.loop.unroll.disable" ||
             (option == "llvm.loop.unroll.count" && integerAt(module, module[id], 1));
    }
    if (operands.size() == 1 || !isKind(module, operands[1], MetadataKind::Tuple))
      return operands.size() == 1;
    id = operands[1];
  }
  return false;
}

/// A type-based alias node leads through its second operands to a root that holds only a name.
bool isAliasNode(const Module &module, MetadataId id) {
  for (unsigned step = 0; step < MaxChain; ++step) {
    llvm::ArrayRef<MetadataId> operands = module[id].operands;
    if (operands.size() == 1)
      return isKind(module, operands[0], MetadataKind::String);
    if (operands.empty() || operands.size() > 3 || !isKind(module, operands[1], MetadataKind::Tuple) ||
        (operands.size() == 3 && integerAt(module, module[id], 2).value_or(2) > 1))
      return false;
    id = operands[1];
  }
  return false;
}

} // namespace

void Validator::checkAttachment(const Attachment &attachment) {
  const Instruction &instruction = module_[attachment.instruction];
  const Metadata &node = module_[attachment.node];
  llvm::StringRef kind = attachment.kind;
  bool isWellFormed = true;
  if (kind == "dx.precise") {
    bool hasMinimumPrecision = (featuresOf(interface_.flags) & feature::MinimumPrecision) != 0;
    isWellFormed = !hasMinimumPrecision || (node.operands.size() == 1 && integerAt(module_, node, 0).value_or(2) <= 1);
    auto is16Bit = [&](Value value) { return module_[module_.typeOf(value)].bits == 16; };
    if (hasMinimumPrecision && integerAt(module_, node, 0) == 1 && llvm::any_of(instruction.operands, is16Bit))
      reportAt(attachment.instruction, Rule::MinimumPrecisionPrecise);
  } else if (kind == "dx.controlflow.hints") {
    isWellFormed = isTerminator(instruction.kind);
    checkHints(node, attachment.instruction);
  } else if (kind == "dx.nonuniform" && interface_.isLibrary()) {
    isWellFormed = instruction.kind == InstructionKind::GetElementPtr && node.operands.size() == 1 &&
                   integerAt(module_, node, 0) == 1;
  } else if (kind == "llvm.loop") {
    isWellFormed = isLoopNode(module_, attachment.node);
  } else if (kind == "tbaa") {
    isWellFormed = isAliasNode(module_, attachment.node);
  } else if (kind != "range" && kind != "noalias" && kind != "alias.scope") {
    reportAt(attachment.instruction, Rule::UnknownMetadata, "'" + kind + "'");
  }
  if (!isWellFormed)
    reportAt(attachment.instruction, Rule::MalformedMetadata, "'" + kind + "'");
}

/// The node holds itself, its kind's name, and the hints.
void Validator::checkHints(const Metadata &node, InstructionId instruction) {
  bool branches = false, flattens = false;
  for (size_t position = 2; position < node.operands.size(); ++position) {
    auto is = [&](ControlFlowHint hint) { return integerAt(module_, node, position) == uint64_t(hint); };
    branches |= is(ControlFlowHint::Branch);
    flattens |= is(ControlFlowHint::Flatten);
    if (is(ControlFlowHint::ForceCase) && module_[instruction].kind != InstructionKind::Switch)
      reportAt(instruction, Rule::BadHint, "[forcecase] needs a switch");
    if (!is(ControlFlowHint::Branch) && !is(ControlFlowHint::Flatten) && !is(ControlFlowHint::ForceCase))
      reportAt(instruction, Rule::BadHint, "DXIL has only [branch], [flatten] and [forcecase]");
  }
  if (branches && flattens)
    reportAt(instruction, Rule::BadHint, "[branch] and [flatten] exclude each other");
}

} // namespace dxkiln::validate
