#include <glm/ext/matrix_transform.hpp>
#include <map>

#include "asset/bake.h"
#include "asset/merge_detail.h"
#include "asset/mesh_source.h"
#include "asset/normals.h"
#include "model_probes.h"

namespace tessera::probes {
namespace {

MeshData tetrahedron() {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .indices = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}};
}

TEST(BuildMesh, KeepsOrderAndWindingAcrossChunks) {
  MeshData data = grid(270);
  shuffle_triangles(data);
  const auto mesh = build_mesh(data);
  EXPECT_GT(mesh->chunks.size(), 1);
  EXPECT_EQ(mesh->vertex_count, 271 * 271);
  EXPECT_EQ(mesh->primitive_count, 2 * 270 * 270);
  const std::vector<Corner> corners = corners_of(*mesh);
  ASSERT_EQ(corners.size(), data.indices.size());
  for (size_t i = 0; i < corners.size(); ++i)
    ASSERT_EQ(corners[i].position, glm::dvec3(data.positions[data.indices[i]]));
}

TEST(BuildMesh, GathersScatteredTrianglesIfItMay) {
  MeshData data = grid(300);
  shuffle_triangles(data);
  MeshSource source = source_of(data);
  source.may_reorder = true;
  const auto mesh = build_mesh(source);
  size_t stored = 0;
  for (const Chunk& chunk : mesh->chunks) stored += chunk.positions.size();
  EXPECT_LT(stored, data.positions.size() * 11 / 10);
  const std::vector<Corner> corners = corners_of(*mesh);
  double area = 0;
  for (size_t i = 0; i < corners.size(); i += 3) area += area_of(&corners[i]).z;
  EXPECT_NEAR(area, 1, 1e-9);
}

TEST(BuildMesh, PacksUvsOnlyInsideTheUnitSquare) {
  MeshData data{.topology = Topology::lines, .positions = {{0, 0, 0}, {1, 0, 0}}};
  data.uvs = {{{{0, 1}, {0.5F, 0.25F}}, {{0, 0}, {3, -1}}}};
  const Chunk chunk = build_mesh(data)->chunks.at(0);
  EXPECT_EQ(chunk.uvs[0].packed, (std::vector<glm::u16vec2>{{0, 65535}, {32768, 16384}}));
  EXPECT_EQ(chunk.uvs[1].exact, data.uvs[1]);
  EXPECT_TRUE(chunk.uvs[1].packed.empty());
}

TEST(BuildMesh, ReplacesZeroNormalsAndAcceptsNothing) {
  MeshData data = grid(1);
  data.normals.assign(4, glm::vec3(0));
  for (const Corner& corner : corners_of(*build_mesh(data))) EXPECT_TRUE(is_near(corner.normal, {0, 0, 1}));
  EXPECT_TRUE(build_mesh(MeshData())->bounds.empty());
}

TEST(BuildMesh, OutlineHoldsTheOutermostVertices) {
  MeshData data = grid(40);
  data.positions[777].z = 5;
  const auto mesh = build_mesh(data);
  for (const size_t vertex : {0, 40, 777, 1640, 1680})
    EXPECT_EQ(std::ranges::count(mesh->outline, data.positions[vertex]), 1);
}

TEST(BuildMesh, IsClosedOnlyIfEveryPieceIsWatertightAndFacesOutward) {
  MeshData data = tetrahedron();
  EXPECT_TRUE(build_mesh(data)->closed);

  MeshData unshared;
  for (const uint32_t index : data.indices) unshared.positions.push_back(data.positions[index]);
  EXPECT_TRUE(build_mesh(unshared)->closed);

  // The second piece is smaller and inside out, so the total volume is still positive.
  for (size_t i = 0; i < 12; ++i) unshared.positions.push_back(5.F - unshared.positions[i] / 2.F);
  EXPECT_FALSE(build_mesh(unshared)->closed);

  std::swap(data.indices[0], data.indices[1]);
  EXPECT_FALSE(build_mesh(data)->closed);
  EXPECT_FALSE(build_mesh(grid(3))->closed);
}

