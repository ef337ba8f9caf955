#include "render/passes/buffers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/log.h"
#include "render/passes/surface_pass.h"

namespace tessera {
namespace {

template <class Sample>
Raster<Sample> read_all(const gl::Target& target, GLenum format, GLenum type, int channels, int attachment = 0) {
  const glm::ivec2 size = target.format().size;
  Raster<Sample> image(size.x, size.y, channels);
  target.read({0, 0, size.x, size.y}, format, type, image.samples.data(), attachment);
  flip_rows(image);
  return image;
}

/// NumPy's format, version 1: a padded Python dictionary, and then the values.
template <class Sample>
std::string npy_file(const Raster<Sample>& image) {
  static_assert(sizeof(Sample) == 4);
  const std::string header = fmt::format("{{'descr': '<{}4', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                                         std::is_integral_v<Sample> ? 'u' : 'f', image.height, image.width,
                                         image.channels > 1 ? fmt::format(", {}", image.channels) : "");
  std::string file("\x93NUMPY\x01\x00\x76\x00", 10);
  file += fmt::format("{:<117}\n", header);
  return file.append(reinterpret_cast<const char*>(image.samples.data()), 4 * image.samples.size());
}

/// Makes each pixel's values of another image from the values of this one.
template <class To, class From, class Convert>
Raster<To> transformed(const Raster<From>& image, int channels, const Convert& convert) {
  Raster<To> result(image.width, image.height, channels);
  for (size_t i = 0, count = image.samples.size() / image.channels; i < count; ++i) {
    convert(&image.samples[i * image.channels], &result.samples[i * channels]);
  }
  return result;
}

template <class From, class Paint>
Image painted(const Raster<From>& image, const Paint& paint) {
  return transformed<uint8_t>(image, 3, [&](const From* values, uint8_t* pixel) {
    const glm::vec3 color = glm::clamp(paint(values), 0.0F, 1.0F);
    for (int c = 0; c < 3; ++c) pixel[c] = static_cast<uint8_t>(std::lrint(255 * color[c]));
  });
}

/// White for the nearest, dark grey for the furthest, and black where the value is `nothing`.
Image depth_picture(const FloatImage& depths, float nothing) {
  float nearest = std::numeric_limits<float>::max();
  float furthest = -nearest;
  for (const float depth : depths.samples) {
    if (depth == nothing) continue;
    nearest = std::min(nearest, depth);
    furthest = std::max(furthest, depth);
  }
  const float range = std::max(furthest - nearest, 1e-3F * std::abs(furthest));
  return painted(depths, [&](const float* depth) {
    return glm::vec3(*depth == nothing ? 0 : 1 - 0.85F * (*depth - nearest) / range);
  });
}

/// Black for 0. Hues step by the golden ratio, so that neighbouring numbers look unlike.
glm::vec3 label_color(uint32_t number) {
  if (number == 0) return glm::vec3(0);
  const auto hue = static_cast<float>(6 * std::fmod(0.618034 * number, 1.0));
  const glm::vec3 pure = glm::clamp(glm::abs(glm::mod(hue + glm::vec3(0, 4, 2), 6.0F) - 3.0F) - 1.0F, 0.0F, 1.0F);
  return (0.3F + 0.7F * pure) * (number % 2 == 0 ? 0.8F : 1.0F);
}

Buffer surface_buffer(Aov aov, const gl::Target& surfaces) {
  Buffer buffer{std::string(name_of(aov))};
  if (aov == Aov::stencil) {
    buffer.picture = painted(read_all<uint8_t>(surfaces, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, 1),
                             [](const uint8_t* n) { return label_color(*n); });
  } else if (aov == Aov::id) {
    const auto ids = transformed<uint32_t>(read_all<float>(surfaces, GL_RED, GL_FLOAT, 1, 1), 1,
                                           [](const float* id, uint32_t* out) { *out = static_cast<uint32_t>(*id); });
    buffer.picture = painted(ids, [](const uint32_t* id) { return label_color(*id); });
    buffer.array = npy_file(ids);
  } else {
    const int channels = aov == Aov::depth ? 1 : 3;
    const auto values = transformed<float>(
        read_all<float>(surfaces, GL_RGBA, GL_FLOAT, 4), channels,
        [&](const float* surface, float* out) { std::copy_n(surface + (aov == Aov::depth ? 3 : 0), channels, out); });
    buffer.array = npy_file(values);
    buffer.picture = aov == Aov::depth ? depth_picture(values, 0) : painted(values, [](const float* n) {
      const glm::vec3 normal(n[0], n[1], n[2]);
      return normal == glm::vec3(0) ? normal : 0.5F * normal + 0.5F;
    });
  }
  return buffer;
}

Buffer overdraw_buffer(Painter& painter) {
  const Setup& setup = painter.setup();
  const auto target = painter.resources().target({setup.scene().size, GL_R32F});
  target->begin();
  const Pass pass{
      .output = Output::count, .window = setup.picture(), .adjust = [](const DrawItem& item, PipelineState& state) {
        if (item.culled_as_shortcut) state.cull = Cull::none;
        state.blend = {BlendFactor::one, BlendFactor::one};
        state.color_write.fill(true);
      }};
  for (const DrawItem& item : setup.items) {
    if (!item.is_ground() || !setup.floor->shadow_only) painter.draw(item, pass);
  }
  static const std::array<glm::vec3, 9> heat{{{0, 0, 0},
                                              {0.1, 0.2, 0.6},
                                              {0.1, 0.55, 0.75},
                                              {0.2, 0.75, 0.35},
                                              {0.85, 0.85, 0.15},
                                              {1, 0.6, 0.1},
                                              {0.95, 0.25, 0.15},
                                              {1, 0.55, 0.8},
                                              {1, 1, 1}}};
  return {"overdraw", painted(read_all<float>(*target, GL_RED, GL_FLOAT, 1), [](const float* layers) {
            return heat[std::min(static_cast<size_t>(*layers), heat.size() - 1)];
          })};
}

void add_shadow_buffers(std::vector<Buffer>& buffers, const Setup& setup, const ShadowMaps& shadows) {
  if (setup.lamps.empty() || !setup.lamps.front().shadow) {
    log_warning(setup.frame->file + ": --aov shadow: no light casts a shadow, so there is no map to save");
  }
  for (size_t i = 0; i < setup.lamps.size() && setup.lamps[i].shadow; ++i) {
    FloatImage depths = read_all<float>(shadows.map(i), GL_DEPTH_COMPONENT, GL_FLOAT, 1);
    // A perspective map crowds its values near 1, so they are turned back into distances.
    const glm::dmat4& projection = setup.lamps[i].shadow->projection;
    for (float& depth : depths.samples) {
      const double distance = setup.lamps[i].is_local() ? projection[3].z / (2.0 * depth - 1 + projection[2].z) : depth;
      depth = depth == 1 ? -1 : static_cast<float>(distance);
    }
    buffers.push_back({i == 0 ? "shadow" : "shadow-" + setup.lamps[i].label, depth_picture(depths, -1)});
  }
}

}  // namespace

std::vector<Buffer> draw_aovs(Painter& painter, std::span<const Aov> aovs, const ShadowMaps& shadows) {
  std::vector<Buffer> buffers;
  std::shared_ptr<const gl::Target> surfaces;
  for (const Aov aov : aovs) {
    if (aov == Aov::shadow) {
      add_shadow_buffers(buffers, painter.setup(), shadows);
    } else if (aov == Aov::overdraw) {
      buffers.push_back(overdraw_buffer(painter));
    } else if (aov == Aov::occlusion) {
      const auto occlusion = draw_occlusion(painter, painter.setup().scene().ssao.value_or(Ssao()));
      buffers.push_back({"occlusion", painted(read_all<float>(*occlusion, GL_RG, GL_FLOAT, 2),
                                              [](const float* share) { return glm::vec3(*share); })});
    } else {
      if (!surfaces) surfaces = draw_surfaces(painter, false);
      buffers.push_back(surface_buffer(aov, *surfaces));
    }
  }
  return buffers;
}

}  // namespace tessera
