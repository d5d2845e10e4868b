// As in DXC, a container's own debug module holds the sources, while a PDB keeps them beside it, in SRCI.
#include "driver/debug_outputs.h"

#include "dxil/bitcode/bitcode.h"
#include "dxil/container/pdb.h"
#include "dxil/parts/byte_writer.h"
#include "dxil/parts/parts.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

namespace dxkiln::driver {
namespace {

using dxil::Container;
using dxil::Part;

dxil::ProgramPart programOf(const Container &container) {
  return llvm::cantFail(dxil::readProgramPart(container.find("DXIL")->data));
}

Bytes debugModulePart(dxil::ProgramPart program, dxil::Module &module, const dxil::Sources &sources) {
  dxil::writeSourceMetadata(module, sources);
  const Bytes bitcode = dxil::writeBitcode(module);
  program.bitcode = bitcode;
  return dxil::writeProgramPart(program);
}

/// `sourceInfo` is empty where the hash is that of the code alone.
dxil::Digest hashOf(const dxil::ProgramPart &program, llvm::ArrayRef<uint8_t> sourceInfo) {
  llvm::MD5 hash;
  hash.update(program.bitcode);
  hash.update(sourceInfo);
  return hash.final();
}

std::string nameOf(const dxil::Digest &hash) { return llvm::toHex(hash, /*LowerCase=*/true) + ".pdb"; }

void insertBefore(Container &container, std::initializer_list<llvm::StringRef> followers, const Part &part) {
  container.parts.insert(
      llvm::find_if(container.parts, [&](const Part &other) { return llvm::is_contained(followers, other.name); }),
      part);
}

llvm::Expected<std::pair<std::vector<dxil::Sources::Pair>, std::vector<std::string>>>
readFilesAndWords(llvm::ArrayRef<uint8_t> bytes) {
  llvm::Expected<Container> container = dxil::readContainer(bytes);
  if (!container)
    return container.takeError();
  if (const Part *part = container->find("SRCI")) {
    llvm::Expected<dxil::Sources> sources = dxil::readSourceInfo(part->data);
    if (!sources)
      return sources.takeError();
    return std::pair(std::move(sources->files), dxil::wordsOf(sources->arguments));
  }
  llvm::Expected<dxil::Module> module = dxil::readModule(*container, container->find("ILDB") ? "ILDB" : "DXIL");
  if (!module)
    return module.takeError();
  return dxil::readSourceMetadata(*module);
}

} // namespace

void addDebugOutputs(Bytes &bytes, dxil::Module *module, const dxil::Sources &sources, const Options &options,
                     Result &result) {
  const DebugOptions &debug = options.debug;
  Container container = llvm::cantFail(dxil::readContainer(bytes));
  const dxil::ProgramPart program = programOf(container);
  const Bytes sourceInfo = debug.makesPdb() ? dxil::sourceInfoPart(sources) : Bytes();
  const dxil::Digest hash = hashOf(program, debug.hashSources ? llvm::ArrayRef(sourceInfo) : llvm::ArrayRef<uint8_t>());
  dxil::ByteWriter hashPart;
  hashPart.u32(debug.hashSources);
  hashPart.append(hash);
  for (Part &part : container.parts)
    if (part.name == "HASH")
      part.data = hashPart.bytes;

  result.pdbName = options.outputs.namesPdbFile() ? options.outputs.pdb : nameOf(hash);
  const Bytes name = dxil::debugNamePart(result.pdbName);
  const dxil::Version validator = options.validator.value_or(dxil::Interface().validator);
  if (validator != dxil::Version{1, 0})
    insertBefore(container, {"HASH", "DXIL"}, {"ILDN", name});
  const Bytes withSources = debug.embed || debug.sourcesInModule ? debugModulePart(program, *module, sources) : Bytes();
  if (debug.embed)
    insertBefore(container, {"STAT", "ILDN", "HASH", "DXIL"}, {"ILDB", withSources});

  if (debug.makesPdb()) {
    const Bytes version = dxil::compilerVersionPart(validator);
    const Bytes withoutSources = debug.full && !debug.sourcesInModule ? debugModulePart(program, *module, {}) : Bytes();
    llvm::SmallVector<Part> parts = {{"ILDN", name}, {"HASH", hashPart.bytes}};
    if (!debug.sourcesInModule)
      parts.push_back({"SRCI", sourceInfo});
    if (debug.sourcesOnly)
      parts.push_back(*container.find("STAT"));
    parts.push_back({"VERS", version});
    if (debug.full)
      parts.push_back({"ILDB", debug.sourcesInModule ? withSources : withoutSources});
    result.pdb = dxil::writePdb(dxil::writeContainer(parts), hash);
  }
  if (debug.pdbInPrivateData)
    container.parts.push_back({"PRIV", result.pdb});
  bytes = dxil::writeContainer(container.parts);
}

llvm::Error extractPdb(llvm::ArrayRef<uint8_t> bytes, Result &result) {
  Container container = llvm::cantFail(dxil::readContainer(bytes));
  if (!container.find("ILDB"))
    return inputError("the shader has no debug information for '-Fd' to write");
  dxil::Digest hash = {};
  if (const Part *part = container.find("HASH"); part && part->data.size() >= hash.size())
    llvm::copy(part->data.take_back(hash.size()), hash.begin());
  result.pdbName = nameOf(hash);
  std::erase_if(container.parts, [](const Part &part) {
    return !llvm::is_contained<llvm::StringRef>({"ILDN", "HASH", "SRCI", "VERS", "ILDB"}, part.name);
  });
  result.pdb = dxil::writePdb(dxil::writeContainer(container.parts), hash);
  return llvm::Error::success();
}

llvm::Error recompile(llvm::ArrayRef<uint8_t> input, const Options &options, Result &result) {
  auto recorded = readFilesAndWords(input);
  if (!recorded)
    return recorded.takeError();
  auto &[texts, words] = *recorded;
  if (texts.empty())
    return inputError("there are no sources in this file; it was not compiled with '-Zi' or '-Zs'");
  // The working folder is deep enough for any path that starts by going up.
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  std::ignore = files->setCurrentWorkingDirectory("/" + llvm::join(std::vector<llvm::StringRef>(32, "up"), "/"));
  for (auto &[name, text] : texts) {
    std::ranges::replace(name, '\\', '/');
    files->addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  }
  words.insert(words.end(), {"--", texts.front().first});
  llvm::Expected<Options> again = parseOptions(words, *files);
  if (!again)
    return inputError("the recorded arguments are refused: " + llvm::toString(again.takeError()));
  if (again->action != Action::Compile || again->onlyAsksForText() || again->frontEnd.sourcePath == "-")
    return inputError("the recorded arguments do not compile a file");
  std::string pdb = options.outputs.pdb.empty() ? again->outputs.pdb : options.outputs.pdb;
  again->outputs = options.outputs;
  again->outputs.pdb = std::move(pdb);
  again->color = options.color;
  embedDebugUnlessWritten(*again);
  result = compile(*again, files);
  return llvm::Error::success();
}

} // namespace dxkiln::driver
