// Libraries: which functions they export and under which names, and the statics that those functions share.
#include "dxil/names.h"
#include "hlsl/ast/attributes.h"
#include "hlsl/ast/call_graph.h"
#include "hlsl/check/nodes.h"
#include "hlsl/check/ray_stages.h"
#include "hlsl/emit/emitter.h"
#include "hlsl/emit/mangling.h"

#include <llvm/ADT/StringSet.h>

namespace dxkiln::hlsl {

using dxil::Stage;

/// Whether it can leave the library, and so come back through an exported function.
static bool callsOut(const Function &function) {
  return llvm::any_of(calleesOf(function), [](const Function *callee) { return !callee->body; });
}

/// Whether a patch constant function has the same code for both hull shaders.
static bool haveSamePatches(const dxil::EntryPoint &a, const dxil::EntryPoint &b) {
  auto same = [](const dxil::SignatureElement &x, const dxil::SignatureElement &y) {
    return x.name == y.name && x.indices == y.indices;
  };
  return a.tessellation.partitioning == b.tessellation.partitioning && llvm::equal(a.inputs, b.inputs, same) &&
         llvm::equal(a.outputs, b.outputs, same);
}

class Emitter::Library {
public:
  explicit Library(Emitter &emitter)
      : emitter_(emitter), unit_(emitter.unit_), options_(emitter.options_), diagnostics_(emitter.diagnostics_) {}

  /// Each step assumes that those before it found no error.
  void emit() {
    for (auto step : {&Library::checkDeclarations, &Library::checkUses, &Library::chooseExports, &Library::emitExports,
                      &Library::describePayloads})
      if (!diagnostics_.hasErrors())
        (this->*step)();
  }

private:
  struct Export {
    const Function *function;
    std::optional<Stage> stage;
    llvm::StringRef name;
  };

  bool usesPayloadQualifiers() const {
    return options_.payloadQualifiers.value_or(options_.shaderModel >= dxil::Version{6, 7});
  }

  /// Without `[shader]`, some attributes still make an entry point, as they do in DXC.
  std::optional<Stage> impliedStage(const Function &function) {
    static constexpr std::pair<llvm::StringLiteral, std::optional<Stage>> Implications[] = {
        {"patchconstantfunc", Stage::Hull}, {"maxvertexcount", Stage::Geometry}, {"domain", Stage::Domain},
        {"clipplanes", Stage::Vertex},      {"earlydepthstencil", Stage::Pixel}, {"numthreads", std::nullopt}};
    for (auto [name, stage] : Implications) {
      if (const Attribute *attribute = findAttribute(function.annotations.attributes, name)) {
        diagnostics_.warning(attribute->location, "misplaced-attributes",
                             "in a library, '" + name + "' belongs with the attribute 'shader'");
        return stage;
      }
    }
    return std::nullopt;
  }

  std::optional<Stage> stageOf(const Function &function) {
    const Attribute *shader = findAttribute(function.annotations.attributes, "shader");
    return shader ? dxil::stageNamed(textOf(*shader)) : impliedStage(function);
  }

  void checkEntry(const Function &function, Stage stage) {
    if (stage == Stage::Node && options_.shaderModel < dxil::Version{6, 8})
      diagnostics_.error(function.location, "a node needs shader model 6.8");
    if (stage == Stage::Node)
      checkNode(function, diagnostics_);
    if (dxil::isRayStage(stage))
      checkRaySignature(function, stage, diagnostics_);
  }

  void checkDeclarations() {

    for (const Function &function : unit_.functions) {
      if (!function.body || function.isSuperseded)
        continue;
      std::optional<Stage> stage = stageOf(function);
      if (stage)
        checkEntry(function, *stage);
      defined_.push_back({&function, stage, function.name->text});
    }
    emitter_.emitSubobjects();
  }

  void checkPatchConstantFunction(const Function &hull) {
    const Attribute *attribute = findAttribute(hull.annotations.attributes, "patchconstantfunc");
    if (!attribute)
      return;
    if (const Function *found =
            emitter_.findFunction(textOf(*attribute), attribute->location, "the patch constant function"))
      patchConstantFunctions_.insert(found);
  }

  void checkUses() {
    llvm::DenseSet<const Function *> cleared;
    for (auto [function, stage, name] : defined_) {
      if (const Function *recursive =
              isExportedByDefault({function, stage}) ? findRecursion(*function, cleared) : nullptr)
        return diagnostics_.error(recursive->location,
                                  quote(recursive->name) + " calls itself, which a shader cannot do");
      if (stage == Stage::Hull)
        checkPatchConstantFunction(*function);
      if (stage && dxil::isRayStage(*stage) && usesPayloadQualifiers())
        checkPayloadUse(*function, *stage, diagnostics_);
      if (stage && options_.shaderModel >= dxil::Version{6, 9})
        checkReordering(*function, *stage, diagnostics_);
    }
  }

  bool isExportedByDefault(const Export &item) const {
    const Function &function = *item.function;
    bool isVisible = (!function.isStatic || function.scope->record) && !function.isInline && !isInstance(function);
    return item.stage ||
           (!options_.exportShadersOnly && (function.isExported || (isVisible && options_.externalByDefault)));
  }

