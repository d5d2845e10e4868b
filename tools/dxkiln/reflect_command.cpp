// `dxkiln reflect`: prints a container's interface as JSON.
#include "file_arguments.h"

#include "reflect/reflect.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::tool {

static llvm::Error reflectFile(llvm::StringRef input, llvm::StringRef output) {
  auto file = readFile(input);
  if (!file)
    return file.takeError();
  llvm::Expected<std::string> text = reflect::describeContainer(llvm::arrayRefFromStringRef((*file)->getBuffer()));
  return text ? writeFile(output, *text) : text.takeError();
}

ExitStatus reflectCommand(Arguments arguments) {
  std::optional<InputAndOutput> files = parseInputAndOutput(arguments);
  if (!files)
    return wrongCall("usage: dxkiln reflect shader.dxil [-o out.json]");
  return report(reflectFile(files->input, files->output.value_or("-")), files->input);
}

} // namespace dxkiln::tool
