// Changes text a word or a line at a time. Changes to bytes seldom get past a parser.
#pragma once

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

namespace dxkiln::fuzz {

class TextMutator {
public:
  /// `vocabulary` has names that the text may lack.
  TextMutator(unsigned seed, llvm::ArrayRef<llvm::StringLiteral> vocabulary) : random_(seed), vocabulary_(vocabulary) {}

  std::string mutate(llvm::StringRef text) {
    if (text.trim().empty() || below(8) == 0)
      return withChangedBytes(text);
    return below(4) == 0 ? spliceLines(text, text) : withChangedWord(text);
  }

  /// Puts a few lines of `other`, or none, in the place of a few lines of `text`, or of none.
  std::string spliceLines(llvm::StringRef text, llvm::StringRef other) {
    const llvm::StringRef removed = someLines(text);
    return replace(text, removed.take_front(below(2) * removed.size()), below(4) ? someLines(other) : "");
  }

private:
  size_t below(size_t end) { return random_() % end; }
  template <typename Items> llvm::StringRef anyOf(const Items &items) { return items[below(std::size(items))]; }

  static std::string replace(llvm::StringRef text, llvm::StringRef part, const llvm::Twine &with) {
    return (text.take_front(part.begin() - text.begin()) + with + text.drop_front(part.end() - text.begin())).str();
  }

  static bool isInWord(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

  /// Names, numbers and single signs.
  static std::vector<llvm::StringRef> wordsOf(llvm::StringRef text) {
    std::vector<llvm::StringRef> words;
    for (text = text.ltrim(); !text.empty(); text = text.drop_front(words.back().size()).ltrim())
      words.push_back(isInWord(text.front()) ? text.take_while(isInWord) : text.take_front());
    return words;
  }

  llvm::StringRef someLines(llvm::StringRef text) {
    const size_t first = text.rfind('\n', below(text.size() + 1)) + 1;
    size_t end = first;
    for (size_t count = 1 + below(1 << below(5)); count-- && end < text.size();)
      end = std::min(text.find('\n', end), text.size() - 1) + 1;
    return text.slice(first, end);
  }

  std::string withChangedBytes(llvm::StringRef text) {
    const llvm::StringRef lines = someLines(text);
    std::vector<uint8_t> bytes(lines.begin(), lines.end());
    bytes.resize(lines.size() + 32);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), lines.size(), bytes.size()));
    return replace(text, lines, llvm::toStringRef(bytes));
  }

  std::string withChangedWord(llvm::StringRef text) {
    static constexpr llvm::StringLiteral Numbers[] = {
        "0",   "1",   "2",     "3",     "4",          "5",          "8",          "31",         "32",   "33",  "64",
        "255", "256", "65535", "65536", "2147483647", "2147483648", "4294967295", "4294967296", "1e39", "0.5", "-1"};
    const std::vector<llvm::StringRef> words = wordsOf(text);
    const size_t position = below(words.size());
    const llvm::StringRef word = words[position];
    switch (below(8)) {
    case 0: return replace(text, phrase(words, position), "");
    case 1: return replace(text, word.take_front(0), phrase(words, below(words.size())) + " ");
    case 2: return replace(text, phrase(words, position), phrase(words, below(words.size())));
    case 3:
    case 4:
      if (isInWord(word.front()))
        return replace(text, word, llvm::isDigit(word.front()) ? anyOf(Numbers) : anyOf(vocabulary_));
      [[fallthrough]];
    default: return replace(text, word, wordLike(word, words));
    }
  }

  llvm::StringRef phrase(llvm::ArrayRef<llvm::StringRef> words, size_t first) {
    const llvm::StringRef last = words.drop_front(first).take_front(1 + below(6)).back();
    return {words[first].begin(), size_t(last.end() - words[first].begin())};
  }

  /// A word of the same sort often leaves a text that parses.
  llvm::StringRef wordLike(llvm::StringRef word, llvm::ArrayRef<llvm::StringRef> words) {
    auto sortOf = [](llvm::StringRef any) { return std::pair(isInWord(any.front()), llvm::isDigit(any.front())); };
    return anyOf(llvm::filter_to_vector<0>(words, [&](llvm::StringRef any) { return sortOf(any) == sortOf(word); }));
  }

  std::minstd_rand random_;
  llvm::ArrayRef<llvm::StringLiteral> vocabulary_;
};

/// Hands a mutator's result to libFuzzer.
inline size_t giveBack(llvm::StringRef input, uint8_t *data, size_t maxSize) {
  return llvm::copy(input.take_front(maxSize), data) - data;
}

} // namespace dxkiln::fuzz
