// What one command line asks for.
#pragma once

#include "hlsl/front_end.h"
#include "passes/back_end.h"

namespace dxkiln::driver {

enum class Action : uint8_t {
  Compile,
  CompileRootSignature,
  Preprocess,
  ListDependencies,
  EditContainer,
  Link,
  Recompile
};

/// An output with an empty path is not wanted. `-` is standard output.
struct OutputPaths {
  std::string object;
  std::string listing;
  std::string header;
  std::string reflection;
  std::string rootSignature;
  std::string hash;
  std::string privateData;
  std::string preprocessed;
  std::string dependencies;
  std::string diagnostics;
  std::string timeTrace;
  /// A file, or a folder if it ends in a separator.
  std::string pdb;

  bool namesPdbFile() const { return !pdb.empty() && !pdb.ends_with('/') && !pdb.ends_with('\\'); }
  llvm::SmallVector<llvm::StringRef> wanted() const;
};

struct DebugOptions {
  /// `-Zi` and `-Zs`.
  bool full = false;
  bool sourcesOnly = false;
  bool embed = false;
  bool sourcesInModule = false;
  /// `-Zss` and `-Zsb`.
  bool hashSources = false;
  bool hashCode = false;
  bool pdbInPrivateData = false;

  bool makesPdb() const { return full || sourcesOnly; }
};

struct Options {
  Action action = Action::Compile;
  bool showHelp = false;
  bool showOptionTables = false;
  bool showVersion = false;

  /// It has the input's path and the target, also where the input is not HLSL.
  hlsl::Options frontEnd;
  passes::Options backEnd;
  dxil::FinalizeOptions finalize;

  /// The command line without its input, as a PDB records it: each option's name, and its value or nothing.
  std::vector<std::pair<std::string, std::string>> arguments;
  DebugOptions debug;
  /// The containers of `Action::Link`, read through the compile's file system. `-link` splits the input at each `;`.
  std::vector<std::string> libraries;

  /// As given with `-T` and `-E`. An input that is not HLSL needs neither.
  std::string profile;
  std::string entryPoint;
  std::optional<dxil::Version> validator;
  std::optional<dxil::DenormalMode> denormals;
  bool allResourcesBound = false;
  bool resourcesMayAlias = false;
  bool disableOptimizations = false;
  bool validate = true;

  bool stripReflection = false;
  bool stripRootSignature = false;
  bool stripDebug = false;
  bool stripPrivateData = false;
  bool extractRootSignature = false;
  /// The result gets the reflection, root signature and hash that the shader has, though no path is named for them.
  bool copyAllParts = false;
  std::string bindingTableFile;
  std::string bindingTableMacro;
  std::string rootSignatureFile;
  std::string rootSignatureToVerify;
  std::string privateDataFile;

  OutputPaths outputs;
  std::string variableName;
  bool writeDependencies = false;

  std::optional<bool> color;
  bool listIncludes = false;
  bool printAfterAll = false;
  bool reportTime = false;

  /// For a process that ends after this compile: memory is not given back, which saves time.
  bool skipTeardown = false;

  bool onlyAsksForText() const { return showHelp || showOptionTables || showVersion; }
};

/// Takes DXC's spellings, with response files expanded already. The error's message is a single line.
/// `files` tells an input such as `/Images/a.hlsl` from the option `/I`.
/// With a `defaultInput`, there may be any number of inputs and the last counts, as in DXC's library.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<std::string> arguments, llvm::vfs::FileSystem &files,
                                     llvm::StringRef defaultInput = {});

/// For a caller that takes no PDB from the result: as in DXC, `-Zi` without `-Fd` then means `-Qembed_debug`.
inline void embedDebugUnlessWritten(Options &options) {
  options.debug.embed |= options.debug.full && options.outputs.pdb.empty() && !options.stripDebug;
}

/// Whether the name is that of LLVM IR or of a container.
bool hasIrExtension(llvm::StringRef path);

/// Every option, with its state. `markdown` gives the tables of the manual.
void printOptions(llvm::raw_ostream &out, bool markdown);

/// Such as `0.1.0`.
llvm::StringRef version();

} // namespace dxkiln::driver
