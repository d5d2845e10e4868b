// Two right compilers may round differently, and fill in what is undefined differently. So where outputs differ, the
// first shader runs again under variations of both. A difference counts only if those do not move the output as far.
#include "execute/compare/compare.h"

#include "execute/compare/interface_differences.h"
#include "execute/compare/trial.h"
#include "execute/decode/decode.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace dxkiln::execute {

using llvm::formatv;

namespace {

constexpr double RelativeTolerance = 1e-4, AbsoluteTolerance = 1e-5;
constexpr unsigned VariationCount = 24;
/// A difference is put down to chance if it is at most this many times what one variation causes.
constexpr double ChanceFactor = 16;
/// The second shader may take this many times the first's limit of steps.
constexpr uint64_t StepFactor = 16;
/// How many times the wanted number of seeds are tried, while they fail or reach new code.
constexpr uint64_t SeedFactor = 4;
/// In per cent of the code. Agreement on less says too little.
constexpr size_t LeastCoverage = 10;
constexpr double Infinite = std::numeric_limits<double>::infinity();

double realDistance(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b)))
    return 0;
  return std::isfinite(a) && std::isfinite(b) ? std::abs(a - b) : Infinite;
}

double realOf(uint32_t bits, Meaning meaning) {
  return meaning == Meaning::Double ? asDouble(Bits(bits) << 32) : asFloat(bits);
}

/// Integers that differ, and a value against none, are infinitely far apart.
double distance(std::optional<Word> a, std::optional<Word> b, Meaning meaning) {
  if (!a || !b)
    return !a && !b ? 0 : Infinite;
  if (a->bits == b->bits || meaning == Meaning::Unused)
    return 0;
  if (meaning == Meaning::Half)
    return realDistance(halfToFloat(uint16_t(a->bits)), halfToFloat(uint16_t(b->bits))) +
           realDistance(halfToFloat(a->bits >> 16), halfToFloat(b->bits >> 16));
  return meaning >= Meaning::Float ? realDistance(realOf(a->bits, meaning), realOf(b->bits, meaning)) : Infinite;
}

std::string describe(std::optional<Word> word, Meaning meaning) {
  if (!word)
    return "nothing";
  if (meaning >= Meaning::Float)
    return formatv("{0}", llvm::format("%.9g", realOf(word->bits, meaning)));
  return formatv("{0} ({1:x})", int32_t(word->bits), word->bits);
}

struct Difference {
  const std::string *name;
  const Output *output;
  uint64_t index;
  Meaning meaning;
  std::optional<Word> first, second;

  std::optional<Word> in(const Outputs &outputs) const {
    const auto found = outputs.find(*name);
    if (found != outputs.end())
      return found->second.at(index, meaning);
    return Output{.initial = output->initial}.at(index, meaning);
  }

  std::string text() const {
    return formatv("{0}, {1}: the first gives {2}, the second {3}", output->initial ? output->label : *name,
                   output->place(index), describe(first, meaning), describe(second, meaning));
  }

  bool isWithinTolerance() const {
    const double apart = distance(first, second, meaning);
    return apart == 0 || (apart != Infinite && meaning >= Meaning::Float &&
                          apart <= AbsoluteTolerance + RelativeTolerance * std::abs(realOf(first->bits, meaning)));
  }

  /// Under fast math, one compiler may fold away the infinity or NaN that another computes.
  bool isOnlyNotFinite() const {
    return first && second && meaning >= Meaning::Half && distance(first, second, meaning) == Infinite;
  }

  bool isExplainedBy(const Outputs &varied) const {
    const std::optional<Word> other = in(varied);
    return ChanceFactor * distance(first, other, meaning) >= distance(first, second, meaning);
  }
};

struct Finding {
  Verdict verdict;
  /// What differs, or why nothing is known.
  std::string text;
  /// How many outputs agree, and how many the first shader does not determine.
  size_t agreeing = 0, undetermined = 0;
  /// Such a difference counts only if many seeds show it.
  bool isOnlyNotFinite = false;
};

