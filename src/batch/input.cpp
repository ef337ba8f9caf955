#include "batch/input.h"

#include "asset/import.h"
#include "core/parallel.h"

namespace tessera {
namespace {

SceneDocument open_document(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".frag" || extension == ".glsl" || extension == ".fs") return effect_document(path);
  if (is_model_file(path)) return model_document(path);
  std::error_code error;
  if (fs::is_directory(path, error))
    fail_input("{}: is a folder; name the files in it, as in {}", path.string(), (path / "*.json").string());
  // Pipes, such as a shell's <(...), have no extension.
  if (extension.empty() || extension == ".json" || extension == ".jsonc") return read_scene_document(path);
  fail_input("{}: \"{}\" is not a kind of file that tessera reads; give a .json scene, a model or a .frag shader",
             path.string(), extension);
}

}  // namespace

std::vector<Input> load_inputs(std::span<const fs::path> paths, const Changes& changes) {
  std::vector<Input> inputs(paths.size());
  parallel_for(paths.size(), [&](size_t i) {
    inputs[i].path = paths[i];
    try {
      inputs[i].sequence = std::make_unique<const Sequence>(open_document(paths[i]), changes.settings, changes.axes);
    } catch (...) {
      inputs[i].error = current_error();
    }
  });
  return inputs;
}

}  // namespace tessera
