// Operations whose validity depends on the entry point that runs them: inputs, outputs, streams, meshes and nodes.
#include "dxil/names.h"
#include "validate/validator.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dxkiln::validate {
namespace {

using enum Opcode;

constexpr unsigned MaxGroupShared = 32 * 1024, MaxMeshGroupShared = 28 * 1024, MaxMeshPayload = 16 * 1024;

bool isComputeLike(Stage stage) {
  return stage == Stage::Compute || stage == Stage::Mesh || stage == Stage::Amplification || stage == Stage::Node;
}

bool needsEntry(Opcode opcode) {
  switch (opcode) {
  case LoadInput:
  case StoreOutput:
  case StoreVertexOutput:
  case StorePrimitiveOutput:
  case StorePatchConstant:
  case LoadOutputControlPoint:
  case OutputControlPointID:
  case DomainLocation:
  case Coverage:
  case InnerCoverage:
  case ViewID:
  case EvalCentroid:
  case EvalSampleIndex:
  case EvalSnapped:
  case AttributeAtVertex:
  case EmitStream:
  case CutStream:
  case EmitThenCutStream: return true;
  default: return false;
  }
}

} // namespace

bool hasThreadGroup(const EntryPoint &entry) {
  return isComputeLike(entry.stage) && (entry.stage != Stage::Node || entry.node.launch != NodeLaunch::Thread);
}

void Validator::checkStageOperation(const Instruction &call) {
  if (!needsEntry(call.opcode))
    return;
  if (currentFacts().entries.empty())
    report(Rule::OperationPlace, operation(call.opcode).name() + " must be in an entry point");
  for (const EntryPoint *entry : currentFacts().entries)
    if (operation(call.opcode).allowedIn(entry->stage))
      checkStageOperation(call, *entry);
}

void Validator::checkStageOperation(const Instruction &call, const EntryPoint &entry) {
  EntryFacts &facts = factsOf(entry);
  auto requirePhase = [&](bool inPatchConstant) {
    if (currentFacts().isPatchConstant != inPatchConstant)
      report(Rule::OperationPlace, operation(call.opcode).name() + (inPatchConstant ? " must be" : " cannot be") +
                                       " in a patch constant function");
  };
  switch (call.opcode) {
  case LoadInput:
    checkElementAccess(call, entry, SignatureKind::Input);
    return checkVertexIndex(call.argument(3), entry);
  case LoadOutputControlPoint: requirePhase(true); [[fallthrough]];
  case StoreOutput:
  case StoreVertexOutput: checkElementAccess(call, entry, SignatureKind::Output); return;
  case StorePatchConstant: requirePhase(true); [[fallthrough]];
  case StorePrimitiveOutput: checkElementAccess(call, entry, SignatureKind::PatchConstant); return;
  case OutputControlPointID: return requirePhase(false);
  case DomainLocation:
    return requireRange(Rule::OperandRange, "the component of SV_DomainLocation",
                        requireConstant(call, 0, "the component").value_or(0), 0,
                        entry.tessellation.domain == TessellatorDomain::Quad ? 1 : 2);
  case ViewID: facts.readsViewId = true; return;
  case Coverage:
  case InnerCoverage:
    (call.opcode == Coverage ? facts.readsCoverage : facts.readsInnerCoverage) = true;
    if (facts.readsCoverage && facts.readsInnerCoverage)
      report(Rule::BothCoverages);
    return;
  case EmitStream:
  case CutStream:
  case EmitThenCutStream:
    if (std::optional<uint64_t> stream = requireConstant(call, 0, "the stream");
        stream && (*stream >= MaxStreams || !(entry.geometry.streamMask >> *stream & 1)))
      report(Rule::BadStream, "stream " + llvm::Twine(*stream) + " is not declared");
    return;
  default: break;
  }
  const SignatureElement *element = checkElementAccess(call, entry, SignatureKind::Input);
  if (element && call.opcode == AttributeAtVertex && element->interpolation != Interpolation::Constant)
    reportElement(*element, Rule::EvaluatedInput, "must be nointerpolation");
  if (element && call.opcode != AttributeAtVertex &&
      (element->interpolation < Interpolation::Linear || element->kind == SemanticKind::Position))
    reportElement(*element, Rule::EvaluatedInput, "must be interpolated, and not the position");
}

