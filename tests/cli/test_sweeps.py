"""Sweeps, animation, output names and reports."""

import csv
import json
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import PROGRAM, ROOT, pixels, render, run, save
from probes import at, covered, frames, front, near, quad, refusal

CARD = front([quad("red", name="card")], size=[16, 16])


def written():
    return sorted(str(path) for path in Path().rglob("*") if path.is_file() and path.suffix != ".json")


def test_a_later_axis_may_not_replace_an_earlier_one():
    part, whole = ["--vary", "card.material.color=red,blue"], ["--vary", 'card.material={"shading":"unlit"}']
    assert "vary card.material first" in refusal(CARD, *part, *whole, command="sweep")
    run("sweep", "scene.json", *whole, *part, "-o", "{card.material.color}.png")
    assert at(pixels("blue.png"), 0, 0) == [0, 0, 255, 255]


def test_an_axis_may_not_replace_a_setting():
    arguments = ["--set", "card.material.color=blue", "--vary", 'card.material={"shading":"unlit"}']
    assert "material.color, which is set" in refusal(CARD, *arguments, command="sweep")


def test_the_last_path_changes_fastest_and_names_the_files():
    rows = frames(CARD, "--vary", "card.material.color=rgb(0,0,255),[0,1,0]", "--vary", "card.scale=0.1..0.3:0.1",
                  "-o", "{name}/{index:02}_{card.scale}.png", command="sweep")
    assert [row["file"] for row in rows] == written() == [f"scene/0{i}_0.{i % 3 + 1}.png" for i in range(6)]
    assert rows[5]["values"] == {"card.material.color": [0, 1, 0], "card.scale": 0.3}
    assert pixels(rows[2]["file"])[8, 8].tolist() == [0, 0, 255, 255]


def test_a_scene_can_declare_its_sweep_and_set_takes_a_path_out_of_it():
    scene = CARD | {"sweep": {"card.scale": "1..2", "background": ["navy", "teal"]}}
    assert [row["file"] for row in frames(scene)] == ["scene_1_navy.png", "scene_1_teal.png", "scene_2_navy.png", "scene_2_teal.png"]
    assert [row["values"] for row in frames(scene, "--set", "card.scale=3")] == [{"background": "navy"}, {"background": "teal"}]


@pytest.mark.parametrize("arguments, words", [
    (["--vary", "card.line_width=60..70", "-o", "{index}.png"], "found 65"),
    (["--vary", "card.scale=1,2", "-o", "one.png"], "same file"),
    (["--vary", "card.scale=1,2", "-o", "{card.level}.png"], "not varied"),
    (["--vary", "card.material.texture=null,scene.json", "--set", "card.uvs=[[0,0],[1,0],[1,1],[0,1]]", "-o", "{index}.png"], "scene.json")])
def test_faults_are_found_before_any_file_is_written(arguments, words):
    assert words in refusal(CARD, *arguments, command="sweep") and written() == []


VARIED = {
    "sea": ["time=0,0.4", "buoy.position.0=-1,1"], "lights": ["beam.angle=15,25", "bulb.shadow=true,false"],
    "terrain": ["camera.position.1=1,3", "island.displace.height=0.1,0.3"], "vase": ["vase.level=2,9", "samples=1,16"],
    "lighthouse": ["camera.zoom=0.4,1.5", "lighthouse.rotation.1=0,90"], "ripple": ["ripple.shader.uniforms.rings=1,3", "ssao=false,true"]}


@pytest.mark.parametrize("name", VARIED)
def test_a_frame_of_a_batch_equals_that_frame_alone(name):
    scene = ROOT / "scenes" / f"{name}.json"
    varied = [word for values in VARIED[name] for word in ("--vary", values)]
    for row in json.loads(run("sweep", scene, *varied, "--size", "120x80", "--json").stdout)["frames"][1:]:
        settings = [word for path, value in row["values"].items() for word in ("--set", f"{path}={json.dumps(value)}")]
        assert np.array_equal(pixels(row["file"]), render(scene, *settings, "--size", "120x80"))


def test_csv_tells_the_lowest_level_that_looks_the_same():
    scene = front([{"type": "patch", "name": "p", "displace": {"function": "hann", "height": 2}, "rotation": [-70, 0, 0]}], samples=4)
    run("sweep", save("a.json", scene), "--vary", "p.level=1,2,48,64", "--csv", "a.csv", "--reference", "p.level=64")
    rows = list(csv.DictReader(open("a.csv")))
    assert [(row["p.level"], row["primitives"], row["looks_same"]) for row in rows] == [
        ("1", "2", "false"), ("2", "8", "false"), ("48", "4608", "true"), ("64", "8192", "true")]
    assert rows[3]["differing_pixels"] == "0" and all(Path(row["file"]).exists() for row in rows)


