// LLVM's bitcode reader trusts its input. Damaged counts make it fill all memory, so they are screened first. Other
// damage can crash it, which becomes an error.
#include "passes/input/input.h"

#include "dxil/bitcode/bit_reader.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Support/CrashRecoveryContext.h>

#include <mutex>

namespace dxkiln::passes {
using namespace llvm;

namespace {

/// The length of the table that LLVM makes for a record, before it has seen what goes in.
uint64_t declaredCount(unsigned block, unsigned code, ArrayRef<uint64_t> fields) {
  using namespace bitc;
  if (fields.empty())
    return 0;
  if ((block == TYPE_BLOCK_ID_NEW && code == TYPE_CODE_NUMENTRY) ||
      (block == FUNCTION_BLOCK_ID && code == FUNC_CODE_DECLAREBLOCKS))
    return fields[0];
  // Attributes go by their parameter's position. That of the function itself is all ones.
  auto position = [](uint64_t field) { return uint32_t(field + 1); };
  if (block == PARAMATTR_GROUP_BLOCK_ID && fields.size() > 1)
    return position(fields[1]);
  uint64_t most = 0;
  for (size_t at = 0; block == PARAMATTR_BLOCK_ID && code == PARAMATTR_CODE_ENTRY_OLD && at < fields.size(); at += 2)
    most = std::max<uint64_t>(most, position(fields[at]));
  return most;
}

/// Null, or what is wrong.
const char *screen(MemoryBufferRef input) {
  const uint8_t *start = input.getBuffer().bytes_begin(), *end = input.getBuffer().bytes_end();
  constexpr ptrdiff_t MagicSize = 4, MaxPadding = 8;
  if ((isBitcodeWrapper(start, end) && SkipBitcodeWrapperHeader(start, end, true)) || end - start < MagicSize)
    return "its header is damaged";
  const ArrayRef<uint8_t> bytes(start + MagicSize, end);
  dxil::BitReader stream(bytes);
  // An abbreviation can stand for many fields.
  uint64_t budget = bytes.size() * 64;
  SmallVector<unsigned, 8> blocks;
  while (!blocks.empty() || stream.bytesRead() + MaxPadding < bytes.size()) {
    using Entry = dxil::BitReader::Entry;
    const auto [kind, number] = stream.advance();
    if (kind == Entry::Fault)
      return stream.fault();
    if (kind == Entry::End) {
      // LLVM finds the tables after the module by their positions, and ignores what else is there.
      if (blocks.pop_back_val() == bitc::MODULE_BLOCK_ID && blocks.empty())
        return nullptr;
    } else if (kind == Entry::Block && number == bitc::BLOCKINFO_BLOCK_ID) {
      stream.readBlockInfo();
    } else if (kind == Entry::Block) {
      stream.enterBlock(blocks.emplace_back(number));
    } else {
      const uint64_t count = blocks.empty() ? 0 : declaredCount(blocks.back(), number, stream.fields());
      if (count > bytes.size() * 8 || stream.fields().size() > budget)
        return "it declares more than a module of its size can hold";
      budget -= stream.fields().size();
    }
  }
  return stream.fault();
}

} // namespace

Expected<std::unique_ptr<Module>> parseUncheckedBitcode(MemoryBufferRef input, LLVMContext &context) {
  if (const char *fault = screen(input))
    return inputError(Twine("cannot read the bitcode: ") + fault);
  return parseBitcodeSafely(input, context);
}

Expected<std::unique_ptr<Module>> parseBitcodeSafely(MemoryBufferRef input, LLVMContext &context) {
  // The handlers of signals belong to the whole process, so they are ours only for this moment.
  static std::mutex handlers;
  const std::scoped_lock lock(handlers);
  std::optional<Expected<std::unique_ptr<Module>>> module;
  CrashRecoveryContext::Enable();
  const bool survived = CrashRecoveryContext().RunSafely([&] {
    // What was half read may crash the context's destructor too.
    if (!module.emplace(parseModule(input, context)))
      std::destroy_at(&context);
  });
  CrashRecoveryContext::Disable();
  if (!survived || !*module)
    std::construct_at(&context);
  return module ? std::move(*module) : inputError("cannot read the bitcode: it is damaged");
}

} // namespace dxkiln::passes