/// The operands are the element, the row and the column.
const SignatureElement *Validator::checkElementAccess(const Instruction &call, const EntryPoint &entry,
                                                      SignatureKind kind) {
  std::optional<uint64_t> id = requireConstant(call, 0, "the element"), column = requireConstant(call, 2, "the column");
  if (!id || !column)
    return nullptr;
  if (*id >= entry.signature(kind).size()) {
    report(Rule::OperandRange, "the signature has no element " + llvm::Twine(*id));
    return nullptr;
  }
  const SignatureElement &element = entry.signature(kind)[*id];
  if (std::optional<uint64_t> row = module_.integerValue(call.argument(1)); row && *row >= element.rows())
    reportElement(element, Rule::OutOfBounds, "has no row " + llvm::Twine(int32_t(*row)));
  // Microsoft's validator lets one column too many pass, and so containers that it has signed may have one.
  if (*column > std::min(element.columns, 4U))
    reportElement(element, Rule::OperandRange, "has no column " + llvm::Twine(*column));
  else
    factsOf(entry).columns[unsigned(kind)][*id] |= 1 << *column;
  return &element;
}

void Validator::checkVertexIndex(Value index, const EntryPoint &entry) {
  if (entry.stage == Stage::Vertex || entry.stage == Stage::Pixel) {
    if (!module_.isUndef(index))
      report(Rule::OperandRange, "this stage's inputs have no vertex index");
  } else if (std::optional<uint64_t> vertex = module_.integerValue(index)) {
    unsigned count =
        entry.stage == Stage::Geometry ? vertexCount(entry.geometry.input) : entry.tessellation.inputControlPoints;
    if (*vertex >= count)
      report(Rule::OutOfBounds, "vertex " + llvm::Twine(int32_t(*vertex)) + " of " + llvm::Twine(count));
  }
}

void Validator::checkReachedCode(const EntryPoint &entry) {
  llvm::SmallSetVector<uint32_t, 8> reached;
  for (FunctionId root : {function_, module_.findFunction(entry.tessellation.patchConstantFunction)})
    if (root)
      reached.insert(root.index);
  llvm::SmallDenseSet<uint32_t, 8> groupShared;
  uint64_t groupSharedSize = 0, limit = entry.stage == Stage::Mesh ? MaxMeshGroupShared : MaxGroupShared;
  InstructionId firstTooMuch;
  for (size_t done = 0; done != reached.size();) {
    llvm::SaveAndRestore outerFunction(function_, FunctionId{reached[done++]});
    for (InstructionId call : currentFacts().calls)
      reached.insert(module_[call].callee.index);
    for (InstructionId call : currentFacts().restricted) {
      llvm::SaveAndRestore outerInstruction(instruction_, call);
      checkInStage(module_[call], entry);
    }
    for (auto [global, use] : currentFacts().groupShared) {
      if (!hasThreadGroup(entry))
        reportAt(use, isComputeLike(entry.stage) ? Rule::NeedsThreadGroup : Rule::GroupSharedStage);
      else if (groupShared.insert(global.index).second)
        groupSharedSize = llvm::SaturatingAdd(groupSharedSize, layout_.sizeOf(module_[global].valueType));
      if (groupSharedSize > limit && !firstTooMuch)
        firstTooMuch = use;
    }
  }
  if (firstTooMuch)
    reportAt(firstTooMuch, Rule::GroupSharedSize,
             llvm::Twine(groupSharedSize) + " bytes, where the limit is " + llvm::Twine(limit));
}

