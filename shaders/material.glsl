#pragma once
// A material's colour and normal at a fragment. Each *_MAP macro is the coordinates to read that texture at.

#include "color.glsl"

uniform vec4 ts_base_color;
uniform vec4 ts_finish;    // Metalness, roughness, the normal map's scale and the occlusion map's strength.
uniform vec4 ts_emissive;  // w: the alpha cutoff.
uniform mat4 ts_uv_transforms[5];

#ifdef HAS_UV
in vec2 v_uv;
#endif
#ifdef HAS_UV1
in vec2 v_uv1;
#endif
#ifdef HAS_COLOR
in vec4 v_color;
#endif
#ifdef HAS_TANGENT
in vec4 v_tangent;
uniform float ts_handedness;
#endif

layout(binding = 0) uniform sampler2D ts_base_map;
layout(binding = 1) uniform sampler2D ts_finish_map;
layout(binding = 2) uniform sampler2D ts_normal_map;
layout(binding = 3) uniform sampler2D ts_occlusion_map;
layout(binding = 4) uniform sampler2D ts_emissive_map;

#define MOVED(map, uv) (mat3(ts_uv_transforms[map]) * vec3(uv, 1)).xy

vec4 base_texel() {
#ifdef BASE_MAP
  return texture(ts_base_map, BASE_MAP);
#else
  return vec4(1);
#endif
}

// In linear light, or with SRGB_COLORS as sRGB values.
vec4 base_color(vec4 texel) {
  vec4 color = ts_base_color * texel;
#if defined(HAS_COLOR) && (defined(SRGB_COLORS) || defined(LINEAR_COLORS))
  color *= v_color;
#elif defined(HAS_COLOR)
  color *= vec4(to_linear(v_color.rgb), v_color.a);
#endif
  return color;
}

#ifdef NORMAL_MAP
vec3 bumped_normal(vec3 normal, vec3 position) {
  vec2 uv = NORMAL_MAP;
  vec3 bump = (texture(ts_normal_map, uv).xyz * 2 - 1) * vec3(ts_finish.zz, 1);
#ifdef HAS_TANGENT
  vec3 right = v_tangent.xyz;
  vec3 up = cross(normal, right) * (v_tangent.w * ts_handedness);
#else
  // The directions in which u grows and v falls, as v runs down the image.
  vec3 dx = dFdx(position), dy = dFdy(position);
  vec2 uv_dx = dFdx(uv), uv_dy = dFdy(uv);
  float scale = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x) / (abs(dx.x) + abs(dx.y) + abs(dx.z) + 1e-37);
  vec3 right = (dx * uv_dy.y - dy * uv_dx.y) * scale;
  vec3 up = (dx * uv_dy.x - dy * uv_dx.x) * scale;
#endif
  right -= normal * dot(normal, right);
  right *= inversesqrt(dot(right, right) + 1e-30);
  vec3 square = cross(normal, right);
  return normalize(bump.x * right + bump.y * sign(dot(square, up)) * square + bump.z * normal + 1e-15);
}
#endif
