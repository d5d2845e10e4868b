// What a shader was compiled from, as the SRCI part and as metadata, and the name of its PDB.
#pragma once

#include "dxil/module.h"

#include <llvm/Support/Error.h>

namespace dxkiln::dxil {

struct Sources {
  using Pair = std::pair<std::string, std::string>;
  /// Names and contents. The main file comes first.
  std::vector<Pair> files;
  /// Each option's name without its dash, and its value or nothing.
  std::vector<Pair> arguments;
};

std::vector<uint8_t> sourceInfoPart(const Sources &sources);
llvm::Expected<Sources> readSourceInfo(llvm::ArrayRef<uint8_t> part);

/// Sets `dx.source.*`. Empty sources give the blanks that tools expect of a module whose sources are in SRCI.
void writeSourceMetadata(Module &module, const Sources &sources);
/// The files and the words of the command line. There are no files if the module has only blanks.
std::pair<std::vector<Sources::Pair>, std::vector<std::string>> readSourceMetadata(const Module &module);

/// The ILDN part.
std::vector<uint8_t> debugNamePart(llvm::StringRef name);
llvm::StringRef readDebugName(llvm::ArrayRef<uint8_t> part);

/// The words of a command line.
std::vector<std::string> wordsOf(llvm::ArrayRef<Sources::Pair> arguments);

} // namespace dxkiln::dxil