/// Adds each word that `written` has, unless it was seen in `earlier`.
void collect(const Outputs &written, const Outputs *earlier, std::vector<Difference> &words) {
  for (const auto &[name, output] : written) {
    const Output *known = earlier && earlier->contains(name) ? &earlier->at(name) : nullptr;
    for (const auto &[index, word] : output.words)
      if (!known || !known->words.contains(index))
        words.push_back({&name, &output, index, word.meaning});
  }
}

/// Every word that either has written.
std::vector<Difference> pairUp(const Outputs &first, const Outputs &second) {
  std::vector<Difference> words;
  collect(first, nullptr, words);
  collect(second, &first, words);
  for (Difference &word : words) {
    word.first = word.in(first);
    word.second = word.in(second);
    // One compiler may store a float's bits as an integer.
    if (word.second && word.meaning == Meaning::Integer)
      word.meaning = word.second->meaning;
  }
  return words;
}

class Comparison {
public:
  Comparison(const dxil::Program &first, const Code &firstCode, const Code &secondCode, const CompareOptions &options)
      : first_(first), firstCode_(firstCode), secondCode_(secondCode), options_(options) {}

  Finding compareEntry(const dxil::EntryPoint &first, const dxil::EntryPoint &second) {
    Finding total = {Verdict::Unknown, "no output was written"};
    unsigned useful = 0;
    unsigned sinceNewCode = 0;
    unsigned notFinite = 0;
    for (uint64_t seed = options_.firstSeed; seed < options_.firstSeed + SeedFactor * options_.seeds; ++seed) {
      if (useful >= options_.seeds && (sinceNewCode >= options_.seeds || reached_.all()))
        break;
      const size_t reachedBefore = reached_.count();
      const Finding finding = compareOnce(first, second, seed);
      sinceNewCode = reached_.count() > reachedBefore ? 0 : sinceNewCode + 1;
      notFinite += finding.isOnlyNotFinite;
      if (finding.verdict == Verdict::Different &&
          (!finding.isOnlyNotFinite || 2 * notFinite > std::max(useful, options_.seeds)))
        return {Verdict::Different, formatv("{0} (--seed {1})", finding.text, seed)};
      useful += finding.verdict == Verdict::Same;
      total.agreeing += finding.agreeing;
      total.undetermined += finding.undetermined;
      total.text = finding.text.empty() ? total.text : finding.text;
    }
    if (useful < std::min(options_.seeds, 2U))
      return total;
    total.text = formatv("{0} outputs agree under {1} seeds", total.agreeing, useful);
    if (total.undetermined != 0)
      total.text += formatv("; {0} more depend on rounding or undefined behaviour", total.undetermined);
    if (notFinite != 0)
      total.text += formatv("; under {0} other seeds, only one shader gives an infinity or NaN", notFinite);
    return {Verdict::Same, total.text};
  }

  /// Of the first shader's steps, how many the compared runs have taken, in per cent.
  size_t coverage() const {
    size_t steps = 0;
    for (const unsigned block : reached_.set_bits())
      steps += firstCode_.blocks[block].count;
    return 100 * steps / firstCode_.steps.size();
  }

private:
  const Code *variation(unsigned number) {
    // A quarter of the variations leave rounding alone, and a quarter what is undefined, so neither hides the other.
    if (!variations_[number])
      llvm::consumeError(decode(first_, {mix(number, 0) / 2 * 2 + number % 2, number / 2 % 4 != 1, number / 2 % 4 != 2})
                             .moveInto(variations_[number]));
    return variations_[number].get();
  }

