"""Each feature at a usual size and at ten times that, to show what is slow and what grows faster than its job."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import inputs
from .inputs import Json, crowd
from .measure import (ROOT, Command, Failed, Plan, driver_share, measure, megabytes, print_header, print_row, tessera)
from .terrain import Terrain

Maker = Callable[[int], Command]

DOME = ROOT / "scenes" / "dome.json"
STUDIO: Json = {"ground": True, "objects": crowd(9)}


def drawn(scene: Callable[[int], Json], *options: str, pictures: int = 1) -> Maker:
    return lambda n: Command(
        tessera("render", inputs.scene_file(f"wide-{n}", scene(n)), "-o", "{frame}.png", *options), pictures)


def one(item: Callable[[int], Json]) -> Maker:
    return drawn(lambda n: {"objects": [item(n)]})


def sized(thousand_pixels: int) -> tuple[int, int]:
    height = round(math.sqrt(thousand_pixels * 1000 * 9 / 16))
    return height * 16 // 9, height


def studio(*options: str, pictures: int = 1, **fields: Any) -> Maker:
    return drawn(lambda n: STUDIO | {"size": sized(n)} | fields, *options, pictures=pictures)


def lit(kind: str, shadow: bool) -> Maker:
    def light(turn: float, count: int) -> Json:
        x, z = math.cos(turn * math.tau), math.sin(turn * math.tau)
        place = {"position": [1.5 + 4 * x, 5, 1.5 + 4 * z], "intensity": 30 / count}
        aims: dict[str, Json] = {"directional": {"direction": [x, -1.5, z], "intensity": 1 / count},
                                 "spot": place | {"target": [1.5, 0, 1.5]}, "point": place}
        return {"type": kind, "shadow": shadow} | aims[kind]

    if shadow:  # Ten shadows are more than a scene may have, so the picture grows instead.
        return studio(lights=[light(0.1, 1)])
    return drawn(lambda n: STUDIO | {"lights": [light(i / n, n) for i in range(n)]})


def inline(kind: str) -> Maker:
    def item(count: int) -> Json:
        terrain = Terrain(count)
        indices = {"triangles": terrain.faces, "lines": terrain.faces[:, :2], "points": np.arange(len(terrain.uvs))}
        return {"type": kind, "vertices": terrain.positions.astype(float).round(4).tolist(),
                "indices": indices[kind].ravel().tolist(), "colors": {"random": 1}}

    return one(item)


def model(kind: str) -> Maker:
    return lambda n: Command(tessera("render", inputs.terrain(kind, n), "-o", "out.png"))


def shader(thousand_pixels: int) -> Command:
    file = inputs.kept("rings.frag", lambda path: path.write_text(
        "void mainImage(out vec4 c, vec2 p) { c = vec4(0.5 + 0.5 * sin(length(p) / vec3(9, 23, 57)), 1); }"))
    return Command(tessera("render", file, "--size", "{}x{}".format(*sized(thousand_pixels)), "-o", "out.png"))


def sheet(cells: int) -> Command:
    return Command(tessera("sweep", DOME, "--vary", "dome.level=1..16", "--vary", f"camera.orbit=1..{cells // 16}",
                           "--sheet", "sheet.png"))


def video(kind: str) -> Maker:
    return lambda n: Command(tessera("render", ROOT / "scenes" / "wave.json", "--frames", str(n), "-o", f"a.{kind}"), 0)


def terrain_patch(patches: int) -> Json:
    return {"type": "patch", "grid": [patches // 4, 4], "level": 32, "rotation": [-90, 0, 0],
            "displace": {"function": "hann", "height": 0.5}}


# The usual size, its unit, and the command for a size.
FEATURES: dict[str, tuple[int, str, Maker]] = {
    "patch": (16, "patches", one(terrain_patch)),
    "wave": (20_000, "cells", one(lambda n: {"type": "wave", "segments": math.isqrt(n)})),
    **{kind: (100_000, "inline vertices", inline(kind)) for kind in ("triangles", "lines", "points")},
    "boxes": (1000, "objects", drawn(lambda n: {"ground": True, "objects": crowd(n, type="box")})),
    "spheres": (100, "objects", drawn(lambda n: {"ground": True, "objects": crowd(n, type="sphere")})),
    "transparent": (100, "objects",
                    drawn(lambda n: {"objects": crowd(n, type="box", material={"color": "#3070c080"})})),
    "wireframe": (20, "objects", drawn(lambda n: {"objects": crowd(n, draw="solid+wireframe")})),
    "shader": (920, "thousand pixels", shader),
    "texture": (1_000_000, "texels",
                one(lambda n: {"type": "sphere", "material": {"texture": str(inputs.texture(n))}})),
    **{kind: (3, "lights", lit(kind, False)) for kind in ("directional", "spot", "point")},
    **{f"{kind}-shadow": (920, "thousand pixels", lit(kind, True)) for kind in ("directional", "spot", "point")},
    "studio": (920, "thousand pixels", studio()),
    "samples-16": (920, "thousand pixels", studio(samples=16)),
    "ssao": (920, "thousand pixels", studio(ssao=True)),
    "environment": (520_000, "texels",
                    drawn(lambda n: STUDIO | {"environment": {"file": str(inputs.environment(n)), "backdrop": True}})),
    "skinning": (1, "MB, 10 frames", lambda n: Command(
        tessera("render", inputs.terrain("skinned.glb", n), "--frames", "10", "-o", "{frame}.png"), 10)),
    **{kind: (4, "MB", model(kind)) for kind in ("glb", "obj", "stl", "ply", "off", "3mf", "dae")},
    "buffers": (920, "thousand pixels", studio("--aov", "depth,normal,id", pictures=4)),
    "sheet": (16, "cells", sheet),
    **{kind: (30, "frames", video(kind)) for kind in ("gif", "mp4", "webm")},
    "compare": (920, "thousand pixels", lambda n: Command(
        tessera("compare", *inputs.differing_pictures(sized(n)), "--diff", "diff.png"), status=1)),
    "test": (20, "scenes", lambda n: Command(tessera("test", inputs.suite(n)), 0)),
    "report": (20, "failing scenes",
               lambda n: Command(tessera("test", inputs.suite(n), "--set", "camera.elevation=30"), 0, status=1)),
    "inspect": (10, "objects", lambda n: Command(
        tessera("inspect", inputs.scene_file(f"wide-{n}", {"objects": crowd(n)}), "--pixel", "640,360"), 0)),
}


def run(names: list[str], plan: Plan) -> bool:
    """Prints the table, and tells whether every run made its pictures."""
    print_header(["feature", "usual size", "usual, s", "ten times, s", "growth", "peak MB"]
                 + ["CPU time in the driver"] * plan.driver_share)
    good = True
    for name in names:
        count, unit, make = FEATURES[name]
        try:
            commands = {"usual": make(count), "large": make(10 * count)}
            usual, large = measure(f"wide-{name}", commands, plan)
            print_row([name, f"{count:,} {unit}", f"{usual.seconds:.3f}", f"{large.seconds:.3f}",
                       f"{large.seconds / usual.seconds:.1f}x",
                       f"{megabytes(usual.peak_bytes)}, {megabytes(large.peak_bytes)}"]
                      + ([driver_share(commands["large"])] if plan.driver_share else []))
        except Failed as reason:
            print(f"{name}: failed: {reason}", file=sys.stderr)
            good = False
    return good
