"""Finding the files that a model refers to, and failing clearly."""

import os
from pathlib import Path

import pytest
from harness import run
from model_files import QUARTERS, SQUARE_OBJ, image_file, messages, quarters, square_gltf, square_obj, write

LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


@pytest.mark.parametrize("written, place", [
    ("tex\\my map.png", "tex/my map.png"),
    ("TEX/Map.PNG", "tex/map.png"),
    ("C:\\Users\\me\\art\\map.png", "map.png"),
    ("/home/me/art/tex/map.png", "tex/map.png"),
    ('-s 1 1 -clamp on "größe #1.png"', "größe #1.png"),
])
def test_texture_names_as_exporters_write_them(written, place):
    write(place, image_file())
    assert quarters(square_obj("map_Kd " + written), "--strict") == QUARTERS


def test_texture_beside_an_mtl_in_a_subfolder():
    write("looks/map.png", image_file())
    assert quarters(square_obj("map_Kd map.png", library="looks/my looks.mtl"), "--strict") == QUARTERS


def test_percent_encoded_names():
    write("my mäp.png", image_file())
    assert quarters(square_gltf("a.GLTF", "my%20m%C3%A4p.png"), "--strict") == QUARTERS


def test_missing_texture_and_mtl_are_named_and_the_rest_is_drawn():
    model = square_obj("Kd 0 1 0\nmap_Kd gone.png")
    assert quarters(model) == [(0, 255, 0)] * 4
    assert "gone.png" in messages(model)
    assert "gone.png" in messages(model, "--strict", status=2)
    assert "gone.mtl" in messages(write("b.obj", "mtllib gone.mtl\n" + SQUARE_OBJ))


def test_missing_geometry_is_an_error():
    model = square_gltf("a.gltf", "map.png", buffers=[{"uri": "gone.bin", "byteLength": 104}])
    assert "gone.bin" in messages(model, status=2)


@pytest.mark.parametrize("reference", ["../private/map.png", "link.png", "absolute"])
def test_files_outside_the_allowed_folders_count_as_missing(reference, monkeypatch):
    private = write("private/map.png", image_file()).resolve()
    Path("project").mkdir()
    monkeypatch.chdir("project")
    os.symlink(private, "link.png")
    model = square_obj(f"Kd 1 1 1\nmap_Kd {private if reference == 'absolute' else reference}")
    assert quarters(model) == [(255, 255, 255)] * 4
    assert f"--allow-dir {private.parent}" in messages(model)
    assert quarters(model, "--allow-dir", private.parent, "--strict") == QUARTERS


def test_addresses_are_not_fetched():
    assert "nothing is fetched" in messages(square_gltf("a.gltf", "https://example.invalid/map.png"))


def test_a_pipe_in_place_of_a_texture_does_not_hang():
    os.mkfifo("map.png")
    assert "map.png" in messages(square_obj("map_Kd map.png"), timeout=30)


def test_damaged_textures_are_errors():
    model = square_obj("map_Kd map.png")
    write("map.png", image_file()[:-30])
    assert "map.png" in messages(model, status=2)
    write("map.png", LFS_POINTER)
    assert "git lfs pull" in messages(model, status=2)


@pytest.mark.parametrize("name", ["a.glb", "a.obj", "a.stl", "a.fbx"])
def test_lfs_pointers_and_empty_files_are_named(name):
    assert "git lfs pull" in run("render", write(name, LFS_POINTER), status=2).stderr
    assert "empty" in run("render", write(name, ""), status=2).stderr
    assert not Path("a.png").exists()


def test_undrawn_material_extensions_are_named_once():
    write("map.png", image_file())
    text = messages(square_gltf("a.gltf", "map.png", extensionsUsed=["KHR_materials_sheen", "KHR_materials_unlit"]))
    assert text.count("KHR_materials_sheen") == 1 and "unlit" not in text
