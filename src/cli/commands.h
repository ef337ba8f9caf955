#pragma once

#include <vector>

#include "cli/command.h"

namespace tessera {

Command compare_command();
Command approve_command();

/// Every command, in the order that the help lists them.
std::vector<Command> all_commands();

}  // namespace tessera
