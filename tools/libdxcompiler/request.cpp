#include "request.h"

#include "driver/outputs.h"
#include "support/callback_files.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::dxc {
namespace {

using Files = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

constexpr llvm::StringRef DefaultSourceName = "hlsl.hlsl";

/// Bytes of an unknown code page may be binary, and are left for the driver to judge.
FileContents contentsOf(const Buffer &buffer) {
  if (buffer.codePage == CodePage::Unknown || buffer.codePage == CodePage::Utf8)
    return charactersOf(buffer).str();
  if (std::optional<std::string> text = decode(charactersOf(buffer), buffer.codePage))
    return std::move(*text);
  return std::make_error_code(std::errc::illegal_byte_sequence);
}

FileContents load(IDxcIncludeHandler *includes, llvm::StringRef path) {
  IDxcBlob *blob = nullptr;
  if (!includes || failed(includes->LoadSource(toWide(path).c_str(), &blob)) || !blob)
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return contentsOf(bufferOf(*adopt(blob)));
}

/// `-encoding` is ours to handle: it gives the code page of the text that we return.
CodePage takeEncoding(Words &words) {
  const auto option =
      llvm::find_if(words, [](llvm::StringRef word) { return word == "-encoding" || word == "/encoding"; });
  const llvm::StringRef wideName = CodePage::Wide == CodePage::Utf16 ? "utf16" : "utf32";
  if (words.end() - option < 2 || (option[1] != "wide" && option[1] != wideName))
    return CodePage::Utf8;
  words.erase(option, option + 2);
  return CodePage::Wide;
}

llvm::Expected<driver::Options> readOptions(const Words &words, llvm::StringRef sourceName) {
  llvm::vfs::InMemoryFileSystem noFiles;
  llvm::Expected<driver::Options> options =
      driver::parseOptions(words, noFiles, sourceName.empty() ? DefaultSourceName : sourceName);
  if (!options)
    return options;
  if (options->onlyAsksForText())
    return llvm::createStringError("the help and the version are only for the command line");
  if (options->frontEnd.sourcePath == "-")
    options->frontEnd.sourcePath = DefaultSourceName;
  // The result has no place for both, and DXC's callers expect the rule.
  if (!options->outputs.dependencies.empty() && options->action == driver::Action::Compile)
    options->action = driver::Action::ListDependencies;
  options->copyAllParts = true;
  return options;
}

class Outputs {
public:
  Outputs(const driver::Options &options, CodePage encoding) : options_(options), encoding_(encoding) {}

  Ref<IDxcResult> resultOf(driver::Result made) {
    addPrimary(made);
    addText(OutputKind::Errors, made.diagnostics, options_.outputs.diagnostics);
    addText(OutputKind::Remarks, "", "");
    if (!options_.outputs.timeTrace.empty())
      addText(OutputKind::TimeTrace, made.timeTrace, "");
    if (made.succeeded) {
      addIfMade(OutputKind::Pdb, made.pdb, made.pdbName);
      addIfMade(OutputKind::ShaderHash, made.hash, options_.outputs.hash);
      addIfMade(OutputKind::Reflection, made.reflection, options_.outputs.reflection);
      addIfMade(OutputKind::RootSignature, made.rootSignature, options_.outputs.rootSignature);
    }
    return makeResult(made.succeeded ? Status::Ok : Status::Failed, std::move(outputs_));
  }

private:
  /// After a failure it is there all the same, and empty.
  void addPrimary(driver::Result &made) {
    if (options_.action == driver::Action::Preprocess)
      return addText(OutputKind::Hlsl, made.preprocessed, options_.outputs.preprocessed);
    if (options_.action == driver::Action::ListDependencies)
      return addText(OutputKind::Text, made.succeeded ? dependencyRule(made) : "", options_.outputs.object);
    outputs_.push_back(
        {OutputKind::Object, copyToBlob(made.succeeded ? made.container : driver::Bytes()), options_.outputs.object});
  }

  std::string dependencyRule(driver::Result &made) const {
    llvm::Expected<std::vector<driver::Output>> files = driver::formatOutputs(options_, made);
    if (files)
      return std::ranges::find(*files, options_.outputs.dependencies, &driver::Output::path)->contents;
    made.succeeded = false;
    llvm::raw_string_ostream diagnostics(made.diagnostics);
    driver::printDiagnostic(files.takeError(), options_, diagnostics);
    return "";
  }

  void addText(OutputKind kind, llvm::StringRef text, const std::string &name) {
    outputs_.push_back(
        {kind, encoding_ == CodePage::Wide ? Ref<IDxcBlob>(wideBlob(text)) : Ref<IDxcBlob>(utf8Blob(text)), name});
  }

  void addIfMade(OutputKind kind, llvm::ArrayRef<uint8_t> bytes, const std::string &name) {
    if (!bytes.empty())
      outputs_.push_back({kind, copyToBlob(bytes), name});
  }

  const driver::Options &options_;
  CodePage encoding_;
  std::vector<Output> outputs_;
};

} // namespace

Ref<IDxcResult> compile(const CompileRequest &request) {
  Words words = request.words;
  const CodePage encoding = takeEncoding(words);
  llvm::Expected<driver::Options> options = readOptions(words, request.sourceName);
  if (!options)
    return makeFailure(Status::InvalidArgument, options.takeError());
  if (request.takesNoPdb)
    driver::embedDebugUnlessWritten(*options);
  const std::string sourcePath = spellAsDxc(options->frontEnd.sourcePath);
  const Files files = callbackFiles(spellAsDxc, [&](llvm::StringRef path) {
    return path == sourcePath ? contentsOf(request.source) : load(request.includes, path);
  });
  return Outputs(*options, encoding).resultOf(driver::compile(*options, files));
}

Ref<IDxcResult> link(Words words, const Words &names, const Libraries &libraries) {
  const CodePage encoding = takeEncoding(words);
  words.insert(words.begin(), "-link");
  llvm::Expected<driver::Options> options = readOptions(words, llvm::join(names, ";"));
  if (!options)
    return makeFailure(Status::InvalidArgument, options.takeError());
  options->libraries = names;
  const Files files = callbackFiles(std::mem_fn(&llvm::StringRef::str), [&](llvm::StringRef name) -> FileContents {
    if (const auto found = libraries.find(name); found != libraries.end())
      return llvm::toStringRef(bytesOf(*found->second)).str();
    return std::make_error_code(std::errc::no_such_file_or_directory);
  });
  return Outputs(*options, encoding).resultOf(driver::compile(*options, files));
}

} // namespace dxkiln::dxc
