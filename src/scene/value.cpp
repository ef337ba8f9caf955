#include "scene/value.h"

#include <algorithm>

namespace tessera {

Value Value::in_between(double number) {
  Value value;
  value.content_ = Real{number, true};
  return value;
}

bool Value::is_in_between() const { return number() != nullptr && std::get<Real>(content_).in_between; }

const Value* Value::find(std::string_view key) const {
  if (const Members* all = members()) {
    for (const auto& [name, value] : *all) {
      if (name == key) return &value;
    }
  }
  return nullptr;
}

Value Value::with(std::string_view key, const Value& value) const {
  Members copy = members() != nullptr ? *members() : Members();
  const auto member = std::ranges::find(copy, key, &Members::value_type::first);
  if (member == copy.end()) {
    copy.emplace_back(key, value);
  } else {
    member->second = value;
  }
  return copy;
}

}  // namespace tessera
