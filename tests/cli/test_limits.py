"""Each limit in docs/limits.md is refused before its memory is taken, and large honest jobs work."""

import json
import os
import resource
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from harness import PROGRAM, SANITIZED, pixels, run, save
from PIL import Image

BOX = {"size": [8, 8], "objects": [{"type": "box"}]}
measures_memory = pytest.mark.skipif(SANITIZED, reason="a sanitizer's own memory would count")


def capped_run(*arguments, status=0):
    """Runs with 4 GB of address space, and returns the messages and the peak memory in MB."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    # Each thread reserves address space, so the core count is held to that of a small machine.
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:4]))
    result = subprocess.run(["taskset", "-c", cores, "/usr/bin/time", "-q", "-f", "%M", "-o", "peak", PROGRAM,
                             *map(str, arguments)], capture_output=True, text=True, timeout=600, check=False,
                            preexec_fn=None if SANITIZED else cap)
    assert result.returncode == status, result.stderr
    return result.stderr, int(Path("peak").read_text()) / 1024


def scene(**fields):
    return ["render", save("a.json", BOX | fields)]


def one(**fields):
    return scene(objects=[fields])


def file(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def hollow(name, size):
    os.truncate(file(name, ""), size)
    return name


def png_header(side):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    return file("a.png", b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">II5B", side, side, 8, 6, 0, 0, 0))
                + chunk(b"IDAT" + zlib.compress(bytes(99))) + chunk(b"IEND"))


def includes(depth, copies):
    for number in range(depth):
        file(f"{number}.glsl", f'#include "{number + 1}.glsl"\n' * copies)
    file(f"{depth}.glsl", "")
    return ["render", "0.glsl"]


def gltf_of_zeros(vertices):
    return ["render", save("a.gltf", {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"count": vertices, "type": "VEC3", "componentType": 5126}]})]


HUGE_HDR = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 40000\n"
EXCESSES = {
    "image side": (lambda: scene(size=[16385, 1]), "16384"),
    "image side by option": (lambda: [*scene(), "--size", "99999999999x1"], "16384"),
    "image pixels": (lambda: scene(size=[16384, 16384]), "134,217,728"),
    "frames": (lambda: scene(frames=1_000_001), "1000000"),
    "turntable": (lambda: [*scene(), "--turntable", 2_000_000_000], "1000000"),
    "range": (lambda: scene(sweep={"time": "0..1:1e-12"}), "1,000,000"),
    "combinations": (lambda: scene(sweep={"time": "1..1001", "ambient": "1..1000"}), "1,000,000"),
    "frames of a sweep": (lambda: scene(sweep={"time": "1..2"}, frames=500_001), "1,000,000"),
    "nesting": (lambda: ["render", file("a.json", "[" * 1_000_000)], "64 levels"),
    "scene bytes": (lambda: ["render", hollow("a.json", 5 << 30)], "256 MB"),
    "wave": (lambda: one(type="wave", segments=65536), "16,777,216"),
    "patch grid": (lambda: one(type="patch", grid=4096), "4,194,304"),
    "sphere": (lambda: one(type="sphere", segments=4097), "4096"),
    "many waves": (lambda: scene(objects=[{"type": "wave", "segments": 4000 + i} for i in range(50)]), "33,554,432"),
    "many spheres": (lambda: scene(objects=[{"type": "sphere", "segments": 4096, "radius": 1 + i} for i in range(50)]),
                     "33,554,432"),
    "level": (lambda: one(type="patch", level=65), "64"),
    "lights": (lambda: scene(lights=[{"type": "point"}] * 65), "64"),
    "shadows": (lambda: scene(lights=[{"type": "spot", "shadow": True}] * 9), "64 and 8"),
    "shadow map": (lambda: scene(lights=[{"type": "spot", "shadow": {"size": 8193}}]), "8192"),
    "texture": (lambda: one(type="box", material={"texture": png_header(60000)}), "16384"),
    "texture pixels": (lambda: one(type="patch", displace={"texture": png_header(16384)}), "134"),
    "texture bytes": (lambda: one(type="box", material={"texture": hollow("a.png", 5 << 30)}), "1024 MB"),
    "environment": (lambda: scene(environment=file("a.hdr", HUGE_HDR)), "16384"),
    "shader bytes": (lambda: ["render", hollow("a.frag", 5 << 30)], "4 MB"),
    "include depth": (lambda: includes(33, 1), "32"),
    "includes that multiply": (lambda: includes(30, 2), "4 MB"),
    "model vertices": (lambda: gltf_of_zeros(60_000_003), "60,000,000"),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_an_excess_is_refused_before_its_memory_is_taken(name):
    command, limit = EXCESSES[name]
    message, megabytes = capped_run(*command(), "-o", "out/", status=2)
    assert limit in message
    assert not Path("out").exists()
    assert SANITIZED or megabytes < 150


def test_endless_input_is_cut_off():
    with open("/dev/zero", "rb") as zeros:
        assert "256 MB" in run("check", "-", stdin=zeros, status=2).stderr


def test_equal_spheres_count_once():
    run("check", save("a.json", {"objects": [{"type": "sphere", "segments": 256}] * 2000}))


def test_8192_by_8192_is_drawn_to_its_last_corner():
    corner = {"type": "triangles", "space": "pixels", "vertices": [[8192, 8192], [8092, 8192], [8192, 8092]]}
    capped_run(*scene(size=[8192, 8192], background="black", objects=[corner]), "-o", "big.png")
    with Image.open("big.png") as picture:
        assert picture.getbbox() == (8092, 8092, 8192, 8192)
        assert picture.getpixel((8191, 8191))[:3] == (255, 255, 255)


@measures_memory
def test_a_target_that_the_gl_cannot_make_is_never_a_blank_picture():
    # The colours alone of this picture are all of the cap.
    result = run(*scene(size=[16384, 8192]), status=3,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (384 << 20, 384 << 20)))
    assert "error: " in result.stderr
    assert not Path("a.png").exists()


ENDLESS = "float x = 0.5; while (x < 2.0 + ZERO) x = sin(cos(sin(x * 1.7) + x) * 3.1);"
STUCK_SHADERS = {
    "fragment": "out vec4 c; void main() { " + ENDLESS.replace("ZERO", "gl_FragCoord.x") + " c = vec4(x); }",
    "vertex": "void main() { " + ENDLESS.replace("ZERO", "gl_VertexID") + " gl_Position = vec4(x); }",
    # Each function calls the one before it twice, so the driver has 16,384 sines to compile.
    "compiler": "out vec4 c; float f0(float x) { return sin(x); }"
                + "".join(f"float f{i + 1}(float x) {{ return f{i}(x * 1.5) + f{i}(x + 1.0); }}" for i in range(14))
                + "void main() { c = vec4(f14(gl_FragCoord.x)); }",
}


def stuck_scene(kind):
    shader = {"vertex" if kind == "vertex" else "fragment": file("stuck.glsl", "#version 450\n" + STUCK_SHADERS[kind])}
    shape = {"type": "wave", "segments": 1000} if kind == "vertex" else {"type": "screen"}
    return save("b.json", {"size": [1024, 1024], "samples": 1, "objects": [shape | {"shader": shader}]})


def plain_scenes():
    return [save(name, {"size": [4, 4], "background": "red", "objects": []}) for name in ("a.json", "c.json")]


@pytest.mark.parametrize("kind", STUCK_SHADERS)
def test_a_stuck_shader_is_named_and_the_other_inputs_are_drawn(kind):
    first, last = plain_scenes()
    message = run("render", first, stuck_scene(kind), last, "--time-limit", 1, status=2).stderr
    [error] = [line for line in message.splitlines() if line.startswith("error")]
    assert "b.json" in error and "time limit of 1 s" in error
    assert sorted(path.name for path in Path().glob("*.png")) == ["a.png", "c.png"]
    assert (pixels("c.png") == [255, 0, 0, 255]).all()


def test_two_stuck_scenes_are_each_found():
    first, last = plain_scenes()
    twin = file("twin.json", stuck_scene("compiler").read_text())
    message = run("render", first, "b.json", twin, last, "--time-limit", 0.1, status=2).stderr
    assert {line.split(": ")[1] for line in message.splitlines() if line.startswith("error")} == {"b.json", twin}
    assert sorted(path.name for path in Path().glob("*.png")) == ["a.png", "c.png"]


def test_a_stuck_driver_fails_one_test_of_a_suite():
    run("test", *plain_scenes(), "--update")
    stuck_scene("compiler")
    tests = json.loads(run("test", ".", "--update", "--json", "--time-limit", 1, status=2).stdout)["tests"]
    assert [test["outcome"] for test in tests] == ["passed", "error", "passed"]


@measures_memory
def test_a_long_gif_takes_no_more_memory_than_a_short_one():
    fading = scene(size=[256, 256], objects=[], fps=25, keyframes={"background": {
        "keys": [[0, "red"], [15.95, "blue"]], "ease": "step"}})
    _, short = capped_run(*fading, "--frames", 40, "-o", "a.gif")
    _, long = capped_run(*fading, "--frames", 400, "-o", "a.gif")
    assert long < short + 30
    with Image.open("a.gif") as video:
        assert (video.n_frames, video.info["duration"]) == (400, 40)
        video.seek(399)
        assert video.convert("RGB").getcolors() == [(256 * 256, (0, 0, 255))]


@measures_memory
def test_10000_frames_take_no_more_memory_than_1000_and_the_last_is_right():
    # A square moves one pixel every 1000 frames, and its geometry is new in each.
    def square(x):
        return [[x, 0], [x + 2, 0], [x + 2, 2], [x, 2]]

    moving = scene(size=[16, 2], background="black", fps=1000,
                   keyframes={"a.vertices": [[0, square(0)], [10, square(10)]]},
                   objects=[{"type": "triangles", "name": "a", "space": "pixels", "vertices": square(0),
                             "indices": [0, 1, 2, 0, 2, 3]}])
    _, few = capped_run(*moving, "--frames", 1000, "-o", "out/{frame}.png")
    _, many = capped_run(*moving, "--frames", 10_000, "-o", "out/{frame}.png")
    assert many < few + 10
    assert len(os.listdir("out")) == 10_000
    assert pixels("out/9999.png")[:, :, 0].tolist() == [[0] * 10 + [255] * 2 + [0] * 4] * 2
