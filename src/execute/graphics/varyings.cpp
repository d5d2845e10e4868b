// Maps signatures to the rows of a vertex.
#include "execute/graphics/varyings.h"

#include <llvm/ADT/STLExtras.h>

namespace dxkiln::execute {

unsigned Varyings::rowOf(llvm::StringRef name, unsigned index) {
  return rows_.try_emplace({name.lower(), index}, rows_.size()).first->second;
}

Port::Port(const dxil::Signature &signature, Varyings &varyings) {
  for (const dxil::SignatureElement &element : signature) {
    std::vector<unsigned> &rows = rows_.emplace_back();
    for (const unsigned index : element.indices) {
      rows.push_back(varyings.rowOf(element.name, index));
      for (unsigned column = 0; column < std::min(element.columns, 4U); ++column)
        columns_.push_back({&element, rows.back(), column});
    }
  }
}

std::optional<unsigned> Port::rowAt(llvm::ArrayRef<Bits> address) const {
  if (address[0] >= rows_.size() || address[1] >= rows_[address[0]].size() || address[2] >= 4)
    return std::nullopt;
  return rows_[address[0]][address[1]];
}

Bits Port::load(const Vertex &vertex, llvm::ArrayRef<Bits> address, Scalar type) const {
  const std::optional<unsigned> row = rowAt(address);
  const Bits word = row ? vertex[*row][address[2]] : 0;
  return type == Scalar::F16 ? toHalf(asFloat(word)) : word;
}

void Port::store(Vertex &vertex, llvm::ArrayRef<Bits> address, Scalar type, Bits value) const {
  if (const std::optional<unsigned> row = rowAt(address))
    vertex[*row][address[2]] = type == Scalar::F16 ? bitsOf(halfToFloat(value)) : value;
}

std::vector<Port::Column> Port::columnsOf(dxil::SemanticKind kind) const {
  std::vector<Column> found;
  llvm::copy_if(columns_, std::back_inserter(found),
                [&](const Column &column) { return column.element->kind == kind; });
  return found;
}

} // namespace dxkiln::execute
