#include "image/decode.h"

#include <algorithm>

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "image/convert.h"
#include "image/formats.h"
#include "image/png_chunks.h"

namespace tessera {
namespace {

enum class Format { png, jpeg, webp, pnm, radiance, other };

Format format_of(std::string_view bytes) {
  if (is_png(bytes)) return Format::png;
  if (bytes.starts_with("\xff\xd8\xff")) return Format::jpeg;
  if (bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") return Format::webp;
  if (bytes.starts_with("P5") || bytes.starts_with("P6")) return Format::pnm;
  if (bytes.starts_with("#?RADIANCE") || bytes.starts_with("#?RGBE")) return Format::radiance;
  return Format::other;
}

ImageSize declared_size(std::string_view bytes, const std::string& name) {
  switch (format_of(bytes)) {
    case Format::png: return png_size(bytes, name);
    case Format::jpeg: return jpeg_size(bytes, name);
    case Format::webp: return webp_size(bytes, name);
    case Format::pnm: return pnm_size(bytes, name);
    default:
      if (const auto size = stb_size(bytes)) return *size;
  }
  refuse_lfs_pointer(name, bytes);
  if (bytes.empty()) fail_input("{}: the file is empty; copy or export the image again", name);
  if (bytes.starts_with("\x89PNG")) fail_damaged(name, "PNG", "it was cut short, or its line ends were converted");
  fail_input("{}: not a PNG, JPEG, WebP, BMP, TGA, GIF or binary PNM image; convert it to PNG", name);
}

Image decode(std::string_view bytes, const std::string& name, bool alpha) {
  peek_size(bytes, name);
  if (has_16_bits(bytes)) return to_8_bits(decode_rgba16(bytes, name));
  switch (format_of(bytes)) {
    case Format::png: return read_png(bytes, name, alpha);
    case Format::jpeg: return read_jpeg(bytes, name);
    case Format::webp: return read_webp(bytes, name);
    case Format::radiance:
      fail_input("{}: a Radiance .hdr image serves only as an environment; convert it to PNG to use it here", name);
    default: return read_with_stb(bytes, name);
  }
}

}  // namespace

void fail_truncated(const std::string& name, std::string_view format) {
  fail_input("{}: the {} file is truncated; copy or export it again", name, format);
}

void fail_damaged(const std::string& name, std::string_view format, std::string_view cause) {
  fail_input("{}: the {} file is damaged ({}); copy or export it again", name, format, cause);
}

ImageSize peek_size(std::string_view bytes, const std::string& name) {
  const ImageSize size = declared_size(bytes, name);
  if (size.width < 1 || size.height < 1) fail_damaged(name, "image", "its header gives it no pixels");
  if (std::max(size.width, size.height) > limits::image_side ||
      int64_t{size.width} * size.height > limits::image_pixels) {
    fail_input("{}: {}x{} pixels is past the limit of {} a side and {} million in all; scale it down", name, size.width,
               size.height, limits::image_side, limits::image_pixels / 1'000'000);
  }
  return size;
}

bool has_16_bits(std::string_view bytes) { return format_of(bytes) == Format::pnm || png_has_16_bits(bytes); }

Image decode_rgba(std::string_view bytes, const std::string& name) { return decode(bytes, name, true); }

Image decode_image(std::string_view bytes, const std::string& name) { return decode(bytes, name, false); }

Image16 decode_rgba16(std::string_view bytes, const std::string& name) {
  if (!has_16_bits(bytes)) return to_16_bits(decode_rgba(bytes, name));
  peek_size(bytes, name);
  return is_png(bytes) ? read_png16(bytes, name) : read_pnm(bytes, name);
}

Image16 decode_grey16(std::string_view bytes, const std::string& name) {
  const auto luma = [](const auto& colour, uint32_t scale) {
    Image16 grey(colour.width, colour.height, 1);
    const auto* pixel = colour.samples.data();
    for (uint16_t& value : grey.samples) {
      // Rec. 709's weights sum to 65,536 here, so that a grey pixel keeps its value exactly.
      value = ((13933U * pixel[0] + 46871U * pixel[1] + 4732U * pixel[2]) * scale + 32768U) >> 16U;
      pixel += colour.channels;
    }
    return grey;
  };
  return has_16_bits(bytes) ? luma(decode_rgba16(bytes, name), 1) : luma(decode_image(bytes, name), 257);
}

FloatImage decode_hdr(std::string_view bytes, const std::string& name) {
  if (format_of(bytes) != Format::radiance) {
    refuse_lfs_pointer(name, bytes);
    fail_input("{}: not a Radiance .hdr image; convert it to one", name);
  }
  if (!stb_size(bytes)) fail_damaged(name, "Radiance", "its header is cut short, or is not for RGBE rows from the top");
  peek_size(bytes, name);
  return read_radiance(bytes, name);
}

}  // namespace tessera
