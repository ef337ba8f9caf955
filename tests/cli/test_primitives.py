"""Triangles, lines, points, waves, shapes, transforms, alpha and antialiasing."""

import math

import numpy as np
import pytest
from harness import render
from PIL import Image
from probes import aov, at, covered, frames, front, near, quad, top


def in_pixels(kind, vertices, **fields):
    return {"type": kind, "space": "pixels", "vertices": vertices} | fields


def test_vertex_colours_interpolate_as_srgb_values():
    image = render(front([in_pixels("triangles", [[0, 0], [64, 0], [0, 64]], colors=["#f00", "#0f0", "#00f"])]))
    for x, y in (5, 5), (30, 10), (8, 40):
        green, blue = (x + 0.5) / 64, (y + 0.5) / 64
        assert near(image[y, x], 255 * np.array([1 - green - blue, green, blue]))


def test_random_colours_are_the_splitmix64_sequence():
    # The published first two numbers for the seed 0 are 0xE220A8397B1DCDAF and 0x6E789E6AA1B965F4.
    points = in_pixels("points", [[10, 10], [30, 10]], colors={"random": 0}, point_size=4)
    image = render(front([points]))
    assert image[10, 10, :3].tolist() == [0xAF, 0xCD, 0x1D] and image[10, 30, :3].tolist() == [0xF4, 0x65, 0xB9]
    faded = render(front([points | {"colors": {"random": 0, "alpha": True}}], background="transparent"))
    assert faded[10, 10].tolist() == [0xAF, 0xCD, 0x1D, 0x7B]


def test_line_width_and_point_size_are_in_pixels():
    image = render(front([in_pixels("lines", [[8, 10], [56, 10]], line_width=6), in_pixels("points", [[32, 40]], point_size=10)]))
    assert covered(image)[:25, 20].sum() == 6 and covered(image)[25:].sum() == 100


def test_overlays_cover_3d_objects_in_the_order_listed():
    everywhere = [[0, 0], [200, 0], [0, 200]]
    layers = [in_pixels("triangles", everywhere, material={"color": color}) for color in ("#ff000080", "#0000ff80")]
    assert near(at(render(front([*layers, quad("lime", z=3.9)])), 0, 0), [64, 63, 128])


def test_transparent_objects_are_drawn_far_to_near():
    far, close = quad("#ff000080", z=-1), quad("#0000ff80", z=1)
    image = render(front([close, far]))
    assert np.array_equal(image, render(front([far, close]))) and near(at(image, 0, 0), [64, 0, 128])


@pytest.mark.parametrize("samples", [4, 16])
def test_edges_on_a_transparent_background_keep_their_colour(samples):
    image = render(front([in_pixels("triangles", [[3, 5], [61, 13], [20, 58]])], samples=samples, background="transparent"))
    alphas = set(image[..., 3].flat)
    assert np.all(image[image[..., 3] > 0][:, :3] == 255) and samples * 0.8 < len(alphas) <= samples + 2
    assert image[..., 3].sum() / 255 == pytest.approx((58 * 53 - 8 * 17) / 2, rel=0.005)


def test_a_translucent_background_is_written_with_straight_alpha():
    image = render(front([quad("#ffffff80")], background="#12345620", samples=4))
    assert image[0, 0].tolist() == image[15, 15].tolist() == [0x12, 0x34, 0x56, 0x20]
    over, under = 128 / 255, 32 / 255 * (1 - 128 / 255)
    assert near(at(image, 0, 0), [*((255 * over + np.array([18, 52, 86]) * under) / (over + under)), 255 * (over + under)])


def test_a_picture_larger_than_a_tile_has_no_seams():
    gradient = in_pixels("triangles", [[0, 0], [9000, 0], [0, 9000]], colors=["#000", "#f00", "#0f0"])
    image = render(front([gradient], size=[2501, 2203], samples=4))
    y, x = np.indices(image.shape[:2]) + 0.5
    assert np.abs(image[..., 0] - 255 * x / 9000).max() < 0.6 and np.abs(image[..., 1] - 255 * y / 9000).max() < 0.6


def test_scale_then_rotation_about_x_y_z_then_position():
    # (1, 0, 0) scales to (0.5, 0, 0); X leaves it, Y turns it to -Z, and Z leaves that. (0, 1, 0) goes to +Z, +X, +Y.
    points = {"type": "points", "vertices": [[1, 0, 0], [0, 1, 0]], "scale": [0.5, 1.5, 1], "rotation": [90, 90, 90],
              "position": [1, -1, 0], "point_size": 4}
    depths = aov(front([points]), "depth")
    assert at(depths, 1, -1) == pytest.approx(5.5) and at(depths, 1, 0.5) == pytest.approx(5)


