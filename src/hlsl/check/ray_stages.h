// The rules of ray tracing's entry points, and of the access qualifiers on their payloads.
#pragma once

#include "hlsl/ast/ast.h"
#include "hlsl/source/diagnostics.h"

namespace dxkiln::hlsl {

void checkRaySignature(const Function &function, dxil::Stage stage, Diagnostics &diagnostics);

/// Refuses hit objects and reordering where this entry point could reach them and its stage does not have them.
void checkReordering(const Function &function, dxil::Stage stage, Diagnostics &diagnostics);

inline bool isRayPayload(const Type *type) {
  return type->isStruct() && findAttribute(type->record->attributes, "raypayload");
}

/// Every stage that writes a field needs a later one that reads it, and the reverse.
void checkAccessQualifiers(const Record &record, Diagnostics &diagnostics);

/// With qualifiers enabled: an entry point's payloads must be `[raypayload]`, and should be used as they declare.
void checkPayloadUse(const Function &function, dxil::Stage stage, Diagnostics &diagnostics);

/// The qualifiers of each field of a `[raypayload]` struct, as `dxil::PayloadAccess` holds them.
std::vector<uint32_t> encodeAccessQualifiers(const Record &record, Diagnostics &diagnostics);

} // namespace dxkiln::hlsl
