#include "cli/commands.h"

namespace tessera {

std::vector<Command> all_commands() { return {compare_command(), approve_command()}; }

}  // namespace tessera
