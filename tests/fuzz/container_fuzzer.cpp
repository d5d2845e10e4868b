// A libFuzzer target for everything that reads a container: the bitcode reader, the validator and the disassembler.
#include "dxil/bitcode/bitcode.h"
#include "dxil/container/container.h"
#include "dxil/text/disassembly.h"
#include "validate/validate.h"

using namespace dxkiln;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::vector<uint8_t> bytes(data, data + size);
  std::optional<dxil::Container> container = llvm::expectedToOptional(dxil::readContainer(bytes));
  if (!container)
    return 0;
  // With a wrong signature, the validator would look no further.
  dxil::signContainer(llvm::MutableArrayRef(bytes).take_front(container->bytes.size()));
  llvm::consumeError(validate::validateContainer(bytes).takeError());
  llvm::consumeError(dxil::disassemble(bytes).takeError());
  // Whatever can be read must be written in a form that can be read again.
  if (std::optional<dxil::Module> module = llvm::expectedToOptional(dxil::readModule(*container)))
    llvm::cantFail(dxil::readBitcode(dxil::writeBitcode(*module)));
  return 0;
}
