"""Scenes and shaders as people really save them: the clean file's picture, or a message with the cause and the mend."""

import json
import os
import random
from pathlib import Path

import pytest
from harness import pixels, render, run, save
from PIL import Image

# A quad over the left half, in a colour with fractions in it, which a locale could misread.
SCENE = {
    "size": [8, 4],
    "background": [0.2, 0.4, 0.6],
    "objects": [{"type": "triangles", "name": "half", "space": "pixels", "material": {"color": [0.8, 0.6, 0.2]},
                 "vertices": [[0, 0], [4.0, 0], [4.0, 4], [0, 4]], "indices": [0, 1, 2, 0, 2, 3]}],
}
TEXT = json.dumps(SCENE, indent=2)
PICTURE = [[[204, 153, 51, 255]] * 4 + [[51, 102, 153, 255]] * 4] * 4
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 12345\n"


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def refusal(*arguments):
    """The message of a run that must fail as bad input, and leave an earlier picture alone."""
    write("out.png", "earlier")
    message = run(*arguments, "-o", "out.png", status=2).stderr
    assert Path("out.png").read_text() == "earlier"
    return message


def test_scenes_saved_in_other_ways_give_the_clean_picture():
    forms = {
        "bom.json": "\ufeff" + TEXT,
        "crlf.json": TEXT.replace("\n", "\r\n"),
        "cr.json": "// Old Mac line ends.\r" + TEXT.replace("\n", "\r"),
        "comments.json": '\ufeff// A "scène", {\n' + TEXT.replace('"size"', '/* }, */ "size"') + " // The end",
        "tabs.json": "\n\n" + TEXT.replace("  ", "\t") + "\n \n",
        "exponents.json": TEXT.replace("0.2", "2E-1").replace("8,", "8.0,", 1),
        "UPPER.JSON": TEXT,
        "mes scènes/坂道 1.json": TEXT.replace("half", "moitié gauche"),
    }
    run("render", *(write(name, text) for name, text in forms.items()), "-o", "les résultats/")
    for name in forms:
        assert pixels(f"les résultats/{Path(name).stem}.png").tolist() == PICTURE, name


@pytest.mark.parametrize("locale", ["C", "de_DE.UTF-8", "tr_TR.ISO-8859-9", "no such locale"])
def test_the_locale_changes_nothing(locale):
    run("sweep", write("é.json", TEXT), "--vary", "time=0.5,1.5", "-o", "{name}{time}.png", "--csv", "a.csv",
        env=os.environ | {"LC_ALL": locale})
    assert pixels("é1.5.png").tolist() == PICTURE
    assert Path("a.csv").read_text().splitlines()[2].startswith("1.5,")


def test_a_file_name_that_is_not_utf8_is_drawn_and_reported():
    name = os.fsdecode(b"sc\xe8ne.json")
    report = json.loads(run("render", write(name, TEXT), "--json").stdout)
    assert len(report["frames"]) == 1
    assert pixels(os.fsdecode(b"sc\xe8ne.png")).tolist() == PICTURE


def test_a_texture_is_found_under_a_name_with_spaces_and_accents():
    os.makedirs("à b/ç d")
    Image.new("RGB", (2, 2), (10, 200, 30)).save("à b/ç d/é f.PNG")
    box = {"type": "box", "material": {"shading": "unlit", "texture": "ç d/é f.PNG"}}
    assert render(save("à b/s.json", {"size": [9, 9], "objects": [box]}))[4, 4].tolist() == [10, 200, 30, 255]


