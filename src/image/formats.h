#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "image/decode.h"

// The readers behind decode.h, one for each family of formats. They expect a size that peek_size has accepted.

namespace tessera {

[[noreturn]] void fail_truncated(const std::string& name, std::string_view format);
[[noreturn]] void fail_damaged(const std::string& name, std::string_view format, std::string_view cause);

ImageSize png_size(std::string_view bytes, const std::string& name);
bool png_has_16_bits(std::string_view bytes);
/// Four channels, or three if `alpha` is not asked for and the file has none.
Image read_png(std::string_view bytes, const std::string& name, bool alpha);
Image16 read_png16(std::string_view bytes, const std::string& name);

ImageSize jpeg_size(std::string_view bytes, const std::string& name);
Image read_jpeg(std::string_view bytes, const std::string& name);

ImageSize webp_size(std::string_view bytes, const std::string& name);
Image read_webp(std::string_view bytes, const std::string& name);

ImageSize pnm_size(std::string_view bytes, const std::string& name);
Image16 read_pnm(std::string_view bytes, const std::string& name);

/// BMP, TGA, GIF and Radiance. Empty if the bytes are none of these.
std::optional<ImageSize> stb_size(std::string_view bytes);
Image read_with_stb(std::string_view bytes, const std::string& name);
FloatImage read_radiance(std::string_view bytes, const std::string& name);

}  // namespace tessera
