"""The example scenes, their goldens, and the scene format itself."""

import json
import re
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from harness import ROOT, pixels, render, run, save, shared
from PIL import Image
from probes import at, front, quad, refusal


def test_the_examples_match_their_goldens():
    run("test", ROOT / "scenes")


@pytest.mark.parametrize("name", ["dome", "dome-clipped", "wave", "triangles", "domains", "teapot"])
def test_pictures_agree_with_an_independent_program(name):
    expected = pixels(shared(f"scenes/{name}.png"))
    actual = render(shared(f"scenes/{name}.json"))
    assert np.mean(np.abs(actual - expected).max(axis=-1) > 1) < 0.0005


def test_the_schema_accepts_the_examples_and_refuses_faults():
    validator = jsonschema.Draft202012Validator(json.loads(run("schema").stdout))
    validator.check_schema(validator.schema)
    for path in (ROOT / "scenes").glob("*.json"):
        validator.validate(json.loads(re.sub(r"(?m)^\s*//.*", "", path.read_text())))
    for faulty in {}, {"objects": [{"type": "patch", "level": 65}]}, {"objects": [{"type": "box", "radius": 1}]}:
        assert not validator.is_valid(faulty)


def test_all_faults_are_reported_with_place_value_and_mend():
    message = refusal({"samples": 3, "objects": [{"type": "patch", "levle": 2, "spacing": "equl"},
                                                 {"type": "patch", "level": 99}]}, command="check")
    assert 'scene.json: objects.0.levle: unknown key; did you mean "level"?' in message
    assert 'objects.0.spacing: found "equl", expected one of equal, fractional_even, fractional_odd' in message
    assert "objects.1.level: found 99, expected a number from 1 to 64" in message
    assert "samples: found 3, expected 1, 4 or 16" in message


def test_a_syntax_fault_has_its_line_and_column():
    Path("a.json").write_text('{\n  "objects": [\n    {"type": box}\n  ]\n}')
    assert "a.json:3:14:" in run("check", "a.json", status=2).stderr


@pytest.mark.parametrize("names", [["a", "a"], ["a.b"], ["camera"]])
def test_names_that_would_make_paths_ambiguous_are_refused(names):
    assert ".name" in refusal({"objects": [{"type": "box", "name": name} for name in names]})


@pytest.mark.parametrize("written, expected", [
    ("#f80", [255, 136, 0]), ("#123456", [18, 52, 86]), ("rgb(1, 2, 3)", [1, 2, 3]), ("Teal", [0, 128, 128]),
    ([0.2, 0.4, 1], [51, 102, 255])])
def test_the_background_and_unlit_colours_are_exact(written, expected):
    image = render(front([quad(written, box=(-1, -1, 0, 1)), quad("#777", box=(0, -1, 1, 1))], background=written, samples=4))
    assert at(image, -0.5, 0) == at(image, -1.8, 1.8) == expected + [255]


def test_set_reaches_fields_by_name_index_and_component():
    scene = front([quad("red", name="card")])
    image = render(scene, "--set", "card.material.color=#00f", "--set", "objects.0.position.0=1", "--size", "128x64")
    assert image.shape[:2] == (64, 128)
    assert at(image, 1.9, 0) == [0, 0, 255, 255] and at(image, -0.1, 0) == [0, 0, 0, 255]
    assert 'did you mean "card"' in refusal(scene, "--set", "cart.scale=2")


def test_standard_input_and_output():
    png = run("render", "-", "-o", "-", input=json.dumps(front([quad("lime")])).encode(), text=False).stdout
    Path("piped.png").write_bytes(png)
    assert at(pixels("piped.png"), 0, 0) == [0, 255, 0, 255]


@pytest.mark.parametrize("size", ["1x1", "101x67", "3840x2160"])
def test_files_are_valid_and_of_the_exact_size(size):
    render(ROOT / "scenes/dome.json", "--size", size)
    report = subprocess.run(["pngcheck", "-v", "out.png"], check=True, capture_output=True, text=True).stdout
    assert size.replace("x", " x ") in report and "sRGB" in report


def test_a_clean_render_prints_nothing():
    result = run("render", save("a.json", front([quad()])))
    assert result.stdout == result.stderr == ""


def test_jpeg_is_chosen_by_extension():
    run("render", save("a.json", front([quad("#3060c0")])), "-o", "a.JPG")
    assert Image.open("a.JPG").format == "JPEG"
    assert np.abs(np.array(at(pixels("a.JPG"), 0, 0)) - [48, 96, 192, 255]).max() <= 3


def test_a_model_needs_no_scene():
    model = ROOT / "scenes/models/lighthouse.obj"
    run("render", model, "--size", "160x90")
    scene = {"size": [160, 90], "ground": True, "objects": [{"type": "model", "file": str(model)}]}
    assert np.array_equal(pixels("lighthouse.png"), render(scene))


def test_devices_can_be_listed_and_chosen():
    software = [device for device in json.loads(run("devices", "--json").stdout)["devices"] if device["software"]][0]
    for choice in "software", software["device"]:
        report = json.loads(run("render", save("a.json", front([quad()])), "--json", "--device", choice).stdout)
        assert report["renderer"] == software["renderer"]
    assert "no such device" in run("render", "a.json", "--device", 99, status=2).stderr
