// The HLSL front end: source text to LLVM IR and the shader's interface.
#pragma once

#include "ir/shader.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace dxkiln::hlsl {

/// The language version that `-HV 202x` selects.
constexpr unsigned Version202x = 2029;

struct Options {
  std::string sourcePath;
  std::string entryPoint = "main";
  dxil::Stage stage = dxil::Stage::Compute;
  dxil::Version shaderModel = {6, 0};
  unsigned languageVersion = 2021;
  /// Each is `NAME` or `NAME=value`.
  std::vector<std::string> defines;
  std::vector<std::string> includeFolders;
  bool native16BitTypes = false;
  bool rowMajor = false;
  bool strictMath = false;
  bool optimize = true;
  /// `-Gfa` and `-Gfp`: the hint for an `if` that has none of its own.
  enum class FlowControl : uint8_t { Unspecified, Avoid, Prefer } flowControl = FlowControl::Unspecified;

  /// `-Gec`: uniforms may be assigned, and Direct3D 9's semantics stand for system values.
  bool backwardCompatible = false;
  /// Lists even the resources that no code names, if they have a register.
  bool listsReservedResources = false;
  bool legacyMacroExpansion = false;
  bool ignoreLineDirectives = false;
  /// `-precise-output`: semantics that imply `precise`.
  std::vector<std::string> preciseSemantics;

  /// The macro that holds the root signature, in place of the entry point's attribute.
  std::string rootSignatureDefine;
  /// The minor version of root signatures.
  unsigned rootSignatureVersion = 1;

  /// Libraries: the values of `-exports`, `-export-shaders-only` and `-default-linkage external`.
  std::vector<std::string> exports;
  bool exportShadersOnly = false;
  bool externalByDefault = false;
  std::optional<bool> payloadQualifiers;

  /// What follows `-W` in each such flag, in order.
  std::vector<std::string> warnings;
  bool warningsAsErrors = false;
  bool noWarnings = false;
  bool namesWarnings = true;
  /// 0 for no limit.
  unsigned errorLimit = 20;
  bool msvcDiagnostics = false;
  bool colorDiagnostics = false;

  /// Gives each instruction a debug location. That costs time, so it is for locating an error of the back end.
  bool trackLocations = false;
  /// `-Zi`: locations for each expression, and without optimisation the values of variables too.
  bool debugInfo = false;
};

/// Prints warnings and errors to `diagnostics`, and returns nothing if there was an error.
std::optional<ir::Shader> compile(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                  llvm::LLVMContext &context, llvm::raw_ostream &diagnostics);

/// Writes the preprocessed source to `out`. False if there was an error.
bool preprocess(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, llvm::raw_ostream &out,
                llvm::raw_ostream &diagnostics);

} // namespace dxkiln::hlsl
