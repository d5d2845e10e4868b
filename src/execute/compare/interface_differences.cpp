// Lists the facts of an interface as lines of text, and compares the lists.
#include "execute/compare/interface_differences.h"

#include "execute/machine/resources.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <set>

namespace dxkiln::execute {

using llvm::formatv;

namespace {

using Facts = std::set<std::string>;

void addSignature(Facts &facts, const std::string &owner, const dxil::Signature &signature) {
  for (const dxil::SignatureElement &element : signature)
    facts.insert(formatv("{0} {1}{2:$[,]}: {3} columns of type {4}, interpolation {5}, stream {6}, register {7}.{8}",
                         owner, llvm::StringRef(element.name).upper(), llvm::iterator_range(element.indices),
                         element.columns, unsigned(element.component), unsigned(element.interpolation), element.stream,
                         element.startRow, element.startColumn));
}

void addEntry(Facts &facts, const dxil::EntryPoint &entry, const std::string &name) {
  auto add = [&](llvm::StringRef what, std::initializer_list<unsigned> numbers) {
    facts.insert(formatv("{0}: {1} {2}", name, what, llvm::iterator_range(numbers)));
  };
  const dxil::GeometryProperties &geometry = entry.geometry;
  const dxil::TessellationProperties &patch = entry.tessellation;
  add("stage", {unsigned(entry.stage)});
  add("threads", {entry.threads[0], entry.threads[1], entry.threads[2]});
  add("wave size", {entry.waveSize[0], entry.waveSize[1], entry.waveSize[2]});
  add("early depth test", {entry.earlyDepthStencil});
  add("payload and attribute sizes", {entry.payloadSize, entry.attributeSize});
  add("geometry", {unsigned(geometry.input), unsigned(geometry.topology), geometry.maxVertexCount, geometry.streamMask,
                   geometry.instanceCount});
  add("tessellation", {unsigned(patch.domain), unsigned(patch.partitioning), unsigned(patch.output),
                       patch.inputControlPoints, patch.outputControlPoints});
  add("mesh", {unsigned(entry.mesh.topology), entry.mesh.maxVertices, entry.mesh.maxPrimitives});
  if (!entry.rootSignature.empty())
    facts.insert(formatv("{0}: a root signature of {1} bytes with the hash {2:x}", name, entry.rootSignature.size(),
                         llvm::xxh3_64bits(entry.rootSignature)));
  addSignature(facts, name + ": input", entry.inputs);
  addSignature(facts, name + ": output", entry.outputs);
  addSignature(facts, name + ": patch or primitive value", entry.patchConstants);
}

Facts factsOf(const dxil::Interface &interface) {
  Facts facts = {formatv("shader model {0}.{1}", interface.shaderModel.major, interface.shaderModel.minor)};
  for (const dxil::EntryPoint &entry : interface.entryPoints)
    addEntry(facts, entry, interface.stage == dxil::Stage::Library ? entry.name : "the shader");
  for (const dxil::Resource &resource : interface.resources) {
    const dxil::ResourceProperties &properties = resource.properties;
    const Location location = {properties.resourceClass, false, resource.space.value_or(0),
                               resource.firstRegister.value_or(0), resource.firstRegister ? nullptr : &resource};
    facts.insert(formatv("resource {0}: count {1}, kind {2}, component type {3}, size {4}", location.describe(),
                         int(resource.count), unsigned(properties.kind), unsigned(properties.component),
                         properties.size));
  }
  return facts;
}

} // namespace

std::vector<std::string> interfaceDifferences(const dxil::Interface &first, const dxil::Interface &second) {
  const std::array<Facts, 2> facts = {factsOf(first), factsOf(second)};
  std::vector<std::string> lines;
  for (const unsigned side : {0, 1})
    for (const std::string &fact : facts[side])
      if (!facts[1 - side].contains(fact))
        lines.push_back((side == 0 ? "only in the first: " : "only in the second: ") + fact);
  return lines;
}

} // namespace dxkiln::execute
