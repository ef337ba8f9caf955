#pragma once

#include <string>
#include <string_view>

namespace tessera {

// All of these may be called from any thread. They write to standard error, with control characters made harmless.

void log_line(std::string_view text);

/// Prints "warning: ...", once for each distinct text.
void log_warning(const std::string& text);

/// Prints each line of the text after "error: ". Lines that start with a space continue the one before.
void log_error(std::string_view text);

/// Keeps a line, such as a progress bar, below all other messages on a terminal. Empty text removes it.
void set_status_line(std::string text);

}  // namespace tessera
