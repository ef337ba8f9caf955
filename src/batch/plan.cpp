#include "batch/plan.h"

#include <algorithm>

#include "batch/video.h"
#include "core/hash.h"
#include "core/text.h"

namespace tessera {
namespace {

std::string pattern_for(const Sequence& sequence, const std::string& output) {
  std::error_code error;
  const bool is_folder = output.ends_with('/') || (output != "-" && fs::is_directory(output, error));
  return output.empty() || is_folder ? (fs::path(output) / default_pattern(sequence)).string() : output;
}

std::string describe_job(const Job& job) {
  const FrameKey key = job.sequence->key(job.picture);
  std::string text = job.sequence->document().file;
  if (!key.values.empty()) text += " with " + describe_overrides(key.values);
  return key.count > 1 ? fmt::format("frame {} of {}", key.number, text) : text;
}

bool all_files_exist(const fs::path& file, std::span<const Aov> aovs) {
  std::error_code error;
  return fs::is_regular_file(file, error) && std::ranges::all_of(aovs, [&](Aov aov) {
           return aov == Aov::shadow || fs::exists(buffer_file(file, std::string(name_of(aov)), ".png"), error);
         });
}

/// A picture's file, if it has one, and those that its buffers may take.
std::vector<fs::path> files_with(const fs::path& picture, const BatchOptions& options) {
  if (picture.empty()) return {};
  std::vector<fs::path> files{picture.lexically_normal()};
  for (const Aov aov : options.pipeline.request.aovs) {
    for (const char* extension : {".png", ".npy"})
      files.push_back(buffer_file(files[0], std::string(name_of(aov)), extension));
  }
  return files;
}

}  // namespace

fs::path buffer_file(const fs::path& picture, const std::string& name, std::string_view extension) {
  return fs::path(picture).replace_extension(file_name_text(name) + std::string(extension));
}

void refuse_overwriting(const fs::path& output, const Assets& assets) {
  // "new/../a.png" leads nowhere until the write has made the folder.
  if (assets.is_source(output) || assets.is_source(output.lexically_normal()))
    fail_input("{}: is an input too, and would be lost; choose another name with -o", output.string());
}

Plan::Plan(std::span<const Input> inputs, const BatchOptions& options) : options_(options) {
  const bool reports = options.json || !options.csv.empty();
  const bool needs_pixels = !options.sheet.empty() || !options.reference.empty();
  std::vector<std::pair<uint64_t, Job>> names;
  size_t files = 0;
  for (const Input& input : inputs) {
    // A broken input keeps a place, so that mending it does not renumber the others.
    if (!input.sequence) kept_.resize(++total_);
    if (!input.sequence) continue;
    patterns_.emplace(input.sequence.get(), OutputPattern(pattern_for(*input.sequence, options.output)));
    std::string last_file;
    for (size_t picture = 0; picture < input.sequence->size(); ++picture) {
      Job job{input.sequence.get(), picture, total_++};
      const std::string file = file_of(job);
      // The frames of one video go to one shard.
      if (picture == 0 || file != last_file || !is_video_file(file)) {
        ++files;
        if (!file.empty()) check_file(job, file);
        for (const fs::path& written : files_with(file, options)) names.emplace_back(hash_of(written.native()), job);
      }
      last_file = file;
      kept_.push_back(options.skip_existing && all_files_exist(file, options.pipeline.request.aovs));
      if (!options.shard.holds(files - 1)) continue;
      skipped_ += kept_.back() ? 1 : 0;
      job.dry_run = kept_.back() && !needs_pixels;
      if (!job.dry_run || reports) jobs_.push_back(job);
    }
  }
  refuse_shared_names(names);
}

std::string Plan::file_of(const Job& job) const {
  if (!options_.writes_frames()) return "";
  return patterns_.at(job.sequence).expand(job.sequence->document(), job.sequence->key(job.picture), job.index);
}

void Plan::check_file(const Job& job, const std::string& file) const {
  const std::string extension = extension_of(file);
  const bool still = extension == ".png" || extension == ".jpg" || extension == ".jpeg";
  std::error_code error;
  if (!still && !is_video_file(file) && file != "-" && !fs::is_other(file, error)) {
    fail_input("-o {}: the name must end in .png, .jpg, .gif, .mp4 or .webm, or in / for a folder", file);
  }
  if (!still && !options_.pipeline.request.aovs.empty())
    fail_input("-o {}: --aov writes files beside a .png or .jpg; name one", file);
  if (file == "-" && (options_.json || options_.csv == "-" || options_.sheet == "-")) {
    fail_input("-o -: only one thing can go to standard output; write the picture to a file");
  }
  for (const fs::path& other : {options_.sheet, options_.csv}) {
    if (other.empty() || std::ranges::count(files_with(file, options_), other.lexically_normal()) == 0) continue;
    fail_input("{}: would also be the picture of {}; choose another name", other.string(), describe_job(job));
  }
}

void Plan::refuse_shared_names(std::vector<std::pair<uint64_t, Job>>& names) const {
  std::ranges::stable_sort(names, {}, &std::pair<uint64_t, Job>::first);
  const auto clash = std::ranges::adjacent_find(names, {}, &std::pair<uint64_t, Job>::first);
  if (clash == names.end()) return;
  const Job& first = clash[0].second;
  const Job& second = clash[1].second;
  if (file_of(first) != file_of(second) && !options_.pipeline.request.aovs.empty()) {
    fail_input("{} and {}: with --aov they would write the same file; add {{index}} to -o", file_of(first),
               file_of(second));
  }
  if (first.sequence == second.sequence && describe_job(first) == describe_job(second))
    fail_input("{}: comes twice, and would be the same file both times; list each value once", describe_job(first));
  const bool same_stem = first.sequence->document().name == second.sequence->document().name;
  const std::string mend = first.sequence == second.sequence ? default_pattern(*first.sequence)
                           : same_stem                       ? "inputs of different names"
                                                             : "{name}";
  fail_input("{}: would be the same file for {} and {}; tell them apart with {}, or with {{index}} in -o",
             file_of(first), describe_job(first), describe_job(second), mend);
}

}  // namespace tessera
