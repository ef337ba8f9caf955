#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "core/hash.h"
#include "scene/reader.h"
#include "scene/schema_parts.h"

namespace tessera {

/// What a struct's `describe(Fields&, T&)` declares its fields to. The same declarations either read the struct from a
/// document or write its JSON Schema.
class Fields {
 public:
  Fields(const Place& place, const Value& value);
  explicit Fields(Definitions& definitions) : definitions_(&definitions) {}

  /// Names the struct in the schema. A value that is not an object stands for its field `shorthand`, if it has one.
  void title(std::string_view name, std::string_view help, std::string_view shorthand = {});

  /// Declares a field. Its default is what the member holds now.
  template <class T>
  void operator()(std::string_view name, T& member, std::string_view help, const Rule& rule = {});

  bool has(std::string_view name) const { return find(name) != nullptr; }

  /// Whether the fields so far were read without fault, so that they are worth checking against each other.
  bool sound() const { return place_ != nullptr && place_->reading.error_count == errors_before_; }

  /// Reports a fault in a field that only the others reveal.
  void refuse(std::string_view name, const std::string& cause) const;
  void refuse_if(bool wrong, std::string_view name, std::string_view cause) const;
  void warn_if(bool doubtful, std::string_view name, std::string_view cause) const;

  /// Takes all other keys as they are: for when a fault makes it unknown which of them are right.
  void give_up() { given_up_ = true; }

  void report_unknown_keys() const;
  Value schema() const;
  std::string_view name() const { return name_; }
  std::vector<std::string> keys() const { return {known_.begin(), known_.end()}; }
  const Place& place() const { return *place_; }

 private:
  const Value* find(std::string_view name) const;
  const Value* take(std::string_view name, const Rule& rule);
  void add_property(std::string_view name, Value schema, const Value& fallback, std::string_view help, bool needed);

