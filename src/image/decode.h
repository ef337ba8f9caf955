#pragma once

#include <string>
#include <string_view>

#include "image/image.h"

namespace tessera {

// These take the bytes of a PNG, JPEG, WebP, BMP, TGA, GIF or PNM file, and return its stored values with no gamma or
// colour profile applied. Damaged, truncated and oversized files are bad input; `name` is what the message calls them.

/// Always four channels.
Image decode_rgba(std::string_view bytes, const std::string& name);

/// Three channels or four, whichever is quicker to read; four if the file has alpha.
Image decode_image(std::string_view bytes, const std::string& name);

/// Whether the file may hold more than 8 bits a channel.
bool has_16_bits(std::string_view bytes);

/// Four channels from 0 to 65,535.
Image16 decode_rgba16(std::string_view bytes, const std::string& name);

/// One channel from 0 to 65,535, keeping all the bits of a 16-bit file. A colour image gives its luma.
Image16 decode_grey16(std::string_view bytes, const std::string& name);

/// Three linear channels from a Radiance .hdr file.
FloatImage decode_hdr(std::string_view bytes, const std::string& name);

struct ImageSize {
  int width = 0;
  int height = 0;
};

/// Reads only the header.
ImageSize peek_size(std::string_view bytes, const std::string& name);

}  // namespace tessera
