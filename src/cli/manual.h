#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace tessera {

// What is made of the commands' data, besides the parser.

std::string man_page(const std::vector<Command>& commands);
std::string markdown_reference(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);
std::string zsh_completion(const std::vector<Command>& commands);

inline bool is_positional(const Option& option) { return !option.names.starts_with('-'); }
inline bool is_repeatable(const Option& option) {
  return std::holds_alternative<std::vector<std::string>*>(option.target);
}

}  // namespace tessera
