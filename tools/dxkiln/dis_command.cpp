// `dxkiln dis`: prints a container, or bare LLVM 3.7 bitcode, as text.
#include "file_arguments.h"

#include "dxil/text/disassembly.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::tool {

static llvm::Error disassembleFile(llvm::StringRef input, llvm::StringRef output) {
  auto file = readFile(input);
  if (!file)
    return file.takeError();
  llvm::Expected<std::string> text = dxil::disassemble(llvm::arrayRefFromStringRef((*file)->getBuffer()));
  return text ? writeFile(output, *text) : text.takeError();
}

ExitStatus disCommand(Arguments arguments) {
  std::optional<InputAndOutput> files = parseInputAndOutput(arguments);
  if (!files)
    return wrongCall("usage: dxkiln dis shader.dxil [-o out.ll]");
  return report(disassembleFile(files->input, files->output.value_or("-")), files->input);
}

} // namespace dxkiln::tool
