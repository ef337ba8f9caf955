#pragma once

#include "gl/pipeline_state.h"
#include "render/setup/look.h"

namespace tessera {

/// A user's GLSL and the textures that it binds.
struct UserShader {
  const Shader* settings = nullptr;
  std::array<std::shared_ptr<const ShaderSource>, all_stages.size()> sources;
  std::vector<std::shared_ptr<const Pyramid>> textures;  ///< One for each uniform; null where it is no texture.
  std::string defines;
  std::string place;  ///< "scene.json: objects.0.shader", for messages.
  uint64_t key = 0;   ///< Of the sources and defines.

  const ShaderSource* source(Stage stage) const { return sources[static_cast<size_t>(stage)].get(); }
  bool has(Stage stage) const { return source(stage) != nullptr; }
  bool moves_vertices() const { return has(Stage::vertex) || makes_primitives(); }
  bool makes_primitives() const { return has(Stage::control) || has(Stage::evaluation) || has(Stage::geometry); }
};

/// Where an item's coordinates are.
enum class ItemSpace { world, pixels, screen };

/// One draw. Every kind of object comes down to these, and every pass draws them. Its pointers lead into the frame.
struct DrawItem {
  const Object* object = nullptr;  ///< Null for the ground.
  size_t object_index = 0;
  ItemSpace space = ItemSpace::world;
  std::shared_ptr<const Geometry> geometry;
  glm::dmat4 transform{1};
  Bounds local_bounds;  ///< Of the surface as it is drawn, unless a user's shader moves it.

  // What shapes the geometry on its way through the pipeline:
  const Wave* wave = nullptr;
  const Patch* patch = nullptr;
  std::optional<Smoothing> smoothing;
  std::optional<Tessellation> tessellation;
  std::shared_ptr<const HeightMap> height_map;
  std::shared_ptr<const UserShader> shader;
  bool as_points = false;

  Look look;
  PipelineState state;
  bool casts_shadow = false;
  bool takes_shadow = false;
  bool is_wire_overlay = false;     ///< The lines of solid+wireframe, which are no geometry of their own.
  bool is_back_layer = false;       ///< The far side of a transparent surface, which the next item completes.
  bool culled_as_shortcut = false;  ///< Its back faces are skipped only because they cannot show.
  Rect extent;                      ///< Holds every pixel that it can touch.

  std::shared_ptr<const Mesh> mesh;  ///< A model's, in full detail.

  bool bounded() const { return !shader || !shader->moves_vertices(); }
  bool is_ground() const { return object == nullptr; }
  bool transparent() const { return look.alpha_mode == AlphaMode::blend; }
  Bounds world_bounds() const { return local_bounds.transformed(transform); }

  /// The corners of what reaches the rasteriser, before the polygon mode: 1, 2 or 3.
  int drawn_corners() const {
    if (as_points) return 1;
    return !tessellation ? geometry->corners : tessellation->domain == Domain::isolines ? 2 : 3;
  }

  /// Whether its fragments lie on faces, and not on lines or points.
  bool draws_faces() const { return drawn_corners() == 3 && state.fill == Fill::faces; }
};

}  // namespace tessera
