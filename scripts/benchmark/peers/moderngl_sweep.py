"""The sweep of scenes/dome.json in moderngl (Debian: python3-moderngl python3-numpy python3-pil).

usage: EGL_PLATFORM=surfaceless moderngl_sweep.py OUT_%02d.png WIDTH HEIGHT SAMPLES FIRST_LEVEL LAST_LEVEL
"""
from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import moderngl
import numpy as np
from PIL import Image

if TYPE_CHECKING:  # The import would count towards the time.
    from numpy.typing import NDArray

pattern = sys.argv[1]
width, height, samples, first, last = map(int, sys.argv[2:])
size, samples = (width, height), samples if samples > 1 else 0

gl = moderngl.create_standalone_context(require=450, backend="egl")
program = gl.program(
    vertex_shader="#version 450\nvoid main() {}",
    tess_control_shader="""#version 450
        layout(vertices = 1) out; uniform float level;
        void main() {
          for (int i = 0; i < 2; i++) gl_TessLevelInner[i] = level;
          for (int i = 0; i < 4; i++) gl_TessLevelOuter[i] = level;
        }""",
    tess_evaluation_shader="""#version 450
        layout(quads) in; uniform mat4 mvp;
        void main() {
          float c = cos(1.5707963 * length(gl_TessCoord.xy - 0.5));
          gl_Position = mvp * vec4(2 * gl_TessCoord.xy - 1, c * c, 1);
        }""",
    fragment_shader="#version 450\nout vec4 pixel; void main() { pixel = vec4(1 - gl_FragCoord.z, 0, 0, 1); }",
)


def tilt(angle: float) -> NDArray[np.float64]:
    c, s = np.cos(angle), np.sin(angle)
    return np.array([[1, 0, 0, 0], [0, c, -s, 0], [0, s, c, 0], [0, 0, 0, 1]])


focal, to_eye = 1 / np.tan(np.radians(26)), np.eye(4)
to_eye[:3, 3] = 0, 0.2, -3.3
projection = np.array([[focal * height / width, 0, 0, 0], [0, focal, 0, 0], [0, 0, -2, -6], [0, 0, -1, 0]])
mvp = projection @ tilt(-np.arctan2(0.55, 3.3)) @ to_eye @ tilt(np.radians(-50))
program["mvp"].write(mvp.T.astype("f4").tobytes())

target = gl.framebuffer(gl.renderbuffer(size, samples=samples), gl.depth_renderbuffer(size, samples=samples))
resolved = gl.framebuffer(gl.renderbuffer(size)) if samples else target
patch = gl.vertex_array(program, [])
gl.enable(moderngl.DEPTH_TEST)
gl.wireframe, gl.patch_vertices = True, 1
for level in range(first, last + 1):
    target.use()
    target.clear(0, 0, 0, 1)
    program["level"].value = level
    patch.render(moderngl.PATCHES, vertices=1)
    if samples:
        gl.copy_framebuffer(resolved, target)
    Image.frombytes("RGB", size, resolved.read(), "raw", "RGB", 0, -1).save(pattern % level, compress_level=1)