TEST(Normals, SmoothCopyHasOneForEachPosition) {
  MeshData data = tetrahedron();
  EXPECT_EQ(complete_normals(data, true).size(), 8);
  for (const Corner& corner : corners_of(*with_smooth_normals(*build_mesh(data)))) {
    if (corner.position == glm::dvec3(0)) {
      EXPECT_TRUE(is_near(corner.normal, glm::dvec3(-1 / std::sqrt(3))));
    }
  }
}

TEST(Normals, ALargeFaceStaysFlatBesideANarrowBevel) {
  // The bevel turns by 20 degrees, which is no crease.
  MeshData data{
      .positions = {{-100, 0, 0}, {0, 0, 0}, {0, 1, 0}, {-100, 1, 0}, {0.94F, 0, -0.342F}, {0.94F, 1, -0.342F}},
      .indices = {0, 1, 2, 0, 2, 3, 1, 4, 5, 1, 5, 2}};
  EXPECT_TRUE(complete_normals(data, false).empty());
  EXPECT_TRUE(is_near(data.normals[1], {0, 0, 1}, 0.004));
  EXPECT_TRUE(is_near(data.normals[2], {0, 0, 1}, 0.004));
}

TEST(Bake, JoinsPartsAndKeepsMirroredOnesFacingOutward) {
  MeshData data = tetrahedron();
  complete_normals(data, true);
  const auto mesh = build_mesh(data);
  std::vector<Part> parts;
  for (int i = 0; i < 100; ++i) {
    const glm::dmat4 place = glm::translate(glm::dmat4(1), {1e6 + 3 * i, 0, 0});
    const auto material = std::make_shared<SurfaceMaterial>();
    material->alpha_mode = i < 3 ? AlphaMode::blend : AlphaMode::opaque;
    parts.push_back({mesh, material, glm::scale(place, {i % 2 == 0 ? 0.1 : -0.1, 2, 1})});
  }
  const std::vector<Part> baked = bake_parts(parts);
  ASSERT_EQ(baked.size(), 4);
  const std::vector<Corner> corners = corners_of(*baked[3].mesh, baked[3].transform);
  ASSERT_EQ(corners.size(), 97 * 12);
  double volume = 0;
  for (size_t i = 0; i < corners.size(); i += 3) {
    EXPECT_TRUE(is_near(corners[i].normal, glm::normalize(area_of(&corners[i])), 1e-3));
    volume += corners[i].position.z * area_of(&corners[i]).z / 3 +
              (corners[i + 1].position.z + corners[i + 2].position.z) * area_of(&corners[i]).z / 3;
  }
  EXPECT_NEAR(volume, 97 * 0.2 / 6, 1e-3);
}

TEST(Bake, JoinsThePiecesOfAHeavyModel) {
  const MeshData tile = grid(300);
  std::vector<Part> parts(6);
  for (int i = 0; i < 6; ++i)
    parts[i] = {build_mesh(tile), std::make_shared<SurfaceMaterial>(), glm::translate(glm::dmat4(1), {i, 0, 0})};
  EXPECT_EQ(bake_parts({parts[0], parts[1]}).size(), 2);
  const std::vector<Part> baked = bake_parts(parts);
  ASSERT_EQ(baked.size(), 1);
  EXPECT_EQ(baked[0].mesh->primitive_count, 6 * 2 * 300 * 300);
  EXPECT_TRUE(is_near(baked[0].mesh->bounds.transformed(baked[0].transform).high, {6, 1, 0}));
}

/// A gentle hill with true normals, and UVs equal to x and y.
MeshData hill(uint32_t cells) {
  MeshData data = grid(cells);
  for (glm::vec3& position : data.positions) {
    position.z = 0.1F * std::sin(3 * position.x);
    data.normals.emplace_back(-0.3F * std::cos(3 * position.x), 0, 1);
    data.uvs[0].emplace_back(position);
  }
  return data;
}

