// The names of DXIL's enumerators, for messages and reports. A number that names nothing gives "invalid".
#pragma once

#include "dxil/kinds.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace dxkiln::dxil {

/// As in `[shader("vertex")]`.
llvm::StringRef nameOf(Stage stage);
std::optional<Stage> stageNamed(llvm::StringRef name);
/// As in `vs_6_0`. The stages that only a library can hold give `lib`.
llvm::StringRef profilePrefix(Stage stage);
std::optional<Stage> stageOfProfilePrefix(llvm::StringRef prefix);

/// Such as `u32` or `snorm_f16`.
llvm::StringRef nameOf(ComponentType type);
/// As HLSL spells it, without `snorm` or `unorm`.
llvm::StringRef sourceName(ComponentType type, bool native16BitTypes);
llvm::StringRef nameOf(ResourceClass resourceClass);
/// The letter of a register, by `ResourceClass`.
constexpr llvm::StringLiteral RegisterLetters = "tubs";
llvm::StringRef nameOf(ResourceKind kind);
llvm::StringRef nameOf(Interpolation interpolation);
llvm::StringRef nameOf(InputPrimitive primitive);
llvm::StringRef nameOf(PrimitiveTopology topology);
llvm::StringRef nameOf(TessellatorDomain domain);
llvm::StringRef nameOf(TessellatorPartitioning partitioning);
llvm::StringRef nameOf(TessellatorOutput output);
llvm::StringRef nameOf(MeshTopology topology);
llvm::StringRef nameOf(DenormalMode mode);
llvm::StringRef nameOf(NodeLaunch launch);
llvm::StringRef nameOf(SubobjectKind kind);

} // namespace dxkiln::dxil