  /// `item` is `name` or `alias,...=name`, where a name may be a symbol.
  void addListed(llvm::StringRef item) {
    auto [aliases, own] = item.split('=');
    own = item.contains('=') ? own : aliases;
    size_t before = exports_.size();
    for (const Export &candidate : defined_) {
      if (candidate.function->isStatic || (options_.exportShadersOnly && !candidate.stage) ||
          !namesFunction(own, *candidate.function))
        continue;
      // As in DXC, the name of such an entry point also stands for the plain function that it was written as.
      bool isAlsoPlain = candidate.stage && *candidate.stage <= Stage::Compute && candidate.stage != Stage::Geometry &&
                         !options_.exportShadersOnly;
      for (llvm::StringRef alias : llvm::split(aliases, ',')) {
        if (!alias.empty())
          exports_.push_back({candidate.function, candidate.stage, plainName(alias)});
        if (!alias.empty() && isAlsoPlain)
          exports_.push_back({candidate.function, std::nullopt, plainName(alias)});
      }
    }
    if (exports_.size() == before)
      diagnostics_.error({}, "-exports lists '" + item + "', which names no function that can be exported");
  }

  void chooseExports() {
    llvm::StringSet<> seen;
    for (llvm::StringRef list : options_.exports)
      for (llvm::StringRef item : llvm::split(list, ';'))
        if (!item.empty() && seen.insert(item).second)
          addListed(item);
    if (options_.exports.empty())
      llvm::copy_if(defined_, std::back_inserter(exports_),
                    [&](const Export &item) { return isExportedByDefault(item); });
    llvm::StringSet<> entries;
    for (auto [function, stage, name] : exports_)
      if (stage && !entries.insert(dxil::isRayStage(*stage) ? mangle(*function, name) : name.str()).second)
        diagnostics_.error(function->location, "another entry point is already named '" + name + "'");
  }

  /// A hull shader has just been emitted with its patch constant function, which an earlier one may already have.
  void sharePatchConstantFunction() {
    llvm::MutableArrayRef<dxil::EntryPoint> entries = emitter_.shader_.interface.entryPoints;
    std::string &symbol = entries.back().tessellation.patchConstantFunction;
    const dxil::EntryPoint *owner = llvm::find_if(
        entries, [&](const dxil::EntryPoint &entry) { return entry.tessellation.patchConstantFunction == symbol; });
    if (owner != &entries.back() && haveSamePatches(*owner, entries.back()))
      emitter_.function_->eraseFromParent();
    else
      symbol = emitter_.function_->getName();
  }

  void emitExports() {
    llvm::erase_if(exports_,
                   [&](const Export &item) { return !item.stage && patchConstantFunctions_.contains(item.function); });
    bool hasPlainFunction = llvm::any_of(exports_, [](const Export &item) { return !item.stage; });
    for (auto [function, stage, name] : exports_) {
      llvm::SaveAndRestore global(emitter_.staticsAreGlobal_, !stage || (hasPlainFunction && callsOut(*function)));
      if (stage)
        emitter_.emitEntryPoint(*function, *stage, name);
      else
        emitter_.emitExported(*function, mangle(*function, name));
      if (stage == Stage::Hull && !diagnostics_.hasErrors())
        sharePatchConstantFunction();
    }
  }

  /// Only the payloads that the code uses count.
  void describePayloads() {
    for (const Record &record : unit_.records) {
      llvm::Type *type = emitter_.memoryTypes_[true].lookup(&record.type);
      if (!type || !isRayPayload(&record.type))
        continue;
      if (usesPayloadQualifiers())
        emitter_.shader_.interface.payloads.push_back(
            {type->getStructName().str(), encodeAccessQualifiers(record, diagnostics_)});
      else
        diagnostics_.warning(record.location, "payload-access-qualifier",
                             "access qualifiers are ignored: they need lib_6_7, or -enable-payload-qualifiers");
    }
  }

  Emitter &emitter_;
  const TranslationUnit &unit_;
  const Options &options_;
  Diagnostics &diagnostics_;
  std::vector<Export> defined_, exports_;
  llvm::SmallPtrSet<const Function *, 2> patchConstantFunctions_;
};

void Emitter::emitLibrary() { Library(*this).emit(); }

void Emitter::emitRayStage(const Function &function) {
  for (auto [at, parameter] : llvm::enumerate(function.parameters)) {
    if (parameter->type->scalarCount == 0)
      error(function.location, quote(parameter->name) + " is an empty struct");
    (at == 0 ? entry_->payloadSize : entry_->attributeSize) = resources_->naturalLayout.sizeOf(parameter->type);
  }
  emitExported(function, entry_->function);
}

/// A first value that is not a constant is computed by whichever function a thread enters first.
void Emitter::initializeSharedStatic(const Variable &variable) {
  const Expr *initializer = variable.initializer;
  if (!sharedStatics_.contains(&variable)) {
    Values initial = initializer && initializer->isConstant ? values(*initializer) : Values();
    bool isKnown = !initial.empty() && llvm::all_of(initial, llvm::IsaPred<llvm::Constant>);
    Place place = allocateGlobal(variable, isKnown ? initial : defaultValues(variable.type, /*isZero=*/true));
    llvm::GlobalVariable *isSet = nullptr;
    if (initializer && !isKnown)
      isSet = new llvm::GlobalVariable(*shader_.module, builder_.getInt32Ty(), false,
                                       llvm::GlobalValue::InternalLinkage, builder_.getInt32(0), "initialized");
    sharedStatics_[&variable] = {place, isSet};
  }
  auto [place, isSet] = sharedStatics_[&variable];
  bind(variable, place);
  auto initialize = [&] {
    store(place, values(*initializer));
    builder_.CreateStore(builder_.getInt32(1), isSet);
  };
  if (isSet)
    emitBranches(builder_.invert(builder_.isNonZero(builder_.CreateLoad(builder_.getInt32Ty(), isSet))), Hint::None,
                 initialize, nullptr);
}

} // namespace dxkiln::hlsl
