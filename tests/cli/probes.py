"""Scenes whose pixels can be worked out by hand, and the arithmetic to do it."""

import json

import numpy as np
from harness import run, save

SIDE = 64


def front(objects, **fields):
    """An orthographic view down -Z of x and y from -2 to 2, so that one unit is 16 pixels."""
    camera = {"position": [0, 0, 5], "target": [0, 0, 0], "projection": "orthographic", "height": 4, "near": 1, "far": 9}
    return {"size": [SIDE, SIDE], "samples": 1, "background": "black", "camera": camera, "objects": objects} | fields


def top(objects, side=256, height=8, **fields):
    """An orthographic view from above: x runs right, and z down the picture."""
    camera = {"position": [0, 20, 0], "target": [0, 0, 0], "projection": "orthographic", "height": height}
    return {"size": [side, side], "samples": 1, "background": "black", "camera": camera, "objects": objects} | fields


def at(image, x, y, height=4):
    """The pixel that holds a point of `front`; for `top`, give -z as y."""
    scale = image.shape[0] / height
    return image[int(image.shape[0] / 2 - y * scale), int(image.shape[1] / 2 + x * scale)].tolist()


def quad(color="white", z=0, box=(-1, -1, 1, 1), **fields):
    """Unlit, and counter-clockwise from +Z."""
    left, bottom, right, upper = box
    corners = [[left, bottom, z], [right, bottom, z], [right, upper, z], [left, upper, z]]
    return {"type": "triangles", "vertices": corners, "indices": [0, 1, 2, 0, 2, 3],
            "material": {"shading": "unlit", "color": color}} | fields


def sun(direction, **fields):
    return {"type": "directional", "direction": direction} | fields


def to_srgb(linear):
    return 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055)


def to_linear(stored):
    stored = np.asarray(stored) / 255
    return np.where(stored < 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)


def near(actual, expected, within=1):
    return bool(np.all(np.abs(np.asarray(actual)[..., : np.size(expected)] - expected) <= within))


def covered(image):
    """Where a picture differs from its top left pixel."""
    return np.any(image != image[0, 0], axis=-1)


def frames(scene, *arguments, command="render"):
    """The rows of --json."""
    return json.loads(run(command, save("scene.json", scene), "--json", *arguments).stdout)["frames"]


def aov(scene, name, *arguments):
    run("render", save("scene.json", scene), "-o", "out.png", "--aov", name, *arguments)
    return np.load(f"out.{name}.npy")


def refusal(scene, *arguments, command="render"):
    return run(command, save("scene.json", scene), *arguments, status=2).stderr
