// Decodes source files, and searches for the ones that an `#include` names inexactly.
#include "support/source_files.h"

#include "support/error.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Unicode.h>

namespace dxkiln {
namespace {

namespace vfs = llvm::vfs;
using llvm::StringLiteral;

class FileInMemory : public vfs::File {
public:
  FileInMemory(vfs::Status status, llvm::MemoryBufferRef contents) : status_(std::move(status)), contents_(contents) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, int64_t, bool, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(contents_);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  llvm::MemoryBufferRef contents_;
};

bool isShiftJisLead(unsigned char byte) { return (byte >= 0x81 && byte <= 0x9f) || (byte >= 0xe0 && byte <= 0xfc); }

/// Whether the backslash after `line` is the second byte of a Shift-JIS character in a `//` comment.
bool endsInHalfACharacter(llvm::StringRef line) {
  const size_t comment = line.find("//");
  const auto *start = line.bytes_begin();
  if (comment == llvm::StringRef::npos || llvm::isLegalUTF8String(&start, line.bytes_end()))
    return false;
  size_t position = comment;
  while (position < line.size())
    position += isShiftJisLead(line[position]) ? 2 : 1;
  return position > line.size();
}

/// Such a byte would join the next line to the comment. Empty if there is none.
std::string withoutFalseContinuations(llvm::StringRef text) {
  std::string repaired;
  for (size_t at = text.find('\\', 1); at != llvm::StringRef::npos; at = text.find('\\', at + 1)) {
    if (!isShiftJisLead(text[at - 1]))
      continue;
    const llvm::StringRef rest = text.substr(at + 1).ltrim(" \t\r");
    if (!rest.starts_with("\n") || !endsInHalfACharacter(text.slice(text.rfind('\n', at) + 1, at)))
      continue;
    if (repaired.empty())
      repaired = text;
    repaired[at] = '?';
  }
  return repaired;
}

constexpr StringLiteral Utf8Mark = "\xef\xbb\xbf";

bool isUtf32(llvm::StringRef bytes) {
  return bytes.starts_with(StringLiteral::withInnerNUL("\xff\xfe\0\0")) ||
         bytes.starts_with(StringLiteral::withInnerNUL("\0\0\xfe\xff"));
}

bool isUtf16(llvm::StringRef bytes) { return llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}); }

bool startsWithMark(llvm::StringRef bytes) { return bytes.starts_with(Utf8Mark) || isUtf16(bytes) || isUtf32(bytes); }

/// Null if the bytes are fine as they are.
llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> decode(llvm::MemoryBufferRef file) {
  const llvm::StringRef bytes = file.getBuffer();
  static constexpr StringLiteral BinaryMagics[] = {"DXBC", "BC\xc0\xde", "\xde\xc0\x17\x0b", "Microsoft C/C++ MSF"};
  if (llvm::any_of(BinaryMagics, [&](llvm::StringRef magic) { return bytes.starts_with(magic); }))
    return nullptr;
  const bool isPlain = !startsWithMark(bytes) && !bytes.ends_with(llvm::StringRef("", 1));
  std::optional<std::string> text = isPlain ? std::nullopt : decodeText(bytes);
  if (!isPlain && !text)
    return std::make_error_code(std::errc::illegal_byte_sequence);
  if (std::string repaired = withoutFalseContinuations(text ? llvm::StringRef(*text) : bytes); !repaired.empty())
    text = std::move(repaired);
  return text ? llvm::MemoryBuffer::getMemBufferCopy(*text, file.getBufferIdentifier()) : nullptr;
}

llvm::Error cannotRead(llvm::StringRef path, std::error_code code) {
  return inputError("cannot read the file: " + code.message(), {path.str()});
}

bool isFile(vfs::FileSystem &files, llvm::StringRef path) {
  const llvm::ErrorOr<vfs::Status> status = files.status(path);
  return status && !status->isDirectory();
}

std::string joinPath(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> path = folder;
  llvm::sys::path::append(path, name);
  return path.str().str();
}

