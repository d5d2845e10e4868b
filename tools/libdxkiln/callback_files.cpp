// The callback knows no folders, so every path that is not known to be a file passes for one.
#include "callback_files.h"

#include "support/source_files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace dxkiln::api {
namespace {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

/// Engines often count a string's terminator. In UTF-16 and in binary files, a last zero is data.
llvm::StringRef withoutTerminator(llvm::StringRef bytes) {
  const llvm::StringRef text = bytes.rtrim('\0');
  const bool isUtf16 = bytes.starts_with("\xff\xfe");
  return isUtf16 || text.contains('\0') ? bytes : text;
}

class CallbackFiles : public vfs::FileSystem {
public:
  CallbackFiles(dxkiln_read_file readFile, void *user) : readFile_(readFile), user_(user) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override { return statusOf(path, entry(path).second); }

  bool exists(const llvm::Twine &) override { return false; }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    auto &[name, file] = entry(path);
    dxkiln_bytes bytes = {};
    if (!std::exchange(file.wasAskedFor, true) && readFile_(user_, name.c_str(), &bytes)) {
      const llvm::StringRef contents(static_cast<const char *>(bytes.data), bytes.data ? bytes.size : 0);
      file.contents = llvm::MemoryBuffer::getMemBufferCopy(withoutTerminator(contents), path);
    }
    if (!file.contents)
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return openInMemory(statusOf(path, file), *file.contents);
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &, std::error_code &code) override {
    code = std::make_error_code(std::errc::not_supported);
    return {};
  }

  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return std::string("."); }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine &) override {
    return std::make_error_code(std::errc::not_supported);
  }

private:
  struct File {
    uint64_t number;
    bool wasAskedFor = false;
    std::unique_ptr<llvm::MemoryBuffer> contents;
  };

  std::pair<const std::string, File> &entry(const llvm::Twine &path) {
    llvm::SmallString<256> name(llvm::sys::path::convert_to_slash(path.str(), llvm::sys::path::Style::windows));
    llvm::sys::path::remove_dots(name, /*remove_dot_dot=*/true, llvm::sys::path::Style::posix);
    return *files_.try_emplace(name.c_str(), File{files_.size()}).first;
  }

  static vfs::Status statusOf(const llvm::Twine &path, const File &file) {
    const fs::file_type type = file.contents ? fs::file_type::regular_file : fs::file_type::directory_file;
    return {path, {1, file.number}, {}, 0, 0, file.contents ? file.contents->getBufferSize() : 0, type, fs::all_read};
  }

  dxkiln_read_file readFile_;
  void *user_;
  std::map<std::string, File> files_;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> callbackFiles(dxkiln_read_file readFile, void *user) {
  return llvm::makeIntrusiveRefCnt<CallbackFiles>(readFile, user);
}

} // namespace dxkiln::api
