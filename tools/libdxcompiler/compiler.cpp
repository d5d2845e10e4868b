// The compiler and the linker. The older interfaces put their parameters into an argument list, as the newest takes it.
#include "classes.h"
#include "request.h"
#include "version_info.h"

#include "dxil/container/container.h"
#include "dxil/text/disassembly.h"

namespace dxkiln::dxc {
namespace {

Ref<IDxcResult> compileForEitherTarget(const CompileRequest &request) {
  const bool wantsSpirv = llvm::is_contained(request.words, "-spirv") || llvm::is_contained(request.words, "/spirv");
  return wantsSpirv ? compileToSpirv(request) : compile(request);
}

Ref<IDxcResult> disassemble(llvm::ArrayRef<uint8_t> program) {
  llvm::Expected<std::string> listing = dxil::disassemble(program);
  if (!listing)
    return makeFailure(Status::InvalidContainer, listing.takeError());
  return makeResult(Status::Ok, {{OutputKind::Disassembly, utf8Blob(*listing)}});
}

void givePdb(IDxcResult &result, wchar_t **pdbName, IDxcBlob **pdb) {
  void *blob = nullptr;
  IDxcBlobWide *name = nullptr;
  result.GetOutput(OutputKind::Pdb, IDxcBlob::Id, &blob, &name);
  give(adopt(static_cast<IDxcBlob *>(blob)), pdb);
  if (const Ref<IDxcBlobWide> text = adopt(name); pdbName)
    *pdbName = text ? copyForCaller(text->GetStringPointer()) : nullptr;
}

class Compiler final : public Object<Compiler, IDxcCompiler3, IDxcCompiler2, VersionInfo, CustomVersionInfo> {
public:
  Status Compile(const Buffer *source, const WideString *arguments, uint32_t count, IDxcIncludeHandler *includes,
                 const Guid &id, void **result) override {
    std::optional<Words> words = readWords(arguments, count);
    if (!source || !words || !result)
      return refuse(Status::InvalidArgument, result);
    return compileForEitherTarget({*source, std::move(*words), includes})->QueryInterface(id, result);
  }

  Status Disassemble(const Buffer *program, const Guid &id, void **result) override {
    if (!program || !result)
      return refuse(Status::InvalidArgument, result);
    return disassemble(bytesOf(*program))->QueryInterface(id, result);
  }

  Status Compile(IDxcBlob *source, WideString sourceName, WideString entryPoint, WideString profile,
                 const WideString *arguments, uint32_t argumentCount, const Define *defines, uint32_t defineCount,
                 IDxcIncludeHandler *includes, IDxcOperationResult **result) override {
    return CompileWithDebug(source, sourceName, entryPoint, profile, arguments, argumentCount, defines, defineCount,
                            includes, result, nullptr, nullptr);
  }

  Status CompileWithDebug(IDxcBlob *source, WideString sourceName, WideString entryPoint, WideString profile,
                          const WideString *arguments, uint32_t argumentCount, const Define *defines,
                          uint32_t defineCount, IDxcIncludeHandler *includes, IDxcOperationResult **result,
                          wchar_t **pdbName, IDxcBlob **pdb) override {
    std::optional<Words> words =
        buildWords(nullptr, entryPoint, profile, arguments, argumentCount, defines, defineCount);
    if (!source || !words || !result)
      return refuse(Status::InvalidArgument, result);
    Ref<IDxcResult> made =
        compileForEitherTarget({bufferOf(*source), std::move(*words), includes, toUtf8(sourceName), !pdb});
    givePdb(*made, pdbName, pdb);
    return give(std::move(made), result);
  }

  Status Preprocess(IDxcBlob *source, WideString sourceName, const WideString *arguments, uint32_t argumentCount,
                    const Define *defines, uint32_t defineCount, IDxcIncludeHandler *includes,
                    IDxcOperationResult **result) override {
    std::optional<Words> words = buildWords(nullptr, nullptr, nullptr, arguments, argumentCount, defines, defineCount);
    if (!source || !words || !result)
      return refuse(Status::InvalidArgument, result);
    words->insert(words->begin(), {"-P", "-Fi", "preprocessed.hlsl"});
    return give(compileForEitherTarget({bufferOf(*source), std::move(*words), includes, toUtf8(sourceName)}), result);
  }

  Status Disassemble(IDxcBlob *program, IDxcBlobEncoding **listing) override {
    if (!program || !listing)
      return refuse(Status::InvalidArgument, listing);
    const std::optional<std::string> text = llvm::expectedToOptional(dxil::disassemble(bytesOf(*program)));
    return text ? give(utf8Blob(*text), listing) : refuse(Status::InvalidContainer, listing);
  }
};

class Linker final : public Object<Linker, IDxcLinker, VersionInfo, CustomVersionInfo> {
public:
  Status RegisterLibrary(WideString name, IDxcBlob *library) override {
    if (!name || !library || llvm::errorToBool(dxil::readContainer(bytesOf(*library)).takeError()))
      return Status::InvalidArgument;
    return libraries_.try_emplace(toUtf8(name), library).second ? Status::Ok : Status::InvalidArgument;
  }

  Status Link(WideString entryPoint, WideString profile, const WideString *libraries, uint32_t libraryCount,
              const WideString *arguments, uint32_t argumentCount, IDxcOperationResult **result) override {
    std::optional<Words> words = buildWords(nullptr, entryPoint, profile, arguments, argumentCount);
    const std::optional<Words> names = readWords(libraries, libraryCount);
    if (!profile || !words || !names || names->empty() || !result)
      return refuse(Status::InvalidArgument, result);
    return give(link(std::move(*words), *names, libraries_), result);
  }

private:
  Libraries libraries_;
};

} // namespace

Ref<IUnknown> createCompiler() { return Compiler::create(); }
Ref<IUnknown> createLinker() { return Linker::create(); }

} // namespace dxkiln::dxc
