#include "render/setup/lower.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "asset/mesh_builder.h"
#include "core/error.h"
#include "core/hash.h"
#include "core/log.h"
#include "render/setup/item_state.h"
#include "render/setup/listed_geometry.h"
#include "render/setup/shapes.h"
#include "render/setup/user_shader.h"

namespace tessera {
namespace {

/// Lowers one object. There is an `operator()` for each kind, which supplies geometry and nothing else.
class Lowerer {
 public:
  Lowerer(const Frame& frame, const Object& object, size_t index, Assets& assets, Lowered& result)
      : frame_(frame), object_(object), assets_(assets), result_(result), transform_(object.transform()) {
    base_.object = &object;
    base_.object_index = index;
    if (object.shader) base_.shader = load_user_shader(object, place() + ".shader", assets);
    if (base_.shader && (base_.shader->has(Stage::control) || base_.shader->has(Stage::evaluation))) {
      base_.tessellation = Tessellation{.domain = Domain::triangles};
    }
  }

  void operator()(const Screen& /*screen*/) {
    base_.space = ItemSpace::screen;
    add(assets_.geometry(hash_of(ObjectType::screen), screen_geometry));
  }

  void operator()(const Primitives& primitives) {
    if (primitives.space == Space::pixels) base_.space = ItemSpace::pixels;
    const bool for_shader = object_.shader.has_value();
    add(assets_.geometry(hash_of(object_.type, hash_vertices(primitives.vertices), for_shader),
                         [&] { return primitives_geometry(primitives, for_shader); }));
  }

  void operator()(const Patch& patch) {
    base_.patch = &patch;
    base_.tessellation = patch.tessellation;
    HeightRange heights;
    const bool hann = patch.displace && patch.displace->function;
    if (patch.displace) {
      if (!hann) base_.height_map = assets_.height_map(patch.displace->texture);
      const double height = patch.displace->height;
      heights = hann ? HeightRange{0, height}
                     : HeightRange{height * base_.height_map->lowest, height * base_.height_map->highest};
    }
    const bool for_shader = object_.shader.has_value();
    const uint64_t key = hash_of(object_.type, hash_vertices(patch.vertices), patch.patch_size, patch.natural_size(),
                                 patch.grid, heights, hann, for_shader);
    add(assets_.geometry(key, [&] { return patch_geometry(patch, heights, for_shader); }));
  }

  void operator()(const Wave& wave) {
    base_.wave = &wave;
    for (const SineWave& sine : wave.waves) swell_.y += std::abs(sine.amplitude);
    add_shape(hash_of(wave.size, wave.segments),
              [&](bool cells) { return grid_geometry(wave.size, wave.segments, cells); });
  }

  void operator()(const Plane& plane) {
    add_shape(hash_of(plane.size), [&](bool cells) { return grid_geometry(plane.size, {1, 1}, cells); });
  }

  void operator()(const Box& box) {
    add_shape(hash_of(box.size), [&](bool cells) { return box_geometry(box.size, cells); });
  }

  void operator()(const Sphere& sphere) {
    add_shape(hash_of(sphere.radius, sphere.segments),
              [&](bool cells) { return sphere_geometry(sphere.radius, sphere.segments, cells); });
  }

  void operator()(const ModelFile& file) {
    const std::shared_ptr<const Model> model = assets_.model(object_, frame_.folder);
    const std::shared_ptr<const Pose> pose = model->pose(frame_.scene.time);
    const std::optional<Tessellation> tessellation = file.tessellation ? file.tessellation : base_.tessellation;
    for (const Part& part : pose->parts) {
      const bool faces = part.mesh->topology == Topology::triangles;
      base_.mesh = part.mesh;
      base_.tessellation = faces ? tessellation : std::nullopt;
      base_.smoothing = faces && file.tessellation ? std::optional(file.smoothing) : std::nullopt;
      auto geometry = std::make_shared<const Geometry>(make_geometry(part.mesh));
      if (base_.smoothing || (faces && object_.shader && !geometry->has(normal_slot))) {
        geometry = assets_.geometry(hash_of(object_.type, part.mesh->id),
                                    [&] { return make_geometry(with_smooth_normals(*part.mesh)); });
      }
      // A curved triangle bulges by less than a sixth of its longest edge.
      swell_ = glm::dvec3(base_.smoothing ? geometry->bounds.radius() / 3 : 0);
      add_items(geometry, geometry, transform_ * part.transform, part.material.get());
    }
    for (const glm::dvec3& point : model->outline()) result_.outline.push_back(transform_point(transform_, point));
    for (const ModelCamera& camera : pose->cameras)
      result_.cameras.emplace_back(camera).transform = transform_ * camera.transform;
    for (const ModelLight& light : pose->lights)
      result_.lights.emplace_back(light).transform = transform_ * light.transform;
  }

