// A libFuzzer target for everything that reads a container: the bitcode reader, the validator, reflection, the
// disassembler, the executor's decoder and the compiler.
#include "compile_input.h"

#include "dxil/bitcode/bitcode.h"
#include "dxil/container/container.h"
#include "dxil/text/disassembly.h"
#include "execute/decode/decode.h"
#include "reflect/reflect.h"

#include <random>

using namespace dxkiln;

namespace {

/// Changes an operand of an instruction or of a metadata node. Changes to bytes seldom get past the reader.
void mutate(dxil::Module &module, std::minstd_rand &random) {
  using namespace dxil;
  auto anyOf = [&](auto items) { return items[random() % items.size()]; };
  auto otherThan = [&](Value value) {
    TypeId type = module.typeOf(value);
    uint64_t number = anyOf(std::array<uint64_t, 4>{random() % 4, random() % 320, ~0ULL - random() % 2, random()});
    return module[type].bits && random() % 8 ? module.scalar(type, number) : module.undef(type);
  };
  if (random() % 2 && !module.all<Metadata>().empty()) {
    llvm::MutableArrayRef<MetadataId> operands = module[anyOf(module.all<Metadata>())].operands;
    if (operands.empty())
      return;
    MetadataId &operand = operands[random() % operands.size()];
    Value value = operand ? module[operand].value : Value();
    operand = value && random() % 4 ? module.metadataValue(otherThan(value)) : anyOf(module.all<Metadata>());
  } else if (!module.all<Instruction>().empty()) {
    llvm::MutableArrayRef<Value> operands = module[anyOf(module.all<Instruction>())].operands;
    if (operands.empty())
      return;
    Value &operand = operands[random() % operands.size()];
    if (operand.isConstant() || operand.kind() == ValueKind::Instruction)
      operand = otherThan(operand);
    for (FunctionId function : module.all<Function>())
      if (module[function].blocks.contains(operand.as<BlockId>()))
        operand = anyOf(module[function].blocks);
  }
}

/// Empty if the container has no module to change.
std::vector<uint8_t> withMutatedModule(llvm::ArrayRef<uint8_t> bytes, std::minstd_rand &random) {
  std::optional<dxil::Container> container = llvm::expectedToOptional(dxil::readContainer(bytes));
  llvm::StringRef name = random() % 4 ? "DXIL" : "STAT";
  std::optional<dxil::Module> module =
      container ? llvm::expectedToOptional(dxil::readModule(*container, name)) : std::nullopt;
  if (!module)
    return {};
  // The writer relies on the fields of debug information, and on a function's values staying within it.
  for (dxil::MetadataId id : module->all<dxil::Metadata>())
    if (const dxil::Metadata &node = (*module)[id]; node.debugCode || (node.value && !node.value.isConstant()))
      return {};
  for (unsigned count = 1 + random() % 3; count--;)
    mutate(*module, random);
  dxil::Part &part = container->parts[container->find(name) - container->parts.data()];
  dxil::ProgramPart program = llvm::cantFail(dxil::readProgramPart(part.data));
  std::vector<uint8_t> bitcode = dxil::writeBitcode(*module);
  program.bitcode = bitcode;
  std::vector<uint8_t> data = dxil::writeProgramPart(program);
  part.data = data;
  return dxil::writeContainer(container->parts);
}

} // namespace

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t maxSize, unsigned seed) {
  std::minstd_rand random(seed);
  std::vector<uint8_t> changed = random() % 2 ? withMutatedModule({data, size}, random) : std::vector<uint8_t>();
  if (changed.empty() || changed.size() > maxSize)
    return LLVMFuzzerMutate(data, size, maxSize);
  llvm::copy(changed, data);
  return changed.size();
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::vector<uint8_t> bytes(data, data + size);
  std::optional<dxil::Container> container = llvm::expectedToOptional(dxil::readContainer(bytes));
  if (!container)
    return 0;
  // With a wrong signature, the validator would look no further.
  dxil::signContainer(llvm::MutableArrayRef(bytes).take_front(container->bytes.size()));
  llvm::consumeError(validate::validateContainer(bytes).takeError());
  llvm::consumeError(dxil::disassemble(bytes).takeError());
  if (const std::optional<dxil::Program> program = llvm::expectedToOptional(dxil::readProgram(bytes))) {
    llvm::consumeError(reflect::describe(*program).takeError());
    llvm::consumeError(execute::decode(*program).takeError());
    fuzz::compileInput("input.dxil", llvm::toStringRef(bytes), "");
  }
  // Whatever can be read must be written in a form that can be read again.
  if (std::optional<dxil::Module> module = llvm::expectedToOptional(dxil::readModule(*container)))
    llvm::cantFail(dxil::readBitcode(dxil::writeBitcode(*module)));
  return 0;
}
