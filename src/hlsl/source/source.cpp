// Clang's preprocessor is set up by hand: CompilerInstance and the real targets would cost most of a compile's time.
#include "hlsl/source/source.h"

#include "hlsl/source/builtin_headers.h"
#include "hlsl/source/legacy_directives.h"
#include "hlsl/source/loose_includes.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/Stack.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/PreprocessorOutputOptions.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace dxkiln::hlsl {
namespace {

/// The preprocessor asks a target only for the width of integers in `#if`.
class PreprocessorTarget final : public clang::TargetInfo {
public:
  PreprocessorTarget() : TargetInfo(llvm::Triple()) {}
  void getTargetDefines(const clang::LangOptions &, clang::MacroBuilder &) const override {}
  llvm::SmallVector<clang::Builtin::InfosShard> getTargetBuiltins() const override { return {}; }
  BuiltinVaListKind getBuiltinVaListKind() const override { return VoidPtrBuiltinVaList; }
  bool validateAsmConstraint(const char *&, ConstraintInfo &) const override { return false; }
  std::string_view getClobbers() const override { return ""; }
  llvm::ArrayRef<const char *> getGCCRegNames() const override { return {}; }
  llvm::ArrayRef<GCCRegAlias> getGCCRegAliases() const override { return {}; }
};

/// Hands the spellings of a pragma's tokens to a function.
class Pragma final : public clang::PragmaHandler {
public:
  using Handler = std::function<void(Location, llvm::ArrayRef<std::string>)>;
  Pragma(llvm::StringRef name, Handler handler) : PragmaHandler(name), handler_(std::move(handler)) {}

  void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer, clang::Token &) override {
    std::vector<std::string> words;
    clang::Token token;
    for (preprocessor.Lex(token); !token.isOneOf(tok::eod, tok::eof); preprocessor.Lex(token))
      words.push_back(preprocessor.getSpelling(token));
    handler_(introducer.Loc, words);
  }

private:
  Handler handler_;
};

constexpr size_t MaxTokens = size_t(1) << 23;

/// Reads a flag that Clang's lexer shows only to derived classes.
struct DirectiveProbe : clang::PreprocessorLexer {
  static bool isInDirective(const clang::PreprocessorLexer *lexer) {
    return lexer && lexer->*&DirectiveProbe::ParsingPreprocessorDirective;
  }
};

/// Counts the work that may yield no token, as so many tokens.
class WorkCounter final : public clang::PPCallbacks {
public:
  explicit WorkCounter(size_t &work) : work_(work) {}

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    ++work_;
    if (work_ > MaxTokens)
      name.getIdentifierInfo()->setHasMacroDefinition(false);
  }
  void FileChanged(Location, FileChangeReason, clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    work_ += 64;
  }

private:
  size_t &work_;
};

clang::LangOptions languageOptions() {
  clang::LangOptions language;
  language.CPlusPlus = language.Bool = language.LineComment = language.HLSL = true;
  language.DollarIdents = true;
  // Searches the folders of all including files, as HLSL compilers do.
  language.MSVCCompat = true;
  return language;
}

std::string predefinedMacros(const Options &options) {
  std::string text;
  llvm::raw_string_ostream out(text);
  auto define = [&](const llvm::Twine &name, auto value) { out << "#define " << name << ' ' << value << '\n'; };
  define("__hlsl_dx_compiler", 1);
  define("__dxkiln__", 1);
  define("__DXC_VERSION_MAJOR", 1);
  define("__DXC_VERSION_MINOR", 9);
  define("__DXC_VERSION_RELEASE", 2607);
  define("__DXC_VERSION_COMMITS", 0);
  define("__HLSL_VERSION", options.languageVersion);
  if (options.native16BitTypes)
    define("__HLSL_ENABLE_16_BIT", 1);
  using enum dxil::Stage;
  for (auto [name, stage] : {std::pair{"PIXEL", Pixel},
                             {"VERTEX", Vertex},
                             {"GEOMETRY", Geometry},
                             {"HULL", Hull},
                             {"DOMAIN", Domain},
                             {"COMPUTE", Compute},
                             {"LIBRARY", Library},
                             {"MESH", Mesh},
                             {"AMPLIFICATION", Amplification}})
    define(llvm::Twine("__SHADER_STAGE_") + name, unsigned(stage));
  define("__SHADER_TARGET_STAGE", unsigned(options.stage));
  define("__SHADER_TARGET_MAJOR", options.shaderModel.major);
  define("__SHADER_TARGET_MINOR", options.shaderModel.minor);
  out << "#line 1 \"<command line>\"\n";
  for (llvm::StringRef definition : options.defines) {
    auto [name, value] = definition.take_until([](char c) { return c == '\n' || c == '\r'; }).split('=');
    // The empty line keeps a value's last backslash from joining the next definition.
    define(name, (definition.contains('=') ? value : "1") + "\n");
  }
  return text;
}

} // namespace

