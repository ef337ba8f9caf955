#include <algorithm>
#include <map>

#include "asset/gltf/nodes.h"
#include "asset/gltf/primitives.h"
#include "asset/readers.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace tessera {
namespace gltf {
namespace {

constexpr std::array<std::string_view, 10> known_extensions{
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
};

struct Container {
  std::string_view json;
  std::string_view binary;
};

Container open_container(const ImportJob& job) {
  std::string_view bytes = job.bytes();
  if (!bytes.starts_with("glTF")) return {bytes};
  constexpr size_t header_size = 12;
  constexpr size_t chunk_header_size = 8;
  const auto require = [&](size_t size) {
    if (bytes.size() < size) fail_input("{}: the file is cut short; copy or export it again", job.name());
  };
  require(header_size);
  if (const auto version = load<uint32_t>(&bytes[4]); version != 2) {
    fail_input("{}: it is GLB version {}; convert it to glTF 2.0", job.name(), version);
  }
  const size_t length = std::max<size_t>(load<uint32_t>(&bytes[8]), header_size);
  require(length);
  bytes = bytes.substr(header_size, length - header_size);
  Container container;
  while (bytes.size() >= chunk_header_size) {
    const size_t size = load<uint32_t>(bytes.data());
    require(chunk_header_size + size);
    const std::string_view type = bytes.substr(4, 4);
    if (type == "JSON" && container.json.empty()) container.json = bytes.substr(chunk_header_size, size);
    if (type.starts_with("BIN") && container.binary.empty()) container.binary = bytes.substr(chunk_header_size, size);
    bytes.remove_prefix(chunk_header_size + size);
  }
  return container;
}

void check_version_and_extensions(const ImportJob& job, const Json& root) {
  if (const std::string version = root["asset"]["version"].text(); !version.starts_with("2")) {
    fail_input("{}: it is glTF {}; convert it to glTF 2.0", job.name(), excerpt(version));
  }
  const auto unknown_in = [](const Json& list) {
    std::vector<std::string> names;
    for (const Json& name : list.items()) {
      if (std::ranges::count(known_extensions, name.text()) == 0) names.push_back(excerpt(name.text()));
    }
    return names;
  };
  if (const auto required = unknown_in(root["extensionsRequired"]); !required.empty()) {
    fail_input("{}: it requires {}, which tessera does not read; export the model without that", job.name(),
               join(required, " and "));
  }
  std::vector<std::string> undrawn = unknown_in(root["extensionsUsed"]);
  std::erase_if(undrawn, [](const std::string& name) {
    const bool of_materials = name.find("_materials_") != std::string::npos && name != "KHR_materials_variants";
    return !of_materials && name != "KHR_animation_pointer" && name != "KHR_node_visibility";
  });
  if (!undrawn.empty()) job.warn("it is drawn without the effects of " + join(undrawn, ", "));
}

/// Gathers what the chosen scene's nodes hold.
class SceneReader {
 public:
  SceneReader(ImportJob& job, const Json& root, std::string_view binary)
      : job_(job),
        root_(root),
        buffers_(job, root, binary),
        textures_(job),
        materials_(job, root, buffers_, textures_),
        hierarchy_(read_hierarchy(job, root)) {}

  Document read() && {
    document_.channels = read_channels(job_, buffers_, root_, hierarchy_);
    find_mesh_uses();
    read_meshes_and_textures();
    std::multimap<size_t, int> camera_nodes;
    for (const int node : hierarchy_.shown) {
      const Json& json = hierarchy_.json[node];
      if (json["mesh"]) place_mesh(node);
      if (const Json camera = json["camera"]) camera_nodes.emplace(camera.index_in(root_["cameras"]), node);
      if (const Json light = json.extension("KHR_lights_punctual")["light"]) {
        document_.lights.emplace_back(node,
                                      read_light(light.entry_of(root_.extension("KHR_lights_punctual")["lights"])));
      }
    }
    for (const auto& [number, node] : camera_nodes) {
      ModelCamera& camera = document_.cameras.emplace_back(node, read_camera(root_["cameras"].at(number))).second;
      if (camera.name.empty()) camera.name = hierarchy_.json[node]["name"].text("");
    }
    document_.nodes = std::move(hierarchy_.nodes);
    return std::move(document_);
  }

 private:
  struct MeshEntry {
    MeshUse use;
    bool shown = false;
    std::vector<int> primitives;
    size_t joints_needed = 0;
  };

  void find_mesh_uses() {
    meshes_.resize(root_["meshes"].size());
    std::vector<bool> morphing(hierarchy_.nodes.size());
    for (const Channel& channel : document_.channels) {
      if (channel.property == Channel::Property::morph_weights) morphing[channel.node] = true;
    }
    for (const int node : hierarchy_.shown) {
      const Json& json = hierarchy_.json[node];
      if (!json["mesh"]) continue;
      MeshEntry& mesh = meshes_[json["mesh"].index_in(root_["meshes"])];
      mesh.shown = true;
      MeshUse& use = mesh.use;
      use.skinned = use.skinned || json["skin"];
      use.morphed = use.morphed || morphing[node] ||
                    std::ranges::any_of(hierarchy_.nodes[node].morph_weights, [](float weight) { return weight != 0; });
    }
  }

