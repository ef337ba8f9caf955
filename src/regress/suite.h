#pragma once

#include "batch/input.h"
#include "batch/pipeline.h"
#include "core/shard.h"
#include "regress/discover.h"
#include "regress/results.h"

namespace tessera {

struct TestOptions {
  std::vector<std::string> paths;
  std::vector<std::string> filters;  ///< A test is taken if its name holds any of these. * and ? are wildcards.
  Changes changes;
  Shard shard;
  DeviceChoice device;
  fs::path results;
  bool update = false;
  bool prune = false;
};

/// The tests of one run, with their scenes read and checked but nothing drawn yet.
class TestRun {
 public:
  explicit TestRun(const TestOptions& options);

  /// Until `run`, only those of broken scenes have an outcome.
  const Results& results() const { return results_; }

  /// Draws and compares the frames, and writes the results folder.
  void run(Assets& assets);

 private:
  struct Planned {
    TestResult test;
    Job job;  ///< With no sequence if the scene is broken.
  };

  std::vector<Planned> plan_scene(const Input& input);
  void select(std::vector<Planned> all);
  void settle_stale_goldens(const Assets& assets);

  const TestOptions& options_;
  Suite suite_;
  std::vector<Input> inputs_;
  Claims claims_;
  std::vector<Job> jobs_;  ///< Each one's index is its test's place in the results.
  Results results_;
};

}  // namespace tessera
