// Runs the checks in order, and turns what they find into messages.
#include "dxil/text/printer.h"
#include "validate/validator.h"

#include <llvm/Support/SaveAndRestore.h>

namespace dxkiln::validate {
namespace {

struct RuleRow {
  llvm::StringRef name;
  Blame blame;
  llvm::StringRef message;
};

RuleRow rowOf(Rule rule) {
  switch (rule) {
#define RULE(name, blame, message)                                                                                     \
  case Rule::name: return {#name, Blame::blame, message};
#include "validate/rules.def"
  default: return {};
  }
}

bool blamesInput(Rule rule, Source source) {
  return source == Source::Container || blameOf(rule) == Blame::Shader ||
         (blameOf(rule) == Blame::FrontEnd && source == Source::Ir);
}

} // namespace

llvm::StringRef nameOf(Rule rule) { return rowOf(rule).name; }
Blame blameOf(Rule rule) { return rowOf(rule).blame; }

Finding makeFinding(Rule rule, const llvm::Twine &detail) {
  return {rule, (rowOf(rule).message + (detail.isTriviallyEmpty() ? "" : ": ") + detail).str()};
}

llvm::Error asError(const Findings &findings, Source source) {
  auto describe = [&](const Finding &finding, bool withInstruction) {
    withInstruction &= !finding.instruction.empty();
    return finding.message + " [" + nameOf(finding.rule).str() + "]" +
           (withInstruction ? "\n  " + finding.instruction : "");
  };
  llvm::Error errors = llvm::Error::success();
  for (const Finding &finding : findings)
    if (blamesInput(finding.rule, source))
      errors =
          llvm::joinErrors(std::move(errors), inputError(describe(finding, source != Source::Hlsl), finding.place));
  if (errors || findings.empty())
    return errors;
  const Finding &first = findings.front();
  std::string place = first.place.line ? first.place.file + ":" + std::to_string(first.place.line) : "this shader";
  return internalError("the code for " + place + " is not valid DXIL: " + describe(first, true));
}

Findings validateModule(const Module &module, const Interface &interface) { return Validator(module, interface).run(); }

Validator::Validator(const Module &module, const Interface &interface)
    : module_(module), interface_(interface), layout_(module), handles_(module, interface),
      blockOf_(module.all<Instruction>().size()), functionFacts_(module.all<Function>().size()),
      entryFacts_(interface.entryPoints.size()), usedGlobals_(module.all<Global>().size()),
      usedFunctions_(module.all<Function>().size()), resourceGlobals_(module.all<Global>().size()) {}

Findings Validator::run() {
  // Every other check relies on the operands' types.
  if (!checkTyping())
    return std::move(findings_);
  checkModuleHeader();
  findEntries();
  checkResources();
  for (FunctionId id : module_.all<Function>()) {
    function_ = id;
    if (!module_[id].isDeclaration())
      checkBody();
  }
  for (FunctionId id : module_.all<Function>()) {
    function_ = id;
    checkFunction();
  }
  for (const EntryPoint &entry : interface_.entryPoints) {
    function_ = factsOf(entry).function;
    checkEntry(entry);
  }
  function_ = {};
  checkGlobals();
  checkRecursion();
  // A finding about the operation that needs a feature says more.
  if (findings_.empty())
    checkFeatures();
  return std::move(findings_);
}

void Validator::findEntries() {
  auto claim = [&](llvm::StringRef name, const EntryPoint &entry, bool isPatchConstant) {
    FunctionId id = module_.findFunction(name);
    if (!id || module_[id].isDeclaration()) {
      report(Rule::UndefinedFunction, "'" + name + "'");
      return FunctionId();
    }
    functionFacts_[id.index].entries.push_back(&entry);
    functionFacts_[id.index].isPatchConstant |= isPatchConstant;
    return id;
  };
  for (const EntryPoint &entry : interface_.entryPoints) {
    EntryFacts &facts = factsOf(entry);
    facts.function = claim(entry.function, entry, false);
    if (entry.stage == Stage::Hull)
      claim(entry.tessellation.patchConstantFunction, entry, true);
    for (SignatureKind kind : SignatureKinds)
      facts.columns[unsigned(kind)].resize(entry.signature(kind).size());
  }
}

/// The optimiser leaves some instructions without a location, and then a neighbour's is the best guess.
SourcePlace Validator::currentPlace() const {
  if (!function_)
    return {};
  IdRange<Instruction> all = module_[function_].instructions;
  uint32_t position = instruction_ ? instruction_.index - all.first : 0;
  for (uint32_t distance = 0; distance < all.size(); ++distance)
    for (uint32_t near : {position + distance, position - distance})
      if (LocationId id = near < all.size() ? module_[all[near]].location : LocationId(); id && module_[id].line)
        return {module_[id].file.str(), module_[id].line, module_[id].column};
  return {};
}

void Validator::report(Rule rule, const llvm::Twine &detail) {
  if (isFull())
    return;
  ++reports_;
  Finding finding = makeFinding(rule, detail);
  // One expression of the source often becomes an instruction for each component, or for each turn of a loop.
  auto isRepeat = [&](const Finding &earlier) {
    return earlier.message == finding.message && earlier.place.line == finding.place.line &&
           earlier.place.file == finding.place.file;
  };
  finding.place = currentPlace();
  if (llvm::any_of(findings_, isRepeat))
    return;
  if (instruction_ && rule != Rule::IllTyped)
    finding.instruction = instructionText(module_, instruction_);
  findings_.push_back(std::move(finding));
}

void Validator::reportAt(InstructionId instruction, Rule rule, const llvm::Twine &detail) {
  if (isFull())
    return;
  llvm::SaveAndRestore outerInstruction(instruction_, instruction);
  llvm::SaveAndRestore outerFunction(function_);
  for (FunctionId id : module_.all<Function>())
    if (module_[id].instructions.contains(instruction))
      function_ = id;
  report(rule, detail);
}

void Validator::reportRange(Rule rule, const llvm::Twine &what, uint64_t value, uint64_t least, uint64_t most) {
  std::string range = least ? "from " + std::to_string(least) + " to " : "at most ";
  report(rule, what + " is " + llvm::Twine(value) + ", and must be " + range + llvm::Twine(most));
}

} // namespace dxkiln::validate
