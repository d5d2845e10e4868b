// The table of DXIL operations, and the enumerations that their constant operands use.
#pragma once

#include "dxil/kinds.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <optional>

namespace dxkiln::dxil {

enum class Opcode : uint16_t {
#define DXIL_OPERATION(number, name, ...) name = number,
#include "dxil/operations.def"
  /// Not an operation. Also one more than the highest number.
  None
};

/// The type of a result or operand. The letters are those of operations.def.
enum class OperandType : char {
  Void = 'v',
  I1 = '1',
  I8 = '8',
  I16 = 'w',
  I32 = 'i',
  I64 = 'l',
  F16 = 'h',
  F32 = 'f',
  F64 = 'd',
  F32Pointer = 'p',
  Overload = 'T',
  /// i1 or i32, or a vector of them as long as the overload.
  ShapedI1 = 'B',
  ShapedI32 = 'I',
  OverloadElement = 'E',
  // The rest are the dx.types.* structs. See `describeStruct`.
  Handle = 'H',
  HitObject = 'O',
  NodeHandle = 'N',
  NodeRecordHandle = 'M',
  ResRet = 'R',
  CBufRet = 'C',
  Dimensions = 'D',
  SamplePos = 'S',
  I32Carry = 'K',
  TwoI32 = '2',
  SplitDouble = 'X',
  FourI32 = '4',
  FourOverloads = 'F',
  ResourceProperties = 'P',
  ResBind = 'Z',
  NodeInfo = 'J',
  NodeRecordInfo = 'Q'
};

/// The attribute that an operation's function has in DXIL, beside `nounwind`. The last three may write memory.
enum class Memory : uint8_t { ReadNone, ReadOnly, ArgumentsOnly, ReadWrite, NoDuplicate, NoReturn };

/// Optional GPU features, as the SFI0 part numbers them.
namespace feature {
enum : uint64_t {
  Doubles = 1ULL << 0,
  RawAndStructuredBuffersInShader4 = 1ULL << 1,
  UAVsAtEveryStage = 1ULL << 2,
  ManyUAVs = 1ULL << 3,
  MinimumPrecision = 1ULL << 4,
  DoubleExtensions = 1ULL << 5,
  ShaderExtensions = 1ULL << 6,
  Level9ComparisonFiltering = 1ULL << 7,
  TiledResources = 1ULL << 8,
  StencilRef = 1ULL << 9,
  InnerCoverage = 1ULL << 10,
  TypedUAVLoadAdditionalFormats = 1ULL << 11,
  RasterizerOrderedViews = 1ULL << 12,
  ViewportAndTargetIndexAtAnyStage = 1ULL << 13,
  WaveOps = 1ULL << 14,
  Int64Ops = 1ULL << 15,
  ViewID = 1ULL << 16,
  Barycentrics = 1ULL << 17,
  NativeLowPrecision = 1ULL << 18,
  ShadingRate = 1ULL << 19,
  RaytracingTier11 = 1ULL << 20,
  SamplerFeedback = 1ULL << 21,
  AtomicInt64OnTypedResource = 1ULL << 22,
  AtomicInt64OnGroupShared = 1ULL << 23,
  DerivativesInMeshAndAmplification = 1ULL << 24,
  ResourceHeapIndexing = 1ULL << 25,
  SamplerHeapIndexing = 1ULL << 26,
  AtomicInt64OnHeapResource = 1ULL << 28,
  AdvancedTextureOps = 1ULL << 29,
  WriteableMSAATextures = 1ULL << 30,
  SampleCmpGradientOrBias = 1ULL << 31,
  ExtendedCommandInfo = 1ULL << 32
};
} // namespace feature

namespace trait {
enum : uint8_t {
  /// Takes differences across the quad: derivatives, and sampling with an implicit level.
  Gradient = 1,
  /// Quad operations are wave operations too.
  Wave = 2,
  Quad = 4,
  Barrier = 8,
  Feedback = 16,
  /// A library may hold it whatever its shader model, because a linker can rewrite it.
  Translatable = 32
};
} // namespace trait

constexpr uint16_t stageBit(Stage stage) { return uint16_t(1U << unsigned(stage)); }

/// Operands are counted from zero, without the opcode.
struct Operation {
  static constexpr unsigned MaxOperands = 18;