  std::string_view name_;
  std::string_view help_;
  std::string_view shorthand_;
  // For reading:
  const Place* place_ = nullptr;
  const Value* value_ = nullptr;
  size_t errors_before_ = 0;
  std::vector<std::string_view> known_;
  bool given_up_ = false;
  // For the schema:
  Definitions* definitions_ = nullptr;
  Value::Members properties_;
  Value::List required_;
};

template <class T>
concept Described = requires(Fields& fields, T& value) {
  describe(fields, value);
};

template <class T>
concept Enumerated = requires(T value) {
  names_of(value);
};

// How each compound type is read.

template <Enumerated T>
void read(const Place& place, const Value& value, T& member, const Rule& /*rule*/) {
  int index = static_cast<int>(member);
  read_name(place, value, names_of(member), index);
  member = static_cast<T>(index);
}

template <glm::length_t N, class T>
void read(const Place& place, const Value& value, glm::vec<N, T>& member, const Rule& rule) {
  glm::vec<N, double> numbers(member);
  read_components(place, value, {&numbers.x, N}, rule, std::is_integral_v<T>);
  member = numbers;
}

template <Described T>
void read(const Place& place, const Value& value, T& member, const Rule& /*rule*/) {
  Fields fields(place, value);
  describe(fields, member);
  fields.report_unknown_keys();
}

template <class T>
void read(const Place& place, const Value& value, std::optional<T>& member, const Rule& rule) {
  const Value* overridden = value.find(overridden_value_key);
  if (!Described<T> && overridden != nullptr && overridden->is_null()) {
    return place.error("has no value of which to set a part; set all of it");
  }
  read(place, value, member.emplace(), rule);
}

template <class T>
void read(const Place& place, const Value& value, Toggle<T>& member, const Rule& rule) {
  if (value.members() != nullptr) return read(place, value, member.emplace(), rule);
  if (value.flag() == nullptr) return place.mismatch(value, "true, false or an object of settings");
  member = *value.flag() ? Toggle<T>(T()) : Toggle<T>();
}

template <class T>
void read(const Place& place, const Value& value, std::vector<T>& member, const Rule& rule) {
  if (value.list() == nullptr) return place.mismatch(value, "a list");
  member.assign(value.list()->size(), T());
  for (size_t i = 0; i < member.size(); ++i) {
    T item{};
    read(place.at(i), (*value.list())[i], item, rule);
    member[i] = std::move(item);
  }
}

template <class T>
void read(const Place& place, const Value& value, OneOrMore<T>& member, const Rule& rule) {
  if (value.list() != nullptr) return read(place, value, static_cast<std::vector<T>&>(member), rule);
  T item{};
  read(place, value, item, rule);
  member.assign(1, item);
}

template <class T>
void read(const Place& place, const Value& value, Named<T>& member, const Rule& rule) {
  if (value.members() == nullptr) return place.mismatch(value, "an object");
  for (const auto& [key, item] : *value.members()) {
    if (key != overridden_value_key) read(place.at(key), item, member.emplace_back(key, T()).second, rule);
  }
}

template <class T>
void read(const Place& place, const Value& value, Bulk<T>& member, const Rule& rule) {
  const BulkCache::key_type key{value.list(), rule.no_z};
  if (const BulkCache* known = place.reading.known_lists; known != nullptr && known->contains(key)) {
    member = {std::static_pointer_cast<const std::vector<T>>(known->at(key).first), known->at(key).second};
    return;
  }
  const size_t errors_before = place.reading.error_count;
  auto items = std::make_shared<std::vector<T>>();
  read(place, value, *items, rule);
  member = {items, hash_of(*items)};
  if (place.reading.new_lists != nullptr && place.reading.error_count == errors_before) {
    place.reading.new_lists->try_emplace(key, items, member.hash);
  }
}

// The schema of each compound type.

template <Enumerated T>
Value schema_of(Definitions& /*definitions*/, const T& member, const Rule& /*rule*/) {
  return names_schema(names_of(member));
}

template <glm::length_t N, class T>
Value schema_of(Definitions& /*definitions*/, const glm::vec<N, T>& /*member*/, const Rule& rule) {
  return vector_schema(N, rule, std::is_integral_v<T>);
}

/// The schema of a struct whose `type` decides its other fields, from the schema of each kind.
Value kinds_schema(Definitions& definitions, std::string_view name, std::string_view kinds, const Value::List& schemas);

template <Described T>
Value schema_of(Definitions& definitions, const T& /*member*/, const Rule& /*rule*/) {
  std::string_view name;
  const auto described = [&](T sample) {
    Fields fields(definitions);
    describe(fields, sample);
    name = fields.name();
    return fields.schema();
  };
  if constexpr (requires(T sample) { sample.type; }) {
    using Kind = decltype(T::type);
    Value::List schemas;
    const std::string_view kinds = names_of(Kind());
    for (int i = 0; i <= std::count(kinds.begin(), kinds.end(), ' '); ++i) {
      schemas.push_back(described({.type = static_cast<Kind>(i)}));
    }
    return kinds_schema(definitions, name, kinds, schemas);
  } else {
    const Value schema = described(T());
    return define(definitions, name, schema);
  }
}

template <class T>
Value schema_of(Definitions& definitions, const std::optional<T>& /*member*/, const Rule& rule) {
  return schema_of(definitions, T(), rule);
}

template <class T>
Value schema_of(Definitions& definitions, const Toggle<T>& /*member*/, const Rule& rule) {
  return either_schema(schema_of(definitions, true, rule), schema_of(definitions, T(), rule));
}

template <class T>
Value schema_of(Definitions& definitions, const std::vector<T>& /*member*/, const Rule& rule) {
  return list_schema(schema_of(definitions, T(), rule));
}

template <class T>
Value schema_of(Definitions& definitions, const OneOrMore<T>& /*member*/, const Rule& rule) {
  const Value item = schema_of(definitions, T(), rule);
  return either_schema(item, list_schema(item));
}

template <class T>
Value schema_of(Definitions& definitions, const Named<T>& /*member*/, const Rule& rule) {
  return Value().with("type", "object").with("additionalProperties", schema_of(definitions, T(), rule));
}

template <class T>
Value schema_of(Definitions& definitions, const Bulk<T>& /*member*/, const Rule& rule) {
  return list_schema(schema_of(definitions, T(), rule));
}

/// A member's value as a default to show, or null where it has none worth showing.
template <class T>
Value default_of(const T& member) {
  if constexpr (std::is_arithmetic_v<T>) {
    return member;
  } else if constexpr (Enumerated<T>) {
    return name_of(member);
  } else if constexpr (std::is_same_v<T, Color>) {
    return to_hex(member);
  } else if constexpr (requires { T::length(); }) {
    return list_of_components(member);
  } else {
    return {};
  }
}

template <class T>
Value default_of(const Toggle<T>& member) {
  return member.has_value();
}

template <class T>
void Fields::operator()(std::string_view name, T& member, std::string_view help, const Rule& rule) {
  if (definitions_ != nullptr) {
    add_property(name, schema_of(*definitions_, member, rule), default_of(member), help, rule.required);
  } else if (const Value* value = take(name, rule)) {
    read(place_->at(name), *value, member, rule);
  }
}

}  // namespace tessera
