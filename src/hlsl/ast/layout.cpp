#include "hlsl/ast/layout.h"

namespace dxkiln::hlsl {

unsigned BufferLayout::offsetOfComponent(const Type *type, unsigned component) const {
  unsigned bytes = infoOf(type->scalar).bytes;
  if (!type->isMatrix())
    return component * bytes;
  unsigned major = component / type->columns;
  unsigned minor = component % type->columns;
  unsigned length = type->columns;
  if (!isRowMajor(type)) {
    std::swap(major, minor);
    length = type->rows;
  }
  return major * (rules_ == Rules::Registers ? llvm::alignTo(length * bytes, RegisterBytes) : length * bytes) +
         minor * bytes;
}

uint64_t BufferLayout::strideOf(const Type *element) {
  return rules_ == Rules::Registers ? llvm::alignTo(sizeOf(element), RegisterBytes) : sizeOf(element);
}

uint64_t BufferLayout::sizeOf(const Type *type) {
  if (type->isStruct())
    return layoutOf(*type->record).size;
  if (type->isArray()) {
    uint64_t element = sizeOf(type->element);
    return type->count
               ? (type->count - 1) * llvm::alignTo(element, rules_ == Rules::Registers ? RegisterBytes : 1) + element
               : 0;
  }
  if (!type->isNumeric())
    return 0;
  unsigned bytes = infoOf(type->scalar).bytes;
  unsigned last = offsetOfComponent(type, type->scalarCount - 1);
  // DXC reserves 32 bits for each 16-bit element of a matrix's last register.
  if (type->isMatrix() && rules_ == Rules::Registers && bytes == 2)
    return llvm::alignDown(last, RegisterBytes) + 2 * (last % RegisterBytes + bytes);
  return last + bytes;
}

unsigned BufferLayout::alignmentOf(const Type *type) {
  type = type->withoutArrays();
  return type->isStruct() ? layoutOf(*type->record).alignment : type->isNumeric() ? infoOf(type->scalar).bytes : 1;
}

uint64_t BufferLayout::place(uint64_t offset, const Type *type) {
  if (rules_ == Rules::Natural)
    return llvm::alignTo(offset, alignmentOf(type));
  uint64_t size = sizeOf(type);
  if (size == 0)
    return offset;
  bool hasSeveralRegisters = type->isMatrix() && (isRowMajor(type) ? type->rows : type->columns) > 1;
  bool startsRegister = type->isAggregate() || hasSeveralRegisters || offset % RegisterBytes + size > RegisterBytes;
  return llvm::alignTo(offset, startsRegister ? RegisterBytes : alignmentOf(type));
}

const BufferLayout::RecordLayout &BufferLayout::layoutOf(const Record &record) {
  if (auto found = records_.find(&record); found != records_.end())
    return *found->second;
  auto layout = std::make_unique<RecordLayout>();
  for (const Field *member : record.members) {
    bool isPlaced = rules_ == Rules::Registers && member->annotations.packOffset;
    layout->offsets.push_back(isPlaced ? *member->annotations.packOffset : place(layout->size, member->type));
    layout->size = std::max(layout->size, layout->offsets.back() + sizeOf(member->type));
    layout->alignment = std::max(layout->alignment, alignmentOf(member->type));
  }
  if (rules_ == Rules::Natural)
    layout->size = llvm::alignTo(layout->size, layout->alignment);
  return *(records_[&record] = std::move(layout));
}

} // namespace dxkiln::hlsl
