// What a compile, a link or a validation returns: a status, and outputs that may have names.
#pragma once

#include "blob.h"

#include <llvm/Support/Error.h>

namespace dxkiln::dxc {

struct Output {
  OutputKind kind;
  Ref<IDxcBlob> contents;
  /// The file that the arguments name for it, if any.
  std::string name;
};

/// The first output is the primary one, unless it is the diagnostics.
Ref<IDxcResult> makeResult(Status status, std::vector<Output> outputs);

/// A result with nothing but the error's text, in which `file` stands for an unknown place.
Ref<IDxcResult> makeFailure(Status status, llvm::Error error, llvm::StringRef file = "dxkiln");

} // namespace dxkiln::dxc
