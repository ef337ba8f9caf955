#include "regress/merge.h"

#include "batch/merge_shards.h"
#include "cli/commands.h"
#include "core/limits.h"

namespace tessera {
namespace {

struct MergeOptions {
  std::vector<std::string> shards;
  std::string results;
  std::string sheet;
  std::string csv;
  bool json = false;

  Status merge_suite(const std::vector<fs::path>& folders) const {
    if (!sheet.empty() || !csv.empty()) {
      fail_input("--sheet and --csv are for the shards of `render` and `sweep`; leave them out for results folders");
    }
    const fs::path output = results.empty() ? "test-results" : results;
    const Status status = merge_results(folders, output);
    if (json) print(read_file(output / "results.json", limits::scene_bytes));
    return status;
  }

  Status merge_batch(const std::vector<fs::path>& files) const {
    if (!results.empty()) {
      fail_input("-o is for the results folders of `test`; for these files, give --csv, --sheet or --json");
    }
    merge_shards(files, sheet, csv, json);
    return Status::ok;
  }

  Status run() const {
    std::vector<fs::path> folders;
    std::vector<fs::path> files;
    for (const std::string& shard : shards) {
      std::error_code error;
      if (shard != "-" && !fs::exists(shard, error)) {
        fail_input("{}: there is no such file or folder; check the path, and that its shard ran", shard);
      }
      (fs::is_directory(shard, error) ? folders : files).emplace_back(shard);
    }
    if (!folders.empty() && !files.empty()) {
      fail_input("{} is a folder, but {} is not; give the results folders of `test`, or --json files, but not both",
                 folders[0].string(), files[0].string());
    }
    return files.empty() ? merge_suite(folders) : merge_batch(files);
  }
};

}  // namespace

Command merge_command() {
  const auto a = std::make_shared<MergeOptions>();
  return {
      .name = "merge",
      .summary = "Joins the shards of a suite, a batch or a sweep, and fails if any is missing.",
      .examples = {"tessera merge shard-1 shard-2 -o test-results",
                   "tessera merge shard-1.json shard-2.json --csv dome.csv --sheet dome.png"},
      .options = {{"SHARD", "", &a->shards,
                   "The results folders of `test`, or files of what `render` or `sweep` printed with --json.", true},
                  {"-o,--results", "DIR", &a->results, "Where a suite's report goes. Default test-results."},
                  {"--sheet", "FILE", &a->sheet, "Writes the contact sheet, from the pictures that the shards wrote."},
                  {"--csv", "FILE", &a->csv, "Writes a row for each frame."},
                  {"--json", "", &a->json, "Prints the JSON that a single run would have printed."}},
      .run = [a] { return a->run(); }};
}

}  // namespace tessera
