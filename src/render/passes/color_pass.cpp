#include "render/passes/color_pass.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "render/draw/visibility.h"
#include "render/passes/underlay.h"

namespace tessera {
namespace {

/// Larger pictures are drawn a tile at a time, which bounds the memory of multisampling.
constexpr int tile_side = 2048;

/// Four passes of the GL's four samples, moved by these fractions of a pixel, fall on 16 different rows and columns.
constexpr std::array<glm::dvec2, 4> jitters{
    {{-3 / 32.0, -7 / 32.0}, {7 / 32.0, -3 / 32.0}, {3 / 32.0, 7 / 32.0}, {-7 / 32.0, 3 / 32.0}}};

/// Ties go to the even value, as they do in the GL.
glm::u8vec4 to_bytes(const Color& color) { return glm::roundEven(color.rgba * 255.0F); }

Image filled(glm::ivec2 size, const Color& color) {
  const glm::u8vec4 bytes = to_bytes(color);
  Image row(size.x, 1, bytes.a == 255 ? 3 : 4);
  for (int x = 0; x < size.x; ++x) std::memcpy(row.at(x, 0), &bytes, row.channels);
  Image image(size.x, 0, row.channels);
  image.height = size.y;
  image.samples.reserve(row.samples.size() * size.y);
  for (int y = 0; y < size.y; ++y) image.samples.insert(image.samples.end(), row.samples.begin(), row.samples.end());
  return image;
}

/// Holds an area, with even corners, which keep the 2 by 2 blocks of derivatives in place.
Rect on_even_corners(const Rect& area, const Setup& setup) {
  if (area.empty()) return {};
  const int left = area.x / 2 * 2;
  const int bottom = area.bottom() + (setup.scene().size.y - area.bottom()) % 2;
  const auto even = [](int pixels) { return pixels + pixels % 2; };
  return {left, bottom - even(bottom - area.y), even(area.right() - left), even(bottom - area.y)};
}

/// The parts of the picture to draw. Clearing and resolving samples is much of llvmpipe's work, so these cover only
/// what the items can touch.
std::vector<Rect> windows(const Setup& setup, std::span<const DrawItem> items) {
  Rect area = setup.scene().environment.backdrop ? setup.picture() : Rect();
  for (const DrawItem& item : items) {
    // A user's shader must find the picture's own coordinates in gl_FragCoord.
    if (item.shader) return {setup.picture()};
    area = enclosing(area, item.extent);
  }
  area = on_even_corners(area, setup);
  std::vector<Rect> tiles;
  for (int y = area.bottom(); y > area.y; y -= tile_side) {
    for (int x = area.x; x < area.right(); x += tile_side) {
      tiles.push_back(intersection(area, {x, y - tile_side, tile_side, tile_side}));
    }
  }
  return tiles;
}

class ColorPass {
 public:
  ColorPass(Painter& painter, std::span<const DrawItem> items, const std::string& output)
      : painter_(painter),
        scene_(painter.setup().scene()),
        items_(items),
        output_(output),
        background_(output.empty() ? scene_.background_color() : Color{{0, 0, 0, 1}}),
        image_(filled(scene_.size, background_)),
        underlaid_(image_.channels == 3 && scene_.samples == 4 && output.empty() && painter.takes_shortcuts() &&
                   can_underlay(painter.setup(), items)) {}

  Image draw() {
    for (const Rect& window : windows(painter_.setup(), items_)) {
      if (image_.channels == 3 && scene_.samples <= 4) {
        copy_opaque(window);
      } else {
        average(window);
      }
    }
    return std::move(image_);
  }

 private:
  /// Returns the target that holds one sample for each pixel.
  std::shared_ptr<const gl::Target> draw_window(const Rect& window, glm::dvec2 jitter) {
    if (scene_.samples == 1) return draw_items(window, jitter);
    const Rect area = underlaid_ ? objects_in(window) : window;
    const auto samples = area.empty() ? nullptr : draw_items(area, jitter);
    auto resolved = painter_.resources().roomy_target({{window.width, window.height},
                                                       color_format(background_),
                                                       GL_NONE,
                                                       underlaid_ ? GLenum{GL_DEPTH_COMPONENT16} : GLenum{GL_NONE}});
    if (underlaid_) {
      resolved->begin();
    } else {
      resolved->bind();
    }
    if (samples) {
      // llvmpipe's own blit is no faster, and its program is compiled afresh in every process.
      Resources::bind(0, samples->color());
      painter_.draw_screen("resolve.frag", false, {.viewport = area}, window, [&](const gl::Program& program) {
        program.set("ts_size", glm::vec2(area.width, area.height));
      });
    }
    if (underlaid_) draw_underlay(painter_, items_, window);
    return resolved;
  }

  Rect objects_in(const Rect& window) const {
    Rect area;
    for (const DrawItem& item : items_) {
      if (!item.is_ground()) area = enclosing(area, intersection(item.extent, window));
    }
    return on_even_corners(area, painter_.setup());
  }

