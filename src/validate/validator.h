// The state that the checks share. Each file of this folder holds the checks on one topic.
#pragma once

#include "dxil/analysis/handles.h"
#include "dxil/analysis/layout.h"
#include "dxil/semantics.h"
#include "validate/dominance.h"
#include "validate/validate.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>

namespace dxkiln::validate {

using namespace dxil;

/// What the walk over a function's code leaves for the checks of the entry points that reach it.
struct FunctionFacts {
  /// The entry points that it is, or whose patch constant function it is.
  llvm::SmallVector<const EntryPoint *, 1> entries;
  bool isPatchConstant = false;
  /// Instructions: the first call of each defined function, and those operations that not every entry point can run.
  llvm::SmallVector<InstructionId, 0> calls, restricted;
  /// Each group-shared variable, with its first use.
  llvm::SmallVector<std::pair<GlobalId, InstructionId>, 0> groupShared;
};

struct EntryFacts {
  FunctionId function;
  /// By `SignatureKind` and element: the columns that the code touches.
  std::array<llvm::SmallVector<uint8_t, 16>, 3> columns;
  bool readsCoverage = false, readsInnerCoverage = false, readsViewId = false;
};

class Validator {
public:
  Validator(const Module &module, const Interface &interface);
  Findings run();

private:
  // validate.cpp
  /// About the current instruction if there is one, and else about the current function.
  void report(Rule rule, const llvm::Twine &detail = {});
  void reportAt(InstructionId instruction, Rule rule, const llvm::Twine &detail = {});
  void reportRange(Rule rule, const llvm::Twine &what, uint64_t value, uint64_t least, uint64_t most);
  void requireRange(Rule rule, const char *what, uint64_t value, uint64_t least, uint64_t most) {
    if (value < least || value > most)
      reportRange(rule, what, value, least, most);
  }
  /// A report costs a walk over the code, even if it is then dropped as a repeat.
  bool isFull() const { return findings_.size() >= MaxFindings || reports_ >= 20 * MaxFindings; }
  SourcePlace currentPlace() const;
  bool atLeast(unsigned minorModel) const { return interface_.shaderModel >= Version{6, minorModel}; }
  EntryFacts &factsOf(const EntryPoint &entry) { return entryFacts_[&entry - interface_.entryPoints.data()]; }
  FunctionFacts &currentFacts() { return functionFacts_[function_.index]; }
  void findEntries();

  // structure.cpp
  bool checkTyping();
  void checkBody();
  void checkEdges(BlockId block);
  void checkPhi(const Instruction &phi, BlockId block);
  void checkOperands(const Instruction &instruction, BlockId block);
  void checkLoops();
  void checkRecursion();
  bool dominates(InstructionId first, InstructionId second) const;

  // symbols.cpp
  void checkModuleHeader();
  void checkFeatures();
  void noteUse(Value value);
  bool isDefined(GlobalId id) const;
  void checkGlobals();
  void checkFunction();
  void checkPrototype(const EntryPoint &entry);
  bool holdsObject(TypeId id);

  // instructions.cpp
  void checkType(TypeId type);
  std::optional<Rule> faultOfMember(TypeId id);
  bool isAllowed(const Instruction &instruction) const;
  void checkInstruction(const Instruction &instruction);
  void checkValues(const Instruction &instruction);
  void checkAddress(const Instruction &instruction);
  void checkBitCast(const Instruction &instruction);
  void checkAtomic(const Instruction &instruction);
  void checkExtract(const Instruction &instruction);

  // attachments.cpp
  void checkAttachment(const Attachment &attachment);
  void checkHints(const Metadata &node, InstructionId instruction);

  // operations.cpp
  void checkCall(const Instruction &call);
  bool checkOperationFunction(const Instruction &call);
  void checkOperation(const Instruction &call);
  void checkRayOperation(const Instruction &call);
  void checkBarrier(const Instruction &call);
  void checkBarrierInStage(const Instruction &call, const EntryPoint &entry);
  void requireModel(unsigned minorModel, const llvm::Twine &what);
  std::optional<uint64_t> requireConstant(const Instruction &call, unsigned position, const char *what);
  void requireSet(llvm::ArrayRef<Value> values);

