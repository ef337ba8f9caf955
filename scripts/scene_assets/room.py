"""The furnished room of scenes/interior.json, in metres. Its windows are in the wall at x = -3."""

import random

from modelling import Model, ball, box, cylinder, lathe, turned


def add_shell(room: Model) -> None:
    room.add("floor", box((6, 0.1, 7)), (0, -0.1, 0.5))
    room.add("plaster", box((6.6, 0.1, 7.4)), (0, 3, 0.5))
    room.add("sage", box((6.6, 3.1, 0.2)), (0, -0.1, -3.1))
    room.add("plaster", box((6.6, 3.1, 0.2)), (0, -0.1, 4.1))
    room.add("plaster", box((0.2, 3.1, 7)), (3.1, -0.1, 0.5))
    room.add("plaster", box((0.24, 0.6, 7)), (-3.12, -0.1, 0.5))
    room.add("plaster", box((0.24, 0.3, 7)), (-3.12, 2.7, 0.5))
    for start, end in (-3, -2.3), (-0.9, -0.4), (1.0, 4):
        room.add("plaster", box((0.24, 2.2, end - start)), (-3.12, 0.5, (start + end) / 2))
    for middle in -1.6, 0.3:
        room.add("paint", box((0.32, 0.04, 1.52), 0.008), (-3.06, 0.48, middle))
        for offset, width in (-0.675, 0.05), (0, 0.05), (0.675, 0.05):
            room.add("paint", box((0.05, 2.2, width)), (-3.16, 0.5, middle + offset))
        for height in 0.52, 1.23, 1.94, 2.66:
            room.add("paint", box((0.04, 0.04, 1.4)), (-3.16, height, middle))
    room.add("paint", box((6, 0.12, 0.03), 0.006), (0, 0, -2.99))
    room.add("paint", box((0.03, 0.12, 7), 0.006), (-2.99, 0, 0.5))


def add_sofa(room: Model, x: float, z: float) -> None:
    room.add("rust", box((2.3, 0.2, 0.92), 0.04), (x, 0.15, z))
    room.add("rust", box((2.3, 0.66, 0.16), 0.06), (x, 0.17, z - 0.4))
    for side in -1, 1:
        room.add("rust", box((0.18, 0.46, 0.94), 0.07), (x + 1.1 * side, 0.15, z))
        room.add("rust", box((1.0, 0.17, 0.8), 0.06), (x + 0.505 * side, 0.34, z + 0.08))
        room.add("rust", turned(box((0.99, 0.44, 0.18), 0.075), 0, -12), (x + 0.505 * side, 0.49, z - 0.2))
        cushion = turned(turned(box((0.42, 0.4, 0.13), 0.06), 0, -22), 1, -22 * side)
        room.add("cream" if side < 0 else "navy", cushion, (x + 0.76 * side, 0.51, z + 0.06))
        for front in -1, 1:
            room.add("walnut", cylinder(0.018, 0.03, 0.16, 10), (x + 1.05 * side, 0, z + 0.38 * front))


def add_table(room: Model, x: float, z: float) -> None:
    top = lathe([(0, 0.37), (0.52, 0.37)], [(0.52, 0.37), (0.55, 0.385), (0.555, 0.4), (0.55, 0.41)],
                [(0.55, 0.41), (0, 0.41)], segments=48)
    room.add("walnut", top, (x, 0, z))
    for angle in 20, 140, 260:
        leg = [sheet.turned(2, 14) for sheet in cylinder(0.014, 0.028, 0.39, 10)]
        for sheet in leg:
            sheet.positions += (0.44, 0, 0)
        room.add("walnut", turned(leg, 1, angle), (x, 0, z))
    room.add("navy", turned(box((0.3, 0.03, 0.22), 0.004), 1, 18), (x + 0.2, 0.41, z + 0.16))
    room.add("cream", turned(box((0.25, 0.025, 0.18), 0.004), 1, 2), (x + 0.2, 0.44, z + 0.16))


