#include "scene/geometry.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/limits.h"
#include "core/text.h"
#include "scene/fields.h"

namespace tessera {
namespace {

constexpr Rule length{.min = 0, .above_min = true, .broadcast = true};

void describe_vertices(Fields& f, VertexData& data, std::string_view help, const Rule& rule) {
  f("vertices", data.positions, help, rule);
  f("indices", data.indices, "Which vertices, counted from 0, make each primitive. Default: all, in order.");
  f("colors", data.colors, "A colour for each vertex, or random ones.");
  f("uvs", data.uvs, "Texture coordinates for each vertex.");
}

void check_vertices(const Fields& f, const VertexData& data, size_t corners) {
  if (!f.sound()) return;
  const size_t count = data.positions.size();
  if (count == 0) return f.refuse("vertices", "is empty; add vertices, or remove the object");
  if (f.has("indices") && data.indices.empty()) f.refuse("indices", "is empty; add indices, or remove the list");
  if (data.corner_count() % corners != 0) {
    f.refuse(data.indices.empty() ? "vertices" : "indices",
             fmt::format("found {}, expected a multiple of {}", data.corner_count(), corners));
  }
  const auto indices = data.indices.all();
  if (const auto bad = std::ranges::find_if(indices, [&](uint32_t i) { return i >= count; }); bad != indices.end()) {
    const Place list = f.place().at("indices");
    list.at(bad - indices.begin()).mismatch(*bad, fmt::format("a vertex's index, from 0 to {}", count - 1));
  }
  const auto one_each = [&](std::string_view name, size_t size) {
    if (f.has(name) && size != count) {
      f.refuse(name, fmt::format("found {}, expected one for each of the {} vertices", size, count));
    }
  };
  one_each("normals", data.normals.size());
  one_each("uvs", data.uvs.size());
  if (data.colors && !data.colors->random) one_each("colors", data.colors->list.size());
  f.refuse_if(std::ranges::count(data.normals.all(), glm::dvec3(0)) > 0, "normals", "holds one with no length");
}

void check_cells(const Fields& f, std::string_view name, glm::ivec2 cells, int64_t limit) {
  if (f.sound() && int64_t{cells.x} * cells.y > limit) {
    f.refuse(name, fmt::format("makes more cells than the limit of {}; use fewer", with_commas(limit)));
  }
}

Bulk<glm::dvec3> default_patch(Domain domain) {
  auto corners = std::make_shared<std::vector<glm::dvec3>>();
  *corners = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
  if (domain == Domain::triangles) *corners = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
  return {corners, hash_of(*corners)};
}

}  // namespace

int Patch::natural_size() const {
  if (surface == Surface::bezier) return 16;
  return tessellation.domain == Domain::triangles ? 3 : 4;
}

void describe(Fields& f, VertexColors& colors) {
  f.title("colors", "Vertex colours, which interpolate as sRGB values. A list alone stands for `list`.", "list");
  f("list", colors.list, "A colour for each vertex.");
  f("random", colors.random, "A seed. The same seed gives the same colours on every platform and release.");
  f("alpha", colors.alpha, "Makes the random colours' alpha random too.");
  if (f.sound() && f.has("list") == f.has("random")) f.place().error("needs a list of colours, or a \"random\" seed");
  f.refuse_if(f.has("list") && f.has("alpha"), "alpha", "is for random colours; remove it");
}

void describe(Fields& f, Displacement& displacement) {
  f.title("displace", "Moves each point along the surface normal, ∂/∂u × ∂/∂v. Give `function` or `texture`.");
  f("function", displacement.function, "`hann` is cos²(πr/2), with r the distance of (u, v) from (½, ½).");
  f("texture", displacement.texture,
    "An image of 8 or 16 bits. Its grey value, 0 to 1, is read at (u, v), with v = 0 "
    "at its bottom, filtered linearly and clamped at the edges.");
  f("height", displacement.height, "Multiplies the value.");
  if (f.sound() && f.has("function") == f.has("texture")) f.place().error("needs either \"function\" or \"texture\"");
}

void describe(Fields& f, SineWave& wave) {
  f.title("sine", "Adds amplitude·sin(2π(direction·(x, z)/wavelength + time/period)) to y.");
  f("amplitude", wave.amplitude, "The height of a crest.");
  f("wavelength", wave.wavelength, "The distance between crests.", positive);
  f("direction", wave.direction, "[x, z]; it is normalised.");
  f("period", wave.period, "Seconds in a cycle.", positive);
  f.refuse_if(wave.direction == glm::dvec2(0), "direction", "has no length; give one such as [1, 0]");
}

void describe_kind(Fields& f, Primitives& primitives) {
  f("space", primitives.space,
    "In `pixels`, a vertex is [x, y] from the picture's top left corner, and the object is "
    "unlit and drawn over the 3D ones.");
  const bool pixels = primitives.space == Space::pixels;
  describe_vertices(f, primitives.vertices, "The vertices.", {.required = true, .optional_z = true, .no_z = pixels});
  f("normals", primitives.vertices.normals, "A normal for each vertex. Default: triangles are lit flat.");
  check_vertices(f, primitives.vertices, primitives.corners);
}

void describe_kind(Fields& f, Patch& patch) {
  Tessellation& tessellation = patch.tessellation;
  f("domain", tessellation.domain, "What the tessellator divides.");
  describe_levels(f, tessellation, 16);
  f("winding", tessellation.winding, "The order of each generated triangle's corners in (u, v).");
  f("surface", patch.surface,
    "`flat` blends four corners at (u, v) = (0,0), (1,0), (1,1), (0,1), or weights three by "
    "(u, v, w). `bezier` takes sixteen, number 4j + i weighted by Bᵢ(u)·Bⱼ(v).");
  describe_vertices(f, patch.vertices, "The vertices of any number of patches. Default: one from -1 to 1 in XY.", {});
  f("grid", patch.grid, "Cuts each flat quad into so many patches along u and v, which share its (u, v): a terrain.",
    {.min = 1, .max = 4096, .broadcast = true});
  f("displace", patch.displace, "Moves the surface along its normal.");
  std::optional<int> size;
  f("patch_size", size, "Vertices in a patch, for your own control or evaluation shader.", {1, 32});
  patch.patch_size = size.value_or(patch.natural_size());

  const bool bezier = patch.surface == Surface::bezier;
  f.refuse_if(bezier && tessellation.domain == Domain::triangles, "surface", "bezier needs quads or isolines");
  f.refuse_if(bezier && !f.has("vertices"), "vertices", "is missing; a bezier patch needs sixteen");
  f.refuse_if(patch.grid != glm::ivec2(1) && patch.patch_size != 4, "grid", "cuts only flat patches of four vertices");
  if (!f.has("vertices")) patch.vertices.positions = default_patch(tessellation.domain);
  check_vertices(f, patch.vertices, patch.patch_size);
  check_cells(f, "grid", patch.grid, limits::grid_cells / 4 / std::max<size_t>(patch.vertices.corner_count(), 1) * 4);
}

void describe_kind(Fields& f, Wave& wave) {
  f("size", wave.size, "The grid's size in X and Z. It is centred on the origin.", length);
  f("segments", wave.segments, "Cells along X and Z.", {.min = 1, .max = 65536, .broadcast = true});
  f("waves", wave.waves, "Up to 64 sine waves, which the vertex shader sums. Default: one.");
  f.refuse_if(wave.waves.size() > 64, "waves", "has more than the limit of 64");
  check_cells(f, "segments", wave.segments, limits::grid_cells);
}

void describe_kind(Fields& f, ModelFile& model) {
  f("file", model.file, "The model. See [Models](models.md).", required);
  f("up", model.up, "The axis that is up in the file.");
  f("scene", model.scene, "Which of a glTF file's scenes to draw.");
  f("clip", model.clip, "Which animation to play at `time`, or `all` or `none`. Default: the first.");
  f("smoothing", model.smoothing, "The curved surface that tessellated triangles follow: PN triangles, or Phong's.");
  Tessellation tessellation{.domain = Domain::triangles};
  describe_levels(f, tessellation, 1);
  const auto given = [&](std::string_view name) { return f.has(name); };
  if (std::ranges::any_of(std::array{"level", "inner", "outer", "lod", "spacing", "smoothing"}, given)) {
    model.tessellation = tessellation;
  }
}

void describe_kind(Fields& f, Plane& plane) { f("size", plane.size, "In X and Z. The plane faces +Y.", length); }

void describe_kind(Fields& f, Box& box) { f("size", box.size, "In X, Y and Z.", length); }

void describe_kind(Fields& f, Sphere& sphere) {
  f("radius", sphere.radius, "The radius.", positive);
  f("segments", sphere.segments, "Segments around the equator.", {3, 4096});
}

}  // namespace tessera
