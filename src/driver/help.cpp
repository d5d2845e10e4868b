// Prints the option table, for `--help` and for the manual.
#include "driver/option_table.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

namespace dxkiln::driver {
namespace {

using Kind = OptionRow::Kind;

std::string quoted(const llvm::Twine &text, bool markdown) { return (markdown ? "`" + text + "`" : text).str(); }

std::string usageOf(const OptionRow &row, bool markdown) {
  std::string usage = "-" + row.spelling.str();
  if (row.kind == Kind::Value)
    usage += (row.takesOnlyJoinedValue() ? "<" : " <") + row.valueName.str() + ">";
  usage = quoted(usage, markdown);
  for (const OptionRow &alias : optionTable())
    if (alias.kind == Kind::Alias && alias.text == row.spelling)
      usage += ", " + quoted("-" + alias.spelling, markdown);
  return usage;
}

void printHeading(llvm::raw_ostream &out, llvm::StringRef title, llvm::StringRef column, bool markdown) {
  if (markdown)
    out << "\n## " << title << "\n\n| option | " << column << " |\n|---|---|\n";
  else
    out << '\n' << title << ":\n";
}

void printRow(llvm::raw_ostream &out, llvm::StringRef usage, llvm::StringRef text, bool markdown) {
  constexpr unsigned Width = 28;
  if (markdown)
    out << "| " << usage << " | " << llvm::join(llvm::split(text, '<'), "\\<") << " |\n";
  else if (usage.size() < Width)
    out << "  " << llvm::left_justify(usage, Width) << text << '\n';
  else
    out << "  " << usage << '\n' << llvm::indent(Width + 2) << text << '\n';
}

/// Neighbours with the same reason share a row.
void printByReason(llvm::raw_ostream &out, Kind kind, llvm::StringRef title) {
  printHeading(out, title, "why", true);
  llvm::ArrayRef<OptionRow> rows = optionTable();
  while (!(rows = rows.drop_until([&](const OptionRow &row) { return row.kind == kind; })).empty()) {
    const auto group = rows.take_while([&](const OptionRow &row) { return row.text == rows.front().text; });
    const auto usages = llvm::map_range(group, [](const OptionRow &row) { return usageOf(row, true); });
    printRow(out, llvm::join(llvm::to_vector(usages), ", "), group.front().text, true);
    rows = rows.drop_front(group.size());
  }
}

} // namespace

void printOptions(llvm::raw_ostream &out, bool markdown) {
  if (markdown)
    out << "# Options\n\nThe state of every option of DXC's, as `dxkiln -help-markdown` prints it.\n"
           "[The command line](command-line.md) explains how to spell and combine them.\n";
  for (const OptionRow &row : optionTable()) {
    if (row.kind == Kind::Group)
      printHeading(out, row.text, "meaning", markdown);
    else if (row.kind == Kind::Flag || row.kind == Kind::Value)
      printRow(out, usageOf(row, markdown), row.text, markdown);
  }
  if (markdown) {
    printByReason(out, Kind::Ignored, "Accepted, with no effect");
    printByReason(out, Kind::Refused, "Refused");
  }
}

llvm::StringRef version() { return DXKILN_VERSION; }

} // namespace dxkiln::driver
