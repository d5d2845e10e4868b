#include "blob.h"

#include "dxil/container/pdb.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::dxc {
namespace {

struct Contents {
  llvm::StringRef bytes;
  CodePage codePage;
  /// Either may keep the bytes alive.
  Ref<IUnknown> owner;
  std::vector<char> storage;
};

template <typename Interface> class BlobMethods : public Interface {
public:
  void *GetBufferPointer() final {
    return contents.bytes.empty() ? nullptr : const_cast<char *>(contents.bytes.data());
  }
  size_t GetBufferSize() final { return contents.bytes.size(); }

  Status GetEncoding(Bool *isKnown, CodePage *codePage) final {
    give(contents.codePage, codePage);
    return give(contents.codePage != CodePage::Unknown, isKnown);
  }

  Contents contents;
};

class Blob final : public Object<Blob, BlobMethods<IDxcBlobEncoding>> {
public:
  explicit Blob(Contents given) { contents = std::move(given); }
};

template <typename Interface, typename Unit>
class TextBlob final : public Object<TextBlob<Interface, Unit>, BlobMethods<Interface>> {
public:
  /// Callers take a blob of size zero to mean that there are no diagnostics.
  explicit TextBlob(Contents given) {
    this->contents = std::move(given);
    if (GetStringLength() == 0)
      this->contents.bytes = {};
  }

  const Unit *GetStringPointer() override {
    static constexpr Unit Terminator = 0;
    return this->contents.bytes.empty() ? &Terminator : static_cast<const Unit *>(this->GetBufferPointer());
  }
  size_t GetStringLength() override { return std::max<size_t>(this->contents.bytes.size() / sizeof(Unit), 1) - 1; }
};

/// Whether the bytes are empty, or whole units of which the last is zero.
bool isTerminated(llvm::StringRef bytes, CodePage codePage) {
  const unsigned unit = unitSize(codePage);
  return bytes.size() % unit == 0 && bytes.take_back(unit).ltrim('\0').empty();
}

Ref<IDxcBlobEncoding> makeBlob(Contents contents) {
  contents.bytes.consume_front(byteOrderMark(contents.codePage));
  if (contents.codePage == CodePage::Utf8 && isTerminated(contents.bytes, CodePage::Utf8))
    return TextBlob<IDxcBlobUtf8, char>::create(std::move(contents));
  if (contents.codePage == CodePage::Wide && isTerminated(contents.bytes, CodePage::Wide))
    return TextBlob<IDxcBlobWide, wchar_t>::create(std::move(contents));
  return Blob::create(std::move(contents));
}

class Stream final : public Object<Stream, IStream> {
public:
  Stream(Ref<IDxcBlob> blob, uint64_t position) : blob_(std::move(blob)), position_(position) {}

  Status Read(void *data, ULong size, ULong *done) override {
    if (!data)
      return Status::NullPointer;
    const llvm::ArrayRef<uint8_t> bytes = bytesOf(*blob_).drop_front(position_).take_front(size);
    llvm::copy(bytes, static_cast<uint8_t *>(data));
    position_ += bytes.size();
    give(bytes.size(), done);
    return bytes.size() == size ? Status::Ok : Status::False;
  }

  Status Seek(int64_t distance, uint32_t origin, uint64_t *position) override {
    const std::array<uint64_t, 3> origins = {0, position_, blob_->GetBufferSize()};
    if (origin >= origins.size() || origins[origin] + distance > origins.back())
      return Status::InvalidArgument;
    position_ = origins[origin] + distance;
    give(position_, position);
    return Status::Ok;
  }

  Status Stat(StreamStatus *status, uint32_t) override {
    constexpr uint32_t StreamType = 2;
    return give({.type = StreamType, .size = blob_->GetBufferSize()}, status);
  }

  Status Clone(IStream **copy) override { return give(create(blob_, position_), copy); }

  Status Write(const void *, ULong, ULong *) override { return Status::NotImplemented; }
  Status SetSize(uint64_t) override { return Status::NotImplemented; }
  Status CopyTo(IStream *, uint64_t, uint64_t *, uint64_t *) override { return Status::NotImplemented; }
  Status Commit(uint32_t) override { return Status::NotImplemented; }
  Status Revert() override { return Status::NotImplemented; }
  Status LockRegion(uint64_t, uint64_t, uint32_t) override { return Status::NotImplemented; }
  Status UnlockRegion(uint64_t, uint64_t, uint32_t) override { return Status::NotImplemented; }

private:
  Ref<IDxcBlob> blob_;
  uint64_t position_;
};

} // namespace

Ref<IDxcBlobEncoding> copyToBlob(llvm::StringRef bytes, CodePage codePage) {
  const bool needsTerminator =
      (codePage == CodePage::Utf8 || codePage == CodePage::Wide) && !isTerminated(bytes, codePage);
  std::vector<char> storage(bytes.size() + (needsTerminator ? unitSize(codePage) : 0));
  llvm::copy(bytes, storage.begin());
  return makeBlob({{storage.data(), storage.size()}, codePage, nullptr, std::move(storage)});
}

Ref<IDxcBlobEncoding> copyToBlob(llvm::ArrayRef<uint8_t> bytes) { return copyToBlob(llvm::toStringRef(bytes)); }

Ref<IDxcBlobEncoding> viewAsBlob(llvm::StringRef bytes, CodePage codePage, Ref<IUnknown> owner) {
  return makeBlob({bytes, codePage, std::move(owner)});
}

Ref<IDxcBlobUtf8> utf8Blob(llvm::StringRef text) { return query<IDxcBlobUtf8>(*copyToBlob(text, CodePage::Utf8)); }

Ref<IDxcBlobWide> wideBlob(llvm::StringRef text) {
  const std::wstring wide = toWide(text);
  return query<IDxcBlobWide>(*copyToBlob(charactersOf({wide.data(), wide.size() * sizeof(wchar_t)}), CodePage::Wide));
}

Buffer bufferOf(IDxcBlob &blob) {
  Bool isKnown = false;
  CodePage codePage = CodePage::Unknown;
  if (const Ref<IDxcBlobEncoding> encoded = query<IDxcBlobEncoding>(blob))
    encoded->GetEncoding(&isKnown, &codePage);
  return {blob.GetBufferPointer(), blob.GetBufferSize(), isKnown ? codePage : CodePage::Unknown};
}

llvm::StringRef charactersOf(const Buffer &buffer) {
  return {static_cast<const char *>(buffer.data), buffer.data ? buffer.size : 0};
}

llvm::ArrayRef<uint8_t> bytesOf(const Buffer &buffer) { return llvm::arrayRefFromStringRef(charactersOf(buffer)); }

Ref<IDxcBlob> unwrapPdb(IDxcBlob &blob) {
  const auto container =
      dxil::isPdb(bytesOf(blob)) ? llvm::expectedToOptional(dxil::readPdb(bytesOf(blob))) : std::nullopt;
  return container ? Ref<IDxcBlob>(copyToBlob(*container)) : Ref<IDxcBlob>(&blob);
}

Ref<IStream> streamOf(Ref<IDxcBlob> blob) { return Stream::create(std::move(blob), 0); }

} // namespace dxkiln::dxc
