// Reads the sources and arguments back from a PDB, or from a container with debug information.
// The two interfaces differ mainly in how they return a string, so one template serves both.
#include "blob.h"
#include "classes.h"
#include "system.h"
#include "version_info.h"

#include "dxil/container/container.h"
#include "dxil/parts/debug_parts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::dxc {
namespace {

using Pair = dxil::Sources::Pair;
using Strings = std::vector<std::string>;

/// A module records only words. One that is no option is the value of the option before it.
std::vector<Pair> pairsOf(const Strings &words) {
  std::vector<Pair> pairs;
  for (const llvm::StringRef word : words)
    if (word.starts_with("-") || (word.starts_with("/") && word.find_first_of("/.", 1) == llvm::StringRef::npos))
      pairs.emplace_back(word.drop_front(), "");
    else if (!pairs.empty() && pairs.back().second.empty())
      pairs.back().second = word;
  return pairs;
}

std::optional<dxil::Sources> readSources(const dxil::Container &container) {
  if (const dxil::Part *part = container.find("SRCI"))
    return llvm::expectedToOptional(dxil::readSourceInfo(part->data));
  if (!container.find("ILDB"))
    return dxil::Sources();
  const std::optional<dxil::Module> module = llvm::expectedToOptional(dxil::readModule(container, "ILDB"));
  if (!module)
    return std::nullopt;
  auto [files, words] = dxil::readSourceMetadata(*module);
  return dxil::Sources{std::move(files), pairsOf(words)};
}

/// What has been loaded.
struct Record {
  Ref<IDxcBlob> blob;
  dxil::Container container;
  dxil::Sources sources;
  /// The flags are the arguments other than `-E`, `-T` and `-D`.
  Strings names, words, flags, defines;
  std::string entryPoint = "main", profile;

  void sortArguments() {
    llvm::append_range(names, llvm::map_range(llvm::make_first_range(sources.files), spellAsDxc));
    words = dxil::wordsOf(sources.arguments);
    for (const Pair &argument : sources.arguments)
      if (argument.first == "E" || argument.first == "T")
        (argument.first == "E" ? entryPoint : profile) = argument.second;
      else if (argument.first == "D")
        defines.push_back(argument.second);
      else
        llvm::append_range(flags, dxil::wordsOf(argument));
  }
};

/// The compiler that a VERS part names.
class RecordedVersion final : public Object<RecordedVersion, VersionInfo, CustomVersionInfo> {
public:
  /// Two halves of the version, flags, the count of commits and the size of the two strings that follow.
  static constexpr size_t HeaderSize = 16;

