#include "scene/document.h"

#include "core/error.h"
#include "core/files.h"
#include "core/limits.h"
#include "scene/json.h"

namespace tessera {
namespace {

/// Its paths start at the working directory, as those typed beside it on the command line do.
SceneDocument wrap(const fs::path& path, const Value& settings, const Value& object) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) fail_input("{}: there is no such file; check the path", path.string());
  return {path.string(), path.stem().string(), {}, settings.with("objects", Value::List{object})};
}

}  // namespace

SceneDocument read_scene_document(const fs::path& path) {
  const bool piped = path == "-";
  const std::string file = piped ? "<stdin>" : path.string();
  const Value root = parse_json(read_file(path, limits::scene_bytes), file);
  if (root.members() == nullptr) fail_input("{}: a scene is a JSON object, such as {{\"objects\": [...]}}", file);
  return {file, piped ? "stdin" : path.stem().string(), path.parent_path(), root};
}

SceneDocument model_document(const fs::path& path) {
  return wrap(path, Value().with("ground", true),
              Value::Members{{"type", "model"}, {"name", "model"}, {"file", path.string()}});
}

SceneDocument effect_document(const fs::path& path) {
  return wrap(
      path, Value().with("samples", 1).with("background", "black"),
      Value::Members{{"type", "screen"}, {"name", "effect"}, {"shader", Value().with("fragment", path.string())}});
}

}  // namespace tessera
