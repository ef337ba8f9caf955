#include "asset/import.h"
#include "cli/commands.h"
#include "core/interrupt.h"
#include "core/log.h"
#include "gl/context.h"

int main(int argc, char** argv) {
  using namespace tessera;
  try {
    if (argc > 1 && argv[1] == import_worker_argument) {
      return static_cast<int>(run_import_worker(std::vector<std::string>(argv + 2, argv + argc)));
    }
    configure_driver();
    handle_interrupts();
    return static_cast<int>(run_command_line(all_commands(), argc, argv));
  } catch (...) {
    const Error error = current_error();
    log_error(error.what());
    return static_cast<int>(error.status());
  }
}