  explicit RecordedVersion(llvm::ArrayRef<uint8_t> part) {
    using namespace llvm::support::endian;
    version = {read16le(&part[0]), read16le(&part[2])};
    commitCount = read32le(&part[8]);
    const auto [first, rest] = llvm::toStringRef(part.drop_front(HeaderSize)).split('\0');
    commit = first;
    name = rest.split('\0').first;
  }
};

/// An empty string is returned as null.
Status giveString(llvm::StringRef text, IDxcBlobWide **out) {
  return give(text.empty() ? nullptr : wideBlob(text), out);
}
Status giveString(llvm::StringRef text, wchar_t **out) {
  return out ? give(text.empty() ? nullptr : makeCountedString(toWide(text)), out) : Status::NullPointer;
}

template <typename Interface, typename String> class Reader : public Interface {
public:
  Status Load(IDxcBlob *blob) final {
    record() = Record();
    Record loaded = {blob ? unwrapPdb(*blob) : nullptr};
    auto container = blob ? llvm::expectedToOptional(dxil::readContainer(bytesOf(*loaded.blob))) : std::nullopt;
    std::optional<dxil::Sources> sources = container ? readSources(*container) : std::nullopt;
    if (!sources)
      return Status::InvalidArgument;
    loaded.container = std::move(*container);
    loaded.sources = std::move(*sources);
    loaded.sortArguments();
    record() = std::move(loaded);
    return Status::Ok;
  }

  Status GetSourceCount(uint32_t *count) final { return giveCount(record().names.size(), count); }
  Status GetSourceName(uint32_t index, String **name) final { return giveItem(record().names, index, name); }
  Status GetMainFileName(String **name) final { return giveItem(record().names, 0, name); }
  Status GetSource(uint32_t index, IDxcBlobEncoding **text) final {
    const std::vector<Pair> &files = record().sources.files;
    return index < files.size() ? give(utf8Blob(files[index].second), text) : refuse(Status::InvalidArgument, text);
  }

  Status GetFlagCount(uint32_t *count) final { return giveCount(record().flags.size(), count); }
  Status GetFlag(uint32_t index, String **flag) final { return giveItem(record().flags, index, flag); }
  Status GetArgCount(uint32_t *count) final { return giveCount(record().words.size(), count); }
  Status GetArg(uint32_t index, String **argument) final { return giveItem(record().words, index, argument); }
  Status GetDefineCount(uint32_t *count) final { return giveCount(record().defines.size(), count); }
  Status GetDefine(uint32_t index, String **define) final { return giveItem(record().defines, index, define); }
  Status GetTargetProfile(String **profile) final { return giveString(record().profile, profile); }
  Status GetEntryPoint(String **entryPoint) final { return giveString(record().entryPoint, entryPoint); }

  Status GetArgPairCount(uint32_t *count) final { return giveCount(record().sources.arguments.size(), count); }
  Status GetArgPair(uint32_t index, String **name, String **value) final {
    const std::vector<Pair> &arguments = record().sources.arguments;
    if (index >= arguments.size() || !name || !value)
      return Status::InvalidArgument;
    giveString(arguments[index].first, name);
    return giveString(arguments[index].second, value);
  }

  Status GetHash(IDxcBlob **hash) final {
    const dxil::Part *part = record().container.find("HASH");
    return give(part ? copyToBlob(part->data) : nullptr, hash);
  }

  Status GetName(String **pdbName) final {
    const dxil::Part *part = record().container.find("ILDN");
    return giveString(part ? dxil::readDebugName(part->data) : "", pdbName);
  }

  Status GetVersionInfo(IDxcVersionInfo **version) final {
    const dxil::Part *part = record().container.find("VERS");
    if (!part || part->data.size() < RecordedVersion::HeaderSize)
      return refuse(Status::Failed, version);
    return give(RecordedVersion::create(part->data), version);
  }

  Bool IsFullPDB() final { return record().container.find("ILDB") != nullptr; }

private:
  virtual Record &record() = 0;

  Status giveCount(size_t size, uint32_t *count) { return record().blob ? give(size, count) : Status::InvalidState; }
  static Status giveItem(const Strings &strings, uint32_t index, String **item) {
    return index < strings.size() ? giveString(strings[index], item) : refuse(Status::InvalidArgument, item);
  }
};

class PdbUtils final : public Object<PdbUtils, Reader<IDxcPdbUtils2, IDxcBlobWide>, Reader<IDxcPdbUtils, wchar_t>> {
public:
  // These come from the PDBI part, which dxkiln neither writes nor reads.
  Status GetLibraryPDBCount(uint32_t *count) override { return give(0, count); }
  Status GetLibraryPDB(uint32_t, IDxcPdbUtils2 **pdb, IDxcBlobWide **) override {
    return refuse(Status::InvalidArgument, pdb);
  }
  Status GetCustomToolchainID(uint32_t *id) override { return give(0, id); }
  Status GetCustomToolchainData(IDxcBlob **data) override { return give(nullptr, data); }
  Status GetWholeDxil(IDxcBlob **container) override { return give(nullptr, container); }

  Bool IsPDBRef() override {
    return record_.container.find("ILDN") && !record_.container.find("ILDB") && record_.names.empty();
  }

  // DXC has given these up too.
  Status GetFullPDB(IDxcBlob **pdb) override { return refuse(Status::NotImplemented, pdb); }
  Status SetCompiler(IDxcCompiler3 *) override { return Status::NotImplemented; }
  Status CompileForFullPDB(IDxcResult **result) override { return refuse(Status::NotImplemented, result); }
  Status OverrideArgs(const void *, uint32_t) override { return Status::NotImplemented; }
  Status OverrideRootSignature(WideString) override { return Status::NotImplemented; }

private:
  Record &record() override { return record_; }

  Record record_;
};

} // namespace

Ref<IUnknown> createPdbUtils() { return PdbUtils::create(); }

} // namespace dxkiln::dxc
