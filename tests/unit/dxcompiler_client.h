// What a program that uses libdxcompiler needs around its calls. It links the shared library, and none of its parts.
#pragma once

#include "../../tools/libdxcompiler/interfaces.h"

#include <gtest/gtest.h>
#include <llvm/Support/Endian.h>

#include <map>
#include <string>
#include <vector>

extern "C" dxkiln::dxc::CreateInstance DxcCreateInstance;

namespace dxkiln::dxc::client {

/// Takes the reference that a call leaves in an out parameter.
template <typename Interface> class Out {
public:
  Out() = default;
  Out(Out &&other) noexcept : pointer_(std::exchange(other.pointer_, nullptr)) {}
  ~Out() { reset(); }

  Interface **address() {
    reset();
    return &pointer_;
  }
  void **untyped() { return reinterpret_cast<void **>(address()); }
  Interface *operator->() const { return pointer_; }
  operator Interface *() const { return pointer_; }

private:
  void reset() {
    if (Interface *old = std::exchange(pointer_, nullptr))
      old->Release();
  }

  Interface *pointer_ = nullptr;
};

#define EXPECT_OK(call) EXPECT_EQ(call, Status::Ok)

template <typename Interface> Out<Interface> create(const Guid &classId) {
  Out<Interface> object;
  EXPECT_OK(DxcCreateInstance(classId, Interface::Id, object.untyped()));
  return object;
}

inline Out<IDxcUtils> utils() { return create<IDxcUtils>(class_id::Utils); }

inline Out<IDxcBlobEncoding> blobOf(std::string_view bytes, CodePage codePage = CodePage::Unknown) {
  Out<IDxcBlobEncoding> blob;
  EXPECT_OK(utils()->CreateBlob(bytes.data(), bytes.size(), codePage, blob.address()));
  return blob;
}

inline std::string bytesOf(IDxcBlob *blob) {
  return blob && blob->GetBufferSize()
             ? std::string(static_cast<char *>(blob->GetBufferPointer()), blob->GetBufferSize())
             : "";
}

inline Status statusOf(IDxcOperationResult *result) {
  Status status = Status::NotImplemented;
  EXPECT_OK(result->GetStatus(&status));
  return status;
}

inline std::string errorsOf(IDxcOperationResult *result) {
  Out<IDxcBlobEncoding> errors;
  EXPECT_OK(result->GetErrorBuffer(errors.address()));
  return bytesOf(errors);
}

/// The primary output of a call that must have succeeded.
inline std::string objectOf(IDxcOperationResult *result) {
  EXPECT_OK(statusOf(result)) << errorsOf(result);
  Out<IDxcBlob> object;
  EXPECT_OK(result->GetResult(object.address()));
  return bytesOf(object);
}

inline std::string outputOf(IDxcResult *result, OutputKind kind, std::wstring *name = nullptr) {
  Out<IDxcBlob> output;
  Out<IDxcBlobWide> wideName;
  EXPECT_OK(result->GetOutput(kind, IDxcBlob::Id, output.untyped(), wideName.address()));
  if (name && wideName)
    *name = wideName->GetStringPointer();
  return bytesOf(output);
}

inline Out<IDxcResult> compile(std::string_view source, const std::vector<WideString> &arguments,
                               IDxcIncludeHandler *includes = nullptr, CodePage codePage = CodePage::Utf8) {
  const Buffer buffer = {source.data(), source.size(), codePage};
  Out<IDxcResult> result;
  EXPECT_OK(create<IDxcCompiler3>(class_id::Compiler)
                ->Compile(&buffer, arguments.data(), arguments.size(), includes, IDxcResult::Id, result.untyped()));
  return result;
}

inline uint32_t code(const char *partName) { return llvm::support::endian::read32le(partName); }

/// Empty if the container lacks the part.
inline std::string partOf(const std::string &container, const char *name) {
  const Buffer buffer = {container.data(), container.size()};
  const void *data = nullptr;
  uint32_t size = 0;
  const Status status = utils()->GetDxilContainerPart(&buffer, code(name), &data, &size);
  EXPECT_TRUE(status == Status::Ok || status == Status::MissingPart);
  return failed(status) ? "" : std::string(static_cast<const char *>(data), size);
}

inline testing::AssertionResult contains(const std::string &text, const std::string &part) {
  return text.find(part) != std::string::npos ? testing::AssertionSuccess() : testing::AssertionFailure() << text;
}

} // namespace dxkiln::dxc::client
