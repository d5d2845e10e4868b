#include "hlsl/reference.h"

#include "dxil/names.h"
#include "hlsl/ast/intrinsics.h"

#include <llvm/ADT/Sequence.h>

namespace dxkiln::hlsl {

constexpr llvm::StringLiteral Introduction = R"(# Intrinsics

`dxkiln intrinsics` prints this page from the compiler's tables. In a signature, `?` marks an optional parameter.

| in a type | meaning |
|---|---|
| `T` | one scalar type, common to the arguments |
| `*`, `N` | any shape, or any vector, common to the arguments |
| `Q`, `X`, `P` | a square matrix; a matrix, transposed in the result; the shapes of a matrix product |
| `E`, `S`, `F` | the object's element; that element's scalar; a template argument |
| `C`, `D`, `M`, `O` | the object's coordinates; without the array slice; with a mip level; an offset |
| `half`, `short`, `ushort`, `ulong` | `float16_t`, `int16_t`, `uint16_t`, `uint64_t` |
| `sbytes`, `ubytes`, `size` | `int8_t4_packed`, `uint8_t4_packed`, `uint` or `float` |
| `cmp`, `scene`, `ray`, `hit` | `SamplerComparisonState`, `RaytracingAccelerationStructure`, `RayDesc`, `dx::HitObject` |
)";

static std::string stagesOf(const Intrinsic &row) {
  llvm::SmallVector<llvm::StringRef> names;
  bool isEverywhere = true;
  for (auto stage :
       llvm::enum_seq_inclusive(dxil::Stage::Pixel, dxil::Stage::Node, llvm::force_iteration_on_noniterable_enum)) {
    if (stage == dxil::Stage::Library)
      continue;
    bool isAllowed = row.lowering == Lowering::TessFactors
                         ? stage == dxil::Stage::Hull
                         : row.opcode == dxil::Opcode::None || dxil::operation(row.opcode).allowedIn(stage);
    isEverywhere &= isAllowed;
    if (isAllowed)
      names.push_back(dxil::nameOf(stage));
  }
  return isEverywhere ? "all" : llvm::join(names, ", ");
}

static std::string ownersOf(const Intrinsic &row) {
  if (row.families & (HitObjectStatic | DxFunction))
    return row.families == DxFunction ? "functions of `dx`" : "static methods of `dx::HitObject`";
  llvm::SmallVector<llvm::StringRef> names;
  for (const ObjectInfo &object : objects())
    if (object.in(row.families))
      names.push_back(object.name);
  return names.empty() ? "functions" : "methods of `" + llvm::join(names, "`, `") + "`";
}

void printIntrinsicReference(llvm::raw_ostream &out) {
  std::map<uint32_t, llvm::SmallVector<const Intrinsic *>> groups;
  for (const Intrinsic &row : intrinsics())
    if (row.lowering != Lowering::Withdrawn)
      groups[row.families].push_back(&row);
  out << Introduction;
  for (const auto &[families, rows] : groups) {
    out << "\nThe " << ownersOf(*rows.front())
        << ":\n\n| name | signature | shader model | stages |\n|---|---|---|---|\n";
    for (const Intrinsic *row : rows)
      out << llvm::formatv("| `{0}` | `{1}` | 6.{2} | {3} |\n", row->name, row->signature, row->minimumModel().minor,
                           stagesOf(*row));
  }
}

} // namespace dxkiln::hlsl
