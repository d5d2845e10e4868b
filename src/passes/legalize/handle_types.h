// The types by which IR input spells a handle: LLVM's `target("dx.*")` and DXIL's `%dx.types.Handle`.
#pragma once

#include "passes/common/compilation.h"

namespace dxkiln::passes {

inline bool isDxilHandle(const llvm::Type *type) {
  const auto *record = llvm::dyn_cast<llvm::StructType>(type);
  return record && record->hasName() && record->getName() == "dx.types.Handle";
}

inline bool isInputHandle(const llvm::Type *type) {
  return isDxilHandle(type) || (type->isTargetExtTy() && type->getTargetExtName() != "dx.Padding");
}

/// What a `target("dx.*")` type says of its resource.
struct HandleType {
  dxil::ResourceProperties properties;
  /// The element of a buffer or texture, or the layout of a constant buffer. Null for a sampler.
  llvm::Type *contents = nullptr;
};

/// Nothing for a type that is not a handle's, or whose parameters are wrong.
std::optional<HandleType> describeHandle(llvm::Type *type, const llvm::DataLayout &layout);

/// The same, but a refusal for those.
HandleType requireHandle(Compilation &compilation, const llvm::Instruction &user, llvm::Type *type);

/// A resource with the type names and members that reflection reports.
dxil::Resource describeResource(const HandleType &handle, llvm::StringRef name, unsigned count,
                                const llvm::Module &module);

dxil::ComponentType componentOf(const llvm::Type *scalar, bool isSigned);

/// The offsets of a constant buffer's members, without its padding.
llvm::SmallVector<uint64_t> memberOffsets(llvm::Type *contents, const llvm::DataLayout &layout);

} // namespace dxkiln::passes
