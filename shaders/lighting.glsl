#pragma once
// glTF's metallic-roughness shading. Light is scaled so that a white matte surface facing a lamp of 1 has value 1.

#include "environment.glsl"
#include "lights.glsl"

struct Surface {
  vec3 position;
  vec3 normal;
  vec3 to_eye;
  vec3 diffuse;
  vec3 reflectance;  // When seen head-on.
  float roughness;
};

vec3 way_to_eye(vec3 position) { return normalize(EYE - position * ts_eye.w); }

Surface make_surface(vec3 position, vec3 normal, vec3 color, float metallic, float roughness) {
  return Surface(position, normal, way_to_eye(position), color * (0.96 * (1 - metallic)),
                 mix(vec3(0.04), color, metallic), max(roughness, 0.05));
}

#if LIGHT_COUNT > 0
// GGX, with Schlick's Fresnel term and Hammon's approximation of Smith's correlated masking.
vec3 lamp_light(Surface s, int index, bool is_local) {
  vec3 to_light;
  vec3 incoming = incoming_light(index, is_local, s.position, to_light);
#ifdef NO_SURFACE
  // Lines and points have no side to turn away.
  return incoming * s.diffuse * 0.6;
#else
  float nl = max(dot(s.normal, to_light), 0);
  float nv = max(dot(s.normal, s.to_eye), 1e-3);
  vec3 halfway = to_light + s.to_eye;
  float shrink = inversesqrt(dot(halfway, halfway) + 1e-12);
  float nh = dot(s.normal, halfway) * shrink;
  float alpha = s.roughness * s.roughness;
  float lobe = nh * nh * (alpha * alpha - 1) + 1;
  float specular = 0.5 * alpha * alpha / (lobe * lobe * mix(2 * nl * nv, nl + nv, alpha) + 1e-15);
  float grazing = 1 - dot(s.to_eye, halfway) * shrink;
  float fresnel = grazing * grazing * grazing * grazing * grazing;
  return incoming * nl * (s.diffuse * (1 - fresnel) + mix(s.reflectance, vec3(1), fresnel) * specular);
#endif
}
#endif

vec3 unshadowed_light(Surface s) {
  vec3 sum = vec3(0);
#if defined(LAST_LAMP_IS_SOFT) && !defined(NO_SURFACE)
  // Only the default lamps have a soft one, and their other one is the first.
  const int last = LIGHT_COUNT - 1;
  sum = LIGHT_COLOR(last) * s.diffuse * max(dot(s.normal, LIGHT_PLACE(last)), 0);
  if (SHADOW_COUNT == 0) sum += lamp_light(s, 0, false);
#elif LIGHT_COUNT > SHADOW_COUNT
  for (int i = SHADOW_COUNT; i < FIRST_LOCAL_LIGHT; ++i) sum += lamp_light(s, i, false);
  for (int i = FIRST_LOCAL_LIGHT; i < LIGHT_COUNT; ++i) sum += lamp_light(s, i, true);
#endif
  return sum;
}

// The split sum, with Schlick's term damped by roughness in place of a table. What is not reflected is diffused, so a
// white surface under an even sky has value 1.
vec3 ambient_light(Surface s) {
  float grazing = 1 - max(dot(s.normal, s.to_eye), 1e-3);
  float fresnel = grazing * grazing * grazing * grazing * grazing;
  vec3 reflected = s.reflectance + max(1 - s.roughness - s.reflectance, 0) * fresnel;
  vec3 mirror = normalize(mix(reflect(-s.to_eye, s.normal), s.normal, 0.8 * s.roughness * s.roughness * s.roughness));
  return AMBIENT * (reflected * environment_specular(mirror, s.roughness) +
                    (1 - reflected) * (1 / 0.96) * s.diffuse * environment_diffuse(s.normal));
}
