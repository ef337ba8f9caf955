#pragma once

#include <string>

namespace tessera {

/// The scene reference as Markdown, made from the JSON Schema.
std::string scene_reference();

}  // namespace tessera
