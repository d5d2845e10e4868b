#include "hlsl/ast/attributes.h"

#include "dxil/kinds.h"

namespace dxkiln::hlsl {
namespace {

using enum dxil::Stage;

template <typename... Stages> constexpr uint16_t in(Stages... stages) { return ((1U << unsigned(stages)) | ...); }

// Words stand in the order of DXIL's enumerators.
constexpr AttributeInfo Attributes[] = {
    {"unroll", OnLoop, "?i"},
    {"loop", OnLoop},
    {"fastopt", OnLoop},
    {"allow_uav_condition", OnLoop},
    {"branch", OnIf | OnSwitch},
    {"flatten", OnIf | OnSwitch},
    {"forcecase", OnSwitch},
    {"call", OnSwitch},
    {"numthreads", OnFunction, "iii", in(Compute, Mesh, Amplification, Node)},
    {"RootSignature", OnFunction, "s"},
    {"shader", OnFunction, "s", 0,
     "pixel vertex geometry hull domain compute raygeneration intersection anyhit closesthit miss callable mesh "
     "amplification node"},
    {"WaveSize", OnFunction, "i?ii", in(Compute, Node)},
    {"WaveOpsIncludeHelperLanes", OnFunction},
    {"earlydepthstencil", OnFunction, "", in(Pixel)},
    {"clipplanes", OnFunction, "e?eeeee", in(Vertex)},
    {"maxvertexcount", OnFunction, "i", in(Geometry)},
    {"instance", OnFunction, "i", in(Geometry)},
    {"domain", OnFunction, "s", in(Hull, Domain), "isoline tri quad"},
    {"partitioning", OnFunction, "s", 0, "integer pow2 fractional_odd fractional_even"},
    {"outputtopology", OnFunction, "s", 0, "point line triangle_cw triangle_ccw triangle"},
    {"outputcontrolpoints", OnFunction, "i", in(Hull)},
    {"patchconstantfunc", OnFunction, "s", in(Hull)},
    {"maxtessfactor", OnFunction, "n", in(Hull)},
    {"noinline", OnFunction},
    {"experimental", OnFunction, "ss"},
    {"NodeLaunch", OnFunction, "s", in(Node), "broadcasting coalescing thread"},
    {"NodeIsProgramEntry", OnFunction, "", in(Node)},
    {"NodeID", OnFunction | OnParameter, "s?i", in(Node)},
    {"NodeShareInputOf", OnFunction, "s?i", in(Node)},
    {"NodeLocalRootArgumentsTableIndex", OnFunction, "i", in(Node)},
    {"NodeDispatchGrid", OnFunction, "iii", in(Node)},
    {"NodeMaxDispatchGrid", OnFunction, "iii", in(Node)},
    {"NodeMaxRecursionDepth", OnFunction, "i", in(Node)},
    {"MaxRecords", OnParameter, "i"},
    {"MaxRecordsSharedWith", OnParameter, "p"},
    {"AllowSparseNodes", OnParameter},
    {"UnboundedSparseNodes", OnParameter},
    {"NodeArraySize", OnParameter, "i"},
    {"maybe_unused", OnParameter},
    {"wavesensitive", OnParameter},
    {"NodeTrackRWInputSharing", OnRecord},
    {"raypayload", OnRecord},
};

} // namespace

const AttributeInfo *findAttributeInfo(llvm::StringRef name) {
  const AttributeInfo *found =
      llvm::find_if(Attributes, [&](const AttributeInfo &info) { return info.name.equals_insensitive(name); });
  return found == std::end(Attributes) ? nullptr : found;
}

unsigned choiceOf(const Attribute &attribute) {
  llvm::SmallVector<llvm::StringRef> words(llvm::split(attribute.info->words, ' '));
  const auto *found = llvm::find(words, textOf(attribute));
  return found == words.end() ? 0 : found - words.begin() + 1;
}

} // namespace dxkiln::hlsl
