#include "scene/reference.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "scene/json.h"
#include "scene/reader.h"
#include "scene/scene.h"

namespace tessera {
namespace {

constexpr std::string_view introduction = R"(# Scene reference

<!-- Made by `tessera schema --markdown` from the field declarations in src/scene. -->

A scene is a UTF-8 JSON file, which may hold `//` and `/* */` comments. Only `objects` is required, and `null` stands for
a field's default. Space is right-handed with +Y up, angles are in degrees, and paths are relative to the scene file.

The background and unlit colours reach the PNG exactly as written. Vertex colours interpolate, and blending works, on
those same sRGB values. Lighting is computed in linear light, and only lit surfaces are tone-mapped.
)";

std::string text_at(const Value& schema, std::string_view key) {
  const Value* value = schema.find(key);
  return value != nullptr ? to_label(*value) : "";
}

std::string number_range(const Value& schema) {
  Rule rule;
  rule.above_min = schema.find("exclusiveMinimum") != nullptr;
  if (const Value* min = schema.find(rule.above_min ? "exclusiveMinimum" : "minimum")) rule.min = *min->number();
  if (const Value* max = schema.find("maximum")) rule.max = *max->number();
  return range_text(rule);
}

std::string type_text(const Value& schema) {
  if (const Value* reference = schema.find("$ref")) {
    return fmt::format("[{0}](#{0})", split(*reference->text(), '/').back());
  }
  if (schema.find("title") != nullptr) return text_at(schema, "title");
  std::vector<std::string> parts;
  if (const Value* options = schema.find("anyOf")) {
    for (const Value& option : *options->list()) parts.push_back(type_text(option));
    return join(parts, " or ");
  }
  if (const Value* names = schema.find("enum")) {
    for (const Value& name : *names->list()) parts.push_back(fmt::format("`{}`", *name.text()));
    return join(parts, ", ");
  }
  if (const Value* items = schema.find("items")) {
    const std::string least = text_at(schema, "minItems");
    const std::string most = text_at(schema, "maxItems");
    if (most.empty()) return "list of " + type_text(*items);
    return fmt::format("[{} × {}]", least == most ? most : least + " or " + most, type_text(*items));
  }
  if (const Value* values = schema.find("additionalProperties")) return "object of " + type_text(*values);
  const std::string type = text_at(schema, "type");
  return type.empty() ? "any value" : type + number_range(schema);
}

/// The schema's object form, where it also has a shorthand.
const Value& object_form(const Value& schema) {
  const Value* options = schema.find("anyOf");
  return options != nullptr ? options->list()->back() : schema;
}

std::string table(const Value& schema, const std::vector<std::string>& left_out = {}) {
  const Value* properties = schema.find("properties");
  if (properties == nullptr) return "";
  const std::string needed = text_at(schema, "required");
  std::string rows;
  for (const auto& [name, field] : *properties->members()) {
    if (std::ranges::count(left_out, name) > 0) continue;
    std::string fallback = field.find("default") != nullptr ? fmt::format("`{}`", text_at(field, "default")) : "";
    if (needed.find('"' + name + '"') != std::string::npos) fallback = "required";
    rows += fmt::format("| `{}` | {} | {} | {} |\n", name, type_text(field), fallback, text_at(field, "description"));
  }
  return rows.empty() ? "\nNo further fields.\n"
                      : "\n| field | value | default | meaning |\n|---|---|---|---|\n" + rows;
}

/// The fields that all kinds share, and then each kind's own.
std::string kinds_tables(const Value::List& cases) {
  const Value& first = *cases.front().find("then");
  std::vector<std::string> common;
  std::vector<std::string> particular;
  for (const auto& field : *first.find("properties")->members()) {
    const auto has_it = [&](const Value& c) {
      return c.find("then")->find("properties")->find(field.first) != nullptr;
    };
    (std::ranges::all_of(cases, has_it) ? common : particular).push_back(field.first);
  }
  std::string text = "\nEvery kind has these fields.\n" + table(first, particular);
  for (const Value& kind : cases) {
    text += fmt::format("\n### {}\n{}", text_at(*kind.find("if")->find("properties")->find("type"), "const"),
                        table(*kind.find("then"), common));
  }
  return text;
}

}  // namespace

std::string scene_reference() {
  const Value schema = scene_schema();
  std::string page = std::string(introduction) + "\n## scene\n" + table(schema);
  Value::Members definitions = *schema.find("$defs")->members();
  // Objects come first, and the rest by name.
  std::ranges::sort(definitions, {}, [](const auto& entry) { return entry.first == "object" ? "" : entry.first; });
  for (const auto& [name, definition] : definitions) {
    page += "\n## " + name + "\n";
    if (const Value* cases = definition.find("allOf")) {
      page += kinds_tables(*cases->list());
    } else {
      page += fmt::format("\n{}\n{}", text_at(definition, "description"), table(object_form(definition)));
    }
  }
  return page;
}

}  // namespace tessera
