"""Each piece of pipeline state, the buffers and the inspector, against the GL's rules."""

import json
import operator
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, pixels, render, run, save
from probes import aov, at, covered, front, near, quad

COMPARES = {"never": lambda a, b: False, "less": operator.lt, "equal": operator.eq, "less_equal": operator.le,
            "greater": operator.gt, "not_equal": operator.ne, "greater_equal": operator.ge, "always": lambda a, b: True}
THIRDS = [(-1.5, -1, -0.5, 1), (-0.5, -1, 0.5, 1), (0.5, -1, 1.5, 1)]
WHOLE = (-2, -2, 2, 2)


def marker(value, **fields):
    return quad(box=WHOLE, state={"color_write": False, "depth": {"write": False}, "stencil": {"ref": value, "pass": "replace"}}) | fields


def inspect(scene, *arguments):
    return json.loads(run("inspect", save("a.json", scene), "--json", *arguments).stdout)


@pytest.mark.parametrize("name", COMPARES)
def test_depth_and_stencil_comparisons(name):
    by_depth = [quad("red", z, box, state={"depth": {"test": name}}) for z, box in zip((1, 0, -1), THIRDS)]
    by_stencil = [quad("red", 0, box, state={"stencil": {"test": name, "ref": ref}}) for ref, box in zip((4, 5, 6), THIRDS)]
    for objects in [quad("blue", box=WHOLE), *by_depth], [marker(5), *by_stencil]:
        image = render(front(objects))
        assert [at(image, x, 0)[0] == 255 for x in (-1, 0, 1)] == [COMPARES[name](value, 0) for value in (-1, 0, 1)]


def test_depth_writing_can_be_turned_off():
    assert at(render(front([quad("red", 1, state={"depth": {"write": False}}), quad("blue")])), 0, 0) == [0, 0, 255, 255]


@pytest.mark.parametrize("start, stencil, expected", [
    (5, {"pass": "keep"}, 5), (5, {"pass": "zero"}, 0), (5, {"pass": "replace", "ref": 9}, 9), (5, {"pass": "invert"}, 250),
    (255, {"pass": "increment"}, 255), (255, {"pass": "increment_wrap"}, 0), (0, {"pass": "decrement"}, 0),
    (0, {"pass": "decrement_wrap"}, 255), (5, {"test": "never", "fail": "increment", "pass": "zero"}, 6),
    (0xF0, {"pass": "replace", "ref": 0x0F, "write_mask": 0x3C}, 0xCC),
    (0x35, {"test": "equal", "ref": 0x05, "read_mask": 0x0F, "pass": "decrement"}, 0x34)])
def test_stencil_operations_and_masks(start, stencil, expected):
    probe = quad("red", 1, state={"stencil": {"test": "equal", "ref": expected}})
    assert at(render(front([marker(start), quad("blue", state={"stencil": stencil}), probe])), 0, 0) == [255, 0, 0, 255]


def test_the_depth_fail_operation():
    hidden = quad("blue", -1, WHOLE, state={"stencil": {"depth_fail": "increment"}})
    image = render(front([quad("lime"), hidden, quad("red", 1, WHOLE, state={"stencil": {"test": "equal", "ref": 1}})]))
    assert at(image, 0, 0)[:3] == [255, 0, 0] and at(image, 1.5, 0)[:3] == [0, 0, 255]


SOURCE, ALPHA, STORED = np.array([200, 100, 50]), 0.4, np.array([80, 160, 240])


@pytest.mark.parametrize("blend, expected", [
    ("none", SOURCE), ("alpha", SOURCE * ALPHA + STORED * (1 - ALPHA)), ("add", SOURCE * ALPHA + STORED),
    ("multiply", SOURCE * STORED / 255), ({"src": "one", "dst": "one", "equation": "subtract"}, SOURCE - STORED),
    ({"src": "src_alpha", "dst": "one", "equation": "reverse_subtract"}, STORED - SOURCE * ALPHA),
    ({"equation": "min"}, np.minimum(SOURCE, STORED)), ({"equation": "max"}, np.maximum(SOURCE, STORED)),
    ({"src": "constant_color", "dst": "one_minus_src_color", "constant": [0.5, 0, 1]}, SOURCE * [0.5, 0, 1] + STORED * (1 - SOURCE / 255))])
def test_blending_works_on_srgb_values_and_the_picture_stays_opaque(blend, expected):
    image = render(front([quad("rgba(200, 100, 50, 0.4)", state={"blend": blend})], background="rgb(80, 160, 240)"))
    assert near(at(image, 0, 0), [*np.clip(expected, 0, 255), 255])


@pytest.mark.parametrize("cull, turn, shows", [("back", 0, True), ("back", 180, False), ("front", 0, False), ("none", 180, True)])
def test_culling(cull, turn, shows):
    assert covered(render(front([quad(rotation=[0, turn, 0], state={"cull": cull})]))).any() == shows


def test_the_colour_mask():
    image = render(front([quad("#ffffff", state={"color_write": [True, False, True, True]})], background="#102030"))
    assert at(image, 0, 0) == [255, 32, 255, 255]


