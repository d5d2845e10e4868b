// Signature packing. Shaders of neighbouring stages may come from different compilers, so every choice is DXC's.

#include "dxil/analysis/packing.h"

#include "dxil/names.h"
#include "dxil/semantics.h"
#include "support/error.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace dxkiln::dxil {
namespace {

constexpr unsigned Columns = 4;
constexpr unsigned ClipAndCullRegisters = 2;

/// An element, or room that is set aside for several.
struct Item {
  SemanticUse use = SemanticUse::Arbitrary;
  Interpolation interpolation = Interpolation::Undefined;
  /// Elements of 16 and 32 bits share no register. Zero for 64 bits.
  unsigned bits = 0;
  unsigned rows = 1;
  unsigned columns = 1;
  SignatureElement *element = nullptr;

  /// Within a register, ranks never fall from left to right.
  uint8_t rank() const { return use == SemanticUse::Arbitrary ? 1 : use == SemanticUse::SystemGenerated ? 3 : 2; }
  bool isUnindexable() const { return use == SemanticUse::SystemValue || use == SemanticUse::SystemGenerated; }
  /// Whether an index into the item leads from this row to the one above (1) and the one below (2).
  uint8_t links(unsigned row) const { return (row > 0 ? 1 : 0) | (row + 1 < rows ? 2 : 0); }
  /// Array tessellation factors go in the last column.
  bool isFactorArray() const { return use == SemanticUse::TessFactor && rows > 1; }

  Item reservation(unsigned rowCount, unsigned columnCount) const {
    return {use, interpolation, bits, rowCount, columnCount};
  }
};

struct Place {
  unsigned row = 0;
  unsigned column = 0;
};

struct Register {
  /// The rank of what is in each column, or zero.
  std::array<uint8_t, Columns> ranks = {};
  Interpolation interpolation = Interpolation::Undefined;
  unsigned bits = 0;
  uint8_t links = 0;
  bool linksAreFinal = false;

  bool admits(const Item &item, uint8_t itemLinks, unsigned column) const {
    if ((links && item.isUnindexable()) || (linksAreFinal && (itemLinks & ~links)) ||
        (item.use == SemanticUse::TessFactor && (links & ~itemLinks)))
      return false;
    if ((interpolation != Interpolation::Undefined && interpolation != item.interpolation) ||
        (bits && bits != item.bits))
      return false;
    for (auto [at, rank] : llvm::enumerate(ranks))
      if (rank && (at < column ? rank > item.rank() : at < column + item.columns || rank < item.rank()))
        return false;
    return true;
  }

  void take(const Item &item, uint8_t itemLinks, unsigned column) {
    std::fill_n(ranks.begin() + column, item.columns, item.rank());
    interpolation = item.interpolation;
    bits = item.bits;
    links |= itemLinks;
    linksAreFinal |= item.isUnindexable() || item.use == SemanticUse::TessFactor;
  }
};

class Registers {
public:
  /// The first place for `item` within the rows from `begin` to before `end`.
  std::optional<Place> find(const Item &item, unsigned begin = 0, unsigned end = MaxSignatureRegisters) const {
    for (unsigned row = begin; row + item.rows <= std::min(end, MaxSignatureRegisters); ++row)
      for (unsigned column = item.isFactorArray() ? Columns - 1 : 0; column + item.columns <= Columns; ++column)
        if (admits(item, {row, column}))
          return Place{row, column};
    return std::nullopt;
  }

  void take(const Item &item, Place place) {
    for (unsigned row = 0; row < item.rows; ++row)
      rows_[place.row + row].take(item, item.links(row), place.column);
  }

  std::optional<Place> takeFirst(const Item &item, unsigned begin = 0, unsigned end = MaxSignatureRegisters) {
    std::optional<Place> place = find(item, begin, end);
    if (place)
      take(item, *place);
    return place;
  }

private:
  bool admits(const Item &item, Place place) const {
    for (unsigned row = 0; row < item.rows; ++row)
      if (!rows_[place.row + row].admits(item, item.links(row), place.column))
        return false;
    return true;
  }

