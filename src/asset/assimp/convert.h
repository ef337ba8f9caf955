#pragma once

#include "asset/assimp/library.h"
#include "asset/assimp/transfer.h"

namespace tessera::assimp {

SceneData convert_scene(ImportJob& job, const aiScene& scene);

/// Adds the embedded images that it uses to `images`, which has a place for each of the scene's.
MaterialData convert_material(const aiScene& scene, const aiMaterial& material, std::vector<std::string>& images);

/// An entry for each of triangles, lines and points that the mesh has. Joints are the numbers of its bones.
std::vector<MeshEntry> convert_mesh(ImportJob& job, const aiMesh& mesh);

}  // namespace tessera::assimp
