// A line's permutations are numbered like the digits of a number, with its last macro changing fastest.
#include "driver/batch/manifest.h"

#include "driver/batch/archive.h"
#include "driver/batch/fingerprint.h"
#include "driver/words.h"
#include "support/error.h"
#include "support/source_files.h"

#include <llvm/ADT/StringExtras.h>

namespace dxkiln::driver {
namespace {

llvm::Expected<std::vector<std::string>> wordsOfLine(llvm::StringRef text,
                                                     llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  llvm::Expected<std::vector<std::string>> words = splitWords(text);
  if (!words)
    return words;
  return expandResponseFiles(std::vector<llvm::StringRef>(words->begin(), words->end()), std::move(files));
}

} // namespace

std::vector<Manifest::Axis> Manifest::findAxes(llvm::ArrayRef<std::string> words) {
  std::vector<Axis> axes;
  for (size_t index = 0; index < words.size(); ++index) {
    llvm::StringRef word = words[index];
    const bool isSeparate = index > 0 && (words[index - 1] == "-D" || words[index - 1] == "/D");
    if (!isSeparate && !word.consume_front("-D") && !word.consume_front("/D"))
      continue;
    auto [name, list] = word.ltrim().split('=');
    // A space keeps an initialiser such as `{1, 2}` whole.
    if (!list.consume_front("{") || !list.consume_back("}") || list.empty() || list.find_first_of(" {}") != list.npos)
      continue;
    Axis &axis = axes.emplace_back(Axis{index, name.str()});
    for (const llvm::StringRef value : llvm::split(list, ','))
      axis.values.push_back(value.str());
  }
  return axes;
}

llvm::Expected<Manifest> Manifest::read(llvm::StringRef path,
                                        const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files) {
  SourceFiles decoder(files);
  llvm::Expected<llvm::MemoryBufferRef> contents = decoder.read(path);
  if (!contents)
    return contents.takeError();
  Manifest manifest;
  unsigned number = 0;
  for (llvm::StringRef text = contents->getBuffer(); !text.empty();) {
    Job pattern = {.line = ++number};
    if (llvm::Error error = wordsOfLine(takeLine(text), files).moveInto(pattern.words))
      pattern.fault = llvm::toString(std::move(error));
    else if (pattern.words.empty())
      continue;
    std::vector<Axis> axes = findAxes(pattern.words);
    uint64_t count = 1;
    for (const Axis &axis : axes)
      count = llvm::SaturatingMultiply<uint64_t>(count, axis.values.size());
    if (count > MaxJobs - manifest.size_)
      return inputError("a batch may have at most " + llvm::Twine(MaxJobs) + " shaders", {path.str(), number, 1});
    manifest.lines_.push_back({manifest.size_, std::move(pattern), std::move(axes)});
    manifest.size_ += count;
  }
  return manifest;
}

std::string Manifest::identity() const { return llvm::toHex(fingerprintOf(archived(lines_)), /*LowerCase=*/true); }

Job Manifest::job(size_t index) const {
  const Line &line =
      *std::prev(llvm::partition_point(lines_, [&](const Line &next) { return next.firstJob <= index; }));
  Job job = line.pattern;
  job.choices.resize(line.axes.size());
  size_t digits = index - line.firstJob;
  for (auto [axis, choice] : llvm::zip_equal(llvm::reverse(line.axes), llvm::reverse(job.choices))) {
    const std::string &value = axis.values[digits % axis.values.size()];
    digits /= axis.values.size();
    choice = axis.name + "=" + value;
    std::string &define = job.words[axis.word];
    define.replace(define.find('=') + 1, std::string::npos, value);
    const std::string placeholder = "{" + axis.name + "}";
    for (auto [position, word] : llvm::enumerate(job.words))
      if (llvm::StringRef(word).contains(placeholder) &&
          !llvm::is_contained(llvm::map_range(line.axes, std::mem_fn(&Axis::word)), position))
        word = llvm::join(llvm::split(word, placeholder), value);
  }
  return job;
}

} // namespace dxkiln::driver