/// The length, seen from above, of the edges that only one triangle has.
double border_length(const std::vector<Corner>& corners) {
  std::map<std::array<double, 4>, int> uses;
  for (size_t i = 0; i < corners.size(); ++i) {
    const glm::dvec3 a = corners[i].position;
    const glm::dvec3 b = corners[i - i % 3 + (i + 1) % 3].position;
    ++uses[std::min(std::array{a.x, a.y, b.x, b.y}, std::array{b.x, b.y, a.x, a.y})];
  }
  double length = 0;
  for (const auto& [edge, count] : uses) length += count % 2 * std::hypot(edge[2] - edge[0], edge[3] - edge[1]);
  return length;
}

TEST(MergeDetail, IsLightWatertightAndRepeatableInAnyOrder) {
  constexpr double pixel = 0.01;
  for (const bool shuffled : {false, true}) {
    MeshData data = hill(300);
    if (shuffled) shuffle_triangles(data);
    const auto mesh = build_mesh(data);
    const auto merged = merge_fine_detail(*mesh, pixel);
    ASSERT_TRUE(merged);
    EXPECT_LT(merged->primitive_count, mesh->primitive_count / 6);
    const std::vector<Corner> corners = corners_of(*merged);
    EXPECT_NEAR(border_length(corners), 4, 1e-6);
    for (size_t i = 0; i < corners.size(); i += 3) {
      const glm::dvec3 middle = (corners[i].position + corners[i + 1].position + corners[i + 2].position) / 3.0;
      ASSERT_NEAR(middle.z, 0.1 * std::sin(3 * middle.x), 0.2 * pixel);
      ASSERT_GT(area_of(&corners[i]).z, -1e-7);
    }
    EXPECT_EQ(positions_of(corners_of(*merge_fine_detail(*mesh, pixel))), positions_of(corners));
  }
}

TEST(MergeDetail, KeepsColourEdgesAndUvSeamsSharp) {
  MeshData data = hill(200);
  for (const glm::vec3& position : data.positions) data.colors.emplace_back(position.y < 0.333F ? 255 : 0, 0, 0, 255);
  // The triangles right of the middle move to vertices of their own, with u shifted by 5.
  const auto count = static_cast<uint32_t>(data.positions.size());
  for (uint32_t vertex = 0; vertex < count; ++vertex) {
    const uint32_t copy = copy_vertex(data, vertex);
    data.uvs[0][copy].x += 5;
  }
  for (size_t i = 0; i < data.indices.size(); i += 3) {
    const bool right = data.positions[data.indices[i]].x >= 0.5F;
    for (size_t k = 0; k < 3 && right; ++k) data.indices[i + k] += count;
  }
  const auto merged = merge_fine_detail(*build_mesh(data), 0.02);
  ASSERT_TRUE(merged);
  const std::vector<Corner> corners = corners_of(*merged);
  for (size_t i = 0; i < corners.size(); ++i) {
    const Corner& next = corners[i - i % 3 + (i + 1) % 3];
    ASSERT_LT(std::abs(next.uv.x - corners[i].uv.x), 1);
    ASSERT_TRUE(next.color == corners[i].color || std::abs(next.position.y - corners[i].position.y) < 0.0051);
  }
}

TEST(MergeDetail, KeepsTheSidesOfAThinWallApart) {
  MeshData data = grid(150);
  const MeshData front = data;
  for (const glm::vec3& position : front.positions) data.positions.emplace_back(position.x, position.y, -0.001F);
  for (size_t i = front.indices.size(); i-- > 0;) data.indices.push_back(front.indices[i] + front.positions.size());
  EXPECT_FALSE(merge_fine_detail(*build_mesh(data), 0.02));
  EXPECT_TRUE(merge_fine_detail(*build_mesh(front), 0.02));
}

TEST(MergeDetail, LeavesWhatPixelsCanShow) { EXPECT_FALSE(merge_fine_detail(*build_mesh(hill(50)), 0.001)); }

}  // namespace
}  // namespace tessera::probes