  std::array<Register, MaxSignatureRegisters> rows_;
};

void assign(const Item &item, std::optional<Place> place) {
  item.element->startRow = place ? int(place->row) : -1;
  item.element->startColumn = place ? int(place->column) : -1;
}

/// Clip and cull distances share at most two registers, which are set aside whole as each is first needed.
class DistanceRegisters {
public:
  std::optional<Place> takeFirst(const Item &item, Registers &registers) {
    std::optional<Place> place = own_.takeFirst(item, 0, ClipAndCullRegisters);
    if (!place)
      return std::nullopt;
    if (size_t needed = place->row + item.rows; needed > rows_.size()) {
      unsigned missing = needed - rows_.size();
      unsigned begin = item.rows > 1 && !rows_.empty() ? rows_[0] + 1 : 0;
      std::optional<Place> room = registers.takeFirst(item.reservation(missing, Columns), begin);
      if (!room)
        return std::nullopt;
      for (unsigned row = 0; row < missing; ++row)
        rows_.push_back(room->row + row);
    }
    if (item.rows > 1 && rows_[1] != rows_[0] + 1)
      return std::nullopt;
    return Place{rows_[place->row], place->column};
  }

private:
  Registers own_;
  llvm::SmallVector<unsigned, ClipAndCullRegisters> rows_;
};

void packPrefixStable(llvm::ArrayRef<Item> items) {
  Registers registers;
  DistanceRegisters distances;
  for (const Item &item : items)
    assign(item,
           item.use == SemanticUse::ClipOrCull ? distances.takeFirst(item, registers) : registers.takeFirst(item));
}

/// With an array among them, the distances need two neighbouring registers.
void packDistanceArrays(llvm::ArrayRef<Item> items, Registers &registers) {
  for (unsigned row = 0; row + ClipAndCullRegisters <= MaxSignatureRegisters; ++row) {
    auto takeIn = [&](Registers &where, const Item &item) {
      return where.takeFirst(item, row, row + ClipAndCullRegisters);
    };
    Registers trial = registers;
    if (!llvm::all_of(items, [&](const Item &item) { return takeIn(trial, item).has_value(); }))
      continue;
    for (const Item &item : items)
      assign(item, takeIn(registers, item));
    return;
  }
}

/// Forms at most two groups, each of which then goes side by side wherever there is room.
void packDistanceGroups(llvm::ArrayRef<Item> items, Registers &registers) {
  Registers trial;
  std::array<llvm::SmallVector<Item, Columns>, ClipAndCullRegisters> groups;
  for (const Item &item : items)
    if (std::optional<Place> place = trial.takeFirst(item, 0, ClipAndCullRegisters))
      groups[place->row].push_back(item);
  for (llvm::ArrayRef<Item> group : groups) {
    unsigned width = 0;
    for (const Item &item : group)
      width += item.columns;
    std::optional<Place> place = width ? registers.takeFirst(group[0].reservation(1, width)) : std::nullopt;
    if (!place)
      continue;
    for (const Item &item : group) {
      assign(item, place);
      place->column += item.columns;
    }
  }
}

enum class Turn : uint8_t { WholeRegisters, FactorArrays, Arbitrary, SystemValues, Distances, Generated };

Turn turnOf(const Item &item) {
  switch (item.use) {
  case SemanticUse::ClipOrCull: return Turn::Distances;
  case SemanticUse::SystemGenerated: return Turn::Generated;
  case SemanticUse::TessFactor: return item.isFactorArray() ? Turn::FactorArrays : Turn::SystemValues;
  case SemanticUse::Arbitrary: return item.columns == Columns ? Turn::WholeRegisters : Turn::Arbitrary;
  default: return item.columns == Columns ? Turn::WholeRegisters : Turn::SystemValues;
  }
}

void packOptimized(llvm::MutableArrayRef<Item> items) {
  std::ranges::sort(items, {}, [](const Item &item) {
    return std::tuple(turnOf(item), item.interpolation, -int64_t(item.rows), -int(item.columns), item.element);
  });
  Registers registers;
  for (llvm::ArrayRef<Item> rest = items; !rest.empty();) {
    llvm::ArrayRef<Item> distances = rest.take_while([](const Item &item) { return turnOf(item) == Turn::Distances; });
    if (distances.empty())
      assign(rest[0], registers.takeFirst(rest[0]));
    else if (llvm::any_of(distances, [](const Item &item) { return item.rows > 1; }))
      packDistanceArrays(distances, registers);
    else
      packDistanceGroups(distances, registers);
    rest = rest.drop_front(std::max<size_t>(distances.size(), 1));
  }
}

void packStream(llvm::MutableArrayRef<Item> items, SignaturePoint point, Packing packing) {
  if (point == SignaturePoint::PixelOut) {
    for (const Item &item : items)
      assign(item, Place{item.element->indices[0]});
  } else if (point == SignaturePoint::VertexIn) {
    unsigned row = 0;
    for (const Item &item : items) {
      assign(item, Place{row});
      row += item.rows;
    }
  } else if (packing == Packing::Optimized) {
    packOptimized(items);
  } else {
    packPrefixStable(items);
  }
}

bool takesRegister(SemanticUse use) {
  return use != SemanticUse::NotInSignature && use != SemanticUse::NotPacked && use != SemanticUse::Shadow;
}

bool isPlaced(const Item &item) {
  return item.element->hasRegister() && uint64_t(item.element->startRow) + item.rows <= MaxSignatureRegisters &&
         item.element->startColumn + item.columns <= Columns;
}

class SignaturePacker {
public:
  SignaturePacker(const EntryPoint &entry, const Interface &interface, Packing packing)
      : entry_(entry), interface_(interface), packing_(packing) {}

