// Reads an IR input and decides its target and entry points, from the command line, its metadata and its triple.
#include "passes/input/input.h"

#include "dxil/bitcode/bitcode.h"
#include "dxil/container/container.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/TargetParser/Triple.h>

namespace dxkiln::passes {
using namespace llvm;
using dxil::Stage;

namespace {

constexpr dxil::Version NewestModel = {6, 9};

/// Reads a container twice: our reader gives the interface and the types of pointers, and LLVM's the code.
/// Ours goes through the code too, since LLVM's may crash on damage.
Error readContainer(MemoryBufferRef input, LLVMContext &context, ir::Shader &shader) {
  ArrayRef<uint8_t> bytes = arrayRefFromStringRef(input.getBuffer());
  Expected<dxil::Program> program = dxil::readProgram(bytes);
  if (!program)
    return program.takeError();
  dxil::Container container = cantFail(dxil::readContainer(bytes));
  dxil::ProgramPart part = cantFail(dxil::readProgramPart(container.find("DXIL")->data));
  if (Error error =
          parseBitcodeSafely({toStringRef(part.bitcode), input.getBufferIdentifier()}, context).moveInto(shader.module))
    return error;
  shader.interface = std::move(program->interface);
  restorePointeeTypes(program->module, *shader.module);
  return Error::success();
}

void readTriple(const Module &module, dxil::Interface &interface) {
  const Triple &triple = module.getTargetTriple();
  interface.shaderModel = {6, 6};
  if (triple.getOS() == Triple::ShaderModel && triple.getOSVersion().getMajor())
    interface.shaderModel = {triple.getOSVersion().getMajor(), triple.getOSVersion().getMinor().value_or(0)};
  interface.stage = stageNamed(triple.getEnvironmentName()).value_or(Stage::Library);
}

/// Whether the GPU would have to store or pass 16-bit values for the module to mean what it says.
bool needs16BitTypes(Module &module) {
  auto isNarrow = [](Type *type, auto &self) -> bool {
    if (auto *handle = dyn_cast<TargetExtType>(type))
      return any_of(handle->type_params(), [&](Type *part) { return self(part, self); });
    return type->isHalfTy() || type->isIntegerTy(16) ||
           any_of(type->subtypes(), [&](Type *part) { return self(part, self); });
  };
  auto isHalf = [](const Value *value) { return value->getType()->getScalarType()->isHalfTy(); };
  for (Function &function : module) {
    if (function.getReturnType()->isTargetExtTy() && isNarrow(function.getReturnType(), isNarrow))
      return true;
    if (function.getName().starts_with(ir::OperationPrefix) && isNarrow(function.getFunctionType(), isNarrow))
      return true;
    for (Instruction &instruction : instructions(function))
      if (isHalf(&instruction) || any_of(instruction.operand_values(), isHalf))
        return true;
  }
  return false;
}

void readModuleFlags(ir::Shader &shader, const ReadOptions &options) {
  Module &module = *shader.module;
  dxil::Interface &interface = shader.interface;
  auto isSet = [&](StringRef name) {
    auto *flag = mdconst::dyn_extract_or_null<ConstantInt>(module.getModuleFlag(name));
    return flag && !flag->isZero();
  };
  bool isNarrow = needs16BitTypes(module);
  interface.native16BitTypes = options.native16BitTypes || isSet("dx.nativelowprec") ||
                               (isNarrow && options.shaderModel.value_or(interface.shaderModel) >= dxil::Version{6, 2});
  shader.minimumPrecisionIntegers = false;
  interface.resourcesMayAlias = isSet("dx.resmayalias");
  interface.allResourcesBound = isSet("dx.allresourcesbound");
  NamedMDNode *version = module.getNamedMetadata("dx.valver");
  if (!version || version->getNumOperands() != 1 || version->getOperand(0)->getNumOperands() != 2)
    return;
  auto part = [&](unsigned position) {
    auto *number = mdconst::dyn_extract_or_null<ConstantInt>(version->getOperand(0)->getOperand(position));
    return number ? unsigned(number->getLimitedValue(100)) : 0;
  };
  // Clang writes 1.8 whatever the shader model.
  if (part(0) == 1)
    interface.validator = {1, std::max(part(1), options.shaderModel.value_or(interface.shaderModel).minor)};
}

void chooseEntry(Compilation &compilation, const ReadOptions &options) {
  dxil::Interface &interface = compilation.interface;
  std::vector<dxil::EntryPoint> &entries = interface.entryPoints;
  if (compilation.isLibrary())
    return;
  if (!options.entryPoint.empty())
    erase_if(entries, [&](const dxil::EntryPoint &entry) {
      return entry.name != options.entryPoint && entry.function != options.entryPoint;
    });
  else if (entries.size() > 1)
    erase_if(entries, [&](const dxil::EntryPoint &entry) { return entry.stage != interface.stage; });
  if (entries.size() != 1)
    return compilation.refuse(
        !options.entryPoint.empty() ? "there is no entry point '" + options.entryPoint + "'"
        : entries.empty() ? "there is no entry point: give a function the attribute \"hlsl.shader\", or name it with -E"
                          : "there are several entry points: choose one with -E");
  if (entries[0].stage != interface.stage)
    compilation.refuse("the entry point '" + entries[0].name + "' is not of the target's stage");
}

/// DXC's text has typed pointers, which LLVM reads as opaque ones. For an unused one, any struct of its size will do.
bool inferPointeeType(Argument &parameter, const dxil::EntryPoint &entry) {
  LLVMContext &context = parameter.getContext();
  unsigned words = (parameter.getArgNo() == 0 ? entry.payloadSize : entry.attributeSize) / 4;
  if (words && parameter.use_empty() && parameter.getType()->isPointerTy() && !parameter.getPointeeInMemoryValueType())
    parameter.addAttr(Attribute::getWithByRefType(
        context, StructType::create("struct.Unused", ArrayType::get(Type::getInt32Ty(context), words))));
  for (User *user : parameter.users())
    if (auto *element = dyn_cast<GetElementPtrInst>(user);
        element && element->getSourceElementType()->isStructTy() && !parameter.getPointeeInMemoryValueType())
      parameter.addAttr(Attribute::getWithByRefType(context, element->getSourceElementType()));
  return parameter.getType()->isPointerTy() && isa_and_present<StructType>(parameter.getPointeeInMemoryValueType());
}

void checkTarget(Compilation &compilation) {
  const dxil::Interface &interface = compilation.interface;
  const bool isOffline = compilation.isLibrary() && interface.shaderModel == dxil::OfflineModel;
  if (!isOffline && (interface.shaderModel < dxil::Version{6, 0} || interface.shaderModel > NewestModel))
    compilation.refuse("the shader model must be from 6.0 to 6." + Twine(NewestModel.minor));
  if (interface.native16BitTypes && !compilation.targetsAtLeast(2))
    compilation.refuse("16-bit types need shader model 6.2");
  if (compilation.layout().isBigEndian())
    compilation.refuse("a big-endian data layout is not supported");
  for (const dxil::EntryPoint &entry : interface.entryPoints) {
    for (StringRef name : {entry.function, entry.tessellation.patchConstantFunction}) {
      Function *function = compilation.module.getFunction(name);
      bool takesRayData = entry.stage > Stage::RayGeneration && entry.stage <= Stage::Callable;
      if (function ? function->isDeclaration() : !name.empty() || entry.function.empty())
        compilation.refuse("the entry point '" + entry.name + "' has no body");
      else if (function && (!function->getReturnType()->isVoidTy() || (!takesRayData && !function->arg_empty())))
        compilation.refuse(*function, "an entry point must return void and take no parameters");
      else if (function &&
               !all_of(function->args(), [&](Argument &parameter) { return inferPointeeType(parameter, entry); }))
        compilation.refuse(*function, "each parameter of the entry point must be a pointer with 'byref(<struct>)'");
    }
  }
}

} // namespace

Expected<ir::Shader> readShader(MemoryBufferRef input, const ReadOptions &options, LLVMContext &context) {
  ir::Shader shader = {.needsLegalization = true};
  bool isContainer = dxil::isContainer(arrayRefFromStringRef(input.getBuffer()));
  if (Error error = isContainer ? readContainer(input, context, shader)
                    : isBitcodeFile(input)
                        ? parseUncheckedBitcode(input, context).moveInto(shader.module)
                        : parseModule(input, context, options.trackLocations).moveInto(shader.module))
    return error;
  if (!options.triple.empty())
    shader.module->setTargetTriple(Triple(Triple::normalize(options.triple)));
  bool isDxil = shader.module->getNamedMetadata("dx.entryPoints");
  Options defaults;
  if (!isDxil) {
    readTriple(*shader.module, shader.interface);
    readModuleFlags(shader, options);
  } else if (!isContainer) {
    Compilation reading(shader, defaults);
    if (Error error = readDxilMetadata(reading).moveInto(shader.interface))
      return error;
  }
  dxil::Interface &interface = shader.interface;
  interface.stage = options.stage.value_or(interface.stage);
  interface.shaderModel = options.shaderModel.value_or(interface.shaderModel);
  interface.validator = options.validator.value_or(interface.validator);

  Compilation compilation(shader, defaults);
  if (!isDxil) {
    readEntryAttributes(compilation, options);
    readRootSignatures(compilation);
  }
  // A ray tracing shader exists only in a library.
  if ((interface.stage >= Stage::RayGeneration && interface.stage <= Stage::Callable) ||
      (options.allowNoEntry && interface.entryPoints.empty()))
    interface.stage = Stage::Library;
  chooseEntry(compilation, options);
  checkTarget(compilation);
  checkOperations(compilation);
  if (compilation.failed())
    return compilation.takeError();
  return shader;
}

Expected<ir::Shader> readLinked(dxil::Program program, LLVMContext &context) {
  ir::Shader shader = {.interface = std::move(program.interface), .needsLegalization = true};
  const std::vector<uint8_t> bitcode = dxil::writeBitcode(program.module);
  if (Error error = parseModule({toStringRef(bitcode), "linked"}, context).moveInto(shader.module))
    return error;
  restorePointeeTypes(program.module, *shader.module);
  restoreLines(*shader.module);
  const Options defaults;
  Compilation compilation(shader, defaults);
  checkTarget(compilation);
  checkOperations(compilation);
  if (compilation.failed())
    return compilation.takeError();
  return shader;
}

} // namespace dxkiln::passes
