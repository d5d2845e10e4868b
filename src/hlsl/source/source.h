// A source file and its includes, run through Clang's preprocessor.
#pragma once

#include "hlsl/source/diagnostics.h"

#include <llvm/Support/Allocator.h>

namespace dxkiln::hlsl {

class Source {
public:
  Source(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, llvm::raw_ostream &messages);
  ~Source();

  /// Preprocesses everything into `tokens()`. False if that failed.
  bool read();
  /// Preprocesses everything into text.
  bool print(llvm::raw_ostream &out);

  /// Ends with an `eof` token.
  llvm::MutableArrayRef<Token> tokens() { return tokens_; }
  Diagnostics &diagnostics();
  Name *intern(llvm::StringRef text);
  clang::PresumedLoc place(Location location) const;

  /// The orientation that `#pragma pack_matrix` sets at a token, if it sets one.
  std::optional<bool> rowMajorAt(size_t tokenIndex) const;

  /// The string literals that `Options::rootSignatureDefine` expands to, if that macro is defined.
  llvm::ArrayRef<Token> rootSignatureTokens() const { return rootSignatureTokens_; }

private:
  struct Clang;

  bool start();
  void limitExpansion();
  void readAll(std::vector<Token> &tokens);
  /// The tokens of a text, under the macros that hold at the end of the file.
  std::vector<Token> readText(llvm::StringRef text);

  const Options &options_;
  std::unique_ptr<Clang> clang_;
  llvm::BumpPtrAllocator names_;
  size_t work_ = 0;
  std::vector<Token> tokens_;
  std::vector<Token> rootSignatureTokens_;
  std::vector<std::pair<size_t, bool>> matrixPragmas_;
};

/// The text of adjacent string literals, with escapes resolved.
std::string joinStringLiterals(llvm::ArrayRef<Token> literals);

} // namespace dxkiln::hlsl
