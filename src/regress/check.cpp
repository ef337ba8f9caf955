#include "regress/check.h"

#include "core/limits.h"
#include "image/decode.h"
#include "image/diff_image.h"
#include "image/encode.h"
#include "image/ignore.h"
#include "regress/changes.h"
#include "regress/paths.h"

namespace tessera {
namespace {

/// The report shows the goldens of so many tests that pass, if they are small, and only lists the rest.
constexpr size_t shown_passes = 200;
constexpr size_t shown_bytes = 1 << 20;

struct Golden {
  std::string bytes;
  std::optional<GoldenRecord> record;
  Image image;
};

GoldenRecord record_of(const Drawn& drawn) {
  GoldenRecord record{drawn.renderer};
  for (const ObjectReport& object : drawn.picture.objects) {
    record.objects.push_back({object.name, object.primitives, std::string(object.unit), !object.exact, object.extent});
  }
  return record;
}

void explain(TestResult& test, const Comparison& comparison, const std::optional<GoldenRecord>& before,
             const GoldenRecord& after) {
  if (before) test.details = count_changes(*before, after);
  const bool passed = comparison.passed() && test.details.empty();
  test.outcome = passed ? Outcome::passed : Outcome::failed;
  test.status = passed ? Status::ok : Status::different;
  test.message =
      passed || !comparison.passed() ? describe(comparison) : "the geometry changed, though the picture looks the same";
  test.comparison = comparison;
  if (passed) return;
  for (std::string& line : objects_involved(before.value_or(GoldenRecord{}), after, comparison))
    test.details.push_back(std::move(line));
  if (before && before->renderer != after.renderer) {
    test.details.push_back(fmt::format("the golden was drawn by another renderer: {}", before->renderer));
  }
}

void compare_with_golden(TestResult& test, const fs::path& path, const Drawn& drawn, const ResultsFolder& folder) {
  // An LFS pointer throws from here: the golden that it stands for may be right, and must not be replaced unseen.
  Golden golden{read_file(path, limits::image_file_bytes)};
  try {
    golden.image = decode_image(golden.bytes, path.string());
    golden.record = read_golden_record(golden.bytes, path.string());
  } catch (const Error& error) {
    set_error(test, error);
    return;
  }
  const Comparison comparison = compare_images(golden.image, drawn.picture.image, drawn.scene.tolerance);
  explain(test, comparison, golden.record, record_of(drawn));
  const bool failed = test.outcome == Outcome::failed;
  if (failed || (test.index < shown_passes && golden.bytes.size() <= shown_bytes)) {
    test.expected = folder.add_image(test, "expected", golden.bytes);
  }
  if (failed)
    test.diff = folder.add_image(
        test, "diff", encode_png(diff_image(golden.image, drawn.picture.image, comparison, drawn.scene.tolerance)));
}

}  // namespace

void set_error(TestResult& test, const Error& error) {
  test.outcome = Outcome::error;
  test.status = error.status();
  test.message = error.what();
}

void check_frame(TestResult& test, const Drawn& drawn, const ResultsFolder& folder, bool update) {
  test.seconds = drawn.seconds;
  try {
    const fs::path path = golden_path(test.scene, test.frame);
    if (std::error_code error; fs::status(path, error).type() != fs::file_type::not_found) {
      compare_with_golden(test, path, drawn, folder);
    } else {
      ignored_pixels(drawn.scene.tolerance, drawn.picture.image.width,
                     drawn.picture.image.height);  // A wrong mask is told of at once.
      test.outcome = Outcome::missing;
      test.status = Status::different;
      test.message = fmt::format("there was no golden at {}", path.string());
    }
    if (test.outcome == Outcome::passed) return;
    const std::string png = encode_golden(drawn.picture.image, record_of(drawn));
    test.actual = folder.add_image(test, "actual", png);
    if (!update) return;
    write_file(writable_golden(test.scene, test.frame), png);
    test.outcome = Outcome::updated;
    test.status = Status::ok;
  } catch (...) {
    set_error(test, current_error());
  }
}

}  // namespace tessera