  std::shared_ptr<const gl::Target> draw_items(const Rect& window, glm::dvec2 jitter) {
    const GLenum format = color_format(background_);
    const bool stencil =
        std::ranges::any_of(items_, [](const DrawItem& item) { return item.state.stencil != StencilState(); });
    const glm::ivec2 size(window.width, window.height);
    auto target = painter_.resources().roomy_target(
        {size, format, GL_NONE, stencil ? GLenum{GL_DEPTH24_STENCIL8} : GLenum{GL_DEPTH_COMPONENT24},
         scene_.samples > 1 ? 4 : 0});
    const glm::vec4 clear = underlaid_ ? glm::vec4(0) : clear_color(background_);
    target->begin(&clear.r);
    if (output_.empty() && !underlaid_) draw_backdrop(painter_, window);
    Pass pass{.window = window, .jitter = jitter, .adjust = [this](const DrawItem& /*item*/, PipelineState& state) {
                keep_color_multiplied(state, background_);
                if (paints_black_) state.blend = {BlendFactor::zero, BlendFactor::zero};
              }};
    if (scene_.samples > 1) pass.multisampled = target.get();
    if (scene_.samples > 1 && painter_.takes_shortcuts()) {
      std::array<glm::vec2, 4> places{};
      for (int i = 0; i < 4; ++i) glGetMultisamplefv(GL_SAMPLE_POSITION, i, &places[i].x);
      pass.visible = find_visible_triangles(painter_.setup(), items_, pass, places);
    }
    for (const DrawItem& item : items_) {
      if (!output_.empty()) choose_output(item);
      if (!item.is_ground() || !underlaid_) painter_.draw(item, pass);
    }
    return target;
  }

  /// An opaque item without the output paints black, and so still hides what is behind it.
  void choose_output(const DrawItem& item) {
    const std::optional<int> location = painter_.output_location(item, output_);
    std::vector<GLenum> buffers(location.value_or(0) + 1, GL_NONE);
    if (location || (item.state.blend.replaces() && !item.is_ground())) buffers.back() = GL_COLOR_ATTACHMENT0;
    glDrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    paints_black_ = !location;
  }

  template <class Pixel>
  std::unique_ptr<Pixel[]> draw_and_read(const Rect& window, const Rect& area, glm::dvec2 jitter) {
    auto pixels = std::make_unique_for_overwrite<Pixel[]>(size_t{1} * area.width * area.height);
    const auto target = draw_window(window, jitter);
    const int top = target->format().size.y - (window.bottom() - area.y);
    target->read({area.x - window.x, top, area.width, area.height}, GL_RGBA,
                 sizeof(Pixel) == 4 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_SHORT, pixels.get());
    return pixels;
  }

  void copy_opaque(const Rect& window) {
    const Rect area = intersection(window, painter_.setup().picture());
    const auto pixels = draw_and_read<uint32_t>(window, area, {0, 0});
    for (int row = 0; row < area.height; ++row) {
      uint32_t* from = &pixels[size_t{1} * row * area.width];
      uint8_t* to = image_.at(area.x, area.bottom() - 1 - row);
      if (underlaid_) lay_over({from, from + area.width}, std::bit_cast<uint32_t>(to_bytes(background_)));
      // Four bytes go faster than three, and the next pixel overwrites the spare one.
      for (const uint32_t* last = from + area.width - 1; from < last; to += 3) std::memcpy(to, from++, 4);
      std::memcpy(to, from, 3);
    }
  }

  void average(const Rect& window) {
    const Rect area = intersection(window, painter_.setup().picture());
    const int passes = scene_.samples == 16 ? 4 : 1;
    std::vector<glm::uvec4> sums(size_t{1} * area.width * area.height, glm::uvec4(0));
    const auto add = [&](const auto& pixels, unsigned scale) {
      for (size_t i = 0; i < sums.size(); ++i)
        sums[i] += scale * glm::uvec4(pixels[i][0], pixels[i][1], pixels[i][2], pixels[i][3]);
    };
    for (int pass = 0; pass < passes; ++pass) {
      const glm::dvec2 jitter = passes > 1 ? jitters[pass] : glm::dvec2(0);
      if (image_.channels == 4) {
        add(draw_and_read<std::array<uint16_t, 4>>(window, area, jitter), 1);
      } else {
        add(draw_and_read<std::array<uint8_t, 4>>(window, area, jitter), 257);
      }
    }
    const float full = 65535.0F * passes;
    for (int row = 0; row < area.height; ++row) {
      uint8_t* to = image_.at(area.x, area.bottom() - 1 - row);
      for (int x = 0; x < area.width; ++x, to += image_.channels) {
        const glm::vec4 sum(sums[size_t{1} * row * area.width + x]);
        const float alpha = image_.channels == 4 ? sum.a : full;
        if (alpha * 510 < full) {
          to[3] = 0;
          continue;
        }
        const glm::u8vec4 bytes(glm::min(glm::vec4(glm::vec3(sum) / alpha, alpha / full), 1.0F) * 255.0F + 0.5F);
        std::memcpy(to, &bytes, 3);
        if (image_.channels == 4) to[3] = bytes.a;
      }
    }
  }

  Painter& painter_;
  const Scene& scene_;
  std::span<const DrawItem> items_;
  const std::string& output_;
  Color background_;
  Image image_;
  bool underlaid_;  ///< The backdrop and the ground are drawn apart from the objects.
  bool paints_black_ = false;
};

}  // namespace

glm::vec4 clear_color(const Color& background) {
  const glm::vec4 color = glm::vec4(to_bytes(background)) / 255.0F;
  return {glm::vec3(color) * color.a, color.a};
}

GLenum color_format(const Color& background) { return to_bytes(background).a < 255 ? GL_RGBA16 : GL_RGBA8; }

void keep_color_multiplied(PipelineState& state, const Color& background) {
  if (state.blend.replaces() && color_format(background) != GL_RGBA8) state.blend.src = BlendFactor::src_alpha;
}

Image draw_picture(Painter& painter, std::span<const DrawItem> items, const std::string& output) {
  return ColorPass(painter, items, output).draw();
}

bool is_blank(const Image& picture, const Color& color) {
  const Image row = filled({picture.width, 1}, color);
  // From the middle down and then from the top, as the middle is where things usually are.
  for (int i = 0; i < picture.height; ++i) {
    if (!std::equal(row.samples.begin(), row.samples.end(), picture.at(0, (i + picture.height / 2) % picture.height)))
      return false;
  }
  return true;
}

}  // namespace tessera
