// Blobs, files and reflection, through `IDxcUtils` and under the older names of `IDxcLibrary`.
#include "arguments.h"
#include "blob.h"
#include "classes.h"
#include "part_name.h"
#include "reflection/reflection.h"
#include "system.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace dxkiln::dxc {
namespace {

template <typename Interface> Status loadFile(WideString path, CodePage codePage, Interface **blob) {
  if (!path)
    return refuse(Status::NullPointer, blob);
  // A device may never end, and a mapped file that shrinks would end the caller's process.
  const std::string name = toUtf8(path);
  if (!llvm::sys::fs::is_regular_file(name))
    return refuse(Status::FileNotFound, blob);
  const auto file = llvm::MemoryBuffer::getFile(name, false, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  return file ? give(copyToBlob((*file)->getBuffer(), codePage), blob) : refuse(Status::Failed, blob);
}

template <typename Text, typename Interface>
Status convert(IDxcBlob *blob, Ref<Text> makeBlob(llvm::StringRef), Interface **converted) {
  if (!blob)
    return refuse(Status::NullPointer, converted);
  const Buffer buffer = bufferOf(*blob);
  const std::optional<std::string> text = decode(charactersOf(buffer), buffer.codePage);
  return text ? give(makeBlob(*text), converted) : refuse(Status::InvalidText, converted);
}

class IncludeHandler final : public Object<IncludeHandler, IDxcIncludeHandler> {
public:
  Status LoadSource(WideString path, IDxcBlob **contents) override {
    return loadFile(path, CodePage::Unknown, contents);
  }
};

/// Frees a block of the caller's when the last blob lets go of it.
class Allocation final : public Object<Allocation, IUnknown> {
public:
  Allocation(const void *block, Ref<IMalloc> allocator) : block_(block), allocator_(std::move(allocator)) {}
  ~Allocation() {
    allocator_ ? allocator_->Free(const_cast<void *>(block_)) : freeFromCallee(const_cast<void *>(block_));
  }

private:
  const void *block_;
  Ref<IMalloc> allocator_;
};

class Utils final : public Object<Utils, IDxcUtils, IDxcLibrary> {
public:
  Status CreateBlobFromBlob(IDxcBlob *whole, uint32_t offset, uint32_t size, IDxcBlob **part) override {
    if (!whole || uint64_t(offset) + size > whole->GetBufferSize())
      return refuse(Status::InvalidArgument, part);
    const Buffer buffer = bufferOf(*whole);
    // A size of zero stands for all the rest.
    return give(viewAsBlob(charactersOf(buffer).substr(offset, size ? size : buffer.size), buffer.codePage, whole),
                part);
  }

  Status CreateBlobFromPinned(const void *data, uint32_t size, CodePage codePage, IDxcBlobEncoding **blob) override {
    return give(viewAsBlob(charactersOf({data, size}), codePage, nullptr), blob);
  }

  Status MoveToBlob(const void *data, IMalloc *allocator, uint32_t size, CodePage codePage,
                    IDxcBlobEncoding **blob) override {
    if (!blob)
      return Status::NullPointer;
    return give(viewAsBlob(charactersOf({data, size}), codePage, Allocation::create(data, allocator)), blob);
  }

  Status CreateBlob(const void *data, uint32_t size, CodePage codePage, IDxcBlobEncoding **blob) override {
    return give(copyToBlob(charactersOf({data, size}), codePage), blob);
  }

  Status LoadFile(WideString path, const CodePage *codePage, IDxcBlobEncoding **blob) override {
    return loadFile(path, codePage ? *codePage : CodePage::Unknown, blob);
  }

  Status CreateReadOnlyStreamFromBlob(IDxcBlob *blob, IStream **stream) override {
    return blob ? give(streamOf(blob), stream) : refuse(Status::NullPointer, stream);
  }

  Status CreateDefaultIncludeHandler(IDxcIncludeHandler **handler) override {
    return give(IncludeHandler::create(), handler);
  }

  Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobUtf8 **text) override { return convert(blob, utf8Blob, text); }
  Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobWide **text) override { return convert(blob, wideBlob, text); }

