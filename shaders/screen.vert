// One triangle over the whole viewport. It is written for every GLSL version, as it must match the user's fragment
// shader in an ES one.

#if __VERSION__ < 130
attribute vec3 a_position;
varying vec2 v_uv;
varying vec2 v_texcoord;
#else
layout(location = 0) in vec3 a_position;
out vec2 v_uv;
out vec2 v_texcoord;
#endif

void main() {
  v_uv = 0.5 * a_position.xy + 0.5;
  v_texcoord = v_uv;
  gl_Position = vec4(a_position.xy, 0.0, 1.0);
}
