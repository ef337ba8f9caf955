#include "cli/commands.h"
#include "core/files.h"
#include "scene/json.h"
#include "scene/reference.h"
#include "scene/scene.h"

namespace tessera {

Command schema_command() {
  auto markdown = std::make_shared<bool>(false);
  return {"schema",
          "Prints the JSON Schema of scene files, for editors and validators.",
          {"tessera schema > scene.schema.json"},
          {{"--markdown", "", markdown.get(), "Prints the scene reference instead."}},
          [markdown] {
            print(*markdown ? scene_reference() : to_json(scene_schema(), 2) + '\n');
            return Status::ok;
          }};
}

}  // namespace tessera
