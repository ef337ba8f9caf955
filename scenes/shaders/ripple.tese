#version 400

layout(quads) in;

uniform mat4 mvp;
uniform mat4 model;
uniform float rings;
uniform float time;

out vec3 place;
out vec3 facing;

float height(vec2 p) { return 0.5 * exp(-2.4 * length(p)) * cos(6.2831853 * (rings * length(p) - time)); }

void main() {
  vec2 uv = gl_TessCoord.xy;
  vec4 point = mix(mix(gl_in[0].gl_Position, gl_in[1].gl_Position, uv.x),
                   mix(gl_in[3].gl_Position, gl_in[2].gl_Position, uv.x), uv.y);
  point.y += height(point.xz);
  vec2 near = vec2(0.01, 0);
  facing = mat3(model) * vec3(height(point.xz - near) - height(point.xz + near), 0.02,
                              height(point.xz - near.yx) - height(point.xz + near.yx));
  place = (model * point).xyz;
  gl_Position = mvp * point;
}
