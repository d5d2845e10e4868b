// The table of HLSL's intrinsic functions and object methods. intrinsics.def explains its columns.
#pragma once

#include "dxil/operations.h"
#include "hlsl/ast/objects.h"

namespace dxkiln::hlsl {

/// The scalars that `T` may be. Others are converted to the first that is named, unless the name ends in `Only`.
enum class Generic : uint8_t {
  None,
  Any,
  Numeric,
  FloatLike,
  AnyFloat,
  Float,
  AnyInt,
  Int16Or32,
  SignedInt16Or32Only,
  UnsignedOnly,
  DoubleOnly,
  Bits32Only,
  Bits16Only,
  Int32Only,
  Int64Only,
  AtomicOnly,
  ExchangeOnly,
  FloatOnly
};

enum class Lowering : uint8_t {
  // Arithmetic, which constants can be made of.
  PerComponent,
  Abs,
  All,
  And,
  Any,
  Atan2,
  Bitcast,
  Clamp,
  ColorToBytes,
  Cross,
  Determinant,
  Distance,
  Dot,
  Dst,
  Exp,
  FaceForward,
  FirstBitHigh,
  Fmod,
  Ldexp,
  Length,
  Lerp,
  Lit,
  Log,
  Log10,
  Degrees,
  Radians,
  Mul,
  Normalize,
  Or,
  Pow,
  Rcp,
  Reflect,
  Refract,
  Select,
  Sign,
  SmoothStep,
  Step,
  Transpose,
  // Arithmetic with `out` parameters or operations of its own.
  Frexp,
  Modf,
  SinCos,
  SplitDouble,
  Fwidth,
  Classify,
  Msad4,
  AddUint64,
  DotAdd,
  Pack,
  Unpack,
  TessFactors,
  // The pipeline.
  Direct,
  Clip,
  NonUniform,
  Evaluate,
  WaveMatch,
  QuadVote,
  HelperLane,
  Barrier,
  Ignored,
  /// Of earlier shader models: only code that is never reached may call it.
  Withdrawn,
  StreamAppend,
  StreamRestart,
  NodeMethod,
  NodeRecord,
  // Resources.
  Atomic,
  ByteAtomic,
  Sample,
  Gather,
  LevelOfDetail,
  SamplerFeedback,
  TextureLoad,
  ElementLoad,
  ByteLoad,
  ByteStore,
  Dimensions,
  Counter,
  Append,
  Consume,
};

struct Intrinsic {
  llvm::StringLiteral name;
  uint32_t families;
  llvm::StringLiteral signature;
  Generic generic;
  Lowering lowering;
  dxil::Opcode opcode = dxil::Opcode::None;
  uint8_t mode = 0;
  dxil::Opcode signedOpcode = dxil::Opcode::None;
  dxil::Opcode unsignedOpcode = dxil::Opcode::None;

  /// Whether it depends on its arguments alone.
  bool isPure() const;
  /// The first shader model that has it.
  dxil::Version minimumModel() const;
};

/// `mode` of an atomic that compares; the others have a `dxil::AtomicOp`.
constexpr uint8_t CompareExchange = 255;

/// The first row of this name, or null. Rows of one name are adjacent.
const Intrinsic *findIntrinsic(llvm::StringRef name);
llvm::ArrayRef<Intrinsic> intrinsics();

} // namespace dxkiln::hlsl
