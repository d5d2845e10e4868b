// Properties of the executor's own parts, on seeded random input.
#include "execute/decode/block_order.h"
#include "execute/graphics/rasterizer.h"
#include "execute/graphics/tessellator.h"
#include "execute/machine/rays.h"

#include <gtest/gtest.h>
#include <llvm/ADT/APFloat.h>

#include <random>

using namespace dxkiln;
using namespace dxkiln::execute;

namespace {

float uniform(std::mt19937 &random, float least, float most) {
  return least + (most - least) * unitFloat(mix(0, random()));
}

TEST(ExecuteNumbers, EveryHalfSurvivesAFloat) {
  for (Bits half = 0; half <= UINT16_MAX; ++half) {
    const llvm::APFloat expected(llvm::APFloat::IEEEhalf(), llvm::APInt(16, half));
    ASSERT_EQ(std::isnan(halfToFloat(half)), expected.isNaN());
    if (!expected.isNaN()) {
      ASSERT_EQ(bitsOf(halfToFloat(half)), bitsOf(expected.convertToFloat()));
      ASSERT_EQ(toHalf(halfToFloat(half)), half);
    }
  }
}

TEST(ExecuteNumbers, HalvesRoundAsIEEESays) {
  std::mt19937 random(1);
  for (unsigned turn = 0; turn < 20000; ++turn) {
    // Few bits, so that ties are common.
    const double value = std::ldexp(int(random() % 16384) - 8192, int(random() % 50) - 42);
    for (const Rounding rounding : {Rounding::NearestEven, Rounding::TowardZero}) {
      llvm::APFloat expected(value);
      bool isInexact = false;
      expected.convert(llvm::APFloat::IEEEhalf(),
                       rounding == Rounding::NearestEven ? llvm::APFloat::rmNearestTiesToEven
                                                         : llvm::APFloat::rmTowardZero,
                       &isInexact);
      ASSERT_EQ(toHalf(value, rounding), expected.bitcastToAPInt().getZExtValue()) << value;
    }
  }
}

TEST(ExecuteBlockOrder, ALoopsExitWaitsForItsLatch) {
  // Block 1 heads a loop, whose exit 2 is listed before its body 3.
  const std::vector<PlacedBlock> expected = {{0}, {1}, {3}, {1, true}, {2}};
  EXPECT_EQ(orderBlocks({{1}, {2, 3}, {}, {1}, {2}}), expected);
}

TEST(ExecuteBlockOrder, EveryReachedBlockIsPlacedOnceAndLoopsNest) {
  std::mt19937 random(2);
  for (unsigned turn = 0; turn < 500; ++turn) {
    const uint32_t count = 2 + random() % 12;
    std::vector<std::vector<uint32_t>> successors(count);
    for (uint32_t block = 0; block + 1 < count; ++block)
      successors[block] = {uint32_t(1 + random() % (count - 1)), block + 1};
    const std::vector<PlacedBlock> order = orderBlocks(successors);
    std::vector<uint32_t> openLoops;
    for (const PlacedBlock &placed : order) {
      ASSERT_EQ(llvm::count(order, PlacedBlock{placed.block}), 1);
      if (placed.isLatch) {
        ASSERT_EQ(openLoops.back(), placed.block);
        openLoops.pop_back();
      } else if (llvm::is_contained(order, PlacedBlock{placed.block, true})) {
        openLoops.push_back(placed.block);
      }
    }
    ASSERT_EQ(llvm::count_if(order, [](const PlacedBlock &placed) { return !placed.isLatch; }), count);
  }
}

TEST(ExecuteRasterizer, AFanCoversEachPixelOnce) {
  constexpr uint32_t Width = 9, Height = 8;
  constexpr ClipPosition Outline[] = {{-1, -1, 0, 1}, {1, -1, 0, 1}, {1, 1, 0, 1}, {-1, 1, 0, 1}};
  std::mt19937 random(3);
  for (unsigned turn = 0; turn < 200; ++turn) {
    // On the grid of half pixels, so that edges often pass through the centres of pixels.
    const double w = 1 + random() % 4;
    const ClipPosition hub = {w * (double(random() % (2 * Width)) / Width - 1),
                              w * (double(random() % (2 * Height)) / Height - 1), 0, w};
    std::vector<unsigned> hits(size_t(Width) * Height);
    for (unsigned side = 0; side < 4; ++side)
      for (const ScreenTriangle &triangle : project({hub, Outline[side], Outline[(side + 1) % 4]}, Width, Height))
        triangle.forEachQuad(Width, Height, [&](uint32_t x, uint32_t y, unsigned covered) {
          for (unsigned corner = 0; corner < 4; ++corner)
            if (covered >> corner & 1)
              ++hits.at((y + corner / 2) * Width + x + corner % 2);
        });
    ASSERT_EQ(hits, std::vector(hits.size(), 1U)) << turn;
  }
}

TEST(ExecuteTessellator, ClockwiseTrianglesFillTheDomain) {
  std::mt19937 random(4);
  for (unsigned turn = 0; turn < 400; ++turn) {
    const bool isQuad = turn % 2 == 0;
    auto factor = [&] { return uniform(random, 0.1F, turn % 5 == 0 ? 1.2F : 7); };
    const Tessellation patch =
        tessellate({.domain = isQuad ? dxil::TessellatorDomain::Quad : dxil::TessellatorDomain::Triangle,
                    .partitioning = dxil::TessellatorPartitioning(1 + random() % 4),
                    .output = dxil::TessellatorOutput::TriangleClockwise},
                   {factor(), factor(), factor(), factor()}, {factor(), factor()});
    double total = 0;
    for (size_t at = 0; at < patch.indices.size(); at += 3) {
      auto edge = [&](size_t corner, size_t axis) {
        return patch.points[patch.indices[at + corner]][axis] - patch.points[patch.indices[at]][axis];
      };
      const double area = (edge(1, 0) * edge(2, 1) - edge(1, 1) * edge(2, 0)) / 2;
      ASSERT_GT(area, -1e-4) << turn;
      total += area;
    }
    ASSERT_NEAR(total, isQuad ? 1 : 0.5, 1e-3) << turn;
  }
}

TEST(ExecuteRays, AnInverseUndoesItsTransform) {
  std::mt19937 random(5);
  for (unsigned turn = 0; turn < 100; ++turn) {
    Transform transform = Identity;
    for (float &element : transform)
      element += uniform(random, -0.3F, 0.3F);
    const Vector3 point = {uniform(random, -5, 5), uniform(random, -5, 5), uniform(random, -5, 5)};
    const Vector3 back = transformed(inverse(transform), transformed(transform, point, 1), 1);
    for (unsigned axis = 0; axis < 3; ++axis)
      ASSERT_NEAR(back[axis], point[axis], 1e-4);
  }
}

} // namespace
