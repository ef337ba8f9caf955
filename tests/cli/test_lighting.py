"""Lamps, ambient light, tone mapping, shadows, the ground and ambient occlusion."""

import math
from pathlib import Path

import numpy as np
import pytest
from harness import pixels, render, run, save
from PIL import Image
from probes import aov, at, near, refusal, sun, to_linear, to_srgb, top

FLOOR = {"type": "plane", "size": 8}
DARK = {"ambient": 0, "tone_mapping": "none"}


def linear_at(image, x=0, z=0):
    return float(to_linear(at(image, x, -z, 8)[1]))


def write_hdr(name, values):
    """Flat scanlines of shared-exponent pixels."""
    exponents = np.floor(np.log2(values.max(axis=-1, keepdims=True))) + 1
    data = np.concatenate([values * 256 / 2**exponents, exponents + 128], -1).astype(np.uint8)
    with open(name, "wb") as file:
        file.write(f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {len(values)} +X {len(values[0])}\n".encode() + data.tobytes())


@pytest.mark.parametrize("degrees", [0, 40, 70])
def test_a_directional_light_follows_lamberts_law(degrees):
    angle = math.radians(degrees)
    image = render(top([FLOOR], lights=[sun([math.sin(angle), -math.cos(angle), 0], intensity=0.6)], **DARK))
    assert linear_at(image) == pytest.approx(0.6 * math.cos(angle), rel=0.035)


def test_a_point_light_falls_off_with_the_square_of_distance():
    image = render(top([FLOOR], lights=[{"type": "point", "position": [0, 2, 0], "intensity": 2}], **DARK))
    assert linear_at(image) == pytest.approx(0.5, rel=0.02)
    assert linear_at(image, 2) == pytest.approx(2 / 8 * math.sqrt(0.5), rel=0.05)


def test_a_spot_light_ends_at_its_angle():
    image = render(top([FLOOR], lights=[{"type": "spot", "position": [0, 2, 0], "angle": 45, "intensity": 2}], **DARK))
    assert linear_at(image) == pytest.approx(0.5, rel=0.02) and linear_at(image, 1.8) > 0 == linear_at(image, 2.1)


def test_ambient_light_gives_white_about_its_own_value():
    image = render(top([{"type": "sphere", "radius": 3}], lights=[], ambient=0.5, tone_mapping="none", camera={"elevation": 0}))
    assert to_linear(image[image[..., 1] > 0][:, 1]).mean() == pytest.approx(0.5, rel=0.06)


def neutral(value):
    value -= 0.04 if value >= 0.08 else value - 6.25 * value**2
    return value if value < 0.76 else 1 - 0.24**2 / (value + 0.24 - 0.76)


@pytest.mark.parametrize("name, curve", [("neutral", neutral), ("reinhard", lambda v: v / (1 + v)), ("none", lambda v: min(v, 1))])
def test_tone_mapping_and_exposure(name, curve):
    glowing = FLOOR | {"material": {"color": "black", "emissive": "white", "emissive_strength": 0.5}}
    for stops in -6, -3, 0, 1, 3:
        image = render(top([glowing], side=4, lights=[], ambient=0, tone_mapping=name, exposure=stops))
        assert near(image[2, 2], [to_srgb(curve(0.5 * 2.0**stops))] * 3, 0.65)


def test_flat_and_gouraud_shading():
    def shaded(shading):
        ball = {"type": "sphere", "radius": 3, "segments": 8, "material": {"shading": shading, "roughness": 1}}
        return render(top([ball], lights=[sun([0, -1, 0], intensity=0.5)], **DARK))

    # The rings lie at 0 and 45 degrees from the pole; the faces between them lean by about 24.
    lean = math.atan((1 - math.sqrt(0.5)) / (math.sqrt(0.5) * math.cos(math.pi / 8)))
    assert linear_at(shaded("flat"), 0.3, 0.1) == linear_at(shaded("flat"), 1.4, 0.5) == pytest.approx(0.485 * math.cos(lean), rel=0.02)
    halfway = 3 * math.sqrt(0.5) / 2
    assert linear_at(shaded("gouraud"), halfway) == pytest.approx(0.485 * (1 + math.sqrt(0.5)) / 2, rel=0.025)


def test_a_normal_texture_leans_the_surface():
    # Green is up the image, which on a plane is towards -Z.
    Image.new("RGB", (2, 2), (128, 218, 218)).save("n.png")
    scene = top([FLOOR | {"material": {"normal_texture": "n.png", "shading": "normal"}}], side=8)
    assert near(render(scene)[4, 4], [128, 218, 37])


def test_an_environment_lights_reflects_and_shows():
    sky = np.full((32, 64, 3), 1e-3)
    sky[:16] = 2
    write_hdr("sky.hdr", sky)
    fields = {"lights": [], "ambient": 0.25, "tone_mapping": "none", "environment": {"file": "sky.hdr", "backdrop": True},
              "camera": {"position": [0, 0, 9], "target": [0, 0, 0], "projection": "orthographic", "height": 8}}
    matte = render(top([{"type": "sphere", "radius": 3, "material": {"roughness": 1}}], **fields))
    # A sky over half of all directions gives 1 + y.
    for y in -1.5, 0, 1.5:
        assert linear_at(matte, 0, -y) == pytest.approx(0.25 * (1 + y / 3), abs=0.015)
    mirror = render(top([{"type": "sphere", "radius": 3, "material": {"roughness": 0, "metallic": 1}}], **fields))
    assert linear_at(mirror, 0, -0.5) == pytest.approx(0.5, abs=0.01) and linear_at(mirror, 0, 0.5) < 0.01
    assert linear_at(mirror, 3.9, -3) == pytest.approx(0.5, abs=0.01) and linear_at(mirror, 3.9, 3) < 0.01


CASTERS = {
    "box": {"type": "box", "size": [2, 0.01, 2]},
    "patch": {"type": "patch", "rotation": [-90, 0, 0]},
    "wave": {"type": "wave", "waves": []},
    "triangles": {"type": "triangles", "vertices": [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]], "indices": [0, 1, 2, 0, 2, 3]},
}


