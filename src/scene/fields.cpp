#include "scene/fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"

namespace tessera {

Fields::Fields(const Place& place, const Value& value)
    : place_(&place), value_(&value), errors_before_(place.reading.error_count) {
  known_.reserve(32);
}

void Fields::title(std::string_view name, std::string_view help, std::string_view shorthand) {
  name_ = name;
  help_ = help;
  shorthand_ = shorthand;
  if (place_ != nullptr && value_->members() == nullptr && shorthand.empty()) {
    place_->mismatch(*value_, "an object");
    give_up();
  }
}

const Value* Fields::find(std::string_view name) const {
  if (value_ == nullptr) return nullptr;
  const Value* value = value_->find(name);
  if (value == nullptr && name == shorthand_) {
    value = value_->members() != nullptr ? value_->find(overridden_value_key) : value_;
  }
  // Null stands for the default, which lets an override take a field away.
  return value != nullptr && !value->is_null() ? value : nullptr;
}

const Value* Fields::take(std::string_view name, const Rule& rule) {
  known_.push_back(name);
  const Value* value = find(name);
  if (value == nullptr && rule.required && !given_up_) place_->error(fmt::format("\"{}\" is missing; add it", name));
  return value;
}

void Fields::refuse(std::string_view name, const std::string& cause) const { place_->at(name).error(cause); }

void Fields::refuse_if(bool wrong, std::string_view name, std::string_view cause) const {
  if (wrong && sound()) refuse(name, std::string(cause));
}

void Fields::warn_if(bool doubtful, std::string_view name, std::string_view cause) const {
  if (doubtful && sound()) place_->at(name).warning(std::string(cause));
}

void Fields::report_unknown_keys() const {
  if (value_->members() == nullptr) return;
  for (const auto& [key, value] : *value_->members()) {
    if (key == overridden_value_key || std::ranges::count(known_, key) > 0) continue;
    const std::vector<std::string> known = keys();
    if (const auto nearest = nearest_word(key, known); nearest && (!given_up_ || !has(*nearest))) {
      refuse(key, fmt::format("unknown key; did you mean \"{}\"?", *nearest));
    } else if (!given_up_) {
      refuse(key, "unknown key; the keys here are " + join(known, ", "));
    }
  }
}

void Fields::add_property(std::string_view name, Value schema, const Value& fallback, std::string_view help,
                          bool needed) {
  schema = schema.with("description", help);
  if (needed) required_.emplace_back(name);
  properties_.emplace_back(name, needed || fallback.is_null() ? schema : schema.with("default", fallback));
}

Value Fields::schema() const {
  Value schema = Value().with("type", "object").with("properties", properties_).with("additionalProperties", false);
  if (!required_.empty()) schema = schema.with("required", required_);
  if (!shorthand_.empty()) schema = either_schema(*schema.find("properties")->find(shorthand_), schema);
  return schema.with("description", help_);
}

Value kinds_schema(Definitions& definitions, std::string_view name, std::string_view kinds,
                   const Value::List& schemas) {
  const Value typed = Value().with("required", Value::List{Value("type")});
  const auto with_type = [&](const Value& type) { return typed.with("properties", Value().with("type", type)); };
  Value::List cases;
  for (const std::string_view kind : split(kinds, ' ')) {
    const Value& schema = schemas[cases.size()];
    cases.push_back(Value().with("if", with_type(Value().with("const", kind))).with("then", schema));
  }
  return define(definitions, name, with_type(names_schema(kinds)).with("type", "object").with("allOf", cases));
}

}  // namespace tessera
