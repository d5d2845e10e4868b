// The text that `dxkiln dis` and `-Fc` give: a summary in comments, and then the module.
#include "dxil/text/disassembly.h"

#include "dxil/analysis/shader_flags.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/container/pdb.h"
#include "dxil/names.h"
#include "dxil/parts/debug_parts.h"
#include "dxil/program.h"
#include "dxil/text/printer.h"
#include "dxil/text/summary.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::dxil {
namespace {

/// A name cannot end a comment, whatever characters it has.
void printAsComment(llvm::raw_ostream &out, llvm::StringRef text) {
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    std::string kept = line.rtrim().str();
    std::ranges::replace_if(kept, [](uint8_t letter) { return letter < ' '; }, '?');
    out << (kept.empty() ? ";" : "; ") << kept << '\n';
  }
}

std::string summary(const Container &container, const Interface &interface) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "Profile: " << profilePrefix(interface.stage) << "_6_"
      << (interface.shaderModel == OfflineModel ? "x" : std::to_string(interface.shaderModel.minor)) << '\n';
  if (const Part *name = container.find("ILDN"))
    out << "shader debug name: " << readDebugName(name->data) << '\n';
  // The hash follows a word of flags.
  if (const Part *hash = container.find("HASH"); hash && hash->data.size() > 4)
    out << "shader hash: " << llvm::toHex(hash->data.drop_front(4), /*LowerCase=*/true)
        << (hash->data[0] & 1 ? " (includes source)\n" : "\n");
  for (const EntryPoint &entry : interface.entryPoints)
    printEntryPoint(out, entry, interface);
  printBufferDefinitions(out, interface);
  printBindings(out, interface);
  for (const EntryPoint &entry : interface.entryPoints)
    printDependencies(out, entry, interface);
  return text;
}

llvm::Expected<Program> readDebugProgram(const Container &container) {
  Program program;
  if (llvm::Error error = readModule(container, container.find("ILDB") ? "ILDB" : "STAT").moveInto(program.module))
    return error;
  if (llvm::Error error = readInterface(program.module).moveInto(program.interface))
    return error;
  return program;
}

/// Prints the summary, and gives the module to print. The code is worth seeing even where its metadata is at fault.
llvm::Expected<Module> summarize(llvm::raw_ostream &out, llvm::ArrayRef<uint8_t> bytes) {
  llvm::Expected<Container> container = readContainer(bytes);
  if (!container)
    return container.takeError();
  // A PDB's container has no DXIL part, and after `-Zs` no code at all.
  const bool isOfPdb = !container->find("DXIL") && (container->find("ILDB") || container->find("SRCI"));
  llvm::Expected<Program> program = isOfPdb ? readDebugProgram(*container) : readProgram(bytes);
  if (program) {
    printFlagNotes(out, program->interface.flags);
    printAsComment(out, summary(*container, program->interface));
  } else {
    printAsComment(out, "No summary: " + llvm::toString(program.takeError()));
  }
  if (container->find("ILDB") && !(isOfPdb && program))
    return readModule(*container, "ILDB");
  return program ? std::move(program->module) : readModule(*container);
}

} // namespace

llvm::Expected<std::string> disassemble(llvm::ArrayRef<uint8_t> bytes) {
  std::vector<uint8_t> inPdb;
  if (llvm::Error error = replacePdbByContainer(bytes, inPdb))
    return error;
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::Expected<Module> module = isContainer(bytes) ? summarize(out, bytes) : readBitcode(bytes);
  if (!module)
    return module.takeError();
  out.SetBuffered();
  printModule(out, *module);
  out.flush();
  return text;
}

} // namespace dxkiln::dxil
