#include "cli/commands.h"
#include "cli/scene_options.h"
#include "core/log.h"
#include "regress/escape.h"
#include "regress/reports.h"
#include "regress/suite.h"

namespace tessera {
namespace {

struct Arguments {
  TestOptions test;
  SceneOptions scene;
  std::string results = "test-results";
  std::string shard;
  bool list = false;
  bool json = false;
};

Status list_tests(const Results& results) {
  std::string names;
  for (const TestResult& test : results.tests) {
    if (test.status != Status::ok) log_error(test.message);
    names.append(printable(test.name())).push_back('\n');
  }
  print(names);
  return results.status();
}

Status run(Arguments& arguments) {
  TestOptions& options = arguments.test;
  options.changes = arguments.scene.changes();
  options.device = arguments.scene.device_or(DeviceChoice::Kind::software_first);
  options.results = arguments.results;
  if (!arguments.shard.empty()) options.shard = parse_shard(arguments.shard);
  if (arguments.list && (options.update || options.prune || arguments.json)) {
    fail_input("--list only prints names; leave out --update, --prune and --json");
  }
  if (options.prune && !options.changes.settings.empty()) {
    fail_input("--prune goes by the scenes as they are written; leave out --set and --size");
  }
  Assets assets(arguments.scene.assets(true));
  TestRun tests(options);
  if (arguments.list) return list_tests(tests.results());
  tests.run(assets);
  log_results(tests.results(), options.results);
  if (arguments.json) print(results_json(tests.results()));
  return tests.results().status();
}

}  // namespace

Command test_command() {
  const auto a = std::make_shared<Arguments>();
  std::vector<Option> options{
      {"PATH", "", &a->test.paths, "Scene files, or folders to search for them.", true},
      {"--update", "", &a->test.update, "Writes the goldens that are missing or fail."},
      {"--prune", "", &a->test.prune, "Deletes the goldens whose scene or frame is gone."},
      {"--filter", "TEXT", &a->test.filters,
       "Takes only the tests whose name holds this; * and ? are wildcards. Repeatable."},
      {"--list", "", &a->list, "Prints the tests' names, and draws nothing."},
      {"--shard", "I/N", &a->shard, "Takes only the Ith of N even shares; see `tessera merge`."},
      {"--results", "DIR", &a->results, "Where the report goes. Default test-results."},
      {"--json", "", &a->json, "Also prints results.json."}};
  a->scene.declare(options);
  return {.name = "test",
          .summary = "Draws scenes and compares them with their goldens.",
          .examples = {"tessera test scenes", "tessera test scenes --filter dome --update",
                       "tessera test scenes --shard 2/4 --results shard-2"},
          .options = options,
          .run = [a] { return run(*a); }};
}

}  // namespace tessera
