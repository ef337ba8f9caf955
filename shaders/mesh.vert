// The vertex stage of every kind. Before tessellation it passes vertices on in the object's own space.

#include "color.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_tangent;
layout(location = 3) in vec2 a_uv;
layout(location = 4) in vec2 a_uv1;
layout(location = 5) in vec4 a_color;

#ifdef TESSELLATED
out vec3 c_normal;
out vec4 c_uv;
out vec4 c_color;
#else
#include "vertex.glsl"
#endif

#if WAVES > 0
uniform vec4 ts_waves[WAVES];  // Radians for each unit of x and of z, the phase, and the amplitude.
#endif

void main() {
  vec3 position = a_position;
  vec3 normal = a_normal;
#ifdef LINEAR_COLORS
  vec4 color = vec4(to_linear(a_color.rgb), a_color.a);
#else
  vec4 color = a_color;
#endif
#if WAVES > 0
  normal = vec3(0, 1, 0);
  for (int i = 0; i < WAVES; ++i) {
    float angle = dot(ts_waves[i].xyz, vec3(position.xz, 1));
    position.y += ts_waves[i].w * sin(angle);
    normal.xz -= ts_waves[i].w * cos(angle) * ts_waves[i].xy;
  }
#endif
#ifdef TESSELLATED
  gl_Position = vec4(position, 1);
  c_normal = normal;
  c_uv = vec4(a_uv, a_uv1);
  c_color = color;
#else
  emit(Vertex(position, normal, a_tangent, vec4(a_uv, a_uv1), color));
#endif
}
