#include "cli/commands.h"

namespace tessera {

std::vector<Command> all_commands() {
  return {render_command(),  sweep_command(),   compare_command(), test_command(),
          approve_command(), merge_command(),   inspect_command(), check_command(),
          schema_command(),  devices_command(), init_command(),    manual_command()};
}

}  // namespace tessera
