#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

struct PngChunk {
  std::string_view type;
  std::string_view data;
};

bool is_png(std::string_view bytes);

/// The chunks from IHDR to IEND. A file that ends early or has a wrong checksum is bad input.
std::vector<PngChunk> png_chunks(std::string_view bytes, const std::string& name);

/// A copy of a PNG file with one more chunk, straight after its header.
std::string with_png_chunk(std::string_view png, const PngChunk& chunk);

/// The number in the first four bytes.
uint32_t big_endian(std::string_view bytes);

}  // namespace tessera