def add_shelves(room: Model, x: float, z: float) -> None:
    chance = random.Random(5)
    for side in -1, 1:
        room.add("oak", box((0.035, 2.12, 0.34), 0.004), (x + 0.6 * side, 0, z))
    for level in range(6):
        y = 0.08 + 0.4 * level
        room.add("oak", box((1.18, 0.035, 0.33), 0.004), (x, y, z))
        place, end = (-0.57, 0.1 + 0.08 * level) if level % 2 == 0 else (-0.1, 0.52)
        while level < 5 and place < end:
            width = chance.uniform(0.025, 0.06)
            book = box((width, chance.uniform(0.2, 0.31), chance.uniform(0.18, 0.23)))
            cover = chance.choice(["cream", "cream", "navy", "rust", "ochre", "leaf", "paint"])
            room.add(cover, book, (x + place + width / 2, y + 0.035, z + 0.02))
            place += width + 0.003
        if level % 2 == 1:
            pot = lathe([(0, 0), (0.05, 0), (0.09, 0.05), (0.095, 0.11), (0.05, 0.18), (0.035, 0.2), (0.045, 0.23)])
            room.add(["ochre", "paint", "navy"][level // 2], pot, (x - 0.36, y + 0.035, z))


def add_plant(room: Model, x: float, z: float) -> None:
    chance = random.Random(2)
    room.add("cream", cylinder(0.17, 0.23, 0.42, 24), (x, 0, z))
    room.add("walnut", cylinder(0.205, 0.205, 0.005, 24), (x, 0.42, z))
    room.add("walnut", cylinder(0.018, 0.008, 1.35, 8), (x, 0.42, z))
    blade = [(0, 0), (0.006, 0.1), (0.06, 0.16), (0.1, 0.25), (0.095, 0.34), (0.05, 0.43), (0, 0.48)]
    for index in range(34):
        leaf = lathe(blade, segments=6)
        leaf[0].positions *= (1, 1, 0.12)
        leaf[0].normals *= (0.12, 0.12, 1)
        leaf = turned(turned(leaf, 0, 85 - 1.7 * index + chance.uniform(-10, 10)), 1, 137.5 * index)
        room.add("leaf", leaf, (x, 0.85 + 0.027 * index, z))


def add_lamp(room: Model, x: float, z: float) -> None:
    room.add("brass", cylinder(0.16, 0.15, 0.025, 24), (x, 0, z))
    room.add("brass", cylinder(0.011, 0.011, 1.38, 8), (x, 0, z))
    room.add("shade", lathe([(0.24, 1.36), (0.16, 1.7)], segments=32), (x, 0, z))


def make_room() -> Model:
    room = Model()
    for name, color in {"plaster": "#ece5d9", "sage": "#8fa39a", "rust": "#b8603c", "cream": "#eadfc8",
                        "navy": "#2f4560", "ochre": "#d9a441", "oak": "#c69c6a"}.items():
        room.material(name, color, 0.9)
    room.material("paint", "#f6f3ec", 0.5)
    room.material("walnut", "#65432c", 0.4)
    room.material("leaf", "#3f7a45", 0.45)
    room.material("brass", "#e2bb6b", 0.3, "Pm 1")
    room.material("shade", "#f5e6c8", 0.9, "Ke 0.95 0.78 0.52")
    for name, roughness in ("floor", 0.45), ("rug", 1), ("print", 0.8):
        room.material(name, "#ffffff", roughness, f"map_Kd {name}.jpg")
    add_shell(room)
    add_sofa(room, -0.75, -2.4)
    add_table(room, -0.7, -0.85)
    add_shelves(room, 1.85, -2.8)
    add_plant(room, -2.5, -2.45)
    add_lamp(room, 0.8, -2.6)
    room.add("rug", box((3.1, 0.012, 2.1)), (-0.7, 0, -0.95))
    room.add("ochre", turned(box((0.55, 0.36, 0.55), 0.1), 1, 25), (0.62, 0.012, -1.25))
    room.add("walnut", box((1.5, 1.0, 0.03), 0.005), (-0.75, 1.3, -2.985))
    room.add("print", box((1.44, 0.94, 0.01)), (-0.75, 1.33, -2.972))
    room.add("brass", ball(0.05), (-0.52, 0.515, -0.7))
    return room
