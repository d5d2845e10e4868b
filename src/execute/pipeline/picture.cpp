// Converts a buffer's texels to 8-bit RGBA, and has libpng encode them.
#include "execute/pipeline/picture.h"

#include "support/error.h"

#include <png.h>

namespace dxkiln::execute {

namespace {

Bytes toRgba(const Buffer &buffer, size_t pixels) {
  constexpr TexelFormat Output = {TexelFormat::Kind::UNorm, 1};
  TexelFormat input = buffer.texelFormat();
  if (input.kind == TexelFormat::Kind::UInt || input.kind == TexelFormat::Kind::SInt)
    input.kind = input.kind == TexelFormat::Kind::UInt ? TexelFormat::Kind::UNorm : TexelFormat::Kind::SNorm;
  const unsigned channels = buffer.stride ? buffer.stride / buffer.format.size : buffer.channels;
  Bytes rgba(4 * pixels);
  for (size_t pixel = 0; pixel < pixels; ++pixel) {
    for (unsigned channel = 0; channel < 4; ++channel) {
      const unsigned source = channels == 1 && channel < 3 ? 0 : channel;
      uint8_t &byte = rgba[4 * pixel + channel];
      if (source < channels) {
        const Bits stored = buffer.format.read(buffer.contents[0], pixel * channels + source);
        byte = Output.encode(input.decode(stored, Scalar::F32), Scalar::F32);
      } else if (channel == 3) {
        byte = 255;
      }
    }
  }
  return rgba;
}

} // namespace

llvm::Expected<Bytes> encodePng(const Buffer &buffer) {
  if (buffer.image.width == 0 || buffer.contents.size() != 1)
    return inputError("buffer '" + buffer.name + "' is no picture: it needs OutputProps, and no ArraySize");
  png_image image = {};
  image.version = PNG_IMAGE_VERSION;
  image.format = PNG_FORMAT_RGBA;
  image.width = buffer.image.width;
  image.height = buffer.image.height * buffer.image.depth;
  const Bytes rgba = toRgba(buffer, size_t(image.width) * image.height);
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  Bytes png(size);
  if (!png_image_write_to_memory(&image, png.data(), &size, 0, rgba.data(), 0, nullptr))
    return inputError("cannot save buffer '" + buffer.name + "' as a picture: " + image.message);
  png.resize(size);
  return png;
}

} // namespace dxkiln::execute
