#include "cli/commands.h"
#include "core/files.h"
#include "core/log.h"
#include "regress/escape.h"
#include "scene/json.h"
#include "scene/scene.h"

namespace tessera {

/// A file of examples/, by its name.
std::string_view example_file(std::string_view name);

namespace {

/// The starter scene's `$schema`. It is hidden, so that `*.json` in a shell means the scenes.
constexpr std::string_view schema_name = ".tessera.schema.json";

struct StarterFile {
  fs::path path;
  std::string text;
};

/// A link that leads nowhere is the user's too.
bool is_taken(const fs::path& path) {
  std::error_code error;
  return exists(fs::symlink_status(path, error));
}

/// The top of the Git checkout that holds the folder, or else the folder.
fs::path project_root(const fs::path& folder) {
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (is_taken(above / ".git")) return above;
  }
  return folder;
}

/// The example workflow, set to test this folder.
std::string workflow_text(const std::string& service, const std::string& folder) {
  if (folder.find('$') != std::string::npos) {
    fail_input("{}: a workflow would take the $ in this name for a variable; choose another folder", folder);
  }
  constexpr std::string_view setting = "TESSERA_SCENES: ";
  std::string text(example_file(service + ".yml"));
  const size_t start = text.find(setting) + setting.size();
  return text.replace(start, text.find('\n', start) - start, to_json(folder.starts_with('-') ? "./" + folder : folder));
}

StarterFile workflow(const std::string& service, const fs::path& folder) {
  if (service != "github" && service != "gitlab") fail_input("--ci: found \"{}\", expected github or gitlab", service);
  const fs::path scenes = fs::weakly_canonical(fs::absolute(folder) / "scene.json").parent_path();
  const fs::path root = project_root(scenes);
  fs::path name = service == "github" ? ".github/workflows/tessera.yml" : ".gitlab-ci.yml";
  if (service == "gitlab" && is_taken(root / name)) name = "tessera.gitlab-ci.yml";
  return {(root / name).lexically_proximate(fs::current_path()),
          workflow_text(service, scenes.lexically_relative(root).string())};
}

struct InitOptions {
  std::string folder = ".";
  std::string ci;

  Status run() const {
    if (std::error_code error; is_taken(folder) && !fs::is_directory(folder, error)) {
      fail_input("{}: it is not a folder; name the folder that the scene should go in", folder);
    }
    const fs::path scene = (fs::path(folder) / "scene.json").lexically_normal();
    const Value schema = scene_schema().with("allowComments", true);  // Or VS Code marks each comment as an error.
    std::vector<StarterFile> files{{scene.parent_path() / schema_name, to_json(schema, 2) + '\n'},
                                   {scene, std::string(example_file("scene.json"))}};
    if (!ci.empty()) files.push_back(workflow(ci, folder));
    if (const fs::path& wanted = files.back().path; is_taken(wanted)) {
      fail_input("{}: it exists, and `init` replaces nothing; move it away{}", wanted.string(),
                 ci.empty() ? ", or name another folder" : "");
    }
    for (const auto& [path, text] : files) {
      const bool kept = is_taken(path);
      if (!kept) write_file(path, text);
      log_line(fmt::format("{} {}", kept ? "kept" : "wrote", printable(path.string())));
    }
    log_line(fmt::format("Draw it with: tessera render {}", shell_word(scene.string())));
    log_line(fmt::format("Make its golden with: tessera test {} --update", shell_word(folder)));
    if (!ci.empty()) log_line("The top of the workflow says how to tell it where tessera comes from.");
    if (files.back().path.filename() == "tessera.gitlab-ci.yml") {
      log_line("Add tessera.gitlab-ci.yml to the `include` list of your .gitlab-ci.yml.");
    }
    return Status::ok;
  }
};

}  // namespace

Command init_command() {
  const auto a = std::make_shared<InitOptions>();
  return {.name = "init",
          .summary = "Writes a starter scene, its schema for editors, and on request a CI workflow.",
          .examples = {"tessera init", "tessera init pictures --ci github"},
          .options = {{"DIR", "", &a->folder, "Where scene.json goes. Default: here. No file is ever replaced."},
                      {"--ci", "github|gitlab", &a->ci,
                       "Also writes a workflow that tests the folder, at the top of its Git checkout."}},
          .run = [a] { return a->run(); }};
}

}  // namespace tessera
