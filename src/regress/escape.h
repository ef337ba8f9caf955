#pragma once

#include <string>
#include <string_view>

// Users' names stay text wherever we write them.

namespace tessera {

/// For a line on a terminal: control characters and bytes that are not UTF-8 become "?".
std::string printable(std::string_view text);

/// For XML or HTML, as content or as an attribute's value.
std::string escape_xml(std::string_view text);

/// For a cell of a Markdown table.
std::string escape_markdown(std::string_view text);

/// For the message or a property of a GitHub Actions workflow command.
std::string escape_annotation(std::string_view text, bool property);

/// As one word of a shell command.
std::string shell_word(std::string_view text);

}  // namespace tessera