bool equalInAnyCase(llvm::StringRef left, llvm::StringRef right) {
  if (left.equals_insensitive(right))
    return true;
  llvm::SmallVector<llvm::UTF16, 64> leftUnits, rightUnits;
  return llvm::convertUTF8ToUTF16String(left, leftUnits) && llvm::convertUTF8ToUTF16String(right, rightUnits) &&
         llvm::equal(leftUnits, rightUnits, [](int first, int second) {
           return llvm::sys::unicode::foldCharSimple(first) == llvm::sys::unicode::foldCharSimple(second);
         });
}

/// The files under `folder` whose path is `name` in any letter case, sorted.
std::vector<std::string> matchInAnyCase(vfs::FileSystem &files, llvm::StringRef folder, llvm::StringRef name) {
  std::vector<std::string> matches = {folder.str()};
  for (const llvm::StringRef component : llvm::make_range(llvm::sys::path::begin(name), llvm::sys::path::end(name))) {
    std::vector<std::string> deeper;
    for (const std::string &parent : matches) {
      if (component == "." || component == ".." || llvm::sys::path::has_root_path(component)) {
        deeper.push_back(joinPath(parent, component));
        continue;
      }
      std::error_code code;
      for (auto entry = files.dir_begin(parent.empty() ? "." : parent, code);
           !code && entry != vfs::directory_iterator(); entry.increment(code))
        if (const llvm::StringRef found = llvm::sys::path::filename(entry->path()); equalInAnyCase(found, component))
          deeper.push_back(joinPath(parent, found));
    }
    // Going down into twins and up again must not double the list each time.
    llvm::sort(deeper);
    llvm::DenseSet<llvm::sys::fs::UniqueID> seen;
    llvm::erase_if(deeper, [&](const std::string &path) {
      const llvm::ErrorOr<vfs::Status> status = files.status(path);
      return !status || !seen.insert(status->getUniqueID()).second;
    });
    matches = std::move(deeper);
  }
  llvm::erase_if(matches, [&](const std::string &path) { return !isFile(files, path); });
  return matches;
}

} // namespace

std::optional<std::string> decodeText(llvm::StringRef bytes) {
  // The converters want their units aligned.
  const std::vector<char> units(bytes.begin(), bytes.end());
  std::string text;
  if (!isUtf32(bytes) && !isUtf16(bytes))
    text = bytes.drop_front(bytes.starts_with(Utf8Mark) ? Utf8Mark.size() : 0);
  else if (isUtf32(bytes) ? !llvm::convertUTF32ToUTF8String(units, text) : !llvm::convertUTF16ToUTF8String(units, text))
    return std::nullopt;
  text.resize(llvm::StringRef(text).rtrim('\0').size());
  return text;
}

std::unique_ptr<vfs::File> openInMemory(const vfs::Status &status, llvm::MemoryBufferRef contents) {
  return std::make_unique<FileInMemory>(vfs::Status::copyWithNewSize(status, contents.getBufferSize()), contents);
}

llvm::ErrorOr<SourceFiles::Entry *> SourceFiles::load(llvm::StringRef path) {
  if (const auto known = entries_.find(path); known != entries_.end())
    return &known->second;
  vfs::Status status(path, {0, 0}, {}, 0, 0, 0, llvm::sys::fs::file_type::regular_file, llvm::sys::fs::all_read);
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> bytes = nullptr;
  if (path == "-") {
    bytes = llvm::MemoryBuffer::getSTDIN();
  } else {
    const auto file = ProxyFileSystem::openFileForRead(path);
    const llvm::ErrorOr<vfs::Status> found = file ? (*file)->status() : file.getError();
    if (!found)
      return found.getError();
    if (found->isDirectory())
      return std::make_error_code(std::errc::is_a_directory);
    // A device such as /dev/zero may never end.
    if (!found->isRegularFile() && found->getType() != llvm::sys::fs::file_type::fifo_file)
      return std::make_error_code(std::errc::not_supported);
    status = vfs::Status(path, found->getUniqueID(), found->getLastModificationTime(), 0, 0, 0, status.getType(),
                         status.getPermissions());
    bytes = (*file)->getBuffer(path, found->isRegularFile() ? int64_t(found->getSize()) : -1);
  }
  if (!bytes)
    return bytes.getError();
  Entry &entry = entries_[path] = {status, std::move(*bytes)};
  order_.push_back(&entry);
  return &entry;
}

