#pragma once

#include <optional>

#include "core/files.h"
#include "image/compare.h"

namespace tessera {

struct Scores {
  double psnr = 0;
  double ssim = 0;
  double flip = 0;
};

struct FileRequest {
  fs::path expected;
  fs::path actual;
  Tolerance tolerance;
  fs::path diff;  ///< Where to write the diff image, if anywhere.
  bool diff_when_passed = true;
  bool scores = false;
};

struct FileComparison {
  Comparison comparison;
  std::optional<Scores> scores;  ///< If they were asked for, and the sizes agree.
};

FileComparison compare_files(const FileRequest& request);

}  // namespace tessera
