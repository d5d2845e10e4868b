// One shader of a graphics pipeline, with the machine that runs it and its signatures' ports.
#pragma once

#include "execute/graphics/varyings.h"
#include "execute/pipeline/job.h"

namespace dxkiln::execute {

struct GraphicsStage {
  GraphicsStage(const Job &job, const Shader &shader, Varyings &varyings)
      : entry(*shader.entry), machine(*shader.code, job.device, job.settings), inputs(entry.inputs, varyings),
        outputs(entry.outputs, varyings), perPatch(entry.patchConstants, varyings) {}

  /// Runs `threadCount` threads, and has `perform` answer them.
  llvm::Error run(unsigned threadCount, llvm::function_ref<Bits(const Request &)> perform,
                  llvm::StringRef function = {});

  const dxil::EntryPoint &entry;
  Machine machine;
  Port inputs, outputs;
  /// Patch constants, or a mesh's primitive attributes.
  Port perPatch;
};

struct Primitive {
  std::vector<Vertex> corners;
  uint32_t id = 0;
};

/// Takes the primitives that one stage makes, in order.
using PrimitiveSink = llvm::function_ref<llvm::Error(const Primitive &)>;

/// Runs the amplification shader, if there is one, and the mesh shader's groups.
llvm::Error drawMeshes(const Job &job, GraphicsStage *amplification, GraphicsStage &mesh, const Varyings &varyings,
                       PrimitiveSink sink);

} // namespace dxkiln::execute
