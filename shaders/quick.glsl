#pragma once
// Mesa 22's llvmpipe reads a fragment shader's uniforms one lane at a time, at 20 instructions a number, unless it is
// the first thing in its block. So the numbers that lighting needs most also come as the first 64 bits of 14 blocks, in
// the order of QuickUniforms in uniforms.cpp.

#ifdef QUICK_UNIFORMS
layout(std140, binding = 0) uniform ts_quick_pair { double bits; } ts_quick[14];

#define QUICK(i) uintBitsToFloat(unpackDouble2x32(ts_quick[(i) / 2].bits)[(i) % 2])
#define QUICK3(i) vec3(QUICK(i), QUICK(i + 1), QUICK(i + 2))
#define PREFER(condition, quick, plain) ((condition) ? (quick) : (plain))
#else
#define PREFER(condition, quick, plain) (plain)
#endif

uniform vec4 ts_eye;  // A position with w = 1, or for an orthographic view the way to the eye with w = 0.
uniform float ts_ambient;

#define EYE PREFER(true, QUICK3(0), ts_eye.xyz)
#define AMBIENT PREFER(true, QUICK(3), ts_ambient)
#define LIGHT_PLACE(i) PREFER(i < 2, i == 0 ? QUICK3(4) : QUICK3(7), ts_light_places[i].xyz)
#define LIGHT_COLOR(i) PREFER(i < 2, i == 0 ? QUICK3(10) : QUICK3(13), ts_light_colors[i].rgb)
#define SHADOW_MATRIX(i, is_local) \
  PREFER(i == 0 && !is_local, mat4(mat4x3(QUICK3(16), QUICK3(19), QUICK3(22), QUICK3(25))), ts_shadow_matrices[i])
