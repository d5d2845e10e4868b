// An entry point's attributes and signatures, and which inputs reach its outputs.
#include "dxil/analysis/dependencies.h"
#include "dxil/analysis/shader_flags.h"
#include "dxil/names.h"
#include "dxil/text/summary.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace dxkiln::dxil {
namespace {

using llvm::formatv;

/// The short name, and the register's where the value has one of its own.
std::pair<llvm::StringRef, llvm::StringRef> systemValueNames(SemanticKind kind) {
  using enum SemanticKind;
  switch (kind) {
  case Position: return {"POS", ""};
  case ClipDistance: return {"CLIPDST", ""};
  case CullDistance: return {"CULLDST", ""};
  case RenderTargetArrayIndex: return {"RTINDEX", ""};
  case ViewportArrayIndex: return {"VPINDEX", ""};
  case VertexID: return {"VERTID", ""};
  case InstanceID: return {"INSTID", ""};
  case PrimitiveID: return {"PRIMID", "primID"};
  case IsFrontFace: return {"FFACE", ""};
  case SampleIndex: return {"SAMPLE", ""};
  case TessFactor: return {"EDGE", ""};
  case InsideTessFactor: return {"INSIDE", ""};
  case Target: return {"TARGET", ""};
  case Depth: return {"DEPTH", "oDepth"};
  case DepthLessEqual: return {"DEPTHLE", "oDepthLE"};
  case DepthGreaterEqual: return {"DEPTHGE", "oDepthGE"};
  case Coverage: return {"COVERAGE", "oMask"};
  case StencilRef: return {"STENCILREF", "oStencilRef"};
  case Barycentrics: return {"BARYCEN", ""};
  case ShadingRate: return {"SHDINGRATE", ""};
  case CullPrimitive: return {"CULLPRIM", ""};
  default: return {"NONE", ""};
  }
}

std::string maskText(unsigned mask, int startColumn) {
  std::string text = "    ";
  for (unsigned column = 0; column < 4; ++column)
    if (mask << std::max(startColumn, 0) >> column & 1)
      text[column] = "xyzw"[column];
  return text;
}

void printRow(llvm::raw_ostream &out, const SignatureElement &element, unsigned row, bool native16BitTypes) {
  auto [systemValue, ownRegister] = systemValueNames(element.kind);
  bool isPlaced = element.hasRegister();
  std::string place = isPlaced              ? std::to_string(element.startRow + row)
                      : ownRegister.empty() ? "special"
                                            : ownRegister.str();
  std::string used = isPlaced ? maskText(element.usageMask, element.startColumn) : element.usageMask ? "YES" : "NO";
  out << formatv("{0,-20} {1,5} {2,6} {3,8} {4,8} {5,7} {6,6} {7,22} {8,6}\n",
                 (element.stream ? "m" + std::to_string(element.stream) + ":" : "") + element.name,
                 element.indices[row], isPlaced ? maskText((1 << element.columns) - 1, element.startColumn) : "N/A",
                 place, systemValue, sourceName(element.component, native16BitTypes), used,
                 element.interpolation == Interpolation::Undefined ? "" : nameOf(element.interpolation),
                 maskText(element.dynamicIndexMask, element.startColumn));
}

llvm::StringRef titleOf(SignatureKind kind, Stage stage) {
  if (kind == SignatureKind::PatchConstant)
    return stage == Stage::Mesh ? "Primitive output" : "Patch constant";
  return kind == SignatureKind::Input ? "Input" : "Output";
}

void printAttributes(llvm::raw_ostream &out, const EntryPoint &entry) {
  auto print = [&](bool applies, llvm::StringRef name, const auto &value) {
    if (applies)
      out << "  " << name << '=' << value << '\n';
  };
  auto triple = [](std::array<unsigned, 3> numbers) {
    return formatv("({0},{1},{2})", numbers[0], numbers[1], numbers[2]).str();
  };
  const TessellationProperties &patch = entry.tessellation;
  bool isGeometry = entry.stage == Stage::Geometry, isHull = entry.stage == Stage::Hull,
       isMesh = entry.stage == Stage::Mesh;
  print(entry.threads[0] != 0, "NumThreads", triple(entry.threads));
  print(entry.waveSize[0] != 0, "WaveSize",
        entry.waveSize[1] ? triple(entry.waveSize) : std::to_string(entry.waveSize[0]));
  print(isGeometry, "InputPrimitive", nameOf(entry.geometry.input));
  print(isGeometry, "OutputTopology", nameOf(entry.geometry.topology));
  print(isGeometry, "MaxVertexCount", entry.geometry.maxVertexCount);
  print(isGeometry, "Instances", entry.geometry.instanceCount);
  print(isHull || entry.stage == Stage::Domain, "Domain", nameOf(patch.domain));
  print(isHull || entry.stage == Stage::Domain, "InputControlPointCount", patch.inputControlPoints);
  print(isHull, "OutputControlPointCount", patch.outputControlPoints);
  print(isHull, "Partitioning", nameOf(patch.partitioning));
  print(isHull, "OutputPrimitive", nameOf(patch.output));
  print(isMesh, "OutputTopology", nameOf(entry.mesh.topology));
  print(isMesh, "MaxVertices", entry.mesh.maxVertices);
  print(isMesh, "MaxPrimitives", entry.mesh.maxPrimitives);
  print(entry.payloadSize != 0, "PayloadSize", entry.payloadSize);
  print(entry.attributeSize != 0, "AttributeSize", entry.attributeSize);
  print(entry.stage == Stage::Node, "Launch", nameOf(entry.node.launch));
}

void printSet(llvm::raw_ostream &out, const llvm::Twine &title, unsigned count,
              llvm::function_ref<bool(unsigned)> holds) {
  auto members = llvm::make_filter_range(llvm::seq(count), holds);
  if (!members.empty()) {
    out << "  " << title << ": { ";
    llvm::interleaveComma(members, out);
    out << " }\n";
  }
}

} // namespace

