#include "regress/discover.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "regress/golden.h"
#include "regress/paths.h"
#include "regress/results_folder.h"

namespace tessera {
namespace {

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  try {
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder.empty() ? "." : folder), {});
    std::ranges::sort(entries, {}, &fs::directory_entry::path);
    return entries;
  } catch (const fs::filesystem_error& error) {
    fail_input("{}: cannot list it: {}; check its permissions", folder.string(), lowercase(error.code().message()));
  }
}

bool is_folder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

struct Search {
  void enter(const fs::path& folder) {
    if (!visited.insert(resolved(folder)).second) return;
    for (const fs::directory_entry& entry : entries_of(folder)) {
      const fs::path& path = entry.path();
      std::error_code error;
      if (!entry.is_directory(error)) {
        if (extension_of(path) == ".json" && !entry.is_other(error) && may_be_scene(path)) add(path);
      } else if (path.filename() == "golden") {
        golden_folders.insert(portable(path));
      } else if (resolved(path) != results && !holds_results(path)) {
        enter(path);
      }
    }
  }

  void add(const fs::path& path) {
    const auto [place, added] = scenes.emplace(resolved(path.parent_path()) / path.stem(), portable(path));
    if (!added && place->second.filename() != path.filename()) {
      fail_input("{} and {} would share their goldens; rename one", place->second.string(), path.string());
    }
  }

  fs::path results;
  std::set<fs::path> visited;
  std::map<fs::path, fs::path> scenes;
  std::set<fs::path> golden_folders;
};

bool written_by_tessera(const fs::path& path) {
  try {
    return read_golden_record(read_file(path, limits::image_file_bytes), path.string()).has_value();
  } catch (const Error&) {
    return false;
  }
}

/// The PNG files of the scene whose frames would be in this folder. Links to folders are not followed.
std::vector<fs::path> goldens_at(const fs::path& frames) {
  std::vector<fs::path> files;
  std::error_code error;
  if (const fs::path single = fs::path(frames) += ".png"; fs::is_regular_file(single, error)) files.push_back(single);
  if (!is_directory(fs::symlink_status(frames, error))) return files;
  for (const fs::directory_entry& entry : entries_of(frames)) {
    if (entry.path().extension() == ".png" && entry.is_regular_file(error)) files.push_back(entry.path());
  }
  return files;
}

}  // namespace

bool may_be_scene(const fs::path& path) {
  std::error_code error;
  if (fs::exists(golden_path(path, ""), error) || is_folder(frames_folder(path))) return true;
  try {
    const auto root = nlohmann::json::parse(read_file(path, limits::scene_bytes), nullptr, false, true);
    const auto is_objects = [](const auto& member) { return lowercase(member.first) == "objects"; };
    return root.is_discarded() ||
           (root.is_object() && std::ranges::any_of(root.get_ref<const nlohmann::json::object_t&>(), is_objects));
  } catch (const Error&) {
    return true;
  }
}

Suite discover(const std::vector<std::string>& paths, const fs::path& results_folder) {
  Search search{resolved(results_folder)};
  for (const std::string& path : paths) {
    if (std::error_code error; !fs::exists(path, error))
      fail_input("{}: there is no such file or folder; check the path", path);
    if (is_folder(path)) {
      search.enter(path);
    } else if (extension_of(path) == ".json") {
      search.add(path);
    } else {
      fail_input("{}: `test` takes scene files (.json) and folders of them; put it in a scene", path);
    }
  }
  if (search.scenes.empty()) {
    fail_input("no scenes in {}; a scene is a .json file with an \"objects\" list", join(paths, ", "));
  }
  Suite suite{{}, {search.golden_folders.begin(), search.golden_folders.end()}};
  for (const auto& [identity, scene] : search.scenes) suite.scenes.push_back(scene);
  std::ranges::sort(suite.scenes);
  return suite;
}

std::vector<fs::path> stale_goldens(const Suite& suite, const Claims& claims) {
  std::set<fs::path> stale;
  const auto consider = [&](const fs::path& frames, bool any_png) {
    for (const fs::path& file : goldens_at(frames)) {
      if (claims.goldens.contains(file) || claims.inputs.contains(resolved(file))) continue;
      if (any_png || written_by_tessera(file)) stale.insert(file);
    }
  };
  const bool all_read = claims.scenes.size() == suite.scenes.size();
  for (const fs::path& scene : claims.scenes) consider(frames_folder(scene), all_read);
  std::set<fs::path> owned;
  std::set<fs::path> beside_scenes;
  for (const fs::path& scene : suite.scenes) {
    owned.insert(resolved(frames_folder(scene)));
    beside_scenes.insert(frames_folder(scene).parent_path());
  }
  for (const fs::path& folder : suite.golden_folders) {
    // A linked folder may hold the goldens of scenes elsewhere.
    if (std::error_code error; fs::is_symlink(folder, error)) continue;
    for (const fs::directory_entry& entry : entries_of(folder)) {
      const fs::path frames = folder / (is_folder(entry) ? entry.path().filename() : entry.path().stem());
      if (!owned.contains(resolved(frames))) consider(frames, all_read && beside_scenes.contains(folder));
    }
  }
  return {stale.begin(), stale.end()};
}

void prune(const std::vector<fs::path>& goldens) {
  for (const fs::path& golden : goldens) {
    std::error_code error;
    fs::remove(golden, error);
    if (error)
      fail_environment("{}: cannot delete it: {}; check its permissions", golden.string(), lowercase(error.message()));
    if (golden.parent_path().filename() != "golden") fs::remove(golden.parent_path(), error);  // Only if it is empty.
  }
}

}  // namespace tessera
