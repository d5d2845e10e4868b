// Joins libraries into one module. That is only an input for the back end, which inlines, binds and optimises.
#pragma once

#include "dxil/program.h"

namespace dxkiln::dxil {

struct Library {
  /// For messages.
  std::string name;
  Program program;
};

struct LinkOptions {
  /// Of the result. Any stage but `Library` takes one entry point, and everything that it calls must be defined.
  Stage stage = Stage::Library;
  std::string entryPoint;
  /// Lists of `name` or `alias,...=name`, separated by semicolons. Without any, all that is exported stays so.
  llvm::ArrayRef<std::string> exports;
  bool exportShadersOnly = false;
};

/// Where a library's module has debug information, each instruction gets its line as a tuple of this kind.
constexpr llvm::StringLiteral LineMetadata = "dxkiln.line";
enum class LineField : uint8_t { File, Line, Column, FunctionName, FunctionLine, InlinedAt };

/// The result's module has no DXIL metadata.
llvm::Expected<Program> link(llvm::ArrayRef<Library> libraries, const LinkOptions &options);

} // namespace dxkiln::dxil
