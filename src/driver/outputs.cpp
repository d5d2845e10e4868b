// The text forms of a result: the listing, the C header and the Make rule.
#include "driver/outputs.h"

#include "dxil/text/disassembly.h"
#include "support/error.h"
#include "support/files.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace dxkiln::driver {
namespace {

std::string defaultVariableName(const Options &options) {
  std::string name = "g_" + options.frontEnd.entryPoint;
  std::ranges::replace_if(name, [](char letter) { return !llvm::isAlnum(letter); }, '_');
  return name;
}

std::string formatHeader(const Options &options, llvm::ArrayRef<uint8_t> bytes) {
  constexpr size_t BytesPerLine = 12;
  const std::string name = options.variableName.empty() ? defaultVariableName(options) : options.variableName;
  std::string text = "const unsigned char " + name + "[] = {";
  for (auto [index, byte] : llvm::enumerate(bytes)) {
    text += index == 0 ? "\n  0x" : index % BytesPerLine == 0 ? ",\n  0x" : ", 0x";
    text += {llvm::hexdigit(byte >> 4, true), llvm::hexdigit(byte & 15, true)};
  }
  return text + "\n};\n";
}

/// The escapes that Make and Ninja both read.
llvm::Error appendMakePath(llvm::StringRef path, std::string &rule) {
  if (path.find_first_of("\r\n") != llvm::StringRef::npos)
    return inputError("a dependency file cannot hold a path with a line break");
  for (auto [index, letter] : llvm::enumerate(path)) {
    if (letter == ' ' || letter == '\t')
      rule.append(index - path.take_front(index).rtrim('\\').size() + 1, '\\');
    else if (letter == '#' || (letter == ':' && !llvm::sys::path::is_style_windows(llvm::sys::path::Style::native)))
      rule += '\\';
    else if (letter == '$')
      rule += '$';
    rule += letter;
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> formatDependencies(const Options &options, llvm::ArrayRef<std::string> dependencies) {
  const OutputPaths &paths = options.outputs;
  const std::array<llvm::StringRef, 5> targets = {paths.preprocessed, paths.object, paths.header, paths.listing,
                                                  options.frontEnd.sourcePath};
  std::string rule;
  if (llvm::Error error = appendMakePath(*llvm::find_if_not(targets, std::mem_fn(&llvm::StringRef::empty)), rule))
    return error;
  rule += ':';
  for (auto [index, path] : llvm::enumerate(dependencies)) {
    rule += index == 0 ? " " : " \\\n ";
    if (llvm::Error error = appendMakePath(path, rule))
      return error;
  }
  return rule + '\n';
}

llvm::Error addContainerOutputs(const Options &options, const Result &result, std::vector<Output> &outputs) {
  const OutputPaths &paths = options.outputs;
  const Bytes &object = options.extractRootSignature ? result.rootSignature : result.container;
  for (const auto &[path, bytes] : {std::tie(paths.object, object), std::tie(paths.reflection, result.reflection),
                                    std::tie(paths.rootSignature, result.rootSignature),
                                    std::tie(paths.hash, result.hash), std::tie(paths.privateData, result.privateData)})
    if (!path.empty())
      outputs.push_back({path, llvm::toStringRef(bytes).str()});
  if (!paths.pdb.empty() && result.pdb.empty())
    return inputError("there is no debug information for '-Fd' to write; add '-Zi' or '-Zs'");
  if (!paths.pdb.empty())
    outputs.push_back({paths.pdb + (paths.namesPdbFile() ? "" : result.pdbName), llvm::toStringRef(result.pdb).str()});
  if (!paths.header.empty())
    outputs.push_back({paths.header, formatHeader(options, object)});
  if (!paths.listing.empty())
    return dxil::disassemble(result.container).moveInto(outputs.emplace_back(paths.listing).contents);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::vector<Output>> formatOutputs(const Options &options, const Result &result) {
  std::vector<Output> outputs;
  if (options.action == Action::Preprocess)
    outputs.push_back({options.outputs.preprocessed, result.preprocessed});
  else if (options.action != Action::ListDependencies)
    if (llvm::Error error = addContainerOutputs(options, result, outputs))
      return error;
  if (!options.outputs.timeTrace.empty())
    outputs.push_back({options.outputs.timeTrace, result.timeTrace});
  if (const std::string &path = options.outputs.dependencies; !path.empty())
    if (llvm::Error error =
            formatDependencies(options, result.dependencies).moveInto(outputs.emplace_back(path).contents))
      return error;
  return outputs;
}

llvm::Error writeOutputs(llvm::ArrayRef<Output> outputs) {
  llvm::SmallVector<OutputFile> files;
  for (const Output &output : outputs)
    files.push_back({output.path, output.contents});
  return writeFiles(files);
}

llvm::Error writeChangedOutputs(std::vector<Output> outputs) {
  llvm::erase_if(outputs, [](const Output &output) {
    if (!llvm::sys::fs::is_regular_file(output.path))
      return false;
    const auto old =
        llvm::MemoryBuffer::getFile(output.path, false, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
    return old && (*old)->getBuffer() == output.contents;
  });
  return writeOutputs(outputs);
}

llvm::Error checkOutputPaths(const Options &options) {
  const llvm::SmallVector<llvm::StringRef> paths = options.outputs.wanted();
  llvm::SmallString<256> workingFolder;
  if (paths.size() < 2 || llvm::sys::fs::current_path(workingFolder))
    return llvm::Error::success();
  llvm::StringSet<> seen;
  for (const llvm::StringRef path : paths)
    if (!seen.insert(normalPath(path, workingFolder)).second && path != "-" && !isDevice(path))
      return llvm::createStringError("two outputs are both written to '" + path + "'");
  return llvm::Error::success();
}

llvm::Error checkInputsSurvive(const Options &options, llvm::ArrayRef<std::string> inputs) {
  for (const llvm::StringRef path : options.outputs.wanted()) {
    // A container may be edited in place.
    if (path == options.outputs.object && options.action == Action::EditContainer)
      continue;
    // Comparing the names first spares a system call for each header.
    for (const std::string &input : inputs)
      if (llvm::sys::path::filename(input).equals_insensitive(llvm::sys::path::filename(path)) &&
          llvm::sys::fs::equivalent(input, path))
        return inputError("this output would replace an input", {path.str()});
  }
  return llvm::Error::success();
}

std::string normalPath(llvm::StringRef path, llvm::StringRef workingFolder) {
  llvm::SmallString<256> normal = path;
  llvm::sys::path::make_absolute(workingFolder, normal);
  llvm::sys::path::remove_dots(normal, /*remove_dot_dot=*/true);
  return normal.str().str();
}

} // namespace dxkiln::driver
