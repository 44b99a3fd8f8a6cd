#include "app/render/image.h"

#include <png.h>

#include "core/error.h"

namespace nearglow {
namespace {

void require(int succeeded, const png_image& png) {
  if (succeeded == 0) throw Error(std::string("PNG: ") + png.message);
}

}  // namespace

std::string encode_png(const Image& image, PngEffort effort) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.size.x),
                .height = static_cast<png_uint_32>(image.size.y),
                .format = PNG_FORMAT_RGBA,
                .flags = effort == PngEffort::fast ? PNG_IMAGE_FLAG_FAST : 0U};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  require(png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr), png);
  bytes.resize(size);
  return bytes;
}

Image decode_png(std::string_view bytes) {
  png_image png{.version = PNG_IMAGE_VERSION};
  require(png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()), png);
  png.format = PNG_FORMAT_RGBA;
  Image image{{png.width, png.height}, std::vector<Image::Pixel>(std::size_t{png.width} * png.height)};
  require(png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr), png);
  return image;
}

}  // namespace nearglow
