#pragma once

#include <map>

#include "batch/input.h"
#include "batch/output_pattern.h"
#include "batch/pipeline.h"
#include "core/shard.h"

namespace tessera {

/// What `render` and `sweep` are asked for.
struct BatchOptions {
  std::string output;  ///< A pattern, a folder, "-", or empty for the default names.
  fs::path sheet;
  fs::path csv;
  bool json = false;
  std::string reference;  ///< "PATH=VALUE", "first" or "last".
  Shard shard;
  bool skip_existing = false;
  PipelineOptions pipeline;

  /// A contact sheet with no -o is all that is wanted, unless it is to be merged from shards.
  bool writes_frames() const { return !output.empty() || sheet.empty(); }
};

/// Which pictures this run draws, and where they go. Making it checks every file name, before anything is drawn.
class Plan {
 public:
  Plan(std::span<const Input> inputs, const BatchOptions& options);

  /// A job's index is its place in the whole batch, over all shards.
  const std::vector<Job>& jobs() const { return jobs_; }
  size_t total() const { return total_; }
  size_t skipped() const { return skipped_; }

  /// Empty if no frames are written.
  std::string file_of(const Job& job) const;

  /// Whether the job's file is there already, and is to be left alone.
  bool keeps_file(const Job& job) const { return kept_[job.index]; }

 private:
  void check_file(const Job& job, const std::string& file) const;
  void refuse_shared_names(std::vector<std::pair<uint64_t, Job>>& names) const;

  const BatchOptions& options_;
  std::map<const Sequence*, OutputPattern> patterns_;
  std::vector<Job> jobs_;
  std::vector<bool> kept_;
  size_t total_ = 0;
  size_t skipped_ = 0;
};

/// "out.depth.png" for "out.png", "depth" and ".png".
fs::path buffer_file(const fs::path& picture, const std::string& name, std::string_view extension);

/// Fails if writing `output` would replace a file that the assets were read from.
void refuse_overwriting(const fs::path& output, const Assets& assets);

}  // namespace tessera
