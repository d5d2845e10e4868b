// The parts of a ray tracing state object that a library can declare, and what their initialisers hold.
#pragma once

#include "hlsl/ast/ast.h"

namespace dxkiln::hlsl {

struct SubobjectInfo {
  llvm::StringLiteral name;
  dxil::SubobjectKind kind;
  /// A letter for each item: `u` a number, `s` a string, `S` a string that is not empty.
  llvm::StringLiteral items;
};

inline const SubobjectInfo &subobjectOf(const Type *type) {
  using enum dxil::SubobjectKind;
  static constexpr SubobjectInfo Table[] = {
      {"StateObjectConfig", StateObjectConfig, "u"},
      {"GlobalRootSignature", GlobalRootSignature, "S"},
      {"LocalRootSignature", LocalRootSignature, "S"},
      {"SubobjectToExportsAssociation", SubobjectToExportsAssociation, "Ss"},
      {"RaytracingShaderConfig", RaytracingShaderConfig, "uu"},
      {"RaytracingPipelineConfig", RaytracingPipelineConfig, "u"},
      {"RaytracingPipelineConfig1", RaytracingPipelineConfig1, "uu"},
      {"TriangleHitGroup", HitGroup, "ss"},
      {"ProceduralPrimitiveHitGroup", HitGroup, "ssS"},
  };
  return *llvm::find_if(Table, [&](const SubobjectInfo &row) { return row.name == type->object->name; });
}

} // namespace dxkiln::hlsl
