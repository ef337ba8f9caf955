#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "asset/assimp/convert.h"
#include "asset/import.h"
#include "core/files.h"
#include "core/limits.h"
#include "core/text.h"

namespace tessera {
namespace {

void confine_process() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // The cap is on top of what is mapped already, which under a sanitizer is terabytes.
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit memory{};
  getrlimit(RLIMIT_AS, &memory);
  memory.rlim_cur = std::min(memory.rlim_cur, pages * getpagesize() + limits::import_worker_bytes);
  setrlimit(RLIMIT_AS, &memory);
}

assimp::SceneData import_scene(ImportJob& job) {
  try {
    assimp::SceneData scene = assimp::convert_scene(job, assimp::load_scene(job));
    for (const fs::path& source : job.sources()) scene.sources.push_back(source.string());
    scene.missing = job.missing();
    return scene;
  } catch (const std::bad_alloc&) {
    fail_input(
        "{}: reading it takes more memory than is allowed ({} MB at most); the file is damaged, or else convert it to "
        "glTF",
        job.name(), limits::import_worker_bytes >> 20U);
  }
}

}  // namespace

/// The arguments are the file, the number of its up axis, the clip, and the allowed folders.
Status run_import_worker(std::span<const std::string> arguments) {
  const int64_t up = arguments.size() < 3 ? -1 : parse_integer(arguments[1]).value_or(-1);
  if (up < 0 || up > static_cast<int64_t>(UpAxis::z)) fail_input("{} is for tessera's own use", import_worker_argument);
  confine_process();
  // Some of assimp's readers print to standard output.
  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  ImportJob job(arguments[0],
                {.up = static_cast<UpAxis>(up),
                 .clip = arguments[2],
                 .allowed_folders = {arguments.begin() + 3, arguments.end()},
                 .time_limit_seconds = std::numeric_limits<double>::infinity()},
                {});
  assimp::SceneData scene;
  try {
    scene = import_scene(job);
  } catch (...) {
    const Error error = current_error();
    scene = {.status = static_cast<int>(error.status()), .error = error.what()};
  }
  // Freeing assimp's scene would only take time.
  _exit(write_all(output, assimp::serialize(scene)) == 0 ? 0 : static_cast<int>(Status::environment));
}

}  // namespace tessera
