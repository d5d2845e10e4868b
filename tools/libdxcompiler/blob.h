// Blobs: counted runs of bytes, which may know their code page and then start after any byte order mark.
// One that holds UTF-8 or wide text with a terminator is also an `IDxcBlobUtf8` or an `IDxcBlobWide`.
#pragma once

#include "text.h"

namespace dxkiln::dxc {

/// Copies the bytes. UTF-8 and wide text get a terminator if they lack one.
Ref<IDxcBlobEncoding> copyToBlob(llvm::StringRef bytes, CodePage codePage = CodePage::Unknown);
Ref<IDxcBlobEncoding> copyToBlob(llvm::ArrayRef<uint8_t> bytes);

/// Does not copy. The blob holds `owner`, if there is one, for as long as it lives.
Ref<IDxcBlobEncoding> viewAsBlob(llvm::StringRef bytes, CodePage codePage, Ref<IUnknown> owner);

Ref<IDxcBlobUtf8> utf8Blob(llvm::StringRef text);
Ref<IDxcBlobWide> wideBlob(llvm::StringRef text);

/// A blob's contents, whoever made it.
Buffer bufferOf(IDxcBlob &blob);
llvm::StringRef charactersOf(const Buffer &buffer);
llvm::ArrayRef<uint8_t> bytesOf(const Buffer &buffer);
inline llvm::ArrayRef<uint8_t> bytesOf(IDxcBlob &blob) {
  return bytesOf({blob.GetBufferPointer(), blob.GetBufferSize()});
}

/// The container in a PDB. Any other blob is returned as it is.
Ref<IDxcBlob> unwrapPdb(IDxcBlob &blob);

Ref<IStream> streamOf(Ref<IDxcBlob> blob);

} // namespace dxkiln::dxc
