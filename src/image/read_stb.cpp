// stb_image reads zeros past the end of a file, so that it takes a truncated one for whole, or loops for ever. Here it
// reads through a callback that throws at the end instead, and its memory is tracked so that nothing leaks then.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "image/formats.h"

namespace tessera {
namespace {

thread_local std::vector<void*> live_blocks;

void* tracked_realloc(void* block, size_t bytes) {
  std::erase(live_blocks, block);
  return live_blocks.emplace_back(std::realloc(block, bytes));
}

void tracked_free(void* block) {
  std::erase(live_blocks, block);
  std::free(block);
}

}  // namespace
}  // namespace tessera

#define STBI_MALLOC(bytes) tessera::tracked_realloc(nullptr, bytes)
#define STBI_REALLOC tessera::tracked_realloc
#define STBI_FREE tessera::tracked_free
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_GIF
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

namespace tessera {
namespace {

struct Source {
  std::string_view rest;
  const std::string& name;
  const char* read_ahead = nullptr;  ///< stb's own buffer, which it fills first. Only that may be filled in part.

  ~Source() {
    while (!live_blocks.empty()) tracked_free(live_blocks.back());
  }

  static int read(void* user, char* data, int wanted) {
    Source& source = *static_cast<Source*>(user);
    if (source.read_ahead == nullptr) source.read_ahead = data;
    const int count = source.rest.copy(data, wanted);
    if (count < wanted && (count == 0 || data != source.read_ahead)) fail_truncated(source.name, "image");
    source.rest.remove_prefix(count);
    return count;
  }

  static void skip(void* user, int count) {
    std::string_view& rest = static_cast<Source*>(user)->rest;
    rest.remove_prefix(std::min<size_t>(count, rest.size()));
  }

  static int at_end(void* user) { return static_cast<Source*>(user)->rest.empty() ? 1 : 0; }
};

template <class Sample, class Load>
Raster<Sample> load_with(Load load, std::string_view bytes, const std::string& name, int channels) {
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  Source source{bytes, name};
  Raster<Sample> image;
  int stored_channels = 0;
  const Sample* samples = load(&callbacks, &source, &image.width, &image.height, &stored_channels, channels);
  if (samples == nullptr)
    fail_damaged(name, "image", stbi_failure_reason() != nullptr ? stbi_failure_reason() : "empty");
  image.channels = channels;
  image.samples.assign(samples, samples + size_t{1} * image.width * image.height * channels);
  return image;
}

}  // namespace

std::optional<ImageSize> stb_size(std::string_view bytes) {
  ImageSize size;
  int channels = 0;
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), std::min<size_t>(bytes.size(), INT_MAX),
                            &size.width, &size.height, &channels) == 0) {
    return std::nullopt;
  }
  if (size.height < 0 && size.height != INT_MIN) size.height = -size.height;  // A BMP with its rows from the top.
  return size;
}

Image read_with_stb(std::string_view bytes, const std::string& name) {
  return load_with<uint8_t>(stbi_load_from_callbacks, bytes, name, 4);
}

FloatImage read_radiance(std::string_view bytes, const std::string& name) {
  return load_with<float>(stbi_loadf_from_callbacks, bytes, name, 3);
}

}  // namespace tessera
