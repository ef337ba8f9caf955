#include "scene/lighting.h"

#include "core/limits.h"
#include "scene/fields.h"

namespace tessera {

void describe(Fields& f, Shadow& shadow) {
  f.title("shadow",
          "A light's depth map. It is fitted to the scene, and its bias is automatic unless `bias` or "
          "`polygon_offset` is given.");
  f("size", shadow.size,
    "Texels along a side. Default: about one to a pixel, from 256 (a spot or point light: 1024) to 4096. "
    "Each of a point light's six faces has half as many.",
    {16, limits::shadow_map_side});
  f("softness", shadow.softness, "How many texels the edge is blurred over; 0 is a hard edge.", {0, 32});
  f("bias", shadow.bias, "A constant taken from the depth, 0 to 1, that is compared with the map.", {-1, 1});
  f("polygon_offset", shadow.polygon_offset, "The GL's factor and units, applied as the map is drawn.");
}

void describe(Fields& f, Light& light) {
  f.title("light", "A lamp.");
  f("type", light.type, "The kind of light.", required);
  if (!f.sound()) f.give_up();
  f("name", light.name, "For paths such as `sun.intensity`.");
  f("color", light.color, "The light's colour.");
  f("intensity", light.intensity,
    "At 1, a white matte surface that faces the light (one unit away from a spot or "
    "point light) has linear value 1.",
    not_negative);
  f("shadow", light.shadow, "Whether the light casts shadows.");
  if (light.type != LightType::point) {
    f("direction", light.direction, "The way the light travels.");
    f.refuse_if(light.direction == glm::dvec3(0), "direction", "has no length; give one such as [0, -1, 0]");
  }
  if (light.type != LightType::directional) {
    f("position", light.position, "Where the light is.");
    f("range", light.range, "The distance at which it has faded to nothing.", positive);
  }
  if (light.type == LightType::spot) {
    std::optional<glm::dvec3> target;
    f("target", target, "A point to aim at, in place of `direction`.");
    f("angle", light.angle, "Degrees from the axis to the edge of the cone.", {.min = 0, .max = 85, .above_min = true});
    f("inner_angle", light.inner_angle, "Where the fade to the edge starts. Default: 0.8 of `angle`.", {0, 85});
    f.refuse_if(target && f.has("direction"), "target", "and direction both aim the light; keep one of them");
    f.refuse_if(target == light.position, "target", "is the light's own position; move one of them");
    f.refuse_if(light.inner_angle > light.angle, "inner_angle", "must not be greater than angle");
    if (target) light.direction = *target - light.position;
  }
}

void describe(Fields& f, Environment& environment) {
  f.title("environment", "The light that comes from everywhere, scaled by `ambient`. A path alone stands for `file`.",
          "file");
  f("file", environment.file, "An equirectangular Radiance `.hdr` image, with -Z in its middle. Default: a studio.");
  f("backdrop", environment.backdrop, "Shows the environment behind the scene.");
  f("rotation", environment.rotation, "Turns it about +Y, in degrees.");
  f("normalize", environment.normalize, "Scales the image to a mean luminance of 1; `false` keeps its own values.");
}

void describe(Fields& f, Ssao& ssao) {
  f.title("ssao", "Screen-space ambient occlusion: creases and corners get less ambient light.");
  f("radius", ssao.radius, "How far to look for occluders, in scene units. Default: from the scene's size.", positive);
  f("strength", ssao.strength, "How dark it gets.", {0, 8});
}

void describe(Fields& f, Ground& ground) {
  f.title("ground", "A floor under the scene that takes shadows and fades into the background.");
  f("color", ground.color, "The floor's colour. Default: light grey.");
  f("shadow_only", ground.shadow_only,
    "Draws only the shadows on it, over any background, a transparent one too. "
    "Default: true in the default studio (no `background`, `lights` or `color`), whose floor and backdrop are one.");
  f("height", ground.height,
    "Its y coordinate. What is below is hidden, unless `color` is translucent. Default: the scene's lowest point.");
  f("contact_shadow", ground.contact_shadow,
    "How much ambient light is lost close under objects. Default: 0.85 with the default lamps, else 0.", zero_to_one);
  f.refuse_if(ground.color && ground.shadow_only == true, "color", "does not show with shadow_only; remove one");
}

}  // namespace tessera
