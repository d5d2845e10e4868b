// Reading an input, and writing an output whole or not at all.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

namespace dxkiln {

/// The bytes of a file, followed by a NUL. `-` is standard input.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(llvm::StringRef path);

/// After a failure, what stood at `path` is intact. `-` is standard output; devices and pipes are written in place.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents);
llvm::Error writeFile(llvm::StringRef path, llvm::ArrayRef<uint8_t> contents);

struct OutputFile {
  llvm::StringRef path;
  llvm::StringRef contents;
};

/// As `writeFile`, and no file is replaced until all have been written.
llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files);

/// For contents too large to hold. They appear whole or not at all, and a file that has them already keeps its date.
llvm::Error streamChangedFile(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> print);

/// Whether `path` is a device or a pipe, such as `/dev/null`, which any number of outputs may share.
bool isDevice(llvm::StringRef path);

/// Whether a file has the kind of name that outputs have while they are written.
bool isTemporaryOutput(llvm::StringRef fileName);

} // namespace dxkiln
