"""Reading images, checked through `compare --exact` against other decoders."""

import struct
import zlib
from pathlib import Path

import numpy as np
import png
import pytest
from harness import run, shared
from PIL import Image


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_file(width, height, colour_type, stream, piece=1 << 20):
    data = b"".join(chunk(b"IDAT", stream[i : i + piece]) for i in range(0, len(stream), piece))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, colour_type, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + data + chunk(b"IEND", b"")


def photo():
    y, x = np.mgrid[:67, :101]
    return Image.fromarray(np.dstack([x * 2, y * 3, (x * y) % 256]).astype("u1"))


def test_reads_the_stored_values_of_pngsuite():
    suite = shared("images/pngsuite")
    Path("plain").mkdir()
    for path in suite.glob("*.png"):
        width, height, rows, info = png.Reader(bytes=path.read_bytes()).read()
        values = np.array([list(row) for row in rows]).reshape(height, width, -1)
        if info["planes"] == 1 and not info["greyscale"]:
            rgba = np.array([(*entry, 255)[:4] for entry in info["palette"]])[values[..., 0]] * 257
        else:
            top = 2 ** info["bitdepth"] - 1
            keyed = (values == info.get("transparent", -1)).all(2)
            alpha = values[..., -1] if info["alpha"] else np.where(keyed, 0, top)
            rgba = np.dstack([values[..., [0, 0, 0] if info["greyscale"] else [0, 1, 2]], alpha]) * (65535 // top)
        png.from_array(rgba.reshape(height, -1).tolist(), "RGBA;16").save(f"plain/{path.name}")
    assert " 0 failed" in run("compare", suite, "plain", "--exact").stdout


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("width", [1, 16, 37, 700])
def test_undoes_every_png_filter(channels, width):
    random = np.random.default_rng(width)
    rows = random.integers(0, 256, (200, 1 + width * channels), "u1")
    rows[random.random(rows.shape) < 0.99] = 0
    rows[:, 0] = random.integers(0, 5, 200)
    Path("a.png").write_bytes(png_file(width, 200, 2 if channels == 3 else 6, zlib.compress(rows.tobytes()), piece=97))
    png.from_array((np.asarray(Image.open("a.png")).reshape(200, -1).astype(int) * 257).tolist(), "RGBA"[:channels] + ";16").save("b.png")
    run("compare", "a.png", "b.png", "--exact")


@pytest.mark.parametrize("name", ["a.jpg", "a.webp", "a.bmp", "a.tga", "a.gif", "a.ppm", "a.png"])
def test_reads_each_format_and_refuses_it_truncated(name):
    photo().save(name)
    Image.open(name).convert("RGB").save("plain.png")
    run("compare", name, "plain.png", "--exact")
    whole = Path(name).read_bytes()
    for size in [0, 3, 20, len(whole) // 2, len(whole) - 30]:
        Path(name).write_bytes(whole[:size])
        assert name in run("compare", name, "plain.png", status=2).stderr


def test_reads_cmyk_jpeg_and_16_bit_pgm():
    photo().convert("CMYK").save("a.jpg")
    Image.open("a.jpg").convert("RGB").save("plain.png")
    run("compare", "a.jpg", "plain.png", "--max-channel-difference", 1)
    Path("a.pgm").write_bytes(b"P5\n# comment\n2 1\n65535\n\x12\x34\xff\x00")
    png.from_array([[0x1234, 0xFF00]], "L;16").save("plain.png")
    run("compare", "a.pgm", "plain.png", "--exact")


@pytest.mark.parametrize(
    "content, words",
    [
        (png_file(60000, 60000, 2, b"x"), "past the limit"),
        (png_file(4, 4, 2, zlib.compress(bytes(13 * 3))), "damaged"),
        (png_file(1, 1, 2, zlib.compress(bytes(4))[:-1] + b"?"), "damaged"),
        (png_file(1, 1, 2, zlib.compress(b"\x09abc")), "damaged"),
        (png_file(1, 1, 2, zlib.compress(bytes(4))).replace(b"IDATx", b"IDATy"), "checksum"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        (b"<html>Not found</html>", "not a PNG"),
    ],
    ids=["huge", "short", "stream checksum", "filter", "chunk checksum", "lfs", "text"],
)
def test_names_what_is_wrong_with_a_file(content, words):
    Path("a.png").write_bytes(content)
    assert words in run("compare", "a.png", "a.png", status=2).stderr
