// Parses LLVM IR, including what LLVM 22 alone would refuse: DXC's data layout, and newer resource intrinsics.
#include "passes/input/input.h"

#include "passes/common/verify.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

namespace dxkiln::passes {
using namespace llvm;

namespace {

constexpr StringLiteral DefaultLayout =
    "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";
/// Vectors of three are not padded.
constexpr StringLiteral TightVectors = "-v48:16:16-v96:32:32-v192:64:64";
constexpr StringLiteral PointerIntrinsics[] = {"llvm.dx.resource.getpointer", "llvm.dx.resource.getbasepointer"};
/// LLVM's parser recurses once for each level.
constexpr unsigned MaxNesting = 256;

std::optional<std::string> chooseLayout(StringRef triple, StringRef layout) {
  constexpr StringLiteral WideBytes = "-i8:32";
  if (layout.empty())
    return (DefaultLayout + TightVectors).str();
  auto [before, after] = layout.split(WideBytes);
  // A library casts a matrix, which is an array of rows, to one long vector.
  return (before + after + (triple == "dxil-ms-dx" ? TightVectors : "")).str();
}

/// Refuses text that nests too deeply. Returns declarations for the pointer intrinsics that it uses without one.
Expected<std::string> screenText(MemoryBufferRef input) {
  static constexpr std::array<bool, 256> Matters = [] {
    std::array<bool, 256> table = {};
    for (uint8_t letter : std::string_view("\";@([{<)]}>"))
      table[letter] = true;
    return table;
  }();
  StringSet<> used, declared;
  unsigned depth = 0;
  const StringRef text = input.getBuffer();
  auto lineStart = [&](size_t at) { return text.rfind('\n', at) + 1; };
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (!Matters[uint8_t(letter)])
      continue;
    if (letter == '"' || letter == ';') {
      at = std::min(text.find(letter == '"' ? '"' : '\n', at + 1), text.size());
    } else if (letter == '@') {
      const StringRef rest = text.substr(at + 1);
      if (any_of(PointerIntrinsics, [&](StringRef name) { return rest.starts_with(name); }))
        (text.substr(lineStart(at)).ltrim().starts_with("declare") ? declared : used)
            .insert(rest.take_until([](char c) { return !isAlnum(c) && !StringRef("._$-").contains(c); }));
    } else if (letter == ')' || letter == ']' || letter == '}' || letter == '>') {
      depth -= depth > 0;
    } else if (++depth > MaxNesting) {
      return inputError("brackets nest more than " + Twine(MaxNesting) + " deep",
                        {input.getBufferIdentifier().str(), unsigned(text.take_front(at).count('\n') + 1),
                         unsigned(at - lineStart(at) + 1)});
    }
  }
  std::string declarations;
  for (StringRef name : used.keys())
    if (!declared.contains(name))
      declarations += ("\ndeclare void @" + name + "()").str();
  return declarations;
}

void locateInText(Module &module, const AsmParserContext &places) {
  DIBuilder debug(module);
  DIFile *file = debug.createFile(module.getModuleIdentifier(), "");
  debug.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "", false, "", 0, "", DICompileUnit::NoDebug);
  DISubroutineType *type = debug.createSubroutineType(debug.getOrCreateTypeArray({}));
  for (Function &function : module) {
    std::optional<FileLocRange> body = places.getFunctionLocation(&function);
    if (function.isDeclaration() || function.getSubprogram() || !body)
      continue;
    unsigned line = body->Start.Line + 1;
    DISubprogram *scope = debug.createFunction(file, function.getName(), "", file, line, type, line, DINode::FlagZero,
                                               DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (Instruction &instruction : instructions(function))
      if (std::optional<FileLocRange> place = places.getInstructionLocation(&instruction))
        instruction.setDebugLoc(
            DILocation::get(module.getContext(), place->Start.Line + 1, place->Start.Col + 1, scope));
  }
  debug.finalize();
}

Expected<std::unique_ptr<Module>> parseText(MemoryBufferRef input, LLVMContext &context, bool tracksLocations) {
  Expected<std::string> declarations = screenText(input);
  if (!declarations)
    return declarations.takeError();
  std::string text = input.getBuffer().str() + *declarations;
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  auto module = std::make_unique<Module>(input.getBufferIdentifier(), context);
  SMDiagnostic fault;
  AsmParserContext places;
  if (LLParser(text, sources, fault, module.get(), nullptr, context, nullptr, tracksLocations ? &places : nullptr)
          .Run(false, chooseLayout))
    return inputError(fault.getMessage(), {input.getBufferIdentifier().str(), unsigned(std::max(fault.getLineNo(), 0)),
                                           unsigned(fault.getColumnNo() + 1)});
  dropUnsoundDebugInfo(*module);
  if (tracksLocations)
    locateInText(*module, places);
  return module;
}

/// Replaces both intrinsics by a marker, which takes the coordinates of textures too.
Error adoptPointerIntrinsics(Module &module) {
  ir::Builder builder(module);
  for (Function &function : module) {
    if (none_of(PointerIntrinsics, [&](StringRef name) { return function.getName().starts_with(name); }))
      continue;
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = dyn_cast<CallInst>(user);
      if (!call || !call->getType()->isPointerTy() || call->arg_size() < 1 || call->arg_size() > 2 ||
          !call->getArgOperand(0)->getType()->isTargetExtTy() ||
          (call->arg_size() == 2 && !call->getArgOperand(1)->getType()->isIntOrIntVectorTy(32)))
        return inputError("wrong use of " + function.getName());
      builder.SetInsertPoint(call);
      Value *index = call->arg_size() == 2 ? call->getArgOperand(1) : builder.getInt32(0);
      replace(*call, builder.marker(ir::Marker::ResourcePointer, call->getType(), {call->getArgOperand(0), index}));
    }
    function.setName("");
    function.setAttributes({});
  }
  return Error::success();
}

