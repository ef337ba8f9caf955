#include "render/draw/resources.h"

#include "core/hash.h"

namespace tessera {
namespace {

constexpr size_t batches_worth_keeping = 32;

Upload upload_batch(const Batch& batch) {
  Upload upload;
  const auto reserve = [&](const Stream& stream) {
    return std::exchange(upload.bytes, upload.bytes + (stream.bytes() + 15) / 16 * 16);
  };
  for (int slot = 0; slot < slot_count; ++slot) upload.offsets[slot] = reserve(batch.attributes[slot]);
  upload.index_offset = reserve(batch.indices);
  upload.buffer = gl::make_buffer(nullptr, upload.bytes);
  const auto send = [&](const Stream& stream, size_t offset) {
    glNamedBufferSubData(upload.buffer, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(stream.bytes()),
                         stream.data);
  };
  for (int slot = 0; slot < slot_count; ++slot) send(batch.attributes[slot], upload.offsets[slot]);
  send(batch.indices, upload.index_offset);
  return upload;
}

gl::Handle make_sampler(const Sampling& sampling) {
  constexpr GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  const GLint minify = sampling.mipmaps ? (sampling.smooth_minify ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR)
                                        : (sampling.smooth_minify ? GL_LINEAR : GL_NEAREST);
  gl::Handle sampler = gl::make_sampler();
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[static_cast<int>(sampling.wrap_u)]);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[static_cast<int>(sampling.wrap_v)]);
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, sampling.smooth_magnify ? GL_LINEAR : GL_NEAREST);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, minify);
  return sampler;
}

template <class Sample>
void send_level(GLuint texture, int level, const Raster<Sample>& image, GLenum format, GLenum type) {
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTextureSubImage2D(texture, level, 0, 0, image.width, image.height, format, type, image.samples.data());
}

}  // namespace

template <class Make>
GLuint Resources::texture(uint64_t key, size_t bytes, const Make& make) {
  return textures_.get(key,
                       [&] {
                         return std::make_shared<const CachedTexture>(CachedTexture{make(), bytes});
                       })
      ->texture;
}

std::shared_ptr<const Upload> Resources::upload(const Geometry& geometry, size_t batch) {
  const auto make = [&] { return std::make_shared<const Upload>(upload_batch(geometry.batches[batch])); };
  return geometry.batches.size() > batches_worth_keeping ? make() : uploads_.get(hash_of(geometry.id, batch), make);
}

std::shared_ptr<const gl::Target> Resources::target(const gl::TargetFormat& format, int purpose) {
  return targets_.get(hash_of(format, purpose), [&] { return std::make_shared<const gl::Target>(format); });
}

std::shared_ptr<const gl::Target> Resources::roomy_target(gl::TargetFormat format) {
  auto& kept = roomy_targets_[hash_of(format.color, format.second_color, format.depth, format.samples)];
  glm::ivec2 grown = kept ? kept->format().size : format.size;
  // Fresh memory is slow to touch, so a side that must grow gets some room to spare.
  for (int i = 0; i < 2; ++i) {
    if (grown[i] < format.size[i]) grown[i] = std::min(format.size[i] + format.size[i] / 8, limits::image_side);
  }
  // Every pixel of it is cleared, so one that is far too large costs more than a new one.
  if (int64_t{grown.x} * grown.y <= int64_t{2} * format.size.x * format.size.y) format.size = grown;
  if (!kept || kept->format().size != format.size) {
    kept.reset();
    kept = std::make_shared<const gl::Target>(format);
  }
  return kept;
}

void Resources::bind(int unit, GLuint texture) {
  glBindTextureUnit(unit, texture);
  glBindSampler(unit, 0);
}

void Resources::bind(int unit, const Pyramid& image, bool srgb, const Sampling& sampling) {
  glBindTextureUnit(unit, texture(hash_of(image.id, srgb), image.memory_bytes(), [&] {
                      const int levels = 1 + static_cast<int>(image.smaller.size());
                      gl::Handle made = gl::make_texture(GL_TEXTURE_2D, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                                                         {image.base->width, image.base->height}, levels);
                      for (int level = 0; level < levels; ++level) {
                        send_level(made, level, level == 0 ? *image.base : image.smaller[level - 1], GL_RGBA,
                                   GL_UNSIGNED_BYTE);
                      }
                      return made;
                    }));
  gl::Handle& sampler = samplers_[sampling.key()];
  if (sampler == 0) sampler = make_sampler(sampling);
  glBindSampler(unit, sampler);
}

void Resources::bind(int unit, const HeightMap& heights) {
  bind(unit, texture(hash_of(heights.id), heights.memory_bytes(), [&] {
         gl::Handle made = gl::make_texture(GL_TEXTURE_2D, GL_R16, {heights.image.width, heights.image.height});
         send_level(made, 0, heights.image, GL_RED, GL_UNSIGNED_SHORT);
         return made;
       }));
}

void Resources::bind_reflections(int unit, const EnvironmentMap& environment) {
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  bind(unit, texture(hash_of(environment.id, GL_TEXTURE_CUBE_MAP), environment.memory_bytes(), [&] {
         const std::vector<CubeLevel>& levels = environment.reflections;
         gl::Handle made = gl::make_texture(GL_TEXTURE_CUBE_MAP, GL_RGB32F, glm::ivec2(levels[0].side),
                                            static_cast<int>(levels.size()));
         for (int i = 0; i < std::ssize(levels); ++i) {
           glTextureSubImage3D(made, i, 0, 0, 0, levels[i].side, levels[i].side, 6, GL_RGB, GL_FLOAT,
                               levels[i].texels.data());
         }
         return made;
       }));
}

void Resources::bind_panorama(int unit, const EnvironmentMap& environment) {
  bind(unit, texture(hash_of(environment.id, GL_TEXTURE_2D), environment.memory_bytes(), [&] {
         gl::Handle made =
             gl::make_texture(GL_TEXTURE_2D, GL_RGB32F, {environment.panorama.width, environment.panorama.height});
         glTextureParameteri(made, GL_TEXTURE_WRAP_S, GL_REPEAT);
         send_level(made, 0, environment.panorama, GL_RGB, GL_FLOAT);
         return made;
       }));
}

void Resources::trim() {
  programs_.trim();
  uploads_.trim();
  textures_.trim();
  targets_.trim();
}

}  // namespace tessera
