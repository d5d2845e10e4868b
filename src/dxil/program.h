// A whole shader: its code and its interface, and the way from there to a container and back.
#pragma once

#include "dxil/interface.h"
#include "dxil/module.h"

#include <llvm/Support/Error.h>

namespace dxkiln::dxil {

/// The shader model of `lib_6_x`, a library that is only for linking.
constexpr Version OfflineModel = {6, 15};
constexpr Version dxilVersionOf(Version model) { return {1, std::min(model.minor, 9U)}; }

struct Program {
  Module module;
  Interface interface;
  /// The same code with debug information, if a compile was asked for that.
  std::unique_ptr<Module> debugModule;
};

struct FinalizeOptions {
  /// `-pack-optimized`: take the fewest registers, where the default keeps a common prefix of elements in place.
  bool packOptimized = false;
  /// `-Qkeep_reflect_in_dxil`: the module itself gets the names and types of resources, besides the STAT part.
  bool keepReflection = false;
};

/// Packs the signatures, derives masks, flags and dependency tables from the code, and adds all `dx.*` metadata.
/// The code must be final and every resource bound. An input error if a signature does not fit.
llvm::Error finalize(Program &program, const FinalizeOptions &options = {});

struct ContainerOptions {
  bool stripReflection = false;
  bool stripRootSignature = false;
  bool sign = true;
  /// `-setprivate`: the PRIV part.
  llvm::ArrayRef<uint8_t> privateData;
};

/// Takes a finalized program.
std::vector<uint8_t> writeContainer(const Program &program, const ContainerOptions &options = {});

/// What the module's metadata says. A container's DXIL part lacks the names and types of resources.
llvm::Expected<Interface> readInterface(const Module &module);

/// The module of the DXIL part, and its interface with names and types from STAT and the root signature from RTS0.
llvm::Expected<Program> readProgram(llvm::ArrayRef<uint8_t> container, bool needsCode = true);

/// Adds the global that stands for `resource` in a library's code. It holds the resource's struct or, from shader
/// model 6.6, a handle; or arrays of either.
GlobalId addResourceSymbol(Module &module, const Interface &interface, const Resource &resource);

} // namespace dxkiln::dxil
