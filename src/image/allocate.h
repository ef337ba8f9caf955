#pragma once

#include <sys/mman.h>

#include <cstdint>

#include "image/image.h"

namespace tessera {

/// Asks for huge pages, because faulting in a large picture 4 kB at a time takes longer than decoding it.
inline void prefer_huge_pages(void* memory, size_t bytes) {
  constexpr size_t page = 4096;
  if (bytes < (size_t{4} << 20)) return;
  const size_t lead = -reinterpret_cast<uintptr_t>(memory) % page;
  madvise(static_cast<char*>(memory) + lead, bytes - lead, MADV_HUGEPAGE);
}

/// A raster with room for its samples but none yet, to be filled by appending rows.
template <class Sample>
Raster<Sample> reserved_raster(int width, int height, int channels) {
  Raster<Sample> raster;
  raster.width = width;
  raster.height = height;
  raster.channels = channels;
  raster.samples.reserve(size_t{1} * width * height * channels);
  prefer_huge_pages(raster.samples.data(), raster.samples.capacity() * sizeof(Sample));
  return raster;
}

/// The same as Raster's constructor, and quicker for large pictures.
template <class Sample>
Raster<Sample> zeroed_raster(int width, int height, int channels) {
  Raster<Sample> raster = reserved_raster<Sample>(width, height, channels);
  raster.samples.resize(size_t{1} * width * height * channels);
  return raster;
}

}  // namespace tessera
