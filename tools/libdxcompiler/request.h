// Hands a compile or a link to the driver, and returns what it has made in DXC's form.
#pragma once

#include "arguments.h"
#include "result.h"

#include <map>

namespace dxkiln::dxc {

struct CompileRequest {
  Buffer source;
  Words words;
  /// Null if nothing may be included.
  IDxcIncludeHandler *includes = nullptr;
  /// For when the words name no input. Apart from them, a path such as `/Data/a.hlsl` cannot pass for an option.
  std::string sourceName;
  /// The caller has no way to take a PDB, so `-Zi` puts the debug information into the container.
  bool takesNoPdb = false;
};

Ref<IDxcResult> compile(const CompileRequest &request);

/// Hands a request for SPIR-V to the DXC library that `DXKILN_SPIRV_LIBRARY` names.
Ref<IDxcResult> compileToSpirv(const CompileRequest &request);

using Libraries = std::map<std::string, Ref<IDxcBlob>, std::less<>>;

Ref<IDxcResult> link(Words words, const Words &names, const Libraries &libraries);

} // namespace dxkiln::dxc
