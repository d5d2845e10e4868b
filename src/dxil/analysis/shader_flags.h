// What a module's code requires of a GPU: shader flags, optional features, stages and shader model.
#pragma once

#include "dxil/interface.h"
#include "dxil/module.h"

#include <llvm/Support/raw_ostream.h>

namespace dxkiln::dxil {

/// The shader flags that stand for no single optional feature.
namespace shader_flag {
enum : uint64_t {
  OptimizationsDisabled = 1ULL << 0,
  EarlyDepthStencil = 1ULL << 3,
  RawAndStructuredBuffers = 1ULL << 4,
  LowPrecision = 1ULL << 5,
  AllResourcesBound = 1ULL << 8,
  Native16BitTypes = 1ULL << 23,
  ResourcesMayNotAlias = 1ULL << 33
};
} // namespace shader_flag

/// What RDAT notes among a function's features, for a linker to judge once the stage is known.
namespace function_feature {
enum : uint64_t { Derivatives = 1ULL << 40, ThreadGroup = 1ULL << 41 };
} // namespace function_feature

/// Of a function, with all that it calls.
struct Requirements {
  uint64_t features = 0;
  /// A `stageBit` for each stage in which it can run.
  uint16_t stages = 0xFFFF;
  unsigned minorModel = 0;
  bool usesUavs = false;

  bool operator==(const Requirements &) const = default;
};

struct ModuleRequirements {
  uint64_t flags = 0;
  /// By the function's id.
  std::vector<Requirements> functions;
  /// By position in `Interface::resources`.
  std::vector<bool> hasAtomic64Use;
};

ModuleRequirements findRequirements(const Module &module, const Interface &interface);

/// The optional features that shader flags stand for: the content of the SFI0 part.
uint64_t featuresOf(uint64_t flags);

struct FeatureText {
  llvm::StringRef name;
  llvm::StringRef description;
};
/// One for each bit of `features` that has a meaning.
std::vector<FeatureText> describeFeatures(uint64_t features);

/// The lines that start with "; Note:" and list features and other flags, as disassemblies show them.
void printFlagNotes(llvm::raw_ostream &out, uint64_t flags);
/// The module's flags and each function's, in the form of LLVM's `print-dx-shader-flags`.
void printShaderFlags(llvm::raw_ostream &out, const Module &module, const Interface &interface);

} // namespace dxkiln::dxil
