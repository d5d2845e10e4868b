// Adds and removes the parts of a container that do not bear on its code.
#include "classes.h"
#include "part_name.h"
#include "validator.h"

#include "dxil/container/container.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace dxkiln::dxc {
namespace {

bool isEditable(llvm::StringRef name) {
  return llvm::is_contained<llvm::StringRef>({"ILDB", "ILDN", "PRIV", "RTS0", "STAT"}, name);
}

class ContainerBuilder final : public Object<ContainerBuilder, IDxcContainerBuilder> {
public:
  Status Load(IDxcBlob *blob) override {
    const auto container = blob ? llvm::expectedToOptional(dxil::readContainer(bytesOf(*blob))) : std::nullopt;
    if (!container || std::exchange(isLoaded_, true))
      return Status::InvalidArgument;
    for (const dxil::Part &part : container->parts)
      parts_.push_back({part.name.str(), part.data});
    wasSigned_ = container->digest == dxil::containerDigest(container->bytes);
    return Status::Ok;
  }

  Status AddPart(uint32_t code, IDxcBlob *contents) override {
    const std::string name = partName(code);
    if (!contents || dxil::isContainer(bytesOf(*contents)) || !isEditable(name))
      return Status::InvalidArgument;
    if (find(name) != parts_.end())
      return Status::DuplicatePart;
    // Private data stays last, since it alone may have any length.
    parts_.insert(find("PRIV"), {name, bytesOf(*contents)});
    hasNewRootSignature_ |= name == "RTS0";
    return Status::Ok;
  }

  Status RemovePart(uint32_t code) override {
    const std::string name = partName(code);
    if (!isEditable(name))
      return Status::InvalidArgument;
    hasNewRootSignature_ &= name != "RTS0";
    return std::erase_if(parts_, [&](const Part &part) { return part.name == name; }) ? Status::Ok
                                                                                      : Status::MissingPart;
  }

  Status SerializeContainer(IDxcOperationResult **result) override {
    std::vector<uint8_t> bytes = dxil::writeContainer(
        llvm::map_to_vector(parts_, [](const Part &part) { return dxil::Part{part.name, part.data}; }));
    if (llvm::Error error = hasNewRootSignature_ ? checkRootSignaturePart(bytes) : llvm::Error::success())
      return give(makeFailure(Status::WrongRootSignature, std::move(error)), result);
    if (wasSigned_)
      dxil::signContainer(bytes);
    return give(makeResult(Status::Ok, {{OutputKind::Object, copyToBlob(bytes)}, {OutputKind::Errors, utf8Blob("")}}),
                result);
  }

private:
  struct Part {
    std::string name;
    std::vector<uint8_t> data;
  };

  std::vector<Part>::iterator find(const std::string &name) { return std::ranges::find(parts_, name, &Part::name); }

  std::vector<Part> parts_;
  bool isLoaded_ = false;
  bool wasSigned_ = false;
  bool hasNewRootSignature_ = false;
};

} // namespace

Ref<IUnknown> createContainerBuilder() { return ContainerBuilder::create(); }

} // namespace dxkiln::dxc
