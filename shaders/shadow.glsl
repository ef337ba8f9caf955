#pragma once
// Percentage-closer filtering (Reeves, Salesin and Cook, 1987) of the lights' depth maps.

#include "quick.glsl"

#if SHADOW_COUNT > 0

layout(binding = UNIT_SHADOWS) uniform sampler2DShadow ts_shadow_maps[SHADOW_COUNT];
uniform mat4 ts_shadow_matrices[SHADOW_COUNT];
uniform mat4 ts_shadow_plane_matrices[SHADOW_COUNT];
// x: a texel in map coordinates. y: the filter's radius in texels. z: the automatic bias, in scene units, for each
// unit of distance from a spot or point light. w: the constant bias.
uniform vec4 ts_shadow_filters[SHADOW_COUNT];

// Turns a point light's offset and normal into the axes of the face that sees the point. Returns that face's cell in
// the map, which has three by two of them.
vec2 turn_to_face(inout vec3 offset, inout vec3 normal) {
  vec3 size = abs(offset);
  float column = 2;
  if (size.x >= max(size.y, size.z)) {
    offset = offset.yzx, normal = normal.yzx, column = 0;
  } else if (size.y >= size.z) {
    offset = offset.zxy, normal = normal.zxy, column = 1;
  }
  float row = step(0, offset.z);
  offset.z *= 1 - 2 * row;
  normal.z *= 1 - 2 * row;
  return vec2(column, row);
}

// The share of light `index` that reaches a point. `light` is the light's position with w = 1, or the way to it with
// w = 0. `taps` and `faces` are constants, so that the compiler keeps only the branches that this light needs. `lamp`
// is what the light would add: where that is nothing, the answer may be any.
float sample_shadow(sampler2DShadow map, int index, int taps, int faces, vec4 light, vec3 lamp, vec3 position,
                    vec3 normal) {
  vec4 settings = ts_shadow_filters[index];
  bool is_local = light.w == 1;
  vec3 to_light = is_local ? light.xyz - position : light.xyz;
  float distance_to_light = is_local ? length(to_light) : 1;
  to_light /= distance_to_light;
  float cosine = dot(normal, to_light);
  // Stepping off the surface by about a texel clears the map's own steps, at any scale of scene.
  position += (normal * sqrt(1.001 - cosine * cosine) + 0.5 * to_light) * (settings.z * distance_to_light);

  vec2 cell = vec2(0);
  vec2 cell_size = faces == 6 ? vec2(1.0 / 3, 0.5) : vec2(1);
  if (faces == 6) {
    position -= light.xyz;
    cell = turn_to_face(position, normal);
  }
  vec4 projected = SHADOW_MATRIX(index, is_local) * vec4(position, 1);
  vec3 centre = is_local ? projected.xyz / projected.w : projected.xyz;
  bool idle = lamp == vec3(0) || (is_local && projected.w <= 0) || abs(centre.x - 0.5) > 0.5 || abs(centre.y - 0.5) > 0.5;
  // llvmpipe skips no branch, but it does leave a loop early, and one texel read by all stays in the cache.
  centre = idle ? vec3(0) : vec3((centre.xy + cell) * cell_size, centre.z - settings.w);
  int count = idle ? 1 : taps;

  vec2 reach = settings.x * settings.y * cell_size;
  if (taps == 1) return idle ? 1 : textureLod(map, centre, 0);
  float sum = 0;
  int i = 0;
  if (taps == 4) {
    vec2 corner = vec2(0.5);
    do {
      sum += textureLod(map, vec3(centre.xy + corner * reach, centre.z), 0);
      corner = vec2(-corner.y, corner.x);
    } while (++i < count);
    return idle ? 1 : sum / taps;
  }

  // A wide filter follows the receiver's plane, which a bias large enough to cover it would lift shadows off.
  vec4 plane = ts_shadow_plane_matrices[index] * vec4(normal, -dot(normal, position));
  vec2 slope = settings.z > 0 && abs(cosine) > 0.02 ? -plane.xy / plane.z * settings.x * settings.y : vec2(0);
  const mat2 golden_turn = mat2(-0.737369, 0.675490, -0.675490, -0.737369);
  vec2 spoke = vec2(1, 0);
  do {
    vec2 offset = spoke * sqrt((i + 0.5) * (1.0 / taps));
    sum += textureLod(map, vec3(centre.xy + offset * reach, centre.z + dot(slope, offset)), 0);
    spoke = golden_turn * spoke;
  } while (++i < count);
  return idle ? 1 : sum / taps;
}

#endif
