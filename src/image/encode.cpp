#include "image/encode.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <turbojpeg.h>

#include <array>
#include <memory>

#include "core/error.h"
#include "image/allocate.h"
#include "image/png_chunks.h"

namespace tessera {
namespace {

/// stb asks for the same few blocks, in the same order, for each picture. A thread keeps them between pictures,
/// because faulting in fresh memory would cost more than the compression.
class Scratch {
 public:
  uint8_t* take(size_t bytes) {
    Block& block = blocks_.at(taken_++);
    if (block.size < bytes) {
      block = {std::make_unique_for_overwrite<uint8_t[]>(bytes), bytes};
      prefer_huge_pages(block.memory.get(), bytes);
    }
    return block.memory.get();
  }

  void give_back() {
    constexpr size_t largest_kept = 40 << 20;  // Enough for 4K with alpha.
    taken_ = 0;
    for (Block& block : blocks_) {
      if (block.size > largest_kept) block = {};
    }
  }

 private:
  struct Block {
    std::unique_ptr<uint8_t[]> memory;
    size_t size = 0;
  };
  std::array<Block, 8> blocks_;
  size_t taken_ = 0;
};

thread_local Scratch scratch;

uint8_t* compress(uint8_t* data, int size, int* compressed_size, int /*quality*/) {
  isal_zstream stream;
  isal_deflate_init(&stream);
  stream.level = 1;
  stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream.level_buf = scratch.take(stream.level_buf_size);
  stream.gzip_flag = IGZIP_ZLIB;
  stream.end_of_stream = 1;
  stream.next_in = data;
  stream.avail_in = size;
  // Room for data that cannot be compressed. Pages that stay untouched cost nothing.
  stream.avail_out = size + size / 16 + 1024;
  uint8_t* const output = stream.next_out = scratch.take(stream.avail_out);
  if (isal_deflate_stateless(&stream) != COMP_OK) return nullptr;
  *compressed_size = static_cast<int>(stream.total_out);
  return output;
}

}  // namespace
}  // namespace tessera

#define STBIW_MALLOC tessera::scratch.take
#define STBIW_REALLOC(block, bytes) nullptr  // Only stb's own compressor reallocates.
#define STBIW_FREE(block) static_cast<void>(block)
#define STBIW_ZLIB_COMPRESS tessera::compress
#define STBIW_CRC32(bytes, size) crc32_gzip_refl(0, bytes, size)
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

namespace tessera {

std::string encode_png(const Image& image) {
  // "Up" for every row: stb's search for the best filter takes ten times as long, and renders gain little from it.
  [[maybe_unused]] static const int filter = stbi_write_force_png_filter = 2;
  const std::unique_ptr<Scratch, void (*)(Scratch*)> loan(&scratch, [](Scratch* lender) { lender->give_back(); });
  int size = 0;
  const uint8_t* png = stbi_write_png_to_mem(image.samples.data(), 0, image.width, image.height, image.channels, &size);
  if (png == nullptr) fail_environment("cannot compress a {}x{} PNG", image.width, image.height);
  constexpr std::string_view perceptual_intent("\0", 1);
  return with_png_chunk({reinterpret_cast<const char*>(png), static_cast<size_t>(size)}, {"sRGB", perceptual_intent});
}

std::string encode_jpeg(const Image& image) {
  if (image.channels == 4) {
    Image opaque = zeroed_raster<uint8_t>(image.width, image.height, 3);
    for (size_t i = 0; i < image.samples.size() / 4; ++i) {
      const uint8_t* pixel = &image.samples[4 * i];
      for (int c = 0; c < 3; ++c) opaque.samples[3 * i + c] = 255 - ((255 - pixel[c]) * pixel[3] + 127) / 255;
    }
    return encode_jpeg(opaque);
  }
  constexpr int quality = 92;
  const bool grey = image.channels == 1;
  const std::unique_ptr<void, int (*)(tjhandle)> handle(tjInitCompress(), tjDestroy);
  uint8_t* bytes = nullptr;
  unsigned long size = 0;
  // Colour keeps its full resolution, or thin coloured lines would bleed.
  const int result =
      tjCompress2(handle.get(), image.samples.data(), image.width, 0, image.height, grey ? TJPF_GRAY : TJPF_RGB, &bytes,
                  &size, grey ? TJSAMP_GRAY : TJSAMP_444, quality, 0);
  const std::unique_ptr<uint8_t, void (*)(uint8_t*)> owner(bytes, tjFree);
  if (result != 0) fail_environment("cannot compress a JPEG: {}", tjGetErrorStr2(handle.get()));
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace tessera
