#pragma once

#include <array>
#include <cstdint>

#include "scene/field_types.h"

namespace tessera {

enum class Domain { quads, triangles, isolines };
constexpr std::string_view names_of(Domain /*tag*/) { return "quads triangles isolines"; }

enum class Spacing { equal, fractional_even, fractional_odd };
constexpr std::string_view names_of(Spacing /*tag*/) { return "equal fractional_even fractional_odd"; }

enum class Winding { ccw, cw };
constexpr std::string_view names_of(Winding /*tag*/) { return "ccw cw"; }

constexpr double max_tessellation_level = 64;

struct LevelOfDetail {
  std::optional<double> edge_pixels;
  std::optional<double> distance;
  double min_level = 1;
  double max_level = max_tessellation_level;
};

/// The tessellator's settings.
struct Tessellation {
  Domain domain = Domain::quads;
  Spacing spacing = Spacing::equal;
  Winding winding = Winding::ccw;
  std::array<double, 2> inner{1, 1};
  std::array<double, 4> outer{1, 1, 1, 1};
  std::optional<LevelOfDetail> lod;

  void set_all_levels(double level);
};

/// What the tessellator makes of one patch.
struct PatchCounts {
  uint64_t vertices = 0;
  uint64_t primitives = 0;  ///< Triangles, or the segments of isolines.
};

/// By the GL's rules. With a level of detail, this is the most that a patch can have.
PatchCounts count_patch(const Tessellation& tessellation);

void describe(Fields& f, LevelOfDetail& lod);

/// The fields that patches and models share. The domain must be set already.
void describe_levels(Fields& f, Tessellation& tessellation, double default_level);

}  // namespace tessera
