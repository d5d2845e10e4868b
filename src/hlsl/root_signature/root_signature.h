// Compiles the root signature language to the bytes of a container's RTS0 part.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace dxkiln::hlsl {

struct RootSignatureError {
  std::string message;
  /// Bytes from the start of the text. Zero where the fault lies in the signature as a whole.
  size_t offset = 0;
};

struct CompiledRootSignature {
  /// Empty if there is an error.
  std::vector<uint8_t> bytes;
  std::optional<RootSignatureError> error;
};

/// Parses, checks and serialises `text` as version 1.`minorVersion`. A local signature is a `LocalRootSignature`.
CompiledRootSignature compileRootSignature(llvm::StringRef text, unsigned minorVersion, bool local = false);

} // namespace dxkiln::hlsl
