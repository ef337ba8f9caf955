#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/error.h"

namespace tessera {

/// One flag, option or positional argument. A bool target makes a flag, and a list may be given many times.
struct Option {
  using Target =
      std::variant<bool*, std::string*, std::optional<int>*, std::optional<double>*, std::vector<std::string>*>;

  std::string names;       ///< "-o,--output", or "INPUT" for a positional argument.
  std::string value_name;  ///< "FILE"; empty for flags and positional arguments.
  Target target;
  std::string help;
  bool required = false;
};

/// A command as plain data, from which the parser, the help, the man page and the completions are all made.
struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Option> options;
  std::function<Status()> run;  ///< Owns what the options point into.
};

/// Parses the arguments, and runs the command that they name.
Status run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace tessera
