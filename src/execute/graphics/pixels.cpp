// Shades quads of pixels. Depth starts at 1 and the nearer pixel wins; nothing is culled by its facing or blended.
#include "execute/graphics/pixels.h"

namespace dxkiln::execute {

using dxil::Interpolation;
using dxil::Opcode;
using dxil::SemanticKind;

namespace {
constexpr size_t PixelsPerRun = 256;
} // namespace

PixelStage::PixelStage(GraphicsStage &stage, const GraphicsStage &last, View target, Varyings &varyings)
    : stage_(stage), target_(std::move(target)), varyings_(varyings), positionRow_(varyings.rowOf("SV_Position")),
      targetRow_(varyings.rowOf("SV_Target")), clipDistances_(last.outputs.columnsOf(SemanticKind::ClipDistance)),
      cullDistances_(last.outputs.columnsOf(SemanticKind::CullDistance)),
      coverageOutputs_(stage.outputs.columnsOf(SemanticKind::Coverage)),
      hasPrimitiveId_(!last.outputs.columnsOf(SemanticKind::PrimitiveID).empty() ||
                      !last.perPatch.columnsOf(SemanticKind::PrimitiveID).empty()),
      hasColor_(
          llvm::any_of(stage.outputs.columns(), [&](const Port::Column &column) { return column.row == targetRow_; })),
      depths_(size_t(target_.extent[0]) * target_.extent[1], 1) {
  for (const SemanticKind kind : {SemanticKind::Depth, SemanticKind::DepthLessEqual, SemanticKind::DepthGreaterEqual})
    llvm::append_range(depthOutputs_, stage.outputs.columnsOf(kind));
}

ClipPosition PixelStage::positionOf(const Vertex &vertex) const {
  const Row &row = vertex[positionRow_];
  return {asFloat(row[0]), asFloat(row[1]), asFloat(row[2]), asFloat(row[3])};
}

double PixelStage::interpolate(const Port::Column &column, const Weights &weights) const {
  auto at = [&](size_t corner) { return double(asFloat(primitive_->corners[corner][column.row][column.column])); };
  // As differences from the first corner, so that a value that all corners share stays exact.
  double value = at(0);
  for (size_t corner = 1; corner < primitive_->corners.size(); ++corner)
    value += at(corner) == at(0) ? 0 : (at(corner) - at(0)) * weights[corner];
  return value;
}

llvm::Error PixelStage::draw(const Primitive &primitive) {
  primitive_ = &primitive;
  for (const Port::Column &column : cullDistances_)
    if (llvm::none_of(primitive.corners,
                      [&](const Vertex &corner) { return asFloat(corner[column.row][column.column]) >= 0; }))
      return llvm::Error::success();
  llvm::SmallVector<ClipPosition, 3> positions;
  for (const Vertex &corner : primitive.corners)
    positions.push_back(positionOf(corner));

  std::optional<llvm::Error> failure;
  for (const ScreenTriangle &triangle : project(positions, target_.extent[0], target_.extent[1])) {
    triangle_ = triangle;
    triangle.forEachQuad(target_.extent[0], target_.extent[1], [&](uint32_t x, uint32_t y, unsigned covered) {
      if (failure)
        return;
      addQuad(x, y, covered);
      if (llvm::Error error = pixels_.size() >= PixelsPerRun ? shade() : llvm::Error::success())
        failure = std::move(error);
    });
    if (llvm::Error error = failure ? std::move(*failure) : shade())
      return error;
  }
  return llvm::Error::success();
}

void PixelStage::addQuad(uint32_t x, uint32_t y, unsigned covered) {
  for (unsigned corner = 0; corner < 4; ++corner) {
    Pixel &pixel = pixels_.emplace_back(x + corner % 2, y + corner / 2, covered >> corner & 1, 0.0F, varyings_.blank());
    const Weights weights = triangle_.weightsAt(pixel.x + 0.5, pixel.y + 0.5);
    pixel.depth = float(clipCoordinate(2, weights) / clipCoordinate(3, weights));
    pixel.isLive &=
        llvm::all_of(clipDistances_, [&](const Port::Column &column) { return interpolate(column, weights) >= 0; });
    if (stage_.entry.earlyDepthStencil)
      pixel.isLive = pixel.isLive && passesDepthTest(pixel);
  }
}

bool PixelStage::passesDepthTest(const Pixel &pixel) {
  float &nearest = depths_[size_t(pixel.y) * target_.extent[0] + pixel.x];
  const bool passes = pixel.depth < nearest;
  nearest = passes ? pixel.depth : nearest;
  return passes;
}

llvm::Error PixelStage::shade() {
  llvm::Error error =
      pixels_.empty() ? llvm::Error::success() : stage_.machine.run(stage_.entry, pixels_.size(), *this);
  pixels_.clear();
  return error;
}

void PixelStage::begin(Wave &wave) {
  wave.forEachLane([&](unsigned lane) { wave.helpers[lane] = !pixels_[wave.firstThread + lane].isLive; });
}

Bits PixelStage::input(const Request &request, const Pixel &pixel, double offsetX, double offsetY) const {
  const llvm::ArrayRef<Bits> address = request.arguments;
  const std::optional<unsigned> row = stage_.inputs.rowAt(address);
  if (!row)
    return 0;
  const dxil::SignatureElement &element = stage_.entry.inputs[address[0]];
  if (element.kind == SemanticKind::IsFrontFace)
    return triangle_.isFront;
  if (element.kind == SemanticKind::PrimitiveID && !hasPrimitiveId_)
    return primitive_->id;
  if (!isFloat(request.type) || element.interpolation == Interpolation::Constant)
    return stage_.inputs.load(primitive_->corners[0], address, request.type);

  const double x = pixel.x + 0.5 + offsetX;
  const double y = pixel.y + 0.5 + offsetY;
  Weights weights = triangle_.weightsAt(x, y);
  const double w = clipCoordinate(3, weights);
  if (element.kind == SemanticKind::Position)
    return fromReal(ClipPosition{x, y, clipCoordinate(2, weights) / w, w}[address[2]], request.type);
  if (llvm::is_contained({Interpolation::LinearNoPerspective, Interpolation::LinearNoPerspectiveCentroid,
                          Interpolation::LinearNoPerspectiveSample},
                         element.interpolation))
    for (const auto [weight, corner] : llvm::zip(weights, primitive_->corners))
      weight *= positionOf(corner)[3] / w;
  if (element.kind == SemanticKind::Barycentrics)
    return fromReal(weights[address[2] % 3], request.type);
  return fromReal(interpolate({&element, *row, unsigned(address[2])}, weights), request.type);
}

Bits PixelStage::perform(const Request &request) {
  const llvm::ArrayRef<Bits> arguments = request.arguments;
  Pixel &pixel = pixels_[request.thread()];
  auto sixteenths = [&](unsigned position) { return double(signExtend(arguments[position], 4)) / 16; };
  switch (request.opcode) {
  case Opcode::LoadInput:
  case Opcode::EvalCentroid:
  case Opcode::EvalSampleIndex: return input(request, pixel, 0, 0);
  case Opcode::EvalSnapped: return input(request, pixel, sixteenths(3), sixteenths(4));
  case Opcode::AttributeAtVertex:
    return stage_.inputs.load(primitive_->corners[arguments[3] % primitive_->corners.size()], arguments, request.type);
  case Opcode::StoreOutput: stage_.outputs.store(pixel.outputs, arguments, request.type, arguments[3]); return 0;
  case Opcode::Coverage:
  case Opcode::InnerCoverage: return pixel.isLive;
  case Opcode::SampleIndex:
  case Opcode::ViewID: return 0;
  default: return request.refuse();
  }
}

void PixelStage::end(Wave &wave) {
  const Scalar type = target_.format.wordType();
  for (unsigned lane = 0; lane < wave.machine.waveSize && wave.firstThread + lane < pixels_.size(); ++lane) {
    Pixel &pixel = pixels_[wave.firstThread + lane];
    if (wave.helpers[lane] || (!coverageOutputs_.empty() && !(pixel.outputs[coverageOutputs_[0].row][0] & 1)))
      continue;
    if (!depthOutputs_.empty())
      pixel.depth = std::clamp(asFloat(pixel.outputs[depthOutputs_[0].row][0]), 0.0F, 1.0F);
    const Row &color = pixel.outputs[targetRow_];
    if ((stage_.entry.earlyDepthStencil || passesDepthTest(pixel)) && hasColor_)
      target_.store({pixel.x, pixel.y}, {color[0], color[1], color[2], color[3]}, type, 0);
  }
}

} // namespace dxkiln::execute
