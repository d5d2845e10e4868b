// SRCI has three sections: the files' names, their contents, and the arguments. The part, each section and each file's
// entry start with their own size, which includes padding to four bytes.
#include "dxil/parts/debug_parts.h"

#include "dxil/parts/byte_writer.h"
#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::dxil {
namespace {

enum Section : uint8_t { Contents, Names, Arguments, SectionCount };
constexpr uint16_t Uncompressed = 0;
constexpr uint32_t MaxSourceBytes = 256 << 20;
constexpr llvm::StringLiteral ContentsName = "dx.source.contents", ArgumentsName = "dx.source.args";

void writeSized(ByteWriter &out, llvm::function_ref<void()> write) {
  const uint32_t start = out.size();
  out.u32(0);
  write();
  out.align();
  llvm::support::endian::write32le(&out.bytes[start], out.size() - start);
}

void writeNames(ByteWriter &out, const Sources &sources) {
  ByteWriter entries;
  for (const auto &[name, text] : sources.files)
    writeSized(entries, [&] {
      entries.u32(/*flags=*/0, name.size() + 1, text.size() + 1);
      entries.string(name);
    });
  out.u32(/*flags=*/0, sources.files.size());
  out.u16(entries.size());
  out.append(entries.bytes);
}

/// Compressing would take longer than the compile.
void writeContents(ByteWriter &out, const Sources &sources) {
  ByteWriter entries;
  for (const auto &[name, text] : sources.files)
    writeSized(entries, [&] {
      entries.u32(/*flags=*/0, text.size() + 1);
      entries.string(text);
    });
  out.u32(0);
  out.u16(/*flags=*/0, Uncompressed);
  out.u32(entries.size(), entries.size(), sources.files.size());
  out.append(entries.bytes);
}

void writeArguments(ByteWriter &out, const Sources &sources) {
  ByteWriter pairs;
  for (const auto &[name, value] : sources.arguments) {
    pairs.string(name);
    pairs.string(value);
  }
  out.u32(/*flags=*/0, pairs.size(), sources.arguments.size());
  out.append(pairs.bytes);
}

uint32_t wordAt(llvm::StringRef bytes, uint64_t offset) {
  return llvm::DataExtractor(bytes, /*IsLittleEndian=*/true, 4).getU32(&offset);
}

/// The items that start with their size, as far as they fit.
std::vector<llvm::StringRef> splitSized(llvm::StringRef bytes) {
  std::vector<llvm::StringRef> items;
  for (uint32_t size = 0; (size = wordAt(bytes, 0)) >= 8 && size <= bytes.size(); bytes = bytes.drop_front(size))
    items.push_back(bytes.take_front(size));
  return items;
}

/// Of entries that have a flags word, the size of a text with its NUL, and that text at `offset`.
std::vector<std::string> readTexts(llvm::StringRef entries, size_t offset) {
  std::vector<std::string> texts;
  for (const llvm::StringRef entry : splitSized(entries))
    texts.push_back(entry.substr(offset, std::max(wordAt(entry, 8), 1U) - 1).str());
  return texts;
}

std::vector<std::string> readContents(llvm::StringRef section) {
  const llvm::StringRef entries = section.substr(20, wordAt(section, 8));
  if (wordAt(section, 4) >> 16 == Uncompressed)
    return readTexts(entries, 12);
  llvm::SmallVector<uint8_t, 0> expanded;
  if (wordAt(section, 12) > MaxSourceBytes || llvm::errorToBool(llvm::compression::zlib::decompress(
                                                  llvm::arrayRefFromStringRef(entries), expanded, wordAt(section, 12))))
    return {};
  return readTexts(llvm::toStringRef(expanded), 12);
}

MetadataId stringList(Module &module, llvm::ArrayRef<std::string> strings) {
  return module.metadataTuple(
      llvm::to_vector(llvm::map_range(strings, [&](const std::string &text) { return module.metadataString(text); })));
}

std::vector<std::string> stringsOf(const Module &module, MetadataId list) {
  std::vector<std::string> strings;
  for (const MetadataId item : module[list].operands)
    strings.push_back(item ? module[item].string.str() : "");
  return strings;
}

} // namespace

