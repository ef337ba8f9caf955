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
  float room = mix(0.42 + 0.1 * d.y, 0.85 - 0.15 * d.y, smoothstep(-horizon, horizon, d.y));
  return vec3(room + 4.5 * soft_box(d, vec3(-0.44, 0.53, 0.725), 0.075, blur) +
              3.5 * soft_box(d, vec3(0.94, 0.24, 0.243), 0.07, blur) +
              3.5 * soft_box(d, vec3(-0.25, 0.42, -0.872), 0.07, blur));
}

#endif
