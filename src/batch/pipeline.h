#pragma once

#include <functional>

#include "core/error.h"
#include "gl/context.h"
#include "render/picture.h"
#include "render/setup/assets.h"
#include "scene/sequence.h"

namespace tessera {

/// One picture to draw.
struct Job {
  const Sequence* sequence = nullptr;
  size_t picture = 0;    ///< Its place in the sequence.
  size_t index = 0;      ///< For the caller's own use.
  bool dry_run = false;  ///< Loads its files, compiles its shaders and counts its primitives, but draws no image.
};

struct Drawn {
  const Scene& scene;
  Picture picture;
  double seconds = 0;
  const std::string& renderer;  ///< The GL's name for it.
  /// Draws another picture of the same sequence, here and now.
  std::function<Image(size_t picture)> draw_other;
};

/// What becomes of the pixels.
struct Consumer {
  /// Runs on several threads at once, and does the slow work, such as encoding. What it returns, if anything, is then
  /// run in the jobs' order, one at a time.
  std::function<std::function<void()>(const Job&, Drawn&)> take;

  /// Runs in the jobs' order too: once for each sequence in which drawing or `take` fails. The rest of that sequence
  /// is skipped, and the others go on.
  std::function<void(const Job&, const Error&)> fail;
};

struct PipelineOptions {
  DeviceChoice device;
  RenderRequest request;
};

/// Draws the jobs with a context for each core, so that loading, drawing and encoding overlap. Only a few frames are in
/// memory at once. Returns the renderer's name. Throws only if there is no usable GL. Call it from one thread, with one
/// device.
std::string run_pipeline(std::span<const Job> jobs, Assets& assets, const PipelineOptions& options,
                         const Consumer& consumer);

}  // namespace tessera
