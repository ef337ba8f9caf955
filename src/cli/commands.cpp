#include "cli/commands.h"

namespace tessera {

std::vector<Command> all_commands() { return {compare_command()}; }

}  // namespace tessera
