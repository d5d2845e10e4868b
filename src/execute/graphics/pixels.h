// The end of a graphics pipeline: interpolation, the pixel shader, the depth test and the render target.
#pragma once

#include "execute/graphics/rasterizer.h"
#include "execute/graphics/stage.h"

namespace dxkiln::execute {

class PixelStage : private Host {
public:
  /// `last` is the stage whose outputs are drawn.
  PixelStage(GraphicsStage &stage, const GraphicsStage &last, View target, Varyings &varyings);
  llvm::Error draw(const Primitive &primitive);

private:
  struct Pixel {
    uint32_t x, y;
    bool isLive;
    float depth;
    Vertex outputs;
  };
  using Columns = std::vector<Port::Column>;

  void begin(Wave &wave) override;
  Bits perform(const Request &request) override;
  void end(Wave &wave) override;

  ClipPosition positionOf(const Vertex &vertex) const;
  double interpolate(const Port::Column &column, const Weights &weights) const;
  double clipCoordinate(unsigned axis, const Weights &weights) const {
    return interpolate({nullptr, positionRow_, axis}, weights);
  }
  Bits input(const Request &request, const Pixel &pixel, double offsetX, double offsetY) const;
  void addQuad(uint32_t x, uint32_t y, unsigned covered);
  bool passesDepthTest(const Pixel &pixel);
  llvm::Error shade();

  GraphicsStage &stage_;
  View target_;
  const Varyings &varyings_;
  unsigned positionRow_, targetRow_;
  Columns clipDistances_, cullDistances_, depthOutputs_, coverageOutputs_;
  bool hasPrimitiveId_, hasColor_;
  std::vector<float> depths_;

  const Primitive *primitive_ = nullptr;
  ScreenTriangle triangle_;
  std::vector<Pixel> pixels_;
};

} // namespace dxkiln::execute
