#include "batch/watch.h"

#include <algorithm>
#include <map>
#include <thread>

#include "core/log.h"

namespace tessera {
namespace {

using Stamps = std::map<fs::path, std::pair<fs::file_time_type, uintmax_t>>;

/// Polling, unlike inotify, sees editors that save by renaming, and files on network and container mounts.
Stamps stamp(Stamps files) {
  std::error_code missing;
  for (auto& [path, state] : files) state = {fs::last_write_time(path, missing), fs::file_size(path, missing)};
  return files;
}

}  // namespace

void watch_files(std::span<const fs::path> inputs, const AssetOptions& options,
                 const std::function<Status(Assets&)>& draw) {
  if (std::ranges::count(inputs, "-") > 0) fail_input("--watch: standard input cannot be watched; name a file");
  Stamps watched;
  for (const fs::path& input : inputs) watched[input];
  while (true) {
    // Taken first, so that a file saved while drawing counts as changed.
    Stamps before = stamp(watched);
    Assets assets(options);
    Status status = Status::bad_input;
    try {
      status = draw(assets);
    } catch (const Error& error) {
      log_error(error.what());
    }
    for (const fs::path& source : assets.sources()) watched[source];
    Stamps now = watched;
    // What is missing after a failure will appear in one of the folders.
    for (const auto& [path, state] : status != Status::ok ? watched : Stamps()) now[path.parent_path() / "."];
    before.merge(stamp(now));
    log_line(status == Status::ok ? "drawn; watching for changes" : "failed; watching for changes");
    while (stamp(before) == before) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    // An editor may still be writing.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace tessera
