// `dxkiln validate`: checks any compiler's container, and with `-o` writes it signed.
#include "file_arguments.h"

#include "dxil/container/container.h"
#include "support/files.h"
#include "validate/validate.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::tool {

static llvm::Error validateFile(const InputAndOutput &files) {
  auto file = readFile(files.input);
  if (!file)
    return file.takeError();
  llvm::ArrayRef<uint8_t> bytes = llvm::arrayRefFromStringRef((*file)->getBuffer());
  llvm::Expected<validate::Findings> findings = validate::validateContainer(bytes);
  if (!findings)
    return findings.takeError();
  if (!findings->empty() || !files.output)
    return validate::asError(*findings, validate::Source::Container);
  std::vector<uint8_t> container = llvm::cantFail(dxil::readContainer(bytes)).bytes;
  dxil::signContainer(container);
  return writeFile(*files.output, container);
}

ExitStatus validateCommand(Arguments arguments) {
  std::optional<InputAndOutput> files = parseInputAndOutput(arguments);
  if (!files)
    return wrongCall("usage: dxkiln validate shader.dxil [-o signed.dxil]");
  return report(validateFile(*files), files->input);
}

} // namespace dxkiln::tool
