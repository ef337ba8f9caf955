#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.h"
#include "image/compare.h"

namespace tessera {

struct ObjectRecord {
  std::string name;
  uint64_t primitives = 0;
  std::string unit;               ///< "triangle", "line", "point" or "primitive".
  bool driver_dependent = false;  ///< Whether another driver may rightly give another count.
  Rect extent;

  bool operator==(const ObjectRecord&) const = default;
};

/// What a golden says, in a text chunk, of the frame that it shows.
struct GoldenRecord {
  std::string renderer;
  std::vector<ObjectRecord> objects;

  bool operator==(const GoldenRecord&) const = default;
};

/// A PNG file that carries the record.
std::string encode_golden(const Image& image, const GoldenRecord& record);

/// The record in a PNG file's bytes, if it has one. A damaged file or record is bad input.
std::optional<GoldenRecord> read_golden_record(std::string_view png, const std::string& name);

/// The same from the text of the chunk.
GoldenRecord parse_golden_record(std::string_view text, const std::string& name);

}  // namespace tessera
