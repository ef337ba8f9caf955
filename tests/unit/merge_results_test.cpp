#include <gtest/gtest.h>
#include <unistd.h>

#include "regress/merge.h"
#include "regress/results_folder.h"

namespace tessera {
namespace {

class MergeResults : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  /// A share of a suite of five frames, of which the fourth has no golden.
  fs::path write_shard(int shard, int shards, const std::string& suite = "suite") const {
    const ResultsFolder folder(root_ / fmt::format("{}-{}-of-{}", suite, shard, shards));
    Results results{.renderer = "llvmpipe",
                    .shard = shard,
                    .shards = shards,
                    .suite = suite,
                    .suite_size = 5,
                    .stale = {"golden/b.png"}};
    for (size_t index = shard - 1; index < 5; index += shards) {
      TestResult test{
          .index = index,
          .scene = "a.json",
          .frame = std::to_string(index),
          .outcome = index == 3 ? Outcome::missing : Outcome::passed,
          .status = index == 3 ? Status::different : Status::ok,
          .message = "why",
          .comparison = Comparison{
              .verdict = Verdict::tint, .where = {1, 2, 3, 4}, .regions = {{1, 2, 3, 4}}, .mean_error = 0.1}};
      test.actual = folder.add_image(test, "actual", test.name());
      results.tests.push_back(test);
    }
    folder.finish(results);
    return folder.path();
  }

  const fs::path root_ = fs::temp_directory_path() / fmt::format("tessera-merge-{}", getpid());
};

TEST_F(MergeResults, GivesTheFilesOfASingleRun) {
  EXPECT_EQ(merge_results({write_shard(2, 2), write_shard(1, 2)}, root_ / "merged"), Status::different);
  const fs::path single = write_shard(1, 1);
  int files = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(single)) {
    if (entry.is_directory()) continue;
    EXPECT_EQ(read_file(root_ / "merged" / entry.path().lexically_relative(single), 1 << 20),
              read_file(entry, 1 << 20));
    ++files;
  }
  EXPECT_EQ(files, 3 + 5);
}

TEST_F(MergeResults, RefusesShardsThatAreMissingRepeatedOrForeign) {
  const fs::path first = write_shard(1, 2);
  for (const std::vector<fs::path>& folders :
       {std::vector{first}, {first, first}, {first, write_shard(2, 3)}, {first, write_shard(2, 2, "other")}}) {
    EXPECT_THROW(merge_results(folders, root_ / "merged"), Error);
  }
  EXPECT_FALSE(fs::exists(root_ / "merged"));
}

}  // namespace
}  // namespace tessera
