#pragma once

#include <chrono>

#include "render/draw/uniforms.h"
#include "render/draw/variant.h"
#include "render/draw/vertex_feed.h"

namespace tessera {

/// Draws items into whatever target is bound. Every pass draws through this, so that an item has one shape in all.
class Painter {
 public:
  explicit Painter(bool software);
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  /// The setup must outlive the frame's draws. The frame's time limit starts here.
  void begin_frame(const Setup& setup);

  /// Says what lit draws may sample from now on. `shadow_map` is the first lamp's, or 0.
  void use_effects(const Effects& effects, GLuint shadow_map);

  void draw(const DrawItem& item, const Pass& pass);

  /// Covers the state's viewport with one of the fragment shaders in shaders/, at the depth 0.5. A shader that is `lit`
  /// is given the definitions of the scene's lighting.
  void draw_screen(std::string_view fragment, bool lit, const PipelineState& state, const Rect& window,
                   const std::function<void(const gl::Program&)>& set_uniforms);

  /// Where an item's own fragment shader writes the output of this name.
  std::optional<int> output_location(const DrawItem& item, const std::string& name);

  /// Whether it pays to work out on the CPU what the driver need not draw.
  bool takes_shortcuts() const { return software_ && setup_->shortcuts; }

  const Setup& setup() const { return *setup_; }
  Resources& resources() { return resources_; }

 private:
  const gl::Program& use(const std::shared_ptr<CachedProgram>& cached);
  const gl::Program& use(const Variant& variant);
  void bind_textures(const DrawItem& item, const gl::Program& program);
  void submit(const DrawContext& draw, const std::vector<Feed>& feeds);
  void submit_in_bands(const DrawContext& draw, const std::vector<Feed>& feeds);
  void submit_scissored(const DrawContext& draw, const std::vector<Feed>& feeds, const std::optional<Rect>& scissor);
  void pace(uint64_t primitives, const DrawItem& item);
  void check_time(const DrawItem& item) const;

  bool software_;
  Resources resources_;
  gl::Handle vertex_array_ = gl::make_vertex_array();
  gl::Handle chosen_indices_ = gl::make_buffer(nullptr, 0);
  gl::Handle quick_uniforms_ = gl::make_buffer(nullptr, 0);
  gl::Handle no_shadow_;  ///< A map that shadows nothing.
  Geometry screen_;
  const Setup* setup_ = nullptr;
  std::string lighting_;
  GLuint shadow_map_ = 0;
  uint64_t frame_ = 0;
  std::chrono::steady_clock::time_point frame_start_;
  uint64_t unpaced_primitives_ = 0;
  GLsync fence_ = nullptr;
};

}  // namespace tessera
