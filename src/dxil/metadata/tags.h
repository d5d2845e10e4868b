// The names and numbers by which DXIL's metadata is keyed.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace dxkiln::dxil::metadata {

constexpr llvm::StringLiteral DxilVersion = "dx.version";
constexpr llvm::StringLiteral ValidatorVersion = "dx.valver";
constexpr llvm::StringLiteral ShaderModel = "dx.shaderModel";
constexpr llvm::StringLiteral Resources = "dx.resources";
constexpr llvm::StringLiteral TypeAnnotations = "dx.typeAnnotations";
constexpr llvm::StringLiteral ViewIdState = "dx.viewIdState";
constexpr llvm::StringLiteral PayloadAnnotations = "dx.dxrPayloadAnnotations";
constexpr llvm::StringLiteral EntryPoints = "dx.entryPoints";
constexpr llvm::StringLiteral RootSignature = "dx.rootSignature";
constexpr llvm::StringLiteral Subobjects = "dx.subobjects";
constexpr llvm::StringLiteral Counters = "dx.counters";

// Attributes of an entry's function.
constexpr llvm::StringLiteral DenormalAttribute = "fp32-denorm-mode";
constexpr llvm::StringLiteral HelperLanesAttribute = "waveops-include-helper-lanes";

/// Starts the name of a struct whose matrices and minimum-precision members are spelled as a buffer holds them.
constexpr llvm::StringLiteral HostLayoutPrefix = "hostlayout.";

enum class EntryTag : uint8_t {
  ShaderFlags,
  Geometry,
  Domain,
  Hull,
  Threads,
  AutoBindingSpace,
  PayloadSize,
  AttributeSize,
  Stage,
  Mesh,
  Amplification,
  WaveSize,
  RootSignature,
  NodeLaunch,
  NodeIsProgramEntry,
  NodeId,
  NodeLocalRootArgumentsTableIndex,
  NodeSharesInputOf,
  NodeDispatchGrid,
  NodeMaxRecursionDepth,
  NodeInputs,
  NodeOutputs,
  NodeMaxDispatchGrid,
  WaveSizeRange
};

enum class PortTag : uint8_t { Target, Flags, Record, MaxRecords, MaxRecordsSharedWith, ArraySize, AllowSparseNodes };
enum class RecordTag : uint8_t { Size, DispatchGrid, Alignment };
enum class ElementTag : uint8_t { Stream, Symbol, DynamicIndexMask, UsageMask };
enum class ResourceTag : uint8_t { Component, Stride, FeedbackType, Atomic64Use, ReorderCoherent };
enum class AnnotationTag : uint8_t { Structs, Functions };
enum class PayloadTag : uint8_t { Access };

enum class FieldTag : uint8_t {
  Matrix = 2,
  CBufferOffset,
  Semantic,
  Interpolation,
  Name,
  Component,
  Precise,
  Used,
  ResourceProperties,
  BitFields,
  BitFieldWidth,
  VectorSize
};

enum class Orientation : uint8_t { Undefined, RowMajor, ColumnMajor };

} // namespace dxkiln::dxil::metadata
