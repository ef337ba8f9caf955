"""A few solids, and an OBJ writer: enough to build the example models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Point = Sequence[float]


@dataclass
class Sheet:
    """A grid of vertices, indexed [row, column]. It faces along columns x rows."""

    positions: Array
    normals: Array
    uvs: Array

    def turned(self, axis: int, degrees: float) -> "Sheet":
        c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        i, j = (axis + 1) % 3, (axis + 2) % 3
        turn = np.eye(3)
        turn[[i, i, j, j], [i, j, i, j]] = c, s, -s, c
        return Sheet(self.positions @ turn, self.normals @ turn, self.uvs)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def box(size: Point, rounding: float = 0.0) -> list[Sheet]:
    """Stands on the origin. Texture coordinates span each face."""
    half = np.array(size) / 2
    steps = [0.0] if rounding == 0 else [0.0, 1.0] if rounding < 0.02 else [0.0, 0.45, 0.75, 1.0]
    sheets = []
    for normal in np.vstack([np.eye(3), -np.eye(3)]):
        up = np.array([0, 1, 0]) if normal[1] == 0 else np.array([0, 0, -normal[1]])
        right = np.cross(up, normal)
        spans = [abs(half @ axis) for axis in (right, up)]
        ticks = [[-h + rounding * s for s in steps] + [h - rounding * s for s in reversed(steps)] for h in spans]
        u, v = np.meshgrid(*ticks)
        points = normal * half + u[..., None] * right + v[..., None] * up
        core = np.clip(points, rounding - half, half - rounding)
        normals = unit(points - core + 1e-9 * normal)
        uvs = np.stack([u / spans[0], v / spans[1]], -1) / 2 + 0.5
        sheets.append(Sheet(core + rounding * normals + [0, half[1], 0], normals, uvs))
    return sheets


def lathe(*curves: Sequence[Point], segments: int = 24) -> list[Sheet]:
    """Turns curves of (radius, height) about +Y. Each is smooth, and creases lie between them."""
    sheets = []
    angles = np.linspace(0, 2 * math.pi, segments + 1)
    around = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], -1)
    for curve in curves:
        profile = np.array(curve, dtype=float)
        along = unit(np.gradient(profile, axis=0))[:, None]
        positions = profile[:, None, :1] * around + profile[:, None, 1:] * [0, 1, 0]
        normals = along[..., 1:] * around - along[..., :1] * [0, 1, 0]
        uvs = np.stack(np.meshgrid(angles / (2 * math.pi), np.linspace(0, 1, len(curve))), -1)
        sheets.append(Sheet(positions, normals, uvs))
    return sheets


def cylinder(bottom: float, top: float, height: float, segments: int = 16) -> list[Sheet]:
    corners = [(0, 0), (bottom, 0), (top, height), (0, height)]
    return lathe(*zip(corners, corners[1:]), segments=segments)


def ball(radius: float, segments: int = 16) -> list[Sheet]:
    angles = np.linspace(0, math.pi, segments // 2 + 1)
    return lathe([(radius * math.sin(a), -radius * math.cos(a)) for a in angles], segments=segments)


def turned(sheets: list[Sheet], axis: int, degrees: float) -> list[Sheet]:
    return [sheet.turned(axis, degrees) for sheet in sheets]


@dataclass
class Model:
    materials: dict[str, str] = field(default_factory=dict)
    parts: dict[str, list[Sheet]] = field(default_factory=dict)

    def material(self, name: str, color: str, roughness: float = 0.7, extra: str = "") -> None:
        red, green, blue = (round(byte / 255, 3) for byte in bytes.fromhex(color[1:]))
        self.materials[name] = f"newmtl {name}\nKd {red} {green} {blue}\nPr {roughness}\n{extra}".rstrip() + "\n"

    def add(self, material: str, sheets: list[Sheet], at: Point = (0, 0, 0)) -> None:
        self.parts.setdefault(material, []).extend(Sheet(s.positions + at, s.normals, s.uvs) for s in sheets)

    def save(self, path: Path) -> None:
        tables: dict[str, dict[str, int]] = {"v": {}, "vt": {}, "vn": {}}

        def number(table: str, values: Array) -> int:
            text = " ".join(f"{round(value, 3) + 0.0:g}" for value in values)
            return tables[table].setdefault(text, len(tables[table]) + 1)

        faces = []
        for material, sheets in self.parts.items():
            faces.append(f"usemtl {material}")
            textured = "map_" in self.materials[material]
            for sheet in sheets:
                rows, columns = sheet.positions.shape[:2]
                for row, column in np.ndindex(rows - 1, columns - 1):
                    corners: dict[int, str] = {}
                    for at in (row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column):
                        uv = number("vt", sheet.uvs[at]) if textured else ""
                        corners[number("v", sheet.positions[at])] = f"{uv}/{number('vn', sheet.normals[at])}"
                    if len(corners) > 2:
                        faces.append("f " + " ".join(f"{position}/{rest}" for position, rest in corners.items()))
        vertices = [f"{name} {text}" for name, table in tables.items() for text in table]
        path.write_text("\n".join([f"mtllib {path.stem}.mtl", *vertices, *faces, ""]))
        path.with_suffix(".mtl").write_text("\n".join(self.materials.values()))
