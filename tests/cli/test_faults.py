"""When the surroundings fail or names are hostile: the right exit status, and every file old or whole."""

import csv
import ctypes
import json
import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import PROGRAM, pixels, run, save
from PIL import Image

# A hundred random triangles, whose picture is far over 2 kB in any format.
BUSY = {"size": [96, 96], "samples": 1, "objects": [
    {"type": "triangles", "space": "pixels", "colors": {"random": 1},
     "vertices": [[i * 37 % 97, i * i % 89] for i in range(300)]}]}


def plain(name="a.json", color="red", **fields):
    return save(name, {"size": [16, 16], "background": color, "objects": []} | fields)


def files(folder="."):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())


def colors(path):
    return {tuple(pixel) for row in pixels(path).tolist() for pixel in row}


@contextmanager
def started(*arguments):
    with subprocess.Popen([PROGRAM, *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(process, condition):
    while not condition():
        assert process.poll() is None
        time.sleep(0.005)


@pytest.mark.parametrize("option, name", [("-o", "out.png"), ("-o", "out.jpg"), ("-o", "out.gif"), ("-o", "out.mp4"),
                                          ("--sheet", "out.png")])
def test_a_full_disk_leaves_the_earlier_file(option, name):
    Path(name).write_text("earlier")
    # Writes past this size fail as they do on a full disk.
    result = run("render", save("a.json", BUSY), option, name, status=3,
                 env=os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"},
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert name in result.stderr
    assert Path(name).read_text() == "earlier"
    assert files() == ["a.json", name]


@pytest.mark.parametrize("arguments", [["-o", "-"], ["--json"], ["--csv", "-"]])
def test_a_full_or_closed_standard_output_is_an_error(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open("/dev/full", "wb") as full, open(writer, "wb") as closed:
        for output, cause in [(full, "no space"), (closed, "broken pipe")]:
            result = run("render", plain(), *arguments, status=3, capture_output=False, stdout=output,
                         stderr=subprocess.PIPE)
            assert f"standard output: cannot write it: {cause}" in result.stderr


@pytest.mark.parametrize("descriptor", [1, 2])
def test_a_missing_standard_stream_never_leads_into_a_file(descriptor):
    # The scene's warning goes to standard error, and the report to standard output.
    run("render", plain(), "--csv", "a.csv", "--json", status=3 if descriptor == 1 else 0,
        preexec_fn=lambda: os.close(descriptor))
    assert [line.split(",")[0] for line in Path("a.csv").read_text().splitlines()] == ["index", "0"]
    assert colors("a.png") == {(255, 0, 0, 255)}


def heed_permissions():
    """Root ignores them until it gives up that right."""
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


@pytest.mark.parametrize("name", ["out/a.png", "out/new/a.png", "out/a.gif"])
def test_a_read_only_folder_is_an_environment_error(name):
    Path("out").mkdir()
    Path("out/a.png").write_text("earlier")
    Path("out").chmod(0o555)
    assert f"{name}: cannot write it: permission denied" in run(
        "render", plain(), "-o", name, status=3, preexec_fn=heed_permissions).stderr
    assert files("out") == ["a.png"] and Path("out/a.png").read_text() == "earlier"


def test_a_file_in_the_place_of_a_folder_is_kept():
    Path("out").write_text("earlier")
    assert "out/a.png" in run("render", plain(), "-o", "out/a.png", status=3).stderr
    assert Path("out").read_text() == "earlier"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_in_mid_batch_leaves_old_or_whole_files(stop):
    Path("out").mkdir()
    for frame in range(100):
        Path(f"out/{frame}.png").write_text("earlier")
    Path("a.csv").write_text("earlier")
    batch = ["--frames", 50_000, "-o", "out/{frame}.png", "--csv", "a.csv"]
    with started("render", save("a.json", BUSY), *batch) as process:
        wait_until(process, lambda: Path("out/10.png").stat().st_size > 7)
        process.send_signal(stop)
        assert process.wait() == -stop
    assert {path.read_bytes() for path in Path("out").glob("*.png")} <= {b"earlier", Path("out/10.png").read_bytes()}
    assert pixels("out/10.png").shape == (96, 96, 4)
    assert Path("a.csv").read_text() == "earlier"
    assert stop == signal.SIGKILL or not list(Path().rglob(".*"))


def test_a_signal_in_mid_video_leaves_the_earlier_one():
    Path("a.mp4").write_text("earlier")
    with started("render", save("a.json", BUSY), "--frames", 50_000, "-o", "a.mp4") as process:
        wait_until(process, lambda: any(path.stat().st_size for path in Path().glob(".*")))
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert files() == ["a.json", "a.mp4"] and Path("a.mp4").read_text() == "earlier"


def test_two_runs_into_one_folder_leave_whole_files():
    batch = ["--frames", 300, "-o", "out/deep/{frame}.png"]
    with started("render", plain(), *batch) as red, started("render", plain("b.json", "blue"), *batch) as blue:
        assert (red.wait(), blue.wait()) == (0, 0)
    assert len(files("out")) == 300
    assert all(colors(f"out/{name}") in ({(255, 0, 0, 255)}, {(0, 0, 255, 255)}) for name in files("out"))


@pytest.mark.parametrize("arguments", [
    ["-o", "skin.png"], ["-o", "./new/../skin.png"], ["-o", "link.png"], ["--sheet", "skin.png"], ["--csv", "a.json"],
    ["--csv", "tint.glsl"], ["--csv", "m.mtl"], ["--sheet", "map.png"], ["-o", "map.png"],
    ["-o", "x.png", "--aov", "normal"],
])
def test_an_output_never_replaces_an_input(arguments):
    for name in ["skin.png", "map.png", "x.normal.png"]:
        Image.new("RGB", (2, 2), "red").save(name)
    Path("link.png").symlink_to("skin.png")
    Path("m.obj").write_text("mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    Path("m.mtl").write_text("newmtl a\nmap_Kd map.png\n")
    Path("a.frag").write_text('#include "tint.glsl"\n')
    Path("tint.glsl").write_text("void main() { gl_FragColor = vec4(1.0); }\n")
    plain(objects=[{"type": "box", "material": {"texture": "skin.png", "normal_texture": "x.normal.png"}},
                   {"type": "model", "file": "m.obj"}, {"type": "screen", "shader": {"fragment": "a.frag"}}])
    before = {name: Path(name).read_bytes() for name in files()}
    assert "is an input too" in run("render", "a.json", *arguments, status=2).stderr
    assert {name: Path(name).read_bytes() for name in before} == before


def test_an_output_never_replaces_what_a_later_input_reads():
    Image.new("RGB", (2, 2), "lime").save("a.png")
    Path("m.obj").write_text("mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    Path("m.mtl").write_text("newmtl a\nmap_Kd a.png\n")
    assert "is an input too" in run("render", plain(), "m.obj", "--size", "8x8", status=2).stderr
    assert colors("a.png") == {(0, 255, 0, 255)}


@pytest.mark.parametrize("arguments", [
    ["--sheet", "x.png", "--csv", "./x.png"], ["--aov", "depth", "-o", "x.png", "--sheet", "x.depth.png"],
    ["--aov", "depth", "-o", "x.png", "--csv", "x.depth.npy"], ["a.depth.json", "--aov", "depth"],
])
def test_two_outputs_never_share_a_file(arguments):
    plain("a.depth.json")
    assert "would" in run("render", plain(), *arguments, status=2).stderr
    assert files() == ["a.depth.json", "a.json"]


def test_a_replaced_file_keeps_its_permissions():
    Path("a.png").touch(0o600)
    run("render", plain())
    assert Path("a.png").stat().st_mode & 0o777 == 0o600
    assert colors("a.png") == {(255, 0, 0, 255)}


def test_a_gif_too_fast_for_its_format_is_refused():
    assert "set fps to 50 or less" in run("render", plain(frames=3, fps=240), "-o", "a.gif", status=2).stderr
    assert files() == ["a.json"]


def test_values_cannot_leave_the_output_folder():
    names = ["../up", "..", f"{Path.cwd()}/root", "a/../../b", "..\\c", ".hidden", "line\nbreak"]
    plain("in/a.json", objects=[{"type": "box"}], sweep={"$schema": names})
    run("render", "in/a.json", "-o", "in/out/{$schema}/{index}.png")
    written = [Path(name) for name in files() if name != "in/a.json"]
    assert len(written) == len(names)
    assert all(path.parent.parent == Path("in/out") for path in written)


def test_a_shader_output_cannot_leave_the_output_folder():
    Path("a.frag").write_text("#version 450\nout vec4 c; void main() { c = vec4(1); }")
    scene = plain(objects=[{"type": "screen", "shader": {"fragment": "a.frag", "outputs": ["/../../c"]}}])
    run("render", scene, "-o", "in/out/a.png", status=2)
    assert files() == ["a.frag", "a.json"]


def test_names_stay_text_in_csv():
    values = ["=1+1", "@SUM(A1)", "+1", "-a", 'a,"b"\nc']
    run("render", plain(sweep={"$schema": values}), "-o", "={index}.png", "--csv", "a.csv")
    with open("a.csv", newline="") as text:
        rows = list(csv.DictReader(text))
    assert [row["$schema"] for row in rows] == ["'=1+1", "'@SUM(A1)", "'+1", "'-a", 'a,"b"\nc']
    assert rows[0]["file"] == "'=0.png"


@pytest.mark.parametrize("name", ["-y.gif", "concat:a|b/%03d.gif", "a b; touch c $(touch d)/'e\".gif"])
def test_names_stay_text_for_ffmpeg(name):
    run("render", plain(frames=2), f"--output={name}")
    assert files() == sorted(["a.json", name])
    assert colors(name) == {(255, 0, 0, 255)}


def test_missing_ffmpeg_is_named():
    message = run("render", plain(frames=2), "-o", "a.mp4", status=3, env=os.environ | {"PATH": str(Path.cwd())}).stderr
    assert "install it" in message and "ffmpeg" in message
    assert files() == ["a.json"]


@pytest.mark.parametrize("command", [["render", "a.json"], ["test", "a.json", "--update"], ["devices"]])
def test_no_driver_is_an_environment_error(command):
    plain()
    without = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": str(Path("none.json").resolve())}
    assert "EGL" in run(*command, status=3, env=without).stderr
    assert not list(Path().rglob("*.png"))
    run("check", "a.json", env=without)


def test_a_driver_that_is_too_old_is_an_environment_error():
    old = os.environ | {"MESA_GL_VERSION_OVERRIDE": "3.3"}
    assert "OpenGL 4.5" in run("render", plain(), "--device", "software", status=3, env=old).stderr
    assert files() == ["a.json"]


def test_a_batch_ends_with_the_highest_status_that_it_met():
    Path("b").write_text("in the way")
    report = run("render", plain(), plain("b.json"), plain("c.json", "no colour"), plain("d.json"), "--json",
                 "-o", "{name}/out.png", status=3)
    assert [frame["file"] for frame in json.loads(report.stdout)["frames"]] == ["a/out.png", "d/out.png"]
