// The YAML form of a buffer, which is both read and printed.
#pragma once

#include "execute/pipeline/description.h"

#include <llvm/Support/YAMLTraits.h>

namespace dxkiln::execute {

/// The context of a YAML input: what is left of the limit on all buffers together.
struct MemoryAllowance {
  static constexpr uint64_t Limit = uint64_t(2) << 30;
  uint64_t bytesLeft = Limit;
};

} // namespace dxkiln::execute

template <> struct llvm::yaml::ScalarTraits<dxkiln::execute::DataFormat> {
  static void output(const dxkiln::execute::DataFormat &format, void *, raw_ostream &out) { out << format.name; }
  static StringRef input(StringRef text, void *, dxkiln::execute::DataFormat &format);
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <> struct llvm::yaml::MappingTraits<dxkiln::execute::Buffer> {
  static void mapping(IO &io, dxkiln::execute::Buffer &buffer);
};

LLVM_YAML_IS_SEQUENCE_VECTOR(dxkiln::execute::Buffer)
