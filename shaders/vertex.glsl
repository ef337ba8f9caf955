#pragma once
// How every kind of object ends its last geometry stage: it fills a Vertex in its own space, and emits it.

#include "color.glsl"

uniform mat4 ts_model_view_projection;
uniform mat4 ts_model;
uniform mat3 ts_normal_matrix;
uniform vec4 ts_base_color;

struct Vertex {
  vec3 position;
  vec3 normal;
  vec4 tangent;
  vec4 uvs;  // Two sets.
  vec4 color;
};

out vec3 v_position;
out vec3 v_normal;
out vec4 v_tangent;
out vec2 v_uv;
out vec2 v_uv1;
out vec4 v_color;
invariant gl_Position;

#if CLIP_PLANES > 0
uniform vec4 ts_clip_planes[CLIP_PLANES];
out float gl_ClipDistance[CLIP_PLANES];
#endif

#ifdef GOURAUD
#include "lighting.glsl"
uniform vec4 ts_finish;
out vec3 v_ambient;
out vec3 v_lamps[SHADOW_COUNT + 1];

void light_vertex() {
#ifdef LINEAR_COLORS
  vec3 color = v_color.rgb;
#else
  vec3 color = to_linear(v_color.rgb);
#endif
  Surface s = make_surface(v_position, v_normal, ts_base_color.rgb * color, ts_finish.x, ts_finish.y);
  // Only a surface that clearly faces away is seen from behind; at its outline it is nearly edge-on.
  if (dot(s.normal, s.to_eye) < -0.3) s.normal = -s.normal;
  v_ambient = ambient_light(s);
  v_lamps[SHADOW_COUNT] = unshadowed_light(s);
#define LIGHT_VERTEX(index, is_local, taps, faces) v_lamps[index] = lamp_light(s, index, is_local);
  EACH_SHADOW(LIGHT_VERTEX)
}
#endif

// Safe for vectors too short or too long to square.
vec3 direction_of(vec3 v) { return normalize(v / max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-37)) + 1e-15); }

void emit(Vertex v) {
  gl_Position = ts_model_view_projection * vec4(v.position, 1);
  v_position = (ts_model * vec4(v.position, 1)).xyz;
  v_normal = direction_of(ts_normal_matrix * v.normal);
  v_tangent = vec4(direction_of(mat3(ts_model) * v.tangent.xyz), v.tangent.w);
  v_uv = v.uvs.xy;
  v_uv1 = v.uvs.zw;
  v_color = v.color;
#if CLIP_PLANES > 0
  for (int i = 0; i < CLIP_PLANES; ++i) gl_ClipDistance[i] = dot(ts_clip_planes[i], vec4(v_position, 1));
#endif
#ifdef GOURAUD
  light_vertex();
#endif
}
