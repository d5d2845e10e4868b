// The source is only preprocessed, so it need not be valid HLSL.
#include "hlsl/root_signature/macro.h"

#include "hlsl/root_signature/root_signature.h"
#include "hlsl/source/source.h"

namespace dxkiln::hlsl {

/// Of the macro that `source` was asked for.
static std::optional<std::string> stringOf(Source &source, llvm::StringRef name) {
  if (!source.read() || source.diagnostics().hasErrors())
    return std::nullopt;
  const llvm::ArrayRef<Token> literals = source.rootSignatureTokens();
  if (!literals.empty() && llvm::all_of(literals, [](const Token &token) { return token.is(tok::string_literal); }))
    return joinStringLiterals(literals);
  source.diagnostics().error({}, "'" + name + "' is not a macro that expands to a string");
  return std::nullopt;
}

std::optional<std::string> readStringMacro(Options options, llvm::StringRef name,
                                           llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                           llvm::raw_ostream &diagnostics) {
  options.rootSignatureDefine = name;
  options.noWarnings = true;
  Source source(options, std::move(files), diagnostics);
  return stringOf(source, name);
}

std::optional<std::vector<uint8_t>> compileRootSignatureMacro(Options options,
                                                              llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                              llvm::raw_ostream &diagnostics) {
  options.rootSignatureDefine = options.entryPoint;
  Source source(options, std::move(files), diagnostics);
  const std::optional<std::string> text = stringOf(source, options.entryPoint);
  if (!text)
    return std::nullopt;
  // On its own, a signature is local if it says so.
  const bool isLocal = llvm::StringRef(*text).contains_insensitive("LOCAL_ROOT_SIGNATURE");
  CompiledRootSignature compiled = compileRootSignature(*text, options.rootSignatureVersion, isLocal);
  if (!compiled.error)
    return std::move(compiled.bytes);
  source.diagnostics().error(source.rootSignatureTokens().front().location,
                             "in the root signature: " + compiled.error->message);
  return std::nullopt;
}

} // namespace dxkiln::hlsl
