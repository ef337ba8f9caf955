#include "cli/commands.h"

namespace tessera {

std::vector<Command> all_commands() { return {}; }

}  // namespace tessera
