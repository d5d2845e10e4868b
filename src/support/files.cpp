// Outputs are written under a temporary name beside their place, and then renamed.
#include "support/files.h"

#include "support/error.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

namespace dxkiln {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral TemporaryPrefix = ".dxkiln-";
constexpr llvm::StringLiteral TemporarySuffix = ".tmp";

/// An output that waits under a temporary name.
struct StagedFile {
  llvm::StringRef path;
  llvm::SmallString<128> destination;
  llvm::SmallString<128> temporary;
};

llvm::Error cannotWrite(llvm::StringRef path, std::error_code code) {
  return inputError("cannot write the file: " + code.message(), {path.str()});
}

std::error_code close(llvm::raw_fd_ostream &out) {
  out.close();
  const std::error_code code = out.error();
  out.clear_error();
  return code;
}

std::error_code writeAndClose(int descriptor, llvm::StringRef contents) {
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true, /*unbuffered=*/true);
  out << contents;
  return close(out);
}

std::error_code writeInPlace(const OutputFile &file) {
  int descriptor = -1;
  if (const std::error_code code = fs::openFileForWrite(file.path, descriptor))
    return code;
  return writeAndClose(descriptor, file.contents);
}

/// LLVM's unique names open the system's source of randomness for each letter, which is slow.
std::error_code createTemporary(StagedFile &staged, int &descriptor) {
  for (unsigned attempt = 0;; ++attempt) {
    staged.temporary = llvm::sys::path::parent_path(staged.destination);
    llvm::sys::path::append(staged.temporary, TemporaryPrefix + llvm::Twine(llvm::sys::Process::getProcessId()) + "-" +
                                                  llvm::Twine(attempt) + TemporarySuffix);
    const std::error_code code = fs::openFileForWrite(staged.temporary, descriptor, fs::CD_CreateNew);
    if (code)
      staged.temporary.clear();
    if (code != std::errc::file_exists)
      return code;
  }
}

std::error_code stage(const OutputFile &file, std::vector<StagedFile> &stagedFiles) {
  if (file.path == "-") {
    if (const std::error_code code = llvm::sys::ChangeStdoutToBinary())
      return code;
    llvm::outs() << file.contents;
    return {};
  }
  llvm::SmallString<128> destination = file.path;
  fs::file_status status;
  const bool exists = !fs::status(file.path, status, /*follow=*/false);
  if (exists && !fs::is_regular_file(status)) {
    // A link keeps pointing at its file. Renaming would destroy a device or a pipe.
    if (!fs::is_regular_file(file.path) || fs::real_path(file.path, destination))
      return writeInPlace(file);
  }
  StagedFile &staged = stagedFiles.emplace_back(StagedFile{file.path, destination});
  int descriptor = -1;
  if (const std::error_code code = createTemporary(staged, descriptor))
    return code;
  return writeAndClose(descriptor, file.contents);
}

} // namespace

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(llvm::StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return inputError("cannot read the file: " + buffer.getError().message(), {path.str()});
  return std::move(*buffer);
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents) { return writeFiles(OutputFile{path, contents}); }

llvm::Error writeFile(llvm::StringRef path, llvm::ArrayRef<uint8_t> contents) {
  return writeFile(path, llvm::toStringRef(contents));
}

llvm::Error writeFiles(llvm::ArrayRef<OutputFile> files) {
  std::vector<StagedFile> stagedFiles;
  const llvm::scope_exit removeLeftovers([&] {
    for (const StagedFile &staged : stagedFiles)
      if (!staged.temporary.empty())
        std::ignore = fs::remove(staged.temporary);
  });
  for (const OutputFile &file : files)
    if (const std::error_code code = stage(file, stagedFiles))
      return cannotWrite(file.path, code);
  for (StagedFile &staged : stagedFiles) {
    if (const std::error_code code = fs::rename(staged.temporary, staged.destination))
      return cannotWrite(staged.path, code);
    staged.temporary.clear();
  }
  return llvm::Error::success();
}

llvm::Error streamChangedFile(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> print) {
  StagedFile staged = {path, path};
  int descriptor = -1;
  if (const std::error_code code = createTemporary(staged, descriptor))
    return cannotWrite(path, code);
  llvm::FileRemover remover(staged.temporary);
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  print(out);
  if (const std::error_code code = close(out))
    return cannotWrite(path, code);
  const auto old = fs::is_regular_file(path) ? fs::md5_contents(path) : std::errc::no_such_file_or_directory;
  if (const auto fresh = fs::md5_contents(staged.temporary); old && fresh && *old == *fresh)
    return llvm::Error::success();
  if (const std::error_code code = fs::rename(staged.temporary, path))
    return cannotWrite(path, code);
  remover.releaseFile();
  return llvm::Error::success();
}

bool isDevice(llvm::StringRef path) {
  bool isOther = false;
  return !fs::is_other(path, isOther) && isOther;
}

bool isTemporaryOutput(llvm::StringRef fileName) {
  return fileName.starts_with(TemporaryPrefix) && fileName.ends_with(TemporarySuffix);
}

} // namespace dxkiln
