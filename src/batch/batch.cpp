#include "batch/batch.h"

#include <algorithm>
#include <cmath>

#include "asset/import.h"
#include "batch/progress.h"
#include "batch/reference_frames.h"
#include "batch/reports.h"
#include "batch/rows.h"
#include "batch/video.h"
#include "core/log.h"
#include "core/text.h"

namespace tessera {
namespace {

/// Numbers are judged by the scene's reader. Other values may name files, clips or bindings, which only loading shows
/// to be wrong.
bool needs_rehearsal(const Sequence& sequence) {
  return std::ranges::any_of(sequence.axes(), [](const Axis& axis) {
    const auto ends = [&](std::string_view field) { return axis.path.ends_with(field); };
    const auto opaque = [](const Value& v) {
      return v.members() != nullptr ||
             (v.list() != nullptr && !v.list()->empty() && v.list()->front().members() != nullptr);
    };
    return axis.path.find("shader") != std::string::npos || std::ranges::any_of(axis.values, opaque) ||
           std::ranges::any_of(std::array{"file", "texture", "environment", "clip", "scene", "from_model", "visible"},
                               ends);
  });
}

bool may_name_textures(const fs::path& file) {
  const std::string extension = extension_of(file);
  return is_model_file(file) && extension != ".stl" && extension != ".off" && extension != ".3mf";
}

class BatchRun {
 public:
  BatchRun(std::span<const Input> inputs, Assets& assets, const BatchOptions& options)
      : inputs_(inputs), assets_(assets), options_(options), plan_(inputs, options), references_(options.reference) {}

  Status run() {
    check_before_drawing();
    std::vector<Job> jobs = plan_.jobs();
    std::erase_if(jobs, [broken = rehearse()](const Job& job) { return broken.contains(job.sequence); });
    reports_.emplace(batch_header(inputs_, plan_.total(), options_.shard), options_.sheet, options_.csv, options_.json);
    progress_.emplace(jobs.size());
    const std::string renderer = run_pipeline(jobs, assets_, options_.pipeline,
                                              {[this](const Job& job, Drawn& drawn) { return take(job, drawn); },
                                               [this](const Job& /*job*/, const Error& error) { note(error); }});
    refuse_overwriting_by_reports();
    reports_->finish(renderer, status_ != Status::ok && progress_->done() == 0);
    summarise();
    return status_;
  }

 private:
  void note(const Error& error) {
    video_.reset();
    log_error(error.what());
    status_ = std::max(status_, error.status());
  }

  void check_before_drawing() {
    for (const Input& input : inputs_) {
      assets_.add_source(input.path);
      if (input.error) note(*input.error);
      if (!input.sequence) continue;
      for (const fs::path& file : input.sequence->files()) assets_.add_source(file);
    }
    if (inputs_.size() > 1 && replaces_files()) learn_what_models_read();
    for (const Job& job : plan_.jobs()) {
      refuse_overwriting(plan_.file_of(job), assets_);
      if (!options_.reference.empty()) references_.reference_of(*job.sequence, job.picture);
    }
    refuse_overwriting_by_reports();
  }

  /// Called again after drawing, which finds the files that models and shaders refer to.
  void refuse_overwriting_by_reports() const {
    refuse_overwriting(options_.sheet, assets_);
    refuse_overwriting(options_.csv, assets_);
  }

  bool replaces_files() const {
    return std::ranges::any_of(plan_.jobs(), [&](const Job& job) {
      std::error_code error;
      return !plan_.keeps_file(job) && fs::is_regular_file(plan_.file_of(job), error);
    });
  }

  /// One input's picture could otherwise replace a texture of a model that comes later in the batch.
  void learn_what_models_read() {
    for (const Input& input : inputs_) {
      if (!input.sequence || std::ranges::none_of(input.sequence->files(), may_name_textures)) continue;
      for (const size_t start : input.sequence->variant_starts()) {
        const Frame frame = input.sequence->frame(start);
        for (const Object& object : frame.scene.objects) {
          try {
            if (object.type == ObjectType::model) assets_.model(object, frame.folder);
          } catch (...) {
            // It fails again when its turn comes, and is reported then.
          }
        }
        assets_.trim();
      }
    }
  }

