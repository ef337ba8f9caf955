#include "scene/override.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "scene/json.h"
#include "scene/reader.h"
#include "scene/scene.h"

namespace tessera {
namespace {

Value replaced(const Value& node, std::string_view rest, const Override& change, const std::string& file) {
  if (rest.empty()) return change.value;
  // Users' own keys, such as a uniform called "light.color", may hold dots.
  if (node.find(rest) != nullptr) return node.with(rest, change.value);
  const size_t dot = rest.find('.');
  const std::string_view key = rest.substr(0, dot);
  rest = dot == std::string_view::npos ? "" : rest.substr(dot + 1);
  if (const Value::List* list = node.list(); list != nullptr && parse_integer(key)) {
    const int64_t index = *parse_integer(key);
    if (index < 0 || index >= std::ssize(*list)) {
      fail_input("{}: {}: there is no item {} in a list of {}; items count from 0", file, change.path, key,
                 list->size());
    }
    Value::List copy = *list;
    copy[index] = replaced(copy[index], rest, change, file);
    return copy;
  }
  const Value parent = node.members() != nullptr ? node : Value().with(overridden_value_key, node);
  const Value* child = parent.find(key);
  return parent.with(key, replaced(child != nullptr ? *child : Value(), rest, change, file));
}

}  // namespace

Value parse_value(std::string_view text) {
  try {
    return parse_json(text, "");
  } catch (const Error&) {
    return text;
  }
}

std::pair<std::string, std::string_view> split_assignment(std::string_view text, std::string_view option) {
  const size_t sign = text.find('=');
  if (sign == std::string_view::npos || trim(text.substr(0, sign)).empty()) {
    fail_input("{} {}: expected PATH=VALUE, such as camera.fov=40", option, text);
  }
  return {std::string(trim(text.substr(0, sign))), text.substr(sign + 1)};
}

std::string resolve_path(const Value& document, const std::string& path, const std::string& file) {
  const auto parts = split(path, '.');
  if (std::ranges::count(parts, "") > 0 || parts.size() > limits::json_depth) {
    fail_input("{}: \"{}\" is not a path; write one such as camera.fov or objects.0.level", file, path);
  }
  if (std::ranges::count(top_level_keys(), parts[0]) > 0) return path;
  std::vector<std::string> known = top_level_keys();
  for (const char* list_name : {"objects", "lights"}) {
    const Value* items = document.find(list_name);
    for (size_t i = 0; items != nullptr && items->list() != nullptr && i < items->list()->size(); ++i) {
      const Value* name = (*items->list())[i].find("name");
      if (name == nullptr || name->text() == nullptr) continue;
      if (*name->text() == parts[0]) return fmt::format("{}.{}{}", list_name, i, path.substr(parts[0].size()));
      known.push_back(*name->text());
    }
  }
  const auto nearest = nearest_word(parts[0], known);
  fail_input(
      "{}: {}: no field, object or light is called \"{}\"; {}", file, path, parts[0],
      nearest ? fmt::format("did you mean \"{}\"?", *nearest) : "start with a name, or a path such as objects.0");
}

bool paths_overlap(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  return b.starts_with(a) && (a.size() == b.size() || b[a.size()] == '.');
}

Value apply_override(const Value& document, const Override& change, const std::string& file) {
  const std::string path = resolve_path(document, change.path, file);
  // What follows these two is a path itself, and so a single key.
  for (const std::string_view list : {"keyframes.", "sweep."}) {
    if (!path.starts_with(list)) continue;
    const std::string_view name = list.substr(0, list.size() - 1);
    const Value* old = document.find(name);
    return document.with(name, (old != nullptr ? *old : Value()).with(path.substr(list.size()), change.value));
  }
  return replaced(document, path, change, file);
}

std::string describe_overrides(const std::vector<Override>& changes, std::string_view separator) {
  std::vector<std::string> parts;
  parts.reserve(changes.size());
  for (const Override& change : changes) parts.push_back(change.path + "=" + to_label(change.value));
  return join(parts, separator);
}

}  // namespace tessera