std::vector<uint8_t> sourceInfoPart(const Sources &sources) {
  ByteWriter out;
  writeSized(out, [&] {
    out.u16(/*flags=*/0, SectionCount);
    for (auto [section, write] :
         {std::pair{Names, &writeNames}, {Contents, &writeContents}, {Arguments, &writeArguments}})
      writeSized(out, [&] {
        out.u16(/*flags=*/0, section);
        write(out, sources);
      });
  });
  return std::move(out.bytes);
}

llvm::Expected<Sources> readSourceInfo(llvm::ArrayRef<uint8_t> part) {
  std::array<llvm::StringRef, SectionCount> sections;
  for (const llvm::StringRef section : splitSized(llvm::toStringRef(part).substr(8)))
    if (const uint32_t kind = wordAt(section, 4) >> 16; kind < SectionCount)
      sections[kind] = section.substr(8);
  std::vector<std::string> names = readTexts(sections[Names].substr(10), 16);
  std::vector<std::string> contents = readContents(sections[Contents]);
  if (names.empty() || names.size() != contents.size())
    return inputError("the sources in this PDB are damaged");
  Sources sources;
  for (auto [name, text] : llvm::zip_equal(names, contents))
    sources.files.emplace_back(std::move(name), std::move(text));
  for (llvm::StringRef rest = sections[Arguments].substr(12, wordAt(sections[Arguments], 4)); !rest.empty();) {
    const auto [name, afterName] = rest.split('\0');
    sources.arguments.emplace_back(name, afterName.split('\0').first);
    rest = afterName.split('\0').second;
  }
  return sources;
}

std::vector<std::string> wordsOf(llvm::ArrayRef<Sources::Pair> arguments) {
  std::vector<std::string> words;
  for (const auto &[name, value] : arguments) {
    if (!name.empty())
      words.push_back("-" + name);
    if (!name.empty() && !value.empty())
      words.push_back(value);
  }
  return words;
}

void writeSourceMetadata(Module &module, const Sources &sources) {
  llvm::SmallVector<MetadataId> files;
  for (const auto &[name, text] : sources.files)
    files.push_back(module.metadataTuple({module.metadataString(name), module.metadataString(text)}));
  if (files.empty())
    files.push_back(stringList(module, {"", ""}));
  std::vector<std::string> defines;
  for (const auto &[name, value] : sources.arguments)
    if (name == "D")
      defines.push_back(llvm::is_contained(value, '=') ? value : value + "=1");
  module.setNamedMetadata(ContentsName, files);
  module.setNamedMetadata("dx.source.defines", stringList(module, defines));
  module.setNamedMetadata("dx.source.mainFileName", module.metadataTuple(module[files[0]].operands[0]));
  module.setNamedMetadata(ArgumentsName, stringList(module, wordsOf(sources.arguments)));
}

std::pair<std::vector<Sources::Pair>, std::vector<std::string>> readSourceMetadata(const Module &module) {
  std::vector<Sources::Pair> files;
  for (const MetadataId file : module.namedMetadata(ContentsName))
    if (std::vector<std::string> pair = stringsOf(module, file); pair.size() == 2 && !pair[0].empty())
      files.emplace_back(std::move(pair[0]), std::move(pair[1]));
  const llvm::ArrayRef<MetadataId> arguments = module.namedMetadata(ArgumentsName);
  return {std::move(files), arguments.empty() ? std::vector<std::string>() : stringsOf(module, arguments[0])};
}

std::vector<uint8_t> debugNamePart(llvm::StringRef name) {
  ByteWriter out;
  out.u16(/*flags=*/0, name.size());
  out.string(name);
  out.align();
  return std::move(out.bytes);
}

llvm::StringRef readDebugName(llvm::ArrayRef<uint8_t> part) {
  return llvm::toStringRef(part).substr(4, wordAt(llvm::toStringRef(part), 0) >> 16);
}

} // namespace dxkiln::dxil