  Status GetDxilContainerPart(const Buffer *shader, uint32_t code, const void **data, uint32_t *size) override {
    if (!shader || !data || !size)
      return Status::InvalidArgument;
    const std::optional<dxil::Container> container = llvm::expectedToOptional(dxil::readContainer(bytesOf(*shader)));
    const dxil::Part *part = container ? container->find(partName(code)) : nullptr;
    if (!part)
      return container ? Status::MissingPart : Status::InvalidContainer;
    *data = part->data.data();
    return give(part->data.size(), size);
  }

  Status CreateReflection(const Buffer *data, const Guid &id, void **reflection) override {
    if (!data)
      return refuse(Status::InvalidArgument, reflection);
    return reflectBytes(bytesOf(*unwrapPdb(*viewAsBlob(charactersOf(*data), CodePage::Unknown, nullptr))), id,
                        reflection);
  }

  Status BuildArguments(WideString sourceName, WideString entryPoint, WideString profile, const WideString *arguments,
                        uint32_t argumentCount, const Define *defines, uint32_t defineCount,
                        IDxcCompilerArgs **built) override {
    const std::optional<Words> words =
        buildWords(sourceName, entryPoint, profile, arguments, argumentCount, defines, defineCount);
    return words ? give(makeArguments(*words), built) : refuse(Status::InvalidArgument, built);
  }

  Status GetPDBContents(IDxcBlob *pdb, IDxcBlob **hash, IDxcBlob **container) override {
    const Ref<IDxcBlob> inner = pdb ? unwrapPdb(*pdb) : nullptr;
    const auto parts = inner != pdb ? llvm::expectedToOptional(dxil::readContainer(bytesOf(*inner))) : std::nullopt;
    if (!parts)
      return refuse(refuse(Status::Failed, hash), container);
    const dxil::Part *hashPart = parts->find("HASH");
    give(hashPart ? copyToBlob(hashPart->data.take_back(sizeof(dxil::Digest))) : nullptr, hash);
    return give(inner, container);
  }

  Status SetMalloc(IMalloc *) override { return Status::NotImplemented; }
  Status CreateBlobFromFile(WideString path, const CodePage *codePage, IDxcBlobEncoding **blob) override {
    return LoadFile(path, codePage, blob);
  }
  Status CreateBlobWithEncodingFromPinned(const void *data, uint32_t size, CodePage codePage,
                                          IDxcBlobEncoding **blob) override {
    return CreateBlobFromPinned(data, size, codePage, blob);
  }
  Status CreateBlobWithEncodingOnHeapCopy(const void *data, uint32_t size, CodePage codePage,
                                          IDxcBlobEncoding **blob) override {
    return CreateBlob(data, size, codePage, blob);
  }
  Status CreateBlobWithEncodingOnMalloc(const void *data, IMalloc *allocator, uint32_t size, CodePage codePage,
                                        IDxcBlobEncoding **blob) override {
    return MoveToBlob(data, allocator, size, codePage, blob);
  }
  Status CreateIncludeHandler(IDxcIncludeHandler **handler) override { return CreateDefaultIncludeHandler(handler); }
  Status CreateStreamFromBlobReadOnly(IDxcBlob *blob, IStream **stream) override {
    return CreateReadOnlyStreamFromBlob(blob, stream);
  }
  Status GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobEncoding **text) override { return convert(blob, utf8Blob, text); }
  Status GetBlobAsWide(IDxcBlob *blob, IDxcBlobEncoding **text) override { return convert(blob, wideBlob, text); }
};

} // namespace

Ref<IUnknown> createUtils() { return Utils::create(); }

} // namespace dxkiln::dxc
