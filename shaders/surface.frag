// The fragment stage of every kind, in every pass.

#include "fragment.glsl"
#include "material.glsl"
#include "quick.glsl"

#ifdef LIT
#include "lighting.glsl"
#endif

#ifdef HAS_NORMAL
in vec3 v_normal;
#endif
#ifdef GOURAUD
in vec3 v_ambient;
in vec3 v_lamps[SHADOW_COUNT + 1];
#endif

#ifndef OUTPUT_DEPTH
layout(location = 0) out vec4 o_color;
#endif
#ifdef OUTPUT_SURFACE
layout(location = 1) out float o_id;
uniform float ts_id;
#endif

// The normal before and after the normal map, both on the side that is seen.
void find_normals(vec3 position, out vec3 plain, out vec3 bumped) {
#ifdef NO_FACE
  vec3 front = ts_eye.xyz - position * ts_eye.w;
#else
  vec3 front = face_normal(position);
#endif
#ifdef HAS_NORMAL
  plain = normalize(v_normal + 1e-15);
#else
  plain = normalize(front + 1e-15);
#endif
#ifdef NORMAL_MAP
  bumped = bumped_normal(plain, position);
#else
  bumped = plain;
#endif
#if defined(HAS_NORMAL) && !defined(FRONT_ONLY)
#ifdef TRUE_WINDING
  // Unlike the derivatives, this holds up to a plane's horizon. Files cannot be trusted to wind as their normals point.
  float side = gl_FrontFacing ? 1 : -1;
#else
  float side = dot(plain, front) < 0 ? -1 : 1;
#endif
  plain *= side;
  bumped *= side;
#endif
}

#ifdef LIT
vec3 shade(vec3 position, vec3 color, vec3 texel) {
  vec3 plain, bumped;
  find_normals(position, plain, bumped);
  float occlusion = 1;
#ifndef BLENDED
  occlusion = screen_occlusion(position);
#endif
#ifdef OCCLUSION_MAP
  occlusion *= mix(1, texture(ts_occlusion_map, OCCLUSION_MAP).r, ts_finish.w);
#endif

#ifdef GOURAUD
  vec3 sum = texel * (v_ambient * occlusion + v_lamps[SHADOW_COUNT]);
#define LAMP(index, is_local) (texel * v_lamps[index])
#else
  vec2 finish = ts_finish.xy;
#ifdef FINISH_MAP
  finish *= texture(ts_finish_map, FINISH_MAP).bg;
#endif
  Surface s = make_surface(position, bumped, color, finish.x, finish.y);
  vec3 sum = ambient_light(s) * occlusion + unshadowed_light(s);
#define LAMP(index, is_local) lamp_light(s, index, is_local)
#endif

#ifdef TAKES_SHADOWS
#define ADD_LAMP(index, is_local, taps, faces)                            \
  {                                                                       \
    vec3 lamp = LAMP(index, is_local);                                    \
    sum += SHADOWED(lamp, index, is_local, taps, faces, position, plain); \
  }
#else
#define ADD_LAMP(index, is_local, taps, faces) sum += LAMP(index, is_local);
#endif
  EACH_SHADOW(ADD_LAMP)

#ifdef EMISSIVE_MAP
  return sum + ts_emissive.rgb * texture(ts_emissive_map, EMISSIVE_MAP).rgb;
#elif defined(EMISSIVE)
  return sum + ts_emissive.rgb;
#else
  return sum;
#endif
}
#endif

void main() {
  vec4 texel = base_texel();
  vec4 color = base_color(texel);
  vec3 position = fragment_position();
  vec3 plain, bumped;

#if defined(OUTPUT_SURFACE)
  find_normals(position, plain, bumped);
  o_color = vec4(bumped, dot(ts_view_depth, vec4(position, 1)));
  o_id = ts_id;
#elif defined(OUTPUT_COUNT)
  o_color = vec4(1);
#elif !defined(OUTPUT_DEPTH)
#if defined(LIT)
  o_color.rgb = to_display(shade(position, color.rgb, texel.rgb));
#elif defined(SHOW_NORMAL)
  find_normals(position, plain, bumped);
  o_color.rgb = 0.5 * bumped + 0.5;
#elif defined(SRGB_COLORS)
  o_color.rgb = color.rgb;
#else
  o_color.rgb = to_srgb(color.rgb);
#endif
#ifdef SHOW_DEPTH
  o_color.rgb *= 1 - gl_FragCoord.z;
#endif
#ifdef BLENDED
  o_color.a = color.a;
#else
  o_color.a = 1;
#endif
#endif

  // Last, as derivatives are undefined once a neighbour has been discarded.
#ifdef MASKED
  if (color.a < ts_emissive.w) discard;
#endif
}
