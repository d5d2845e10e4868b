// The last steps of a compile, and the first of reading its result.

#include "dxil/program.h"

#include "dxil/analysis/dependencies.h"
#include "dxil/analysis/layout.h"
#include "dxil/analysis/packing.h"
#include "dxil/analysis/shader_flags.h"
#include "dxil/analysis/usage.h"
#include "dxil/bitcode/bitcode.h"
#include "dxil/container/container.h"
#include "dxil/metadata/metadata.h"
#include "dxil/metadata/tags.h"
#include "dxil/names.h"
#include "dxil/parts/byte_writer.h"
#include "dxil/parts/parts.h"
#include "support/error.h"

#include <llvm/Support/MD5.h>

namespace dxkiln::dxil {
namespace {

llvm::Error checkFunctions(const Module &module, const EntryPoint &entry) {
  auto isDefined = [&](llvm::StringRef name) {
    FunctionId function = module.findFunction(name);
    return function && !module[function].isDeclaration();
  };
  if (!isDefined(entry.function))
    return inputError("entry point '" + entry.name + "' has no body");
  if (entry.stage == Stage::Hull && !isDefined(entry.tessellation.patchConstantFunction))
    return inputError("hull shader '" + entry.name + "' has no patch constant function");
  return llvm::Error::success();
}

void setEntryAttributes(Module &module, const EntryPoint &entry, DenormalMode denormals) {
  Function &function = module[module.findFunction(entry.function)];
  llvm::SmallVector<Attribute> attributes(module.attributes(function.attributes));
  auto add = [&](llvm::StringRef key, llvm::StringRef text) {
    if (llvm::none_of(attributes, [&](const Attribute &attribute) { return attribute.key == key; }))
      attributes.push_back({.key = key, .text = text});
  };
  if (denormals != DenormalMode::Any)
    add(metadata::DenormalAttribute, nameOf(denormals));
  if (entry.waveOpsIncludeHelperLanes)
    add(metadata::HelperLanesAttribute, "");
  function.attributes = module.attributeList(attributes);
}

/// The size of the payload that the code passes on or receives.
unsigned meshPayloadSize(const Module &module, const EntryPoint &entry) {
  for (FunctionId function : reachableFunctions(module, entry))
    for (const Instruction &call : module.instructions(module[function].instructions))
      if (call.opcode == Opcode::DispatchMesh || call.opcode == Opcode::GetMeshPayload)
        if (TypeId payload = module[module.overloadOf(call)].element)
          return Layout(module).sizeOf(payload);
  return 0;
}

llvm::Error finalizeEntry(Module &module, const Interface &interface, EntryPoint &entry, Packing packing) {
  if (llvm::Error error = checkFunctions(module, entry))
    return error;
  if (llvm::Error error = packSignatures(entry, interface, packing))
    return error;
  setEntryAttributes(module, entry, interface.denormals);
  markUsedElements(module, entry);
  if (!entry.payloadSize && (entry.stage == Stage::Amplification || entry.stage == Stage::Mesh))
    entry.payloadSize = meshPayloadSize(module, entry);
  return llvm::Error::success();
}

Bytes programPart(const Interface &interface, llvm::ArrayRef<uint8_t> bitcode) {
  return writeProgramPart({interface.stage, interface.shaderModel, dxilVersionOf(interface.shaderModel), bitcode});
}

/// Tools find a shader's debug information, and caches its identity, by this.
Bytes hashPart(llvm::ArrayRef<uint8_t> bitcode) {
  ByteWriter out;
  out.u32(0);
  out.append(llvm::MD5::hash(bitcode));
  return std::move(out.bytes);
}

/// Takes from `reflected` what the DXIL part lacks, where the two agree on the resource.
void addReflection(Interface &interface, Interface reflected) {
  if (reflected.resources.size() != interface.resources.size())
    return;
  for (auto [resource, full] : llvm::zip(interface.resources, reflected.resources)) {
    if (full.properties.kind != resource.properties.kind || full.firstRegister != resource.firstRegister)
      continue;
    resource.name = std::move(full.name);
    resource.typeName = std::move(full.typeName);
    resource.contents = std::move(full.contents);
    resource.usedMembers = std::move(full.usedMembers);
    if (resource.properties.kind == ResourceKind::TBuffer)
      resource.properties.size = full.properties.size;
  }
}

llvm::Error readOtherParts(const Container &container, Interface &interface) {
  if (container.find("STAT")) {
    llvm::Expected<Module> module = readModule(container, "STAT");
    llvm::Expected<Interface> reflected = module ? readInterface(*module) : module.takeError();
    if (!reflected)
      return reflected.takeError();
    addReflection(interface, std::move(*reflected));
  }
  if (const Part *part = container.find("RTS0"); part && !interface.isLibrary())
    interface.entryPoints[0].rootSignature = part->data;
  if (const Part *part = container.find("RDAT"); part && interface.subobjects.empty())
    return readSubobjects(part->data).moveInto(interface.subobjects);
  return llvm::Error::success();
}

} // namespace

Bytes compilerVersionPart(Version validator) {
  ByteWriter names;
  names.string("");
  names.string("dxkiln");
  ByteWriter out;
  out.u16(validator.major, validator.minor);
  out.u32(/*flags=*/0, /*commit count=*/0, names.size());
  out.append(names.bytes);
  out.align();
  return std::move(out.bytes);
}

llvm::Error finalize(Program &program, const FinalizeOptions &options) {
  auto &[module, interface, debugModule] = program;
  if (!interface.isLibrary() && interface.entryPoints.size() != 1)
    return internalError("a shader must have one entry point");
  for (EntryPoint &entry : interface.entryPoints)
    if (llvm::Error error =
            finalizeEntry(module, interface, entry, options.packOptimized ? Packing::Optimized : Packing::PrefixStable))
      return error;

  ModuleRequirements requirements = findRequirements(module, interface);
  interface.flags = requirements.flags;
  for (auto [position, resource] : llvm::enumerate(interface.resources))
    resource.hasAtomic64Use = requirements.hasAtomic64Use[position];
  markUsedMembers(module, interface);
  if (!interface.isLibrary() && interface.stage != Stage::Compute) {
    EntryPoint &entry = interface.entryPoints[0];
    entry.dependencies = findDependencies(module, entry, featuresOf(interface.flags) & feature::ViewID);
  }
  metadata::writeInterface(module, interface, options.keepReflection);
  if (debugModule) {
    for (const EntryPoint &entry : interface.entryPoints)
      setEntryAttributes(*debugModule, entry, interface.denormals);
    metadata::writeInterface(*debugModule, interface, /*reflection=*/true);
  }
  return llvm::Error::success();
}

std::vector<uint8_t> writeContainer(const Program &program, const ContainerOptions &options) {
  const auto &[module, interface, debugModule] = program;
  std::vector<std::pair<llvm::StringRef, Bytes>> parts;
  parts.emplace_back("SFI0", featurePart(interface));
  if (interface.isLibrary()) {
    if (interface.validatorAtLeast(8))
      parts.emplace_back("VERS", compilerVersionPart(interface.validator));
    parts.emplace_back("RDAT", runtimeDataPart(module, interface));
  } else {
    const EntryPoint &entry = interface.entryPoints.front();
    parts.emplace_back("ISG1", signaturePart(interface, SignatureKind::Input));
    parts.emplace_back("OSG1", signaturePart(interface, SignatureKind::Output));
    if (!entry.patchConstants.empty())
      parts.emplace_back("PSG1", signaturePart(interface, SignatureKind::PatchConstant));
    parts.emplace_back("PSV0", pipelineStatePart(module, interface));
    if (!entry.rootSignature.empty() && !options.stripRootSignature)
      parts.emplace_back("RTS0", entry.rootSignature);
  }
  if (!options.stripReflection)
    parts.emplace_back("STAT", programPart(interface, writeBitcode(metadata::reflectionModule(module, interface))));
  Bytes bitcode = writeBitcode(module, {.localNames = false});
  if (interface.validatorAtLeast(5))
    parts.emplace_back("HASH", hashPart(bitcode));
  parts.emplace_back("DXIL", programPart(interface, bitcode));
  if (!options.privateData.empty())
    parts.emplace_back("PRIV", options.privateData);

  llvm::SmallVector<Part, 12> views;
  for (const auto &[name, data] : parts)
    views.push_back({name, data});
  Bytes container = writeContainer(views);
  if (options.sign)
    signContainer(container);
  return container;
}

llvm::Expected<Program> readProgram(llvm::ArrayRef<uint8_t> bytes, bool needsCode) {
  Container container;
  Program program;
  if (llvm::Error error = readContainer(bytes).moveInto(container))
    return error;
  if (llvm::Error error = readModule(container, "DXIL", needsCode).moveInto(program.module))
    return error;
  if (llvm::Error error = readInterface(program.module).moveInto(program.interface))
    return error;
  if (llvm::Error error = readOtherParts(container, program.interface))
    return error;
  return program;
}

} // namespace dxkiln::dxil
