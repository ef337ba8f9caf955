#pragma once

#include <map>

#include "gl/program.h"
#include "gl/target.h"
#include "render/setup/draw_item.h"

namespace tessera {

struct CachedProgram {
  gl::Program program;
  uint64_t frame = 0;  ///< The last whose lighting it was given.

  /// A guess at what the driver keeps for a compiled program.
  static size_t memory_bytes() { return 2 << 20; }
};

/// One batch's streams, one after another in a GL buffer.
struct Upload {
  gl::Handle buffer;
  std::array<size_t, slot_count> offsets{};
  size_t index_offset = 0;
  size_t bytes = 0;

  size_t memory_bytes() const { return bytes; }
};

/// The GL's copies of things, each by the content that it was made from. They belong to one context.
class Resources {
 public:
  template <class MakeStages>
  std::shared_ptr<CachedProgram> program(uint64_t key, const MakeStages& stages) {
    return programs_.get(key, [&] { return std::make_shared<CachedProgram>(CachedProgram{gl::Program(stages())}); });
  }

  /// A huge geometry is not kept, but sent a batch at a time: on llvmpipe a copy would double the memory.
  std::shared_ptr<const Upload> upload(const Geometry& geometry, size_t batch);

  /// `purpose` keeps apart targets of one format that are in use together.
  std::shared_ptr<const gl::Target> target(const gl::TargetFormat& format, int purpose = 0);

  /// A target of at least this size, to use the bottom left of. Frames of slightly different sizes share one.
  std::shared_ptr<const gl::Target> roomy_target(gl::TargetFormat format);

  void bind(int unit, const Pyramid& image, bool srgb, const Sampling& sampling);
  void bind(int unit, const HeightMap& heights);
  void bind_reflections(int unit, const EnvironmentMap& environment);
  void bind_panorama(int unit, const EnvironmentMap& environment);

  /// Binds a texture with its own filtering.
  static void bind(int unit, GLuint texture);

  /// Call it between frames.
  void trim();

  /// How many programs, buffers and textures were ever made.
  size_t made() const { return programs_.made() + uploads_.made() + textures_.made(); }

 private:
  struct CachedTexture {
    gl::Handle texture;
    size_t bytes = 0;

    size_t memory_bytes() const { return bytes; }
  };

  template <class Make>
  GLuint texture(uint64_t key, size_t bytes, const Make& make);

  Cache<CachedProgram> programs_{64 << 20};
  Cache<const Upload> uploads_{4 << 20};
  Cache<const CachedTexture> textures_{64 << 20};
  Cache<const gl::Target> targets_{16 << 20};
  std::map<uint64_t, std::shared_ptr<const gl::Target>> roomy_targets_;  ///< By their format, but for its size.
  std::map<int, gl::Handle> samplers_;
};

}  // namespace tessera
