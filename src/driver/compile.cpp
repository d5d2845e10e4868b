// The pipeline from an input to a container: front end or IR reader, back end, metadata, validator, parts.
#include "driver/compile.h"

#include "driver/batch/archive.h"
#include "driver/batch/cache.h"
#include "driver/binding_table.h"
#include "driver/container_edits.h"
#include "driver/debug_outputs.h"
#include "driver/link.h"
#include "driver/timing.h"
#include "dxil/container/pdb.h"
#include "dxil/root_signature/root_signature.h"
#include "hlsl/root_signature/macro.h"
#include "support/error.h"
#include "support/float_environment.h"
#include "support/source_files.h"
#include "validate/validate.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/TimeProfiler.h>

namespace dxkiln::driver {
namespace {

/// Stands for errors that the front end has printed itself.
class ReportedError : public llvm::ErrorInfo<ReportedError> {
public:
  static inline char ID;
  void log(llvm::raw_ostream &) const override {}
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }
};

bool isHlsl(const Options &options, llvm::MemoryBufferRef input) {
  const llvm::StringRef bytes = input.getBuffer();
  return options.action != Action::Link && !hasIrExtension(options.frontEnd.sourcePath) &&
         !dxil::isContainer(llvm::arrayRefFromStringRef(bytes)) && !bytes.starts_with("BC\xc0\xde");
}

bool lacksPlace(llvm::Error &error) {
  bool lacks = false;
  error = llvm::handleErrors(std::move(error), [&](std::unique_ptr<InputError> input) {
    lacks |= input->place.line == 0;
    return llvm::Error(std::move(input));
  });
  return lacks;
}

/// What looks like a fault of ours is the input's, if that is a container and not valid.
llvm::Error blameInvalidContainer(llvm::Error error, llvm::MemoryBufferRef input) {
  const llvm::ArrayRef<uint8_t> bytes = llvm::arrayRefFromStringRef(input.getBuffer());
  if (!dxil::isContainer(bytes) || !error.isA<llvm::StringError>())
    return error;
  llvm::Expected<validate::Findings> findings = validate::validateContainer(bytes);
  llvm::Error faults = findings ? validate::asError(*findings, validate::Source::Container) : findings.takeError();
  if (faults)
    std::swap(error, faults);
  llvm::consumeError(std::move(faults));
  return error;
}

class Compilation {
public:
  Compilation(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, Cache *cache,
              Result &result)
      : options_(options), frontEnd_(options.frontEnd),
        files_(llvm::makeIntrusiveRefCnt<SourceFiles>(std::move(files))), cache_(cache), result_(result),
        diagnostics_(result.diagnostics) {
    frontEnd_.colorDiagnostics = options.color.value_or(false);
    diagnostics_.enable_colors(frontEnd_.colorDiagnostics);
  }

  void run() {
    llvm::Error error = act();
    result_.succeeded = !error;
    result_.dependencies = files_->pathsRead();
    if (options_.listIncludes)
      for (const std::string &path : llvm::drop_begin(result_.dependencies, !result_.dependencies.empty()))
        diagnostics_ << "; Opening file [" << path << "]\n";
    printDiagnostic(llvm::handleErrors(std::move(error), [](const ReportedError &) {}), options_, diagnostics_);
    if (options_.skipTeardown)
      files_.resetWithoutRelease();
  }

private:
  llvm::Error act() {
    if (options_.action != Action::Link)
      if (llvm::Error error = files_->read(frontEnd_.sourcePath).moveInto(input_))
        return error;
    switch (options_.action) {
    case Action::Preprocess:
    case Action::ListDependencies: return preprocess();
    case Action::CompileRootSignature: return compileRootSignature();
    case Action::EditContainer:
    case Action::Recompile: return actOnContainer();
    case Action::Link:
    case Action::Compile: return blameInvalidContainer(compileShader(), input_);
    }
    llvm_unreachable("every action is handled");
  }

  llvm::Error actOnContainer() {
    llvm::ArrayRef<uint8_t> bytes = llvm::arrayRefFromStringRef(input_.getBuffer());
    Bytes inPdb;
    if (llvm::Error error = dxil::replacePdbByContainer(bytes, inPdb))
      return error;
    if (options_.action == Action::EditContainer) {
      llvm::Error error = editContainer(bytes, options_, *files_, result_);
      return error || options_.outputs.pdb.empty() ? std::move(error) : extractPdb(bytes, result_);
    }
    llvm::Error error = recompile(bytes, options_, result_);
    return error || result_.succeeded ? std::move(error) : llvm::make_error<ReportedError>();
  }

