// Describes a program: its entry points and their signatures, and a library's functions and subobjects.

#include "reflect/reflect.h"

#include "dxil/analysis/layout.h"
#include "dxil/analysis/shader_flags.h"
#include "dxil/analysis/usage.h"
#include "dxil/container/container.h"
#include "dxil/metadata/metadata.h"
#include "dxil/names.h"
#include "reflect/json_writer.h"
#include "support/error.h"

namespace dxkiln::reflect {
namespace {

using namespace dxil;

std::string versionText(Version version) { return std::to_string(version.major) + "." + std::to_string(version.minor); }

std::string maskText(unsigned mask) {
  std::string letters;
  for (unsigned column = 0; column < 4; ++column)
    if (mask >> column & 1)
      letters += "xyzw"[column];
  return letters;
}

void writeFeatures(JsonWriter &json, uint64_t features) {
  json.texts("features", llvm::map_range(describeFeatures(features), [](FeatureText text) { return text.name; }));
}

void writeSignature(JsonWriter &json, llvm::StringRef key, const Signature &signature) {
  if (signature.empty())
    return;
  json.objects(key, signature, [&](const SignatureElement &element) {
    json.text("semantic", element.name);
    json.numbers("indices", element.indices);
    json.flag("systemValue", element.kind != SemanticKind::Arbitrary);
    json.attribute("component", nameOf(element.component));
    json.attribute("componentCount", element.columns);
    if (element.interpolation != Interpolation::Undefined)
      json.attribute("interpolation", nameOf(element.interpolation));
    if (element.stream)
      json.attribute("stream", element.stream);
    unsigned firstColumn = std::max(element.startColumn, 0);
    json.numberOrNull("register", element.startRow);
    json.attribute("mask", maskText(((1U << element.columns) - 1) << firstColumn));
    json.attribute("usedMask", maskText(element.usageMask << firstColumn));
  });
}

void writeGeometry(JsonWriter &json, const GeometryProperties &geometry) {
  json.attribute("inputPrimitive", nameOf(geometry.input));
  json.attribute("outputTopology", nameOf(geometry.topology));
  json.attribute("maxVertices", geometry.maxVertexCount);
  json.attribute("streamMask", geometry.streamMask);
  json.attribute("instances", geometry.instanceCount);
}

void writeTessellation(JsonWriter &json, const TessellationProperties &patch, Stage stage) {
  json.attribute("domain", nameOf(patch.domain));
  json.attribute("inputControlPoints", patch.inputControlPoints);
  if (stage == Stage::Domain)
    return;
  json.attribute("outputControlPoints", patch.outputControlPoints);
  json.attribute("partitioning", nameOf(patch.partitioning));
  json.attribute("outputTopology", nameOf(patch.output));
  json.real("maxTessellationFactor", patch.maxFactor);
  json.text("patchConstantFunction", metadata::unmangledName(patch.patchConstantFunction));
}

void writeNodeId(JsonWriter &json, llvm::StringRef key, const NodeId &id) {
  if (!id.name.empty())
    json.attributeObject(key, [&] {
      json.text("name", id.name);
      json.attribute("index", id.index);
    });
}

void writePort(JsonWriter &json, const NodePort &port) {
  writeNodeId(json, "target", port.target);
  json.attribute("recordSize", port.recordSize);
  json.attribute("recordAlignment", port.recordAlignment);
  json.attribute("maxRecords", port.maxRecords);
  if (port.maxRecordsSharedWith)
    json.attribute("maxRecordsSharedWith", *port.maxRecordsSharedWith);
  if (port.flags & NodePort::NodeArray)
    json.numberOrNull("arraySize", port.arraySize);
  if (port.gridComponentCount)
    json.attributeObject("dispatchGrid", [&] {
      json.attribute("offset", port.gridOffset);
      json.attribute("component", nameOf(port.gridComponent));
      json.attribute("componentCount", port.gridComponentCount);
    });
  json.flag("writable", port.flags & NodePort::ReadWrite);
  json.flag("globallyCoherent", port.flags & NodePort::GloballyCoherent);
  json.flag("tracksInputSharing", port.flags & NodePort::TrackInputSharing);
  json.flag("allowsSparseNodes", port.allowSparseNodes);
}

void writeNode(JsonWriter &json, const NodeProperties &node) {
  json.attribute("launch", nameOf(node.launch));
  writeNodeId(json, "id", node.id);
  writeNodeId(json, "sharesInputOf", node.sharesInputOf);
  json.flag("programEntry", node.isProgramEntry);
  if (node.localRootArgumentsTableIndex)
    json.attribute("localRootArgumentsTableIndex", *node.localRootArgumentsTableIndex);
  if (node.dispatchGrid[0])
    json.numbers("dispatchGrid", node.dispatchGrid);
  if (node.maxDispatchGrid[0])
    json.numbers("maxDispatchGrid", node.maxDispatchGrid);
  json.attribute("maxRecursionDepth", node.maxRecursionDepth);
  json.objects("inputs", node.inputs, [&](const NodePort &port) { writePort(json, port); });
  json.objects("outputs", node.outputs, [&](const NodePort &port) { writePort(json, port); });
}

void writeStageProperties(JsonWriter &json, const EntryPoint &entry) {
  if (entry.threads[0])
    json.numbers("threads", entry.threads);
  if (auto [least, most, preferred] = entry.waveSize; least)
    json.numbers("waveSize", {least, most ? most : least, preferred});
  json.flag("earlyDepthStencil", entry.earlyDepthStencil);
  json.flag("waveOpsIncludeHelperLanes", entry.waveOpsIncludeHelperLanes);
  if (entry.payloadSize)
    json.attribute("payloadSize", entry.payloadSize);
  if (entry.attributeSize)
    json.attribute("attributeSize", entry.attributeSize);
  switch (entry.stage) {
  case Stage::Geometry: return writeGeometry(json, entry.geometry);
  case Stage::Hull:
  case Stage::Domain: return writeTessellation(json, entry.tessellation, entry.stage);
  case Stage::Node: return json.attributeObject("node", [&] { writeNode(json, entry.node); });
  case Stage::Mesh:
    json.attribute("outputTopology", nameOf(entry.mesh.topology));
    json.attribute("maxVertices", entry.mesh.maxVertices);
    return json.attribute("maxPrimitives", entry.mesh.maxPrimitives);
  default: return;
  }
}

llvm::Error writeEntryPoint(JsonWriter &json, const EntryPoint &entry) {
  json.text("name", entry.name);
  json.attribute("stage", nameOf(entry.stage));
  writeStageProperties(json, entry);
  writeSignature(json, "inputs", entry.inputs);
  writeSignature(json, "outputs", entry.outputs);
  writeSignature(json, entry.stage == Stage::Mesh ? "primitiveOutputs" : "patchConstants", entry.patchConstants);
  return writeRootSignature(json, entry.rootSignature);
}

void writeFunction(JsonWriter &json, const Module &module, const Function &function, const Requirements &requirements,
                   const llvm::StringMap<unsigned> &resourceBySymbol) {
  json.text("name", metadata::unmangledName(function.name));
  json.text("symbol", function.name);
  json.attribute("minimumShaderModel", versionText({6, requirements.minorModel}));
  json.attributeArray("stages", [&] {
    for (unsigned stage = 0; stage <= unsigned(Stage::Node); ++stage)
      if (Stage(stage) != Stage::Library && (requirements.stages & stageBit(Stage(stage))))
        json.value(nameOf(Stage(stage)));
  });
  writeFeatures(json, requirements.features);
  std::vector<unsigned> resources;
  std::vector<llvm::StringRef> imports;
  for (Value symbol : symbolsUsedBy(module, function)) {
    if (auto found = resourceBySymbol.find(module.name(symbol)); found != resourceBySymbol.end())
      resources.push_back(found->second);
    else if (const auto *callee = module.find<Function>(symbol); callee && isImported(*callee))
      imports.push_back(callee->name);
  }
  llvm::sort(resources);
  json.numbers("resources", resources);
  json.texts("imports", imports);
}

void writeFunctions(JsonWriter &json, const Program &program) {
  const Module &module = program.module;
  std::vector<Requirements> requirements = findRequirements(module, program.interface).functions;
  llvm::StringMap<unsigned> resourceBySymbol;
  for (auto [position, resource] : llvm::enumerate(program.interface.resources))
    resourceBySymbol[resource.symbolName()] = position;
  json.attributeArray("functions", [&] {
    for (FunctionId id : module.all<Function>())
      if (!module[id].isDeclaration())
        json.object([&] { writeFunction(json, module, module[id], requirements[id.index], resourceBySymbol); });
  });
}

llvm::Error writeSubobject(JsonWriter &json, const Subobject &subobject) {
  json.text("name", subobject.name);
  json.attribute("kind", nameOf(subobject.kind));
  auto [first, second] = subobject.values;
  llvm::ArrayRef<std::string> names = subobject.names;
  switch (subobject.kind) {
  case SubobjectKind::StateObjectConfig: json.attribute("flags", first); break;
  case SubobjectKind::RaytracingPipelineConfig1: json.attribute("flags", second); [[fallthrough]];
  case SubobjectKind::RaytracingPipelineConfig: json.attribute("maxRecursionDepth", first); break;
  case SubobjectKind::RaytracingShaderConfig:
    json.attribute("maxPayloadSize", first);
    json.attribute("maxAttributeSize", second);
    break;
  case SubobjectKind::SubobjectToExportsAssociation:
    json.text("subobject", names.empty() ? "" : names.front());
    json.texts("exports", names.drop_front(!names.empty()));
    break;
  case SubobjectKind::HitGroup:
    json.attribute("geometry", first ? "procedural" : "triangles");
    for (auto [key, name] : llvm::zip(std::array{"anyHit", "closestHit", "intersection"}, names))
      if (!name.empty())
        json.text(key, name);
    break;
  default: break;
  }
  return writeRootSignature(json, subobject.rootSignature);
}

llvm::Error writeProgram(JsonWriter &json, const Program &program) {
  const Interface &interface = program.interface;
  json.attribute("stage", nameOf(interface.stage));
  json.attribute("shaderModel", versionText(interface.shaderModel));
  json.attribute("validator", versionText(interface.validator));
  json.attribute("native16BitTypes", interface.native16BitTypes);
  writeFeatures(json, featuresOf(interface.flags));
  if (uint64_t size = groupSharedSize(program.module))
    json.attribute("groupSharedSize", size);

  llvm::Error errors = llvm::Error::success();
  auto note = [&](llvm::Error error) { errors = llvm::joinErrors(std::move(errors), std::move(error)); };
  json.objects("entryPoints", interface.entryPoints,
               [&](const EntryPoint &entry) { note(writeEntryPoint(json, entry)); });
  writeResources(json, interface);
  if (interface.isLibrary()) {
    writeFunctions(json, program);
    json.objects("subobjects", interface.subobjects, [&](const Subobject &item) { note(writeSubobject(json, item)); });
  }
  return errors;
}

llvm::Expected<std::string> document(llvm::function_ref<llvm::Error(JsonWriter &)> writeKeys) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out.SetBuffered();
  JsonWriter json(out);
  json.objectBegin();
  json.attribute("schema", SchemaVersion);
  llvm::Error error = writeKeys(json);
  json.objectEnd();
  if (error)
    return error;
  if (json.isFull())
    return inputError("the description would be longer than " + llvm::Twine(JsonWriter::MaxMebibytes) + " MiB");
  out << '\n';
  out.flush();
  return text;
}

} // namespace

llvm::Expected<std::string> describe(const Program &program) {
  return document([&](JsonWriter &json) { return writeProgram(json, program); });
}

llvm::Expected<std::string> describeContainer(llvm::ArrayRef<uint8_t> bytes) {
  llvm::Expected<Container> container = readContainer(bytes);
  if (!container)
    return container.takeError();
  if (const Part *signature = container->find("RTS0"); signature && !container->find("DXIL"))
    return document([&](JsonWriter &json) { return writeRootSignature(json, signature->data); });
  llvm::Expected<Program> program = readProgram(bytes, /*needsCode=*/false);
  return program ? describe(*program) : program.takeError();
}

} // namespace dxkiln::reflect
