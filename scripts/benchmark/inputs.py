"""Generated inputs. The large ones are kept between runs."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .measure import WORK, Command, Size, emptied, execute, tessera
from .terrain import write_terrain

INPUTS = WORK / "inputs"

Json = dict[str, Any]


def kept(name: str, write: Callable[[Path], object]) -> Path:
    path = INPUTS / name
    if not path.exists():
        INPUTS.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"partial-{name}")
        write(partial)
        partial.rename(path)
    return path


def prepare(*arguments: str | Path) -> None:
    execute(Command(tessera(*arguments)), WORK / "out" / "scratch")


def scene_file(name: str, scene: Json) -> Path:
    path = INPUTS / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(scene))
    return path


def terrain(kind: str, megabytes: int) -> Path:
    return kept(f"terrain-{megabytes}.{kind}", lambda path: write_terrain(path, kind, megabytes))


def ripples(width: int, height: int) -> Any:
    """RGB bytes with detail at every place."""
    y, x = np.mgrid[:height, :width]
    return np.stack([128 + 100 * np.sin(x / n) * np.cos(y / n) for n in (9, 23, 57)], 2).astype("u1")


def texture(pixels: int) -> Path:
    side = int(pixels**0.5)
    return kept(f"texture-{side}.png", lambda path: Image.fromarray(ripples(side, side)).save(path, compress_level=1))


def environment(pixels: int) -> Path:
    height = int((pixels / 2)**0.5)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {2 * height}\n".encode()
    return kept(f"sky-{height}.hdr", lambda path: path.write_bytes(
        header + np.insert(ripples(2 * height, height), 3, 128, axis=2).tobytes()))


def crowd(count: int, **fields: Any) -> list[Json]:
    """Objects of many colours in rows on the floor; `fields` replace their own."""
    side = int((count - 1)**0.5) + 1
    return [{"type": "sphere" if i % 2 else "box", "position": [1.5 * (i % side), 0, 1.5 * (i // side)],
             "material": {"color": [i * 0.37 % 1, i * 0.61 % 1, 0.6]}} | fields for i in range(count)]


def differing_pictures(size: Size) -> list[Path]:
    """A shadowed still life, and the same with one object moved."""
    scene = scene_file("still-life", {"size": size, "ground": True, "objects": crowd(16),
                                      "camera": {"position": [9, 5, 11], "target": [2, 0, 2]}})

    def picture(x: float) -> Path:
        return kept(f"still-life-{size[0]}-{x}.png",
                    lambda path: prepare("render", scene, "--set", f"objects.15.position=[{x},0,4.5]", "-o", path))

    return [picture(4.5), picture(4.8)]


def suite(count: int) -> Path:
    """A folder of small scenes, with goldens from this build."""
    folder = emptied(INPUTS / f"suite-{count}")
    for i in range(count):
        scene_file(f"{folder.name}/{i:04}",
                   {"size": [512, 512], "ground": True, "camera": {"azimuth": i * 7}, "objects": crowd(1 + i % 5)})
    prepare("test", folder, "--update")
    return folder
