#include "render/setup/user_shader.h"

#include <algorithm>

#include "core/error.h"
#include "core/hash.h"
#include "scene/json.h"

namespace tessera {
namespace {

void refuse_unmentioned(const UserShader& shader) {
  const auto mentioned = [&](const std::string& name) {
    return std::ranges::any_of(shader.sources,
                               [&](const auto& source) { return source && source->mentions(root_name(name)); });
  };
  std::string faults;
  const auto check = [&](const char* list, const std::string& name, bool known) {
    if (known) return;
    faults += fmt::format("{}.{}.{}: the shader does not declare \"{}\"; correct the name, or remove the binding\n",
                          shader.place, list, name, name);
  };
  for (const auto& [name, binding] : shader.settings->uniforms) check("uniforms", name, mentioned(name));
  for (const auto& [name, binding] : shader.settings->attributes) {
    check("attributes", name, shader.source(Stage::vertex)->mentions(name));
  }
  for (const std::string& name : shader.settings->outputs) {
    check("outputs", name, shader.source(Stage::fragment)->mentions(name));
  }
  if (!faults.empty()) throw Error(Status::bad_input, faults.substr(0, faults.size() - 1));
}

}  // namespace

std::string_view root_name(std::string_view name) { return name.substr(0, name.find_first_of(".[")); }

bool binds(const Shader& shader, Source source) {
  const auto matches = [&](const auto& entry) { return entry.second.source == source; };
  return std::ranges::any_of(shader.uniforms, matches) || std::ranges::any_of(shader.attributes, matches);
}

std::shared_ptr<const UserShader> load_user_shader(const Object& object, std::string place, Assets& assets) {
  if (!object.shader) return nullptr;
  auto shader = std::make_shared<UserShader>(UserShader{.settings = &*object.shader, .place = std::move(place)});
  for (const auto& [name, value] : object.shader->defines) {
    const std::string text = value.flag() != nullptr ? (*value.flag() ? "1" : "0") : to_label(value);
    shader->defines += fmt::format("#define {} {}\n", name, text);
  }
  shader->key = hash_of(shader->defines);
  for (const Stage stage : all_stages) {
    if (!object.shader->has(stage)) continue;
    const auto& source = shader->sources[static_cast<size_t>(stage)] = assets.shader(object.shader->file(stage));
    shader->key = hash_of(shader->key, stage, source->version, source->code);
  }
  // A model's texture coordinates start at an image's top, and the GL's at its bottom.
  const bool bottom_first = object.type != ObjectType::model;
  for (const auto& [name, binding] : object.shader->uniforms) {
    const fs::path& file = binding.texture.file;
    shader->textures.push_back(file.empty() ? nullptr : assets.texture(file, false, bottom_first));
  }
  refuse_unmentioned(*shader);
  return shader;
}

}  // namespace tessera
