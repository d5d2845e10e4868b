// Decides where each variable lives. Variables that one pointer may reach share an arena: a flat array, in which each
// has a range of addresses. No two ranges overlap, and none holds zero, so an address is all that a pointer needs.
#pragma once

#include "passes/legalize/words.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/SetVector.h>

#include <deque>

namespace dxkiln::passes {

struct Arena {
  enum class Kind : uint8_t {
    Private,
    Shared,
    /// A parameter that points to an unknown number of elements.
    Foreign,
    /// One variable whose type others rely on, such as a ray's payload.
    Typed
  };
  Kind kind = Kind::Private;
  llvm::SmallVector<llvm::Value *, 1> objects;
  uint32_t address = 0;
  uint32_t size = 0;

  /// The type at which every access so far was made, aligned. Null before the first, or once `isMixed`.
  llvm::Type *accessed = nullptr;
  /// Then the elements are words, and accesses are fitted to them.
  bool isMixed = false;
  bool holdsHandles = false;
  /// The end of the furthest access to a foreign object.
  uint64_t reach = 0;

  /// The bytes of the input that one element stands for.
  unsigned unit = WordBytes;
  llvm::Type *element = nullptr;
  llvm::Value *storage = nullptr;
  /// Handles have no bits, so they lie in an array of their own, one for each word.
  llvm::Value *handles = nullptr;
};

class Arenas {
public:
  /// Analyses the module, and creates the arrays beside the old variables.
  Arenas(Compilation &compilation, llvm::ArrayRef<llvm::Instruction *> instructions);

  /// Those that `pointer` may lead to, by rising address.
  llvm::SmallVector<Arena *, 1> reachedBy(llvm::Value *pointer);
  /// Nothing unless `base` is a variable, parameter or function.
  std::optional<uint32_t> addressOfObject(llvm::Value *base) const;
  Arena::Kind kindOf(llvm::Value *object) const;

  /// A constant's bits, in which pointers are addresses. Nothing if it cannot be computed.
  std::optional<llvm::APInt> evaluate(llvm::Constant *constant) const;

private:
  void note(llvm::Value *operand);
  void noteContents(llvm::Constant *constant);
  void connect(llvm::Instruction &instruction);

  void place(llvm::Value *object, llvm::SmallVector<Arena *, 1> &ofClass);
  void assignAddresses();
  void observe(llvm::Instruction &access);
  void createStorage(Arena &arena);
  llvm::Value *createArray(const Arena &arena, llvm::Type *type, llvm::Constant *initializer);
  llvm::Constant *initializerOf(const Arena &arena, llvm::ArrayType *type);
  void writeConstant(llvm::Constant *constant, llvm::MutableArrayRef<uint8_t> bytes);

  Compilation &compilation_;
  /// Of the bases of pointers.
  llvm::EquivalenceClasses<llvm::Value *> classes_;
  llvm::SetVector<llvm::Value *> objects_;
  llvm::SmallPtrSet<llvm::Value *, 4> passedOut_;
  llvm::SmallPtrSet<llvm::Constant *, 16> seenConstants_;
  /// The pointers that go into memory or integers, and those that come out.
  llvm::SmallVector<llvm::Value *> escaping_, arriving_;
  std::deque<Arena> arenas_;
  llvm::DenseMap<llvm::Value *, llvm::SmallVector<Arena *, 1>> byLeader_;
  llvm::DenseMap<llvm::Value *, uint32_t> addresses_;
};

inline bool isMemoryPointer(const llvm::Type *type) { return type->isPointerTy() && !ir::isHandle(type); }

} // namespace dxkiln::passes
