// Lays out every type in one pass, which works because a type refers only to earlier ones.

#include "dxil/analysis/layout.h"

#include <llvm/Support/MathExtras.h>

namespace dxkiln::dxil {
namespace {

constexpr unsigned PointerSize = 4;
/// Small enough that sums of sizes cannot overflow.
constexpr uint64_t MaxSize = 1ULL << 40;

unsigned scalarSize(unsigned bits, bool native16BitTypes) {
  if (bits > 32)
    return 8;
  return native16BitTypes && (bits == 8 || bits == 16) ? bits / 8 : 4;
}

} // namespace

Layout::Layout(const Module &module) {
  shapes_.reserve(module.all<Type>().size());
  for (TypeId id : module.all<Type>()) {
    const Type &type = module[id];
    Shape shape;
    if (type.kind == TypeKind::Struct) {
      shape = layOutStruct(type);
    } else if (type.kind == TypeKind::Array || type.kind == TypeKind::Vector) {
      shape.size = std::min(llvm::SaturatingMultiply<uint64_t>(sizeOf(type.element), type.count), MaxSize);
      shape.alignment = alignmentOf(type.element);
    } else if (type.kind == TypeKind::Pointer) {
      shape.size = shape.alignment = PointerSize;
    } else if (type.bits) {
      shape.size = shape.alignment = scalarSize(type.bits, module.native16BitTypes);
    }
    shapes_.push_back(shape);
  }
}

Layout::Shape Layout::layOutStruct(const Type &type) {
  Shape shape = {.firstOffset = unsigned(offsets_.size())};
  for (TypeId member : type.members) {
    unsigned alignment = type.packed ? 1 : alignmentOf(member);
    offsets_.push_back(llvm::alignTo(shape.size, alignment));
    shape.size = std::min(offsets_.back() + sizeOf(member), MaxSize);
    shape.alignment = std::max(shape.alignment, alignment);
  }
  shape.size = llvm::alignTo(shape.size, shape.alignment);
  return shape;
}

uint64_t groupSharedSize(const Module &module) {
  Layout layout(module);
  uint64_t size = 0;
  for (GlobalId id : module.all<Global>())
    if (module[id].addressSpace == GroupSharedAddressSpace)
      size += layout.sizeOf(module[id].valueType);
  return size;
}

} // namespace dxkiln::dxil