struct Source::Clang {
  Clang(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystem, llvm::raw_ostream &out)
      : diagnostics(options, language, out),
        engine(clang::DiagnosticIDs::create(), diagnostics.printOptions(), &diagnostics, false),
        files({}, std::move(fileSystem)), sources(engine, files),
        headers(headerOptions, sources, engine, language, &target),
        preprocessor(preprocessorOptions, engine, language, sources, headers, modules) {}

  clang::LangOptions language = languageOptions();
  clang::HeaderSearchOptions headerOptions;
  clang::PreprocessorOptions preprocessorOptions;
  clang::TrivialModuleLoader modules;
  PreprocessorTarget target;
  Diagnostics diagnostics;
  clang::DiagnosticsEngine engine;
  clang::FileManager files;
  clang::SourceManager sources;
  clang::HeaderSearch headers;
  clang::Preprocessor preprocessor;
};

Source::Source(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
               llvm::raw_ostream &messages)
    : options_(options), clang_(std::make_unique<Clang>(options, std::move(files), messages)) {
  clang_->diagnostics.setSources(clang_->sources);
  // `__DATE__` and its kin must not make two compiles differ.
  clang_->preprocessorOptions.SourceDateEpoch = 0;
  clang_->engine.setSeverity(clang::diag::ext_pp_include_search_ms, clang::diag::Severity::Ignored, {});
#define KEYWORD(name, spelling) intern(spelling)->keyword = Keyword::name;
#define SYNONYM KEYWORD
#include "hlsl/source/keywords.def"
}

Source::~Source() = default;

Diagnostics &Source::diagnostics() { return clang_->diagnostics; }

clang::PresumedLoc Source::place(Location location) const { return clang_->sources.getPresumedLoc(location); }

static Name *nameOf(clang::IdentifierInfo &identifier, llvm::BumpPtrAllocator &names) {
  if (!identifier.getFETokenInfo())
    identifier.setFETokenInfo(new (names) Name{identifier.getName()});
  return static_cast<Name *>(identifier.getFETokenInfo());
}

Name *Source::intern(llvm::StringRef text) { return nameOf(*clang_->preprocessor.getIdentifierInfo(text), names_); }

/// Macros can double their output at each level, and Clang recurses on nested arguments and conditions. So every token
/// is watched, those of directives and arguments too, and past a limit each reads as the end of the input.
void Source::limitExpansion() {
  clang::noteBottomOfStack();
  clang_->preprocessor.setPreprocessToken(true);
  clang_->preprocessor.addPPCallbacks(std::make_unique<WorkCounter>(work_));
  clang_->preprocessor.setTokenWatcher([this, seen = 0U](const clang::Token &token) mutable {
    // A token out of a macro takes more memory: a place of its own, and a copy at each level of arguments.
    work_ += 1 + token.getLocation().isMacroID() + (token.isAnnotation() ? 0 : token.getLength() / 32);
    ++seen;
    if (work_ <= MaxTokens && (seen % 64 != 0 || !clang::isStackNearlyExhausted()))
      return;
    diagnostics().error(clang_->sources.getExpansionLoc(token.getLocation()),
                        work_ > MaxTokens ? "the source expands to more than " + std::to_string(MaxTokens) + " tokens"
                                          : "macros or conditions are nested too deeply");
    diagnostics().stop();
    work_ = MaxTokens;
    if (token.isOneOf(tok::eod, tok::eof) || token.isAnnotation())
      return;
    clang::Token &end = const_cast<clang::Token &>(token);
    end.setKind(DirectiveProbe::isInDirective(clang_->preprocessor.getCurrentFileLexer()) ? tok::eod : tok::eof);
    end.setIdentifierInfo(nullptr);
  });
}

bool Source::start() {
  auto file = clang_->files.getFileRef(options_.sourcePath, /*OpenFile=*/true);
  if (!file) {
    diagnostics().error({}, "cannot read the file: " + llvm::toString(file.takeError()));
    return false;
  }
  clang_->sources.setMainFileID(clang_->sources.createFileID(*file, {}, clang::SrcMgr::C_User));
  for (const std::string &path : options_.includeFolders)
    if (auto folder = clang_->files.getOptionalDirectoryRef(path))
      clang_->headers.AddSearchPath(clang::DirectoryLookup(*folder, clang::SrcMgr::C_User, false), /*isAngled=*/true);
  addLooseIncludes(clang_->preprocessor, options_.includeFolders, diagnostics());
  clang_->preprocessor.Initialize(clang_->target);
  addLegacyDirectives(clang_->preprocessor, options_);
  limitExpansion();
  clang_->preprocessor.setPredefines(predefinedMacros(options_));
  return true;
}

