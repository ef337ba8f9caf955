#include "scene/object.h"

#include <glm/ext/matrix_transform.hpp>

#include "scene/fields.h"

namespace tessera {
namespace {

Object::Geometry default_geometry(ObjectType type) {
  switch (type) {
    case ObjectType::patch: return Patch();
    case ObjectType::wave: return Wave();
    case ObjectType::triangles: return Primitives{.corners = 3};
    case ObjectType::lines: return Primitives{.corners = 2};
    case ObjectType::points: return Primitives{.corners = 1};
    case ObjectType::model: return ModelFile();
    case ObjectType::plane: return Plane();
    case ObjectType::box: return Box();
    case ObjectType::sphere: return Sphere();
    default: return Screen();
  }
}

void check_stages(const Fields& f, const Object& object) {
  const Patch* patch = std::get_if<Patch>(&object.geometry);
  const auto* model = std::get_if<ModelFile>(&object.geometry);
  const bool tessellated = patch != nullptr || (model != nullptr && model->tessellation) || object.has(Stage::control);
  f.refuse_if(
      object.material.shading == Shading::gouraud && !object.has(Stage::fragment) &&
          (object.has(Stage::geometry) || object.has(Stage::evaluation) || (object.has(Stage::vertex) && !tessellated)),
      "shader", "replaces the stage in which gouraud shading lights each vertex; choose another shading");
  if (patch == nullptr) {
    const bool curves = object.type == ObjectType::lines || object.type == ObjectType::points;
    f.refuse_if(curves && object.has(Stage::control) && !object.has(Stage::evaluation), "shader",
                "has a control stage, which on lines and points needs your own \"evaluation\" stage too");
    return;
  }
  f.refuse_if(
      patch->patch_size != patch->natural_size() && !object.has(Stage::control) && !object.has(Stage::evaluation),
      "patch_size", "does not fit the built-in surface; remove it, or add your own evaluation shader");
  f.refuse_if(patch->tessellation.lod && (object.has(Stage::control) || object.has(Stage::evaluation)), "lod",
              "is worked out in the built-in control stage, which your tessellation shader replaces; remove one");
  f.warn_if(patch->displace && object.has(Stage::evaluation), "displace",
            "only helps to frame the view, as your evaluation shader replaces the one that applies it");
}

void warn_of_idle_fields(const Fields& f, const Object& object) {
  const Patch* patch = std::get_if<Patch>(&object.geometry);
  const bool no_faces = object.type == ObjectType::lines || object.type == ObjectType::points ||
                        (patch != nullptr && patch->tessellation.domain == Domain::isolines && !object.shader);
  f.warn_if(no_faces && (object.state.polygon_offset || object.state.cull), "state",
            "cull and polygon_offset act only on faces");
  f.warn_if(object.wire_color && object.draw == DrawMode::wireframe, "wire_color",
            "is for solid+wireframe; a wireframe has material.color");
  f.warn_if(object.type == ObjectType::wave && f.has("waves") && object.has(Stage::vertex), "waves",
            "only help to frame the view, as your vertex shader replaces the one that applies them");

  const Material& m = object.material;
  const bool for_light = m.metallic || m.roughness || m.emissive || m.metallic_roughness_texture || m.normal_texture ||
                         m.occlusion_texture || m.emissive_texture;
  f.warn_if(object.has(Stage::fragment) && (for_light || m.texture), "material",
            "your fragment shader gets only its color; bind other values and textures as uniforms");
  f.warn_if(!object.has(Stage::fragment) && for_light && (m.shading == Shading::unlit || object.is_overlay()),
            "material", "the object is not lit, so only color, texture and alpha show");
  f.warn_if(m.emissive_strength && !m.emissive && !m.emissive_texture && object.type != ObjectType::model, "material",
            "emissive_strength has no emissive colour to multiply; add one");
}

}  // namespace

glm::dmat4 Object::transform() const {
  glm::dmat4 matrix = glm::translate(glm::dmat4(1), position);
  for (int axis = 2; axis >= 0; --axis) {
    if (rotation[axis] != 0) matrix = glm::rotate(matrix, glm::radians(rotation[axis]), glm::dmat3(1)[axis]);
  }
  return glm::scale(matrix, scale);
}

bool Object::is_overlay() const {
  const auto* primitives = std::get_if<Primitives>(&geometry);
  return type == ObjectType::screen || (primitives != nullptr && primitives->space == Space::pixels);
}

void describe(Fields& f, Object& object) {
  f.title("object", "Something to draw.");
  f("type", object.type, "The kind of object. A `screen` fills the picture, for a fragment shader to paint.", required);
  // Without a type it is unknown which keys are right.
  if (f.has("type") && !f.sound()) return f.give_up();
  if (!f.has("type")) f.give_up();
  f("name", object.name, "For paths such as `dome.level`, and for reports.");
  object.geometry = default_geometry(object.type);
  std::visit([&](auto& kind) { describe_kind(f, kind); }, object.geometry);
  f("scale", object.scale, "Applied first.", {.broadcast = true});
  f("rotation", object.rotation, "Degrees about X, then Y, then Z.");
  f("position", object.position, "Applied last.");
  f("draw", object.draw, "`wireframe` is see-through. On a patch, `points` is the tessellator's point mode.");
  f("line_width", object.line_width, "In pixels.", {1, 64});
  f("point_size", object.point_size, "In pixels. Default 3.", {1, 255});
  f("wire_color", object.wire_color, "The lines of `solid+wireframe`. Default: dark, or light on a dark material.");
  f("visible", object.visible, "`false` leaves the object out.");
  f("cast_shadow", object.cast_shadow, "Default: true, unless the object writes no colour or is mostly transparent.");
  f("receive_shadow", object.receive_shadow, "Whether shadows fall on it.");
  f("material", object.material, "How the surface looks.");
  f("state", object.state, "Depth, stencil, blending, culling and clipping.");
  f("shader", object.shader, "Your own GLSL.");
  check_stages(f, object);
  warn_of_idle_fields(f, object);
}

}  // namespace tessera
