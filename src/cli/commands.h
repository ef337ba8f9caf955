#pragma once

#include <vector>

#include "cli/command.h"

namespace tessera {

Command render_command();
Command sweep_command();
Command compare_command();
Command test_command();
Command approve_command();
Command inspect_command();
Command check_command();
Command schema_command();
Command devices_command();
Command merge_command();
Command init_command();
Command manual_command();

/// Every command, in the order that the help lists them.
std::vector<Command> all_commands();

}  // namespace tessera