@pytest.mark.parametrize("kind", CASTERS)
def test_every_kind_casts_and_takes_shadows_where_geometry_says(kind):
    # A square of side 2, at height 2.5 under a sun at 45 degrees, shadows x from 0.5 to 2.5.
    objects = [CASTERS[kind] | {"scale": [4, 4, 4]}, CASTERS[kind] | {"position": [-1, 2.5, 0]}]
    image = render(top(objects, lights=[sun([1, -1, 0], shadow=True)], **DARK))[..., 1]
    z, x = (np.indices(image.shape) + 0.5) / 32 - 4
    beyond_edge = np.maximum(np.abs(x - 1.5), np.abs(z)) - 1
    assert image[beyond_edge < -0.08].max() == 0 and np.ptp(image[beyond_edge > 0.08]) <= 1
    assert 0 < np.sum((image[128] > 0) & (image[128] < image[0, 0] - 2)) <= 6


@pytest.mark.parametrize("elevation", [10, 45])
@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_no_acne_and_the_shadow_touches_the_cube(elevation, scale):
    slope = math.tan(math.radians(elevation))
    objects = [{"type": "box", "size": [8, 0.02, 8], "position": [0, -0.01 * scale, 0], "scale": scale},
               {"type": "box", "position": [-2.5 * scale, 0.5 * scale, 0], "scale": scale}]
    scene = top(objects, height=8 * scale, lights=[sun([1, -slope, 0], shadow=True)], **DARK)
    scene["camera"]["position"][1] *= scale
    image = render(scene)[..., 1]
    z, x = (np.indices(image.shape) + 0.5) / 32 - 4
    end = -2 + 1 / slope
    assert image[(x > -2) & (x < -2 + 0.9 / slope) & (np.abs(z) < 0.42)].max() == 0
    assert np.ptp(image[(np.abs(z) > 0.58) | (x > end + 0.25) | (x < -3)]) <= 1 and image[0, 0] > 90


@pytest.mark.parametrize("softness", [0, 1, 6])
def test_curved_and_sloping_surfaces_have_no_acne(softness):
    objects = [{"type": "sphere", "radius": 1.5, "position": [0, 0, -2]}, {"type": "plane", "size": [7, 3], "rotation": [0, 0, -25], "position": [0, 0, 2]}]
    lit, shadowed = (render(top(objects, lights=[sun([1, -1, 0], shadow=shadow)], **DARK)) for shadow in (False, {"softness": softness}))
    assert np.abs(lit - shadowed)[lit[..., 1] > 110].max() <= 2


