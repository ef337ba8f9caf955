// Plain 8-bit RGB and RGBA files, which nearly all renders and textures are, are inflated by ISA-L and unfiltered
// here: libspng's zlib takes several times as long. libspng reads every other kind, and names what is wrong with any
// file that the quick way gives up on.

#include <isa-l/igzip_lib.h>
#include <spng.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>

#include "image/allocate.h"
#include "image/formats.h"
#include "image/png_chunks.h"
#include "image/vectorise.h"

namespace tessera {
namespace {

using Bytes = uint8_t __attribute__((vector_size(16)));
using HalfBytes = uint8_t __attribute__((vector_size(8)));
using Words = uint32_t __attribute__((vector_size(16)));
using Lanes = int16_t __attribute__((vector_size(16)));

/// Rows have this much room on either side, zero on the left, so that pixels move as whole words.
constexpr size_t margin = 64;

Lanes load_pixel(const uint8_t* pixel) {
  uint32_t word = 0;
  std::memcpy(&word, pixel, 4);
  const auto bytes = reinterpret_cast<Bytes>(Words{word});
  return reinterpret_cast<Lanes>(
      __builtin_shufflevector(bytes, Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

void store_pixel(uint8_t* pixel, Lanes lanes) {
  const auto bytes = __builtin_convertvector(lanes, HalfBytes);
  std::memcpy(pixel, &bytes, 4);
}

/// Whichever of the three is nearest to left + up - corner, in a form with a short chain of dependent steps.
Lanes paeth(Lanes left, Lanes up, Lanes corner) {
  const Lanes pivot = corner + corner + corner - up - left;
  const Lanes low = left < up ? left : up;
  const Lanes high = left > up ? left : up;
  return pivot > low ? (high > pivot ? corner : low) : high;
}

TESSERA_VECTORISED bool unfilter(int filter, const uint8_t* __restrict in, const uint8_t* __restrict up,
                                 uint8_t* __restrict out, size_t size, size_t step) {
  Lanes left{};
  switch (filter) {
    case 0: std::memcpy(out, in, size); return true;
    case 1:
      for (size_t i = 0; i < size; i += step) store_pixel(out + i, left = (left + load_pixel(in + i)) & 255);
      return true;
    case 2:
      for (size_t i = 0; i < size; ++i) out[i] = in[i] + up[i];
      return true;
    case 3:
      for (size_t i = 0; i < size; i += step) {
        store_pixel(out + i, left = (load_pixel(in + i) + ((left + load_pixel(up + i)) >> 1)) & 255);
      }
      return true;
    case 4:
      constexpr size_t run = 48;  // Whole pixels of three bytes or of four.
      for (size_t start = 0; start < size; start += run) {
        // Where the left pixel equals the one above it, zeros repeat the row above: most of a render's background.
        constexpr uint8_t zeros[run] = {};
        if (std::memcmp(in + start, zeros, run) == 0 && std::memcmp(out + start - step, up + start - step, 3) == 0 &&
            (out + start)[-1] == (up + start)[-1]) {
          std::memcpy(out + start, up + start, run);
          left = load_pixel(up + start + run - step);
          continue;
        }
        for (size_t i = start; i < start + run; i += step) {
          left = (load_pixel(in + i) + paeth(left, load_pixel(up + i), load_pixel(up + i - step))) & 255;
          store_pixel(out + i, left);
        }
      }
      return true;
  }
  return false;
}

TESSERA_VECTORISED void add_alpha(const uint8_t* rgb, uint8_t* rgba, int pixels) {
  const Bytes opaque = ~Bytes{};
  for (int x = 0; x < pixels; x += 4) {
    Bytes four;
    std::memcpy(&four, rgb + 3 * x, sizeof four);
    four = __builtin_shufflevector(four, opaque, 0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16);
    std::memcpy(rgba + 4 * x, &four, sizeof four);
  }
}

/// The inflated content of a file's IDAT chunks.
class PixelStream {
 public:
  explicit PixelStream(const std::vector<PngChunk>& chunks) : next_(chunks.begin()), end_(chunks.end()) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  /// Returns the number of bytes that it could give, or nothing if the data are damaged.
  std::optional<size_t> read(uint8_t* bytes, size_t count) {
    state_->next_out = bytes;
    state_->avail_out = count;
    while (state_->avail_out > 0 && state_->block_state != ISAL_BLOCK_FINISH) {
      const auto before = std::pair(state_->avail_in, state_->avail_out);
      if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) return std::nullopt;
      if (before != std::pair(state_->avail_in, state_->avail_out)) continue;
      if (state_->block_state == ISAL_BLOCK_FINISH) break;
      next_ = std::find_if(next_, end_, [](const PngChunk& chunk) { return chunk.type == "IDAT"; });
      if (state_->avail_in > 0 || next_ == end_) return std::nullopt;
      state_->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(next_->data.data()));
      state_->avail_in = next_++->data.size();
    }
    return count - state_->avail_out;
  }

 private:
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
  std::vector<PngChunk>::const_iterator next_;
  std::vector<PngChunk>::const_iterator end_;
};

/// The channels of a plain file, or 0 for another kind.
int plain_channels(const std::vector<PngChunk>& chunks) {
  using namespace std::string_view_literals;
  for (const PngChunk& chunk : chunks) {
    const bool optional = (chunk.type[0] & 0x20) != 0 && chunk.type != "tRNS";
    if (!optional && chunk.type != "IHDR" && chunk.type != "IDAT" && chunk.type != "IEND") return 0;
  }
  const std::string_view kind = chunks[0].data.substr(8);  // Depth, colour, compression, filtering, interlacing.
  return kind == "\x08\x02\0\0\0"sv ? 3 : kind == "\x08\x06\0\0\0"sv ? 4 : 0;
}

std::optional<Image> read_plain(const std::vector<PngChunk>& chunks, ImageSize size, bool alpha) {
  const int channels = plain_channels(chunks);
  if (channels == 0) return std::nullopt;
  Image image = reserved_raster<uint8_t>(size.width, size.height, alpha ? 4 : channels);
  const size_t row_bytes = size.width * channels;
  // ISA-L saves its 32 kB window on each call, so it is asked for many rows at once.
  const int band_rows = std::clamp<int>((256 << 10) / row_bytes, 1, size.height);
  std::vector<uint8_t> band(band_rows * (row_bytes + 1) + margin);
  std::vector<uint8_t> row(row_bytes + 2 * margin);
  std::vector<uint8_t> above(row.size());
  std::vector<uint8_t> widened(size.width * 4 + margin);
  PixelStream stream(chunks);
  for (int top = 0; top < size.height; top += band_rows) {
    const size_t wanted = std::min(band_rows, size.height - top) * (row_bytes + 1);
    if (stream.read(band.data(), wanted) != wanted) return std::nullopt;
    for (size_t start = 0; start < wanted; start += row_bytes + 1) {
      uint8_t* pixels = &row[margin];
      if (!unfilter(band[start], &band[start + 1], &above[margin], pixels, row_bytes, channels)) return std::nullopt;
      if (image.channels != channels) {
        add_alpha(pixels, widened.data(), size.width);
        pixels = widened.data();
      }
      image.samples.insert(image.samples.end(), pixels, pixels + size.width * image.channels);
      row.swap(above);
    }
  }
  if (stream.read(band.data(), 1) != 0) return std::nullopt;  // This checks the stream's own checksum.
  return image;
}

template <class Sample>
Raster<Sample> read_with_spng(std::string_view bytes, const std::string& name) {
  const ImageSize size = png_size(bytes, name);
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0), spng_ctx_free);
  spng_set_chunk_limits(context.get(), 64 << 20, 256 << 20);
  spng_set_png_buffer(context.get(), bytes.data(), bytes.size());
  Raster<Sample> image = zeroed_raster<Sample>(size.width, size.height, 4);
  if (const int error = spng_decode_image(context.get(), image.samples.data(), image.samples.size() * sizeof(Sample),
                                          sizeof(Sample) == 1 ? SPNG_FMT_RGBA8 : SPNG_FMT_RGBA16, SPNG_DECODE_TRNS)) {
    fail_damaged(name, "PNG", spng_strerror(error));
  }
  return image;
}

}  // namespace

ImageSize png_size(std::string_view bytes, const std::string& name) {
  if (bytes.size() < 33) fail_truncated(name, "PNG");
  if (bytes.substr(12, 4) != "IHDR") fail_damaged(name, "PNG", "it has no header");
  const auto side = [&](size_t at) {
    return static_cast<int>(std::min<uint32_t>(big_endian(bytes.substr(at)), INT_MAX));
  };
  return {side(16), side(20)};
}

bool png_has_16_bits(std::string_view bytes) { return is_png(bytes) && bytes.size() > 24 && bytes[24] == 16; }

Image read_png(std::string_view bytes, const std::string& name, bool alpha) {
  if (auto image = read_plain(png_chunks(bytes, name), png_size(bytes, name), alpha)) return std::move(*image);
  return read_with_spng<uint8_t>(bytes, name);
}

Image16 read_png16(std::string_view bytes, const std::string& name) {
  png_chunks(bytes, name);  // libspng stops at the last row, and would not miss the file's end.
  return read_with_spng<uint16_t>(bytes, name);
}

}  // namespace tessera