Error verifyFunctions(const Module &module) {
  for (const Function &function : module) {
    const DISubprogram *scope = function.isDeclaration() ? nullptr : function.getSubprogram();
    if (std::string faults = findFaults(function); !faults.empty())
      return inputError("in function '" + function.getName() + "': invalid IR: " + faults,
                        scope ? SourcePlace{scope->getFilename().str(), scope->getLine(), 1} : SourcePlace());
  }
  return Error::success();
}

Expected<std::unique_ptr<Module>> parseBitcode(MemoryBufferRef input, LLVMContext &context) {
  auto unreadable = [](Error error) { return inputError("cannot read the bitcode: " + toString(std::move(error))); };
  Expected<std::unique_ptr<Module>> module =
      getLazyBitcodeModule(input, context, false, false, ParserCallbacks(chooseLayout));
  if (!module)
    return unreadable(module.takeError());
  for (Function &function : **module)
    if (Error error = function.materialize())
      return unreadable(std::move(error));
  dropUnsoundDebugInfo(**module);
  // The last step of reading aborts if the verifier refuses a module with debug information, so that is dropped.
  if (getDebugMetadataVersionFromModule(**module) == DEBUG_METADATA_VERSION && verifyModule(**module))
    (*module)->setModuleFlag(Module::Warning, "Debug Info Version", uint32_t(0));
  if (Error error = (*module)->materializeAll())
    return unreadable(std::move(error));
  return module;
}

/// LLVM warns that it drops the debug information of version 3.7.
struct Silence : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

} // namespace

bool isBitcodeFile(MemoryBufferRef input) {
  return input.getBufferSize() >= 4 && isBitcode(input.getBuffer().bytes_begin(), input.getBuffer().bytes_end());
}

Expected<std::unique_ptr<Module>> parseModule(MemoryBufferRef input, LLVMContext &context, bool tracksLocations) {
  context.setDiscardValueNames(false);
  context.setDiagnosticHandler(std::make_unique<Silence>());
  Expected<std::unique_ptr<Module>> module =
      isBitcodeFile(input) ? parseBitcode(input, context) : parseText(input, context, tracksLocations);
  if (!module)
    return module;
  for (Function &function : **module)
    if (function.getName().starts_with(ir::MarkerPrefix))
      return inputError("the name '" + function.getName() + "' is reserved");
  if (Error error = adoptPointerIntrinsics(**module))
    return error;
  std::string faults = findFaults(**module);
  if (faults.empty())
    return module;
  if (Error error = verifyFunctions(**module))
    return error;
  return inputError("invalid IR: " + faults);
}

} // namespace dxkiln::passes