  // The text is in place, not behind pointers, so that the table needs no relocation at start-up.
  char nameText[56];
  char classText[40];
  char overloadText[10];
  OperandType result;
  std::array<OperandType, MaxOperands> operands;
  uint8_t operandCount;
  Memory memory;
  uint8_t minorModel;
  uint8_t traits;
  uint16_t stages;
  uint32_t constantOperands;
  uint64_t features;

  llvm::StringRef name() const { return nameText; }
  /// The function is `dx.op.<class>`, then a dot and the overload if there is one.
  llvm::StringRef className() const { return classText; }
  /// As operations.def spells them. Empty if the operation has none.
  llvm::StringRef overloads() const { return overloadText; }
  constexpr bool isOverloaded() const { return overloadText[0] != 0; }
  /// `scalar` is the overload, or its element if it is a vector.
  bool allowsOverload(OperandType scalar, bool vector = false) const;
  constexpr bool mustBeConstant(unsigned operand) const { return (constantOperands >> operand & 1) != 0; }
  constexpr Version minimumModel() const { return {6, minorModel}; }
  constexpr bool allowedIn(Stage stage) const { return (stages & stageBit(stage)) != 0; }
  constexpr bool has(unsigned anyOfTraits) const { return (traits & anyOfTraits) != 0; }
  /// Whether the result depends on which other lanes run it too.
  constexpr bool isConvergent() const { return has(trait::Gradient | trait::Wave | trait::Barrier); }
  constexpr bool writesMemory() const { return memory != Memory::ReadNone && memory != Memory::ReadOnly; }
};

extern const std::array<Operation, size_t(Opcode::None)> Operations;

/// `opcode` must not be `None`.
inline const Operation &operation(Opcode opcode) { return Operations[size_t(opcode)]; }

/// `None` for a number that is reserved or too high.
inline Opcode opcodeFromNumber(uint64_t number) {
  return number < Operations.size() && Operations[number].nameText[0] ? Opcode(number) : Opcode::None;
}

/// A dx.types.* struct.
struct StructDescription {
  /// Where `namedByOverload`, the overload's name follows ("dx.types.ResRet." and "f32" or "v3f32"), then `suffix`.
  llvm::StringRef name;
  /// Letters of `OperandType`. Empty for the four kinds of handle, whose one member is an `i8*`.
  llvm::StringRef members;
  bool namedByOverload = false;
  llvm::StringRef suffix;
};

/// Nothing if `type` is no struct. The rest matters to `ResRet` and `CBufRet` alone: the bits that one element of the
/// overload takes in a buffer (32 for minimum precision), and whether the overload is a vector.
std::optional<StructDescription> describeStruct(OperandType type, unsigned storageBits = 32, bool vector = false);

enum class AtomicOp : uint8_t { Add, And, Or, Xor, IMin, IMax, UMin, UMax, Exchange };
enum class WaveOp : uint8_t { Sum, Product, Min, Max };
enum class WaveBitOp : uint8_t { And, Or, Xor };
enum class WaveMultiPrefixOp : uint8_t { Sum, And, Or, Xor, Product };
/// Floats count as signed.
enum class Signedness : uint8_t { Signed, Unsigned };
enum class QuadOp : uint8_t { ReadAcrossX, ReadAcrossY, ReadAcrossDiagonal };
enum class QuadVoteOp : uint8_t { Any, All };
enum class PackMode : uint8_t { Truncate, UnsignedClamp, SignedClamp };
enum class UnpackMode : uint8_t { Unsigned, Signed };
/// The values of `dx.controlflow.hints` metadata.
enum class ControlFlowHint : uint8_t { Undefined, Branch, Flatten, FastOpt, AllowUAVCondition, ForceCase, Call };

/// The operand of `Barrier`.
namespace barrier_mode {
enum : unsigned { SyncGroup = 1, UAVFenceGlobal = 2, UAVFenceGroup = 4, GroupSharedFence = 8 };
} // namespace barrier_mode

/// The operands of `BarrierByMemoryType` and its kin.
namespace barrier_memory {
enum : unsigned { UAV = 1, GroupShared = 2, NodeInput = 4, NodeOutput = 8, All = 15 };
} // namespace barrier_memory
namespace barrier_semantic {
enum : unsigned { GroupSync = 1, GroupScope = 2, DeviceScope = 4, ReorderScope = 8, All = 15 };
} // namespace barrier_semantic

} // namespace dxkiln::dxil
