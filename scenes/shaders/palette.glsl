// Runs from deep blue through pink to pale yellow as t goes from 0 to 1.
vec3 palette(float t) {
  vec3 low = mix(vec3(0.13, 0.17, 0.48), vec3(0.86, 0.33, 0.52), smoothstep(0.0, 0.55, t));
  return mix(low, vec3(1.0, 0.9, 0.58), smoothstep(0.45, 1.0, t));
}