  Finding compareOnce(const dxil::EntryPoint &first, const dxil::EntryPoint &second, uint64_t seed) {
    World world(seed);
    const Trial expected = runTrial(firstCode_, first, world, options_.settings);
    if (!expected.failure.empty())
      return {Verdict::Unknown, "the first shader does not run: " + expected.failure};
    Settings generous = options_.settings;
    generous.stepLimit *= StepFactor;
    const Trial actual = runTrial(secondCode_, second, world, generous);
    if (!actual.failure.empty() && !actual.ranOutOfSteps)
      return {Verdict::Unknown, "the second shader does not run: " + actual.failure};

    std::vector<Difference> words = pairUp(expected.outputs, actual.outputs);
    const size_t written = words.size();
    llvm::erase_if(words, [](const Difference &word) { return word.isWithinTolerance(); });
    const size_t agreeing = written - words.size();
    llvm::erase_if(words, [](const Difference &word) { return !word.first && word.output->isElement; });

    for (unsigned number = 0; number < VariationCount && (!words.empty() || actual.ranOutOfSteps); ++number) {
      const Code *code = variation(number);
      const Trial varied = code ? runTrial(*code, first, world, options_.settings) : Trial{.failure = "too large"};
      if (varied.failure.empty())
        llvm::erase_if(words, [&](const Difference &word) { return word.isExplainedBy(varied.outputs); });
      else
        return {Verdict::Unknown, "whether the first shader ends depends on rounding or undefined behaviour"};
    }
    if (actual.ranOutOfSteps)
      return {Verdict::Different, "the first shader ends, and the second does not"};
    reached_ |= expected.reachedBlocks;
    if (words.empty())
      return {agreeing ? Verdict::Same : Verdict::Unknown,
              written && !agreeing ? "every output depends on rounding or undefined behaviour" : "", agreeing,
              written - agreeing};
    const auto finite = llvm::find_if_not(words, std::mem_fn(&Difference::isOnlyNotFinite));
    const Difference &shown = finite == words.end() ? words.front() : *finite;
    return {.verdict = Verdict::Different,
            .text = formatv("{0}; {1} of {2} outputs differ", shown.text(), words.size(), written),
            .isOnlyNotFinite = finite == words.end()};
  }

  const dxil::Program &first_;
  const Code &firstCode_;
  const Code &secondCode_;
  const CompareOptions &options_;
  llvm::BitVector reached_;
  std::array<std::unique_ptr<Code>, VariationCount> variations_;
};

const dxil::EntryPoint *counterpart(const dxil::EntryPoint &entry, const dxil::Interface &other) {
  for (const dxil::EntryPoint &candidate : other.entryPoints)
    if (candidate.stage == entry.stage && (other.stage != dxil::Stage::Library || candidate.name == entry.name))
      return &candidate;
  return nullptr;
}

} // namespace

Verdict compare(const dxil::Program &first, const dxil::Program &second, const CompareOptions &options,
                llvm::raw_ostream &out) {
  Verdict verdict = Verdict::Same;
  for (const std::string &line : interfaceDifferences(first.interface, second.interface)) {
    out << "different interface: " << line << '\n';
    verdict = Verdict::Different;
  }
  std::unique_ptr<Code> firstCode, secondCode;
  if (llvm::Error error = llvm::joinErrors(decode(first).moveInto(firstCode), decode(second).moveInto(secondCode))) {
    out << "no verdict: " << causeOf(std::move(error)) << '\n';
    return std::max(verdict, Verdict::Unknown);
  }
  if (first.interface.entryPoints.empty()) {
    out << "no verdict: the library has no entry point\n";
    return std::max(verdict, Verdict::Unknown);
  }
  Comparison comparison(first, *firstCode, *secondCode, options);
  for (const dxil::EntryPoint &entry : first.interface.entryPoints) {
    const dxil::EntryPoint *other = counterpart(entry, second.interface);
    const Finding finding =
        other ? comparison.compareEntry(entry, *other) : Finding{Verdict::Different, "the second has no such shader"};
    out << std::array{"same", "no verdict", "different"}[size_t(finding.verdict)] << ": " << entry.name << ": "
        << finding.text << '\n';
    verdict = std::max(verdict, finding.verdict);
  }
  if (verdict != Verdict::Same)
    return verdict;
  const bool isEnough = comparison.coverage() >= LeastCoverage;
  out << (isEnough ? "the inputs reached " : "no verdict: the inputs reached only ") << comparison.coverage()
      << "% of the first shader's code\n";
  return isEnough ? Verdict::Same : Verdict::Unknown;
}

} // namespace dxkiln::execute
