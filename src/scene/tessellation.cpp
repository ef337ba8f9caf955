#include "scene/tessellation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "scene/fields.h"

namespace tessera {
namespace {

constexpr Rule level_range{1, max_tessellation_level};

uint64_t segments(double level, Spacing spacing) {
  // The GL gets the level in single precision.
  const auto whole = static_cast<uint64_t>(std::ceil(static_cast<float>(level)));
  if (spacing == Spacing::fractional_even) return whole + whole % 2;
  if (spacing == Spacing::fractional_odd) return std::min<uint64_t>(whole | 1U, 63);
  return whole;
}

void apply_levels(Fields& f, std::string_view name, const OneOrMore<double>& given, std::span<double> levels,
                  Domain domain) {
  if (!f.has(name) || !f.sound()) return;
  if (levels.empty() || (given.size() != 1 && given.size() != levels.size())) {
    return f.refuse(
        name, fmt::format("found {} levels, but the {} domain has {}", given.size(), name_of(domain), levels.size()));
  }
  for (size_t i = 0; i < levels.size(); ++i) levels[i] = given(i);
}

size_t outer_levels(Domain domain) { return 4 - static_cast<size_t>(domain); }
size_t inner_levels(Domain domain) { return 2 - static_cast<size_t>(domain); }

}  // namespace

void Tessellation::set_all_levels(double level) {
  inner.fill(level);
  outer.fill(level);
}

PatchCounts count_patch(const Tessellation& tessellation) {
  Tessellation t = tessellation;
  if (t.lod) t.set_all_levels(t.lod->max_level);
  if (t.domain == Domain::isolines) {
    const uint64_t lines = segments(t.outer[0], Spacing::equal);
    const uint64_t pieces = segments(t.outer[1], t.spacing);
    return {lines * (pieces + 1), lines * pieces};
  }
  uint64_t rim = 0;
  for (size_t i = 0; i < outer_levels(t.domain); ++i) rim += segments(t.outer[i], t.spacing);
  uint64_t m = segments(t.inner[0], t.spacing);
  uint64_t n = t.domain == Domain::quads ? segments(t.inner[1], t.spacing) : m;
  if (rim > outer_levels(t.domain) || m > 1 || n > 1) {
    // Unless every level is 1, an inner level of 1 counts as a little more than 1.
    m = std::max(m, segments(1.5, t.spacing));
    n = std::max(n, segments(1.5, t.spacing));
  }
  uint64_t interior = (m - 1) * (n - 1);
  if (t.domain == Domain::triangles) interior = m % 2 == 1 ? 3 * interior / 4 : 3 * m * (m - 2) / 4 + 1;
  return {rim + interior, rim + 2 * interior - 2};
}

void describe(Fields& f, LevelOfDetail& lod) {
  f.title("lod",
          "Levels chosen edge by edge in the control stage. Neighbours agree on the edge that they share, so "
          "no cracks open. Give `edge_pixels` or `distance`.");
  f("edge_pixels", lod.edge_pixels, "The length in pixels that each tessellated edge should have.", positive);
  f("distance", lod.distance, "Edges this near to the camera get `max_level`; twice as far, half of it.", positive);
  f("min_level", lod.min_level, "The lowest level.", level_range);
  f("max_level", lod.max_level, "The highest level.", level_range);
  if (f.sound() && lod.edge_pixels.has_value() == lod.distance.has_value()) {
    f.place().error("needs either \"edge_pixels\" or \"distance\"");
  }
  f.refuse_if(lod.min_level > lod.max_level, "min_level", "must not be greater than max_level");
}

void describe_levels(Fields& f, Tessellation& tessellation, double default_level) {
  double level = default_level;
  OneOrMore<double> inner;
  OneOrMore<double> outer;
  f("spacing", tessellation.spacing, "Levels round up: to a whole, an even or an odd number of segments.");
  f("level", level, "Sets every tessellation level.", level_range);
  f("inner", inner, "The inner levels, in the GL's order. They override `level`.", level_range);
  f("outer", outer, "The outer levels, in the GL's order. They override `level`.", level_range);
  f("lod", tessellation.lod, "Levels that follow the view, in place of the three fields above.");
  tessellation.set_all_levels(level);
  const Domain domain = tessellation.domain;
  apply_levels(f, "inner", inner, std::span(tessellation.inner).first(inner_levels(domain)), domain);
  apply_levels(f, "outer", outer, std::span(tessellation.outer).first(outer_levels(domain)), domain);
  for (const char* fixed : {"level", "inner", "outer"}) {
    f.refuse_if(tessellation.lod && f.has(fixed), fixed, "and lod both set the levels; keep one (see lod.max_level)");
  }
}

}  // namespace tessera
