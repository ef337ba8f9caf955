#include "regress/suite.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>

#include "batch/progress.h"
#include "core/log.h"
#include "core/text.h"
#include "regress/check.h"
#include "regress/escape.h"
#include "regress/paths.h"

namespace tessera {
namespace {

/// "dome.level=8,0003", or nothing for a scene with one picture.
std::string frame_name(const FrameKey& key) {
  std::vector<std::string> parts;
  if (!key.values.empty()) parts.push_back(describe_overrides(key.values, ","));
  if (key.count > 1) parts.push_back(fmt::format("{:04}", key.number));
  return frame_file_stem(join(parts, ","));
}

bool holds(const std::string& name, const std::string& pattern) {
  return name.find(pattern) != std::string::npos ||
         fnmatch(fmt::format("*{}*", pattern).c_str(), name.c_str(), FNM_NOESCAPE) == 0;
}

/// A broken scene has no frames to match, so a filter for one of them takes the scene's error.
bool is_wanted(const TestResult& test, const std::vector<std::string>& filters) {
  return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
           const std::string scene_part = filter.substr(0, filter.rfind('/'));
           return holds(test.name(), filter) ||
                  (test.status != Status::ok && fs::path(scene_part).filename() == fs::path(test.scene).stem());
         });
}

}  // namespace

TestRun::TestRun(const TestOptions& options)
    : options_(options),
      suite_(discover(options.paths, options.results)),
      inputs_(load_inputs(suite_.scenes, options.changes)) {
  std::vector<Planned> all;
  for (const Input& input : inputs_) std::ranges::move(plan_scene(input), std::back_inserter(all));
  select(std::move(all));
}

std::vector<TestRun::Planned> TestRun::plan_scene(const Input& input) {
  const std::string scene = input.path.string();
  const auto broken = [&](const Error& error) {
    Planned planned{{.scene = scene}};
    set_error(planned.test, error);
    return std::vector{planned};
  };
  if (input.error) return broken(*input.error);
  std::vector<Planned> frames;
  std::set<fs::path> goldens;
  for (size_t picture = 0; picture < input.sequence->size(); ++picture) {
    frames.push_back(
        {{.scene = scene, .frame = frame_name(input.sequence->key(picture))}, {input.sequence.get(), picture}});
    const fs::path golden = golden_path(scene, frames.back().test.frame);
    if (goldens.insert(golden).second) continue;
    return broken({Status::bad_input,
                   fmt::format("{}: two frames would share {}; list each value once", scene, golden.string())});
  }
  // Settings from the command line may hide frames that the scene itself has.
  if (options_.changes.settings.empty()) claims_.scenes.insert(input.path);
  claims_.goldens.merge(goldens);
  for (const fs::path& file : input.sequence->files()) claims_.inputs.insert(resolved(file));
  return frames;
}

void TestRun::select(std::vector<Planned> all) {
  std::erase_if(all, [&](const Planned& planned) { return !is_wanted(planned.test, options_.filters); });
  if (all.empty())
    fail_input("no test's name holds \"{}\"; --list gives the names", join(options_.filters, "\" or \""));
  std::string names;
  for (const Override& setting : options_.changes.settings) names += describe_overrides({setting}) + '\0';
  for (size_t index = 0; index < all.size(); ++index) {
    auto& [test, job] = all[index];
    names.append(test.name()).push_back('\0');
    if (!options_.shard.holds(index)) continue;
    test.index = index;
    job.index = results_.tests.size();
    if (job.sequence != nullptr) jobs_.push_back(job);
    results_.tests.push_back(std::move(test));
  }
  results_.shard = options_.shard.index;
  results_.shards = options_.shard.count;
  results_.suite = digest(names);
  results_.suite_size = all.size();
}

void TestRun::run(Assets& assets) {
  const ResultsFolder folder(options_.results);
  std::map<const Sequence*, Error> failures;
  {
    Progress progress(jobs_.size());
    const Consumer consumer{.take =
                                [&](const Job& job, Drawn& drawn) {
                                  check_frame(results_.tests[job.index], drawn, folder, options_.update);
                                  return [&] { progress.advance(); };
                                },
                            .fail = [&](const Job& job, const Error& error) { failures.emplace(job.sequence, error); }};
    results_.renderer = run_pipeline(jobs_, assets, {options_.device, {.count_primitives = true}}, consumer);
  }
  // The pipeline skips the rest of a scene that fails.
  for (const Job& job : jobs_) {
    if (TestResult& test = results_.tests[job.index]; test.message.empty()) set_error(test, failures.at(job.sequence));
  }
  settle_stale_goldens(assets);
  folder.finish(results_);
}

void TestRun::settle_stale_goldens(const Assets& assets) {
  for (const fs::path& file : assets.sources()) claims_.inputs.insert(resolved(file));
  const std::vector<fs::path> stale = stale_goldens(suite_, claims_);
  if (options_.prune) prune(stale);
  for (const fs::path& golden : stale) {
    if (options_.prune) {
      log_line(fmt::format("pruned: {}", printable(golden.string())));
    } else {
      results_.stale.push_back(golden.string());
    }
  }
}

}  // namespace tessera
