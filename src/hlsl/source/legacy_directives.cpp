// Clang has neither option, so each directive is corrected just after it has taken effect.
#include "hlsl/source/legacy_directives.h"

#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>

namespace dxkiln::hlsl {
namespace {

using clang::IdentifierInfo;
using clang::MacroInfo;
using clang::Token;
namespace tok = clang::tok;

/// FXC expands the arguments of `##` before it pastes them. A macro that pastes becomes one that only hands its
/// arguments, which expands them, to a hidden macro with the original body.
class EagerPasting final : public clang::PPCallbacks {
public:
  explicit EagerPasting(clang::Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const Token &name, const clang::MacroDirective *directive) override {
    const MacroInfo &original = *directive->getMacroInfo();
    const llvm::ArrayRef<Token> body = original.tokens();
    if (original.param_empty() || llvm::none_of(body, [](const Token &token) { return token.is(tok::hashhash); }))
      return;
    auto token = [&](tok::TokenKind kind, IdentifierInfo *identifier = nullptr) {
      Token made;
      made.startToken();
      made.setKind(kind);
      made.setLocation(body.front().getLocation());
      made.setLength(1);
      made.setIdentifierInfo(identifier);
      return made;
    };
    IdentifierInfo *hidden = freshName(name.getIdentifierInfo()->getName());
    llvm::SmallVector<Token, 16> call = {token(tok::identifier, hidden), token(tok::l_paren)}, pasting;
    llvm::SmallVector<IdentifierInfo *, 8> parameters;
    // `#` still takes the argument as it is written, so its strings go ahead as arguments of their own.
    for (size_t at = 0; at < body.size(); ++at) {
      Token &kept = pasting.emplace_back(body[at]);
      if (kept.isNot(tok::hash) || at + 1 == body.size() ||
          original.getParameterNum(body[at + 1].getIdentifierInfo()) < 0)
        continue;
      call.append({token(tok::hash), token(tok::identifier, body[++at].getIdentifierInfo()), token(tok::comma)});
      kept.setKind(tok::identifier);
      kept.setIdentifierInfo(parameters.emplace_back(freshName("string")));
    }
    for (const IdentifierInfo *parameter : original.params())
      call.append({token(tok::identifier, parameters.emplace_back(const_cast<IdentifierInfo *>(parameter))),
                   token(tok::comma)});
    call.back() = token(tok::r_paren);
    define(hidden, original, parameters, pasting);
    callers_.insert(define(name.getIdentifierInfo(), original,
                           llvm::ArrayRef(parameters).take_back(original.getNumParams()), call));
  }

  /// An argument that expands to a list must stay one argument of the hidden macro.
  void MacroExpands(const Token &, const clang::MacroDefinition &definition, clang::SourceRange,
                    const clang::MacroArgs *given) override {
    const MacroInfo *macro = definition.getMacroInfo();
    if (!given || !callers_.contains(macro))
      return;
    auto *arguments = const_cast<clang::MacroArgs *>(given);
    for (unsigned position = 0; position + macro->isVariadic() < macro->getNumParams(); ++position)
      if (arguments->ArgNeedsPreexpansion(arguments->getUnexpArgument(position), preprocessor_))
        for (const Token &token : arguments->getPreExpArgument(position, preprocessor_))
          if (token.is(tok::comma))
            const_cast<Token &>(token).setFlag(Token::IgnoredComma);
  }

private:
  IdentifierInfo *freshName(llvm::StringRef stem) {
    return preprocessor_.getIdentifierInfo((stem + "##" + llvm::Twine(count_++)).str());
  }

  MacroInfo *define(IdentifierInfo *name, const MacroInfo &original, llvm::ArrayRef<IdentifierInfo *> parameters,
                    llvm::ArrayRef<Token> body) {
    MacroInfo *macro = preprocessor_.AllocateMacroInfo(original.getDefinitionLoc());
    macro->setDefinitionEndLoc(original.getDefinitionEndLoc());
    macro->setIsFunctionLike();
    if (original.isC99Varargs())
      macro->setIsC99Varargs();
    if (original.isGNUVarargs())
      macro->setIsGNUVarargs();
    if (original.hasCommaPasting())
      macro->setHasCommaPasting();
    // Clang would compare a repeated definition with this body.
    macro->setIsAllowRedefinitionsWithoutWarning(true);
    macro->setParameterList(parameters, preprocessor_.getPreprocessorAllocator());
    macro->setTokens(body, preprocessor_.getPreprocessorAllocator());
    preprocessor_.appendDefMacroDirective(name, macro);
    return macro;
  }

  clang::Preprocessor &preprocessor_;
  llvm::DenseSet<const MacroInfo *> callers_;
  unsigned count_ = 0;
};

/// Follows each `#line` with a note of the true file and line.
class TrueLines final : public clang::PPCallbacks {
public:
  explicit TrueLines(clang::SourceManager &sources) : sources_(sources) {}

  void FileChanged(clang::SourceLocation next, FileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                   clang::FileID) override {
    if (reason != RenameFile || !sources_.getFileEntryRefForID(sources_.getFileID(next)))
      return;
    const clang::PresumedLoc place = sources_.getPresumedLoc(next, /*UseLineDirectives=*/false);
    // A note gives the number of the line after its own.
    sources_.AddLineNote(next, place.getLine() + 1, int(sources_.getLineTableFilenameID(place.getFilename())), false,
                         false, kind);
  }

private:
  clang::SourceManager &sources_;
};

} // namespace

void addLegacyDirectives(clang::Preprocessor &preprocessor, const Options &options) {
  if (options.legacyMacroExpansion)
    preprocessor.addPPCallbacks(std::make_unique<EagerPasting>(preprocessor));
  if (options.ignoreLineDirectives)
    preprocessor.addPPCallbacks(std::make_unique<TrueLines>(preprocessor.getSourceManager()));
}

} // namespace dxkiln::hlsl
