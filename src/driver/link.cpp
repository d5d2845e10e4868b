// With `-Zi`, a library's debug module is linked in place of its code, if it has one.
#include "driver/link.h"

#include "dxil/container/container.h"
#include "dxil/link/link.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::driver {

static llvm::Expected<dxil::Program> readLibrary(llvm::StringRef path, bool wantsDebugInfo, SourceFiles &files) {
  llvm::Expected<llvm::MemoryBufferRef> file = files.readBytes(path);
  if (!file)
    return file.takeError();
  const llvm::ArrayRef<uint8_t> bytes = llvm::arrayRefFromStringRef(file->getBuffer());
  llvm::Expected<dxil::Program> program = dxil::readProgram(bytes);
  if (!program || !wantsDebugInfo)
    return program;
  if (const dxil::Container container = llvm::cantFail(dxil::readContainer(bytes)); container.find("ILDB"))
    if (llvm::Error error = dxil::readModule(container, "ILDB").moveInto(program->module))
      return error;
  return program;
}

llvm::Expected<ir::Shader> linkLibraries(const Options &options, SourceFiles &files, llvm::LLVMContext &context,
                                         std::vector<dxil::Sources::Pair> &sources) {
  std::vector<dxil::Library> libraries;
  for (const std::string &path : options.libraries) {
    llvm::Expected<dxil::Program> program = readLibrary(path, options.debug.full, files);
    if (!program)
      return llvm::handleErrors(program.takeError(),
                                [&](const InputError &error) { return inputError(error.cause, {path}); });
    for (dxil::Sources::Pair &file : dxil::readSourceMetadata(program->module).first)
      if (!llvm::is_contained(llvm::make_first_range(sources), file.first))
        sources.push_back(std::move(file));
    libraries.push_back({path, std::move(*program)});
  }
  const hlsl::Options &target = options.frontEnd;
  llvm::Expected<dxil::Program> linked =
      dxil::link(libraries, {target.stage, target.entryPoint, target.exports, target.exportShadersOnly});
  if (!linked)
    return linked.takeError();
  linked->interface.shaderModel = target.shaderModel;
  return passes::readLinked(std::move(*linked), context);
}

} // namespace dxkiln::driver
