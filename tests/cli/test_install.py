"""What `cmake --install` and CPack deliver, and the pages that are made from the code."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, SANITIZED, pixels, run, save

BUILD = Path(PROGRAM).parent


def call(*arguments, status=0):
    result = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False, timeout=600)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, so that nothing may depend on where it was."""
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved prefix")


@pytest.fixture(scope="module")
def options():
    """Each command's options, as its --help lists them."""
    commands = re.findall(r"^  (\w+) ", run("--help").stdout.split("Subcommands:")[1], re.M)
    assert {"render", "merge", "init"} <= set(commands)
    return {name: set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", run(name, "--help").stdout, re.M)) for name in commands}


def test_the_installed_program_draws_the_installed_scenes(prefix):
    scenes = prefix / "share/tessera/scenes"
    wanted = {path.relative_to(ROOT / "scenes") for path in (ROOT / "scenes").rglob("*")}
    assert {path.relative_to(scenes) for path in scenes.rglob("*")} == {p for p in wanted if "golden" not in p.parts}
    call(prefix / "bin/tessera", "check", *scenes.glob("*.json"))
    call(prefix / "bin/tessera", "render", scenes / "dome.json", "-o", "installed.png")
    run("render", ROOT / "scenes/dome.json", "-o", "built.png")
    assert (pixels("installed.png") == pixels("built.png")).all()
    assert (prefix / "share/tessera/scene.schema.json").read_text() == run("schema").stdout
    assert "Bitstream" in (prefix / "share/doc/tessera/NOTICE.md").read_text()


def test_the_man_page_has_every_option(prefix, options):
    page = prefix / "share/man/man1/tessera.1"
    assert call("groff", "-man", "-Tutf8", "-ww", "-z", page) == ""
    sections = re.split(r"^   tessera (\w+)", call("groff", "-man", "-Tutf8", "-P-cbou", page), flags=re.M)
    for name, text in zip(sections[1::2], sections[2::2]):
        assert options[name] - {"--help"} <= set(re.findall(r"--[\w-]+", text))
    assert sections[1::2] == list(options)


def test_bash_completion(prefix, options):
    def offers(*words):
        script = """source "$1"; shift; compopt() { echo "$2"; }; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _tessera tessera "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
        return call("bash", "-c", script, "-", prefix / "share/bash-completion/completions/tessera", "tessera", *words).split()

    assert offers("s") == ["sweep", "schema"]
    assert offers("init", "--ci", "gith") == ["github"]
    assert offers("render", "--device", "") == ["software", "auto"]
    assert offers("render", "--size", "") == []
    assert offers("render", "--json", "") == offers("render", "-o", "") == ["default"]
    assert offers("test", "--results", "") == ["dirnames"]
    for name, flags in options.items():
        assert set(offers(name, "--")) == flags


def test_zsh_completion(prefix):
    """Presses Tab in a real zsh."""
    script = r"""zmodload zsh/zpty; export FOLDER=$1; zpty z zsh -fi
        zpty -w z 'fpath=($FOLDER $fpath); autoload compinit; compinit -u -D; tessera() { print -r -- "$@" >>typed }'
        for line in 'swe\t--var\tx --dev\tso\ta.j\t' 'ini\t--c\tgitl\t' 'manual ma\tn'; zpty -w z "tessera ${(g::)line}"
        zpty -w z exit; zpty -r z >/dev/null"""
    Path("a.json").touch()
    call("zsh", "-fc", script, "-", prefix / "share/zsh/site-functions")
    assert Path("typed").read_text() == "sweep --vary x --device software a.json\ninit --ci gitlab\nmanual man\n"


def test_a_cmake_project_gets_a_test_for_each_scene(prefix):
    def tests():
        return [test["name"] for test in json.loads(call("ctest", "--test-dir", "out", "--show-only=json-v1"))["tests"]]

    Path("my app/pictures").mkdir(parents=True)
    Path("my app/CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.22)
        project(app NONE)
        enable_testing()
        find_package(tessera 0.1 REQUIRED)
        tessera_add_tests(pictures OPTIONS --size 32x24)""")
    call("cmake", "-S", "my app", "-B", "out", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    assert "no scenes" in call("ctest", "--test-dir", "out", "--output-on-failure", status=8)

    save("my app/pictures/box.json", {"objects": [{"type": "box"}]})
    save("my app/pictures/sub/a [b];c.json", {"objects": [{"type": "wave"}], "frames": 2})
    save("my app/pictures/package.json", {"name": "no scene"})
    assert tests() == ["pictures/box", "pictures/sub/a [b];c"]
    call("ctest", "--test-dir", "out", "-j2", status=8)
    for name in tests():
        run("approve", "--results", f"../out/test-results/{name}", cwd="my app")
    assert pixels("my app/pictures/golden/box.png").shape == (24, 32, 4)
    call("ctest", "--test-dir", "out", "-L", "tessera", "--no-tests=error")

    save("my app/pictures/box.json", {"objects": [{"type": "sphere"}]})
    Path("my app/pictures/broken.json").write_text("{")
    assert "2 tests failed out of 3" in call("ctest", "--test-dir", "out", status=8)


@pytest.mark.skipif(SANITIZED, reason="a sanitized build is not packaged")
def test_the_package_depends_on_what_the_program_loads():
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd(), "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=gzip")
    [package] = Path().glob("tessera_*.deb")
    depends = {entry.split()[0] for entry in call("dpkg-deb", "--field", package, "Depends").split(",")}
    assimp = re.search(rb"libassimp\.so\.(\d+)", Path(PROGRAM).read_bytes())[1].decode()
    assert {"libegl1", "libegl-mesa0", "libgl1-mesa-dri", "libc6", f"libassimp{assimp}"} <= depends
    assert call("dpkg-deb", "--field", package, "Recommends") == "ffmpeg\n"
    assert "./usr/bin/tessera" in call("dpkg-deb", "--contents", package)


def test_the_generated_pages_are_fresh():
    stale = "stale: run scripts/generate-docs"
    written = (ROOT / "docs/commands.md").read_text().split("<!-- scripts/generate-docs")[1].split("\n", 1)[1]
    assert written == run("manual", "markdown").stdout, stale
    assert (ROOT / "docs/scene-reference.md").read_text().rstrip() == run("schema", "--markdown").stdout.rstrip(), stale
