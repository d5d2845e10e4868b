// Numbers, characters and strings.
#include "hlsl/parse/parser.h"

#include <charconv>

namespace dxkiln::hlsl {

Expr *Parser::parseReal(Location location, llvm::StringRef text) {
  // From HLSL 202x on, a suffix can name the width.
  for (auto [sized, letter] : {std::pair("f16", 'h'), {"f32", 'f'}, {"f64", 'l'}})
    if (options_.languageVersion >= Version202x && text.ends_with_insensitive(sized) &&
        (letter != 'h' || options_.native16BitTypes))
      return parseReal(location, text.drop_back(3).str() + letter);
  llvm::StringRef digits = text.rtrim("fFhHlL");
  llvm::StringRef suffix = text.drop_front(digits.size());
  double value = 0;
  bool isHexadecimal = digits.consume_front_insensitive("0x");
  auto [end, status] = std::from_chars(digits.begin(), digits.end(), value,
                                       isHexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (status == std::errc::result_out_of_range)
    value = digits.contains('-') ? 0 : HUGE_VAL;
  if (text == "1." && at(tok::hash) && peek(1).name && peek(1).name->text.starts_with("INF")) {
    suffix = peek(1).name->text.drop_front(3);
    value = HUGE_VAL;
    position_ += 2;
  }
  if (end != digits.end() || suffix.size() > 1)
    return check_.error(location, "'" + text + "' is not a number");
  Scalar scalar = options_.languageVersion >= Version202x ? Scalar::Float : Scalar::LiteralFloat;
  if (!suffix.empty()) {
    char letter = llvm::toLower(suffix[0]);
    scalar = letter == 'l'                                              ? Scalar::Double
             : letter == 'h' && options_.native16BitTypes               ? Scalar::Float16
             : letter == 'h' && options_.languageVersion >= Version202x ? Scalar::Half
                                                                        : Scalar::Float;
  }
  return check_.real(location, scalar, value);
}

Expr *Parser::parseInteger(Location location, llvm::StringRef text) {
  llvm::StringRef digits = text.rtrim("uUlL");
  llvm::StringRef suffix = text.drop_front(digits.size());
  uint64_t value = 0;
  if (digits.getAsInteger(0, value) ||
      !llvm::is_contained({"", "u", "l", "ul", "lu", "ll", "ull", "llu"}, suffix.lower()))
    return check_.error(location, "'" + text + "' is not an integer of at most 64 bits");
  bool isUnsigned = suffix.contains_insensitive('u');
  bool isLong = suffix.contains_insensitive(options_.languageVersion < Version202x ? "ll" : "l");
  if (suffix.empty() && options_.languageVersion < Version202x)
    return check_.integer(location, Scalar::LiteralInt, int64_t(value));
  // As in C, the first type that holds the value. Only a decimal number skips the unsigned ones.
  bool mayBeUnsigned = isUnsigned || digits[0] == '0';
  Scalar scalar = !isLong && !isUnsigned && value <= INT32_MAX      ? Scalar::Int
                  : !isLong && mayBeUnsigned && value <= UINT32_MAX ? Scalar::Uint
                  : !isUnsigned && value <= INT64_MAX               ? Scalar::Int64
                                                                    : Scalar::Uint64;
  return check_.integer(location, scalar, int64_t(value));
}

Expr *Parser::parseNumber() {
  const Token &token = take();
  llvm::StringRef text = token.name->text;
  // The lexer takes a swizzle, as in `1.0.xxx`, for part of the number.
  size_t dot = text.rfind('.');
  bool hasSwizzle =
      dot != llvm::StringRef::npos && dot + 1 < text.size() && (text[dot + 1] == 'x' || text[dot + 1] == 'r');
  llvm::StringRef swizzle = hasSwizzle ? text.drop_front(dot + 1) : "";
  text = hasSwizzle ? text.take_front(dot) : text;
  bool isReal = text.find_first_of(text.starts_with_insensitive("0x") ? "pP" : ".eE") != llvm::StringRef::npos;
  Expr *number = isReal ? parseReal(token.location, text) : parseInteger(token.location, text);
  return hasSwizzle ? check_.member(token.location, number, source_.intern(swizzle)) : number;
}

Expr *Parser::parseCharacter() {
  Token token = take();
  token.kind = tok::string_literal;
  std::string text = joinStringLiterals(token);
  if (text.size() != 1)
    return check_.error(token.location, "a character literal holds one character");
  return check_.integer(token.location, Scalar::Uint, uint8_t(text[0]));
}

Expr *Parser::parseString() {
  unsigned start = position_;
  while (accept(tok::string_literal)) {
  }
  return check_.string(tokens_[start].location, joinStringLiterals(tokens_.all.slice(start, position_ - start)));
}

} // namespace dxkiln::hlsl