 private:
  std::string place() const { return fmt::format("{}: objects.{}", frame_.file, base_.object_index); }

  template <class Make>
  void add_shape(uint64_t key, const Make& make) {
    const auto form = [&](bool cells) {
      // A user's tessellation or geometry stage expects triangles.
      // So do culling and the polygon offset.
      cells = cells && !(base_.shader && base_.shader->makes_primitives()) && !object_.state.polygon_offset &&
              object_.state.cull.value_or(Cull::none) == Cull::none;
      return assets_.geometry(hash_of(object_.type, key, cells), [&] { return make(cells); });
    };
    add(form(object_.draw == DrawMode::wireframe),
        object_.draw == DrawMode::solid_and_wireframe ? form(true) : nullptr);
  }

  void add(const std::shared_ptr<const Geometry>& geometry, const std::shared_ptr<const Geometry>& wires = nullptr) {
    const glm::dmat4 transform = glm::translate(transform_, geometry->offset);
    add_items(geometry, wires ? wires : geometry, transform, nullptr);
    if (base_.space != ItemSpace::world) return;
    for (const glm::dvec3 point : geometry->outline) {
      result_.outline.push_back(transform_point(transform, point + swell_));
      if (swell_.y > 0) result_.outline.push_back(transform_point(transform, point - swell_));
    }
  }

  void add_items(const std::shared_ptr<const Geometry>& geometry, const std::shared_ptr<const Geometry>& wires,
                 const glm::dmat4& transform, const SurfaceMaterial* material) {
    if (geometry->batches.empty()) return;
    DrawItem item = base_;
    item.geometry = geometry;
    item.transform = transform;
    item.local_bounds = {geometry->bounds.low - swell_, geometry->bounds.high + swell_};
    item.look = resolve_look(object_, material, *geometry, assets_);
    check_texture_coordinates(item);
    decide_state(item, frame_.scene);
    result_.items.push_back(item);
    if (object_.draw != DrawMode::solid_and_wireframe || item.drawn_corners() != 3) return;
    item.geometry = wires;
    item.is_wire_overlay = true;
    item.look = wire_look(object_, item.look);
    decide_state(item, frame_.scene);
    result_.items.push_back(std::move(item));
  }

  void check_texture_coordinates(const DrawItem& item) const {
    const auto lacks_them = [&](const Map& map) {
      return map.image && !item.geometry->has(map.uv_set == 1 ? second_uv_slot : uv_slot);
    };
    if (std::ranges::none_of(item.look.maps, lacks_them) || item.patch != nullptr || !item.bounded()) return;
    if (object_.material.has_textures() && !item.geometry->has(uv_slot)) {
      fail_input("{}.material: has a texture, but the geometry has no texture coordinates; {}", place(),
                 item.mesh ? "export the model with them" : "add \"uvs\"");
    }
    log_warning(place() + ": a mesh lacks the texture coordinates that its material uses; export the model with them");
  }

  const Frame& frame_;
  const Object& object_;
  Assets& assets_;
  Lowered& result_;
  glm::dmat4 transform_;
  DrawItem base_;
  glm::dvec3 swell_{0};  ///< How far shaders move the surface from its vertices.
};

}  // namespace

Lowered lower(const Frame& frame, Assets& assets) {
  const auto lower_object = [&](const Object& object, size_t index, Lowered& into) {
    if (object.visible) std::visit(Lowerer(frame, object, index, assets, into), object.geometry);
  };
  const std::vector<Object>& objects = frame.scene.objects;
  Lowered posed;
  std::vector<bool> moves(objects.size());
  for (const auto& [index, object] : frame.poses) {
    lower_object(object, index, posed);
    moves[index] = true;
  }
  Lowered result{.outline = std::move(posed.outline)};
  result.items.reserve(objects.size());
  for (size_t i = 0; i < objects.size(); ++i) {
    const size_t outlined = result.outline.size();
    lower_object(objects[i], i, result);
    // The poses are the same in every frame, so framing by them alone holds the view still.
    if (moves[i]) result.outline.resize(outlined);
  }
  return result;
}

}  // namespace tessera
