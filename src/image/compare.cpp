#include "image/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <utility>

#include "core/parallel.h"
#include "core/text.h"
#include "image/convert.h"
#include "image/ignore.h"
#include "image/row_errors.h"
#include "image/verdict.h"

namespace tessera {
namespace {

struct Tally {
  int64_t differing = 0;
  int64_t over_limit = 0;
  int64_t sum = 0;
  int worst = 0;
};

/// Adds one row's errors, and grows each cell's changed part around those above the limit.
template <class Sample>
void tally_row(const std::vector<Sample>& errors, Sample limit, int y, Cells& cells, Tally& tally) {
  for (int column = 0; column < cells.columns; ++column) {
    const Sample* part = &errors[column * Cells::side];
    Sample worst = 0;
    Sample differing = 0;
    Sample over_limit = 0;
    int sum = 0;
    for (int x = 0; x < Cells::side; ++x) {
      worst = std::max(worst, part[x]);
      differing += part[x] > 0 ? 1 : 0;
      over_limit += part[x] > limit ? 1 : 0;
      sum += part[x];
    }
    tally = {tally.differing + differing, tally.over_limit + over_limit, tally.sum + sum,
             std::max<int>(tally.worst, worst)};
    if (over_limit == 0) continue;
    int first = 0;
    int last = Cells::side - 1;
    while (part[first] <= limit) ++first;
    while (part[last] <= limit) --last;
    Rect& changed = cells.at(column, y / Cells::side).changed;
    changed = enclosing(changed, {column * Cells::side + first, y, last - first + 1, 1});
  }
}

template <class Sample>
Tally tally_errors(const Raster<Sample>& expected, const Raster<Sample>& actual, Sample limit, Cells& cells) {
  Tally total;
  std::mutex mutex;
  // Threads pay only on large images.
  const int band = Cells::side * std::max(1, (1 << 20) / (expected.width * Cells::side));
  parallel_for((expected.height + band - 1) / band, [&](size_t index) {
    Tally tally;
    std::vector<Sample> errors(cells.columns * Cells::side);
    for (int y = index * band; y < std::min<int>(expected.height, (index + 1) * band); ++y) {
      if (row_errors(expected, actual, y, errors.data())) tally_row(errors, limit, y, cells, tally);
    }
    const std::lock_guard lock(mutex);
    total = {total.differing + tally.differing, total.over_limit + tally.over_limit, total.sum + tally.sum,
             std::max(total.worst, tally.worst)};
  });
  return total;
}

/// Joins the failing cells that touch, and takes in a change that spills over into the next cell.
void locate(Cells& cells, Comparison& comparison) {
  for (size_t seed = 0; seed < cells.all.size(); ++seed) {
    if (!std::exchange(cells.all[seed].fails, false)) continue;
    Rect region;
    for (std::vector<int> open{static_cast<int>(seed)}; !open.empty();) {
      const int cell = open.back();
      open.pop_back();
      const Rect changed = cells.all[cell].changed;
      const Rect reach{changed.x - 1, changed.y - 1, changed.width + 2, changed.height + 2};
      const Rect around =
          intersection({cell % cells.columns - 1, cell / cells.columns - 1, 3, 3}, {0, 0, cells.columns, cells.rows});
      for (int row = around.y; row < around.bottom(); ++row) {
        for (int column = around.x; column < around.right(); ++column) {
          Cells::Cell& next = cells.at(column, row);
          if (!intersection(reach, next.changed).empty()) region = enclosing(region, next.changed);
          if (std::exchange(next.fails, false)) open.push_back(row * cells.columns + column);
        }
      }
    }
    comparison.regions.push_back(region);
    comparison.where = enclosing(comparison.where, region);
  }
  std::ranges::stable_sort(comparison.regions, std::greater(), [](const Rect& r) { return r.width * r.height; });
}

void apply_limits(const Tolerance& tolerance, int64_t over_limit, int64_t pixels, Cells& cells,
                  Comparison& comparison) {
  int64_t allowed = 0;
  if (!tolerance.exact && (tolerance.max_differing_pixels || tolerance.max_differing_percent)) {
    allowed = static_cast<int64_t>(pixels * tolerance.max_differing_percent.value_or(100) / 100 + 1e-6);
    if (tolerance.max_differing_pixels) allowed = std::min<int64_t>(allowed, *tolerance.max_differing_pixels);
  }
  const double limit = tolerance.exact ? 0 : tolerance.max_channel_difference.value_or(0);
  comparison.reason = fmt::format("{} differ{}{}, and {} may", counted(over_limit, "pixel"), over_limit == 1 ? "s" : "",
                                  limit > 0 ? " by more than " + format_number(limit) : "",
                                  allowed == 0 ? "none" : with_commas(allowed));
  if (over_limit <= allowed) return;
  comparison.verdict = Verdict::over_limit;
  for (Cells::Cell& cell : cells.all) cell.fails = !cell.changed.empty();
}

template <class Sample>
Comparison compare_all_pixels(const Raster<Sample>& expected, const Raster<Sample>& actual, const Tolerance& tolerance,
                              int64_t pixels) {
  constexpr int step = sizeof(Sample) == 1 ? 1 : 257;
  const bool by_limits = tolerance.exact || tolerance.max_channel_difference || tolerance.max_differing_pixels ||
                         tolerance.max_differing_percent;
  const double limit = tolerance.exact ? 0 : tolerance.max_channel_difference.value_or(by_limits ? 0 : rounding_steps);
  Cells cells(expected.width, expected.height);
  const Tally tally = tally_errors(expected, actual, static_cast<Sample>(std::clamp(limit, 0.0, 255.0) * step), cells);
  if (tally.differing == 0) return {.reason = "identical"};
  Comparison comparison{.verdict = Verdict::equivalent,
                        .reason = "differs only as drivers do",
                        .differing_pixels = tally.differing,
                        .mean_error = 1.0 * tally.sum / pixels / step,
                        .worst_error = 1.0 * tally.worst / step};
  if (by_limits) {
    apply_limits(tolerance, tally.over_limit, pixels, cells, comparison);
  } else if (tally.over_limit > 0) {
    if constexpr (step == 1) {
      judge(expected, actual, cells, comparison);
    } else {
      judge(to_8_bits(expected), to_8_bits(actual), cells, comparison);
    }
  }
  locate(cells, comparison);
  return comparison;
}

template <class Sample>
Comparison compare_rasters(const Raster<Sample>& expected, const Raster<Sample>& actual, const Tolerance& tolerance) {
  if (expected.width != actual.width || expected.height != actual.height) {
    return {.verdict = Verdict::other_size,
            .reason = fmt::format("the size is {}x{}, not {}x{}", actual.width, actual.height, expected.width,
                                  expected.height)};
  }
  const Image ignored = ignored_pixels(tolerance, expected.width, expected.height);
  if (ignored.empty())
    return compare_all_pixels(expected, actual, tolerance, int64_t{expected.width} * expected.height);
  Raster<Sample> patched = actual;
  blot_out(ignored, expected, patched);
  return compare_all_pixels(expected, patched, tolerance, std::ranges::count(ignored.samples, 0));
}

}  // namespace

Comparison compare_images(const Image& expected, const Image& actual, const Tolerance& tolerance) {
  const MatchedPair pair(expected, actual);
  return compare_rasters(pair.first(), pair.second(), tolerance);
}

Comparison compare_images(const Image16& expected, const Image16& actual, const Tolerance& tolerance) {
  return compare_rasters(expected, actual, tolerance);
}

std::string verdict_name(Verdict verdict) {
  constexpr std::array names{"identical", "equivalent", "other_size", "patch",     "tint",
                             "moved",     "shifted",    "sharpness",  "over_limit"};
  return names.at(static_cast<size_t>(verdict));
}

std::string describe(const Comparison& comparison) {
  const Rect& where = comparison.where;
  if (where.empty()) return comparison.reason;
  const size_t places = comparison.regions.size();
  return fmt::format("{}, in {}{}x{} pixels at ({}, {})", comparison.reason,
                     places > 1 ? counted(places, "place") + " within " : "", where.width, where.height, where.x,
                     where.y);
}

}  // namespace tessera
