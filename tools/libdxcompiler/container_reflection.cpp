// Lists the parts of a container, or of the container in a PDB.
#include "blob.h"
#include "classes.h"
#include "part_name.h"
#include "reflection/reflection.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::dxc {
namespace {

class ContainerReflection final : public Object<ContainerReflection, IDxcContainerReflection> {
public:
  Status Load(IDxcBlob *blob) override {
    if (!blob) {
      blob_ = nullptr;
      return Status::Ok;
    }
    Ref<IDxcBlob> unwrapped = unwrapPdb(*blob);
    std::optional<dxil::Container> container = llvm::expectedToOptional(dxil::readContainer(bytesOf(*unwrapped)));
    if (!container)
      return Status::InvalidArgument;
    blob_ = std::move(unwrapped);
    container_ = std::move(*container);
    return Status::Ok;
  }

  Status GetPartCount(uint32_t *count) override {
    return blob_ ? give(container_.parts.size(), count) : Status::InvalidState;
  }

  Status GetPartKind(uint32_t index, uint32_t *code) override {
    return failed(check(index)) ? check(index) : give(partCode(container_.parts[index].name), code);
  }

  Status GetPartContent(uint32_t index, IDxcBlob **contents) override {
    if (failed(check(index)))
      return refuse(check(index), contents);
    return give(viewAsBlob(llvm::toStringRef(container_.parts[index].data), CodePage::Unknown, blob_), contents);
  }

  Status FindFirstPartKind(uint32_t code, uint32_t *index) override {
    give(0, index);
    if (!blob_)
      return Status::InvalidState;
    const dxil::Part *part = container_.find(partName(code));
    return part ? give(part - container_.parts.data(), index) : Status::NotFound;
  }

  Status GetPartReflection(uint32_t index, const Guid &id, void **reflection) override {
    if (failed(check(index)))
      return refuse(check(index), reflection);
    if (!llvm::is_contained(ProgramPartNames, container_.parts[index].name))
      return refuse(Status::NotImplemented, reflection);
    return reflectParts(container_, id, reflection);
  }

private:
  Status check(uint32_t index) const {
    return !blob_ ? Status::InvalidState : index < container_.parts.size() ? Status::Ok : Status::OutOfBounds;
  }

  Ref<IDxcBlob> blob_;
  dxil::Container container_;
};

} // namespace

Ref<IUnknown> createContainerReflection() { return ContainerReflection::create(); }

} // namespace dxkiln::dxc
