#pragma once
// What a fragment knows of its surface. After a user's stage, only some of the inputs exist.

uniform vec4 ts_view_depth;  // Its dot product with (position, 1) is the distance along the view axis.

#ifdef HAS_POSITION
in vec3 v_position;
vec3 fragment_position() { return v_position; }
#else
uniform mat4 ts_window_to_world;
vec3 fragment_position() {
  vec4 position = ts_window_to_world * vec4(gl_FragCoord.xyz, 1);
  return position.xyz / position.w;
}
#endif

// Faces the eye, whatever the winding. It is not normalised.
vec3 face_normal(vec3 position) {
  vec3 right = dFdx(position);
  vec3 up = dFdy(position);
  float scale = 1 / (abs(right.x) + abs(right.y) + abs(right.z) + 1e-37);
  return cross(right * scale, up * scale);
}

#ifdef SSAO
layout(binding = UNIT_OCCLUSION) uniform sampler2D ts_occlusion;  // The share of ambient light, and the view depth.
uniform vec2 ts_window_origin;

// At an object's outline the pixel's centre may lie on another surface, whose value would show as a halo. So this
// takes the neighbour whose depth is most like the fragment's.
float screen_occlusion(vec3 position) {
  float depth = dot(ts_view_depth, vec4(position, 1));
  ivec2 pixel = ivec2(gl_FragCoord.xy + ts_window_origin);
  vec2 best = texelFetch(ts_occlusion, pixel, 0).xy;
  if (abs(best.y - depth) > 0.002 * abs(depth)) {
    for (int i = 0; i < 4; ++i) {
      ivec2 beside = clamp(pixel + ivec2(i & 1, ~i & 1) * ((i & 2) - 1), ivec2(0), textureSize(ts_occlusion, 0) - 1);
      vec2 other = texelFetch(ts_occlusion, beside, 0).xy;
      if (abs(other.y - depth) < abs(best.y - depth)) best = other;
    }
  }
  return best.x;
}
#else
float screen_occlusion(vec3 position) { return 1.0; }
#endif
