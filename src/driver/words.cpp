// LLVM's two splitters each spoil the other system's files: one eats backslashes, the other ignores single quotes.
#include "driver/words.h"

#include "support/source_files.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::driver {
namespace {

constexpr unsigned MaxResponseFileDepth = 16;
constexpr unsigned MaxResponseFiles = 1024;

/// Nothing if a quote stays open.
std::optional<std::string> takeWord(llvm::StringRef &text) {
  std::string word;
  char openQuote = 0;
  for (; !text.empty() && (openQuote || !llvm::isSpace(text.front())); text = text.drop_front()) {
    const char letter = text.front();
    if (openQuote != '\'' && text.starts_with("\\\"")) {
      text = text.drop_front();
      word += '"';
    } else if (openQuote ? letter == openQuote : letter == '"' || letter == '\'') {
      openQuote ^= letter;
    } else {
      word += letter;
    }
  }
  return openQuote ? std::nullopt : std::optional(word);
}

struct Expansion {
  SourceFiles files;
  std::vector<std::string> words;
  unsigned filesRead = 0;

  llvm::Error add(llvm::StringRef word, unsigned depth) {
    if (!word.consume_front("@")) {
      words.push_back(word.str());
      return llvm::Error::success();
    }
    if (depth == MaxResponseFileDepth || ++filesRead > MaxResponseFiles)
      return llvm::createStringError("response files name each other too often, at '" + word + "'");
    const auto contents = files.getBufferForFile(word);
    if (!contents)
      return llvm::createStringError("cannot read the response file '" + word + "': " + contents.getError().message());
    llvm::Expected<std::vector<std::string>> inner = splitWords((*contents)->getBuffer());
    if (!inner)
      return llvm::createStringError("in the response file '" + word + "', " + llvm::toString(inner.takeError()));
    for (const std::string &innerWord : *inner)
      if (llvm::Error error = add(innerWord, depth + 1))
        return error;
    return llvm::Error::success();
  }
};

} // namespace

llvm::StringRef takeLine(llvm::StringRef &text) {
  const llvm::StringRef line = text.take_front(text.find_first_of("\r\n"));
  text = text.drop_front(line.size());
  text.consume_front("\r");
  text.consume_front("\n");
  return line;
}

llvm::Expected<std::vector<std::string>> splitWords(llvm::StringRef text) {
  std::vector<std::string> words;
  while (!(text = text.ltrim()).empty()) {
    if (text.starts_with("#"))
      takeLine(text);
    else if (std::optional<std::string> word = takeWord(text))
      words.push_back(std::move(*word));
    else
      return llvm::createStringError("a quote is not closed");
  }
  return words;
}

llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<llvm::StringRef> arguments,
                                                             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  Expansion expansion = {SourceFiles(std::move(files))};
  for (const llvm::StringRef argument : arguments)
    if (llvm::Error error = expansion.add(argument, 0))
      return error;
  return std::move(expansion.words);
}

} // namespace dxkiln::driver
