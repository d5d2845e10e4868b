// System value semantics: which exist, and what each means at each place in the pipeline.
#pragma once

#include "dxil/kinds.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace dxkiln::dxil {

/// Where a value enters or leaves a stage.
enum class SignaturePoint : uint8_t {
  VertexIn,
  VertexOut,
  PatchConstantIn,
  HullIn,
  HullControlPointIn,
  HullControlPointOut,
  PatchConstantOut,
  DomainIn,
  DomainControlPointIn,
  DomainOut,
  GeometryVertexIn,
  GeometryIn,
  GeometryOut,
  PixelIn,
  PixelOut,
  ComputeIn,
  MeshIn,
  MeshOut,
  MeshPrimitiveOut,
  AmplificationIn
};

enum class SemanticUse : uint8_t {
  NotAllowed,
  SystemValue,
  SystemGenerated,
  /// Treated as a user's own semantic here, whatever its name.
  Arbitrary,
  /// Read through an operation of its own, with no element in the signature.
  NotInSignature,
  /// In the signature, without a register.
  NotPacked,
  Target,
  TessFactor,
  /// In the signature, but read through an operation of its own.
  Shadow,
  ClipOrCull
};

/// The kind of a semantic given without its index, in any letter case. `Invalid` for an unknown `SV_` name.
SemanticKind semanticKind(llvm::StringRef name);

/// The usual spelling of a system value, such as `SV_Position`. Empty for any other kind.
llvm::StringRef semanticName(SemanticKind kind);

SemanticUse semanticUse(SemanticKind kind, SignaturePoint point, Version shaderModel);

/// Where the elements of a signature stand. Nothing if the stage has no such signature.
std::optional<SignaturePoint> signaturePoint(Stage stage, SignatureKind kind);

/// As `semanticUse`, for an element that is in the signature at `point`. That of a geometry shader's vertices also
/// holds the primitive's ID.
SemanticUse elementUse(SemanticKind kind, SignaturePoint point, Version shaderModel);

/// Whether elements at this point carry an interpolation mode.
bool isInterpolated(SignaturePoint point);

} // namespace dxkiln::dxil
