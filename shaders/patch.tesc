// Passes a patch on, and sets its levels: as given, or edge by edge from the main camera's view.

layout(vertices = PATCH_SIZE) out;

#ifdef PATCH_ATTRIBUTES
in vec3 c_normal[];
in vec4 c_uv[];
in vec4 c_color[];
out vec3 e_normal[];
out vec4 e_uv[];
out vec4 e_color[];
#endif

uniform vec4 ts_outer;
uniform vec2 ts_inner;

#ifdef LOD
#include "control_point.glsl"

uniform mat4 ts_lod_view;  // From the object's space to the main camera's, in every pass.
// An edge's level is x times its length, plus y; over its distance in a perspective view. z and w are its limits.
uniform vec4 ts_lod;

vec3 seen(int i) {
  precise vec3 p = (ts_lod_view * vec4(control(i), 1)).xyz;
  return p;
}

// The edge's control points are a, b, c and d. The sums are symmetric, so that the neighbour, which walks the edge
// the other way, gets the very same level.
float edge_level(int a, int b, int c, int d) {
  precise float span = (distance(seen(a), seen(b)) + distance(seen(d), seen(c))) + distance(seen(b), seen(c));
  precise float level = ts_lod.x * span + ts_lod.y;
#ifdef LOD_PERSPECTIVE
  precise vec3 middle = 0.25 * ((seen(a) + seen(d)) + (seen(b) + seen(c)));
  level /= max(length(middle), 1e-30);
#endif
  return clamp(level, ts_lod.z, ts_lod.w);
}

float edge_level(int a, int b) { return edge_level(a, a, b, b); }
#endif

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
#ifdef PATCH_ATTRIBUTES
  e_normal[gl_InvocationID] = c_normal[gl_InvocationID];
  e_uv[gl_InvocationID] = c_uv[gl_InvocationID];
  e_color[gl_InvocationID] = c_color[gl_InvocationID];
#endif
  vec4 outer = ts_outer;
  vec2 inner = ts_inner;
#ifdef LOD
#if PATCH_SIZE == 3
  outer = vec4(edge_level(1, 2), edge_level(2, 0), edge_level(0, 1), 1);
  inner = vec2(max(outer.x, max(outer.y, outer.z)));
#else
#if PATCH_SIZE == 16
  outer = vec4(edge_level(0, 4, 8, 12), edge_level(0, 1, 2, 3), edge_level(3, 7, 11, 15), edge_level(12, 13, 14, 15));
#else
  outer = vec4(edge_level(0, 3), edge_level(0, 1), edge_level(1, 2), edge_level(3, 2));
#endif
  inner = max(outer.yx, outer.wz);
#endif
#ifdef DOMAIN_isolines
  outer.xy = inner.yx;
#endif
#endif
  gl_TessLevelOuter = float[](outer.x, outer.y, outer.z, outer.w);
  gl_TessLevelInner = float[](inner.x, inner.y);
}
