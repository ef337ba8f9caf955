#pragma once
// The light that comes from everywhere, with a mean of 1.

#ifdef TURNED_ENVIRONMENT
uniform mat3 ts_environment_turn;
#else
const mat3 ts_environment_turn = mat3(1);
#endif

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

vec3 environment_diffuse(vec3 normal) { return vec3(1 + 0.1 * normal.y); }

// A round lamp, `cosine` away. `size` and `blur` are solid angles over 2 pi, so that blurring keeps its energy.
float soft_box(float cosine, float size, float blur) {
  float spread = 1 / (size + blur);
  float inside = clamp(0.5 + (cosine - 1 + size + blur) / (0.3 * size + 2 * blur), 0, 1);
  return size * spread * inside * inside * (3 - 2 * inside);
}

vec3 environment_specular(vec3 direction, float roughness) {
  vec3 d = ts_environment_turn * direction;
  float alpha = roughness * roughness;
  float blur = alpha * (0.25 + 0.65 * alpha);
  // A bright floor, and walls that lighten towards the ceiling.
  float room = 0.55 * d.y + 0.95 - 0.65 * clamp(0.5 + d.y / (0.06 + 2 * alpha), 0, 1);
  // Squashing the direction makes two tall strips, one on either side.
  float beside = abs(0.97 * d.x + 0.243 * d.z) * inversesqrt(1 - 0.94 * d.y * d.y);
  return vec3(room + 3 * (soft_box(dot(d, vec3(-0.3, 0.8, 0.52)), 0.14, blur) + soft_box(beside, 0.02, 0.6 * blur)));
}

#endif
