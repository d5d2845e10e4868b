// A row ends with its line or at a semicolon, which lets a macro hold a table. Cells may be in double quotes.
#include "driver/binding_table.h"

#include "dxil/names.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace dxkiln::driver {
namespace {

using Row = llvm::SmallVector<llvm::StringRef, 4>;

/// Nothing if a quote is not closed. A last comma starts no cell.
std::optional<Row> splitCells(llvm::StringRef text) {
  Row cells;
  while (!(text = text.ltrim()).empty()) {
    const bool isQuoted = text.consume_front("\"");
    if (isQuoted && !text.contains('"'))
      return std::nullopt;
    const auto [cell, rest] = text.split(isQuoted ? '"' : ',');
    cells.push_back(cell.trim());
    text = rest.ltrim();
    if (isQuoted && !text.empty() && !text.consume_front(","))
      return std::nullopt;
  }
  return cells;
}

class TableReader {
public:
  /// The cause, if the row is at fault.
  std::optional<std::string> read(llvm::StringRef text) {
    const std::optional<Row> row = splitCells(text);
    if (!row)
      return "a quoted cell must end with a quote";
    if (row->empty())
      return std::nullopt;
    if (width_ == 0)
      return readHeadings(*row);
    if (row->size() != width_)
      return "this row has " + std::to_string(row->size()) + " cells, not " + std::to_string(width_);
    const llvm::StringRef name = (*row)[columns_[0]], binding = (*row)[columns_[1]], space = (*row)[columns_[2]];
    Binding numbers;
    if (binding.empty() || !dxil::RegisterLetters.contains(binding[0]) ||
        binding.drop_front().getAsInteger(0, numbers.index))
      return "'" + binding.str() + "' is not a register, such as t0";
    if (space.getAsInteger(0, numbers.space))
      return "'" + space.str() + "' is not the number of a space";
    bindings_[binding[0] + name.str()] = numbers;
    return std::nullopt;
  }

  void apply(dxil::Resource &resource) const {
    const auto found =
        bindings_.find(dxil::RegisterLetters[unsigned(resource.properties.resourceClass)] + resource.name);
    if (found == bindings_.end() || resource.firstRegister)
      return;
    resource.firstRegister = found->second.index;
    resource.space = found->second.space;
  }

private:
  struct Binding {
    uint32_t index = 0;
    uint32_t space = 0;
  };

  std::optional<std::string> readHeadings(const Row &row) {
    static constexpr llvm::StringLiteral Headings[] = {"ResourceName", "Binding", "Space"};
    width_ = row.size();
    for (auto [heading, column] : llvm::zip_equal(Headings, columns_)) {
      auto matches = [&](llvm::StringRef cell) { return cell.equals_insensitive(heading); };
      if (llvm::count_if(row, matches) != 1)
        return "the first row must name the column '" + heading.str() + "' once";
      column = llvm::find_if(row, matches) - row.begin();
    }
    return std::nullopt;
  }

  size_t width_ = 0;
  std::array<size_t, 3> columns_ = {};
  /// By the register's letter and the resource's name.
  llvm::StringMap<Binding> bindings_;
};

} // namespace

llvm::Error applyBindingTable(llvm::StringRef table, llvm::StringRef origin, std::vector<dxil::Resource> &resources) {
  TableReader reader;
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(table, '\n')) {
    ++number;
    for (const llvm::StringRef row : llvm::split(line, ';'))
      if (const std::optional<std::string> cause = reader.read(row))
        return inputError("in the binding table: " + *cause,
                          {origin.str(), number, unsigned(row.data() - line.data() + 1)});
  }
  for (dxil::Resource &resource : resources)
    reader.apply(resource);
  return llvm::Error::success();
}

} // namespace dxkiln::driver
