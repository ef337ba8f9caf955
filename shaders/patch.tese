// Places each tessellated vertex on its surface, and displaces it.

layout(TESSELLATION) in;

#include "vertex.glsl"

#ifdef PATCH_ATTRIBUTES
in vec3 e_normal[];
in vec4 e_uv[];
in vec4 e_color[];
#endif

#include "surfaces.glsl"

#ifdef DISPLACED
uniform float ts_height;
uniform vec4 ts_steps;  // For slopes: how far to step along u and v in this patch, and in the whole grid's (u, v).
layout(binding = UNIT_DISPLACEMENT) uniform sampler2D ts_height_map;

float height_at(vec2 uv) {
#ifdef HANN
  float c = cos(1.57079633 * length(uv - 0.5));
  return ts_height * c * c;
#else
  return ts_height * textureLod(ts_height_map, vec2(uv.x, 1 - uv.y), 0).r;
#endif
}

vec3 displaced_point(vec2 uv, vec2 grid_uv) {
  precise vec3 point = surface_point(uv) + height_at(grid_uv) * surface_normal(uv);
  return point;
}

// A step to either side, or to one side only at the grid's edge.
vec3 displaced_slope(vec2 uv, vec2 grid_uv, vec2 axis) {
  vec4 stride = ts_steps * axis.xyxy;
  float ahead = clamp(dot(1 - grid_uv, axis) / dot(stride.zw, axis), 0, 1);
  float behind = clamp(dot(grid_uv, axis) / dot(stride.zw, axis), 0, 1);
  return displaced_point(uv + ahead * stride.xy, grid_uv + ahead * stride.zw) -
         displaced_point(uv - behind * stride.xy, grid_uv - behind * stride.zw);
}
#endif

void main() {
  vec2 uv = gl_TessCoord.xy;
  Vertex v = Vertex(surface_point(uv), surface_normal(uv), vec4(0), uv.xyxy, vec4(1));
#ifdef PATCH_ATTRIBUTES
#ifdef PATCH_UVS
  precise vec4 uvs = BLEND(e_uv, uv);
  v.uvs = uvs;
#endif
  v.color = BLEND(e_color, uv);
#endif
#ifdef DISPLACED
#ifdef GRID
  vec2 grid_uv = v.uvs.zw;
#else
  vec2 grid_uv = uv;
#endif
  v.position = displaced_point(uv, grid_uv);
  vec3 across = cross(direction_of(displaced_slope(uv, grid_uv, vec2(1, 0))),
                      direction_of(displaced_slope(uv, grid_uv, vec2(0, 1))));
  if (dot(across, across) > 1e-6) v.normal = across;
#endif
  emit(v);
}
