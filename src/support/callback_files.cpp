// The callback knows no folders, so every path that is not known to be a file passes for one.
#include "support/callback_files.h"

#include "support/source_files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include <map>

namespace dxkiln {
namespace {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

class CallbackFiles : public vfs::FileSystem {
public:
  CallbackFiles(std::function<std::string(llvm::StringRef)> spell, std::function<FileContents(llvm::StringRef)> read)
      : spell_(std::move(spell)), read_(std::move(read)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override { return statusOf(path, entry(path).second); }

  bool exists(const llvm::Twine &) override { return false; }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    auto &[name, file] = entry(path);
    if (!std::exchange(file.wasAskedFor, true)) {
      file.firstPath = path.str();
      load(name, file);
    }
    if (!file.contents)
      return file.contents.getError();
    return openInMemory(statusOf(path, file), {*file.contents, file.firstPath});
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
    std::string firstPath;
    FileContents contents = std::make_error_code(std::errc::no_such_file_or_directory);
  };

  std::pair<const std::string, File> &entry(const llvm::Twine &path) {
    return *files_.try_emplace(spell_(path.str()), File{files_.size()}).first;
  }

  void load(llvm::StringRef name, File &file) {
    file.contents = read_(name);
    if (!file.contents)
      return;
    const File &first = *firstByPlainPath_.try_emplace(plainPath(name), &file).first->second;
    if (&first != &file && *first.contents == *file.contents)
      file.number = first.number;
  }

  static vfs::Status statusOf(const llvm::Twine &path, const File &file) {
    const fs::file_type type = file.contents ? fs::file_type::regular_file : fs::file_type::directory_file;
    return {path, {1, file.number}, {}, 0, 0, file.contents ? file.contents->size() : 0, type, fs::all_read};
  }

  std::function<std::string(llvm::StringRef)> spell_;
  std::function<FileContents(llvm::StringRef)> read_;
  std::map<std::string, File> files_;
  llvm::StringMap<const File *> firstByPlainPath_;
};

} // namespace

std::string plainPath(llvm::StringRef path) {
  llvm::SmallString<256> name(llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows));
  llvm::sys::path::remove_dots(name, /*remove_dot_dot=*/true, llvm::sys::path::Style::posix);
  return name.str().str();
}

llvm::IntrusiveRefCntPtr<vfs::FileSystem> callbackFiles(std::function<std::string(llvm::StringRef)> spell,
                                                        std::function<FileContents(llvm::StringRef)> read) {
  return llvm::makeIntrusiveRefCnt<CallbackFiles>(std::move(spell), std::move(read));
}

} // namespace dxkiln