llvm::ErrorOr<SourceFiles::Entry *> SourceFiles::loadText(llvm::StringRef path) {
  llvm::ErrorOr<Entry *> loaded = load(path);
  if (!loaded || (*loaded)->isDecoded)
    return loaded;
  Entry &entry = **loaded;
  auto decoded = decode(*entry.bytes);
  if (!decoded)
    return decoded.getError();
  entry.decoded = std::move(*decoded);
  entry.isDecoded = true;
  entry.status = vfs::Status::copyWithNewSize(entry.status, entry.text().getBufferSize());
  return &entry;
}

llvm::ErrorOr<vfs::Status> SourceFiles::status(const llvm::Twine &path) {
  llvm::SmallString<256> storage;
  const llvm::StringRef name = path.toStringRef(storage);
  if (!entries_.contains(name))
    if (llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(name); !found || found->isDirectory())
      return found;
  // The size is that of the decoded text.
  const llvm::ErrorOr<Entry *> entry = loadText(name);
  if (!entry)
    return entry.getError();
  return (*entry)->status;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> SourceFiles::openFileForRead(const llvm::Twine &path) {
  llvm::SmallString<256> storage;
  const llvm::ErrorOr<Entry *> entry = loadText(path.toStringRef(storage));
  if (!entry)
    return entry.getError();
  return openInMemory((*entry)->status, (*entry)->text());
}

llvm::Expected<llvm::MemoryBufferRef> SourceFiles::read(llvm::StringRef path) {
  const llvm::ErrorOr<Entry *> entry = loadText(path);
  if (!entry)
    return cannotRead(path, entry.getError());
  return (*entry)->text();
}

llvm::Expected<llvm::MemoryBufferRef> SourceFiles::readBytes(llvm::StringRef path) {
  const llvm::ErrorOr<Entry *> entry = load(path);
  if (!entry)
    return cannotRead(path, entry.getError());
  return *(*entry)->bytes;
}

std::vector<std::pair<std::string, std::string>> SourceFiles::textsRead() const {
  std::vector<std::pair<std::string, std::string>> texts;
  for (const Entry *entry : order_)
    if (entry->isDecoded)
      texts.emplace_back(entry->status.getName(), entry->text().getBuffer());
  return texts;
}

std::vector<std::string> SourceFiles::pathsRead() const {
  std::vector<std::string> paths;
  llvm::DenseSet<llvm::sys::fs::UniqueID> seen;
  for (const Entry *entry : order_)
    if (entry->status.getName() != "-" && seen.insert(entry->status.getUniqueID()).second)
      paths.push_back(llvm::sys::path::remove_leading_dotslash(entry->status.getName()).str());
  return paths;
}

llvm::Expected<std::string> findIncludeLoosely(vfs::FileSystem &files, llvm::ArrayRef<std::string> folders,
                                               llvm::StringRef name) {
  const std::string slashed = llvm::sys::path::convert_to_slash(name, llvm::sys::path::Style::windows);
  const std::string noFolder;
  if (llvm::sys::path::is_absolute(slashed))
    folders = noFolder;
  for (const std::string &folder : folders)
    if (std::string path = joinPath(folder, slashed); isFile(files, path))
      return path;
  for (const std::string &folder : folders) {
    std::vector<std::string> matches = matchInAnyCase(files, folder, slashed);
    if (matches.size() > 1)
      return inputError("'" + name + "' could be '" + matches[0] + "' or '" + matches[1] +
                        "', which differ only in letter case");
    if (!matches.empty())
      return std::move(matches.front());
  }
  return "";
}

} // namespace dxkiln