  llvm::Error preprocess() {
    llvm::raw_string_ostream out(result_.preprocessed);
    if (!isHlsl(options_, input_))
      return options_.action == Action::Preprocess ? inputError("only HLSL can be preprocessed")
                                                   : llvm::Error::success();
    if (!hlsl::preprocess(frontEnd_, files_, out, diagnostics_))
      return llvm::make_error<ReportedError>();
    return llvm::Error::success();
  }

  llvm::Error compileRootSignature() {
    const std::optional<Bytes> part = hlsl::compileRootSignatureMacro(frontEnd_, files_, diagnostics_);
    if (!part)
      return llvm::make_error<ReportedError>();
    return finishContainer(dxil::writeContainer(dxil::Part{"RTS0", *part}), options_, *files_, result_);
  }

  void addDebugParts(Bytes &container) {
    const DebugOptions &debug = options_.debug;
    if (!debug.makesPdb() && !debug.hashCode && options_.outputs.pdb.empty())
      return;
    const llvm::TimeTraceScope timed("write debug information");
    dxil::Sources sources = {debug.makesPdb() ? files_->textsRead() : decltype(sources.files)(), options_.arguments};
    if (!isHlsl(options_, input_))
      std::erase_if(sources.files, [](const auto &file) { return llvm::is_contained(file.second, '\0'); });
    llvm::append_range(sources.files, linkedSources_);
    addDebugOutputs(container, debugModule_.get(), sources, options_, result_);
  }

  llvm::Error compileShader() {
    llvm::Expected<Bytes> container = build(diagnostics_);
    if (container) {
      addDebugParts(*container);
      return finishContainer(std::move(*container), options_, *files_, result_);
    }
    llvm::Error error = container.takeError();
    if (!lacksPlace(error))
      return error;
    // Tracking places costs time, so only a compile that has failed pays for it.
    frontEnd_.trackLocations = true;
    llvm::raw_null_ostream repeatedWarnings;
    llvm::Error located = build(repeatedWarnings).takeError();
    if (located && !located.isA<ReportedError>())
      std::swap(error, located);
    llvm::consumeError(std::move(located));
    return error;
  }

  llvm::Expected<ir::Shader> readShader(llvm::LLVMContext &context, llvm::raw_ostream &diagnostics) {
    if (options_.action == Action::Link)
      return linkLibraries(options_, *files_, context, linkedSources_);
    if (isHlsl(options_, input_)) {
      if (std::optional<ir::Shader> shader = hlsl::compile(frontEnd_, files_, context, diagnostics))
        return std::move(*shader);
      return llvm::make_error<ReportedError>();
    }
    passes::ReadOptions reading = {.validator = options_.validator,
                                   .entryPoint = options_.entryPoint,
                                   .native16BitTypes = frontEnd_.native16BitTypes,
                                   .trackLocations = frontEnd_.trackLocations || options_.debug.full};
    if (!options_.profile.empty()) {
      reading.stage = frontEnd_.stage;
      reading.shaderModel = frontEnd_.shaderModel;
    }
    return passes::readShader(input_, reading, context);
  }

  llvm::Error bindFromTable(dxil::Interface &interface) {
    if (const std::string &macro = options_.bindingTableMacro; !macro.empty()) {
      if (!isHlsl(options_, input_))
        return inputError("only HLSL has macros for '-binding-table-define'");
      const std::optional<std::string> table = hlsl::readStringMacro(frontEnd_, macro, files_, diagnostics_);
      return table ? applyBindingTable(*table, macro, interface.resources) : llvm::make_error<ReportedError>();
    }
    if (options_.bindingTableFile.empty())
      return llvm::Error::success();
    llvm::Expected<llvm::MemoryBufferRef> table = files_->read(options_.bindingTableFile);
    return table ? applyBindingTable(table->getBuffer(), options_.bindingTableFile, interface.resources)
                 : table.takeError();
  }

  /// The options that change only what the shader declares.
  llvm::Error adjust(dxil::Interface &interface) {
    interface.validator = options_.validator.value_or(interface.validator);
    interface.denormals = options_.denormals.value_or(interface.denormals);
    interface.allResourcesBound |= options_.allResourcesBound;
    interface.resourcesMayAlias |= options_.resourcesMayAlias;
    interface.optimizationsDisabled = options_.disableOptimizations;
    if (llvm::Error error = bindFromTable(interface))
      return error;
    if (options_.rootSignatureFile.empty())
      return llvm::Error::success();
    llvm::Expected<llvm::ArrayRef<uint8_t>> signature = readRootSignatureFile(options_.rootSignatureFile, *files_);
    if (!signature)
      return signature.takeError();
    if (interface.stage == dxil::Stage::Library)
      return inputError("a library cannot be given a root signature");
    for (dxil::EntryPoint &entry : interface.entryPoints)
      entry.rootSignature = signature->vec();
    return llvm::Error::success();
  }

