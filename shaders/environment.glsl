#pragma once
// The light that comes from everywhere, with a mean of 1.

uniform mat3 ts_environment_turn;

#ifdef ENVIRONMENT_MAP

layout(binding = UNIT_ENVIRONMENT) uniform samplerCube ts_environment;
uniform vec4 ts_irradiance[9];

vec3 environment_diffuse(vec3 normal) {
  vec3 n = ts_environment_turn * normal;
  vec4 sum = ts_irradiance[0] + ts_irradiance[1] * n.x + ts_irradiance[2] * n.y + ts_irradiance[3] * n.z +
             ts_irradiance[4] * (n.x * n.y) + ts_irradiance[5] * (n.y * n.z) + ts_irradiance[6] * (n.z * n.x) +
             ts_irradiance[7] * (3 * n.z * n.z - 1) + ts_irradiance[8] * (n.x * n.x - n.y * n.y);
  return max(sum.rgb, 0);
}

vec3 environment_specular(vec3 direction, float roughness) {
  return textureLod(ts_environment, ts_environment_turn * direction, roughness * (ENVIRONMENT_MAP - 1)).rgb;
}

#else

// The studio is a formula, as arithmetic costs llvmpipe far less than a texture and needs no filtering at start-up.

vec3 environment_diffuse(vec3 normal) { return vec3(1 + 0.17 * normal.y); }

// A round lamp. `size` and `blur` are solid angles over 2 pi, so that blurring keeps its energy.
float soft_box(vec3 direction, vec3 centre, float size, float blur) {
  float spread = 1 / (size + blur);
  float edge = 0.15 + 0.85 * blur * spread;
  return size * spread * (1 - smoothstep(1 - edge, 1 + edge, (1 - dot(direction, centre)) * spread));
}

vec3 environment_specular(vec3 direction, float roughness) {
  vec3 d = ts_environment_turn * direction;
  float alpha = roughness * roughness;
  float blur = min(2 * alpha * alpha + 0.25 * alpha, 0.9);
  float horizon = 0.04 + 1.4 * alpha;
  // A bright floor, and walls that lighten towards the ceiling.
  float room = mix(0.95 + 0.5 * d.y, 0.3 + 0.6 * d.y, smoothstep(-horizon, horizon, d.y));
  // Squashing the direction stretches the two side lamps into tall strips.
  vec3 squashed = normalize(d * vec3(1, 0.25, 1));
  return vec3(room + 3.0 * soft_box(d, vec3(-0.3, 0.8, 0.52), 0.14, blur) +
              3.0 * soft_box(squashed, vec3(0.99, 0.06, -0.128), 0.02, 0.6 * blur) +
              3.0 * soft_box(squashed, vec3(-0.9, 0.06, -0.432), 0.02, 0.6 * blur));
}

#endif
