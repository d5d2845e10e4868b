// The values that graphics stages hand to each other, matched by semantic.
#pragma once

#include "dxil/interface.h"
#include "execute/machine/numbers.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <map>

namespace dxkiln::execute {

/// A row of four words for each semantic that the pipeline knows. A half is held as a float.
using Row = std::array<uint32_t, 4>;
using Vertex = std::vector<Row>;

class Varyings {
public:
  /// The row of a semantic, which is added if it is new.
  unsigned rowOf(llvm::StringRef name, unsigned index = 0);
  Vertex blank() const { return Vertex(rows_.size()); }

private:
  std::map<std::pair<std::string, unsigned>, unsigned> rows_;
};

/// A signature's view of vertices.
class Port {
public:
  Port(const dxil::Signature &signature, Varyings &varyings);

  /// `address` starts with an operation's element, row and column. Out of range, a load gives zero.
  Bits load(const Vertex &vertex, llvm::ArrayRef<Bits> address, Scalar type) const;
  void store(Vertex &vertex, llvm::ArrayRef<Bits> address, Scalar type, Bits value) const;

  std::optional<unsigned> rowAt(llvm::ArrayRef<Bits> address) const;

  struct Column {
    const dxil::SignatureElement *element;
    unsigned row, column;
  };
  /// Every scalar of the signature.
  llvm::ArrayRef<Column> columns() const { return columns_; }
  std::vector<Column> columnsOf(dxil::SemanticKind kind) const;

private:
  std::vector<std::vector<unsigned>> rows_;
  std::vector<Column> columns_;
};

} // namespace dxkiln::execute
