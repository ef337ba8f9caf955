#include "asset/plain_mesh.h"

#include <algorithm>
#include <utility>

#include "asset/material_maps.h"
#include "asset/mesh_source.h"
#include "asset/normals.h"
#include "asset/polygon.h"
#include "asset/vertex_color.h"
#include "asset/weld.h"
#include "core/error.h"

namespace tessera {
namespace {

/// A vertex, and the bits of a colour and a UV.
using CornerKey = std::array<uint32_t, 4>;

struct HashCornerKey {
  uint64_t operator()(const CornerKey& key) const {
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(key);
    return mix_bits(mix_bits(halves[0]) + halves[1]);
  }
};

/// Points each corner at a vertex that has its colour and UV.
void split_vertices(MeshData& mesh, Faces& faces) {
  Numbering<CornerKey, HashCornerKey> distinct(mesh.positions.size());
  std::vector<uint32_t> vertices;
  std::vector<bool> taken(mesh.positions.size());
  if (!faces.colors.empty()) mesh.colors.resize(mesh.positions.size(), glm::u8vec4(255));
  if (!faces.uvs.empty()) mesh.uvs[0].resize(mesh.positions.size());
  for (size_t face = 0, corner = 0; face < faces.sizes.size(); ++face) {
    for (const size_t end = corner + faces.sizes[face]; corner < end; ++corner) {
      uint32_t& vertex = faces.corners[corner];
      const size_t owner = faces.colors.size() == faces.sizes.size() ? face : corner;
      const glm::u8vec4 color = faces.colors.empty() ? glm::u8vec4(0) : faces.colors[owner];
      const glm::vec2 uv = faces.uvs.empty() ? glm::vec2(0) : faces.uvs[corner];
      const uint32_t number = distinct.add(
          {vertex, std::bit_cast<uint32_t>(color), std::bit_cast<uint32_t>(uv.x), std::bit_cast<uint32_t>(uv.y)});
      if (number == vertices.size()) {
        vertices.push_back(taken[vertex] ? copy_vertex(mesh, vertex) : vertex);
        taken[vertex] = true;
        if (!faces.colors.empty()) mesh.colors[vertices.back()] = color;
        if (!faces.uvs.empty()) mesh.uvs[0][vertices.back()] = uv;
      }
      vertex = vertices[number];
    }
  }
}

}  // namespace

void PositionList::add(const glm::dvec3& position) {
  if (!is_finite(position)) {
    fail_input("{}: vertex {} has a coordinate that is NaN or infinite; export the model again", job_.name(),
               size() + 1);
  }
  if (precise_) {
    doubles_.push_back(position);
  } else {
    floats_.emplace_back(position);
  }
}

std::vector<glm::vec3> PositionList::take(glm::dvec3& origin) {
  Bounds box;
  for (const glm::dvec3& position : doubles_) box.add(position);
  origin = local_origin(box);
  floats_.reserve(doubles_.size());
  for (const glm::dvec3& position : std::exchange(doubles_, {})) floats_.emplace_back(position - origin);
  return std::move(floats_);
}

void ColorList::add(const glm::dvec3& color, double alpha) {
  // A little over 1 is rounding, or a bright scan.
  if (const double peak = std::max({color.r, color.g, color.b}); peak >= 2 * scale_ && scale_ < 65535) {
    const double wider = peak >= 2 * 255 ? 65535 : 255;
    for (glm::u8vec4& old : colors_) old = {glm::round(glm::dvec3(old) * (scale_ / wider)), old.a};
    scale_ = wider;
  }
  colors_.push_back(color_bytes(glm::dvec4(color / scale_, alpha)));
}

std::vector<glm::u8vec4> ColorList::take() {
  if (std::ranges::all_of(colors_, [](const glm::u8vec4& color) { return color.a == 0; })) {
    for (glm::u8vec4& color : colors_) color.a = 255;
  }
  return std::move(colors_);
}

void add_faces(const ImportJob& job, MeshData& mesh, Faces faces) {
  if (!mesh.colors.empty()) faces.colors.clear();
  if (!faces.colors.empty() || !faces.uvs.empty()) split_vertices(mesh, faces);
  mesh.indices = triangulate(job, mesh.positions, std::move(faces.corners), faces.sizes);
}

std::vector<uint32_t> settle_normals(MeshData& mesh, bool welded) {
  if (mesh.topology == Topology::triangles) return complete_normals(mesh, welded);
  // A few points without a normal, as estimators leave them, are no reason to unlight a whole scan.
  const auto lacking = std::ranges::count(mesh.normals, glm::vec3(0), direction_of);
  if (lacking > std::ssize(mesh.normals) / 2) mesh.normals = std::vector<glm::vec3>();
  return {};
}

Primitive plain_primitive(const ImportJob& job, const MeshData& mesh, std::shared_ptr<const SurfaceMaterial> material,
                          Repeats repeats) {
  if (!material) material = default_material(!mesh.colors.empty());
  const auto see_through = [](const glm::u8vec4& color) { return color.a < 250; };
  if (material->alpha_mode != AlphaMode::blend && std::ranges::any_of(mesh.colors, see_through)) {
    auto blended = std::make_shared<SurfaceMaterial>(*material);
    blended->alpha_mode = AlphaMode::blend;
    material = blended;
  }
  MeshSource source = source_of(mesh);
  source.name = job.name();
  source.may_reorder = material->alpha_mode != AlphaMode::blend;
  source.join_equal = repeats == Repeats::many;
  bool textured = false;
  for (const TextureUse* use : texture_uses(*material)) {
    textured = textured || use->image;
    source.exact_uvs = source.exact_uvs || magnifies_uvs(*use);
  }
  const auto on_second_set = [](const TextureUse* use) { return use->image && use->uv_set == 1; };
  if (std::ranges::none_of(texture_uses(*material), on_second_set)) source.uvs[1] = {};
  if (!textured && !job.options().keep_unused_uvs) source.uvs = {};
  return build_primitive(source, std::move(material));
}

Document still_document(const ImportJob& job, std::vector<Primitive> primitives, const glm::dvec3& origin) {
  if (!job.options().scene.empty()) job.choose("scene", job.options().scene, {});
  job.choose_clips({});
  Document document{.nodes = {Node{.translation = origin}}, .primitives = std::move(primitives)};
  for (int i = 0; i < std::ssize(document.primitives); ++i) document.placements.push_back({.primitive = i});
  return document;
}

}  // namespace tessera