@pytest.mark.parametrize("kind", ["point", "spot"])
def test_local_lights_cast_in_every_direction(kind):
    places = [(1.5 * math.cos(a), 1.5 * math.sin(a)) for a in np.arange(8) * math.pi / 4] + [(0, 0)]
    objects = [FLOOR] + [{"type": "plane", "size": 0.3, "position": [x, 0.75, z]} for x, z in places]
    light = {"type": kind, "position": [0, 1.5, 0], "intensity": 8, "shadow": True} | ({"angle": 80, "inner_angle": 79} if kind == "spot" else {})
    shadowed = render(top(objects, lights=[light], **DARK))
    for x, z in places[:8]:
        assert linear_at(shadowed, 2 * x, 2 * z) == 0
    assert linear_at(shadowed, 0.22, 0) == 0
    darker = (render(top(objects, lights=[light | {"shadow": False}], **DARK)) - shadowed)[..., 1] > 40
    assert darker.sum() / 32**2 == pytest.approx(9 * 0.36 - 0.09, rel=0.15)


def test_several_lights_each_cast_their_own_shadow():
    lights = [sun([1, -1, 0], color="red", shadow=True), sun([-1, -1, 0], color="blue", shadow=True)]
    image = render(top([FLOOR, {"type": "plane", "position": [0, 2, 0]}], lights=lights, **DARK))
    assert at(image, 2, 0, 8)[0] == 0 < at(image, 2, 0, 8)[2] and at(image, -2, 0, 8)[2] == 0 < at(image, -2, 0, 8)[0]


def test_shadows_respect_alpha_masks():
    Image.fromarray(np.array([[[255] * 4, [255, 255, 255, 0]]], np.uint8)).save("half.png")
    leaf = {"type": "plane", "size": 2, "position": [-1, 2.5, 0], "material": {"texture": {"file": "half.png", "filter": "nearest"}, "alpha_mode": "mask"}}
    image = render(top([FLOOR, leaf], lights=[sun([1, -1, 0], shadow=True)], **DARK))
    assert linear_at(image, 1) == 0 and linear_at(image, 2) > 0.6


def test_a_manual_bias_shows_acne_and_detached_shadows():
    def drawn(**shadow):
        objects = [FLOOR, {"type": "box", "size": [0.05, 2, 2], "position": [0, 1, 0]}]
        return render(top(objects, lights=[sun([1, -1, 0], shadow=shadow)], **DARK))

    assert drawn(bias=0)[100:156, 100:125, 1].mean() < drawn(polygon_offset=[2, 2])[100:156, 100:125, 1].mean() - 10
    assert linear_at(drawn(bias=0.1), 0.15) > 0.6 and linear_at(drawn(bias=0.1), 1.5) == 0


def test_the_ground_can_show_only_its_shadow():
    scene = top([{"type": "plane", "position": [0, 2, 0]}], lights=[sun([1, -1, 0], shadow=True)], background="transparent", ambient=0)
    image = render(scene | {"ground": {"shadow_only": True, "height": 0}})
    assert at(image, 2, 0, 8) == [0, 0, 0, 255] and at(image, -2, 0, 8)[3] == 0
    assert at(render(scene | {"ground": {"height": 0}}), -1.2, 0, 8)[3] == 255


def test_occlusion_darkens_only_ambient_light_in_creases():
    objects = [FLOOR, {"type": "box", "size": [2, 0.4, 2], "position": [-2, 0.2, 0]}, {"type": "plane", "position": [2, 6, 0]}]
    scene = top(objects, lights=[], ambient=0.7, camera={"position": [3, 14, 3], "target": [0, 0, 0]}, ssao={"radius": 0.6})
    run("render", save("a.json", scene), "--aov", "occlusion,depth,id")
    occlusion, ids = pixels("a.occlusion.png")[..., 0], np.load("a.id.npy")
    rows, columns = np.nonzero(ids == 2)
    by_the_box = np.zeros_like(ids, bool)
    by_the_box[rows.min() - 30 : rows.max() + 30, columns.min() - 30 : columns.max() + 30] = True
    # The open floor is untouched, also around the plane that floats far above it.
    assert occlusion[by_the_box].min() < 200 and occlusion[~by_the_box].min() >= 254
    assert (render(scene | {"ssao": False}) - render(scene)).max() > 20
    sunlit = scene | {"ambient": 0, "lights": [sun([0, -1, -1])]}
    assert np.array_equal(render(sunlit), render(sunlit | {"ssao": False}))


