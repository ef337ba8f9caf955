"""Small model files for the tests, and a camera that looks straight at them."""

import base64
import io
import json
import struct
import zipfile
from pathlib import Path

import numpy as np
from harness import render, run, save
from PIL import Image

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
BACKGROUND = (255, 0, 255)
QUARTERS = [RED, GREEN, BLUE, YELLOW]

# The square from -1 to 1 in X and Y, facing +Z.
SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
SQUARE_OBJ = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def image_file(colors=QUARTERS, kind="PNG", **options):
    """An image whose quarters have the colours, in reading order."""
    quarters = np.array(colors, np.uint8).reshape(2, 2, -1)
    out = io.BytesIO()
    Image.fromarray(quarters.repeat(16, 0).repeat(16, 1)).save(out, kind, **options)
    return out.getvalue()


def square_obj(material, name="square.obj", library="square.mtl"):
    write(Path(name).parent / library, "newmtl my paint\n" + material + "\n")
    return write(name, f"mtllib {library}\nusemtl my paint\n" + SQUARE_OBJ)


def gltf(name, arrays, primitive, **parts):
    """Writes a glTF file of one primitive. `arrays` become its accessors, in order."""
    kinds = {"float32": 5126, "uint32": 5125}
    arrays = [np.asarray(a, np.uint32 if np.ndim(a) == 1 else np.float32) for a in arrays]
    starts = np.cumsum([0] + [a.nbytes for a in arrays]).tolist()
    data = base64.b64encode(b"".join(a.tobytes() for a in arrays)).decode()
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": starts[-1], "uri": "data:application/octet-stream;base64," + data}],
        "bufferViews": [{"buffer": 0, "byteOffset": s, "byteLength": a.nbytes} for s, a in zip(starts, arrays)],
        "accessors": [{"bufferView": i, "count": len(a), "componentType": kinds[a.dtype.name],
                       "type": "SCALAR" if a.ndim == 1 else f"VEC{a.shape[1]}"} for i, a in enumerate(arrays)],
        "meshes": [{"primitives": [primitive]}],
        "nodes": [{"mesh": 0}],
    }
    return write(name, json.dumps(document | parts))


def square_gltf(name, uri, info=None, uv_name="TEXCOORD_0", **parts):
    textured = {
        "images": [{"uri": uri}],
        "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0} | (info or {})}}],
    }
    return gltf(name, [SQUARE, [[0, 1], [1, 1], [1, 0], [0, 0]], [0, 1, 2, 0, 2, 3]],
                {"attributes": {"POSITION": 0, uv_name: 1}, "indices": 2, "material": 0}, **(textured | parts))


def binary_stl(name, triangles, header=b""):
    records = b"".join(struct.pack("<12fH", 0, 0, 0, *np.ravel(corners), 0) for corners in triangles)
    return write(name, header.ljust(80) + struct.pack("<I", len(triangles)) + records)


def package_3mf(name, resources, build='<item objectid="1"/>', parts=None):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("3D/3dmodel.model", f"<model><resources>{resources}</resources><build>{build}</build></model>")
        for part, content in (parts or {}).items():
            archive.writestr(part, content)
    return Path(name)


def front_scene(file, time=0, shading="unlit", **fields):
    """The square fills the middle half of the picture."""
    return {
        "size": [64, 64], "background": "#ff00ff", "time": time,
        "camera": {"projection": "orthographic", "height": 4, "position": [0, 0, 10], "target": [0, 0, 0]},
        "objects": [{"type": "model", "file": str(file), "material": {"shading": shading}} | fields],
    }


def quarters(file, *arguments, **fields):
    """The colours in the middle of the square's quarters, in reading order."""
    picture = render(front_scene(file, **fields), *arguments)
    return [tuple(picture[y, x, :3]) for y in (24, 40) for x in (24, 40)]


def messages(file, *arguments, status=0, **options):
    scene = save("scene.json", front_scene(file))
    return run("render", scene, "-o", "out.png", *arguments, status=status, **options).stderr
