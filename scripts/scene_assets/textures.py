"""The example scenes' images, all worked out from seeded noise and formulas."""

import numpy as np
from modelling import Array
from PIL import Image


def noise(seed: int, cells: tuple[int, int], size: tuple[int, int]) -> Array:
    """Smooth values around 0, with so many cells across and down."""
    coarse = np.random.default_rng(seed).uniform(-1, 1, cells[::-1]).astype(np.float32)
    return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC), dtype=float)


def rgb(color: str) -> Array:
    return np.array(list(bytes.fromhex(color[1:])), dtype=float)


def to_image(values: Array) -> Image.Image:
    return Image.fromarray(np.clip(values + 0.5, 0, 255).astype(np.uint8))


def coordinates(width: int, height: int) -> list[Array]:
    return list(np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height))


def floorboards() -> Image.Image:
    u, v = coordinates(1024, 1024)
    chance = np.random.default_rng(1)
    row = (u * 32).astype(int)
    along = v * 4 + chance.uniform(0, 1, 32)[row]
    shade = chance.uniform(0.88, 1.06, (32, 6))[row, along.astype(int)] + 0.05 * noise(2, (400, 24), (1024, 1024))
    shade[(u * 32 % 1 < 0.035) | (along % 1 < 0.004)] *= 0.72
    return to_image(shade[..., None] * rgb("#c79e72"))


def rug() -> Image.Image:
    u, v = coordinates(768, 512)
    diamonds = np.abs(u * 7 % 1 - 0.5) + np.abs(v * 4 % 1 - 0.5)
    rim = np.minimum(np.minimum(u, 1 - u) * 1.5, np.minimum(v, 1 - v))
    line = np.where(rim > 0.06, np.clip(2 - 70 * np.abs(diamonds - 0.5), 0, 1), np.abs(rim - 0.05) < 0.007)[..., None]
    pile = 1 + 0.035 * noise(3, (256, 170), (768, 512))[..., None]
    return to_image(pile * (rgb("#e4dccb") * (1 - line) + rgb("#9aa19f") * line))


def landscape_print() -> Image.Image:
    u, v = coordinates(576, 376)
    picture = np.zeros((376, 576, 3)) + rgb("#f0e2c6")

    def paint(inside: Array, color: str) -> None:
        picture[:] += np.clip(inside * 376 + 0.5, 0, 1)[..., None] * (rgb(color) - picture)

    paint(0.17 - np.hypot((u - 0.64) * 1.53, v - 0.38), "#dd8047")
    for index, color in enumerate(["#c9b58f", "#7f9a93", "#456a73", "#27405a"]):
        paint(v - 0.52 - 0.11 * index - 0.07 * np.sin((6 + index) * u + 2.2 * index), color)
    paint(0.06 - np.minimum(np.minimum(u, 1 - u) * 1.53, np.minimum(v, 1 - v)), "#faf7f0")
    return to_image(picture)


def stripes() -> Image.Image:
    red = (coordinates(8, 320)[1] * 5).astype(int) % 2 == 0
    return to_image(np.where(red[..., None], rgb("#d0382f"), rgb("#f4f1ea")))


def terrain() -> tuple[Image.Image, Image.Image]:
    """An island's heights in 16 bits, and its colours."""
    size = (384, 384)
    u, v = coordinates(*size)
    ridges = sum(0.48**octave * (1 - 1.6 * np.abs(noise(20 + octave, (5 << octave,) * 2, size))) for octave in range(6))
    heights = np.maximum((0.45 + 0.5 * ridges) * np.exp(-9 * ((u - 0.5) ** 2 + (v - 0.48) ** 2)) - 0.13, 0)
    heights /= heights.max()
    stops = {0: "#3d7ea6", 0.004: "#6fb3c0", 0.012: "#d9c99b", 0.05: "#7fa35a", 0.3: "#4f7a45", 0.5: "#857a68",
             0.68: "#8f8a84", 0.76: "#f4f5f7"}
    level = heights * (1 + 0.1 * noise(9, (90, 90), size))
    colors = np.stack([np.interp(level, list(stops), [rgb(c)[i] for c in stops.values()]) for i in range(3)], -1)
    return Image.fromarray((heights * 65535).round().astype(np.uint16)), to_image(colors)
