#include "arguments.h"

#include "classes.h"

#include <llvm/ADT/STLExtras.h>

#include <deque>

namespace dxkiln::dxc {
namespace {

template <typename Item, typename Convert>
std::optional<Words> readList(const Item *items, uint32_t count, Convert convert) {
  if (count > 0 && (!items || llvm::is_contained(llvm::ArrayRef(items, count), nullptr)))
    return std::nullopt;
  const auto words = llvm::map_range(llvm::ArrayRef(items, count), convert);
  return Words(words.begin(), words.end());
}

std::optional<Words> readDefines(const Define *defines, uint32_t count) {
  if (count > 0 && !defines)
    return std::nullopt;
  Words words;
  for (const auto &[name, value] : llvm::ArrayRef(defines, count)) {
    if (!name)
      return std::nullopt;
    words.insert(words.end(), {"-D", toUtf8(name) + (value ? "=" + toUtf8(value) : "")});
  }
  return words;
}

/// Adds the option of one letter to `built`, and takes it out of `given`.
void overrideOption(char letter, const std::string &value, Words &built, Words &given) {
  if (value.empty())
    return;
  built.insert(built.end(), {{'-', letter}, value});
  bool isValue = false;
  Words kept;
  for (std::string &word : given) {
    if (std::exchange(isValue, false))
      continue;
    // A path such as /Engine/Shaders may be another option's value.
    const bool isPath = word.find('/', 1) != std::string::npos;
    if (word.size() >= 2 && (word[0] == '-' || (word[0] == '/' && !isPath)) && word[1] == letter)
      isValue = word.size() == 2;
    else
      kept.push_back(std::move(word));
  }
  given = std::move(kept);
}

class Arguments final : public Object<Arguments, IDxcCompilerArgs> {
public:
  explicit Arguments(const Words &words) { add(words); }

  WideString *GetArguments() override { return pointers_.data(); }
  uint32_t GetCount() override { return pointers_.size(); }

  Status AddArguments(const WideString *arguments, uint32_t count) override { return add(readWords(arguments, count)); }
  Status AddArgumentsUTF8(const char *const *arguments, uint32_t count) override {
    return add(readList(arguments, count, [](const char *word) { return std::string(word); }));
  }
  Status AddDefines(const Define *defines, uint32_t count) override { return add(readDefines(defines, count)); }

private:
  Status add(const std::optional<Words> &words) {
    if (!words)
      return Status::InvalidArgument;
    for (const std::string &word : *words)
      pointers_.push_back(strings_.emplace_back(toWide(word)).c_str());
    return Status::Ok;
  }

  std::deque<std::wstring> strings_;
  std::vector<WideString> pointers_;
};

} // namespace

std::optional<Words> readWords(const WideString *arguments, uint32_t count) {
  return readList(arguments, count, [](WideString word) { return toUtf8(word); });
}

std::optional<Words> buildWords(WideString sourceName, WideString entryPoint, WideString profile,
                                const WideString *arguments, uint32_t argumentCount, const Define *defines,
                                uint32_t defineCount) {
  std::optional<Words> given = readWords(arguments, arguments ? argumentCount : 0);
  const std::optional<Words> macros = readDefines(defines, defines ? defineCount : 0);
  if (!given || !macros)
    return std::nullopt;
  Words words;
  if (sourceName)
    words.push_back(toUtf8(sourceName));
  overrideOption('E', toUtf8(entryPoint), words, *given);
  overrideOption('T', toUtf8(profile), words, *given);
  llvm::append_range(words, *given);
  llvm::append_range(words, *macros);
  return words;
}

Ref<IDxcCompilerArgs> makeArguments(const Words &words) { return Arguments::create(words); }

Ref<IUnknown> createCompilerArguments() { return makeArguments({}); }

} // namespace dxkiln::dxc