BOX = '"objects": [{"type": "box"}]'
MISTAKES = {
    "trailing comma": ('{"objects": [\n  {"type": "box"},\n]}', "a.json:2:18", "trailing comma", "remove"),
    "trailing comma in an object": ("{" + BOX + ",}", "trailing comma"),
    "trailing comma before a comment": ('{"objects": [{"type": "box"}, // a, b\n]}', "a.json:1:29", "trailing comma"),
    "missing comma": ('{"time": 1\n ' + BOX + "}", "a.json:2", "comma missing"),
    "duplicate key": ('{"time": 1,\n"time": 2, ' + BOX + "}", "a.json:2:1", 'duplicate key "time"'),
    "key case": ('{"Size": [8, 8], ' + BOX + "}", "Size", 'did you mean "size"'),
    "value case": ('{"objects": [{"type": "BOX"}]}', "objects.0.type", 'did you mean "box"'),
    "quoted number": ('{"time": "1.5", ' + BOX + "}", "time", "remove the quotes"),
    "quoted number in a list": ('{"size": ["8", 8], ' + BOX + "}", "size.0", "remove the quotes"),
    "colour to 255": ('{"background": [255, 128, 0], ' + BOX + "}", "background", "0 to 1", "rgb(255, 128, 0)"),
    "utf-16": (TEXT.encode("utf-16"), "UTF-16", "save it as UTF-8"),
    "utf-16 with no mark": (TEXT.encode("utf-16-be"), "UTF-16", "save it as UTF-8"),
    "latin-1": (TEXT.replace("half", "moitié").encode("latin-1"), "save the file as UTF-8"),
    "curly quotes": ("{“objects”: []}", "a.json:1:2", "straight double quotes"),
    "single quotes": ("{'objects': []}", "straight double quotes"),
    "python": ('{"ground": True, ' + BOX + "}", "write true"),
    "hash comment": ("# A box.\n{" + BOX + "}", "comments start with //"),
    "nan": ('{"objects": [{"type": "box", "position": [NaN, 0, 0]}]}', "a.json:1:43", "finite"),
    "overflow": ('{"time": 1e999, ' + BOX + "}", "finite"),
    "backslash": (r'{"objects": [{"type": "model", "file": "C:\models\a.obj"}]}', "write paths with /"),
    "backslash that is an escape": (r'{"objects": [{"type": "model", "file": "a\new.obj"}]}', r"a\new.obj", "with /"),
    "index out of range": ('{"objects": [{"type": "points", "vertices": [[0, 0, 0]], "indices": [1]}]}', "indices.0"),
    "newer version": ('{"version": 2, "hologram": true, ' + BOX + "}", "version", "upgrade tessera"),
    "empty": ("", "empty"),
    "cut short": (TEXT[:-9], "whole"),
    "two documents": (TEXT + TEXT, "end of input"),
    "lfs pointer": (LFS_POINTER, "Git LFS pointer", "git lfs pull"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_named_with_its_mend(name):
    content, *words = MISTAKES[name]
    message = refusal("render", write("a.json", content))
    assert all(word in message for word in ["a.json", *words]), message
    assert len(message.splitlines()) == 1


@pytest.mark.parametrize("name, fields", [
    ("a.glb", {"objects": [{"type": "model", "file": "a.glb"}]}),
    ("a.png", {"objects": [{"type": "box", "material": {"texture": "a.png"}}]}),
    ("a.png", {"objects": [{"type": "patch", "displace": {"texture": "a.png"}}]}),
    ("a.hdr", {"objects": [{"type": "box"}], "environment": "a.hdr"}),
    ("a.frag", {"objects": [{"type": "screen", "shader": {"fragment": "a.frag"}}]}),
])
def test_an_lfs_pointer_is_named_as_such(name, fields):
    write(name, LFS_POINTER)
    assert f"{name}: this is a Git LFS pointer" in refusal("render", save("s.json", fields))


def test_every_cut_of_a_scene_is_refused():
    text = json.dumps(SCENE)
    names = [write(f"{length}.json", text[:length]) for length in range(len(text))]
    assert run("check", *names, status=2).stderr.count("error: ") == len(names)


def test_odd_values_in_any_field_are_drawn_or_refused():
    odd = [None, True, -1, 0, 1e-300, 1e15, 2**31, "", "x", [], {}, [0, 0], [0, 0, 0], [1e15, -1e15, 1e-300], [[]]]
    fields = ["camera.position", "camera.target", "camera.up", "camera.near", "camera.far", "camera.height", "ambient",
              "ground", "time", "lights.0.direction", "lights.0.position", "lights.0.range", "objects.0.scale",
              "objects.0.position", "objects.0.rotation", "objects.0.size", "objects.0.material"]
    chance, names = random.Random(1), []
    for number in range(300):
        scene = {"size": [4, 4], "camera": {}, "objects": [{"type": "box"}],
                 "lights": [{"type": "spot", "position": [0, 3, 0], "shadow": {"size": 16}}]}
        *parents, key = chance.choice(fields).split(".")
        place = scene
        for parent in parents:
            place = place[int(parent) if parent.isdigit() else parent]
        place[key] = chance.choice(odd)
        names.append(save(f"s{number}.json", scene))
    errors = [line for line in run("render", *names, status=2).stderr.splitlines() if line.startswith("error")]
    for name in names:
        assert name.with_suffix(".png").exists() != any(name.name in line for line in errors), name


SHADER = """#version 330 core
// Les couleurs, très simples.
#include "lib/tint.glsl"
#define HALF \\
  4.0
out vec4 pixel;
void main() { pixel = gl_FragCoord.x < HALF ? tint() : vec4(0.2, 0.4, 0.6, 1); }
"""
TINT = "#pragma once\nvec4 tint() { return vec4(0.8, 0.6, 0.2, 1); }"


def test_shaders_saved_in_other_ways_give_the_clean_picture():
    forms = {
        "clean.frag": lambda text: text,
        "bom.frag": lambda text: "\ufeff" + text,
        "crlf.frag": lambda text: text.replace("\n", "\r\n"),
        "cr.frag": lambda text: text.replace("\n", "\r"),
        "latin-1.frag": lambda text: text.encode("latin-1"),
        "backslash.frag": lambda text: text.replace("lib/", "lib\\"),
        "blank lines first.frag": lambda text: "\n/* © */\n  " + text,
        "UPPER É.FRAG": lambda text: text,
    }
    for name, saved in forms.items():
        write(f"{name}.d/{name}", saved(SHADER))
        write(f"{name}.d/lib/tint.glsl", saved(TINT))
    run("render", *(f"{name}.d/{name}" for name in forms), "--size", "8x4")
    for name in forms:
        assert pixels(Path(name).with_suffix(".png")).tolist() == PICTURE, name


@pytest.mark.parametrize("tint, words", [
    (TINT.encode("utf-16"), ["tint.glsl", "save it as UTF-8"]),
    ('#include "../a.frag"', ["tint.glsl:1", "includes itself"]),
    ('\r\n#include "gone.glsl"', ["tint.glsl:2", "gone.glsl"]),
    ("\ufeff\r\n\r\nvec4 tint() { return nothing; }", ["tint.glsl:3", "nothing"]),
])
def test_a_fault_in_an_included_file_is_placed_there(tint, words):
    write("lib/tint.glsl", tint)
    message = refusal("render", write("a.frag", SHADER), "--size", "8x4")
    assert all(word in message for word in words), message


def test_a_batch_goes_on_past_broken_inputs():
    message = run("render", write("a.json", "{"), "gone.json", write("b.frag", "nonsense"), write("c.json", TEXT),
                  status=2).stderr
    assert all(name in message for name in ["a.json", "gone.json", "b.frag"])
    assert [file.name for file in Path().glob("*.png")] == ["c.png"]
    assert pixels("c.png").tolist() == PICTURE


def test_a_message_cannot_drive_the_terminal():
    assert "\x1b" not in refusal("render", save("a.json", SCENE | {"\x1b[2J": 1}))
