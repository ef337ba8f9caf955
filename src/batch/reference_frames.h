#pragma once

#include "batch/pipeline.h"

namespace tessera {

/// Measures each frame of a sweep against a reference frame: the one with the same other values and frame number.
class ReferenceFrames {
 public:
  /// `choice` is "PATH=VALUE", or "first" or "last" for that value of the last varied path.
  explicit ReferenceFrames(std::string choice) : choice_(std::move(choice)) {}

  /// The reference of a picture. Bad input, if the sweep has none.
  size_t reference_of(const Sequence& sequence, size_t picture) const;

  /// The verdict and the errors, for a report. It may be called from many threads.
  Value measure(const Job& job, const Drawn& drawn);

 private:
  struct Kept {
    Image image;

    size_t memory_bytes() const { return image.samples.size(); }
  };

  std::string choice_;
  Cache<const Kept> images_{256 << 20};
};

}  // namespace tessera
