#include "image/png_chunks.h"

#include <isa-l/crc.h>

#include "image/formats.h"

namespace tessera {
namespace {

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
constexpr size_t framing = 12;  // Length, type and checksum.
constexpr size_t header_bytes = 13;

uint32_t checksum(std::string_view bytes) {
  return crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

void append_big_endian(std::string& bytes, uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

}  // namespace

uint32_t big_endian(std::string_view bytes) {
  uint32_t value = 0;
  for (const char byte : bytes.substr(0, 4)) value = value << 8U | static_cast<uint8_t>(byte);
  return value;
}

bool is_png(std::string_view bytes) { return bytes.starts_with(signature); }

std::vector<PngChunk> png_chunks(std::string_view bytes, const std::string& name) {
  if (!is_png(bytes)) fail_damaged(name, "PNG", "it does not start as one");
  bytes.remove_prefix(signature.size());
  std::vector<PngChunk> chunks;
  while (chunks.empty() || chunks.back().type != "IEND") {
    const size_t length = big_endian(bytes);
    if (bytes.size() < length + framing) fail_truncated(name, "PNG");
    if (checksum(bytes.substr(4, length + 4)) != big_endian(bytes.substr(length + 8))) {
      fail_damaged(name, "PNG", "a checksum is wrong");
    }
    chunks.push_back({bytes.substr(4, 4), bytes.substr(8, length)});
    bytes.remove_prefix(length + framing);
  }
  if (chunks[0].type != "IHDR" || chunks[0].data.size() != header_bytes) fail_damaged(name, "PNG", "it has no header");
  return chunks;
}

std::string with_png_chunk(std::string_view png, const PngChunk& chunk) {
  constexpr size_t header_end = signature.size() + framing + header_bytes;
  std::string result;
  result.reserve(png.size() + framing + chunk.data.size());
  result += png.substr(0, header_end);
  append_big_endian(result, chunk.data.size());
  result += chunk.type;
  result += chunk.data;
  append_big_endian(result, checksum(std::string_view(result).substr(header_end + 4)));
  result += png.substr(header_end);
  return result;
}

}  // namespace tessera
