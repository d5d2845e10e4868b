// Turns the result of a compile into the files that the command line names.
#pragma once

#include "driver/compile.h"

namespace dxkiln::driver {

struct Output {
  std::string path;
  std::string contents;
};

/// The files of a compile that has succeeded, all but that of `-Fe`.
llvm::Expected<std::vector<Output>> formatOutputs(const Options &options, const Result &result);

/// Writes all of them or none.
llvm::Error writeOutputs(llvm::ArrayRef<Output> outputs);

/// The same, but a file that has the right bytes already keeps its date.
llvm::Error writeChangedOutputs(std::vector<Output> outputs);

/// An error if two outputs have one path.
llvm::Error checkOutputPaths(const Options &options);

/// An error if an output would replace one of the files that the compile has read.
llvm::Error checkInputsSurvive(const Options &options, llvm::ArrayRef<std::string> inputs);

/// The form in which two spellings of one path are equal, links aside.
std::string normalPath(llvm::StringRef path, llvm::StringRef workingFolder);

} // namespace dxkiln::driver
