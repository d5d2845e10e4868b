// Reads the options and containers of `run` and `compare`.
#include "execution_options.h"

#include "support/error.h"
#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace dxkiln::tool {

bool OptionReader::take(llvm::StringRef flag) {
  if (left_.front() != flag)
    return false;
  left_.consume_front();
  return true;
}

bool OptionReader::take(llvm::StringRef name, llvm::StringRef &value) {
  if (left_.front().split('=').first != name)
    return false;
  const llvm::StringRef word = left_.consume_front();
  value = word == name && !left_.empty() ? left_.consume_front() : word.split('=').second;
  if (value.empty())
    fault = (name + " needs a value").str();
  return true;
}

std::optional<uint64_t> OptionReader::takeNumber(llvm::StringRef name, uint64_t least, uint64_t most) {
  llvm::StringRef text;
  uint64_t number = 0;
  if (!take(name, text))
    return std::nullopt;
  if (text.getAsInteger(10, number) || number < least || number > most)
    fault = llvm::formatv("{0} takes a number from {1} to {2}", name, least, most);
  return number;
}

bool OptionReader::take(execute::Settings &settings) {
  if (!take("--wave-size", settings.waveSize, execute::MinWaveSize, execute::MaxWaveSize))
    return take("--step-limit", settings.stepLimit, 1, uint64_t(1) << 44);
  if (!std::has_single_bit(settings.waveSize))
    fault = "--wave-size takes 4, 8, 16, 32, 64 or 128";
  return true;
}

void OptionReader::takeFile(std::vector<llvm::StringRef> &files) {
  files.push_back(left_.consume_front());
  if (files.back().starts_with("-") && files.back() != "-")
    fault = ("unknown option '" + files.back() + "'").str();
}

llvm::Expected<std::vector<dxil::Program>> readPrograms(llvm::ArrayRef<llvm::StringRef> files) {
  std::vector<dxil::Program> programs;
  for (const llvm::StringRef path : files) {
    auto file = readFile(path);
    if (!file)
      return file.takeError();
    llvm::Expected<dxil::Program> program = dxil::readProgram(llvm::arrayRefFromStringRef((*file)->getBuffer()));
    if (!program)
      return llvm::handleErrors(program.takeError(),
                                [&](const InputError &error) { return inputError(error.cause, {path.str()}); });
    programs.push_back(std::move(*program));
  }
  return programs;
}

} // namespace dxkiln::tool
