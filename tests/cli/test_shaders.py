"""Users' own GLSL."""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness import PROGRAM, ROOT, pixels, render, run, save
from PIL import Image
from probes import aov, at, covered, frames, front, near, quad, refusal, sun, top

STAGES = {"vertex": "vert", "control": "tesc", "evaluation": "tese", "geometry": "geom", "fragment": "frag"}
PLAIN_VERTEX = "#version 330\nin vec3 p; uniform mat4 m; void main() { gl_Position = m * vec4(p, 1); }"
PLAIN_BINDINGS = {"attributes": {"p": "position"}, "uniforms": {"m": "$model_view_projection"}}


def shader(**fields):
    """Writes the stages' texts to files."""
    for stage, extension in STAGES.items():
        if stage in fields:
            Path(f"s.{extension}").write_text(fields[stage])
            fields[stage] = f"s.{extension}"
    return fields


def painting(color, declarations="", **fields):
    return shader(fragment=f"#version 400\n{declarations}\nout vec4 o; void main() {{ o = {color}; }}", **fields)


def setting(**fields):
    return ["--set", f"objects.0.shader={json.dumps(fields)}"]


def example(name):
    Path("copy.json").write_text((ROOT / "scenes" / name).read_text())
    return Path("copy.json")


def test_a_four_stage_program_draws_the_built_in_dome():
    stages = shader(
        vertex="#version 400\nin vec3 corner; out vec3 held; void main() { held = corner; }",
        control="""#version 400
            layout(vertices = 4) out; in vec3 held[]; out vec3 passed[]; uniform int detail;
            void main() {
              passed[gl_InvocationID] = held[gl_InvocationID];
              for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = gl_TessLevelInner[i / 2] = detail;
            }""",
        evaluation="""#version 400
            layout(quads) in; in vec3 passed[]; uniform mat4 P, MV;
            void main() {
              vec2 t = gl_TessCoord.xy;
              vec3 p = mix(mix(passed[0], passed[1], t.x), mix(passed[3], passed[2], t.x), t.y);
              gl_Position = P * MV * vec4(p.xy, pow(cos(1.5707963 * length(t - 0.5)), 2), 1);
            }""",
        fragment="#version 400\nout vec4 o; void main() { o = vec4(1 - gl_FragCoord.z, 0, 0, 1); }",
        attributes={"corner": "position"}, uniforms={"P": "$projection", "MV": "$model_view", "detail": 16})
    own = render(example("dome.json"), *setting(**stages), "--set", "dome.displace=null")
    assert np.sum(np.abs(own - render(example("dome.json"))).max(axis=-1) > 1) < 20


def test_a_webgl_1_program_draws_the_built_in_triangles():
    stages = shader(
        vertex="""attribute vec2 vPos; attribute vec4 vTint; uniform vec2 size; varying vec4 tint;
            void main() { tint = vTint; gl_Position = vec4(vec2(2.0, -2.0) * (vPos / size - 0.5), 0.0, 1.0); }""",
        fragment="precision mediump float; varying vec4 tint; void main() { gl_FragColor = tint; }",
        attributes={"vPos": "position", "vTint": "color"}, uniforms={"size": "$resolution"})
    assert np.abs(render(example("triangles.json"), *setting(**stages)) - render(example("triangles.json"))).max() <= 1


@pytest.mark.parametrize("kind", [{"type": "box"}, {"type": "patch"}, {"type": "wave", "rotation": [90, 0, 0]},
                                  {"type": "model", "file": str(ROOT / "scenes/models/pear.obj"), "position": [0, -0.5, 0]}])
def test_a_webgl_fragment_alone_gets_the_documented_inputs(kind):
    text = "precision highp float; varying vec3 v_position; void main() { gl_FragColor = vec4(v_position.xy + 0.5, 0.2, 0.0); }"
    image = render(front([kind | {"shader": shader(fragment=text)}]))
    assert near(image[30, 33], [255 * (0.5 + 1.5 / 16), 255 * (0.5 + 1.5 / 16), 51, 255], 2)


