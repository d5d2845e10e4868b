// Parts are copied out before any is stripped, so `-Qstrip_reflect -Fre` moves the reflection to a file of its own.
#include "driver/container_edits.h"

#include "dxil/container/container.h"
#include "dxil/root_signature/root_signature.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::driver {
namespace {

using dxil::Container;
using dxil::Part;

llvm::Error missingPart(llvm::StringRef what, llvm::StringRef option) {
  return inputError("the shader has no " + what + " for '" + option + "' to write");
}

Bytes signedContainerOf(const Part &part) {
  Bytes bytes = dxil::writeContainer(part);
  dxil::signContainer(bytes);
  return bytes;
}

void appendPart(const Part &part, Bytes &bytes) {
  std::array<uint8_t, 4> size;
  llvm::support::endian::write32le(size.data(), part.data.size());
  llvm::append_range(bytes, part.name);
  llvm::append_range(bytes, size);
  llvm::append_range(bytes, part.data);
}

llvm::Error copyPartsOut(const Container &container, const Options &options, Result &result) {
  const OutputPaths &paths = options.outputs;
  const auto wants = [&](llvm::StringRef name, bool isAskedFor) {
    return options.copyAllParts ? container.find(name) != nullptr : isAskedFor;
  };
  if (wants("STAT", !paths.reflection.empty())) {
    if (!container.find("STAT"))
      return missingPart("reflection", "-Fre");
    // DXC's reflection file is these parts with their headers, and no container around them.
    for (const llvm::StringRef name : {"STAT", "RDAT"})
      if (const Part *part = container.find(name))
        appendPart(*part, result.reflection);
  }
  if (wants("RTS0", !paths.rootSignature.empty() || options.extractRootSignature)) {
    if (!container.find("RTS0"))
      return missingPart("root signature", options.extractRootSignature ? "-extractrootsignature" : "-Frs");
    result.rootSignature = signedContainerOf(*container.find("RTS0"));
  }
  if (wants("HASH", !paths.hash.empty())) {
    if (!container.find("HASH"))
      return missingPart("hash", "-Fsh");
    result.hash = container.find("HASH")->data;
  }
  if (!paths.privateData.empty()) {
    if (!container.find("PRIV"))
      return missingPart("private data", "-getprivate");
    result.privateData = container.find("PRIV")->data;
  }
  return llvm::Error::success();
}

bool removePart(Container &container, llvm::StringRef name) {
  return std::erase_if(container.parts, [&](const Part &part) { return part.name == name; }) != 0;
}

/// Private data stays last, since it alone may have any length.
void setPart(Container &container, const Part &part) {
  removePart(container, part.name);
  container.parts.insert(llvm::find_if(container.parts, [](const Part &other) { return other.name == "PRIV"; }), part);
}

bool stripParts(Container &container, const Options &options) {
  bool changed = options.stripReflection && removePart(container, "STAT");
  changed |= options.stripRootSignature && removePart(container, "RTS0");
  // As in DXC, `-Qembed_debug` wins.
  changed |= options.stripDebug && !options.debug.embed && removePart(container, "ILDB");
  changed |= options.stripPrivateData && removePart(container, "PRIV");
  return changed;
}

/// The root signature at `path`, if it suits the shader.
llvm::Expected<llvm::ArrayRef<uint8_t>> readFittingRootSignature(llvm::StringRef path, const Container &shader,
                                                                 SourceFiles &files) {
  llvm::Expected<llvm::ArrayRef<uint8_t>> signature = readRootSignatureFile(path, files);
  if (!signature)
    return signature;
  llvm::Expected<dxil::Program> program = dxil::readProgram(shader.bytes);
  if (!program)
    return program.takeError();
  const dxil::Interface &interface = program->interface;
  if (interface.stage == dxil::Stage::Library)
    return inputError("a library cannot be given a root signature");
  if (llvm::Error error = dxil::checkRootSignature(*signature, interface.stage, interface.resources))
    return error;
  return signature;
}

/// Leaves `result.container` empty if no part has changed.
llvm::Error applyEdits(Container &container, bool changed, const Options &options, SourceFiles &files, Result &result) {
  if (!options.rootSignatureToVerify.empty())
    if (llvm::Error error = readFittingRootSignature(options.rootSignatureToVerify, container, files).takeError())
      return error;
  if (!options.privateDataFile.empty()) {
    llvm::Expected<llvm::MemoryBufferRef> data = files.readBytes(options.privateDataFile);
    if (!data)
      return data.takeError();
    setPart(container, {"PRIV", llvm::arrayRefFromStringRef(data->getBuffer())});
    changed = true;
  }
  if (llvm::Error error = copyPartsOut(container, options, result))
    return error;
  if (stripParts(container, options) || changed)
    result.container = dxil::writeContainer(container.parts);
  return llvm::Error::success();
}

} // namespace

llvm::Error finishContainer(Bytes bytes, const Options &options, SourceFiles &files, Result &result) {
  llvm::Expected<Container> container = dxil::readContainer(bytes);
  if (!container)
    return internalError(llvm::toString(container.takeError()));
  if (llvm::Error error = applyEdits(*container, false, options, files, result))
    return error;
  if (result.container.empty())
    result.container = std::move(bytes);
  if (options.validate)
    dxil::signContainer(result.container);
  return llvm::Error::success();
}

llvm::Error editContainer(llvm::ArrayRef<uint8_t> bytes, const Options &options, SourceFiles &files, Result &result) {
  llvm::Expected<Container> container = dxil::readContainer(bytes);
  if (!container)
    return container.takeError();
  const bool setsRootSignature = !options.rootSignatureFile.empty();
  if (setsRootSignature) {
    llvm::Expected<llvm::ArrayRef<uint8_t>> signature =
        readFittingRootSignature(options.rootSignatureFile, *container, files);
    if (!signature)
      return signature.takeError();
    setPart(*container, {"RTS0", *signature});
  }
  if (llvm::Error error = applyEdits(*container, setsRootSignature, options, files, result))
    return error;
  if (result.container.empty())
    result.container = bytes;
  else if (options.validate && container->digest == dxil::containerDigest(container->bytes))
    dxil::signContainer(result.container);
  return llvm::Error::success();
}

llvm::Expected<llvm::ArrayRef<uint8_t>> readRootSignatureFile(llvm::StringRef path, SourceFiles &files) {
  llvm::Expected<llvm::MemoryBufferRef> file = files.readBytes(path);
  if (!file)
    return file.takeError();
  const std::optional<Container> container =
      llvm::expectedToOptional(dxil::readContainer(llvm::arrayRefFromStringRef(file->getBuffer())));
  const Part *part = container ? container->find("RTS0") : nullptr;
  if (!part)
    return inputError("this is not a container with a root signature", {path.str()});
  return part->data;
}

} // namespace dxkiln::driver
