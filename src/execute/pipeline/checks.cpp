// Compares buffers exactly, within units in the last place, or within a distance.
#include "execute/pipeline/checks.h"

#include "support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace dxkiln::execute {

namespace {

/// How many representable numbers apart two floats are.
uint64_t ulpDistance(Bits first, Bits second, unsigned width) {
  const Bits mask = lowBits(width - 1);
  const auto [smaller, larger] = std::minmax({first & mask, second & mask});
  return (first ^ second) > mask ? larger + smaller : larger - smaller;
}

bool mayFlush(const Check &check, double expected, Scalar type) {
  if (check.denormals != dxil::DenormalMode::Any || type == Scalar::F16)
    return false;
  return (type == Scalar::F32 ? std::fpclassify(float(expected)) : std::fpclassify(expected)) == FP_SUBNORMAL;
}

bool matches(const Check &check, const DataFormat &format, Bits actualBits, Bits expectedBits) {
  if (actualBits == expectedBits || check.rule == Check::Rule::Exact)
    return actualBits == expectedBits;
  const double actual = toReal(actualBits, format.floatType());
  const double expected = toReal(expectedBits, format.floatType());
  if (std::isnan(actual) || std::isnan(expected))
    return std::isnan(actual) && std::isnan(expected);
  if (actual == expected)
    return true;
  if (actual == 0 && std::signbit(actual) == std::signbit(expected) && mayFlush(check, expected, format.floatType()))
    return true;
  if (check.rule == Check::Rule::FloatEpsilon)
    return std::abs(actual - expected) < check.epsilon;
  if (check.zeroTolerance > 0 && std::min(std::abs(actual), std::abs(expected)) <= check.zeroTolerance)
    return std::abs(actual - expected) <= check.zeroTolerance;
  return ulpDistance(actualBits, expectedBits, format.size * 8) <= check.ulps;
}

/// Two floats may print alike, so their bits are shown too.
std::string describe(const DataFormat &format, Bits bits) {
  return format.print(bits) + (format.isFloat() && !format.hexadecimal ? " (0x" + llvm::utohexstr(bits) + ")" : "");
}

/// Empty if the check holds.
std::string firstFault(const Check &check, const Buffer &actual, const Buffer &expected) {
  const DataFormat &format = actual.format;
  if (check.rule != Check::Rule::Exact &&
      (!format.isFloat() || !expected.format.isFloat() || format.size != expected.format.size))
    return "its rule needs two buffers of one floating-point format";
  const size_t size = actual.contents[0].size();
  if (actual.contents.size() != expected.contents.size() || size != expected.contents[0].size())
    return llvm::formatv("buffer '{0}' has {1} bytes, but '{2}' has {3}", actual.name, size * actual.contents.size(),
                         expected.name, expected.contents[0].size() * expected.contents.size());
  for (const auto [element, got, want] : llvm::enumerate(actual.contents, expected.contents)) {
    const std::string name =
        actual.contents.size() == 1 ? actual.name : llvm::formatv("{0}[{1}]", actual.name, element).str();
    for (size_t index = 0; index < size / format.size; ++index)
      if (!matches(check, format, format.read(got, index), format.read(want, index)))
        return llvm::formatv("buffer '{0}', index {1}: expected {2}, actual {3}", name, index,
                             describe(format, format.read(want, index)), describe(format, format.read(got, index)));
    if (llvm::ArrayRef(got).take_back(size % format.size) != llvm::ArrayRef(want).take_back(size % format.size))
      return llvm::formatv("buffer '{0}' differs after its last whole number", name);
  }
  return {};
}

} // namespace

llvm::Error checkResults(const Pipeline &pipeline) {
  llvm::Error errors = llvm::Error::success();
  for (const Check &check : pipeline.checks) {
    const std::string fault =
        firstFault(check, *findNamed(pipeline.buffers, check.actual), *findNamed(pipeline.buffers, check.expected));
    if (!fault.empty())
      errors = llvm::joinErrors(std::move(errors), inputError("result '" + check.name + "' failed: " + fault));
  }
  return errors;
}

} // namespace dxkiln::execute