void Validator::checkInStage(const Instruction &call, const EntryPoint &entry) {
  const Operation &row = operation(call.opcode);
  if (!row.allowedIn(entry.stage))
    return report(Rule::OperationStage,
                  row.name() + " in " + dxil::nameOf(entry.stage) + " shader '" + entry.name + "'");
  if (row.has(trait::Barrier))
    return checkBarrierInStage(call, entry);
  if (row.has(trait::Gradient) && isComputeLike(entry.stage)) {
    auto [x, y, z] = entry.threads;
    if (!atLeast(6))
      requireModel(6, row.name() + ", which takes derivatives, outside a pixel shader");
    else if (!interface_.validatorAtLeast(8))
      report(Rule::UnsupportedVersion, "derivatives outside a pixel shader need validator 1.8");
    else if (!hasThreadGroup(entry))
      report(Rule::NeedsThreadGroup, row.name());
    else if (y == 1 && z == 1 ? x % 4 != 0 : x % 2 != 0 || y % 2 != 0)
      report(Rule::DerivativeQuads, "numthreads must be (a multiple of 4, 1, 1), or even in x and y");
  }
  if (entry.stage == Stage::Node && call.opcode >= ThreadId && call.opcode <= FlattenedThreadIdInGroup &&
      (call.opcode <= GroupId ? entry.node.launch != NodeLaunch::Broadcasting : !hasThreadGroup(entry)))
    report(Rule::OperationStage, row.name() + " in a node with " + dxil::nameOf(entry.node.launch) + " launch");
}

void Validator::checkOrderOfCalls() {
  for (const EntryPoint *entry : currentFacts().entries) {
    if (entry->stage == Stage::Mesh)
      checkMeshCalls(*entry);
    if (entry->stage == Stage::Amplification)
      checkAmplificationCalls(*entry);
    if (entry->stage == Stage::Node)
      checkCompletedRecords();
  }
}

llvm::SmallVector<InstructionId, 2> Validator::callsOf(Opcode opcode) {
  return llvm::filter_to_vector<2>(currentFacts().restricted,
                                   [&](InstructionId id) { return module_[id].opcode == opcode; });
}

void Validator::checkPayload(InstructionId call, const EntryPoint &entry) {
  llvm::SaveAndRestore outerInstruction(instruction_, call);
  uint64_t size = layout_.sizeOf(module_[module_.overloadOf(module_[call])].element);
  requireRange(Rule::PayloadSize, "its size", std::max<uint64_t>(size, entry.payloadSize), 0, MaxMeshPayload);
  // For an amplification shader, Microsoft's validator holds the declared size only against that of a pointer.
  requireRange(Rule::PayloadSize, "its size", entry.stage == Stage::Mesh ? size : std::min<uint64_t>(size, 4), 0,
               entry.payloadSize);
}

void Validator::checkMeshCalls(const EntryPoint &entry) {
  auto counts = callsOf(SetMeshOutputCounts), payloads = callsOf(GetMeshPayload);
  if (counts.size() > 1)
    reportAt(counts[1], Rule::MeshOutputCounts);
  for (Opcode write : {StoreVertexOutput, StorePrimitiveOutput, EmitIndices})
    for (InstructionId call : callsOf(write))
      if (counts.empty() || (blockOf_[counts[0].index] != blockOf_[call.index] && !dominates(counts[0], call)))
        return reportAt(call, Rule::MeshOutputCounts);
  if (payloads.size() > 1)
    reportAt(payloads[1], Rule::MeshPayloadTwice);
  if (!payloads.empty())
    checkPayload(payloads[0], entry);
}

void Validator::checkAmplificationCalls(const EntryPoint &entry) {
  auto calls = callsOf(DispatchMesh);
  if (calls.size() != 1)
    return reportAt(calls.empty() ? InstructionId() : calls[1], Rule::DispatchMeshOnce);
  checkPayload(calls[0], entry);
  if (!dominance_)
    return;
  std::vector<uint32_t> after = dominance_->flow.postDominators();
  uint32_t block = 0;
  while (block != ControlFlow::None && block != blockOf_[calls[0].index])
    block = after[block];
  if (block == ControlFlow::None)
    reportAt(calls[0], Rule::DispatchMeshOnce);
}

void Validator::checkCompletedRecords() {
  llvm::SmallDenseMap<uint32_t, llvm::SmallVector<InstructionId, 2>> completions;
  for (InstructionId call : callsOf(OutputComplete))
    completions[module_[call].argument(0).bits()].push_back(call);
  for (InstructionId user : module_[function_].instructions)
    for (Value operand : module_[user].operands)
      if (auto found = completions.find(operand.bits()); found != completions.end())
        if (llvm::any_of(found->second, [&](InstructionId completion) { return dominates(completion, user); }))
          reportAt(user, Rule::RecordAfterComplete);
}

} // namespace dxkiln::validate
