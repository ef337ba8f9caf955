#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "asset/assimp/transfer.h"
#include "asset/import.h"
#include "asset/material_maps.h"
#include "asset/plain_mesh.h"
#include "asset/readers.h"
#include "asset/texture_loader.h"
#include "core/process.h"

namespace tessera {
namespace {

using assimp::MaterialData;
using assimp::SceneData;

std::string read_until_closed(const ImportJob& job, int descriptor) {
  std::string bytes;
  std::vector<char> piece(1 << 18);
  while (true) {
    job.check_time();
    pollfd waiting{descriptor, POLLIN, 0};
    if (poll(&waiting, 1, static_cast<int>(std::clamp(job.seconds_left() * 1000 + 1, 1.0, 1000.0))) <= 0) continue;
    const ssize_t count = read(descriptor, piece.data(), piece.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return bytes;
    if (count > 0) bytes.append(piece.data(), count);
  }
}

SceneData run_worker(const ImportJob& job) {
  const ImportOptions& options = job.options();
  std::vector<std::string> arguments{"/proc/self/exe", std::string(import_worker_argument), job.name(),
                                     std::to_string(static_cast<int>(options.up)), options.clip};
  arguments.insert(arguments.end(), options.allowed_folders.begin(), options.allowed_folders.end());
  ChildProcess worker(arguments, ChildProcess::Pipe::from_output);
  std::optional<SceneData> scene = assimp::deserialize(read_until_closed(job, worker.descriptor()));
  if (!scene) {
    constexpr int signalled = 128;
    const int status = worker.wait();
    fail_input("{}: assimp crashed on it ({}), so it is probably damaged; export it again, or convert it to glTF",
               job.name(), status > signalled ? strsignal(status - signalled) : excerpt(worker.error_output()));
  }
  if (!scene->error.empty()) throw Error(static_cast<Status>(scene->status), scene->error);
  return std::move(*scene);
}

std::shared_ptr<SurfaceMaterial> make_material(ImportJob& job, TextureLoader& textures, const SceneData& scene,
                                               const assimp::MeshEntry& mesh) {
  const MaterialData& data = scene.materials.at(mesh.material);
  const MeshData& vertices = mesh.shape.rest;
  if (data.factors.is_default) return default_material(!vertices.colors.empty());
  const auto map = [&](MaterialData::Slot slot) {
    const assimp::MapData& from = data.maps.at(slot);
    if (from.file.empty() || vertices.uvs[0].empty()) return TextureUse();
    const bool embedded = from.embedded >= 0 && !scene.images.at(from.embedded).empty();
    return TextureUse{embedded
                          ? textures.from_bytes(fmt::format("image {}", from.embedded), scene.images[from.embedded])
                          : textures.from_file(from.file, job.locate_uri(from.file)),
                      from.sampling, vertices.uvs[1].empty() ? 0 : from.uv_set, from.uv_transform};
  };
  auto material = std::make_shared<SurfaceMaterial>();
  material->base_color = data.factors.base_color;
  material->metallic = data.factors.metallic;
  material->roughness = data.factors.roughness;
  material->emissive = data.factors.emissive;
  material->base_color_map = map(MaterialData::base_color);
  material->normal_map = map(MaterialData::normal);
  material->occlusion_map = map(MaterialData::occlusion);
  material->emissive_map = map(MaterialData::emissive);
  // In these formats a map, or else the vertices' colours, stand in place of a colour and are not tinted by it.
  if (material->base_color_map.image || !vertices.colors.empty())
    material->base_color = {1, 1, 1, material->base_color.a};
  if (!data.maps[MaterialData::emissive].file.empty())
    material->emissive = glm::vec3(material->emissive_map.image ? 1 : 0);
  LooseMaps loose;
  loose.opacity = map(MaterialData::opacity);
  loose.roughness = map(MaterialData::roughness);
  loose.metallic = map(MaterialData::metallic);
  loose.bump = map(MaterialData::bump);
  textures.after_decoding(
      [material, loose](MapConverter& converter) { converter.absorb_loose_maps(*material, loose); });
  return material;
}

}  // namespace

Document read_with_assimp(ImportJob& job) {
  if (!job.options().scene.empty()) job.choose("scene", job.options().scene, {});
  SceneData scene = run_worker(job);
  job.adopt({scene.sources.begin(), scene.sources.end()}, scene.missing);

  // What a material becomes also depends on the attributes that its mesh has.
  const auto key_of = [](const assimp::MeshEntry& mesh) {
    const MeshData& data = mesh.shape.rest;
    return std::tuple(mesh.material, data.colors.empty(), data.uvs[0].empty(), data.uvs[1].empty());
  };
  std::map<std::tuple<int, bool, bool, bool>, std::shared_ptr<SurfaceMaterial>> materials;
  TextureLoader textures(job);
  for (const assimp::MeshEntry& mesh : scene.meshes) {
    if (auto& material = materials[key_of(mesh)]; !material) material = make_material(job, textures, scene, mesh);
  }
  textures.decode();

  for (assimp::MeshEntry& mesh : scene.meshes) {
    const std::shared_ptr<SurfaceMaterial> material = materials[key_of(mesh)];
    Deformable shape = std::move(mesh.shape);
    shape.name = job.name();
    shape.exact_uvs = magnifies_uvs(material->base_color_map);
    scene.document.primitives.push_back(
        shape.targets.empty() && shape.influences.empty()
            ? plain_primitive(job, shape.rest, material, Repeats::many)
            : Primitive{.deformable = std::make_shared<Deformable>(std::move(shape)), .material = material});
  }
  return std::move(scene.document);
}

}  // namespace tessera