void Source::readAll(std::vector<Token> &tokens) {
  clang::Preprocessor &preprocessor = clang_->preprocessor;

  llvm::SmallString<64> buffer;
  clang::Token token;
  for (preprocessor.Lex(token); token.isNot(tok::eof); preprocessor.Lex(token)) {
    if (token.isAnnotation())
      continue;
    // Built in place: copying a token that has just been assembled stalls the processor.
    const Location location = token.getLocation();
    if (token.isLiteral()) {
      tokens.emplace_back(location, token.getKind(), Keyword::None, intern(preprocessor.getSpelling(token, buffer)));
    } else if (clang::IdentifierInfo *identifier = token.getIdentifierInfo()) {
      Name *name = nameOf(*identifier, names_);
      tokens.emplace_back(location, tok::identifier, name->keyword, name);
    } else {
      // Two halves of `>>` can each close a template's arguments.
      if (token.is(tok::greatergreater))
        tokens.emplace_back(location, tok::greatergreater);
      tokens.emplace_back(location, token.is(tok::greatergreater) ? tok::greater : token.getKind());
    }
  }
  tokens.push_back({token.getLocation(), tok::eof});
}

std::vector<Token> Source::readText(llvm::StringRef text) {
  clang_->preprocessor.EnterSourceFile(
      clang_->sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(text, "<built-in>")), nullptr, {});
  std::vector<Token> tokens;
  readAll(tokens);
  tokens.pop_back();
  return tokens;
}

bool Source::read() {
  if (!start())
    return false;
  clang::Preprocessor &preprocessor = clang_->preprocessor;
  preprocessor.AddPragmaHandler(new Pragma("pack_matrix", [this](Location, llvm::ArrayRef<std::string> words) {
    if (words.size() == 3 && (words[1] == "row_major" || words[1] == "column_major"))
      matrixPragmas_.emplace_back(tokens_.size(), words[1] == "row_major");
  }));
  preprocessor.AddPragmaHandler(new Pragma("dxc", [this](Location location, llvm::ArrayRef<std::string> words) {
    using enum Diagnostics::Action;
    if (words.size() < 2 || words[0] != "diagnostic")
      return;
    llvm::StringRef group = llvm::StringRef(words.back()).trim('"');
    group.consume_front("-W");
    for (auto [word, action] : {std::pair{"push", Push},
                                {"pop", Pop},
                                {"ignored", Ignore},
                                {"warning", Warn},
                                {"error", Fail},
                                {"fatal", Fail}})
      if (words[1] == word)
        diagnostics().addPragma(location, action, group);
  }));
  preprocessor.EnterMainSourceFile();
  tokens_.reserve(1 << 16);
  readAll(tokens_);
  if (preprocessor.getIdentifierTable().find("std") != preprocessor.getIdentifierTable().end()) {
    std::vector<Token> library = readText(*findBuiltinHeader("std"));
    tokens_.insert(tokens_.begin(), library.begin(), library.end());
    for (auto &pragma : matrixPragmas_)
      pragma.first += library.size();
  }
  if (!options_.rootSignatureDefine.empty() && preprocessor.isMacroDefined(options_.rootSignatureDefine))
    rootSignatureTokens_ = readText(options_.rootSignatureDefine);
  for (Token &token : rootSignatureTokens_)
    token.location = clang_->sources.getSpellingLoc(token.location);
  return !diagnostics().shouldStop();
}

bool Source::print(llvm::raw_ostream &out) {
  if (!start())
    return false;
  clang::PreprocessorOutputOptions output;
  output.ShowCPP = output.UseLineDirectives = true;
  clang::DoPrintPreprocessedInput(clang_->preprocessor, &out, output);
  return !diagnostics().hasErrors();
}

std::optional<bool> Source::rowMajorAt(size_t tokenIndex) const {
  auto after = llvm::partition_point(matrixPragmas_, [&](auto pragma) { return pragma.first <= tokenIndex; });
  return after == matrixPragmas_.begin() ? std::nullopt : std::optional(std::prev(after)->second);
}

std::string joinStringLiterals(llvm::ArrayRef<Token> literals) {
  std::string text;
  for (const Token &literal : literals) {
    // A root signature's macro may also be written without quotes.
    if (!literal.is(tok::string_literal)) {
      const char *punctuator = tok::getPunctuatorSpelling(literal.kind);
      text += literal.name ? literal.name->text.str() + " " : punctuator ? punctuator : "?";
      continue;
    }
    llvm::StringRef body = literal.name->text.drop_front().drop_back();
    for (size_t at = 0; at < body.size(); ++at) {
      if (body[at] != '\\' || at + 1 == body.size()) {
        text += body[at];
        continue;
      }
      bool isHexadecimal = body[++at] == 'x';
      llvm::StringRef digits = body.substr(at + isHexadecimal, isHexadecimal ? 2 : 3).take_while([&](char c) {
        return llvm::hexDigitValue(c) < (isHexadecimal ? 16U : 8U);
      });
      size_t letter = llvm::StringRef("abtnvfr").find(body[at]);
      unsigned code = letter == llvm::StringRef::npos ? body[at] : '\a' + letter;
      if (!digits.getAsInteger(isHexadecimal ? 16 : 8, code))
        at += digits.size() - !isHexadecimal;
      text += char(code);
    }
  }
  return text;
}

} // namespace dxkiln::hlsl
