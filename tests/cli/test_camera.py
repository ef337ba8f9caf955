import json
import math

import numpy as np
import pytest
from harness import pixels, render, run, save
from probes import aov, covered, front, quad, refusal


def cube(camera=None, **fields):
    return {"size": [160, 120], "ground": True, "camera": camera or {}, "objects": [{"type": "box"} | fields]}


def assert_alike(first, second):
    assert np.mean(np.abs(first - second).max(axis=-1) > 3) < 0.002


@pytest.mark.parametrize("distance", [1e3, 1e6])
def test_moving_everything_changes_nothing(distance):
    def moved(by):
        return cube({"position": [3 + by, 2 + by, 4 + by], "target": [by] * 3}, position=[by] * 3)

    assert_alike(render(moved(distance)), render(moved(0)))


def test_vertices_far_from_the_origin_keep_their_precision():
    def triangle(by):
        corners = [[by, by, by], [by + 0.01, by, by], [by, by + 0.01, by + 0.003]]
        return {"size": [80, 60], "objects": [{"type": "triangles", "vertices": corners}]}

    assert_alike(render(triangle(1e6)), render(triangle(0)))


@pytest.mark.parametrize("scale", [1e-4, 1e5])
def test_a_fitted_camera_gives_one_picture_at_any_scale(scale):
    assert_alike(render(cube(scale=scale) | {"ssao": True}), render(cube() | {"ssao": True}))


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("size", [[9, 1, 1], [1, 9, 1], [1, 1, 1]])
def test_a_fitted_scene_is_large_centred_and_whole(projection, size):
    ids = aov(cube({"projection": projection}, size=size) | {"ground": False}, "id")
    rows, columns = np.nonzero(ids)
    assert max(np.ptp(rows) / 120, np.ptp(columns) / 160) == pytest.approx(0.84, abs=0.02)
    assert abs(rows.min() + rows.max() - 119) <= 2 and abs(columns.min() + columns.max() - 159) <= 2


def test_azimuth_elevation_and_zoom():
    def seen(**camera):
        return aov(cube({"projection": "orthographic"} | camera) | {"ground": False}, "normal")

    assert seen(azimuth=90, elevation=0)[60, 80] == pytest.approx([1, 0, 0], abs=1e-6)
    assert seen(azimuth=0, elevation=90)[60, 80] == pytest.approx([0, 1, 0], abs=1e-6)
    assert seen(zoom=0.5).any(axis=-1).sum() == pytest.approx(seen().any(axis=-1).sum() / 4, rel=0.02)


def test_fov_is_vertical():
    image = render(front([quad()], size=[200, 100], camera={"position": [0, 0, 4], "target": [0, 0, 0], "fov": 90}))
    assert covered(image)[:, 100].sum() == pytest.approx(100 / 4 / math.tan(math.radians(45)), abs=1)


def test_the_eye_straight_above_gives_a_top_view():
    scene = cube({"position": [0, 6, 0], "target": [0, 0, 0]}, position=[0, 0, -1])
    assert aov(scene, "normal")[20, 80] == pytest.approx([0, 1, 0], abs=1e-6)


def test_the_eye_at_its_target_is_refused():
    assert "camera.position" in refusal(cube({"position": [1, 2, 3], "target": [1, 2, 3]}))


def test_nothing_in_view_gives_the_background_and_a_warning():
    result = run("render", save("a.json", front([quad(position=[50, 0, 0])], background="navy")))
    assert "nothing is in view" in result.stderr and np.all(pixels("a.png") == [0, 0, 128, 255])


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_depth_is_the_distance_along_the_view_axis(projection):
    depths = aov(front([quad(box=(-0.3, 0, 0.3, 0.3))], camera={"position": [0, 0, 2], "target": [0, 0, 0], "projection": projection}), "depth")
    assert depths.dtype == np.float32 and depths[:32].any() and not depths[32:].any()
    assert np.allclose(depths[depths > 0], 2, atol=1e-5)


def test_the_matrices_in_json_project_as_the_picture_does():
    scene = cube() | {"objects": [{"type": "box"}, {"type": "points", "name": "mark", "vertices": [[0.9, 0.7, 0.3]]}]}
    row = json.loads(run("render", save("a.json", scene), "--aov", "id", "--json").stdout)["frames"][0]
    x, y, _, w = np.array(row["projection"]) @ row["view"] @ [0.9, 0.7, 0.3, 1]
    assert row["ids"][str(np.load("a.id.npy")[int(60 - 60 * y / w), int(80 + 80 * x / w)])] == "mark"


def test_hidden_triangles_are_skipped_without_changing_the_picture():
    chance = np.random.default_rng(3)
    heap = [{"type": ["box", "sphere"][i % 2], "position": chance.uniform(-1, 1, 3).tolist(), "rotation": chance.uniform(0, 90, 3).tolist(),
             "scale": chance.uniform(0.02, 1, 3).tolist(), "material": {"color": chance.uniform(0, 1, 3).tolist()}} for i in range(60)]
    # An object with any culling of its own is drawn whole.
    whole = [shape | {"state": {"cull": "back"}} for shape in heap]
    for fields in {}, {"samples": 16}, {"camera": {"projection": "orthographic", "zoom": 3}}:
        first, second = (render({"size": [400, 300], "lights": [], "objects": objects} | fields) for objects in (heap, whole))
        assert np.array_equal(first, second)
