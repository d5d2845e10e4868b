// Compiles a fuzzer's input in memory, and holds the compiler to its promise.
#pragma once

#include "driver/compile.h"
#include "driver/words.h"
#include "validate/validate.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::fuzz {

[[noreturn]] inline void fail(const llvm::Twine &cause) {
  llvm::errs() << "finding: " << cause << '\n';
  std::abort();
}

/// `input` is the only file there is, and `name` its path.
inline void compileInput(llvm::StringRef name, llvm::StringRef input, llvm::StringRef commandLine) {
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy(input));
  std::optional<std::vector<std::string>> words = llvm::expectedToOptional(driver::splitWords(commandLine));
  // `-` would wait for standard input.
  if (!words || llvm::is_contained(*words, "-"))
    return;
  words->push_back(name.str());
  const std::optional<driver::Options> options = llvm::expectedToOptional(driver::parseOptions(*words, *files));
  if (!options || options->onlyAsksForText())
    return;
  const driver::Result result = driver::compile(*options, files);
  const llvm::StringRef said = result.diagnostics;
  if (said.contains("internal error") && !input.contains("internal error"))
    fail(said);
  if (!result.succeeded && !said.contains("error"))
    fail("refused without an error");
  if (!result.succeeded || options->action != driver::Action::Compile || !options->validate)
    return;
  llvm::Expected<validate::Findings> findings = validate::validateContainer(result.container);
  if (llvm::Error error = findings ? validate::asError(*findings, validate::Source::Container) : findings.takeError())
    fail("the container is not valid: " + llvm::toString(std::move(error)));
}

} // namespace dxkiln::fuzz
