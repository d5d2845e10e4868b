// Compares PSV0 parts by a form in which each reference to a table is replaced by what it refers to.
#include "validate/pipeline_state.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace dxkiln::validate {
namespace {

using llvm::support::endian::read32le;

// Offsets in the runtime information, which has grown with each version.
constexpr size_t ElementCountsOffset = 28, SignatureInfoEnd = 36, EntryNameOffset = 48;
// An element starts with the places of its name and indices. Its rows, start row, columns and kind follow.
constexpr size_t ElementSize = 16, RowsOffset = 8, KindOffset = 11;

class Flattener {
public:
  explicit Flattener(llvm::ArrayRef<uint8_t> part) : rest_(llvm::toStringRef(part)) {}

  std::optional<std::string> flatten() {
    llvm::StringRef info = take(keptWord());
    flat_ += info.take_front(EntryNameOffset);
    if (uint64_t resources = keptWord())
      flat_ += take(resources * keptWord());
    if (info.size() >= SignatureInfoEnd)
      flattenSignatures(info);
    flat_ += rest_;
    return isSound_ ? std::optional(flat_) : std::nullopt;
  }

private:
  llvm::StringRef take(uint64_t size) {
    isSound_ &= size <= rest_.size();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  uint64_t word() {
    llvm::StringRef bytes = take(4);
    return isSound_ ? read32le(bytes.data()) : 0;
  }

  uint64_t keptWord() {
    flat_ += rest_.take_front(4);
    return word();
  }

  llvm::StringRef stringAt(size_t offset) {
    isSound_ &= offset < strings_.size();
    if (isSound_)
      usedStrings_.set(offset);
    return strings_.substr(offset).split('\0').first;
  }

  void flattenSignatures(llvm::StringRef info) {
    strings_ = take(word());
    llvm::StringRef indices = take(4 * word());
    isSound_ &= strings_.size() % 4 == 0 && (strings_.empty() || strings_.back() == 0);
    usedStrings_.resize(strings_.size());
    llvm::BitVector usedIndices(indices.size() / 4);
    if (info.size() >= EntryNameOffset + 4)
      flat_ +=
          (stringAt(read32le(info.data() + EntryNameOffset)) + llvm::Twine('\0') + info.substr(EntryNameOffset + 4))
              .str();

    unsigned count = 0;
    for (uint8_t inSignature : info.substr(ElementCountsOffset, 3).bytes())
      count += inSignature;
    isSound_ &= count == 0 || word() == ElementSize;
    for (llvm::StringRef element; count-- && (element = take(ElementSize), isSound_);) {
      llvm::StringRef name = stringAt(read32le(element.data()));
      uint64_t first = read32le(element.data() + 4), rows = uint8_t(element[RowsOffset]);
      isSound_ &= first + rows <= usedIndices.size();
      if (isSound_)
        usedIndices.set(first, first + rows);
      // A system value is known by its kind.
      flat_ += ((element[KindOffset] ? "" : name) + llvm::Twine('\0') + element.substr(RowsOffset) +
                indices.substr(4 * first, 4 * rows))
                   .str();
    }
    isSound_ &= usedIndices.all();
    for (size_t offset = 0; offset < strings_.size(); ++offset)
      isSound_ &= usedStrings_[offset] || strings_[offset] == 0 || (offset != 0 && strings_[offset - 1] != 0);
  }

  llvm::StringRef rest_, strings_;
  llvm::BitVector usedStrings_;
  std::string flat_;
  bool isSound_ = true;
};

} // namespace

bool samePipelineState(llvm::ArrayRef<uint8_t> actual, llvm::ArrayRef<uint8_t> expected) {
  std::optional<std::string> flat = Flattener(actual).flatten();
  return flat && flat == Flattener(expected).flatten();
}

} // namespace dxkiln::validate
