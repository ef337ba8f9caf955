#pragma once

#include <nlohmann/json_fwd.hpp>

#include "image/compare.h"

namespace tessera {

/// [x, y, width, height].
nlohmann::ordered_json rect_json(const Rect& rect);

/// The form that `compare --json` and results.json share.
nlohmann::ordered_json comparison_json(const Comparison& comparison);

/// Indented, with bytes that are not UTF-8 replaced.
std::string json_text(const nlohmann::ordered_json& value);

}  // namespace tessera
