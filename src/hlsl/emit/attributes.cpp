// The attributes of entry points, root signatures among them.
#include "hlsl/ast/attributes.h"

#include "hlsl/check/checker.h"
#include "hlsl/emit/emitter.h"
#include "hlsl/root_signature/root_signature.h"

namespace dxkiln::hlsl {

using dxil::Stage;

class Emitter::AttributeReader {
public:
  AttributeReader(Emitter &emitter, const Function &function) : emitter_(emitter), function_(function) {}

  const Attribute *find(llvm::StringRef name, bool isRequired = false) {
    const Attribute *attribute = findAttribute(function_.annotations.attributes, name);
    if (!attribute && isRequired)
      emitter_.error(function_.location, "an entry point of this stage needs the attribute '" + name + "'");
    return attribute;
  }

  /// The arguments that are given replace the first of `values`.
  void integers(const Attribute *attribute, llvm::MutableArrayRef<unsigned> values, unsigned low, unsigned high) {
    if (!attribute)
      return;
    for (auto [argument, value] : llvm::zip(attribute->arguments, values)) {
      if (argument->integer < low || argument->integer > high)
        emitter_.error(attribute->location, quote(attribute->name) + " takes integers from " + llvm::Twine(low) +
                                                " to " + llvm::Twine(high));
      else
        value = argument->integer;
    }
  }

  /// The enumerator that a required attribute names.
  template <typename Enum> Enum choice(llvm::StringRef name) {
    const Attribute *attribute = find(name, true);
    return Enum(attribute ? choiceOf(*attribute) : 0);
  }

  void readThreads(dxil::EntryPoint &entry) {
    const Attribute *attribute = find("numthreads", entry.stage != Stage::Node);
    if (!attribute)
      return;
    for (auto [argument, size] : llvm::zip(attribute->arguments, entry.threads))
      size = std::clamp<int64_t>(argument->integer, 0, 2048);
    uint64_t count = uint64_t(entry.threads[0]) * entry.threads[1] * entry.threads[2];
    uint64_t limit = entry.stage == Stage::Compute || entry.stage == Stage::Node ? 1024 : 128;
    if (count == 0 || count > limit || (limit == 1024 && entry.threads[2] > 64)) {
      emitter_.error(function_.location, "a group of this stage has 1 to " + llvm::Twine(limit) + " threads" +
                                             (limit == 1024 ? ", and is at most 64 deep" : ""));
      emitter_.diagnostics_.note(attribute->location, "its size is given here");
    }
  }

  void readWaveSize(dxil::EntryPoint &entry) {
    const Attribute *attribute = find("WaveSize");
    if (!attribute)
      return;
    auto &[least, most, preferred] = entry.waveSize;
    integers(attribute, entry.waveSize, 4, 128);
    if (emitter_.options_.shaderModel < dxil::Version{6, most ? 8U : 6U})
      emitter_.error(attribute->location, "this 'WaveSize' needs shader model " + llvm::Twine(most ? "6.8" : "6.6"));
    else if (llvm::any_of(entry.waveSize, [](unsigned size) { return size & (size - 1); }))
      emitter_.error(attribute->location, "a wave's size is a power of two");
    else if ((most && most < least) || (preferred && (preferred < least || preferred > most)))
      emitter_.error(attribute->location,
                     "'WaveSize' takes the least size, the most, and a preferred one between them");
    if (most == least)
      most = preferred = 0;
  }

  void readHull(dxil::TessellationProperties &tessellation) {
    tessellation.partitioning = choice<dxil::TessellatorPartitioning>("partitioning");
    tessellation.output = choice<dxil::TessellatorOutput>("outputtopology");
    if (const Attribute *topology = find("outputtopology"); topology && textOf(*topology) == "triangle")
      emitter_.error(topology->location, "a hull shader's triangles are triangle_cw or triangle_ccw");
    integers(find("outputcontrolpoints", true), tessellation.outputControlPoints, 0, 32);
    if (const Attribute *name = find("patchconstantfunc", true))
      tessellation.patchConstantFunction = textOf(*name);
    if (const Attribute *factor = find("maxtessfactor")) {
      const Expr &argument = *factor->arguments[0];
      Value *value = emitter_.builder_.cast(emitter_.scalar(argument), argument.type->scalar, Scalar::Float);
      if (auto *constant = llvm::dyn_cast<llvm::ConstantFP>(value))
        tessellation.maxFactor = constant->getValueAPF().convertToFloat();
    }
  }

  void readMesh(dxil::MeshProperties &mesh) {
    if (const Attribute *topology = find("outputtopology", true))
      mesh.topology = textOf(*topology) == "line"       ? dxil::MeshTopology::Line
                      : textOf(*topology) == "triangle" ? dxil::MeshTopology::Triangle
                                                        : dxil::MeshTopology::Undefined;
  }

private:
  Emitter &emitter_;
  const Function &function_;
};

std::vector<uint8_t> Emitter::compileRootSignature(llvm::StringRef text, Location location, bool isLocal) {
  CompiledRootSignature compiled = hlsl::compileRootSignature(text, options_.rootSignatureVersion, isLocal);
  if (compiled.error)
    error(location, "in the root signature: " + compiled.error->message);
  return std::move(compiled.bytes);
}

void Emitter::readAttributes(const Function &function) {
  builder_.SetInsertPoint(scratch_);
  AttributeReader reader(*this, function);
  dxil::EntryPoint &entry = *entry_;
  Stage stage = entry.stage;
  checkStageAttributes(function, stage, diagnostics_);
  if (stage == Stage::Compute || stage >= Stage::Mesh)
    reader.readThreads(entry);
  reader.readWaveSize(entry);
  if (stage == Stage::Hull || stage == Stage::Domain)
    entry.tessellation.domain = reader.choice<dxil::TessellatorDomain>("domain");
  if (stage == Stage::Hull)
    reader.readHull(entry.tessellation);
  if (stage == Stage::Mesh)
    reader.readMesh(entry.mesh);
  if (stage == Stage::Geometry) {
    reader.integers(reader.find("maxvertexcount", true), entry.geometry.maxVertexCount, 0, 1024);
    reader.integers(reader.find("instance"), entry.geometry.instanceCount, 1, 32);
  }
  entry.earlyDepthStencil = reader.find("earlydepthstencil");
  entry.waveOpsIncludeHelperLanes =
      reader.find("WaveOpsIncludeHelperLanes") && stage == Stage::Pixel && options_.shaderModel >= dxil::Version{6, 7};

  llvm::ArrayRef<Token> defined = source_.rootSignatureTokens();
  if (!defined.empty() && options_.stage != Stage::Library)
    entry.rootSignature = compileRootSignature(joinStringLiterals(defined), defined[0].location);
  else if (const Attribute *text = reader.find("RootSignature"))
    entry.rootSignature = compileRootSignature(textOf(*text), text->arguments[0]->location);
}

} // namespace dxkiln::hlsl
