#include "image/compare_files.h"

#include "core/limits.h"
#include "core/parallel.h"
#include "image/convert.h"
#include "image/decode.h"
#include "image/diff_image.h"
#include "image/encode.h"
#include "image/ignore.h"
#include "image/metrics.h"

namespace tessera {
namespace {

Scores score(const Image& expected, Image actual, const Tolerance& tolerance) {
  blot_out(ignored_pixels(tolerance, expected.width, expected.height), expected, actual);
  return {psnr(expected, actual), ssim(expected, actual), flip(expected, actual)};
}

}  // namespace

FileComparison compare_files(const FileRequest& request) {
  const std::string names[2] = {request.expected.string(), request.actual.string()};
  std::string bytes[2];
  Image images[2];
  Image16 deep[2];
  parallel_for(2, [&](size_t i) {
    bytes[i] = read_file(names[i], limits::image_file_bytes);
    if (has_16_bits(bytes[i])) deep[i] = decode_rgba16(bytes[i], names[i]);
    images[i] = deep[i].empty() ? decode_image(bytes[i], names[i]) : to_8_bits(deep[i]);
  });
  FileComparison result;
  if (deep[0].empty() && deep[1].empty()) {
    result.comparison = compare_images(images[0], images[1], request.tolerance);
  } else {
    for (int i = 0; i < 2; ++i) {
      if (deep[i].empty()) deep[i] = to_16_bits(with_channels(images[i], 4));
    }
    result.comparison = compare_images(deep[0], deep[1], request.tolerance);
  }
  if (request.scores && result.comparison.verdict != Verdict::other_size) {
    const MatchedPair pair(images[0], images[1]);
    result.scores = score(pair.first(), pair.second(), request.tolerance);
  }
  if (!request.diff.empty() && (request.diff_when_passed || !result.comparison.passed())) {
    const Image diff = diff_image(images[0], images[1], result.comparison, request.tolerance);
    write_file(request.diff, extension_of(request.diff).starts_with(".jp") ? encode_jpeg(diff) : encode_png(diff));
  }
  return result;
}

}  // namespace tessera
