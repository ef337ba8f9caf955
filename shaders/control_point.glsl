// A patch's vertex, in the object's own space.

#ifdef CLIP_SPACE_PATCH
// The user's vertex stage has projected it already.
uniform mat4 ts_clip_to_object;

vec3 control(int i) {
  precise vec4 point = ts_clip_to_object * gl_in[i].gl_Position;
  return point.xyz / point.w;
}
#else
vec3 control(int i) { return gl_in[i].gl_Position.xyz; }
#endif
