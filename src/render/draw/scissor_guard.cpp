#include "render/draw/scissor_guard.h"

namespace tessera {
namespace {

void copy_area(const gl::Target& from, glm::ivec2 source, const gl::Target& to, glm::ivec2 place, const Rect& size) {
  for (const auto& [in, out] : {std::pair(from.color(), to.color()), std::pair(from.depth(), to.depth())}) {
    glCopyImageSubData(in, GL_TEXTURE_2D_MULTISAMPLE, 0, source.x, source.y, 0, out, GL_TEXTURE_2D_MULTISAMPLE, 0,
                       place.x, place.y, 0, size.width, size.height, 1);
  }
}

}  // namespace

void keep_pixels_beside(const gl::Target& target, const Rect& box, Resources& resources,
                        const std::function<void()>& draw) {
  const glm::ivec2 size = target.format().size;
  const std::array strips{Rect{box.x - 1, box.y - 1, 1, box.height + 1}, Rect{box.x, box.y - 1, box.width, 1}};
  std::vector<std::pair<Rect, std::shared_ptr<const gl::Target>>> saved;
  for (int i = 0; i < 2; ++i) {
    const Rect strip = intersection(strips[i], {0, 0, size.x, size.y});
    if (strip.empty()) continue;
    gl::TargetFormat format = target.format();
    format.size[i] = 1;
    saved.emplace_back(strip, resources.target(format, i));
    copy_area(target, {strip.x, strip.y}, *saved.back().second, {0, 0}, strip);
  }
  draw();
  for (const auto& [strip, store] : saved) copy_area(*store, {0, 0}, target, {strip.x, strip.y}, strip);
}

}  // namespace tessera
