#include <algorithm>
#include <numeric>
#include <span>

#include "asset/assimp/convert.h"
#include "asset/packing.h"
#include "asset/plain_mesh.h"
#include "asset/vertex_color.h"
#include "core/error.h"
#include "core/files.h"

namespace tessera::assimp {
namespace {

std::vector<glm::vec3> vectors_of(const aiVector3D* values, size_t count) {
  std::vector<glm::vec3> vectors(values == nullptr ? 0 : count);
  for (size_t i = 0; i < vectors.size(); ++i) vectors[i] = {values[i].x, values[i].y, values[i].z};
  return vectors;
}

MeshData vertices_of(const ImportJob& job, const aiMesh& mesh) {
  MeshData data{.positions = vectors_of(mesh.mVertices, mesh.mNumVertices),
                .normals = vectors_of(mesh.mNormals, mesh.mNumVertices)};
  // assimp passes on Blender's smoothed normals even for faces that are shaded flat.
  if (extension_of(job.path()) == ".blend") data.normals.clear();
  if (!std::ranges::all_of(data.positions, is_finite)) {
    fail_input("{}: a vertex has a coordinate that is NaN or infinite; export the model again", job.name());
  }
  for (size_t set = 0; set < data.uvs.size(); ++set) {
    for (const glm::vec3& uv : vectors_of(mesh.mTextureCoords[set], mesh.mNumVertices)) {
      data.uvs[set].emplace_back(uv.x, 1 - uv.y);
    }
  }
  // In these formats, vertex alpha is mostly a mask for some engine's shader, and a layer that is all white or all
  // black was never painted.
  for (size_t i = 0; mesh.mColors[0] != nullptr && i < mesh.mNumVertices; ++i) {
    const aiColor4D& color = mesh.mColors[0][i];
    data.colors.push_back(color_bytes({color.r, color.g, color.b, 1}));
  }
  for (const int blank : {0, 255}) {
    if (std::ranges::count(data.colors, glm::u8vec4(blank, blank, blank, 255)) == std::ssize(data.colors))
      data.colors.clear();
  }
  return data;
}

/// `sources` has the mesh's vertex for each of the shape's.
void add_deformations(ImportJob& job, const aiMesh& mesh, const std::vector<uint32_t>& sources, Deformable& shape) {
  for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    const auto offsets = [&](const aiVector3D* to, const aiVector3D* from) {
      const bool usable = to != nullptr && from != nullptr && target->mNumVertices == mesh.mNumVertices;
      std::vector<glm::vec3> list(usable ? sources.size() : 0);
      for (size_t i = 0; i < list.size(); ++i) {
        const aiVector3D offset = to[sources[i]] - from[sources[i]];
        list[i] = {offset.x, offset.y, offset.z};
      }
      return list;
    };
    job.count_array_bytes(2 * sources.size() * sizeof(glm::vec3));
    shape.targets.push_back({offsets(target->mVertices, mesh.mVertices), offsets(target->mNormals, mesh.mNormals)});
  }

  std::vector<std::vector<Influence>> pulls(mesh.mNumBones > 0 ? mesh.mNumVertices : 0);
  for (uint32_t bone = 0; bone < mesh.mNumBones; ++bone) {
    for (const aiVertexWeight& pull : std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights)) {
      if (pull.mVertexId >= pulls.size()) {
        fail_input("{}: a bone pulls a vertex that is out of range; export the model again", job.name());
      }
      if (pull.mWeight > 0) pulls[pull.mVertexId].push_back({0, bone, pull.mWeight});
    }
  }
  for (uint32_t vertex = 0; !pulls.empty() && vertex < sources.size(); ++vertex) {
    for (const Influence& pull : pulls[sources[vertex]]) shape.influences.push_back({vertex, pull.joint, pull.weight});
  }
}

}  // namespace

std::vector<MeshEntry> convert_mesh(ImportJob& job, const aiMesh& mesh) {
  job.count_geometry(mesh.mNumVertices, mesh.mNumFaces);
  if (mesh.mVertices == nullptr) return {};
  std::map<Topology, Faces> kinds;
  if (mesh.mNumFaces == 0) kinds[Topology::points];
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    if (face.mNumIndices == 0) continue;
    Faces& faces = kinds[static_cast<Topology>(std::min(face.mNumIndices, 3U))];
    faces.sizes.push_back(face.mNumIndices);
    for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
      if (index >= mesh.mNumVertices) {
        fail_input("{}: index {} is out of range, as there are {} vertices; export the model again", job.name(), index,
                   mesh.mNumVertices);
      }
      faces.corners.push_back(index);
    }
  }
  std::vector<MeshEntry> entries;
  for (auto& [topology, faces] : kinds) {
    MeshEntry& entry =
        entries.emplace_back(MeshEntry{{.rest = vertices_of(job, mesh)}, static_cast<int>(mesh.mMaterialIndex)});
    MeshData& data = entry.shape.rest;
    data.topology = topology;
    if (topology == Topology::triangles) {
      add_faces(job, data, std::move(faces));
    } else {
      data.indices = std::move(faces.corners);
      // Those of a mesh's loose edges are left over from its faces.
      if (topology == Topology::lines) data.normals.clear();
    }
    std::vector<uint32_t> sources(mesh.mNumVertices);
    std::iota(sources.begin(), sources.end(), 0);
    for (const uint32_t original : settle_normals(data)) sources.push_back(original);
    add_deformations(job, mesh, sources, entry.shape);
  }
  return entries;
}

}  // namespace tessera::assimp
