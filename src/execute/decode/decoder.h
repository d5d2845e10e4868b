// The state that the parts of decoding share. Every value becomes a list of slots, one for each of its scalars.
// A module need not be valid: whatever it holds, no step reaches outside the slots.
#pragma once

#include "execute/decode/decode.h"
#include "execute/steps/steps.h"

#include <unordered_map>

namespace dxkiln::execute {

class Decoder {
public:
  Decoder(const dxil::Program &program, Code &code);
  llvm::Error run();

private:
  using Slots = llvm::SmallVector<Slot, 8>;

  /// Sizes are those of C, with vectors as arrays. They stop growing at `MaxSize`.
  struct Shape {
    uint64_t size = 0;
    uint64_t alignment = 1;
    uint64_t scalars = 0;
  };
  static constexpr uint64_t MaxSize = 1 << 28;
  static constexpr uint64_t MaxScalars = 1 << 16;

  /// What callers and a function's body pass to each other.
  struct Linkage {
    dxil::FunctionId function;
    Slots results;
  };

  void fail(const llvm::Twine &cause);

  // values.cpp: types, constants and variables.
  void measureTypes();
  Scalar scalarOf(dxil::TypeId type);
  Scalar scalarOf(dxil::Value value) { return scalarOf(module_.typeOf(value)); }
  /// Of the members that come before `index` in a struct, array or vector.
  Shape shapeBefore(dxil::TypeId aggregate, uint64_t index) const;
  Layout layoutOf(dxil::TypeId type);
  uint32_t addLayout(dxil::TypeId type);
  Slots newSlots(uint64_t count);
  Slot constant(Bits bits);
  Bits undefined(Scalar type);
  void appendConstant(dxil::Value value, std::vector<Bits> &scalars, unsigned depth = 0);
  Bits evaluate(const dxil::Constant &expression, unsigned depth);
  Bits addVariable(dxil::TypeId type, Variable::Space space, uint64_t count = 1);
  void initialize(Bits pointer, dxil::TypeId type, dxil::Value initializer);
  void declareGlobals();
  /// Never empty. A reference lasts until decoding ends.
  llvm::ArrayRef<Slot> slots(dxil::Value value);
  /// The last scalar stands for those beyond it, so a scalar serves every element of a vector.
  Slot slot(dxil::Value value, size_t element = 0);
  void define(dxil::Value value, llvm::ArrayRef<Slot> scalars);

  // control_flow.cpp
  uint32_t routineOf(dxil::FunctionId function);
  void addEntry(llvm::StringRef name);
  void decodeRoutine(uint32_t number);
  void decodeBlock(dxil::BlockId block);
  void addEdge(dxil::BlockId from, dxil::Value to, Bits value = 0);
  void decodeTerminator(dxil::BlockId block);
  Slots decodeCall(const dxil::Instruction &call);
  void emitCopies(llvm::ArrayRef<Slot> from, llvm::ArrayRef<Slot> to);

  // instructions.cpp
  Slots emit(Step step, llvm::ArrayRef<Slot> operands, unsigned resultCount = 1);
  Slot emitInteger(dxil::InstructionKind kind, Scalar type, Scalar resultType, llvm::ArrayRef<Slot> operands);
  enum class Accuracy : uint8_t { Exact, Rounded, Approximate };
  Slot emitFloat(Step step, Slots operands, Accuracy accuracy, std::optional<Slot> term = {});
  Slot emitFloat(dxil::InstructionKind kind, Scalar type, Slot left, Slot right);
  Slot convert(Slot value, Scalar from, Scalar to);
  /// `term` is one of the terms, if `value` is a sum.
  Slot vary(Slot value, Scalar type, Accuracy accuracy, std::optional<Slot> term = {});
  Slots decodeInstruction(dxil::InstructionId id);
  Slot decodeScalar(const dxil::Instruction &instruction, size_t element);
  Slots decodeBitCast(const dxil::Instruction &cast);
  Slots decodeAggregate(const dxil::Instruction &instruction);
  Slots decodeVector(const dxil::Instruction &instruction);
  Slot decodeElementPointer(const dxil::Instruction &instruction);
  Slots decodeAccess(const dxil::Instruction &instruction);

  // operations.cpp
  void findUses(const dxil::Function &function);
  Slots decodeOperation(dxil::InstructionId id);
  Slots argumentSlots(const dxil::Instruction &call, size_t element);
  Slots decodeElementwise(const dxil::Instruction &call, Step step);
  Slot decodeDot(const dxil::Instruction &call);
  Slots decodeHandle(const dxil::Instruction &call, Step step);
  Slots decodeLoad(dxil::InstructionId id, Step step);
  void decodeVectorStore(const dxil::Instruction &call, Step step);
  Slots decodeRequest(const dxil::Instruction &call, Step step);

  const dxil::Module &module_;
  const dxil::Interface &interface_;
  Code &code_;
  std::optional<std::string> failure_;

  std::vector<Shape> shapes_;
  llvm::DenseMap<uint32_t, llvm::ArrayRef<Slot>> values_;
  std::unordered_map<Bits, Slot> constants_;
  std::vector<Bits> globals_;
  uint64_t undefinedCount_ = 0;

  std::vector<Linkage> linkages_;
  llvm::DenseMap<uint32_t, uint32_t> routines_;
  uint32_t routine_ = 0;
  /// By block: where it is among the code's, and where the latch of the loop that it heads is.
  llvm::DenseMap<uint32_t, uint32_t> places_, latches_;
  /// By instruction: what its users take it for, and what they take each component of a load for.
  llvm::DenseMap<uint32_t, Meaning> meanings_;
  llvm::DenseMap<uint32_t, std::array<Meaning, 8>> componentUses_;
};

} // namespace dxkiln::execute