def test_a_wave_has_the_formulas_heights_and_normals():
    sines = [{"amplitude": 0.3, "wavelength": 3, "direction": [3, 4], "period": 2},
             {"amplitude": 0.1, "wavelength": 2, "direction": [0, -1], "period": 5}]
    scene = top([{"type": "wave", "size": [10, 10], "segments": [400, 400], "waves": sines}], side=64, time=0.7)
    z, x = (np.indices((64, 64)) + 0.5) / 8 - 4
    first, second = 2 * math.pi * ((0.6 * x + 0.8 * z) / 3 + 0.35), 2 * math.pi * (-z / 2 + 0.14)
    assert np.abs(20 - aov(scene, "depth") - 0.3 * np.sin(first) - 0.1 * np.sin(second)).max() < 2e-3
    slope = 0.2 * math.pi * np.cos(first)
    normals = np.stack([-0.6 * slope, np.ones_like(x), -0.8 * slope + 0.1 * math.pi * np.cos(second)], -1)
    assert np.abs(aov(scene, "normal") - normals / np.linalg.norm(normals, axis=-1, keepdims=True)).max() < 5e-3


def test_a_waves_wireframe_has_no_diagonals():
    image = render(top([{"type": "wave", "size": 6.1, "segments": 2, "waves": [], "draw": "wireframe"}], side=64))
    assert not covered(image)[10:30, 10:30].any() and covered(image)[20].sum() == 3


def test_shapes_have_their_sizes():
    scene = front([{"type": "sphere", "radius": 0.9, "position": [-1, 0, 0]}, {"type": "box", "size": [1, 2, 3], "position": [1, 0, 0]}])
    ids, depths = aov(scene, "id"), aov(scene, "depth")
    assert (ids == 1).sum() == pytest.approx(math.pi * 14.4**2, rel=0.02) and (ids == 2).sum() == 16 * 32
    assert at(depths, 1, 0) == pytest.approx(3.5) and depths[ids == 1].min() == pytest.approx(4.1, abs=0.01)
    assert frames(scene)[0]["primitives"] == 2 * 64 * 32 + 12


def test_a_texture_starts_at_its_bottom_left_and_wraps():
    Image.fromarray(np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [200, 100, 50]]], np.uint8)).save("t.png")
    card = quad(uvs=[[0, 0], [2, 0], [2, 1], [0, 1]], box=(-2, -1, 2, 1))
    for wrap, third in ("repeat", [0, 0, 255]), ("mirror", [200, 100, 50]), ("clamp", [200, 100, 50]):
        card["material"]["texture"] = {"file": "t.png", "filter": "nearest", "wrap": wrap}
        image = render(front([card]))
        assert [at(image, x, y)[:3] for x, y in [(-1.5, -0.5), (-0.5, 0.5), (0.5, -0.5)]] == [[0, 0, 255], [0, 255, 0], third]


def test_distant_texels_are_averaged_as_light():
    Image.fromarray((np.indices((256, 256)).sum(axis=0) % 2 * 255).astype(np.uint8)).save("checks.png")
    card = quad(uvs=[[0, 0], [1, 0], [1, 1], [0, 1]]) | {"material": {"color": "black", "emissive_texture": "checks.png"}}
    assert near(at(render(front([card], lights=[], ambient=0, tone_mapping="none")), 0, 0), [188] * 3)


def test_a_transparent_object_inside_another_is_drawn_first():
    outer, inner = ({"type": "box", "size": size, "material": {"shading": "unlit", "color": color}} for size, color in ((2, "#0000ff80"), (1, "#ff000080")))
    assert np.array_equal(render(front([outer, inner])), render(front([inner, outer])))


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "I;16"])
def test_a_5_by_5_texture_has_straight_rows_however_it_is_saved(mode):
    greys = np.arange(25, dtype=np.uint8).reshape(5, 5) * 10
    (Image.fromarray(greys.astype(np.uint16) * 257) if mode == "I;16" else Image.fromarray(greys).convert(mode)).save("t.png")
    card = quad(uvs=[[0, 0], [1, 0], [1, 1], [0, 1]], box=(-2, -2, 2, 2))
    card["material"]["texture"] = {"file": "t.png", "filter": "nearest"}
    assert np.array_equal(render(front([card], size=[5, 5]))[..., 1], greys)
