"""Writes a rolling terrain in each model format."""

import json
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Terrain:
    def __init__(self, vertices: float) -> None:
        side = int(vertices**0.5)
        u, v = (a.ravel() for a in np.meshgrid(np.linspace(0, 1, side), np.linspace(0, 1, side)))
        self.positions = np.stack([2 * u - 1, 0.12 * np.sin(14 * u) * np.cos(11 * v), 2 * v - 1], 1).astype("<f4")
        normals = np.stack([-0.84 * np.cos(14 * u) * np.cos(11 * v), np.ones_like(u),
                            0.66 * np.sin(14 * u) * np.sin(11 * v)], 1)
        self.normals = (normals / np.linalg.norm(normals, axis=1, keepdims=True)).astype("<f4")
        self.uvs = np.stack([u, v], 1).astype("<f4")
        corner = np.arange(side * side, dtype="<u4").reshape(side, side)[:-1, :-1].ravel()
        cells = np.stack([corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1], 1)
        self.faces = cells.reshape(-1, 3).astype("<u4")


def write_glb(out: BinaryIO, terrain: Terrain, skinned: bool = False) -> None:
    arrays: list[Array] = [terrain.faces.reshape(-1, 1), terrain.positions, terrain.normals, terrain.uvs]
    attributes = {"POSITION": 1, "NORMAL": 2, "TEXCOORD_0": 3}
    document: dict[str, Any] = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 0, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.4, 0.6, 0.3, 1], "metallicFactor": 0}}]}
    if skinned:  # The second of two joints turns in one second, and its weight grows along X.
        u = terrain.uvs[:, 0]
        arrays += [np.tile(np.array([0, 1, 0, 0], "u1"), (len(u), 1)), np.stack([1 - u, u, 0 * u, 0 * u], 1),
                   np.array([[0], [1]], "<f4"), np.array([[0, 0, 0, 1], [0, 0, 0.6, 0.8]], "<f4")]
        attributes |= {"JOINTS_0": 4, "WEIGHTS_0": 5}
        document |= {
            "scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {}],
            "skins": [{"joints": [1, 2]}],
            "animations": [{"samplers": [{"input": 6, "output": 7}],
                            "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]}]}
    starts = np.cumsum([0] + [a.nbytes for a in arrays]).tolist()
    document |= {
        "buffers": [{"byteLength": starts[-1]}],
        "bufferViews": [{"buffer": 0, "byteOffset": s, "byteLength": a.nbytes} for s, a in zip(starts, arrays)],
        "accessors": [{"bufferView": i, "count": len(a), "type": f"VEC{a.shape[1]}" if a.shape[1] > 1 else "SCALAR",
                       "componentType": {"uint8": 5121, "uint32": 5125, "float32": 5126}[a.dtype.name],
                       "min": a.min(0).tolist(), "max": a.max(0).tolist()} for i, a in enumerate(arrays)]}
    header = json.dumps(document).encode()
    header += b" " * (-len(header) % 4)
    out.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(header) + starts[-1], len(header), b"JSON") + header)
    out.write(struct.pack("<I4s", starts[-1], b"BIN\0"))
    out.writelines(array.tobytes() for array in arrays)


def lines(form: str, rows: Array) -> bytes:
    return "".join((f"{form}\n" * len(part)) % tuple(part.ravel().tolist())
                   for part in np.array_split(rows, 64)).encode()


def write_obj(out: BinaryIO, terrain: Terrain) -> None:
    out.writelines([lines("v %.6f %.6f %.6f", terrain.positions), lines("vn %.6f %.6f %.6f", terrain.normals),
                    lines("vt %.6f %.6f", terrain.uvs),
                    lines("f %d/%d/%d %d/%d/%d %d/%d/%d", np.repeat(terrain.faces + 1, 3, axis=1))])


def write_stl(out: BinaryIO, terrain: Terrain) -> None:
    records = np.zeros(len(terrain.faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["normal"], records["corners"] = terrain.normals[terrain.faces[:, 0]], terrain.positions[terrain.faces]
    out.writelines([bytes(80), struct.pack("<I", len(records)), records.tobytes()])


def write_ply(out: BinaryIO, terrain: Terrain) -> None:
    properties = "".join(f"property float {name}\n" for name in ("x", "y", "z", "nx", "ny", "nz"))
    out.write(f"ply\nformat binary_little_endian 1.0\nelement vertex {len(terrain.positions)}\n{properties}"
              f"element face {len(terrain.faces)}\nproperty list uchar int vertex_indices\nend_header\n".encode())
    records = np.zeros(len(terrain.faces), [("count", "u1"), ("corners", "<u4", 3)])
    records["count"], records["corners"] = 3, terrain.faces
    out.writelines([np.hstack([terrain.positions, terrain.normals]).tobytes(), records.tobytes()])


def write_off(out: BinaryIO, terrain: Terrain) -> None:
    out.writelines([f"OFF\n{len(terrain.positions)} {len(terrain.faces)} 0\n".encode(),
                    lines("%.6f %.6f %.6f", terrain.positions), lines("3 %d %d %d", terrain.faces)])


def write_3mf(out: BinaryIO, terrain: Terrain) -> None:
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("_rels/.rels", (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="m" '
            'Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>'
            '</Relationships>'))
        package.writestr("3D/3dmodel.model", (
            b'<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources><object id="1">'
            b'<mesh><vertices>%s</vertices><triangles>%s</triangles></mesh></object></resources>'
            b'<build><item objectid="1"/></build></model>'
        ) % (lines('<vertex y="%.6f" z="%.6f" x="%.6f"/>', terrain.positions),
             lines('<triangle v1="%d" v2="%d" v3="%d"/>', terrain.faces)))


def write_dae(out: BinaryIO, terrain: Terrain) -> None:
    out.write((
        b'<COLLADA version="1.4.1"><library_geometries><geometry id="g"><mesh><source id="p">'
        b'<float_array id="a" count="%d">%s</float_array><technique_common><accessor source="#a" count="%d" stride="3">'
        b'<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor>'
        b'</technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>'
        b'<triangles count="%d"><input semantic="VERTEX" source="#v" offset="0"/><p>%s</p></triangles></mesh>'
        b'</geometry></library_geometries><library_visual_scenes><visual_scene id="s"><node>'
        b'<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>'
        b'<scene><instance_visual_scene url="#s"/></scene></COLLADA>'
    ) % (terrain.positions.size, lines("%.6f %.6f %.6f", terrain.positions), len(terrain.positions),
         len(terrain.faces), lines("%d %d %d", terrain.faces)))


# Each kind's writer, and about how many bytes it takes for a vertex (before compression).
KINDS: dict[str, tuple[Callable[[BinaryIO, Terrain], None], int]] = {
    "glb": (write_glb, 56), "skinned.glb": (lambda out, terrain: write_glb(out, terrain, True), 76),
    "obj": (write_obj, 235), "stl": (write_stl, 100), "ply": (write_ply, 50), "off": (write_off, 75),
    "3mf": (write_3mf, 150), "dae": (write_dae, 70)}


def write_terrain(path: Path, kind: str, megabytes: float) -> None:
    write, bytes_per_vertex = KINDS[kind]
    with path.open("wb") as out:
        write(out, Terrain(megabytes * 1e6 / bytes_per_vertex))
