#pragma once

#include "asset/number_array.h"
#include "asset/text_scanner.h"

namespace tessera {

struct PlyProperty {
  std::string name;  ///< In lower case.
  Scalar scalar = Scalar::f32;
  std::optional<Scalar> count;  ///< The type of its length, if it is a list.
};

struct PlyElement {
  std::string name;  ///< In lower case.
  uint64_t count = 0;
  std::vector<PlyProperty> properties;

  /// The place of the first property that has one of the names, or -1.
  int find(std::initializer_list<std::string_view> names, bool list = false) const;
};

struct PlyHeader {
  enum class Format { ascii, little_endian, big_endian };
  Format format = Format::ascii;
  std::vector<PlyElement> elements;
  std::vector<std::string> textures;
};

/// Leaves the scanner at the first byte of the data. Counts that the data cannot hold are bad input.
PlyHeader read_ply_header(TextScanner& scanner);

}  // namespace tessera
