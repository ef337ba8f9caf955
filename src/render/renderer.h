#pragma once

#include "gl/context.h"
#include "render/passes/shadow_pass.h"
#include "render/picture.h"

namespace tessera {

/// A GL context and what it keeps from frame to frame. It stays on the thread that made it.
class Renderer {
 public:
  explicit Renderer(const DeviceChoice& device) : context_(device), painter_(context_.device().software) {}

  const DeviceInfo& device() const { return context_.device(); }

  /// The result does not depend on what was drawn before.
  Picture render(const Setup& setup, const RenderRequest& request);

  /// Compiles and binds the frame's own shaders and counts its primitives, but draws no image.
  Picture rehearse(const Setup& setup);

  /// Starts a frame, and draws the shadows and occlusion that its colours need.
  Painter& prepare(const Setup& setup, bool always_shadows = false);

  const ShadowMaps& shadows() const { return shadows_; }
  const Resources& resources() { return painter_.resources(); }

 private:
  Context context_;
  Painter painter_;
  ShadowMaps shadows_;
};

}  // namespace tessera
