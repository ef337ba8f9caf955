#pragma once

#include <glm/vec2.hpp>

#include "image/tolerance.h"
#include "scene/camera.h"
#include "scene/keyframes.h"
#include "scene/lighting.h"
#include "scene/object.h"

namespace tessera {

constexpr int scene_format_version = 1;

/// A scene as plain values, with no GL and no files opened.
struct Scene {
  glm::ivec2 size{1280, 720};
  int samples = 4;
  std::optional<Color> background;
  double time = 0;
  std::optional<int> frames;
  double fps = 30;
  std::optional<int> turntable;
  Camera camera;
  std::optional<std::vector<Light>> lights;
  double ambient = 0.5;
  Environment environment;
  double exposure = 0;
  ToneMapping tone_mapping = ToneMapping::neutral;
  Toggle<Ground> ground;
  Toggle<Ssao> ssao;
  std::vector<Object> objects;
  Named<Track> keyframes;
  Named<Value> sweep;
  Tolerance tolerance;

  int frame_count() const { return frames.value_or(turntable.value_or(1)); }
  Color background_color() const;

  /// An object's name, or else its path.
  std::string label(size_t object) const;
};

void describe(Fields& f, Tolerance& tolerance);
void describe(Fields& f, Scene& scene);

/// The keys that a scene may have at its top level.
const std::vector<std::string>& top_level_keys();

/// The JSON Schema of scene files.
Value scene_schema();

}  // namespace tessera
