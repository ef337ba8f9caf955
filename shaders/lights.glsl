#pragma once
// The lamps. Those with shadows come first, then the other directional ones, then the rest. EACH_SHADOW(DO) expands to
// DO(index, is_local, taps, faces) for each lamp with a shadow.

#include "quick.glsl"
#include "shadow.glsl"

#if LIGHT_COUNT > 0

uniform vec4 ts_light_places[LIGHT_COUNT];  // A position with w = 1, or the way to the light with w = 0.
uniform vec4 ts_light_colors[LIGHT_COUNT];  // w: 1 / range^2.
uniform vec4 ts_light_cones[LIGHT_COUNT];   // Its dot product with (the way to the light, 1) is the cone's fade.

// The light that arrives at a point, and the way to its lamp.
vec3 incoming_light(int index, bool is_local, vec3 position, out vec3 to_light) {
  to_light = LIGHT_PLACE(index);
  if (!is_local) return LIGHT_COLOR(index);
  to_light -= position;
  float squared = max(dot(to_light, to_light), 1e-30);
  to_light *= inversesqrt(squared);
  float cone = clamp(dot(ts_light_cones[index], vec4(to_light, 1)), 0, 1);
  float past_range = squared * ts_light_colors[index].w;
  return LIGHT_COLOR(index) * (cone * cone * clamp(1 - past_range * past_range, 0, 1) / squared);
}

#endif

#define SHADOWED(lamp, index, is_local, taps, faces, position, normal)                                              \
  lamp * sample_shadow(ts_shadow_maps[index], index, taps, faces, vec4(LIGHT_PLACE(index), is_local ? 1 : 0), lamp, \
                       position, normal)