@pytest.mark.parametrize("samples", [1, 4])
def test_scissor_viewport_and_clip_planes(samples):
    def box_of(state):
        rows, columns = np.nonzero(covered(render(front([quad(state=state, position=[0, 0.5, 0])], samples=samples))))
        return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]

    assert box_of({}) == [16, 8, 48, 40]
    assert box_of({"scissor": [21, 3, 10, 14]}) == [21, 8, 31, 17]
    assert box_of({"viewport": [32, 0, 32, 16]}) == [40, 2, 56, 10]
    assert box_of({"clip_planes": [[1, 0, 0, 0.5], [0, -1, 0, 1]]}) == [24, 16, 48, 40]


def test_polygon_offset_settles_a_tie():
    for units, winner in (-8, [0, 0, 255]), (8, [255, 0, 0]):
        assert at(render(front([quad("red"), quad("blue", state={"polygon_offset": [0, units]})])), 0, 0)[:3] == winner


def test_no_object_inherits_anothers_state():
    everything = {"depth": {"test": "never", "write": False}, "stencil": {"test": "never"}, "blend": "multiply", "cull": "front",
                  "color_write": False, "scissor": [20, 20, 9, 9], "viewport": [5, 5, 50, 50], "clip_planes": [[1, 0, 0, -9]]}
    plain = [quad("teal"), quad("red", -1, WHOLE)]
    assert np.array_equal(render(front([quad(state=everything, draw="wireframe"), *plain])), render(front(plain)))


def test_arrays_are_exact_and_never_blended_at_edges():
    scene = front([quad(z=1, rotation=[0, 0, 30]), quad(z=-2, box=(0, -1.7, 1.7, 0))], samples=16)
    assert set(aov(scene, "id").flat) == {0, 1, 2} and set(np.round(aov(scene, "depth"), 5).flat) == {0, 4, 7}
    assert {tuple(n) for n in np.round(aov(scene, "normal"), 5).reshape(-1, 3)} == {(0, 0, 0), (0, 0, 1)}


def test_every_buffer_is_a_picture():
    run("render", ROOT / "scenes/lights.json", "--size", "96x64", "--aov", "depth,normal,id,stencil,shadow,occlusion,overdraw")
    names = {path.name.split(".")[1] for path in Path().glob("lights.*.png")}
    assert names == {"depth", "normal", "id", "stencil", "shadow", "shadow-bulb", "occlusion", "overdraw"}
    assert all(covered(pixels(f"lights.{name}.png")).any() for name in names - {"stencil"})


def test_overdraw_and_stencil_pictures_tell_values_apart():
    run("render", save("a.json", front([quad(z=1, state={"stencil": {"ref": 3, "pass": "replace"}}), quad(box=(0, -1, 2, 1))])), "--aov", "overdraw,stencil")
    none, first, both, second = (at(pixels("a.overdraw.png"), x, 0) for x in (-1.5, -0.5, 0.5, 1.5))
    assert none == [0, 0, 0, 255] and first == second and both not in (none, first)
    assert covered(pixels("a.stencil.png")).sum() == 32 * 32


def test_inspect_counts_each_stage_and_shows_the_drawing_order():
    close, far = quad(z=1, name="close"), {"type": "patch", "name": "far", "level": 4, "scale": 1.5}
    rows = inspect(front([close, far, quad(name="gone", position=[9, 0, 0])]))["objects"]
    counts = [[row[key] for key in ("name", "vertices", "patches", "primitives", "after_clipping", "samples_passed")] for row in rows]
    assert counts == [["close", 6, 0, 2, 2, 1024], ["far", 4, 1, 32, 32, 48 * 48 - 1024], ["gone", 6, 0, 2, 0, 0]]
    assert rows[0]["fragments_shaded"] >= 1024 and inspect(front([far, close]))["objects"][0]["samples_passed"] == 48 * 48


def test_a_pixels_history_names_each_test():
    rejecting = {"cull": {"cull": "front"}, "clip": {"clip_planes": [[1, 0, 0, -0.5]]}, "scissor": {"scissor": [0, 0, 8, 8]},
                 "stencil": {"stencil": {"test": "equal", "ref": 1}}}
    objects = [quad("red", name="wall"), quad(z=-1, name="depth"), *(quad(z=1, name=name, state=state) for name, state in rejecting.items()),
               quad("#0000ff80", 2, name="glass"), quad(position=[3, 0, 0])]
    pixel = inspect(front(objects), "--pixel", "30,28")["pixel"]
    assert [(event["name"], event["result"], round(event["distance"], 3), event["color_after"]) for event in pixel["history"]] == [
        ("wall", "drawn", 5, "#ff0000"), ("depth", "rejected by depth", 6, "#ff0000"),
        *((name, f"rejected by {name}", 4, "#ff0000") for name in rejecting), ("glass", "drawn", 3, "#7f0080")]
    assert pixel["color"] == "#7f0080" and render(front(objects))[28, 30, :3].tolist() == [127, 0, 128]
    assert "--pixel" in run("inspect", "a.json", "--pixel", "64,0", status=2).stderr


def test_the_stage_sheet_holds_the_shaded_picture():
    run("inspect", save("a.json", front([quad("#12ab34")], size=[256, 256])), "--sheet", "stages.png")
    sheet = pixels("stages.png")
    rows, columns = np.nonzero(np.all(sheet[..., :3] == [0x12, 0xAB, 0x34], axis=-1))
    assert len(rows) == 128 * 128 and rows.min() > sheet.shape[0] / 2 and columns.min() > sheet.shape[1] / 2
