// Tokens as the parser sees them, after preprocessing, and the interned names that they carry.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/StringRef.h>

namespace dxkiln::hlsl {

using Location = clang::SourceLocation;
namespace tok = clang::tok;

enum class Keyword : uint8_t {
  None,
#define KEYWORD(name, spelling) name,
#include "hlsl/source/keywords.def"
};

/// Contextual keywords may also name variables.
inline bool isContextual(Keyword keyword) { return keyword >= Keyword::Sample; }

struct Decl;
struct Intrinsic;
struct LocalBinding;

/// One per spelling. It caches what the spelling means, so that most look-ups hash nothing.
struct Name {
  llvm::StringRef text;
  Keyword keyword = Keyword::None;
  bool builtinSearched = false;
  bool intrinsicSearched = false;
  LocalBinding *local = nullptr;
  Decl *global = nullptr;
  Decl *builtin = nullptr;
  const Intrinsic *intrinsic = nullptr;
};

struct Token {
  Location location;
  tok::TokenKind kind = tok::eof;
  Keyword keyword = Keyword::None;
  /// The spelling of an identifier, keyword or literal.
  Name *name = nullptr;

  bool is(tok::TokenKind other) const { return kind == other; }
  bool is(Keyword other) const { return keyword == other; }
  bool isName() const { return kind == tok::identifier && (keyword == Keyword::None || isContextual(keyword)); }
};

} // namespace dxkiln::hlsl