  llvm::Error pack(Signature &signature, SignatureKind kind) {
    kind_ = kind;
    std::optional<SignaturePoint> point = signaturePoint(entry_.stage, kind);
    std::array<llvm::SmallVector<Item, 16>, MaxStreams> streams;
    for (SignatureElement &element : signature) {
      SemanticUse use = point ? elementUse(element.kind, *point, interface_.shaderModel) : SemanticUse::NotAllowed;
      if (use == SemanticUse::NotAllowed)
        return refuse(element, "is not allowed there");
      if (element.indices.empty() || element.columns - 1 >= Columns || element.stream >= MaxStreams)
        return refuse(element, "must have at least one row, one to four columns and a stream below four");
      if (use == SemanticUse::Arbitrary)
        element.kind = SemanticKind::Arbitrary;
      else
        element.name = semanticName(element.kind);
      if (takesRegister(use))
        streams[element.stream].push_back(
            {use, element.interpolation, registerBits(element.component), element.rows(), element.columns, &element});
    }
    for (llvm::MutableArrayRef<Item> items : streams)
      if (llvm::Error error = items.empty() ? llvm::Error::success() : place(items, *point))
        return error;
    return llvm::Error::success();
  }

private:
  unsigned registerBits(ComponentType component) const {
    unsigned bits = bitWidth(component);
    return bits == 64 ? 0 : interface_.native16BitTypes ? bits : 32;
  }

  llvm::Error place(llvm::MutableArrayRef<Item> items, SignaturePoint point) const {
    if (packing_ == Packing::PrefixStable && llvm::all_of(items, isPlaced))
      return llvm::Error::success();
    for (const Item &item : items)
      assign(item, std::nullopt);
    packStream(items, point, packing_);
    const Item *left = llvm::find_if_not(items, isPlaced);
    if (left == items.end())
      return llvm::Error::success();
    if (left->use == SemanticUse::ClipOrCull)
      return refuse(*left->element, "does not fit in the two registers that clip and cull distances share");
    return refuse(*left->element, "does not fit in the signature's " + llvm::Twine(MaxSignatureRegisters) +
                                      " registers of four components");
  }

  llvm::Error refuse(const SignatureElement &element, const llvm::Twine &cause) const {
    const char *role = kind_ == SignatureKind::Input    ? "input"
                       : kind_ == SignatureKind::Output ? "output"
                       : entry_.stage == Stage::Mesh    ? "primitive output"
                                                        : "patch constant";
    unsigned index = element.indices.empty() ? 0 : element.indices[0];
    return inputError(llvm::Twine(role) + " '" + element.name + llvm::Twine(index) + "' of " + nameOf(entry_.stage) +
                          " shader '" + entry_.name + "' " + cause,
                      element.place);
  }

  const EntryPoint &entry_;
  const Interface &interface_;
  Packing packing_;
  SignatureKind kind_ = SignatureKind::Input;
};

} // namespace

llvm::Error packSignatures(EntryPoint &entry, const Interface &interface, Packing packing) {
  SignaturePacker packer(entry, interface, packing);
  for (SignatureKind kind : SignatureKinds)
    if (llvm::Error error = packer.pack(entry.signature(kind), kind))
      return error;
  return llvm::Error::success();
}

} // namespace dxkiln::dxil
