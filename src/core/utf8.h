#pragma once

#include <string_view>

namespace tessera {

/// The length of the character that starts the text, or 0 for a control character, broken UTF-8 or what XML forbids.
size_t character_length(std::string_view text);

}  // namespace tessera
