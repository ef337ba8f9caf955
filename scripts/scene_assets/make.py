#!/usr/bin/python3
"""Writes the models and textures in scenes/. Needs python3-numpy and python3-pil."""

from pathlib import Path

import textures
from modelling import Model, ball, box, cylinder, lathe, turned
from room import make_room

SCENES = Path(__file__).resolve().parents[2] / "scenes"


def make_lighthouse() -> Model:
    model = Model()
    model.material("tower", "#ffffff", 0.6, "map_Kd stripes.png")
    for name, color, roughness in [("rock", "#8d9096", 0.9), ("grass", "#7fa862", 0.9), ("iron", "#323a45", 0.4),
                                   ("wall", "#f4f1ea", 0.7), ("roof", "#c2402f", 0.6), ("lamp", "#ffd66b", 0.2)]:
        model.material(name, color, roughness)
    model.add("rock", cylinder(1.75, 1.6, 0.2, 48), (0.4, 0, 0))
    model.add("grass", cylinder(1.56, 1.5, 0.05, 48), (0.4, 0.2, 0))
    model.add("tower", lathe([(0.52, 0.25), (0.33, 2.3)], segments=32))
    model.add("iron", cylinder(0.36, 0.5, 0.1, 32), (0, 2.3, 0))
    model.add("iron", lathe([(0.48, 2.56), (0.49, 2.575), (0.48, 2.59), (0.47, 2.575), (0.48, 2.56)], segments=32))
    for index in range(12):
        post = cylinder(0.009, 0.009, 0.17, 5)
        for sheet in post:
            sheet.positions += (0.48, 2.4, 0)
        model.add("iron", turned(post, 1, 30 * index))
    model.add("lamp", cylinder(0.24, 0.24, 0.4), (0, 2.4, 0))
    model.add("roof", cylinder(0.35, 0.02, 0.3, 32), (0, 2.8, 0))
    model.add("iron", ball(0.045, 8), (0, 3.12, 0))
    model.add("wall", box((1.1, 0.55, 0.7)), (0.95, 0.25, 0))
    model.add("wall", turned(box((1.098, 0.49, 0.49)), 0, 45), (0.95, 0.627, -0.173))
    for side in -1, 1:
        model.add("roof", turned(box((1.2, 0.04, 0.6)), 0, 45 * side), (0.96, 0.945, 0.2 * side))
    model.add("iron", box((0.18, 0.36, 0.72)), (0.8, 0.25, 0))
    model.add("iron", box((0.18, 0.18, 0.72)), (1.2, 0.45, 0))
    return model


def make_pear() -> Model:
    """So few triangles that tessellating them shows."""
    model = Model()
    model.material("skin", "#c9c447", 0.45)
    model.material("stalk", "#6b4a2b")
    outline = [(0, 0), (0.34, 0.05), (0.5, 0.38), (0.37, 0.75), (0.22, 1.08), (0.14, 1.27), (0, 1.3)]
    model.add("skin", lathe(outline, segments=6))
    model.add("stalk", turned(lathe([(0.02, 0), (0.025, 0.24), (0, 0.26)], segments=4), 2, -15), (0, 1.27, 0))
    return model


def main() -> None:
    models = SCENES / "models"
    for name, model in ("lighthouse", make_lighthouse()), ("pear", make_pear()), ("room", make_room()):
        model.save(models / f"{name}.obj")
    textures.stripes().save(models / "stripes.png")
    for name, image in ("floor", textures.floorboards()), ("rug", textures.rug()), ("print", textures.landscape_print()):
        image.save(models / f"{name}.jpg", quality=88)
    heights, colors = textures.terrain()
    heights.save(SCENES / "textures" / "island-heights.png")
    colors.save(SCENES / "textures" / "island-colors.png")


if __name__ == "__main__":
    main()