void printEntryPoint(llvm::raw_ostream &out, const EntryPoint &entry, const Interface &interface) {
  out << "\nEntry point: " << entry.name << " (" << nameOf(entry.stage) << ")\n";
  printAttributes(out, entry);
  for (SignatureKind kind : SignatureKinds) {
    if (entry.signature(kind).empty())
      continue;
    out << '\n'
        << titleOf(kind, entry.stage) << " signature:\n\n"
        << "Name                 Index   Mask Register SysValue  Format   Used             InterpMode DynIdx\n"
        << "-------------------- ----- ------ -------- -------- ------- ------ ---------------------- ------\n";
    for (const SignatureElement &element : entry.signature(kind))
      for (unsigned row = 0; row < element.rows(); ++row)
        printRow(out, element, row, interface.native16BitTypes);
  }
}

void printDependencies(llvm::raw_ostream &out, const EntryPoint &entry, const Interface &interface) {
  if (entry.dependencies.empty())
    return;
  for (const DependencyTable &table : dependencyTables(entry, featuresOf(interface.flags) & feature::ViewID)) {
    if (table.outputCount == 0)
      continue;
    out << formatv("\n{0} components that reach {1} components", titleOf(table.from, entry.stage),
                   titleOf(table.to, entry.stage).lower())
        << (table.stream ? " of stream " + std::to_string(table.stream) : "") << ":\n";
    printSet(out, "outputs dependent on ViewId", table.outputCount,
             [&](unsigned output) { return table.viewIdReaches(output); });
    for (unsigned output = 0; output < table.outputCount; ++output)
      printSet(out, "output " + llvm::Twine(output) + " depends on inputs", table.inputCount,
               [&](unsigned input) { return table.reaches(input, output); });
  }
}

} // namespace dxkiln::dxil