  /// For each task, the first that makes the same mesh. glTF repeats a mesh to give it another material.
  static std::vector<size_t> find_originals(const std::vector<PrimitiveTask>& tasks) {
    std::map<std::vector<uint64_t>, size_t> first;
    std::vector<size_t> originals;
    for (const PrimitiveTask& task : tasks) {
      const std::vector<uint64_t> recipe = mesh_recipe(task);
      originals.push_back(recipe.empty() ? originals.size()
                                         : first.try_emplace(recipe, originals.size()).first->second);
    }
    return originals;
  }

  void read_meshes_and_textures() {
    std::vector<PrimitiveTask> tasks;
    std::vector<MeshEntry*> owners;
    for (size_t number = 0; number < meshes_.size(); ++number) {
      if (!meshes_[number].shown) continue;
      const Json list = root_["meshes"].at(number)["primitives"];
      for (size_t i = 0; i < list.size(); ++i) {
        std::string name = fmt::format("{}: meshes.{}.primitives.{}", job_.name(), number, i);
        if (auto task = plan_primitive(job_, buffers_, materials_, list.at(i), meshes_[number].use, std::move(name))) {
          tasks.push_back(std::move(*task));
          owners.push_back(&meshes_[number]);
        }
      }
    }
    // A large primitive keeps all cores busy by itself, and two at once would raise the peak of memory.
    const auto is_large = [&](size_t i) { return tasks[i].corner_count > 3'000'000; };
    const std::vector<size_t> originals = find_originals(tasks);
    document_.primitives.resize(tasks.size());
    parallel_for(1 + tasks.size(), [&](size_t i) {
      if (i == 0) {
        textures_.decode();
      } else if (!is_large(i - 1) && originals[i - 1] == i - 1) {
        document_.primitives[i - 1] = read_primitive(job_, buffers_, tasks[i - 1]);
      }
    });
    for (size_t i = 0; i < tasks.size(); ++i) {
      Primitive& primitive = document_.primitives[i];
      if (originals[i] != i) {
        primitive = document_.primitives[originals[i]];
        if (primitive.material) primitive.material = tasks[i].material->surface;
      } else if (is_large(i)) {
        primitive = read_primitive(job_, buffers_, tasks[i]);
      }
      if (primitive.material) owners[i]->primitives.push_back(static_cast<int>(i));
      if (primitive.deformable)
        owners[i]->joints_needed = std::max(owners[i]->joints_needed, joints_needed(*primitive.deformable));
    }
  }

  void place_mesh(int node) {
    const Json& json = hierarchy_.json[node];
    const std::vector<int>& primitives = meshes_[json["mesh"].whole()].primitives;
    int skin = -1;
    if (const Json reference = json["skin"]) {
      const auto [known, is_new] = skins_.try_emplace(reference.index_in(root_["skins"]), document_.skins.size());
      if (is_new) document_.skins.push_back(read_skin(buffers_, root_, reference.entry_of(root_["skins"]), hierarchy_));
      skin = known->second;
      if (document_.skins[skin].joints.size() < meshes_[json["mesh"].whole()].joints_needed) {
        reference.fail("the mesh uses a joint that is out of range for this skin");
      }
    }
    const std::vector<glm::dmat4> instances = read_instances(job_, buffers_, json);
    if (primitives.size() > 1) job_.count_parts(instances.size() * (primitives.size() - 1));
    for (const int primitive : primitives) {
      // Each placement of a mesh that bends has vertices of its own.
      if (const Deformable* mesh = document_.primitives[primitive].deformable.get()) {
        job_.count_array_bytes(instances.size() * posed_bytes(*mesh));
      }
      for (const glm::dmat4& instance : instances) document_.placements.push_back({node, primitive, skin, instance});
    }
  }

  ImportJob& job_;
  Json root_;
  Buffers buffers_;
  TextureLoader textures_;
  Materials materials_;
  Hierarchy hierarchy_;
  std::vector<MeshEntry> meshes_;
  std::map<size_t, int> skins_;
  Document document_;
};

}  // namespace
}  // namespace gltf

Document read_gltf(ImportJob& job) {
  const gltf::Container container = gltf::open_container(job);
  std::shared_ptr<const gltf::JsonFile> file;
  const gltf::Json root = gltf::Json::parse(container.json, job.name(), file);
  if (job.file() != nullptr) job.file()->note_read(container.json.size());
  gltf::check_version_and_extensions(job, root);
  return gltf::SceneReader(job, root, container.binary).read();
}

}  // namespace tessera
