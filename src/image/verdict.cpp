// Each test gives a severity, which fails above 1. Most are a share of the evidence at hand, with a constant added
// below the line so that a handful of pixels cannot decide. docs/regression.md gives the margins on both sides.

#include "image/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"

namespace tessera {
namespace {

/// The limits for one extent of the picture. A small window is allowed more, because noise does not average out in it.
struct Limits {
  double tint_share;
  double least_votes;
  double flipped_share;
  double least_contrast;
};
constexpr Limits window_limits{0.55, 100 * full_vote, 0.1, 40'000};
constexpr Limits picture_limits{0.4, 30 * full_vote, 0.03, 100'000};

constexpr double solid_stray_limit = 8;
constexpr double stray_share_limit = 0.04;
constexpr double lone_stray_limit = 16;
constexpr double shift_limit_pixels = 0.3;
constexpr double crease_limit = 24;
constexpr double detail_limit = 0.12;
constexpr double least_energy = 200 * 3 * 256 * 256;

double patch_severity(const Evidence& e) {
  return std::max(e.solid_stray / solid_stray_limit, e.lone_stray / lone_stray_limit);
}

/// Resampling a thin line makes its peak stray, and moving an edge changes the sum, but only a tint does both one way.
double tint_severity(const Evidence::Channel& c, const Limits& limits) {
  if (c.net_votes == 0 || c.all_change == 0) return 0;
  const double direction = c.net_votes > 0 ? 1 : -1;
  return std::min(direction * c.net_votes / (c.all_votes + limits.least_votes),
                  direction * c.net_change / c.all_change) /
         limits.tint_share;
}

double tint_severity(const Evidence& e, const Limits& limits) {
  double severity = 0;
  for (const Evidence::Channel& channel : e.channels) severity = std::max(severity, tint_severity(channel, limits));
  // Drivers settle depth fights differently, and always the same way, but only at a few of the pixels along edges.
  return std::min(severity, e.stray_pixels / (stray_share_limit * e.edge_pixels + 0.01));
}

double moved_severity(const Evidence& e, const Limits& limits) {
  return e.flipped / (e.contrast + limits.least_contrast) / limits.flipped_share;
}

/// How far the edges have moved along an axis, after Lucas and Kanade (1981). Edges of all directions count below the
/// line, or a few pixels' slip along nearly level lines would look large. The summed slopes are four times too steep.
double shift_pixels(const Evidence& e, int axis) { return 4 * e.drift[axis] / (e.slope_energy + least_energy); }

double detail_gain(const Evidence& e) {
  return (e.detail[1] - e.detail[0]) / (e.detail[0] + e.detail[1] + least_energy);
}

/// Such a change tips the colour one way too, but people would not call it a tint.
bool is_small_and_strong(const Evidence& e) {
  return e.solid_stray > 32 &&
         std::ranges::all_of(e.channels, [](const auto& c) { return c.all_votes < 1000 * full_vote; });
}

/// "darker", "tinted, with less green".
std::string tint_reason(const Evidence& e, const Limits& limits) {
  const std::array<std::string, 4> names{"red", "green", "blue", "alpha"};
  const double strongest = tint_severity(e, limits);
  std::vector<std::string> phrases;
  for (const bool higher : {false, true}) {
    std::vector<std::string> channels;
    for (int c = 0; c < 4; ++c) {
      if (tint_severity(e.channels[c], limits) >= strongest / 2 && (e.channels[c].net_votes > 0) == higher) {
        channels.push_back(names[c]);
      }
    }
    if (channels.empty()) continue;
    if (channels.back() == "alpha") return higher ? "more opaque" : "more transparent";
    if (channels.size() == 3) return higher ? "brighter" : "darker";
    phrases.push_back((higher ? "more " : "less ") + join(channels, " and "));
  }
  return "tinted, with " + join(phrases, " and ");
}

/// Runs the tests, and keeps the finding that best explains the change.
class Jury {
 public:
  Jury(Cells& cells, std::vector<Evidence> evidence, Comparison& comparison)
      : cells_(cells), evidence_(std::move(evidence)), comparison_(comparison) {}

  void test_picture(double pixels) {
    const Rect all{0, 0, cells_.columns, cells_.rows};
    const Evidence e = sum(all);
    Limits limits = picture_limits;
    limits.least_votes = std::min(limits.least_votes, pixels / 2);
    limits.least_contrast = std::min(limits.least_contrast, pixels * 64);
    const double x = shift_pixels(e, 0);
    const double y = shift_pixels(e, 1);
    test_tint_and_edges(all, e, limits);
    if (fails(std::hypot(x, y) / shift_limit_pixels, all, [](const Evidence&) { return true; })) {
      find(Verdict::shifted, [&] {
        return fmt::format("shifted {}",
                           std::abs(x) > std::abs(y) ? (x > 0 ? "right" : "left") : (y > 0 ? "down" : "up"));
      });
    }
    if (fails(std::abs(detail_gain(e)) / detail_limit, all, [](const Evidence&) { return true; })) {
      find(Verdict::sharpness, [&] { return detail_gain(e) > 0 ? "sharper or noisier" : "blurrier"; });
    }
  }

  /// The cell itself, and the window of 2x2 cells that starts at it.
  void test_around(int column, int row) {
    const Rect cell{column, row, 1, 1};
    if (fails(patch_severity(sum(cell)), cell, [](const Evidence&) { return true; })) find_patch();
    const Rect window = window_at(column, row);
    test_tint_and_edges(window, sum(window), window_limits);
  }

  void test_creases(int column, int row) {
    const Rect window = window_at(column, row);
    const auto creases = static_cast<double>(sum(window).net_creases);
    if (fails(std::abs(creases) / crease_limit, window, [](const Evidence& cell) { return cell.net_creases != 0; })) {
      find(Verdict::sharpness, [&] { return creases > 0 ? "faceted, banded or grainy" : "smoother"; });
    }
  }

 private:
  Rect window_at(int column, int row) const {
    return intersection({column, row, 2, 2}, {0, 0, cells_.columns, cells_.rows});
  }

  void test_tint_and_edges(const Rect& area, const Evidence& e, const Limits& limits) {
    if (fails(tint_severity(e, limits), area, [&](const Evidence& cell) { return tint_severity(cell, limits) > 0; })) {
      if (is_small_and_strong(e)) find_patch();
      find(Verdict::tint, [&] { return tint_reason(e, limits); });
    }
    if (fails(moved_severity(e, limits), area, [](const Evidence& cell) { return cell.flipped > 0; })) {
      find(Verdict::moved, [] { return "edges or lines moved"; });
    }
  }

  Evidence sum(const Rect& area) const {
    Evidence total;
    for (int row = area.y; row < area.bottom(); ++row) {
      for (int i = row * cells_.columns + area.x, end = i + area.width; i < end; ++i) {
        if (!cells_.all[i].changed.empty()) total += evidence_[i];
      }
    }
    return total;
  }

  template <class Involved>
  bool fails(double severity, const Rect& area, Involved involved) {
    comparison_.severity = std::max(comparison_.severity, severity);
    for (int row = area.y; row < area.bottom() && severity > 1; ++row) {
      for (int i = row * cells_.columns + area.x, end = i + area.width; i < end; ++i) {
        if (!cells_.all[i].changed.empty() && involved(evidence_[i])) cells_.all[i].fails = true;
      }
    }
    return severity > 1;
  }

  void find_patch() {
    find(Verdict::patch, [] { return "something appeared, vanished or changed colour"; });
  }

  /// The first finding stands, and the whole picture is tested first.
  template <class Reason>
  void find(Verdict verdict, Reason reason) {
    if (!comparison_.passed()) return;
    comparison_.verdict = verdict;
    comparison_.reason = reason();
  }

  Cells& cells_;
  std::vector<Evidence> evidence_;
  Comparison& comparison_;
};

}  // namespace

void judge(const Image& expected, const Image& actual, Cells& cells, Comparison& comparison) {
  Jury jury(cells, gather_evidence(expected, actual, cells), comparison);
  jury.test_picture(1.0 * expected.width * expected.height);
  for (int row = 0; row < cells.rows; ++row) {
    for (int column = 0; column < cells.columns; ++column) jury.test_around(column, row);
  }
  // Last, as most other changes make creases too.
  for (int row = 0; row < cells.rows; ++row) {
    for (int column = 0; column < cells.columns; ++column) jury.test_creases(column, row);
  }
}

}  // namespace tessera