def test_a_vertex_stage_alone_is_lit_like_the_rest():
    lit = {"lights": [sun([0, -1, -1])], "ambient": 0}
    own = render(front([{"type": "box", "rotation": [20, 30, 0], "shader": shader(vertex=PLAIN_VERTEX, **PLAIN_BINDINGS)}], **lit))
    assert np.abs(own - render(front([{"type": "box", "rotation": [20, 30, 0]}], **lit))).max() <= 2


def test_clip_planes_hold_for_a_users_stages():
    card = quad(state={"clip_planes": [[1, 0, 0, 0]]}, shader=shader(vertex=PLAIN_VERTEX, **PLAIN_BINDINGS))
    assert covered(render(front([card]))).sum() == 16 * 32


def test_a_geometry_stage_makes_primitives_that_are_counted():
    text = """#version 330
        layout(points) in; layout(triangle_strip, max_vertices = 4) out; out vec4 g_color;
        void main() {
          for (int i = 0; i < 4; ++i) {
            g_color = vec4(0, 1, 0, 1); gl_Position = gl_in[0].gl_Position + vec4(i % 2, i / 2, 0, 0) / 4; EmitVertex();
          }
        }"""
    points = {"type": "points", "vertices": [[0, 0, 0], [-1, -1, 0]], "material": {"shading": "unlit"}, "shader": shader(geometry=text)}
    image = render(front([points]))
    assert covered(image).sum() == 2 * 64 and at(image, 0.2, 0.2)[:3] == [0, 255, 0] and frames(front([points]))[0]["primitives"] == 4


@pytest.mark.parametrize("kind", ["box", "patch"])
def test_a_geometry_stage_that_changes_nothing_keeps_the_shadow(kind):
    text = """#version 330
        layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() { for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }"""
    caster = {"type": kind, "position": [0, 2, 0], "rotation": [-90, 0, 0], "shader": shader(geometry=text)}
    image = render(top([{"type": "plane", "size": 8}, caster], lights=[sun([1, -1, 0], shadow=True)], ambient=0))
    assert at(image, 2, 0, 8)[1] == 0 and at(image, -2, 0, 8)[1] > 100


@pytest.mark.parametrize("version", ["400", "410 core", "430", "450"])
def test_a_control_stage_alone_links_at_any_version(version):
    text = f"#version {version}" + """
        layout(vertices = 4) out;
        void main() {
          gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
          gl_TessLevelOuter = float[](3, 3, 3, 3); gl_TessLevelInner = float[](3, 3);
        }"""
    assert frames(front([{"type": "patch", "shader": shader(control=text)}]))[0]["primitives"] == 2 * 3 * 3


def test_wide_points_from_a_vertex_stage_do_not_shadow_themselves():
    dots = {"type": "points", "vertices": [[0, 0, 0], [1, 1, 1]], "point_size": 16, "shader": shader(vertex=PLAIN_VERTEX, **PLAIN_BINDINGS)}
    image = render({"size": [96, 96], "samples": 1, "background": "black", "objects": [dots]})
    assert np.ptp(image[covered(image)][:, 1]) < 8