def test_two_varied_paths_are_a_sheets_rows_and_columns():
    run("sweep", save("a.json", CARD), "--size", "96x96", "--vary", "background=#f00,#0f0", "--vary",
        "card.material.color=#00f,#ff0,#f0f", "--sheet", "sheet.png")
    sheet = pixels("sheet.png")[..., :3]
    y, x = np.array([np.argwhere(np.all(sheet == color, axis=-1)).mean(axis=0) for color in
                     ([255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [255, 0, 255])]).T
    assert y[0] < y[1] and x[0] == x[1] and x[2] < x[3] < x[4] and y[2] == y[3] == y[4] and written() == ["sheet.png"]


def test_shards_share_out_the_frames_and_skip_existing_resumes():
    sweep = ["sweep", save("a.json", CARD), "--vary", "card.scale=1..5", "-o", "{index}.png"]
    run(*sweep, "--shard", "2/2")
    assert written() == ["1.png", "3.png"]
    Path("1.png").write_text("kept")
    rows = json.loads(run(*sweep, "--skip-existing", "--json").stdout)["frames"]
    assert len(written()) == 5 and Path("1.png").read_text() == "kept" and [row["primitives"] for row in rows] == [2] * 5


def test_a_batch_goes_on_past_a_broken_input():
    Path("b.json").write_text("{")
    result = run("render", save("a.json", CARD), "b.json", save("c.json", CARD), "-o", "out/", status=2)
    assert "b.json:1:2" in result.stderr and written() == ["out/a.png", "out/c.png"]


def test_keyframes_blend_numbers_lists_and_colours():
    keys = {"card.position": [[1, [-1, 0, 0]], [2, [1, 0, 0]]], "card.material.color": [[1, "#000"], [3, [1, 0.4, 0]]],
            "card.scale": {"keys": [[0, 0.25], [1.6, 0.5]], "ease": "step"}}
    rows = frames(front([quad(name="card")], background="navy", keyframes=keys, time=1, fps=2), "--frames", 3)
    assert [row["time"] for row in rows] == [1, 1.5, 2]
    for row, x, red, area in zip(rows, (-1, 0, 1), (0, 63.75, 127.5), (64, 64, 256)):
        image = pixels(row["file"])
        assert near(at(image, x, 0), [red, 0.4 * red, 0]) and covered(image).sum() == area


def test_a_fitted_camera_holds_still_over_keyframes():
    objects = [{"type": "box", "material": {"shading": "unlit", "color": "red"}}, {"type": "sphere", "name": "ball"}]
    scene = {"size": [120, 80], "fps": 1, "frames": 3, "objects": objects, "keyframes": {"ball.position.1": [[0, 1.5], [2, 6]]}}
    images = [pixels(row["file"]) for row in frames(scene)]
    assert all(np.array_equal(image[..., 1] == 0, images[0][..., 1] == 0) and not covered(image)[0].any() for image in images)
    assert np.array_equal(images[1], render(scene, "--frames", 1, "--set", "time=1"))


def test_a_turntable_makes_one_turn_in_a_steady_frame():
    scene = {"size": [120, 80], "camera": {"azimuth": 0, "elevation": 0}, "objects": [{"type": "box", "size": [3, 1, 1], "material": {"shading": "normal"}}]}
    rows = frames(scene, "--turntable", 4, "--aov", "depth")
    images = [pixels(row["file"]) for row in rows]
    for image, normal in zip(images, [(0, 0, 1), (1, 0, 0), (0, 0, -1), (-1, 0, 0)], strict=True):
        assert near(image[40, 60], 127.5 + 127.5 * np.array(normal)) and not covered(image)[[0, -1]].any()
    assert np.ptp([row["view"][2][3] for row in rows]) < 1e-9


@pytest.mark.parametrize("extension", ["gif", "mp4", "webm"])
@pytest.mark.parametrize("size", ["64x48", "65x47"])
def test_video_holds_every_frame_in_order(extension, size):
    scene = front([quad("#2060c0")], keyframes={"background": [[0, "#000"], [1, "#ff0000"]]}, fps=5, frames=6)
    run("render", save("a.json", scene), "--size", size, "-o", f"a.{extension}")
    raw = subprocess.run(["ffmpeg", "-v", "error", "-i", f"a.{extension}", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"],
                         check=True, capture_output=True).stdout
    width, height = map(int, size.split("x"))
    video = np.frombuffer(raw, np.uint8).reshape(6, height, width, 3).astype(int)
    assert near(video[:, 2, 2, 0], np.arange(6) * 51, 6) and near(video[0, 24, 32], [32, 96, 192], 6)


def test_progress_is_a_bar_only_on_a_terminal():
    command = [PROGRAM, "render", save("a.json", CARD), "--frames", "20"]
    assert subprocess.run(command, check=True, capture_output=True).stderr.startswith(b"20 frames in ")
    terminal, line = pty.openpty()
    subprocess.run(command, check=True, stderr=line)
    assert b"] 1/20 frames, 0:" in os.read(terminal, 65536)


def test_a_part_of_a_keyframed_field_cannot_be_varied_in_vain():
    scene = CARD | {"keyframes": {"card.position": [[0, [0, 0, 0]], [1, [1, 0, 0]]]}}
    assert "keyframes.card.position" in refusal(scene, "--vary", "card.position.1=0,1", command="sweep")
