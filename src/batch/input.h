#pragma once

#include <memory>
#include <optional>

#include "core/error.h"
#include "core/files.h"
#include "scene/sequence.h"

namespace tessera {

/// What the command line changes in every scene.
struct Changes {
  std::vector<Override> settings;
  std::vector<Axis> axes;
};

/// A scene, a model or a fragment shader, with every frame's fields checked.
struct Input {
  fs::path path;
  std::unique_ptr<const Sequence> sequence;  ///< Null if it is broken...
  std::optional<Error> error;                ///< ...and then this says why.
};

/// Loads them in parallel. A broken input does not stop the others.
std::vector<Input> load_inputs(std::span<const fs::path> paths, const Changes& changes);

}  // namespace tessera
