#include "render/renderer.h"

#include <gtest/gtest.h>

#include "core/error.h"
#include "scene/json.h"

namespace tessera {
namespace {

struct Work {
  size_t objects_made = 0;
  size_t shadow_maps_drawn = 0;
};

/// What drawing every picture of a sweep took.
Work sweep(const std::string& path, const std::string& values) {
  const SceneDocument document{"scene",
                               "scene",
                               {},
                               parse_json(R"({"size": [32, 32], "ground": true, "objects": [
      {"type": "patch", "name": "dome", "displace": {"function": "hann"}}, {"type": "box"}]})",
                                          "scene")};
  const Sequence sequence(document, {}, {{path, parse_values(values, path)}});
  Assets assets({});
  Renderer renderer({DeviceChoice::Kind::software});
  for (size_t i = 0; i < sequence.size(); ++i) renderer.render(set_up(sequence.frame(i), assets), {});
  return {renderer.resources().made(), renderer.shadows().drawn()};
}

}  // namespace

TEST(Renderer, ASweepOfLevelsCompilesAndUploadsOnce) {
  const Work many = sweep("dome.level", "1..8");
  EXPECT_EQ(many.objects_made, sweep("dome.level", "1").objects_made);
  EXPECT_EQ(many.shadow_maps_drawn, 8);
}

TEST(Renderer, ATurntableKeepsItsShadowMap) { EXPECT_EQ(sweep("camera.orbit", "0..300:60").shadow_maps_drawn, 1); }

TEST(Renderer, AHandleDeletesItsObjectOnceWhereverItMoves) {
  const Context context({DeviceChoice::Kind::software});
  gl::Handle first = gl::make_buffer(nullptr, 4);
  const GLuint name = first;
  {
    const gl::Handle second = std::move(first);
    first = gl::Handle();
    EXPECT_TRUE(glIsBuffer(name));
  }
  EXPECT_FALSE(glIsBuffer(name));
}

TEST(Renderer, AGlErrorIsAnEnvironmentFailure) {
  const Context context({DeviceChoice::Kind::software});
  glEnable(GL_NONE);
  try {
    check_gl("testing");
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), Status::environment);
  }
}

}  // namespace tessera
