// The environment, behind everything.

#include "color.glsl"
#include "environment.glsl"

in vec2 v_uv;
layout(location = 0) out vec4 o_color;

uniform mat3 ts_rays;  // From (x, y, 1) in clip space to a direction in the world.
uniform float ts_ambient;
layout(binding = 0) uniform sampler2D ts_panorama;

void main() {
  vec3 ray = normalize(ts_rays * vec3(2 * v_uv - 1, 1));
#ifdef ENVIRONMENT_MAP
  vec3 d = ts_environment_turn * ray;
  vec2 place = vec2(0.5 + atan(d.x, -d.z) / 6.2831853, atan(length(d.xz), d.y) / 3.1415927);
  vec3 light = textureLod(ts_panorama, place, 0).rgb;
#else
  vec3 light = environment_specular(ray, 0.4);
#endif
  o_color = vec4(to_display(ts_ambient * light), 1);
}
