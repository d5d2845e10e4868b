// ISG1, OSG1 and PSG1: a record for each row of a signature, in the order of registers, and then the names.

#include "dxil/parts/byte_writer.h"
#include "dxil/parts/parts.h"
#include "dxil/semantics.h"

#include <llvm/ADT/StringMap.h>

namespace dxkiln::dxil {
namespace {

constexpr uint32_t HeaderSize = 8;
constexpr uint32_t RecordSize = 32;

struct Row {
  uint32_t stream;
  uint32_t registerIndex;
  uint32_t nameOffset;
  const SignatureElement *element;
  unsigned row;
};

/// The components that an input always reads, or that an output never writes.
uint8_t accessMask(const SignatureElement &element, uint8_t mask, bool isInput, const Interface &interface) {
  if (!interface.validatorAtLeast(5))
    return isInput ? 0 : ~mask;
  uint8_t used = element.usageMask << std::max(element.startColumn, 0);
  return isInput ? used : ~used & 0xF;
}

} // namespace

uint32_t systemValueCode(SemanticKind kind, TessellatorDomain domain, unsigned row) {
  switch (kind) {
  case SemanticKind::Position: return 1;
  case SemanticKind::ClipDistance: return 2;
  case SemanticKind::CullDistance: return 3;
  case SemanticKind::RenderTargetArrayIndex: return 4;
  case SemanticKind::ViewportArrayIndex: return 5;
  case SemanticKind::VertexID: return 6;
  case SemanticKind::PrimitiveID: return 7;
  case SemanticKind::InstanceID: return 8;
  case SemanticKind::IsFrontFace: return 9;
  case SemanticKind::SampleIndex: return 10;
  case SemanticKind::TessFactor:
    // A line's density comes before its detail.
    return domain == TessellatorDomain::Quad ? 11 : domain == TessellatorDomain::Triangle ? 13 : row == 0 ? 16 : 15;
  case SemanticKind::InsideTessFactor: return domain == TessellatorDomain::Quad ? 12 : 14;
  case SemanticKind::Barycentrics: return 23;
  case SemanticKind::ShadingRate: return 24;
  case SemanticKind::CullPrimitive: return 25;
  case SemanticKind::Target: return 64;
  case SemanticKind::Depth: return 65;
  case SemanticKind::Coverage: return 66;
  case SemanticKind::DepthGreaterEqual: return 67;
  case SemanticKind::DepthLessEqual: return 68;
  case SemanticKind::StencilRef: return 69;
  case SemanticKind::InnerCoverage: return 70;
  default: return 0;
  }
}

uint32_t precisionCode(ComponentType component) {
  return component == ComponentType::F16   ? 1
         : component == ComponentType::I16 ? 4
         : component == ComponentType::U16 ? 5
                                           : 0;
}

uint8_t signatureComponentCode(ComponentType component, const Interface &interface) {
  using enum ComponentType;
  constexpr ComponentType ByCode[] = {Invalid, U32, I32, F32, U16, I16, F16, U64, I64, F64};
  const auto *found = llvm::find(ByCode, component == I1 && interface.validatorAtLeast(5) ? U32 : component);
  return found == std::end(ByCode) ? 0 : found - ByCode;
}

Bytes signaturePart(const Interface &interface, SignatureKind kind) {
  const EntryPoint &entry = interface.entryPoints.front();
  ByteWriter names;
  llvm::StringMap<uint32_t> nameOffsets;
  llvm::SmallVector<Row, 32> rows;
  for (const SignatureElement &element : entry.signature(kind)) {
    bool isArbitrary = element.kind == SemanticKind::Arbitrary;
    auto [known, isNew] = nameOffsets.try_emplace(isArbitrary ? element.name : semanticName(element.kind));
    if (isNew || (isArbitrary && !interface.validatorAtLeast(7)))
      known->second = names.string(known->first());
    for (unsigned row = 0; row < element.rows(); ++row)
      rows.push_back(
          {element.stream, element.hasRegister() ? element.startRow + row : ~0U, known->second, &element, row});
  }
  // The validator compares bytes, and leaves ties to its standard library's unstable sort. So this does too.
  std::ranges::sort(rows, {}, [](const Row &row) { return std::tie(row.stream, row.registerIndex, row.nameOffset); });

  bool isInput = kind == SignatureKind::Input || (kind == SignatureKind::PatchConstant && entry.stage == Stage::Domain);
  ByteWriter out;
  out.u32(rows.size(), HeaderSize);
  for (const Row &row : rows) {
    const SignatureElement &element = *row.element;
    uint8_t mask = ((1 << element.columns) - 1) << std::max(element.startColumn, 0);
    out.u32(row.stream, HeaderSize + rows.size() * RecordSize + row.nameOffset, element.indices[row.row],
            systemValueCode(element.kind, entry.tessellation.domain, row.row),
            signatureComponentCode(element.component, interface), row.registerIndex);
    out.u8(mask, accessMask(element, mask, isInput, interface), 0, 0);
    out.u32(interface.native16BitTypes ? 0 : precisionCode(element.component));
  }
  out.append(names.bytes);
  if (interface.validatorAtLeast(7))
    out.align();
  return std::move(out.bytes);
}

} // namespace dxkiln::dxil
