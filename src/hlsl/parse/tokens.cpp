// Moving through the tokens: expectations, recovery from syntax errors, and skipping.
#include "hlsl/parse/parser.h"

namespace dxkiln::hlsl {

constexpr unsigned MaxNesting = 1024;

Parser::Parser(TranslationUnit &unit, Source &source, const Options &options, ConstantEvaluator evaluator)
    : unit_(unit), types_(unit.types), source_(source), diagnostics_(source.diagnostics()), options_(options),
      evaluator_(evaluator), symbols_(unit, source, options), check_(unit, source, options, symbols_, *this),
      tokens_{source.tokens()} {}

Parser::Detour::Detour(Parser &parser, unsigned position, Scope *scope, bool keepLocals)
    : parser_(parser), position_(std::exchange(parser.position_, position)),
      scope_(std::exchange(parser.symbols_.scope, scope)), frame_(parser.symbols_.frame),
      depth_(std::exchange(parser.symbols_.depth, 0)), function_(std::exchange(parser.check_.function, nullptr)),
      effects_(parser.check_.effects), failed_(std::exchange(parser.failed_, false)),
      inTemplateArguments_(std::exchange(parser.inTemplateArguments_, false)),
      loopDepth_(std::exchange(parser.loopDepth_, 0)), switchDepth_(std::exchange(parser.switchDepth_, 0)),
      block_(std::exchange(parser.block_, nullptr)) {
  if (!keepLocals)
    parser.symbols_.frame = ++parser.frames_;
}

Parser::Detour::~Detour() {
  parser_.position_ = position_;
  parser_.symbols_.scope = scope_;
  parser_.symbols_.frame = frame_;
  parser_.symbols_.depth = depth_;
  parser_.check_.function = function_;
  parser_.check_.effects = effects_;
  parser_.failed_ = failed_ || parser_.diagnostics_.shouldStop();
  parser_.inTemplateArguments_ = inTemplateArguments_;
  parser_.loopDepth_ = loopDepth_;
  parser_.switchDepth_ = switchDepth_;
  parser_.block_ = block_;
}

Parser::Nesting::Nesting(Parser &parser, unsigned cost) : parser_(parser), cost_(cost) {
  parser.nesting_ += cost;
  if (parser.nesting_ > MaxNesting)
    parser.stopAt(parser.tokens_[parser.position_].location, "the code or its templates are nested too deeply");
}

void Parser::stopAt(Location location, const llvm::Twine &message) {
  Diagnostics::Instantiation untrapped(diagnostics_, {}, "");
  diagnostics_.error(location, message);
  diagnostics_.stop();
  failed_ = true;
}

void Parser::failAt(Location location, const llvm::Twine &message) {
  if (!std::exchange(failed_, true))
    diagnostics_.error(location, message);
}

void Parser::syntaxError(const llvm::Twine &expected) {
  const Token &token = peek();
  const char *punctuator = tok::getPunctuatorSpelling(token.kind);
  std::string found = token.name           ? quote(token.name)
                      : punctuator         ? "'" + std::string(punctuator) + "'"
                      : token.is(tok::eof) ? "the end of the file"
                                           : "a character that HLSL does not use";
  failAt(token.location, "expected " + expected + ", not " + found);
}

bool Parser::expect(tok::TokenKind kind) {
  if (accept(kind))
    return true;
  if (kind == tok::semi && position_ > 0)
    failAt(tokens_[position_ - 1].location, "expected ';' after this");
  else
    syntaxError(llvm::Twine("'") + tok::getPunctuatorSpelling(kind) + "'");
  return false;
}

Name *Parser::expectName() {
  if (peek().isName())
    return take().name;
  syntaxError("a name");
  return source_.intern("<error>");
}

static bool opens(const Token &token) {
  return token.is(tok::l_paren) || token.is(tok::l_square) || token.is(tok::l_brace);
}
static bool closes(const Token &token) {
  return token.is(tok::r_paren) || token.is(tok::r_square) || token.is(tok::r_brace);
}

unsigned Parser::skipBrackets(unsigned open) const {
  int depth = 0;
  for (; !tokens_[open].is(tok::eof); ++open) {
    depth += opens(tokens_[open]) - closes(tokens_[open]);
    if (depth <= 0)
      return open + 1;
  }
  return open;
}

unsigned Parser::skipAngles(unsigned open) const {
  int depth = 0;
  while (!tokens_[open].is(tok::eof) && !tokens_[open].is(tok::l_brace) && !closes(tokens_[open])) {
    const Token &token = tokens_[open];
    open = opens(token) ? skipBrackets(open) : open + 1;
    depth += token.is(tok::less) - token.is(tok::greater) - token.is(tok::greatergreater);
    if (depth <= 0)
      break;
  }
  return open;
}

unsigned Parser::skipDeclaration(unsigned start) const {
  for (int depth = 0; !tokens_[start].is(tok::eof); ++start) {
    const Token &token = tokens_[start];
    depth += token.is(tok::l_brace) - token.is(tok::r_brace);
    if (depth < 0)
      return start;
    if (depth == 0 && token.is(tok::semi))
      return start + 1;
    if (depth == 0 && token.is(tok::r_brace) && !tokens_[start + 1].is(tok::semi))
      return start + 1;
  }
  return start;
}

void Parser::recover(unsigned start) {
  if (diagnostics_.shouldStop()) {
    failed_ = true;
  } else if (std::exchange(failed_, false)) {
    unsigned failedAt = std::max(position_, start + 1);
    for (position_ = start; position_ < failedAt && !tokens_[position_].is(tok::eof);)
      position_ = std::max(skipDeclaration(position_), position_ + 1);
  }
}

} // namespace dxkiln::hlsl
