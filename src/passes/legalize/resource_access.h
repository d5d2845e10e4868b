// Reads and writes values of any type in a resource that an LLVM handle type describes.
#pragma once

#include "passes/legalize/handle_types.h"
#include "passes/legalize/words.h"

namespace dxkiln::passes {

class ResourceAccess {
public:
  /// Inserts where the builder stands. Refusals are put down to `at`. `index` chooses the element, or the texel.
  ResourceAccess(Compilation &compilation, llvm::Instruction &at, const HandleType &type, llvm::Value *handle,
                 llvm::Value *index);

  /// The offset is within the element. In a byte address buffer or constant buffer, it adds to the index.
  llvm::Value *load(const Offset &offset, llvm::Align alignment, llvm::Type *type);
  void store(const Offset &offset, llvm::Align alignment, llvm::Value *value);
  /// Performs an `atomicrmw` or `cmpxchg` there, and returns the value that it found.
  llvm::Value *update(const Offset &offset, llvm::Instruction &atomic);

  /// Whether the last load read mapped memory.
  llvm::Value *status();

private:
  bool isRaw() const;
  bool isTexture() const;
  bool isNative(llvm::Type *scalar) const;
  Offset absolute(const Offset &offset) const;
  Values coordinates(const Offset &offset, unsigned count, unsigned unit = 1);
  llvm::Value *refuse(const llvm::Twine &cause, llvm::Type *type);

  llvm::Value *loadTyped();
  void storeTyped(llvm::Value *element);
  llvm::Value *accessTyped(const Offset &offset, llvm::Type *type, llvm::Value *stored);
  Values loadRaw(const Offset &offset, llvm::Type *scalar, unsigned count);
  void storeRaw(const Offset &offset, llvm::ArrayRef<llvm::Value *> lanes);
  llvm::Value *loadConstant(const Offset &offset, llvm::Align alignment, llvm::Type *scalar);
  llvm::Value *loadScalar(const Offset &offset, llvm::Align alignment, llvm::Type *scalar);
  void storeWord(const Offset &offset, llvm::Value *bits, llvm::Value *mask);
  llvm::Value *applyAtomic(Values place, dxil::AtomicOp operation, llvm::Value *operand);

  Compilation &compilation_;
  ir::Builder &builder_;
  llvm::Instruction &at_;
  HandleType type_;
  llvm::Value *handle_;
  llvm::Value *index_;
  llvm::Value *lastLoad_ = nullptr;
};

} // namespace dxkiln::passes
