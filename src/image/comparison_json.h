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

// These read what the functions above wrote, and throw nlohmann's exceptions at anything else.

/// Deep nesting is refused, as copying it would overflow the stack.
nlohmann::ordered_json parse_shallow_json(std::string_view text);
uint64_t whole_number(const nlohmann::ordered_json& value);
Rect rect_from_json(const nlohmann::ordered_json& value);
Comparison comparison_from_json(const nlohmann::ordered_json& value);

}  // namespace tessera
