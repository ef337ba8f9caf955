import json
import math
import random
import subprocess

import numpy as np
import pytest
from harness import PROGRAM, ROOT, SANITIZED, render, run, save
from PIL import Image
from probes import aov, at, covered, frames, front, near, refusal, sun, top

Y, X = 2 - (np.indices((64, 64))[0] + 0.5) / 16, (np.indices((64, 64))[1] + 0.5) / 16 - 2
INSIDE = (np.abs(X) < 1) & (np.abs(Y) < 1)


def patch(**fields):
    return {"type": "patch", "name": "p"} | fields


def test_counts_equal_the_gls_own_for_random_levels():
    chance = random.Random(7)
    objects = []
    for index in range(270):
        domain = ["quads", "triangles", "isolines"][index % 3]
        levels = [chance.choice([1, 1, 2, 63.5, 64, round(chance.uniform(1, 12), 2)]) for _ in range(6)]
        objects.append({"type": "patch", "domain": domain, "spacing": ["equal", "fractional_even", "fractional_odd"][index // 3 % 3],
                        "outer": levels[: 4 - index % 3], "draw": "points" if index >= 216 else "solid",
                        "material": {"shading": "unlit"}} | ({"inner": levels[4 : 6 - index % 3]} if index % 3 < 2 else {}))
    scene = front(objects, size=[4, 4])
    measured = [row["primitives"] for row in json.loads(run("inspect", save("a.json", scene), "--json").stdout)["objects"]]
    sweep = front([], size=[4, 4], sweep={"objects": [[entry] for entry in objects]})
    assert [row["primitives"] for row in frames(sweep, "-o", "{index}.png")] == measured


@pytest.mark.parametrize("fields, count", [
    ({"level": 1}, 2), ({"level": 64}, 8192), ({"level": 64, "spacing": "fractional_odd"}, 7938),
    ({"level": 2.1, "spacing": "fractional_even"}, 32), ({"domain": "triangles", "level": 3}, 13),
    ({"domain": "isolines", "outer": [7, 12]}, 84), ({"level": 4, "draw": "points"}, 25),
    ({"level": 4, "draw": "solid+wireframe", "grid": [2, 3]}, 192)])
def test_counts_worked_out_by_hand(fields, count):
    assert frames(front([patch(**fields)], ground=True))[0]["primitives"] == count


def test_outer_levels_are_in_the_gls_order():
    image = covered(render(front([patch(inner=2, outer=[2, 3, 4, 5], draw="points", point_size=2)])))
    assert [edge.sum() // 2 for edge in (image[:, 16], image[48], image[:, 48], image[16])] == [3, 4, 5, 6]


@pytest.mark.parametrize("domain", ["quads", "triangles"])
def test_winding_decides_the_front(domain):
    def shows(winding):
        return covered(render(front([patch(domain=domain, winding=winding, state={"cull": "back"})]))).any()

    assert shows("ccw") and not shows("cw")


def test_the_hann_dome_has_its_heights_and_normals():
    scene = front([patch(level=64, displace={"function": "hann", "height": 0.8})])
    r = np.hypot(X, Y) / 2
    assert np.abs(5 - aov(scene, "depth") - 0.8 * np.cos(math.pi * r / 2) ** 2)[INSIDE].max() < 1e-3
    slope = 0.8 * math.pi / 2 * np.sin(math.pi * r) / (4 * r)
    normals = np.stack([slope * X, slope * Y, np.ones_like(X)], -1)
    assert np.abs(aov(scene, "normal") - normals / np.linalg.norm(normals, axis=-1, keepdims=True))[INSIDE].max() < 5e-3


@pytest.mark.parametrize("grid", [1, 5])
def test_a_texture_displaces_with_all_16_bits(grid):
    # It rises towards its top by steps that 8 bits could not hold.
    Image.fromarray(np.repeat(np.arange(63, -1, -1, dtype=np.uint16)[:, None] * 3, 8, axis=1)).save("h.png")
    scene = front([patch(level=32, grid=grid, displace={"texture": "h.png", "height": 65535 / 192})])
    within = INSIDE & (np.abs(Y) < 0.9)
    assert np.abs(5 - aov(scene, "depth") - ((Y + 1) / 2 - 0.5 / 64))[within].max() < 2e-3
    assert np.abs(aov(scene, "normal")[within] - np.array([0, -0.5, 1]) / math.sqrt(1.25)).max() < 0.01


def test_a_displaced_surface_casts_its_displaced_shadow():
    dome = patch(rotation=[-90, 0, 0], level=32, displace={"function": "hann", "height": 3})
    image = render(top([{"type": "plane", "size": 8}, dome], lights=[sun([1, -1, 0], shadow=True)], ambient=0))
    assert at(image, 2.8, 0, 8)[0] == 0 and at(image, 3.4, 0, 8)[0] > 150


def test_a_bezier_patch_is_its_polynomial():
    # Evenly spaced x and y stay linear, and heights of 1 at only i = 1, j = 2 give B1(u) B2(v).
    points = [[2 * i / 3 - 1, 2 * j / 3 - 1, 4 * (i == 1 and j == 2)] for j in range(4) for i in range(4)]
    u, v = (X + 1) / 2, (Y + 1) / 2
    depths = aov(front([patch(surface="bezier", level=64, vertices=points)]), "depth")
    assert np.abs(5 - depths - 4 * 9 * u * (1 - u) ** 2 * v**2 * (1 - v))[INSIDE].max() < 2e-3


def test_a_collapsed_edge_has_a_sound_normal():
    fan = [[(2 * i / 3 - 1) * j / 3, 1 - 2 * j / 3, 0] for j in range(4) for i in range(4)]
    normals = aov(front([patch(surface="bezier", level=2, vertices=fan)]), "normal")
    assert normals.any(axis=-1).sum() > 400 and np.allclose(normals[normals.any(axis=-1)], [0, 0, 1], atol=1e-3)


@pytest.mark.parametrize("lod", [{"edge_pixels": 9}, {"distance": 0.2}])
@pytest.mark.parametrize("spacing", ["equal", "fractional_odd"])
def test_levels_follow_the_view_and_leave_no_cracks(lod, spacing):
    Image.fromarray(np.random.default_rng(1).integers(0, 255, (64, 64), dtype=np.uint8)).save("h.png")
    land = patch(scale=9, grid=12, lod=lod, spacing=spacing, displace={"texture": "h.png", "height": 0.01}, material={"shading": "unlit"})
    camera = {"position": [0, -2, 2], "target": [0, 0, 0], "fov": 40}
    assert render(front([land], size=[400, 400], samples=4, camera=camera)).min() == 255
    close, far = frames(front([land], camera=camera, size=[400, 400]), "--vary", "camera.position.2=2,40", command="sweep")
    assert close["primitives"] > 2 * far["primitives"]


def test_edge_pixels_gives_edges_of_that_length():
    # Each edge is 32 pixels long.
    assert frames(front([patch(lod={"edge_pixels": 4.1})]))[0]["primitives"] == 2 * 8 * 8


@pytest.mark.parametrize("smoothing", ["pn", "phong"])
def test_a_models_triangles_curve_towards_the_smooth_surface(smoothing):
    corners = "".join(f"v {x} {y} {z}\n" for x, y, z in [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)])
    faces = [(1, 3, 5), (3, 2, 5), (2, 4, 5), (4, 1, 5), (3, 1, 6), (2, 3, 6), (4, 2, 6), (1, 4, 6)]
    with open("o.obj", "w") as file:
        file.write(corners + "".join(f"f {a} {b} {c}\n" for a, b, c in faces))
    scene = front([{"type": "model", "file": "o.obj", "level": 16, "smoothing": smoothing}], size=[512, 512])
    # Halfway along an edge, both methods move from 0.5 to 0.625 and 0.6875 in each coordinate.
    reach = {"pn": 0.625, "phong": 0.6875}[smoothing]
    ids = aov(scene, "id")
    assert at(ids, reach - 0.02, reach - 0.02) == 1 and at(ids, reach + 0.02, reach + 0.02) == 0
    assert frames(scene)[0]["primitives"] == 8 * 384


def test_many_patches_at_the_top_level_are_whole_and_light():
    scene = front([patch(level=64, grid=32, material={"shading": "unlit"})], size=[256, 256])
    command = ["/usr/bin/time", "-f", "%M", PROGRAM, "render", save("a.json", scene), "--aov", "id"]
    kilobytes = int(subprocess.run(command, check=True, capture_output=True, text=True).stderr.split()[-1])
    assert np.load("a.id.npy").sum() == 128 * 128 and (SANITIZED or kilobytes < 300_000)


def test_the_vase_keeps_its_shape_at_the_top_level():
    fine, coarse = (covered(render(ROOT / "scenes/vase.json", "--set", f"vase.level={level}", "--set", "ground=false")) for level in (64, 24))
    assert np.sum(fine != coarse) < 0.01 * coarse.sum()


def test_solid_and_wireframe_shows_both():
    image = render(front([patch(level=2, draw="solid+wireframe", wire_color="red", line_width=2, material={"shading": "unlit"})]))
    assert near(at(image, 0.01, 0.5), [255, 0, 0]) and near(at(image, 0.75, 0.4), [255, 255, 255])


@pytest.mark.parametrize("fields, words", [
    ({"outer": [1, 2, 3]}, "quads domain has 4"), ({"level": 0.5}, "from 1 to 64"),
    ({"vertices": [[0, 0, 0]] * 5}, "multiple of 4"), ({"indices": [0, 1, 2, 4]}, "indices.3")])
def test_bad_patches_are_refused(fields, words):
    assert words in refusal(front([patch(**fields)]))


@pytest.mark.parametrize("domain", ["quads", "triangles"])
def test_no_part_of_a_dome_is_cropped_from_any_side(domain):
    # A second object that fills the view, and writes nothing, makes the whole picture be drawn.
    dome = patch(domain=domain, level=31, displace={"function": "hann", "height": 1.5}, material={"shading": "unlit"})
    for seed in range(4):
        turned = dome | {"rotation": np.random.default_rng(seed).uniform(0, 360, 3).tolist()}
        whole = [turned, {"type": "screen", "state": {"color_write": False}}]
        assert np.sum(render(front([turned], size=[400, 400])) != render(front(whole, size=[400, 400]))) <= 6


def test_two_displaced_patches_that_share_an_edge_have_no_crack():
    # The second walks the shared edge the other way.
    corners = [[-3, -3, 0], [0, -3, 0], [0, 3, 0], [-3, 3, 0], [3, 3, 0], [3, -3, 0]]
    pair = patch(vertices=corners, indices=[0, 1, 2, 3, 4, 2, 1, 5], level=13.3, spacing="fractional_odd", rotation=[10, 15, 7],
                 displace={"function": "hann", "height": 0.7}, material={"shading": "unlit"})
    assert render(front([pair], size=[900, 900], samples=4)).min() == 255
