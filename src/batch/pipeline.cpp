#include "batch/pipeline.h"

#include <malloc.h>

#include <condition_variable>
#include <future>
#include <map>
#include <set>
#include <thread>

#include "batch/watchdog.h"
#include "core/cores.h"
#include "render/renderer.h"

namespace tessera {
namespace {

constexpr int most_workers = 16;
constexpr size_t most_queued = 16;
constexpr size_t jobs_worth_halving = 8;

/// What the further workers may take between them, for their own copies of a scene and their own targets.
constexpr size_t spare_memory = size_t{512} << 20;

/// Each frame takes and frees tens of megabytes, which cost a page fault for every 4 KB if they go back to the system.
void reuse_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

class Pipeline {
 public:
  Pipeline(std::span<const Job> jobs, Assets& assets, const PipelineOptions& options, const Consumer& consumer)
      : jobs_(jobs),
        assets_(assets),
        options_(options),
        consumer_(consumer),
        watchdog_(assets.options().time_limit_seconds) {}

  std::string run() {
    if (jobs_.size() > 2) reuse_freed_memory();
    // The first frame's files load while EGL starts.
    std::future<Setup> first = std::async(std::launch::async, [this] { return set_up_job(jobs_[0]); });
    // A command has one device and one main thread. Keeping its context saves a second run from making another, and
    // the last from taking it apart.
    static Renderer& renderer = *new Renderer(options_.device);
    std::vector<std::jthread> others;
    process(renderer, 0, [&] {
      std::optional<Setup> setup;
      const auto start_others = [&] { others = start_helpers(worker_count(setup) - 1, renderer.device()); };
      try {
        setup = first.get();
      } catch (...) {
        start_others();
        throw;
      }
      start_others();
      return std::move(*setup);
    });
    work(renderer);
    others.clear();
    return renderer.device().renderer;
  }

 private:
  Setup set_up_job(const Job& job) const { return set_up(job.sequence->frame(job.picture), assets_); }

  int worker_count(const std::optional<Setup>& sample) const {
    // Each worker compiles its own programs, which a frame or two would not repay.
    const size_t useful = std::min<size_t>({static_cast<size_t>(usable_cores()), most_workers, (jobs_.size() + 1) / 2});
    const size_t each =
        sample ? 4 * sample->memory_bytes() + size_t{16} * sample->scene().size.x * sample->scene().size.y : 0;
    return static_cast<int>(std::min(useful, 1 + spare_memory / (each + 1)));
  }

  /// llvmpipe draws faster as two rasterisers, each with its workers on half of the cores, than as one that they all
  /// queue for and whose tiles wander from cache to cache.
  std::vector<std::jthread> start_helpers(int count, const DeviceInfo& device) {
    std::vector<std::jthread> helpers;
    const std::lock_guard lock(mutex_);
    halved_ = device.software && count > 0 && jobs_.size() >= jobs_worth_halving;
    if (halved_) keep_every_thread_to(Cores::first_half);
    for (int i = 0; i < count; ++i) {
      const DeviceChoice choice{DeviceChoice::Kind::numbered, device.number, halved_ && i % 2 == 0};
      if (choice.second_display) keep_to(Cores::second_half);
      helpers.emplace_back([this, choice] { help(choice); });
      if (choice.second_display) keep_to(Cores::first_half);
    }
    return helpers;
  }

  /// Once a worker has nothing to do, the others may have its cores. The caller holds the mutex.
  void share_cores() {
    if (std::exchange(halved_, false)) keep_every_thread_to(Cores::all);
  }

  void help(const DeviceChoice& device) {
    std::optional<Renderer> renderer;
    try {
      renderer.emplace(device);
    } catch (...) {
      // The first worker has a context, and does all the work if it must.
      const std::lock_guard lock(mutex_);
      return share_cores();
    }
    work(*renderer);
  }

  void work(Renderer& renderer) {
    for (size_t place = claim(); place < jobs_.size(); place = claim()) {
      process(renderer, place, [&] { return set_up_job(jobs_[place]); });
    }
  }

  /// Waits while too many finished frames are queued behind a slow one.
  size_t claim() {
    std::unique_lock lock(mutex_);
    if (finished_.size() >= most_queued || next_ >= jobs_.size()) share_cores();
    room_.wait(lock, [this] { return finished_.size() < most_queued; });
    return next_++;
  }

  void process(Renderer& renderer, size_t place, const std::function<Setup()>& get_setup) {
    const Job& job = jobs_[place];
    std::function<void()> in_order;
    try {
      if (!has_failed(job)) in_order = draw(renderer, job, get_setup);
    } catch (...) {
      in_order = [error = current_error()] { throw Error(error); };
    }
    deliver(place, std::move(in_order));
  }

  std::function<void()> draw(Renderer& renderer, const Job& job, const std::function<Setup()>& get_setup) {
    const Setup setup = get_setup();
    const auto render = [&](const Setup& shown, const RenderRequest& request) {
      const auto watch = watchdog_.watch(shown.frame->file);
      return job.dry_run ? renderer.rehearse(shown) : renderer.render(shown, request);
    };
    const auto start = std::chrono::steady_clock::now();
    Drawn drawn{setup.scene(), render(setup, options_.request),
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                renderer.device().renderer, [&](size_t picture) {
                  return render(set_up_job({job.sequence, picture}), {}).image;
                }};
    return consumer_.take(job, drawn);
  }

  bool has_failed(const Job& job) {
    const std::lock_guard lock(mutex_);
    return failed_.contains(job.sequence);
  }

  /// Whichever worker finishes the frame that is next in order also runs those queued behind it.
  void deliver(size_t place, std::function<void()> in_order) {
    std::unique_lock lock(mutex_);
    finished_.emplace(place, std::move(in_order));
    while (auto entry = finished_.extract(delivered_)) {
      const Job& job = jobs_[delivered_];
      const bool wanted = entry.mapped() && !failed_.contains(job.sequence);
      lock.unlock();
      bool failed = false;
      try {
        if (wanted) entry.mapped()();
      } catch (...) {
        failed = true;
        consumer_.fail(job, current_error());
      }
      lock.lock();
      if (failed) failed_.insert(job.sequence);
      ++delivered_;
      room_.notify_all();
    }
  }

  std::span<const Job> jobs_;
  Assets& assets_;
  const PipelineOptions& options_;
  const Consumer& consumer_;
  Watchdog watchdog_;
  std::mutex mutex_;
  std::condition_variable room_;
  bool halved_ = false;
  size_t next_ = 1;
  size_t delivered_ = 0;
  std::map<size_t, std::function<void()>> finished_;
  std::set<const Sequence*> failed_;
};

}  // namespace

std::string run_pipeline(std::span<const Job> jobs, Assets& assets, const PipelineOptions& options,
                         const Consumer& consumer) {
  if (jobs.empty()) return "";
  return Pipeline(jobs, assets, options, consumer).run();
}

}  // namespace tessera
