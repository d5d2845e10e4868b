// The table of passes, and the pipelines.
#include "passes/back_end.h"

#include "dxil/analysis/shader_flags.h"
#include "passes/common/verify.h"
#include "passes/legalize/legalize.h"
#include "passes/lower/lower.h"
#include "passes/optimize/optimize.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Support/TimeProfiler.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

enum PassFlags : uint8_t {
  /// In a full compile, the optimiser runs after a change.
  Litters = 1,
  /// It may run more than once.
  Repeatable = 2
};

using FunctionPass = bool (*)(Compilation &, Function &);

/// Runs on the module, or on each function. With neither, it only names a group of other passes.
struct Pass {
  StringLiteral name;
  void (*onModule)(Compilation &) = nullptr;
  FunctionPass onFunction = nullptr;
  uint8_t flags = 0;
  /// What `runPasses` runs first, besides `prepare-input`.
  StringLiteral needs = "";
};

/// Any LLVM IR to the canonical form.
constexpr Pass Legalization[] = {
    {"prepare-input", prepareInput},
    {"inline", inlineCalls},
    {"legalize-signatures", legalizeSignatures, nullptr, 0, "inline"},
    // These two let variables that hold pointers and handles be promoted. Vectors stay whole for resource accesses.
    {"expand-memory-intrinsics", nullptr, expandMemoryIntrinsics, Litters | Repeatable},
    {"split-aggregates", nullptr, splitAggregates, Litters | Repeatable},
    {"expand-intrinsics", nullptr, expandIntrinsics, 0, "inline-helpers,expand-memory-intrinsics"},
    {"lower-signature-access", nullptr, lowerSignatureAccess},
    {"lower-resource-pointers", nullptr, lowerResourcePointers, 0,
     "inline-helpers,expand-memory-intrinsics,split-aggregates"},
    {"import-resources", importResources, nullptr, Litters, "lower-resource-pointers"},
    {"scalarize", nullptr, scalarize, Litters | Repeatable},
    {"legalize-memory", legalizeMemory, nullptr, 0, "expand-intrinsics,import-resources,scalarize"},
    // After memory, whose shifts and masks have odd widths of their own.
    {"legalize-integers", nullptr, legalizeIntegers, 0, "legalize-signatures,legalize-memory"},
    {"make-reducible", nullptr, makeReducible, Repeatable},
};

/// The canonical form to DXIL.
constexpr Pass Lowering[] = {
    // First, because optimisation must know what is precise.
    {"resolve-markers", resolveMarkers},
    {"clean-up", nullptr, cleanUp, Repeatable},
    {"unroll-loops", nullptr, unrollLoops, Repeatable},
    {"resolve-handles", nullptr, resolveHandles, Litters, "import-resources,resolve-markers"},
    {"lower-operations", nullptr, lowerOperations, Litters, "import-resources"},
    // From here on no resource may lose its last use.
    {"bind-resources", bindResources, nullptr, 0, "resolve-handles,lower-operations"},
    {"create-handles", createHandles, nullptr, 0, "bind-resources"},
    {"finish", nullptr, finishFunction},
};

constexpr StringLiteral PrintFlags = "print-dx-shader-flags";

/// For `runPasses` alone: the optimiser's parts, and the names that LLVM's DirectX back end has for the same jobs.
constexpr Pass Extras[] = {
    {"inline-helpers", inlineHelpers},
    {"promote-variables", nullptr, promoteVariables, Repeatable},
    {"simplify-variables", nullptr, simplifyVariables, Repeatable},
    {"simplify-instructions", nullptr,
     [](Compilation &compilation, Function &function) { return simplifyInstructions(compilation, function, true); },
     Repeatable},
    {"share-operands", nullptr, shareOperands, Repeatable},
    {"simplify-branches", nullptr, simplifyBranches, Repeatable},
    {"remove-dead-code", nullptr, removeDeadCode, Repeatable},
    {"dxil-resource-type", checkHandleTypes},
    {.name = "dxil-resource-access", .needs = "lower-resource-pointers"},
    {.name = "dxil-data-scalarization", .needs = "legalize-memory"},
    {.name = "dxil-flatten-arrays", .needs = "legalize-memory"},
    {.name = "dxil-intrinsic-expansion", .needs = "expand-intrinsics"},
    {.name = "dxil-op-lower", .needs = "expand-intrinsics,lower-signature-access,create-handles"},
    {.name = "dxil-prepare"},
    {.name = "scalarizer", .flags = Repeatable, .needs = "scalarize"},
};

