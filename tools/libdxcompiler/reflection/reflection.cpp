// Finds the module to reflect, in any of the forms in which callers hold it.
#include "reflection.h"

#include "dxil/bitcode/bitcode.h"
#include "dxil/metadata/tags.h"
#include "dxil/metadata/view.h"
#include "dxil/program.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::dxc {
namespace {

/// A compile's reflection output is a run of parts without a container around them.
dxil::Container splitParts(llvm::ArrayRef<uint8_t> bytes) {
  constexpr size_t NameSize = 4, HeaderSize = 8, MaxParts = 2;
  dxil::Container container;
  while (bytes.size() >= HeaderSize && container.parts.size() < MaxParts) {
    const size_t size = llvm::support::endian::read32le(&bytes[NameSize]);
    if (size > bytes.size() - HeaderSize)
      break;
    container.parts.push_back({llvm::toStringRef(bytes.take_front(NameSize)), bytes.slice(HeaderSize, size)});
    bytes = bytes.drop_front(HeaderSize + size);
  }
  return container;
}

/// After `-Qstrip_reflect` only the shapes of types are left, which are not worth reporting.
void forgetUnannotatedTypes(const dxil::Module &module, dxil::Interface &interface) {
  using namespace dxil::metadata;
  Reading reading = {module};
  for (const dxil::MetadataId list : module.namedMetadata(TypeAnnotations))
    if (View(reading, list)[0].upTo(AnnotationTag::Functions) == AnnotationTag::Structs)
      return;
  for (dxil::Resource &resource : interface.resources)
    if (!dxil::isTyped(resource.properties.kind))
      resource.contents = nullptr;
}

} // namespace

Status reflectParts(const dxil::Container &container, const Guid &id, void **reflection) {
  const auto *name = llvm::find_if(ProgramPartNames, [&](llvm::StringRef name) { return container.find(name); });
  if (name == std::end(ProgramPartNames))
    return refuse(Status::MissingPart, reflection);
  const std::optional<dxil::Module> module = llvm::expectedToOptional(dxil::readModule(container, *name));
  auto interface = module ? llvm::expectedToOptional(dxil::readInterface(*module)) : std::nullopt;
  if (!interface)
    return refuse(Status::InvalidArgument, reflection);
  forgetUnannotatedTypes(*module, *interface);
  const dxil::Part *runtimeData = container.find("RDAT");
  const Ref<IUnknown> object =
      interface->isLibrary()
          ? reflectLibrary(std::move(*interface), runtimeData ? runtimeData->data : llvm::ArrayRef<uint8_t>())
          : reflectShader(*module, std::move(*interface));
  return object ? object->QueryInterface(id, reflection) : refuse(Status::InvalidContainer, reflection);
}

Status reflectBytes(llvm::ArrayRef<uint8_t> bytes, const Guid &id, void **reflection) {
  if (llvm::toStringRef(bytes).starts_with("STAT"))
    return reflectParts(splitParts(bytes), id, reflection);
  if (!dxil::isContainer(bytes))
    return reflectParts({.parts = {{"DXIL", bytes}}}, id, reflection);
  const std::optional<dxil::Container> container = llvm::expectedToOptional(dxil::readContainer(bytes));
  return container ? reflectParts(*container, id, reflection) : refuse(Status::InvalidArgument, reflection);
}

uint32_t versionCode(dxil::Stage stage, dxil::Version shaderModel) {
  return uint32_t(stage) << 16 | shaderModel.major << 4 | shaderModel.minor;
}

uint64_t requirementFlags(uint64_t features, bool earlyDepthStencil) {
  constexpr uint64_t EarlyDepthStencil = 2;
  return earlyDepthStencil ? features | EarlyDepthStencil : features & ~EarlyDepthStencil;
}

} // namespace dxkiln::dxc
