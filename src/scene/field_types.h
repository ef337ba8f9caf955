#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tessera {

class Fields;

/// A long list, shared between the frames of a scene.
template <class T>
struct Bulk {
  std::shared_ptr<const std::vector<T>> items;
  uint64_t hash = 0;  ///< Of the content.

  size_t size() const { return items ? items->size() : 0; }
  bool empty() const { return size() == 0; }
  std::span<const T> all() const { return items ? std::span<const T>(*items) : std::span<const T>(); }
};

/// Settings that a scene turns on with `true` or an object, and off with `false`.
template <class T>
struct Toggle : std::optional<T> {
  using std::optional<T>::optional;
};

/// An object whose keys are the user's own, in the order written.
template <class T>
struct Named : std::vector<std::pair<std::string, T>> {};

/// A list, or a single value that stands for all of it.
template <class T>
struct OneOrMore : std::vector<T> {
  T operator()(size_t i) const { return (*this)[this->size() == 1 ? 0 : i]; }
};

/// A name, or a number that counts from 0, as text.
struct Selector {
  std::string text;
};

/// An enum's names in a scene file, in the order of its values and separated by spaces, come from an overload of
/// `constexpr std::string_view names_of(Enum)`. This gives the name of one value.
std::string_view nth_name(std::string_view names, int index);

template <class Enum>
std::string_view name_of(Enum value) {
  return nth_name(names_of(value), static_cast<int>(value));
}

}  // namespace tessera
