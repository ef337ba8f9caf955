#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/value.h"

namespace tessera {

/// One varied field of a sweep.
struct Axis {
  std::string path;
  std::vector<Value> values;
};

/// Reads values and ranges between commas: "1..64", "1..8:0.5", "1,2,4..6", "[1,0,0],rgb(0,0,255)".
/// `place` starts a message.
std::vector<Value> parse_values(std::string_view text, const std::string& place);

}  // namespace tessera
