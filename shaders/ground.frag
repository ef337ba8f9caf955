// A matte floor that fades out with distance, or only the shadows that fall on it. Colour is multiplied by alpha.

#include "color.glsl"
#include "environment.glsl"
#include "fragment.glsl"
#include "lights.glsl"

uniform vec4 ts_base_color;
uniform vec4 ts_fade;  // The floor's middle in x and z, and the radii between which it fades.

layout(location = 0) out vec4 o_color;

#ifdef CONTACT
layout(binding = UNIT_CONTACT) uniform sampler2D ts_contact_map;
uniform vec4 ts_contact_place;  // The scale and offset from x and z to the map.
uniform float ts_contact;
#endif

const vec3 up = vec3(0, 1, 0);

#if LIGHT_COUNT > 0
vec3 lamp_on_floor(int index, bool is_local, vec3 position) {
  vec3 to_light;
  vec3 incoming = incoming_light(index, is_local, position, to_light);
  return incoming * max(to_light.y, 0);
}
#endif

void main() {
  vec3 position = fragment_position();
  vec3 sky = AMBIENT * environment_diffuse(up);
  vec3 fill = vec3(0);
#if LIGHT_COUNT > SHADOW_COUNT
  for (int i = SHADOW_COUNT; i < LIGHT_COUNT; ++i) fill += lamp_on_floor(i, i >= FIRST_LOCAL_LIGHT, position);
#endif
  vec3 open = sky + fill;
  float occlusion = screen_occlusion(position);
#ifdef CONTACT
  occlusion *= 1 - ts_contact * textureLod(ts_contact_map, position.xz * ts_contact_place.xy + ts_contact_place.zw, 0).r;
#endif
  vec3 arriving = sky * occlusion + fill;
#define ADD_LAMP(index, is_local, taps, faces)                              \
  {                                                                         \
    vec3 lamp = lamp_on_floor(index, is_local, position);                   \
    open += lamp;                                                           \
    arriving += SHADOWED(lamp, index, is_local, taps, faces, position, up); \
  }
  EACH_SHADOW(ADD_LAMP)

  float presence = 1 - smoothstep(ts_fade.z, ts_fade.w, distance(position.xz, ts_fade.xy));
#ifdef SHADOW_ONLY
  // Blending works on sRGB values, which go roughly as the square root of the light.
  float kept = (dot(arriving, vec3(1)) + 1e-6) / (dot(open, vec3(1)) + 1e-6);
  o_color = vec4(0, 0, 0, presence * (1 - sqrt(kept)));
#else
  o_color = vec4(min(to_display(ts_base_color.rgb * arriving), 1), 1) * (presence * ts_base_color.a);
#endif
}
