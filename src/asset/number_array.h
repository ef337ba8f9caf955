#pragma once

#include <cstdint>
#include <cstring>
#include <glm/vec4.hpp>
#include <vector>

#include "asset/mapped_file.h"

namespace tessera {

enum class Scalar : uint8_t { i8, u8, i16, u16, i32, u32, f32, f64 };

constexpr size_t size_of(Scalar scalar) {
  return scalar == Scalar::f64 ? 8 : scalar >= Scalar::i32 ? 4 : scalar >= Scalar::i16 ? 2 : 1;
}

/// Reads a value that need not be aligned.
template <class Value>
Value load(const char* address) {
  Value value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

inline double load_scalar(const char* address, Scalar scalar) {
  switch (scalar) {
    case Scalar::i8: return load<int8_t>(address);
    case Scalar::u8: return load<uint8_t>(address);
    case Scalar::i16: return load<int16_t>(address);
    case Scalar::u16: return load<uint16_t>(address);
    case Scalar::i32: return load<int32_t>(address);
    case Scalar::u32: return load<uint32_t>(address);
    case Scalar::f32: return load<float>(address);
    case Scalar::f64: break;
  }
  return load<double>(address);
}

/// The integer that stands for 1 in a normalised value.
constexpr double full_scale(Scalar scalar) {
  if (scalar >= Scalar::f32) return 1;
  const bool is_signed = scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32;
  return static_cast<double>((uint64_t{1} << (8 * size_of(scalar) - (is_signed ? 1 : 0))) - 1);
}

/// A view of evenly spaced elements, each of `width` numbers, in a file or in memory.
struct NumberArray {
  const char* data = nullptr;
  size_t count = 0;
  size_t stride = 0;
  Scalar scalar = Scalar::f32;
  int width = 1;
  bool normalized = false;
  const MappedFile* file = nullptr;  ///< The file that holds the data, if any does.

  bool empty() const { return count == 0; }
  const char* address(size_t element) const { return data + element * stride; }

  float number(size_t element, int component) const {
    const double value = load_scalar(address(element) + component * size_of(scalar), scalar);
    return static_cast<float>(normalized ? std::max(value / full_scale(scalar), -1.0) : value);
  }

  /// Components that the element lacks are 1.
  template <int size>
  glm::vec<size, float> vector(size_t element) const {
    if (scalar == Scalar::f32 && width >= size) return load<glm::vec<size, float>>(address(element));
    glm::vec<size, float> value(1);
    for (int i = 0; i < std::min(size, width); ++i) value[i] = number(element, i);
    return value;
  }

  template <int size>
  std::vector<glm::vec<size, float>> vectors() const {
    std::vector<glm::vec<size, float>> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = vector<size>(i);
    note_read(count);
    return values;
  }

  /// For arrays of unsigned integers.
  uint32_t index(size_t element) const {
    if (scalar == Scalar::u32) return load<uint32_t>(address(element));
    return scalar == Scalar::u16 ? load<uint16_t>(address(element)) : load<uint8_t>(address(element));
  }

  void note_read(size_t elements) const {
    if (file != nullptr) file->note_read(elements * stride);
  }
};

template <int size, class Number>
NumberArray view_of(const std::vector<glm::vec<size, Number>>& values) {
  static_assert(std::is_same_v<Number, float> || std::is_same_v<Number, uint8_t>);
  constexpr bool bytes = sizeof(Number) == 1;
  return {reinterpret_cast<const char*>(values.data()),
          values.size(),
          sizeof(values[0]),
          bytes ? Scalar::u8 : Scalar::f32,
          size,
          bytes};
}

inline NumberArray view_of(const std::vector<uint32_t>& indices) {
  return {reinterpret_cast<const char*>(indices.data()), indices.size(), sizeof(uint32_t), Scalar::u32};
}

}  // namespace tessera
