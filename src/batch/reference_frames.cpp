#include "batch/reference_frames.h"

#include <algorithm>
#include <cmath>

#include "core/hash.h"
#include "image/compare.h"
#include "image/metrics.h"
#include "scene/json.h"

namespace tessera {
namespace {

Value rounded(double number) { return std::isfinite(number) ? Value(std::round(number * 1e4) / 1e4) : Value(); }

}  // namespace

size_t ReferenceFrames::reference_of(const Sequence& sequence, size_t picture) const {
  const std::vector<Axis>& axes = sequence.axes();
  const SceneDocument& document = sequence.document();
  if (axes.empty()) fail_input("{}: --reference needs a sweep; add --vary", document.file);
  auto axis = axes.end() - 1;
  size_t chosen = choice_ == "first" ? 0 : axis->values.size() - 1;
  if (choice_ != "first" && choice_ != "last") {
    const auto [path, text] = split_assignment(choice_, "--reference");
    const auto resolved = [&](const std::string& typed) { return resolve_path(document.root, typed, document.file); };
    axis = std::ranges::find(axes, resolved(path), [&](const Axis& a) { return resolved(a.path); });
    if (axis == axes.end())
      fail_input("{}: --reference {}: that path is not varied; name one that is", document.file, choice_);
    chosen = std::ranges::find(axis->values, to_label(parse_value(text)), to_label) - axis->values.begin();
    if (chosen == axis->values.size())
      fail_input("{}: --reference {}: the sweep has no such value; add it", document.file, choice_);
  }
  size_t stride = 1;
  for (auto later = axis + 1; later != axes.end(); ++later) stride *= later->values.size();
  const auto starts = sequence.variant_starts();
  const size_t variant = std::ranges::upper_bound(starts, picture) - starts.begin() - 1;
  const size_t start = starts[variant - variant / stride % axis->values.size() * stride + chosen * stride];
  const size_t number = picture - starts[variant];
  if (number >= static_cast<size_t>(sequence.key(start).count))
    fail_input("{}: --reference {}: it has no frame {}", document.file, choice_, number);
  return start + number;
}

Value ReferenceFrames::measure(const Job& job, const Drawn& drawn) {
  const size_t reference = reference_of(*job.sequence, job.picture);
  images_.trim();
  const auto kept = images_.get(hash_of(job.index - job.picture, reference),
                                [&] { return std::make_shared<const Kept>(Kept{drawn.draw_other(reference)}); });
  const Image& image = drawn.picture.image;
  const Comparison comparison = compare_images(kept->image, image);
  const bool comparable = comparison.verdict != Verdict::other_size;
  return Value::Members{{"looks_same", comparison.passed()},
                        {"differing_pixels", comparable ? Value(comparison.differing_pixels) : Value()},
                        {"mean_error", comparable ? rounded(comparison.mean_error) : Value()},
                        {"psnr", comparable ? rounded(psnr(kept->image, image)) : Value()}};
}

}  // namespace tessera
