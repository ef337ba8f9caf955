#include "regress/approve.h"

#include "cli/commands.h"
#include "core/log.h"
#include "core/text.h"
#include "regress/escape.h"

namespace tessera {

Command approve_command() {
  struct Arguments {
    std::vector<std::string> names;
    std::string results = "test-results";
  };
  const auto a = std::make_shared<Arguments>();
  return {.name = "approve",
          .summary = "Makes the reviewed images of the last `test` the goldens.",
          .examples = {"tessera approve", "tessera approve scenes/dome",
                       "tessera approve --results ~/Downloads/test-results"},
          .options = {{"NAME", "", &a->names,
                       "Tests or scenes, as the report names them; all that failed if there are none."},
                      {"--results", "DIR", &a->results,
                       "The folder that `test` wrote, here or in CI. Default test-results."}},
          .run = [a] {
            const std::vector<fs::path> goldens = approve(a->results, a->names);
            for (const fs::path& golden : goldens) log_line(fmt::format("approved: {}", printable(golden.string())));
            log_line(goldens.empty() ? "nothing to approve" : counted(goldens.size(), "golden") + " written");
            return Status::ok;
          }};
}

}  // namespace tessera
