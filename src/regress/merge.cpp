#include "regress/merge.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"
#include "regress/paths.h"
#include "regress/reports.h"
#include "regress/results_folder.h"

namespace tessera {
namespace {

struct Part {
  fs::path folder;
  Results results;
};

std::map<int, Part> read_shards(const std::vector<fs::path>& folders) {
  std::map<int, Part> shards;
  for (const fs::path& folder : folders) {
    const Results results = read_results(folder);
    const auto [place, added] = shards.emplace(results.shard, Part{folder, results});
    for (const Part* other : {&shards.begin()->second, &shards.rbegin()->second, &place->second}) {
      if (other->results.shards != results.shards || other->results.suite != results.suite) {
        fail_input("{} and {} are not shards of one run; give each shard the same scenes, options and N",
                   other->folder.string(), folder.string());
      }
    }
    if (!added) {
      fail_input("{} and {} both hold shard {}/{}; give each shard once", place->second.folder.string(),
                 folder.string(), results.shard, results.shards);
    }
  }
  if (shards.empty()) fail_input("there is nothing to merge; name the shards' results folders");
  const int count = shards.begin()->second.results.shards;
  for (int shard = 1; shard <= count; ++shard) {
    if (!shards.contains(shard))
      fail_input("shard {}/{} is missing; run it, and name its results folder too", shard, count);
  }
  return shards;
}

}  // namespace

Status merge_results(const std::vector<fs::path>& folders, const fs::path& output) {
  for (const fs::path& folder : folders) {
    if (resolved(folder) == resolved(output))
      fail_input("{}: it holds one of the shards; merge into another folder", output.string());
  }
  std::map<int, Part> shards = read_shards(folders);
  const Results& first = shards.begin()->second.results;
  Results merged{.suite = first.suite, .suite_size = first.suite_size};
  size_t tests = 0;
  for (const auto& [number, shard] : shards) tests += shard.results.tests.size();
  if (tests != merged.suite_size)
    fail_input("the shards hold {} of the suite's {}; run them again", tests, counted(merged.suite_size, "test"));

  const ResultsFolder folder(output);
  std::set<std::string> renderers;
  std::set<std::string> stale;
  for (auto& [number, shard] : shards) {
    if (!shard.results.renderer.empty()) renderers.insert(shard.results.renderer);
    stale.insert(shard.results.stale.begin(), shard.results.stale.end());
    for (TestResult& test : shard.results.tests) {
      for (const auto& [role, image] : result_images) {
        if (!(test.*image).empty())
          test.*image = folder.add_image(test, role, read_result_image(shard.folder, test.*image));
      }
      merged.tests.push_back(std::move(test));
    }
  }
  std::ranges::sort(merged.tests, {}, &TestResult::index);
  merged.renderer = join(std::vector(renderers.begin(), renderers.end()), "; ");
  merged.stale.assign(stale.begin(), stale.end());
  folder.finish(merged);
  log_results(merged, output);
  return merged.status();
}

}  // namespace tessera
