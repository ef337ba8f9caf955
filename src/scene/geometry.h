#pragma once

#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "scene/color.h"
#include "scene/field_types.h"
#include "scene/tessellation.h"

namespace tessera {

struct VertexColors {
  Bulk<Color> list;
  std::optional<uint32_t> random;
  bool alpha = false;
};

/// Vertices written in the scene file.
struct VertexData {
  Bulk<glm::dvec3> positions;
  Bulk<uint32_t> indices;
  Bulk<glm::dvec3> normals;
  Bulk<glm::dvec2> uvs;
  std::optional<VertexColors> colors;

  size_t corner_count() const { return indices.empty() ? positions.size() : indices.size(); }
};

enum class Space { world, pixels };
constexpr std::string_view names_of(Space /*tag*/) { return "world pixels"; }

/// Triangles, lines or points.
struct Primitives {
  int corners = 3;
  Space space = Space::world;
  VertexData vertices;
};

enum class DisplaceFunction { hann };
constexpr std::string_view names_of(DisplaceFunction /*tag*/) { return "hann"; }

struct Displacement {
  std::optional<DisplaceFunction> function;
  std::filesystem::path texture;
  double height = 1;
};

enum class Surface { flat, bezier };
constexpr std::string_view names_of(Surface /*tag*/) { return "flat bezier"; }

struct Patch {
  Tessellation tessellation;
  Surface surface = Surface::flat;
  int patch_size = 4;
  VertexData vertices;
  glm::ivec2 grid{1};
  std::optional<Displacement> displace;

  /// The vertices in a patch that tessera's own evaluation stage takes.
  int natural_size() const;
};

struct SineWave {
  double amplitude = 0.1;
  double wavelength = 1;
  glm::dvec2 direction{1, 0};
  double period = 1;
};

struct Wave {
  glm::dvec2 size{2};
  glm::ivec2 segments{64};
  std::vector<SineWave> waves{SineWave()};
};

enum class Smoothing { pn, phong };
constexpr std::string_view names_of(Smoothing /*tag*/) { return "pn phong"; }

enum class Up { automatic, x, y, z };
constexpr std::string_view names_of(Up /*tag*/) { return "auto x y z"; }

struct ModelFile {
  std::filesystem::path file;
  Up up = Up::automatic;
  Selector scene;
  Selector clip;
  Smoothing smoothing = Smoothing::pn;
  std::optional<Tessellation> tessellation;
};

struct Plane {
  glm::dvec2 size{1};
};

struct Box {
  glm::dvec3 size{1};
};

struct Sphere {
  double radius = 0.5;
  int segments = 64;
};

/// A rectangle that fills the picture.
struct Screen {};

void describe(Fields& f, VertexColors& colors);
void describe(Fields& f, Displacement& displacement);
void describe(Fields& f, SineWave& wave);

// The fields that each kind adds to an object's.
void describe_kind(Fields& f, Primitives& primitives);
void describe_kind(Fields& f, Patch& patch);
void describe_kind(Fields& f, Wave& wave);
void describe_kind(Fields& f, ModelFile& model);
void describe_kind(Fields& f, Plane& plane);
void describe_kind(Fields& f, Box& box);
void describe_kind(Fields& f, Sphere& sphere);
inline void describe_kind(Fields& /*f*/, Screen& /*screen*/) {}

}  // namespace tessera
