// The container's parts that repeat the module's metadata in plain records, for the runtime to read.
#pragma once

#include "dxil/interface.h"
#include "dxil/module.h"

#include <llvm/Support/Error.h>

namespace dxkiln::dxil {

using Bytes = std::vector<uint8_t>;

/// SFI0.
Bytes featurePart(const Interface &interface);
/// ISG1, OSG1 or PSG1. Not for a library.
Bytes signaturePart(const Interface &interface, SignatureKind kind);
/// PSV0. Not for a library.
Bytes pipelineStatePart(const Module &module, const Interface &interface);
/// RDAT, for a library.
Bytes runtimeDataPart(const Module &module, const Interface &interface);
/// VERS, which names the compiler. DXC links libraries only if their VERS parts are equal.
Bytes compilerVersionPart(Version validator);

/// Subobjects are in RDAT alone.
llvm::Expected<std::vector<Subobject>> readSubobjects(llvm::ArrayRef<uint8_t> runtimeData);

/// Direct3D's `D3D_NAME` and `D3D_MIN_PRECISION`.
uint32_t systemValueCode(SemanticKind kind, TessellatorDomain domain, unsigned row);
uint32_t precisionCode(ComponentType component);

/// A component's type as the signature parts and PSV0 number it.
uint8_t signatureComponentCode(ComponentType component, const Interface &interface);

/// The order in which parts list resources.
constexpr ResourceClass PartResourceOrder[] = {ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::SRV,
                                               ResourceClass::UAV};

} // namespace dxkiln::dxil
