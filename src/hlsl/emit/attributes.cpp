// The attributes of entry points, root signatures among them.
#include "dxil/names.h"
#include "hlsl/emit/emitter.h"
#include "hlsl/root_signature/root_signature.h"

namespace dxkiln::hlsl {

using dxil::Stage;

class Emitter::AttributeReader {
public:
  AttributeReader(Emitter &emitter, const Function &function) : emitter_(emitter), function_(function) {}

  /// Null if it is absent, which is an error where it is required, or if it has a wrong number of arguments.
  const Attribute *find(llvm::StringRef name, bool isRequired, size_t least = 1, size_t most = 1) {
    const Attribute *attribute = findAttribute(function_.annotations.attributes, name);
    if (!attribute && isRequired)
      emitter_.error(function_.location, "an entry point of this stage needs the attribute '" + name + "'");
    if (!attribute || (attribute->arguments.size() >= least && attribute->arguments.size() <= most))
      return attribute;
    emitter_.error(attribute->location, "'" + name + "' has the wrong number of arguments");
    return nullptr;
  }

  void forbid(llvm::StringRef name) {
    if (const Attribute *attribute = findAttribute(function_.annotations.attributes, name))
      emitter_.error(attribute->location, "'" + name + "' does not apply to this stage");
  }

  double real(const Expr &argument) {
    llvm::Value *value = argument.isConstant && argument.type->isScalar()
                             ? emitter_.builder_.cast(emitter_.scalar(argument), argument.type->scalar, Scalar::Double)
                             : nullptr;
    if (auto *constant = llvm::dyn_cast_or_null<llvm::ConstantFP>(value))
      return constant->getValueAPF().convertToDouble();
    emitter_.error(argument.location, "an attribute's argument must be a constant number");
    return 1;
  }

  /// The arguments that are given replace the first of `values`.
  void integers(llvm::StringRef name, bool isRequired, llvm::MutableArrayRef<unsigned> values, unsigned low,
                unsigned high, size_t least = 0) {
    const Attribute *attribute = find(name, isRequired, least ? least : values.size(), values.size());
    for (auto [argument, value] : llvm::zip(attribute ? attribute->arguments : llvm::ArrayRef<Expr *>(), values)) {
      double given = real(*argument);
      if (given < low || given > high || given != std::floor(given))
        emitter_.error(attribute->location,
                       "'" + name + "' takes integers from " + llvm::Twine(low) + " to " + llvm::Twine(high));
      else
        value = unsigned(given);
    }
  }

  const Expr *text(llvm::StringRef name, bool isRequired) {
    const Attribute *attribute = find(name, isRequired);
    if (attribute && attribute->arguments[0]->kind != ExprKind::String)
      emitter_.error(attribute->location, "'" + name + "' takes a string");
    return attribute && attribute->arguments[0]->kind == ExprKind::String ? attribute->arguments[0] : nullptr;
  }

  /// The enumerator, counted from one, that a required attribute names.
  template <typename Enum> Enum choice(llvm::StringRef name, llvm::ArrayRef<llvm::StringRef> words) {
    const Expr *given = text(name, true);
    if (!given)
      return {};
    size_t index =
        llvm::find_if(words, [&](llvm::StringRef word) { return word.equals_insensitive(given->text->text); }) -
        words.begin();
    if (index == words.size())
      emitter_.error(given->location, "'" + name + "' takes one of: " + llvm::join(words, ", "));
    return Enum(index + 1);
  }

  void readThreads(dxil::EntryPoint &entry) {
    integers("numthreads", true, entry.threads, 1, 1024);
    uint64_t limit = entry.stage == Stage::Compute || entry.stage == Stage::Node ? 1024 : 128;
    if (uint64_t(entry.threads[0]) * entry.threads[1] * entry.threads[2] > limit ||
        entry.threads[2] > (limit == 128 ? 128 : 64))
      emitter_.error(find("numthreads", true, 3, 3)->location,
                     "a group of this stage has at most " + llvm::Twine(limit) + " threads, and is at most 64 deep");
  }

  void readWaveSize(dxil::EntryPoint &entry) {
    const Attribute *attribute = find("WaveSize", false, 1, 3);
    if (!attribute)
      return;
    auto &[least, most, preferred] = entry.waveSize;
    integers("WaveSize", false, entry.waveSize, 4, 128, 1);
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
    tessellation.partitioning =
        choice<dxil::TessellatorPartitioning>("partitioning", {"integer", "pow2", "fractional_odd", "fractional_even"});
    tessellation.output =
        choice<dxil::TessellatorOutput>("outputtopology", {"point", "line", "triangle_cw", "triangle_ccw"});
    integers("outputcontrolpoints", true, tessellation.outputControlPoints, 0, 32);
    if (const Expr *name = text("patchconstantfunc", true))
      tessellation.patchConstantFunction = name->text->text;
    if (const Attribute *factor = find("maxtessfactor", false))
      tessellation.maxFactor = float(real(*factor->arguments[0]));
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
  for (const Attribute &attribute : function.annotations.attributes) {
    llvm::StringRef name = attribute.name->text;
    if (name.equals_insensitive("shader") && attribute.arguments.size() == 1 &&
        attribute.arguments[0]->kind == ExprKind::String &&
        !attribute.arguments[0]->text->text.equals_insensitive(dxil::nameOf(stage)))
      error(attribute.location, "this entry point is compiled for the stage '" + dxil::nameOf(stage) + "'");
  }
  if (stage == Stage::Compute || stage == Stage::Mesh || stage == Stage::Amplification ||
      (stage == Stage::Node && findAttribute(function.annotations.attributes, "numthreads")))
    reader.readThreads(entry);
  else if (stage != Stage::Node)
    reader.forbid("numthreads");
  if (stage == Stage::Compute || stage == Stage::Node)
    reader.readWaveSize(entry);
  else
    reader.forbid("WaveSize");
  if (stage == Stage::Hull || stage == Stage::Domain)
    entry.tessellation.domain = reader.choice<dxil::TessellatorDomain>("domain", {"isoline", "tri", "quad"});
  if (stage == Stage::Hull)
    reader.readHull(entry.tessellation);
  if (stage == Stage::Mesh)
    entry.mesh.topology = reader.choice<dxil::MeshTopology>("outputtopology", {"line", "triangle"});
  if (stage == Stage::Geometry) {
    reader.integers("maxvertexcount", true, entry.geometry.maxVertexCount, 0, 1024);
    reader.integers("instance", false, entry.geometry.instanceCount, 1, 32);
  }
  entry.earlyDepthStencil = stage == Stage::Pixel && reader.find("earlydepthstencil", false, 0, 0);
  entry.waveOpsIncludeHelperLanes = reader.find("WaveOpsIncludeHelperLanes", false, 0, 0);
  if (stage != Stage::Vertex)
    reader.forbid("clipplanes");

  llvm::ArrayRef<Token> defined = source_.rootSignatureTokens();
  if (!defined.empty() && options_.stage != Stage::Library)
    entry.rootSignature = compileRootSignature(joinStringLiterals(defined), defined[0].location);
  else if (const Expr *text = reader.text("RootSignature", false))
    entry.rootSignature = compileRootSignature(text->text->text, text->location);
}

} // namespace dxkiln::hlsl