  /// Returns the sweeps in which some value is wrong, before any of their files is written.
  std::set<const Sequence*> rehearse() {
    std::vector<Job> jobs;
    for (const Input& input : inputs_) {
      if (!input.sequence || !needs_rehearsal(*input.sequence)) continue;
      for (const size_t start : input.sequence->variant_starts())
        jobs.push_back({input.sequence.get(), start, 0, true});
    }
    std::set<const Sequence*> broken;
    run_pipeline(jobs, assets_, options_.pipeline,
                 {[](const Job& /*job*/, Drawn& /*drawn*/) { return nullptr; },
                  [&](const Job& job, const Error& error) {
                    note(error);
                    broken.insert(job.sequence);
                  }});
    return broken;
  }

  void write_files(const fs::path& file, const Picture& picture) const {
    // The picture comes last, so that --skip-existing can take it to mean that all are there.
    for (const Buffer& buffer : picture.buffers) {
      if (file == "-" || is_video_file(file))
        fail_input("-o {}: a shader's outputs go beside a .png or .jpg; name one", file.string());
      refuse_overwriting(buffer_file(file, buffer.name, ".png"), assets_);
      write_image(buffer_file(file, buffer.name, ".png"), buffer.picture);
      if (!buffer.array.empty()) write_file(buffer_file(file, buffer.name, ".npy"), buffer.array);
    }
    refuse_overwriting(file, assets_);
    if (!is_video_file(file)) write_image(file, picture.image);
  }

  std::function<void()> take(const Job& job, Drawn& drawn) {
    const std::string file = plan_.file_of(job);
    const bool writes = !file.empty() && !plan_.keeps_file(job);
    if (writes) write_files(file, drawn.picture);
    Value row = frame_row(job, drawn, file, plan_.keeps_file(job), !options_.pipeline.request.aovs.empty());
    if (!options_.reference.empty()) row = row.with("difference", references_.measure(job, drawn));
    reports_->place(row, drawn.picture.image);
    Image video_frame = writes && is_video_file(file) ? std::move(drawn.picture.image) : Image();
    return [this, job, file, row, frame = std::move(video_frame), fps = drawn.scene.fps] {
      if (!frame.empty()) add_to_video(job, file, frame, fps);
      reports_->add(row);
      progress_->advance();
      last_file_ = file;
    };
  }

  void add_to_video(const Job& job, const std::string& file, const Image& frame, double fps) {
    if (!video_) video_.emplace(file, frame, fps);
    video_->add(frame);
    const Job next{job.sequence, job.picture + 1, job.index + 1};
    if (next.picture < job.sequence->size() && plan_.file_of(next) == file) return;
    video_->finish();
    video_.reset();
  }

  void summarise() {
    const size_t drawn = progress_->done();
    const double seconds = progress_->seconds();
    const bool on_terminal = progress_->on_terminal();
    progress_.reset();
    if (plan_.skipped() > 0) log_line(fmt::format("kept {} that existed", counted(plan_.skipped(), "frame")));
    if (drawn > 1) log_line(fmt::format("{} in {:.2f} s", counted(drawn, "frame"), seconds));
    if (drawn == 1 && on_terminal && plan_.skipped() == 0 && last_file_.size() > 1) log_line("wrote " + last_file_);
  }

  std::span<const Input> inputs_;
  Assets& assets_;
  const BatchOptions& options_;
  Plan plan_;
  ReferenceFrames references_;
  std::optional<Reports> reports_;
  std::optional<Progress> progress_;
  std::optional<Video> video_;
  std::string last_file_;
  Status status_ = Status::ok;
};

}  // namespace

Status run_batch(std::span<const Input> inputs, Assets& assets, const BatchOptions& options) {
  return BatchRun(inputs, assets, options).run();
}

}  // namespace tessera
