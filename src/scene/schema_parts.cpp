#include "scene/schema_parts.h"

#include <algorithm>

#include "core/text.h"

namespace tessera {
namespace {

Value of_type(const char* type) { return Value().with("type", type); }

}  // namespace

Value define(Definitions& definitions, std::string_view name, const Value& schema) {
  if (std::ranges::count(definitions, name, &Definitions::value_type::first) == 0) {
    definitions.emplace_back(name, schema);
  }
  return Value().with("$ref", "#/$defs/" + std::string(name));
}

Value number_schema(const Rule& rule, bool whole) {
  Value schema = of_type(whole ? "integer" : "number");
  if (rule.min > -Rule::huge) schema = schema.with(rule.above_min ? "exclusiveMinimum" : "minimum", rule.min);
  return rule.max < Rule::huge ? schema.with("maximum", rule.max) : schema;
}

Value list_schema(const Value& items, int min_size, int max_size) {
  const Value schema = of_type("array").with("items", items);
  return max_size > 0 ? schema.with("minItems", min_size).with("maxItems", max_size) : schema;
}

Value vector_schema(int size, const Rule& rule, bool whole) {
  const Value number = number_schema(rule, whole);
  const Value list = list_schema(number, rule.optional_z ? 2 : size, size);
  return rule.broadcast ? either_schema(number, list) : list;
}

Value names_schema(std::string_view names) {
  const auto words = split(names, ' ');
  return Value().with("enum", Value::List(words.begin(), words.end()));
}

Value either_schema(const Value& first, const Value& second) {
  return Value().with("anyOf", Value::List{first, second});
}

Value schema_of(Definitions& /*definitions*/, const bool& /*member*/, const Rule& /*rule*/) {
  return of_type("boolean");
}

Value schema_of(Definitions& /*definitions*/, const int& /*member*/, const Rule& rule) {
  return number_schema(rule, true);
}

Value schema_of(Definitions& /*definitions*/, const uint32_t& /*member*/, const Rule& /*rule*/) {
  return number_schema(not_negative, true);
}

Value schema_of(Definitions& /*definitions*/, const double& /*member*/, const Rule& rule) {
  return number_schema(rule, false);
}

Value schema_of(Definitions& /*definitions*/, const std::string& /*member*/, const Rule& /*rule*/) {
  return of_type("string");
}

Value schema_of(Definitions& /*definitions*/, const std::filesystem::path& /*member*/, const Rule& /*rule*/) {
  return of_type("string").with("title", "path");
}

Value schema_of(Definitions& definitions, const Color& /*member*/, const Rule& /*rule*/) {
  return define(definitions, "color",
                either_schema(of_type("string"), list_schema(number_schema(zero_to_one, false), 3, 4))
                    .with("description",
                          "An sRGB colour: `\"#rgb\"`, `\"#rrggbb\"`, `\"#rrggbbaa\"`, `\"rgb(255, 0, 0)\"`, "
                          "`\"rgba(255, 0, 0, 0.5)\"`, 3 or 4 numbers from 0 to 1, or one of " +
                              join(color_names(), ", ") + "."));
}

Value schema_of(Definitions& /*definitions*/, const Rect& /*member*/, const Rule& /*rule*/) {
  return vector_schema(4, {}, true).with("title", "[x, y, width, height]");
}

Value schema_of(Definitions& /*definitions*/, const Selector& /*member*/, const Rule& /*rule*/) {
  return either_schema(of_type("string"), number_schema(not_negative, true));
}

Value schema_of(Definitions& /*definitions*/, const Value& /*member*/, const Rule& /*rule*/) {
  return Value::Members();
}

}  // namespace tessera
