#pragma once

#include <string>
#include <string_view>

#include "scene/value.h"

namespace tessera {

/// Parses JSON with comments. A fault is bad input, placed as `name:line:column`.
Value parse_json(std::string_view text, const std::string& name);

/// On one line, or indented by so many spaces.
std::string to_json(const Value& value, int indent = -1);

/// A value as people would type it in a label or a file name: JSON, but a string has no quotes.
std::string to_label(const Value& value);

}  // namespace tessera