  llvm::Error validate(const dxil::Program &program) const {
    const llvm::TimeTraceScope timed("validate");
    const dxil::Interface &interface = program.interface;
    const validate::Source source = isHlsl(options_, input_) ? validate::Source::Hlsl : validate::Source::Ir;
    validate::Findings findings = validate::validateModule(program.module, interface);
    if (findings.empty() && options_.finalize.keepReflection)
      findings = validate::validateConstantBuffers(interface);
    if (llvm::Error error = validate::asError(findings, source))
      return error;
    if (interface.stage == dxil::Stage::Library || interface.entryPoints.front().rootSignature.empty())
      return llvm::Error::success();
    return dxil::checkRootSignature(interface.entryPoints.front().rootSignature, interface.stage, interface.resources);
  }

  bool needsNoReflection() const {
    return options_.stripReflection && options_.outputs.reflection.empty() && !options_.debug.sourcesOnly &&
           !options_.copyAllParts;
  }

  llvm::Expected<Bytes> runBackEnd(ir::Shader shader, llvm::raw_ostream &diagnostics) {
    passes::Options backEnd = options_.backEnd;
    backEnd.printAfterAll = options_.printAfterAll ? &diagnostics : nullptr;
    llvm::Expected<dxil::Program> program = passes::lower(std::move(shader), backEnd);
    if (!program)
      return program.takeError();
    if (llvm::Error error = dxil::finalize(*program, options_.finalize))
      return error;
    if (llvm::Error error = options_.validate ? validate(*program) : llvm::Error::success())
      return error;
    const llvm::TimeTraceScope timed("write the container");
    debugModule_ = std::move(program->debugModule);
    return dxil::writeContainer(*program, {.stripReflection = needsNoReflection(), .sign = false});
  }

  /// Everything that `runBackEnd` reads.
  std::string backEndKey(const ir::Shader &shader) const {
    std::string key = archived(std::string("code"), options_.backEnd, options_.finalize, options_.validate,
                               needsNoReflection(), shader.interface);
    llvm::raw_string_ostream text(key);
    text.SetBuffered();
    text << *shader.module;
    text.flush();
    return key;
  }

  llvm::Expected<Bytes> runBackEndUnlessCached(ir::Shader shader, llvm::raw_ostream &diagnostics) {
    const std::string key = backEndKey(shader);
    if (const std::optional<std::string> known = cache_->load(key)) {
      result_.reusedBackEnd = true;
      return Bytes(known->begin(), known->end());
    }
    llvm::Expected<Bytes> container = runBackEnd(std::move(shader), diagnostics);
    if (container)
      cache_->store(key, llvm::toStringRef(*container));
    return container;
  }

  /// The container is not signed yet.
  llvm::Expected<Bytes> build(llvm::raw_ostream &diagnostics) {
    auto context = std::make_unique<llvm::LLVMContext>();
    const llvm::scope_exit keepContext([&] {
      if (options_.skipTeardown)
        llvm::BuryPointer(std::move(context));
    });
    llvm::Expected<ir::Shader> shader = readShader(*context, diagnostics);
    if (!shader)
      return shader.takeError();
    if (llvm::Error error = adjust(shader->interface))
      return error;
    // Debug information differs with every line that moves, so it is not worth a look in the cache.
    if (cache_ && !options_.printAfterAll && !options_.debug.full)
      return runBackEndUnlessCached(std::move(*shader), diagnostics);
    return runBackEnd(std::move(*shader), diagnostics);
  }

  const Options &options_;
  hlsl::Options frontEnd_;
  llvm::IntrusiveRefCntPtr<SourceFiles> files_;
  llvm::MemoryBufferRef input_;
  std::unique_ptr<dxil::Module> debugModule_;
  std::vector<dxil::Sources::Pair> linkedSources_;
  Cache *cache_;
  Result &result_;
  llvm::raw_string_ostream diagnostics_;
};

} // namespace

Result compile(const Options &options, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files, Cache *cache) {
  const DefaultFloatEnvironment environment;
  Result result;
  runTimed(options, result, [&] { Compilation(options, std::move(files), cache, result).run(); });
  return result;
}

void printDiagnostic(llvm::Error error, const Options &options, llvm::raw_ostream &out) {
  error = llvm::handleErrors(std::move(error), [&](std::unique_ptr<InputError> input) {
    SourcePlace &place = input->place;
    if (options.frontEnd.msvcDiagnostics && place.line != 0)
      place = {(place.file + "(" + llvm::Twine(place.line) + "," + llvm::Twine(place.column) + ")").str()};
    return llvm::Error(std::move(input));
  });
  printError(std::move(error), options.frontEnd.sourcePath, out);
}

} // namespace dxkiln::driver
