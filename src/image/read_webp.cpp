#include <webp/decode.h>

#include "core/error.h"
#include "image/allocate.h"
#include "image/formats.h"

namespace tessera {
namespace {

void check(VP8StatusCode status, const std::string& name) {
  if (status == VP8_STATUS_NOT_ENOUGH_DATA) fail_truncated(name, "WebP");
  if (status == VP8_STATUS_UNSUPPORTED_FEATURE) fail_input("{}: an animated WebP; save one frame of it", name);
  if (status != VP8_STATUS_OK) fail_damaged(name, "WebP", "its data cannot be decoded");
}

}  // namespace

ImageSize webp_size(std::string_view bytes, const std::string& name) {
  WebPBitstreamFeatures features;
  check(WebPGetFeatures(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &features), name);
  return {features.width, features.height};
}

Image read_webp(std::string_view bytes, const std::string& name) {
  const ImageSize size = webp_size(bytes, name);
  Image image = zeroed_raster<uint8_t>(size.width, size.height, 4);
  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {image.samples.data(), size.width * 4, image.samples.size()};
  check(WebPDecode(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &config), name);
  return image;
}

}  // namespace tessera
