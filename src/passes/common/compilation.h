// What the passes of one compile share.
#pragma once

#include "ir/builder.h"
#include "passes/back_end.h"
#include "support/error.h"

namespace dxkiln::passes {

/// Inlining, unrolling and expansion stop with an error before a function grows past this.
constexpr size_t MaxInstructions = 2'000'000;

class Compilation {
public:
  Compilation(ir::Shader &shader, const Options &options);

  /// Refuses the input. The first refusal counts, and no further pass runs, so the IR may be left half rewritten.
  void refuse(const llvm::Twine &cause, const SourcePlace &place = {});
  void refuse(const llvm::Function &function, const llvm::Twine &cause);
  void refuse(const llvm::Instruction &instruction, const llvm::Twine &cause);
  /// At a use of the variable, if an instruction has one.
  void refuseVariable(const llvm::Value &variable, const llvm::Twine &cause);
  bool failed() const { return refusal_.has_value(); }
  llvm::Error takeError();

  /// The builder, set to insert before `instruction` and to be as precise as it is.
  ir::Builder &before(llvm::Instruction &instruction);
  /// A variable at the start of `function`.
  llvm::AllocaInst *addVariable(llvm::Function &function, llvm::Type *type);

  const llvm::DataLayout &layout() const { return module.getDataLayout(); }
  bool isLibrary() const { return interface.stage == dxil::Stage::Library; }
  bool targetsAtLeast(unsigned minorModel) const { return interface.shaderModel >= dxil::Version{6, minorModel}; }
  bool isLegalWidth(unsigned bits) const {
    return bits == 1 || bits == 32 || bits == 64 || (bits == 16 && keeps16BitIntegers_);
  }
  /// Whether the GPU starts it, so that it runs once in a thread.
  bool isEntry(const llvm::Function &function) const { return entries_.contains(function.getName()); }
  /// Null for any other function, that of a hull shader's patch constants too.
  dxil::EntryPoint *entryOf(const llvm::Function &function) const;
  /// Whether the container holds it: an entry point, or a function that a library exports.
  bool isRoot(const llvm::Function &function) const;
  /// The functions that have a body.
  llvm::SmallVector<llvm::Function *, 2> definitions() const;
  /// At least the globals that `function` loads or stores.
  llvm::SmallVector<llvm::GlobalVariable *> globalsFor(llvm::Function &function) const;
  llvm::SmallVector<llvm::CallInst *> callsOf(ir::Marker marker) const;
  /// Of a handle that a marker makes. Nothing for any other.
  std::optional<dxil::ResourceProperties> propertiesOf(const llvm::Value *handle) const;

  llvm::Module &module;
  dxil::Interface &interface;
  const Options &options;
  ir::Builder builder;
  /// Whether the user wrote HLSL, and not the IR itself.
  const bool isHlsl;

private:
  std::optional<std::pair<std::string, SourcePlace>> refusal_;
  bool keeps16BitIntegers_;
  /// The position in the interface of each function's entry point, as it was at the start.
  llvm::StringMap<std::optional<unsigned>> entries_;
};

/// Gives the uses of `instruction` to `value`, if there is one, and erases it.
void replace(llvm::Instruction &instruction, llvm::Value *value);

/// An operand that is known to be an integer constant.
inline uint64_t numberOf(const llvm::Value *value) { return llvm::cast<llvm::ConstantInt>(value)->getLimitedValue(); }

/// A type or value as LLVM prints it.
template <typename Printable> std::string spelling(const Printable &item) {
  std::string text;
  llvm::raw_string_ostream(text) << item;
  return llvm::StringRef(text).trim().str();
}

} // namespace dxkiln::passes
