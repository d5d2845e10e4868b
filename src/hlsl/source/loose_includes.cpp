// The preprocessor is told to skip each file that it cannot find, and the file is then entered from here.
#include "hlsl/source/loose_includes.h"

#include "hlsl/source/builtin_headers.h"

#include "support/error.h"
#include "support/source_files.h"

#include <clang/Lex/HeaderSearch.h>

namespace dxkiln::hlsl {
namespace {

/// Just below the preprocessor's own limit, which it tests for equality.
constexpr size_t MaxIncludeDepth = 199;

class LooseIncludes final : public clang::PPCallbacks {
public:
  LooseIncludes(clang::Preprocessor &preprocessor, llvm::ArrayRef<std::string> includeFolders, Diagnostics &diagnostics)
      : preprocessor_(preprocessor), includeFolders_(includeFolders), diagnostics_(diagnostics) {}

  bool FileNotFound(llvm::StringRef) override { return true; }

  void InclusionDirective(Location, const clang::Token &, llvm::StringRef name, bool isAngled,
                          clang::CharSourceRange range, clang::OptionalFileEntryRef file, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool, clang::SrcMgr::CharacteristicKind) override {
    if (file || diagnostics_.shouldStop())
      return;
    llvm::handleAllErrors(include(name, isAngled, range.getBegin()), [&](const InputError &error) {
      diagnostics_.error(range.getBegin(), error.cause);
      diagnostics_.stop();
    });
  }

private:
  /// Innermost first.
  std::vector<std::string> foldersOfIncluders(Location location) const {
    const clang::SourceManager &sources = preprocessor_.getSourceManager();
    std::vector<std::string> folders;
    while (location.isValid()) {
      const clang::FileID includer = sources.getFileID(sources.getExpansionLoc(location));
      if (const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(includer))
        folders.push_back(file->getDir().getName().str());
      location = sources.getIncludeLoc(includer);
    }
    return folders;
  }

  llvm::Error include(llvm::StringRef name, bool isAngled, Location location) {
    std::vector<std::string> folders = foldersOfIncluders(location);
    if (folders.size() >= MaxIncludeDepth)
      return inputError("#include nested too deeply");
    if (isAngled)
      folders.clear();
    llvm::append_range(folders, includeFolders_);
    clang::FileManager &files = preprocessor_.getFileManager();
    llvm::Expected<std::string> path = findIncludeLoosely(files.getVirtualFileSystem(), folders, name);
    if (!path)
      return path.takeError();
    if (std::optional<llvm::StringRef> text = path->empty() && isAngled ? findBuiltinHeader(name) : std::nullopt) {
      clang::SourceManager &sources = preprocessor_.getSourceManager();
      preprocessor_.EnterSourceFile(sources.createFileID(llvm::MemoryBuffer::getMemBufferCopy(*text, name),
                                                         clang::SrcMgr::C_User, 0, 0,
                                                         sources.getExpansionLoc(location)),
                                    nullptr, location);
      return llvm::Error::success();
    }
    if (path->empty())
      return inputError("'" + name + "' file not found");
    llvm::Expected<clang::FileEntryRef> file = files.getFileRef(*path, /*OpenFile=*/true);
    if (!file)
      return inputError("cannot read '" + *path + "': " + llvm::toString(file.takeError()));
    enter(*file, location);
    return llvm::Error::success();
  }

  void enter(clang::FileEntryRef file, Location location) {
    bool isFirst = false;
    if (!preprocessor_.getHeaderSearchInfo().ShouldEnterIncludeFile(preprocessor_, file, false, false, nullptr,
                                                                    isFirst))
      return;
    clang::SourceManager &sources = preprocessor_.getSourceManager();
    const clang::FileID id = sources.createFileID(file, sources.getExpansionLoc(location), clang::SrcMgr::C_User);
    // Clang has reported that it has run out of source locations.
    if (id.isValid())
      preprocessor_.EnterSourceFile(id, nullptr, location, isFirst);
  }

  clang::Preprocessor &preprocessor_;
  llvm::ArrayRef<std::string> includeFolders_;
  Diagnostics &diagnostics_;
};

} // namespace

void addLooseIncludes(clang::Preprocessor &preprocessor, llvm::ArrayRef<std::string> includeFolders,
                      Diagnostics &diagnostics) {
  preprocessor.addPPCallbacks(std::make_unique<LooseIncludes>(preprocessor, includeFolders, diagnostics));
}

} // namespace dxkiln::hlsl
