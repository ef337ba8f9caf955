// Binary PGM and PPM. stb_image ignores their maximum value and swaps the bytes of 16-bit ones.

#include <algorithm>
#include <charconv>

#include "image/allocate.h"
#include "image/formats.h"

namespace tessera {
namespace {

struct PnmFile {
  ImageSize size;
  int maximum = 0;
  std::string_view pixels;
};

PnmFile parse_header(std::string_view bytes, const std::string& name) {
  PnmFile file;
  size_t at = 2;
  for (int* field : {&file.size.width, &file.size.height, &file.maximum}) {
    while ((at = bytes.find_first_not_of(" \t\r\n", at)) < bytes.size() && bytes[at] == '#') at = bytes.find('\n', at);
    if (at >= bytes.size()) fail_truncated(name, "PNM");
    const auto [end, error] = std::from_chars(bytes.data() + at, bytes.data() + bytes.size(), *field);
    if (error != std::errc() || *field < 1) fail_damaged(name, "PNM", "its header needs three positive numbers");
    at = end - bytes.data();
  }
  if (file.maximum > 65535) fail_damaged(name, "PNM", "its maximum value is above 65535");
  file.pixels = bytes.substr(std::min(at + 1, bytes.size()));
  return file;
}

}  // namespace

ImageSize pnm_size(std::string_view bytes, const std::string& name) { return parse_header(bytes, name).size; }

Image16 read_pnm(std::string_view bytes, const std::string& name) {
  const PnmFile file = parse_header(bytes, name);
  const size_t channels = bytes[1] == '6' ? 3 : 1;
  const size_t sample_bytes = file.maximum > 255 ? 2 : 1;
  const size_t pixels = size_t{1} * file.size.width * file.size.height;
  if (file.pixels.size() < pixels * channels * sample_bytes) fail_truncated(name, "PNM");
  Image16 image = zeroed_raster<uint16_t>(file.size.width, file.size.height, 4);
  const auto* stored = reinterpret_cast<const uint8_t*>(file.pixels.data());
  const uint32_t maximum = file.maximum;
  for (size_t i = 0; i < pixels; ++i) {
    for (size_t c = 0; c < 3; ++c) {
      const uint8_t* sample = stored + (i * channels + (channels == 3 ? c : 0)) * sample_bytes;
      const uint32_t value = sample_bytes == 2 ? sample[0] * 256 + sample[1] : sample[0];
      if (value > maximum) fail_damaged(name, "PNM", "a value is above its maximum");
      image.samples[4 * i + c] = (value * 65535 + maximum / 2) / maximum;
    }
    image.samples[4 * i + 3] = 65535;
  }
  return image;
}

}  // namespace tessera
