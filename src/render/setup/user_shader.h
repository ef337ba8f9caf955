#pragma once

#include "render/setup/draw_item.h"

namespace tessera {

/// Reads an object's shader files and textures, and refuses bindings that its sources never mention.
std::shared_ptr<const UserShader> load_user_shader(const Object& object, std::string place, Assets& assets);

/// Whether a uniform or an attribute is bound to this built-in value.
bool binds(const Shader& shader, Source source);

/// Whether it binds a projection, and so puts vertices into clip space.
inline bool projects(const Shader& shader) {
  return binds(shader, Source::projection) || binds(shader, Source::model_view_projection);
}

/// "light" of "light.color" or "lights[2].color".
std::string_view root_name(std::string_view name);

}  // namespace tessera
