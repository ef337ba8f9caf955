// The mean of a pixel's four samples. Where they are all opaque, its depth keeps the underlay from being shaded.

in vec2 v_uv;
layout(location = 0) out vec4 o_color;

layout(binding = 0) uniform sampler2DMS ts_samples;
uniform vec2 ts_size;

void main() {
  ivec2 pixel = ivec2(v_uv * ts_size);
  o_color = 0.25 * (texelFetch(ts_samples, pixel, 0) + texelFetch(ts_samples, pixel, 1) +
                    texelFetch(ts_samples, pixel, 2) + texelFetch(ts_samples, pixel, 3));
  gl_FragDepth = o_color.a > 0.9995 ? 0 : 1;
}
