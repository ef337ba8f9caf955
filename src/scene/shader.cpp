#include "scene/shader.h"

#include <algorithm>

#include "scene/fields.h"

namespace tessera {
namespace {

void gather_numbers(const Place& place, const Value& value, Binding& binding) {
  if (const Value::List* list = value.list()) {
    for (size_t i = 0; i < list->size(); ++i) gather_numbers(place.at(i), (*list)[i], binding);
  } else if (value.flag() != nullptr) {
    binding.numbers.push_back(*value.flag() ? 1 : 0);
  } else if (const auto color = value.text() != nullptr ? parse_color(*value.text()) : std::nullopt) {
    binding.numbers.insert(binding.numbers.end(), &color->rgba.r, &color->rgba.r + 4);
    binding.colors = true;
  } else {
    read(place, value, binding.numbers.emplace_back(), {});
    binding.in_between = value.is_in_between();
  }
}

bool is_identifier(const std::string& name) {
  const auto allowed = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
  return std::ranges::all_of(name, allowed) && std::isdigit(static_cast<unsigned char>(name.front())) == 0;
}

}  // namespace

void describe(Fields& f, Binding& binding) {
  f.title("binding", "What a uniform or an attribute is bound to. Anything but an object stands for `value`.", "value");
  Value value;
  f("value", value,
    "A number, a boolean, a colour, a list of them (nested or flat; matrices by columns), a built-in "
    "value such as `$time`, or for an attribute `position`, `normal`, `uv` or `color`.");
  f("texture", binding.texture.file, "An image for a sampler, with (0, 0) at its bottom left and no sRGB decoding.");
  describe_sampling(f, binding.texture);
  if (!f.sound()) return;
  if (f.has("value") == f.has("texture")) return f.place().error("needs either a value or a \"texture\"");
  for (const char* setting : {"filter", "wrap"}) {
    f.refuse_if(f.has("value") && f.has(setting), setting, "is for a texture; remove it");
  }
  if (value.text() != nullptr && !parse_color(*value.text())) {
    read(f.place(), value, binding.source, {});
  } else if (f.has("value")) {
    gather_numbers(f.place(), value, binding);
    binding.items = value.list() != nullptr ? value.list()->size() : 1;
    binding.nested = value.list() != nullptr && binding.items != binding.numbers.size();
    if (f.sound() && binding.numbers.empty()) f.place().error("is an empty list; give it values");
  }
}

void describe(Fields& f, Shader& shader) {
  f.title("shader", "Your own GLSL, for any of the five stages. See [Shaders and the pipeline](pipeline.md).");
  f("vertex", shader.files[0], "The vertex shader.");
  f("control", shader.files[1], "The tessellation control shader.");
  f("evaluation", shader.files[2], "The tessellation evaluation shader.");
  f("geometry", shader.files[3], "The geometry shader.");
  f("fragment", shader.files[4], "The fragment shader.");
  f("attributes", shader.attributes, "The vertex shader's inputs, by their names.");
  f("uniforms", shader.uniforms, "Uniforms, by their names.");
  f("defines", shader.defines, "Macros, defined in each of your stages.");
  f("outputs", shader.outputs, "Further outputs of the fragment shader, each saved as `STEM.NAME.png`.");
  if (!f.sound()) return;
  if (std::ranges::all_of(shader.files, &std::filesystem::path::empty)) {
    f.place().error("names no file; add a stage, such as \"fragment\"");
  }
  f.refuse_if(!shader.attributes.empty() && !shader.has(Stage::vertex), "attributes", "need a \"vertex\" shader");
  f.refuse_if(!shader.outputs.empty() && !shader.has(Stage::fragment), "outputs", "need a \"fragment\" shader");
  f.refuse_if(!std::ranges::all_of(shader.outputs, is_identifier), "outputs", "must be names of GLSL variables");
  const Place defines = f.place().at("defines");
  for (const auto& [name, value] : shader.defines) {
    if (!is_identifier(name)) defines.at(name).error("is not a name that a macro can have");
    const bool one_line = value.text() != nullptr && value.text()->find_first_of("\r\n\\") == std::string::npos;
    if (!one_line && value.number() == nullptr && value.flag() == nullptr) {
      defines.at(name).mismatch(value, "a number, a boolean or one line of text");
    }
  }
}

}  // namespace tessera