  // resource_operations.cpp
  void checkHandleCreation(const Instruction &call);
  void checkHandles(const Instruction &call);
  std::optional<ResourceProperties> checkHandle(Value handle);
  void checkStatus(Value status);
  void checkResourceOperation(const Instruction &call, const ResourceProperties &resource);
  bool requireResource(const Instruction &call, const ResourceProperties &resource, unsigned classes, unsigned kinds);
  void checkSampling(const Instruction &call, const ResourceProperties &texture);
  void checkCoordinates(llvm::ArrayRef<Value> coordinates, unsigned count);
  void checkOffsets(llvm::ArrayRef<Value> offsets, ResourceKind kind, bool mayVary);
  void checkTextureLoad(const Instruction &call, const ResourceProperties &texture);
  void checkBufferAccess(const Instruction &call, const ResourceProperties &buffer);
  void checkStoredValues(const Instruction &call, unsigned first, bool isTyped);
  void checkCounter(const Instruction &call, const ResourceProperties &buffer);
  void checkDimension(const Instruction &call, unsigned component);

  // stage_operations.cpp
  void checkStageOperation(const Instruction &call);
  void checkStageOperation(const Instruction &call, const EntryPoint &entry);
  const SignatureElement *checkElementAccess(const Instruction &call, const EntryPoint &entry, SignatureKind kind);
  void checkVertexIndex(Value index, const EntryPoint &entry);
  void checkReachedCode(const EntryPoint &entry);
  void checkInStage(const Instruction &call, const EntryPoint &entry);
  void checkOrderOfCalls();
  llvm::SmallVector<InstructionId, 2> callsOf(Opcode opcode);
  void checkPayload(InstructionId call, const EntryPoint &entry);
  void checkMeshCalls(const EntryPoint &entry);
  void checkAmplificationCalls(const EntryPoint &entry);
  void checkCompletedRecords();

  // resources.cpp
  void checkResources();
  void checkResource(const Resource &resource);
  void reportResource(const Resource &resource, Rule rule, const llvm::Twine &detail);

  // signatures.cpp
  void checkSignature(const EntryPoint &entry, SignatureKind kind);
  void reportElement(const SignatureElement &element, Rule rule, const llvm::Twine &detail = {});
  void checkElement(const SignatureElement &element, const EntryPoint &entry, SignaturePoint point);
  void checkElementInterpolation(const SignatureElement &element, SignaturePoint point);
  void checkElementIndices(const SignatureElement &element);
  void checkRepeats(llvm::ArrayRef<const SignatureElement *> elements);
  void checkPacking(llvm::ArrayRef<const SignatureElement *> elements, SignaturePoint point, bool needsViewIdSlot);
  void checkDepthOutput(const EntryPoint &entry);
  void checkOutputsWritten(const EntryPoint &entry);

  // entry_points.cpp
  void checkEntry(const EntryPoint &entry);
  void checkThreads(const EntryPoint &entry, std::array<unsigned, 3> most, unsigned mostInAll);
  void checkWaveSize(const EntryPoint &entry);
  void checkGeometry(const EntryPoint &entry);
  void checkHull(const EntryPoint &entry);
  void checkDomain(const EntryPoint &entry);
  void checkMesh(const EntryPoint &entry);
  void checkNode(const EntryPoint &entry);

  const Module &module_;
  const Interface &interface_;
  Layout layout_;
  HandleResolver handles_;
  Findings findings_;
  size_t reports_ = 0;

  FunctionId function_;
  InstructionId instruction_;
  /// Of the current function, if it has more than one block.
  std::optional<Dominance> dominance_;
  /// By instruction: its block's position in the function.
  std::vector<uint32_t> blockOf_;

  std::vector<FunctionFacts> functionFacts_;
  std::vector<EntryFacts> entryFacts_;
  llvm::BitVector usedGlobals_, usedFunctions_, resourceGlobals_;
  /// What the current function has used so far, by `Value::bits`, and what it has called, by id.
  llvm::SmallDenseSet<uint32_t, 16> seenSymbols_, seenCallees_;
  /// Pairs of opcode and function that suit each other.
  llvm::SmallDenseSet<uint64_t, 64> checkedCallees_;
  llvm::SmallDenseMap<uint32_t, std::optional<Rule>, 8> memberFaults_;
  llvm::SmallDenseMap<uint32_t, bool> objectHolders_;
  llvm::SmallDenseMap<const Resource *, bool> counterIncrements_;
};

/// The number of vertices that a geometry shader gets. Zero for a number that names no primitive.
unsigned vertexCount(InputPrimitive primitive);

bool hasThreadGroup(const EntryPoint &entry);

/// Its name in quotes or, where reflection has been stripped, its register.
std::string describe(const Resource &resource);

Finding makeFinding(Rule rule, const llvm::Twine &detail);

} // namespace dxkiln::validate