def test_no_sun_gets_into_a_closed_room():
    scene = top([{"type": "box", "size": [9, 50, 9]}, {"type": "sphere"}], lights=[sun([0.1, -1, 0], shadow=True)], **DARK)
    assert render(scene)[..., :3].max() == 0


def test_a_huge_floor_on_the_ground_keeps_shadows_sharp():
    objects = [{"type": "plane", "size": 5000}, {"type": "plane", "position": [0, 2, 0]}]
    camera = {"position": [0, 6, 9], "target": [0, 0, 0], "fov": 80}
    alone, grounded = (render(top(objects, lights=[sun([1, -1, 0], shadow=True)], camera=camera, ground=ground, **DARK)) for ground in (False, True))
    assert (alone[128:, :, 1] == 0).sum() > 30 and np.array_equal(alone[120:], grounded[120:])


def test_a_ground_through_an_object_hides_what_is_under_it():
    ball = {"type": "sphere", "material": {"shading": "unlit", "color": "red"}}
    image = render({"size": [64, 64], "objects": [ball], "ground": {"height": 0}, "camera": {"position": [0, 0.2, 3], "target": [0, 0, 0]}})
    red = image[..., 0] > 3 * image[..., 1]
    assert red[:30].sum() > 400 and not red[37:].any()


BURIED = {"type": "sphere", "position": [0, -0.55, 0], "material": {"shading": "unlit", "color": "red"}}


def test_a_translucent_ground_tints_what_is_under_it():
    image = render(top([BURIED], ground={"height": 0, "color": "#00000040"}))
    assert near(at(image, 0, 0, 8), [255 - 0x40, 0, 0, 255])


def test_what_a_ground_hides_is_in_no_buffer_and_casts_no_shadow():
    scene = {"size": [64, 64], "objects": [BURIED], "ground": {"height": 0}}
    assert not aov(scene, "id").any() and np.all(pixels("out.png") == pixels("out.png")[0, 0])


@pytest.mark.parametrize("samples", [1, 4])
def test_the_grounds_shadow_lies_over_a_screen_and_under_points(samples):
    scene = {"size": [96, 96], "samples": samples, "ground": True}
    box = {"type": "box"}
    screen = {"type": "screen", "material": {"color": "#e1e5eb"}}
    assert np.abs(render(scene | {"objects": [screen, box]}) - render(scene | {"objects": [box]})).max() <= 2
    dots = {"type": "points", "vertices": [[0, 0, 0], [1, 1, 0]], "point_size": 12, "material": {"shading": "unlit", "color": "red"}}
    assert (render(scene | {"objects": [dots]})[..., :3] == [255, 0, 0]).all(-1).sum() >= 2 * 11 * 11


@pytest.mark.parametrize("fields, words", [
    ({"type": "box", "material": {"shading": "unlit", "emissive": "red"}}, "not lit"),
    ({"type": "screen", "material": {"roughness": 1}}, "not lit"),
    ({"type": "box", "material": {"emissive_strength": 2}}, "no emissive colour"),
    ({"type": "patch", "domain": "isolines", "state": {"cull": "back"}}, "only on faces")])
def test_a_field_with_no_effect_is_reported(fields, words):
    assert words in run("check", save("a.json", {"objects": [fields]})).stderr


def test_gouraud_shading_needs_the_built_in_vertex_stage():
    Path("a.vert").write_text("void main() { gl_Position = vec4(0); }")
    assert "gouraud" in refusal(top([{"type": "box", "material": {"shading": "gouraud"}, "shader": {"vertex": "a.vert"}}]))


def test_an_orthographic_view_is_filled_by_the_ground():
    camera = {"projection": "orthographic", "position": [0, 0.6, 1.2], "target": [0, 0, 0], "height": 3}
    assert render(top([{"type": "box", "size": [1.5, 0.1, 1.5]}], camera=camera, ground={"color": "white"}))[-20, 128, 0] > 100


def test_a_huge_floor_has_no_dark_line_at_its_horizon():
    for height in 0.3, 0.37, 0.45:
        camera = {"position": [0, height, 5], "target": [0, 0, 0]}
        image = render({"size": [32, 120], "camera": camera, "objects": [{"type": "plane", "size": 1e4}]})[..., 1]
        assert image.min() >= min(image[0, 0], image[-1, 0]) - 6
