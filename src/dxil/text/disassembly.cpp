// The text that `dxkiln dis` and `-Fc` give.
#include "dxil/text/disassembly.h"

#include "dxil/bitcode/bitcode.h"
#include "dxil/container/container.h"
#include "dxil/text/printer.h"

namespace dxkiln::dxil {

static llvm::Expected<Module> readEither(llvm::ArrayRef<uint8_t> bytes) {
  if (!isContainer(bytes))
    return readBitcode(bytes);
  llvm::Expected<Container> container = readContainer(bytes);
  if (!container)
    return container.takeError();
  return readModule(*container, container->find("ILDB") ? "ILDB" : "DXIL");
}

llvm::Expected<std::string> disassemble(llvm::ArrayRef<uint8_t> bytes) {
  llvm::Expected<Module> module = readEither(bytes);
  if (!module)
    return module.takeError();
  std::string text;
  llvm::raw_string_ostream out(text);
  printModule(out, *module);
  return text;
}

} // namespace dxkiln::dxil
