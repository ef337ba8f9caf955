#include "render/draw/user_bindings.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "core/error.h"
#include "core/log.h"
#include "render/setup/user_shader.h"

namespace tessera {
namespace {

using Numbers = std::vector<double>;
using Scalar = gl::TypeShape::Scalar;

constexpr int max_user_textures = 15;

template <class T>
Numbers numbers_of(const T& value) {
  return {glm::value_ptr(value), glm::value_ptr(value) + sizeof value / sizeof(double)};
}

const Lamp* first_shadow_lamp(const Setup& setup) {
  const auto lamp = std::ranges::find_if(setup.lamps, [](const Lamp& l) { return l.light.shadow.has_value(); });
  return lamp != setup.lamps.end() ? &*lamp : nullptr;
}

/// Nothing, for vertex data and the shadow map.
std::optional<Numbers> built_in_value(Source source, const gl::TypeShape& shape, const DrawContext& draw) {
  const auto& [view, projection] = draw.viewpoint;
  const glm::dmat4& model = draw.item.transform;
  const Scene& scene = draw.setup.scene();
  const Lamp* lamp = first_shadow_lamp(draw.setup);
  const auto matrix = [&](const glm::dmat4& m) {
    return shape.size() == 9 ? numbers_of(glm::dmat3(m)) : numbers_of(m);
  };
  // A vector may be declared with or without its last component.
  const auto vector = [&](const glm::dvec4& v, int size) {
    return Numbers(&v.x, &v.x + (shape.size() == size + 1 ? size + 1 : size));
  };
  switch (source) {
    case Source::model: return matrix(model);
    case Source::view: return matrix(view);
    case Source::projection: return matrix(projection);
    case Source::model_view: return matrix(view * model);
    case Source::model_view_projection: return matrix(projection * view * model);
    case Source::normal_matrix: return matrix(glm::dmat4(normal_matrix(model)));
    case Source::camera_position: return vector({draw.setup.view.eye, 1}, 3);
    case Source::material_color: {
      const Look& look = draw.item.look;
      return vector(look.srgb_colors ? look.color : Color::from_linear(look.color).rgba, 3);
    }
    case Source::time: return Numbers{scene.time};
    case Source::frame: return Numbers{static_cast<double>(draw.setup.frame->number)};
    case Source::resolution: return vector({scene.size, 1, 0}, 2);
    case Source::light_direction: {
      const Lamp* any = lamp != nullptr || draw.setup.lamps.empty() ? lamp : &draw.setup.lamps.front();
      return vector({any != nullptr ? any->light.direction : glm::dvec3(0, -1, 0), 0}, 3);
    }
    case Source::shadow_matrix: {
      if (lamp != nullptr && lamp->shadow) return matrix(shadow_matrix(*lamp->shadow, lamp->shadow->views[0]));
      // With no map, every point lands in the middle of one that shadows nothing.
      return matrix({glm::dvec4(0), glm::dvec4(0), glm::dvec4(0), glm::dvec4(0.5, 0.5, 0, 1)});
    }
    default: return std::nullopt;
  }
}

/// The names that Shadertoy and glslViewer fill, which need no binding.
std::optional<Binding> conventional_binding(std::string_view name, const gl::TypeShape& shape,
                                            const DrawContext& draw) {
  const Scene& scene = draw.setup.scene();
  const UserShader& shader = *draw.item.shader;
  const auto size_of = [&](std::string_view sampler) {
    const auto named = std::ranges::find(shader.settings->uniforms, sampler, &Named<Binding>::value_type::first);
    const Pyramid* image = named != shader.settings->uniforms.end()
                               ? shader.textures[named - shader.settings->uniforms.begin()].get()
                               : nullptr;
    return image != nullptr ? glm::dvec2(image->base->width, image->base->height) : glm::dvec2(0);
  };
  if (name.starts_with("u_tex") && name.ends_with("Resolution")) {
    return Binding{.numbers = numbers_of(size_of(name.substr(0, name.rfind('R'))))};
  }
  if (name == "iChannelResolution") {
    Binding sizes;
    for (const char* channel : {"iChannel0", "iChannel1", "iChannel2", "iChannel3"}) {
      sizes.numbers.insert(sizes.numbers.end(), {size_of(channel).x, size_of(channel).y, 1});
    }
    return sizes;
  }
  if (name == "iChannelTime") return Binding{.numbers = Numbers(4, scene.time)};
  if (name == "iSampleRate") return Binding{.numbers = {44100}};
  if (name == "iTime" || name == "u_time") return Binding{Source::time};
  if (name == "iFrame" || name == "u_frame") return Binding{Source::frame};
  if (name == "iResolution" || name == "u_resolution") return Binding{Source::resolution};
  if (name == "iTimeDelta" || name == "u_delta") return Binding{.numbers = {1 / scene.fps}};
  if (name == "iFrameRate") return Binding{.numbers = {scene.fps}};
  if (name == "iMouse" || name == "u_mouse" || name == "iDate" || name == "u_date")
    return Binding{.numbers = Numbers(shape.size())};
  return std::nullopt;
}

/// A binding's numbers in the shape of a GLSL type. `place` starts a message.
Numbers convert(const Binding& binding, const gl::TypeShape& shape, const DrawContext& draw, const std::string& place) {
  if (!binding.texture.file.empty()) fail_input("{}: is a texture, but is not declared as a sampler2D", place);
  Numbers numbers = binding.numbers;
  if (binding.source) {
    const auto value = built_in_value(*binding.source, shape, draw);
    if (!value) fail_input("{}: {} does not fit the type that the shader declares", place, name_of(*binding.source));
    numbers = *value;
  }
  if (binding.colors && shape.size() == 3) {
    Numbers rgb;
    for (size_t i = 0; i < numbers.size(); ++i) {
      if (i % 4 != 3) rgb.push_back(numbers[i]);
    }
    numbers = rgb;
  }
  for (double& number : numbers) {
    if (shape.is_real()) break;
    if (binding.in_between) number = std::round(number);
    const double least = shape.scalar == Scalar::natural ? 0 : -0x1p31;
    if (number != std::round(number) || number < least || number >= least + 0x1p32) {
      fail_input("{}: found {}, but the shader declares a type of whole numbers that cannot hold it", place, number);
    }
  }
  return numbers;
}

void refuse_undeclared(const UserShader& shader, const std::string& place, const std::string& name,
                       std::initializer_list<std::string_view> qualifiers) {
  for (const auto& source : shader.sources) {
    for (const std::string_view qualifier : qualifiers) {
      if (source && source->declares(qualifier, "", root_name(name))) return;
    }
  }
  fail_input("{}: the shader does not declare \"{}\" as {}; correct the name, or remove the binding", place, name,
             qualifiers.size() == 1 ? "a uniform" : "a vertex input");
}

/// Names the bindings that the program does not use, unless the compiler only found them idle.
void check_idle_bindings(const gl::Program& program, const UserShader& shader) {
  for (const auto& entry : shader.settings->uniforms) {
    const std::string& name = entry.first;
    if (program.uses(name) || name.starts_with("iChannel")) continue;
    const std::string place = fmt::format("{}.uniforms.{}", shader.place, name);
    refuse_undeclared(shader, place, name, {"uniform"});
    const std::string_view root = root_name(name);
    const auto is_part = [&](const gl::Variable& uniform) { return root_name(uniform.name) == root; };
    const size_t dot = name.rfind('.');
    const bool is_member = dot != std::string::npos && std::ranges::any_of(shader.sources, [&](const auto& source) {
                             return source && source->mentions(std::string_view(name).substr(dot + 1));
                           });
    if (!is_member && std::ranges::any_of(program.uniforms(), is_part)) {
      fail_input("{}: bind a whole array by its name, and a struct member by member, as in \"light.color\"", place);
    }
  }
}

void warn_if_unset(const gl::Variable& uniform, const UserShader& shader) {
  const bool initialised = std::ranges::any_of(shader.sources, [&](const auto& source) {
    return source && source->declares("uniform", "=", root_name(uniform.name));
  });
  if (!initialised)
    log_warning(fmt::format("{}.uniforms: nothing is bound to \"{}\", so it is 0", shader.place, uniform.name));
}

template <class Entries>
auto find_named(const Entries& entries, const std::string& name) {
  return std::ranges::find(entries, name, &Entries::value_type::first);
}

void add_feeds(std::vector<Feed>& feeds, const gl::Variable& input, const Binding& binding, const DrawContext& draw,
               const std::string& place) {
  const gl::TypeShape shape = gl::shape_of(input.type);
  const Geometry& geometry = *draw.item.geometry;
  if (shape.scalar == Scalar::wide_real || input.count > 1)
    fail_input("{}: arrays and doubles cannot be attributes", place);
  if (binding.source >= Source::position) {
    constexpr std::array slots{position_slot, normal_slot, uv_slot, color_slot};
    const Slot slot = slots[static_cast<int>(*binding.source) - static_cast<int>(Source::position)];
    if (!shape.is_real() || shape.columns > 1) fail_input("{}: declare it as a float or a vec", place);
    if (slot != color_slot && !geometry.has(slot))
      fail_input("{}: the object has no {}s; add them", place, name_of(*binding.source));
    feeds.push_back({.location = input.location, .slot = slot, .constant = glm::dvec4(1)});
    return;
  }
  const Numbers numbers = convert(binding, shape, draw, place);
  const size_t size = shape.size();
  const bool constant =
      !binding.nested && (numbers.size() == size || (size == 4 && numbers.size() == 3 && geometry.vertex_count != 3));
  if (constant || (shape.columns > 1 && numbers.size() == size)) {
    for (int column = 0; column < shape.columns; ++column) {
      Feed& feed = feeds.emplace_back(Feed{.location = input.location + column, .integer = !shape.is_real()});
      std::copy_n(numbers.begin() + column * shape.rows, numbers.size() / shape.columns, &feed.constant.x);
    }
    return;
  }
  const size_t components = numbers.size() / geometry.vertex_count;
  if (geometry.batches.size() > 1 || shape.columns > 1 || components * geometry.vertex_count != numbers.size() ||
      components > (binding.colors ? 4 : size) || (binding.nested && binding.items != geometry.vertex_count)) {
    fail_input("{}: found {} numbers, expected {}: once, or for each of the {} vertices", place, numbers.size(), size,
               geometry.vertex_count);
  }
  const auto buffer = [](const auto& values) { return gl::make_buffer(values.data(), 4 * values.size()); };
  std::vector<uint32_t> whole(shape.is_real() ? 0 : numbers.size());
  for (size_t i = 0; i < whole.size(); ++i) whole[i] = static_cast<int64_t>(numbers[i]);
  feeds.push_back({.location = input.location,
                   .list = shape.is_real() ? buffer(std::vector<float>(numbers.begin(), numbers.end())) : buffer(whole),
                   .list_components = static_cast<int>(components),
                   .integer = !shape.is_real()});
}

}  // namespace

void set_user_uniforms(const gl::Program& program, const DrawContext& draw, Resources& resources, GLuint shadow_map) {
  const UserShader& shader = *draw.item.shader;
  const Named<Binding>& bindings = shader.settings->uniforms;
  check_idle_bindings(program, shader);
  int unit = first_user_unit;
  for (const gl::Variable& uniform : program.uniforms()) {
    if (uniform.name.starts_with("ts_")) continue;
    const std::string place = fmt::format("{}.uniforms.{}", shader.place, uniform.name);
    if (uniform.location < 0) fail_input("{}: uniform blocks cannot be bound; declare plain uniforms", place);
    const gl::TypeShape shape = gl::shape_of(uniform.type);
    const auto named = find_named(bindings, uniform.name);
    const std::optional<Binding> binding =
        named != bindings.end() ? named->second : conventional_binding(uniform.name, shape, draw);
    if (shape.scalar == Scalar::unsupported)
      fail_input("{}: its type cannot be bound; of samplers, only 2D ones can", place);
    if (shape.scalar == Scalar::sampler) {
      if (!binding)
        fail_input("{}: nothing is bound to this sampler; set its \"texture\" to a file, or bind \"$shadow_map\"",
                   place);
      const bool is_shadow = uniform.type == GL_SAMPLER_2D_SHADOW;
      if (uniform.count > 1 || (is_shadow ? binding->source != Source::shadow_map : binding->texture.file.empty())) {
        fail_input("{}: bind a sampler2D to {{\"texture\": FILE}}, and a sampler2DShadow to \"$shadow_map\"", place);
      }
      if (unit == first_user_unit + max_user_textures)
        fail_input("{}: more textures than the limit of {}", place, max_user_textures);
      if (is_shadow) {
        Resources::bind(unit, shadow_map);
      } else {
        resources.bind(unit, *shader.textures[named - bindings.begin()], false, sampling_of(binding->texture));
      }
      glUniform1i(uniform.location, unit++);
    } else if (binding) {
      Numbers numbers = convert(*binding, shape, draw, place);
      const size_t size = shape.size();
      // The compiler may have dropped an array's unused tail.
      const bool fits = uniform.is_array ? numbers.size() % size == 0 && numbers.size() >= size * uniform.count
                                         : numbers.size() == size;
      if (!fits)
        fail_input("{}: found {} numbers, but the shader's type takes {}", place, numbers.size(), size * uniform.count);
      numbers.resize(size * uniform.count);
      gl::set_uniform(uniform, numbers);
    } else {
      warn_if_unset(uniform, shader);
    }
  }
}

std::vector<Feed> user_feeds(const gl::Program& program, const DrawContext& draw) {
  const UserShader& shader = *draw.item.shader;
  const Named<Binding>& bindings = shader.settings->attributes;
  for (const auto& [name, binding] : bindings) {
    if (std::ranges::count(program.inputs(), name, &gl::Variable::name) > 0) continue;
    refuse_undeclared(shader, fmt::format("{}.attributes.{}", shader.place, name), name, {"in", "attribute"});
  }
  std::vector<Feed> feeds;
  for (const gl::Variable& input : program.inputs()) {
    const auto named = find_named(bindings, input.name);
    if (named == bindings.end()) {
      fail_input(
          "{}.attributes: nothing feeds the vertex shader's input \"{}\"; bind it to position, normal, uv, color "
          "or values",
          shader.place, input.name);
    }
    add_feeds(feeds, input, named->second, draw, fmt::format("{}.attributes.{}", shader.place, input.name));
  }
  return feeds;
}

}  // namespace tessera