def test_a_tessellated_model_keeps_gouraud_shading_after_a_vertex_stage():
    Path("a.obj").write_text("v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
    model = {"type": "model", "file": "a.obj", "level": 2, "material": {"shading": "gouraud"}}
    assert at(render(front([model | {"shader": shader(vertex=PLAIN_VERTEX, **PLAIN_BINDINGS)}])), 0, 0)[1] > 50


def test_an_evaluation_stage_alone_gets_default_levels_and_any_patch_size():
    text = """#version 400
        layout(quads) in; uniform mat4 m;
        void main() { gl_Position = m * vec4(mix(gl_in[0].gl_Position.xy, gl_in[1].gl_Position.xy, gl_TessCoord.xy), 0, 1); }"""
    strips = [[x / 20 - 1 + width, y, 0] for x in range(40) for width, y in ((0, -1), (0.05, 1))]
    scene = front([{"type": "patch", "patch_size": 2, "level": 64, "vertices": strips, "material": {"shading": "unlit"},
                    "shader": shader(evaluation=text, uniforms={"m": "$model_view_projection"})}])
    assert covered(render(scene)).sum() == 32 * 32 and frames(scene)[0]["primitives"] == 40 * 8192


@pytest.mark.parametrize("declaration, value, expression", [
    ("float u", 0.2, "vec3(u, 0.4, 0.6)"), ("int u", 2, "vec3(1, u, 3) / 5"), ("uvec2 u", [1, 2], "vec3(u, 3) / 5"),
    ("bool u", True, "vec3(1, 2, u ? 3 : 0) / 5"), ("vec3 u", "#336699", "u"), ("vec4 u", "#336699", "u.rgb * u.a"),
    ("mat3 u", [[0, 0, 0], [0.2, 0.4, 0.6], [0, 0, 0]], "u[1]"), ("mat2x3 u", [0, 0, 0, 0.2, 0.4, 0.6], "u[1]"),
    ("float u[4]", [0.2, 0.4, 0.6, 9], "vec3(u[0], u[1], u[2])"), ("vec3 u[2]", ["red", "#336699"], "u[1]"),
    ("double u", 0.6, "vec3(0.2, 0.4, u)"), ("sampler2D u", {"texture": "t.png"}, "texture(u, vec2(0.5, 0.25)).rgb")])
def test_uniforms_take_the_declared_type(declaration, value, expression):
    Image.fromarray(np.array([[[0, 0, 0]], [[51, 102, 153]]], np.uint8)).save("t.png")
    card = quad(shader=painting(f"vec4({expression}, 1)", f"uniform {declaration};", uniforms={"u": value}))
    assert near(at(render(front([card])), 0, 0), [51, 102, 153])


def test_uniforms_can_be_set_swept_and_keyframed():
    stages = painting("vec4(a, b, s.c, 1)", "uniform float a, b; struct S { float c; }; uniform S s;", uniforms={"a": 0, "b": 0, "s.c": 0})
    scene = front([quad(name="q", shader=stages)], time=0.5, keyframes={"q.shader.uniforms.b": [[0, 0], [1, 0.8]]})
    rows = frames(scene, "--vary", "q.shader.uniforms.a=0.2,1", "--set", "q.shader.uniforms.s.c=0.6", command="sweep")
    assert [at(pixels(row["file"]), 0, 0)[:3] for row in rows] == [[51, 102, 153], [255, 102, 153]]


def test_attributes_take_lists_and_constants():
    vertex = """#version 330
        in vec2 p; in float each; in int whole; in vec3 all; in float now; out vec3 c;
        void main() { c = vec3(each, whole / 5.0, all.z * now); gl_Position = vec4(p / 2, 0, 1); }"""
    attributes = {"p": "position", "each": [0, 1, 1, 0], "whole": [2, 2, 2, 2], "all": [0, 0, 0.3], "now": "$time"}
    image = render(front([quad(shader=painting("vec4(c, 1)", "in vec3 c;", vertex=vertex, attributes=attributes))], time=2))
    assert near(image[32, 24], [255 * 8.5 / 32, 102, 153])


def test_includes_and_defines():
    Path("lib").mkdir()
    Path("lib/a.glsl").write_text('#pragma once\n#include "b.glsl"\nfloat red() { return green() / 2; }')
    Path("lib/b.glsl").write_text('#pragma once\n#include "a.glsl"\nfloat green() { return GREEN; }')
    text = '#if 0\n#include "lib/a.glsl"\n#endif\n#include "lib/a.glsl"\n#include "lib/a.glsl"'
    assert near(at(render(front([quad(shader=painting("vec4(red(), green(), 0, 1)", text, defines={"GREEN": 0.4}))])), 0, 0), [51, 102, 0])


def test_a_compile_error_shows_the_users_file_and_line():
    Path("lib.glsl").write_text("// one\nfloat f() { return missing; }\n")
    message = refusal(front([quad(shader=painting("vec4(f())", '#include "lib.glsl"', defines={"A": 1}))]))
    assert "lib.glsl:2:" in message and "float f() { return missing; }" in message and not Path("scene.png").exists()


@pytest.mark.parametrize("bindings, words", [
    ({"uniforms": {"m": "$model", "gian": 1}}, "uniforms.gian"), ({"attributes": {}}, 'input "p"'),
    ({"attributes": {"p": "position", "m": "color"}}, "attributes.m"), ({"uniforms": {"m": [1, 2]}}, "takes 16"),
    ({"uniforms": {"m": "$modle"}}, '"$model"'), ({"attributes": {"p": "uv"}}, "no uvs")])
def test_bindings_that_do_not_fit_are_named(bindings, words):
    assert words in refusal(front([quad(shader=shader(vertex=PLAIN_VERTEX, **(PLAIN_BINDINGS | bindings)))]))


def test_users_shaders_cast_and_take_shadows():
    Path("lift.vert").write_text(PLAIN_VERTEX.replace("vec4(p, 1)", "vec4(p + vec3(0, 0.5, 0), 1)"))
    lifted = {"type": "plane", "position": [-1, 2, 0], "shader": {"vertex": "lift.vert"} | PLAIN_BINDINGS}
    taker = painting("vec4(vec3(texture(map, (to_map * vec4(v_position, 1)).xyz)), 1)", "in vec3 v_position; uniform sampler2DShadow map; uniform mat4 to_map;",
                     uniforms={"map": "$shadow_map", "to_map": "$shadow_matrix"})
    for floor in {}, {"shader": taker}:
        image = render(top([{"type": "plane", "size": 8} | floor, lifted], lights=[sun([1, -1, 0], shadow=True)], ambient=0))
        assert [at(image, x, 0, 8)[0] > 100 for x in (0.8, 1.2, 1.8, 2.2)] == [True, False, False, True]


def test_further_outputs_are_saved():
    text = "#version 330\nlayout(location = 0) out vec4 a; layout(location = 1) out vec4 glow; void main() { a = vec4(1); glow = vec4(0, 0.4, 0, 1); }"
    image = render(front([quad(shader=shader(fragment=text, outputs=["glow"]))]))
    assert at(image, 0, 0)[:3] == [255] * 3 and at(pixels("out.glow.png"), 0, 0)[:3] == [0, 102, 0]


def test_buffers_follow_what_a_shader_discards():
    text = "#version 330\nout vec4 o; void main() { if (gl_FragCoord.x < 32) discard; o = vec4(1); }"
    scene = front([quad(z=-1), quad(shader=shader(fragment=text))])
    assert [at(aov(scene, "id"), x, 0) for x in (-0.5, 0.5)] == [1, 2] and at(aov(scene, "depth"), 0.5, 0) == pytest.approx(5, abs=1e-4)


@pytest.mark.parametrize("text", [
    "void mainImage(out vec4 c, in vec2 p) { float t = 0.; for (int i = 0; i < 2; ++i) t += iTime / 2.; c = vec4(p / iResolution.xy, t, 0); }",
    "#ifdef GL_ES\nprecision highp float;\n#endif\nuniform vec2 u_resolution; uniform float u_time;\n"
    "void main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, u_time, 1.0); }"])
def test_a_fragment_file_fills_the_picture(text):
    Path("effect.frag").write_text(text)
    run("render", "effect.frag", "--size", "100x300", "--set", "time=0.4")
    y, x = np.indices((300, 100)) + 0.5
    assert np.abs(pixels("effect.png") - 255 * np.stack([x / 100, 1 - y / 300, 0 * x + 0.4, 0 * x + 1], -1)).max() < 0.51


def test_watch_follows_includes_and_survives_errors():
    Path("c.glsl").write_text("const vec4 c = vec4(1, 0, 0, 1);")
    scene = save("a.json", front([quad(shader=painting("c", '#include "c.glsl"'))]))
    with subprocess.Popen([PROGRAM, "render", scene, "--watch"], stderr=subprocess.PIPE, text=True) as watcher:
        def outcome():
            return next(line for line in watcher.stderr if "watching" in line).split(";")[0]

        try:
            assert outcome() == "drawn" and at(pixels("a.png"), 0, 0)[:3] == [255, 0, 0]
            for text, expected, color in ("oops", "failed", [255, 0, 0]), ("const vec4 c = vec4(0, 0, 1, 1);", "drawn", [0, 0, 255]):
                time.sleep(0.05)
                Path("c.glsl").write_text(text)
                assert outcome() == expected and at(pixels("a.png"), 0, 0)[:3] == color
        finally:
            watcher.terminate()


def test_a_blended_shader_with_loops_is_drawn_once_everywhere():
    text = "#version 330\nout vec4 o; void main() { o = vec4(1, 1, 1, 0); for (int i = 0; i < 2; ++i) o.a += 0.2; }"
    image = render(front([quad(box=(-3, -3, 3, 3), shader=shader(fragment=text), state={"blend": "alpha"})], samples=4, size=[200, 300]))
    assert np.all(image[..., :3] == 102)


@pytest.mark.parametrize("kind", ["screen", "box"])
def test_webgl_sources_run_at_full_precision_with_their_own_words(kind):
    text = """precision mediump float; uniform float big;
        void main() { lowp float smooth = big + 0.4; gl_FragColor = vec4(fract(smooth), 0.0, 0.0, 1.0); }"""
    assert near(at(render(front([{"type": kind, "shader": shader(fragment=text, uniforms={"big": 5000})}])), 0, 0), [102, 0, 0])


def test_a_channel_has_its_texture_and_its_size():
    Image.new("RGB", (51, 102), (0, 0, 153)).save("t.png")
    Path("a.frag").write_text("#if HW_PERFORMANCE == 1\nvoid mainImage(out vec4 c, vec2 p) {\n"
                              "c = vec4(iChannelResolution[1].xy / 255., texture(iChannel1, p).b, 1); }\n#endif")
    assert render("a.frag", "--size", "4x4", "--set", "effect.shader.uniforms.iChannel1.texture=t.png")[0, 0, :3].tolist() == [51, 102, 153]


def test_a_projecting_vertex_stage_works_before_the_built_in_tessellation():
    dome = {"type": "patch", "displace": {"function": "hann"}, "rotation": [-50, 0, 0], "material": {"shading": "normal"}}
    own = render(front([dome | {"shader": shader(vertex=PLAIN_VERTEX, **PLAIN_BINDINGS)}]))
    assert np.sum(np.abs(own - render(front([dome]))).max(axis=-1) > 1) <= 2


def test_clip_planes_hold_where_a_stage_lists_its_outputs():
    vertex = PLAIN_VERTEX.replace("330\n", "450\nout gl_PerVertex\n{ vec4 gl_Position; };")
    card = quad(state={"clip_planes": [[1, 0, 0, 0]]}, shader=shader(vertex=vertex, **PLAIN_BINDINGS))
    assert covered(render(front([card]))).sum() == 16 * 32


def test_variables_start_at_zero_as_in_webgl():
    Path("a.frag").write_text("void mainImage(out vec4 c, vec2 p) { for (float i; i++ < 9.;) c += 10. / 255.; }")
    assert render("a.frag", "--size", "4x4")[0, 0, :3].tolist() == [90] * 3


def test_an_output_is_hidden_by_what_stands_in_front():
    text = "#version 330\nlayout(location = 0) out vec4 a; layout(location = 1) out vec4 glow; void main() { a = glow = vec4(1); }"
    render(front([quad(shader=shader(fragment=text, outputs=["glow"])), quad("red", 1, (0, -1, 1, 1))]))
    assert covered(pixels("out.glow.png")).sum() == 16 * 32


def test_fitted_planes_leave_room_for_moved_vertices():
    moved = shader(vertex=PLAIN_VERTEX.replace("vec4(p, 1)", "vec4(p + vec3(0, 0, 6), 1)"), **PLAIN_BINDINGS)
    assert aov(front([quad(shader=moved)], camera={"position": [0, 0, 9], "target": [0, 0, 0]}), "depth")[32, 32] == pytest.approx(3, abs=1e-3)
