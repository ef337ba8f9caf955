#include <algorithm>
#include <bit>
#include <glm/ext/matrix_transform.hpp>

#include "asset/3mf/model_part.h"
#include "asset/material_maps.h"
#include "asset/plain_mesh.h"
#include "asset/readers.h"
#include "asset/texture_loader.h"
#include "asset/vertex_color.h"
#include "core/error.h"

namespace tessera {
namespace threemf {
namespace {

/// How a corner looks: a colour, and perhaps a texture laid over it.
struct Look {
  glm::u8vec4 color{default_color, 255};
  bool colored = false;
  const Texture* texture = nullptr;
  glm::vec2 uv{0};
};

class Builder {
 public:
  explicit Builder(ImportJob& job)
      : job_(job), package_(job), textures_(job), document_(still_document(job, {}, glm::dvec3(0))) {}

  Document build() && {
    std::string root = "/3D/3dmodel.model";
    if (package_.has("_rels/.rels")) {
      package_.parse("_rels/.rels", [&](const Tag& tag) {
        if (tag.text("Type").ends_with("/3dmodel")) root = tag.text("Target");
      });
    }
    for (const Reference& item : part(root).build) place(item, glm::dmat4(1), 0);
    document_.upright = upright_from(UpAxis::z);
    return std::move(document_);
  }

 private:
  const ModelPart& part(const std::string& name) {
    const auto known = parts_.find(name);
    return known != parts_.end() ? known->second : parts_[name] = read_model_part(job_, package_, name);
  }

  template <class Resource>
  const Resource& resource(const std::map<uint32_t, Resource>& list, double id) const {
    const auto found = id >= 0 && id < no_id ? list.find(static_cast<uint32_t>(id)) : list.end();
    if (found == list.end())
      fail_input("{}: it refers to resource {}, which it does not have; export the model again", job_.name(), id);
    return found->second;
  }

  template <class Value>
  const Value& property(const std::vector<Value>& list, double index) const {
    if (index < 0 || index >= static_cast<double>(list.size())) {
      fail_input("{}: property {} is out of range for its group; export the model again", job_.name(), index);
    }
    return list[static_cast<size_t>(index)];
  }

  void place(const Reference& reference, const glm::dmat4& outer, int depth) {
    constexpr int deepest = 64;
    if (depth > deepest) fail_input("{}: its components form a cycle; export the model again", job_.name());
    job_.count_parts(1);
    const ModelPart& home = part(reference.part);
    const Object& object = resource(home.objects, reference.object);
    const glm::dmat4 transform = outer * reference.transform;
    const auto [primitives, is_new] = primitives_.try_emplace(&object);
    if (is_new) primitives->second = add_primitives(home, object);
    for (const int primitive : primitives->second) {
      document_.placements.push_back({.primitive = primitive, .offset = glm::translate(transform, object.origin)});
    }
    for (const Reference& component : object.components) place(component, transform, depth + 1);
  }

  void apply(const ModelPart& home, const PropertyGroup& group, double index, Look& look) const {
    if (group.texture != no_id) {
      look.texture = &resource(home.textures, group.texture);
      look.uv = property(group.uvs, index);
    } else if (look.texture == nullptr) {
      look.color = property(group.colors, index);
      look.colored = true;
    }
  }

  Look look_of(const ModelPart& home, const Triangle& triangle, int corner) const {
    Look look;
    // Slicers leave ids of groups that they did not write.
    if (!home.groups.contains(triangle.group)) return look;
    const PropertyGroup& group = home.groups.at(triangle.group);
    if (group.layer_groups.empty()) apply(home, group, triangle.properties[corner], look);
    for (size_t layer = 0; layer < group.layer_groups.size(); ++layer) {
      const std::vector<double>& indices = property(group.layer_indices, triangle.properties[corner]);
      apply(home, resource(home.groups, group.layer_groups[layer]), layer < indices.size() ? indices[layer] : 0, look);
    }
    return look;
  }

  /// One for the coloured triangles, and one for each texture and the colour under it.
  std::vector<int> add_primitives(const ModelPart& home, const Object& object) {
    std::map<std::pair<std::string, uint32_t>, size_t> numbers;
    std::vector<std::pair<Look, Faces>> groups;
    for (const Triangle& triangle : object.triangles) {
      const Look first = look_of(home, triangle, 0);
      const auto key = first.texture == nullptr ? std::pair(std::string(), 0U)
                                                : std::pair(first.texture->part, std::bit_cast<uint32_t>(first.color));
      const auto [number, is_new] = numbers.try_emplace(key, groups.size());
      Faces& faces = (is_new ? groups.emplace_back(first, Faces()) : groups[number->second]).second;
      faces.sizes.push_back(3);
      for (int corner = 0; corner < 3; ++corner) {
        const Look look = look_of(home, triangle, corner);
        faces.corners.push_back(triangle.vertices[corner]);
        first.texture == nullptr ? faces.colors.push_back(look.color) : faces.uvs.push_back(look.uv);
      }
    }
    std::vector<int> added;
    for (auto& [look, faces] : groups) {
      job_.check_time();
      if (std::ranges::count(faces.colors, look.color) == std::ssize(faces.colors)) faces.colors.clear();
      const std::shared_ptr<SurfaceMaterial> material = default_material(true);
      material->roughness = default_material(false)->roughness;
      if (look.texture != nullptr) material->base_color_map = texture_over(*look.texture, look);
      if (faces.colors.empty() && !material->base_color_map.image)
        material->base_color = {linear_color(glm::vec3(look.color) / 255.F), 1};
      MeshData mesh{.positions = object.positions};
      add_faces(job_, mesh, std::move(faces));
      settle_normals(mesh);
      added.push_back(static_cast<int>(document_.primitives.size()));
      document_.primitives.push_back(plain_primitive(job_, mesh, material));
    }
    return added;
  }

  TextureUse texture_over(const Texture& texture, const Look& under) {
    const auto [image, is_new] = images_.try_emplace(texture.part);
    if (is_new && !package_.has(texture.part)) {
      job_.leave_out("texture", texture.part, "the archive has no such part; export the model again");
    } else if (is_new) {
      const std::string bytes = package_.read(texture.part);
      image->second = textures_.from_bytes(texture.part, bytes);
      textures_.decode();
    }
    const TextureUse use{image->second, texture.sampling};
    return use.image && under.colored ? textures_.converter().laid_over(use, under.color) : use;
  }

  ImportJob& job_;
  Package package_;
  TextureLoader textures_;
  Document document_;
  std::map<std::string, ModelPart> parts_;
  std::map<const Object*, std::vector<int>> primitives_;
  std::map<std::string, std::shared_ptr<const Image>> images_;
};

}  // namespace
}  // namespace threemf

Document read_3mf(ImportJob& job) { return threemf::Builder(job).build(); }

}  // namespace tessera