auto allPasses() { return concat<const Pass>(Legalization, Lowering, Extras); }

const Pass *findPass(StringRef name) {
  for (const Pass &pass : allPasses())
    if (pass.name == name)
      return &pass;
  return nullptr;
}

class Runner {
public:
  Runner(ir::Shader &shader, const Options &options) : shader_(shader), compilation_(shader, options) {}

  Expected<dxil::Module> compile() {
    if (Error error = inspect("the front end"))
      return error;
    for (const Pass &pass : ArrayRef(Legalization).take_front(shader_.needsLegalization ? -1 : 0))
      if (Error error = run(pass, tidy))
        return error;
    for (const Pass &pass : Lowering)
      if (Error error = run(pass, cleanUp))
        return error;
    dxil::Module module = emitModule(compilation_);
    if (compilation_.failed())
      return compilation_.takeError();
    return module;
  }

  dxil::Module debugModule() { return emitModule(compilation_, /*withDebugInfo=*/true); }

  Error runWithNeeds(const Pass &pass) {
    for (StringRef name : split(pass.needs, ','))
      if (Error error = name.empty() ? Error::success() : runWithNeeds(*findPass(name)))
        return error;
    return run(pass, nullptr);
  }

private:
  Error run(const Pass &pass, FunctionPass afterLitter) {
    if (!done_.insert(&pass).second && !(pass.flags & Repeatable))
      return Error::success();
    const TimeTraceScope timed(pass.name);
    if (pass.onModule)
      pass.onModule(compilation_);
    for (Function *function : compilation_.definitions()) {
      bool changed = !pass.onFunction || (!compilation_.failed() && pass.onFunction(compilation_, *function));
      if (changed && afterLitter && (pass.flags & Litters) && !compilation_.failed())
        afterLitter(compilation_, *function);
    }
    return compilation_.failed() ? compilation_.takeError() : inspect(pass.name);
  }

  Error inspect(StringRef pass) {
    if (raw_ostream *out = compilation_.options.printAfterAll)
      *out << "; *** IR after " << pass << " ***\n" << compilation_.module;
    if (std::string faults = compilation_.options.verifyEach ? findFaults(compilation_.module) : ""; !faults.empty())
      return internalError("the IR is invalid after " + pass + ": " + faults);
    return Error::success();
  }

  ir::Shader &shader_;
  Compilation compilation_;
  SmallPtrSet<const Pass *, 32> done_;
};

/// Without what LLVM's syntax adds: `function(scalarizer<load-store>)` is `scalarizer`.
StringRef plainName(StringRef name) {
  name = name.trim();
  while (name.consume_front("function(") || name.consume_front("module(")) {
  }
  return name.take_until([](char letter) { return letter == '<' || letter == ')'; });
}

} // namespace

Expected<dxil::Program> lower(ir::Shader shader, const Options &options) {
  Runner runner(shader, options);
  Expected<dxil::Module> module = runner.compile();
  if (!module)
    return module.takeError();
  auto debugModule = options.debugInfo ? std::make_unique<dxil::Module>(runner.debugModule()) : nullptr;
  return dxil::Program{std::move(*module), std::move(shader.interface), std::move(debugModule)};
}

std::vector<StringRef> passNames() {
  std::vector<StringRef> names;
  for (const Pass &pass : allPasses())
    names.push_back(pass.name);
  names.push_back(PrintFlags);
  return names;
}

std::optional<StringRef> findUnknownPass(StringRef pipeline) {
  for (StringRef name : map_range(split(pipeline, ','), plainName))
    if (name != PrintFlags && !findPass(name))
      return name;
  return std::nullopt;
}

Error runPasses(ir::Shader &shader, StringRef pipeline, const Options &options, raw_ostream &out) {
  if (std::optional<StringRef> name = findUnknownPass(pipeline))
    return inputError("there is no pass '" + *name + "'");
  Runner runner(shader, options);
  if (Error error = runner.runWithNeeds(Legalization[0]))
    return error;
  for (StringRef name : map_range(split(pipeline, ','), plainName)) {
    if (name != PrintFlags) {
      if (Error error = runner.runWithNeeds(*findPass(name)))
        return error;
      continue;
    }
    Expected<dxil::Module> module = runner.compile();
    if (!module)
      return module.takeError();
    dxil::printShaderFlags(out, *module, shader.interface);
  }
  StripDebugInfo(*shader.module);
  for (Function &function : make_early_inc_range(*shader.module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  return Error::success();
}

} // namespace dxkiln::passes
