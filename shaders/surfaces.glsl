// The surface of a patch: surface_point(uv), surface_normal(uv), and BLEND(array, uv) for its vertices' attributes.
// Positions are summed precisely and in a symmetric order, so that neighbours agree to the bit on their shared edge.

#include "control_point.glsl"

#if defined(DOMAIN_triangles)

vec3 weights(vec2 uv) { return vec3(uv, uv == gl_TessCoord.xy ? gl_TessCoord.z : 1 - uv.x - uv.y); }
#define WEIGH(a, b, c, w) (w.x * (a) + w.y * (b) + w.z * (c))
#define BLEND(array, uv) WEIGH(array[0], array[1], array[2], weights(uv))

#if defined(SMOOTHING_pn) || defined(SMOOTHING_phong)
vec3 normal_at(int i) { return normalize(e_normal[i]); }

// A point's foot on the tangent plane at corner i.
vec3 onto_plane(vec3 point, int i) {
  precise vec3 foot = point - dot(point - control(i), normal_at(i)) * normal_at(i);
  return foot;
}

vec3 surface_normal(vec2 uv) { return WEIGH(normal_at(0), normal_at(1), normal_at(2), weights(uv)); }
#endif

#if defined(SMOOTHING_pn)
// Curved PN triangles (Vlachos, Peters, Boyd and Mitchell, 2001).
vec3 edge_point(int i, int j) { return onto_plane((2 * control(i) + control(j)) / 3, i); }

vec3 edge_term(int i, int j, vec3 w) {
  precise vec3 term = 3 * (w[i] * w[j]) * (w[i] * edge_point(i, j) + w[j] * edge_point(j, i));
  return term;
}

vec3 surface_point(vec2 uv) {
  vec3 w = weights(uv);
  vec3 cubes = w * w * w;
  vec3 edges = edge_point(0, 1) + edge_point(1, 0) + edge_point(1, 2) + edge_point(2, 1) + edge_point(2, 0) +
               edge_point(0, 2);
  vec3 centre = edges / 4 - (control(0) + control(1) + control(2)) / 6;
  precise vec3 point = WEIGH(control(0), control(1), control(2), cubes) +
                       (edge_term(0, 1, w) + edge_term(1, 2, w) + edge_term(2, 0, w)) + 6 * w.x * w.y * w.z * centre;
  return point;
}
#else
vec3 surface_point(vec2 uv) {
  precise vec3 point = WEIGH(control(0), control(1), control(2), weights(uv));
#ifdef SMOOTHING_phong
  // Phong tessellation (Boubekeur and Alexa, 2008), with their shape factor of 3/4.
  point = 0.25 * point + 0.75 * WEIGH(onto_plane(point, 0), onto_plane(point, 1), onto_plane(point, 2), weights(uv));
#endif
  return point;
}
#endif

#if !defined(SMOOTHING_pn) && !defined(SMOOTHING_phong)
vec3 surface_normal(vec2 uv) {
  return direction_of(cross(direction_of(control(1) - control(0)), direction_of(control(2) - control(0))));
}
#endif

#elif defined(BEZIER)

vec4 bernstein(float t) {
  precise float s = 1 - t;
  precise vec4 basis = vec4(s * s * s, 3 * (s * t) * s, 3 * (s * t) * t, t * t * t);
  return basis;
}

#define WEIGH(a, b, c, d, k) ((k.x * (a) + k.w * (d)) + (k.y * (b) + k.z * (c)))
#define ROW(array, j, u) WEIGH(array[4 * j], array[4 * j + 1], array[4 * j + 2], array[4 * j + 3], bernstein(u))
#define BLEND(array, uv) \
  WEIGH(ROW(array, 0, uv.x), ROW(array, 1, uv.x), ROW(array, 2, uv.x), ROW(array, 3, uv.x), bernstein(uv.y))

vec3 curve(int first, int stride, float t) {
  precise vec3 point = WEIGH(control(first), control(first + stride), control(first + 2 * stride),
                             control(first + 3 * stride), bernstein(t));
  return point;
}

// From differences of control points, which are exactly 0 along a collapsed edge.
vec3 curve_slope(int first, int stride, float t) {
  vec3 a = control(first), b = control(first + stride), c = control(first + 2 * stride), d = control(first + 3 * stride);
  return (1 - t) * (1 - t) * (b - a) + 2 * t * (1 - t) * (c - b) + t * t * (d - c);
}

vec3 surface_point(vec2 uv) {
  precise vec3 point = WEIGH(curve(0, 1, uv.x), curve(4, 1, uv.x), curve(8, 1, uv.x), curve(12, 1, uv.x), bernstein(uv.y));
  return point;
}

vec3 surface_normal(vec2 uv) {
  // On a collapsed edge one slope vanishes, so the normal is taken just inside the patch.
  uv = clamp(uv, 1e-4, 1 - 1e-4);
  vec3 along_u = WEIGH(curve_slope(0, 1, uv.x), curve_slope(4, 1, uv.x), curve_slope(8, 1, uv.x),
                       curve_slope(12, 1, uv.x), bernstein(uv.y));
  vec3 along_v = WEIGH(curve_slope(0, 4, uv.y), curve_slope(1, 4, uv.y), curve_slope(2, 4, uv.y),
                       curve_slope(3, 4, uv.y), bernstein(uv.x));
  return direction_of(cross(direction_of(along_u), direction_of(along_v)));
}

#else

#define WEIGH(a, b, c, d, uv) \
  ((1 - uv.y) * ((1 - uv.x) * (a) + uv.x * (b)) + uv.y * ((1 - uv.x) * (d) + uv.x * (c)))
#define BLEND(array, uv) WEIGH(array[0], array[1], array[2], array[3], uv)

vec3 surface_point(vec2 uv) {
  precise vec3 point = WEIGH(control(0), control(1), control(2), control(3), uv);
  return point;
}

vec3 surface_normal(vec2 uv) {
  uv = clamp(uv, 1e-4, 1 - 1e-4);
  return direction_of(cross(direction_of(mix(control(1) - control(0), control(2) - control(3), uv.y)),
                            direction_of(mix(control(3) - control(0), control(2) - control(1), uv.x))));
}

#endif
