#version 400

#include "palette.glsl"

uniform vec3 sun;
uniform mat4 to_shadow;
uniform sampler2DShadow shadow;

in vec3 place;
in vec3 facing;
out vec4 pixel;

void main() {
  vec3 normal = normalize(facing);
  float sunlit = texture(shadow, (to_shadow * vec4(place + 0.02 * normal, 1)).xyz) * max(dot(normal, -sun), 0);
  pixel = vec4(palette(0.45 + 1.5 * place.y) * (0.6 + 0.45 * sunlit), 1);
}
