"""`tessera test` and `tessera approve`."""

import json
import os
import shutil
import signal
import subprocess
import time
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from harness import PROGRAM, pixels, run, save
from PIL import Image

SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]


def scene(color="red", level=4, **fields):
    patch = {"type": "patch", "name": "sheet", "vertices": SQUARE, "level": level, "material": {"shading": "unlit", "color": color}}
    return {"size": [64, 48], "camera": {"position": [0, 0, 5], "target": [0, 0, 0]}, "objects": [patch]} | fields


def outcomes(*arguments, status=0):
    report = json.loads(run("test", *arguments, "--json", status=status).stdout)
    return {test["name"]: test["outcome"] for test in report["tests"]}


def results(folder="test-results"):
    return json.loads(Path(folder, "results.json").read_text())


def files(folder):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def with_goldens(**scenes):
    for name, content in scenes.items():
        save(f"s/{name}.json", content)
    run("test", "s", "--update")


def test_a_golden_is_missing_then_written_then_held():
    save("s/a.json", scene())
    assert outcomes("s", status=1) == {"s/a": "missing"}
    assert not Path("s/golden").exists()
    assert outcomes("s", "--update") == {"s/a": "updated"}
    run("render", "s/a.json", "-o", "plain.png")
    assert (pixels("s/golden/a.png") == pixels("plain.png")).all()
    subprocess.run(["pngcheck", "-q", "s/golden/a.png"], check=True)
    assert outcomes("s") == {"s/a": "passed"}
    save("s/a.json", scene("#e00000"))
    assert "in the changed area: sheet" in run("test", "s", status=1).stderr


def test_update_leaves_passing_goldens_untouched():
    with_goldens(a=scene(), b=scene())
    kept = Path("s/golden/a.png").stat()
    save("s/a.json", scene("#fe0000"))
    save("s/b.json", scene("blue"))
    assert outcomes("s", "--update") == {"s/a": "passed", "s/b": "updated"}
    assert Path("s/golden/a.png").stat().st_ino == kept.st_ino


def test_a_changed_count_fails_unless_the_golden_has_no_record():
    with_goldens(a=scene(level=63))
    save("s/a.json", scene(level=64))
    assert "sheet: 7,938 → 8,192 triangles" in run("test", "s", status=1).stderr
    Image.fromarray(pixels("s/golden/a.png").astype("u1")).save("s/golden/a.png")
    run("test", "s")


def test_the_scene_sets_its_tolerance():
    with_goldens(a=scene())
    save("s/a.json", scene("#fe0000", tolerance={"exact": True}))
    run("test", "s", status=1)
    save("s/a.json", scene("blue", tolerance={"ignore": [[1, 0, 63, 48]]}))
    run("test", "s")
    mask = Image.new("L", (64, 48), 255)
    mask.putpixel((0, 0), 0)
    mask.save("s/golden/mask.png")
    save("s/a.json", scene("blue", tolerance={"ignore_mask": "golden/mask.png"}))
    run("test", "s", "--prune")
    assert Path("s/golden/mask.png").exists()


def test_goldens_are_named_by_value_and_frame():
    with_goldens(a=scene(frames=2), b=scene(sweep={"sheet.level": [8]}), c=scene(frames=2, sweep={"sheet.level": [8]}))
    names = ["a/0000", "a/0001", "b/sheet.level=8", "c/sheet.level=8,0000", "c/sheet.level=8,0001"]
    assert sorted(files("s/golden")) == [f"s/golden/{name}.png" for name in names]
    assert run("test", "s", "--list").stdout.split() == [f"s/{name}" for name in names]
    assert list(outcomes("s", "--filter", "c/*1", "--filter", "s/b")) == ["s/b/sheet.level=8", "s/c/sheet.level=8,0001"]
    assert "no test" in run("test", "s", "--filter", "nothing", status=2).stderr


def test_finds_scenes_and_goes_on_past_broken_ones():
    Path("s").mkdir()
    save("s/package.json", {"name": "no scene"})
    assert "no scenes" in run("test", "s", status=2).stderr
    with_goldens(good=scene(), emptied=scene())
    save("s/emptied.json", {"size": [64, 48], "object": []})
    save("s/golden/notes.json", scene())
    Path("s/cut.json").write_text('{"objec')
    textured = scene()
    textured["objects"][0]["displace"] = {"texture": "gone.png", "height": 1}
    save("s/deep/textured.JSON", textured)
    for folder in ["s/first", "s/second"]:
        assert outcomes("s", "--results", folder, status=2) == {"s/cut": "error", "s/deep/textured": "error", "s/emptied": "error", "s/good": "passed"}
    suites = ElementTree.parse("s/second/junit.xml").getroot()
    assert (suites.get("tests"), suites.get("errors"), len(suites.findall("*/testcase/error"))) == ("4", "3", 3)


def test_a_model_with_a_missing_texture_is_an_error():
    Path("a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    Path("a.mtl").write_text("newmtl m\nmap_Kd gone.png\n")
    save("a.json", {"size": [32, 32], "objects": [{"type": "model", "file": "a.obj"}]})
    assert "gone.png" in run("test", "a.json", "--update", status=2).stderr
    assert not Path("golden").exists()


def test_damaged_goldens_are_named_and_lfs_pointers_are_kept():
    with_goldens(cut=scene(), pointer=scene())
    Path("s/golden/cut.png").write_bytes(Path("s/golden/cut.png").read_bytes()[:-20])
    Path("s/golden/pointer.png").write_text("version https://git-lfs.github.com/spec/v1\n")
    message = run("test", "s", status=2).stderr
    assert "cut.png: the PNG file is truncated" in message and "pointer.png: this is a Git LFS pointer" in message
    assert outcomes("s", "--update", status=2) == {"s/cut": "updated", "s/pointer": "error"}


def test_stale_goldens_are_listed_and_pruned_on_request():
    with_goldens(gone=scene(frames=2), fewer=scene(frames=3), broken=scene(frames=2))
    Path("s/gone.json").unlink()
    save("s/fewer.json", scene(frames=2))
    Path("s/broken.json").write_text("{")
    Path("s/other/golden").mkdir(parents=True)
    Image.new("L", (4, 4)).save("s/other/golden/another-tool.png")
    Path("s/golden/README").write_text("kept")
    before = files("s")
    stale = ["s/golden/fewer/0002.png", "s/golden/gone/0000.png", "s/golden/gone/0001.png"]
    run("test", "s", "--update", status=2)
    assert results()["stale"] == stale and files("s") == before
    run("test", "s", "--prune", "--filter", "fewer/0000", "--shard", "1/2", "--set", "frames=1", status=2)
    assert files("s") == before
    run("test", "s", "--prune", "--filter", "fewer/0000", "--shard", "1/2")
    assert sorted(before.keys() - files("s").keys()) == stale and not Path("s/golden/gone").exists()


def test_shards_are_even_and_cover_the_suite():
    with_goldens(a=scene(frames=5), b=scene(), c=scene(frames=2))
    shards = [list(outcomes("s", "--shard", f"{i}/3")) for i in (1, 2, 3)]
    assert [len(shard) for shard in shards] == [3, 3, 2]
    assert sorted(sum(shards, [])) == list(outcomes("s"))
    assert outcomes("s", "--shard", "9/9") == {}


def test_only_our_own_files_leave_the_results_folder():
    save("s/a.json", scene())
    run("test", "s", status=1)
    for name in ["notes.txt", "images/mine.png"]:
        Path("test-results", name).write_text("mine")
    save("s/a.json", scene("blue"))
    run("test", "s", status=1)
    assert len(files("test-results/images")) == 2 and Path("test-results/notes.txt").exists()
    Path("index.html").write_text("my site")
    assert "will not replace" in run("test", "s", "--results", ".", status=2).stderr
    assert Path("index.html").read_text() == "my site"


def test_approve_takes_the_named_images_as_they_were_reviewed():
    with_goldens(a=scene(), b=scene(frames=2), c=scene())
    for name, content in {"a": scene("blue"), "b": scene("blue", frames=2), "c": scene("blue")}.items():
        save(f"s/{name}.json", content)
    run("test", "s", status=1)
    save("s/a.json", scene("lime"))
    before = files("s")
    assert "no test called" in run("approve", "a", "nothing", status=2).stderr and files("s") == before
    run("approve", "a", "s/b/0001")
    assert Path("s/golden/a.png").read_bytes() == Path("test-results", results()["tests"][0]["images"]["actual"]).read_bytes()
    assert outcomes("s", status=1) == {"s/a": "failed", "s/b/0000": "failed", "s/b/0001": "passed", "s/c": "failed"}
    run("approve")
    run("test", "s")


def test_approve_works_on_results_from_another_checkout(tmp_path):
    for checkout in ["ci", "home"]:
        save(f"{checkout}/s/größe 1.json", scene())
    run("test", tmp_path / "ci/s", cwd="ci", status=1)
    shutil.move("ci/test-results", "download")
    assert "no such scene here" in run("approve", "--results", "download", status=2).stderr
    run("approve", "--results", "../download", cwd="home")
    run("test", "s", cwd="home")
    assert not Path("ci/s/golden").exists()


@pytest.mark.parametrize(
    "edit",
    [
        {"golden": "photo.png"},
        {"frame": "../../../photo", "golden": "s/golden/a/../../../photo.png"},
        {"scene": "data.json", "golden": "golden/data.png"},
        {"images": {"actual": "../photo.png"}},
        {"images": {"actual": "images/link.actual.0123456789abcdef.png"}},
        {"images": {"actual": "images/text.actual.0123456789abcdef.png"}},
        {"scene": "s/linked.json", "golden": "s/golden/linked.png"},
        {"index": "one"},
    ],
)
def test_approve_writes_nothing_from_results_that_were_tampered_with(edit):
    save("s/a.json", scene())
    run("test", "s", status=1)
    Image.new("L", (4, 4)).save("photo.png")
    save("data.json", {"no": "scene"})
    save("s/linked.json", scene())
    Path("s/golden").mkdir()
    Path("s/golden/linked.png").symlink_to("../../photo.png")
    Path("test-results/images/link.actual.0123456789abcdef.png").symlink_to("../../photo.png")
    Path("test-results/images/text.actual.0123456789abcdef.png").write_text("no image")
    report = results()
    report["tests"].append(report["tests"][0] | edit)
    save("test-results/results.json", report)
    before = files(".")
    run("approve", status=2)
    assert files(".") == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_update_leaves_whole_goldens(stop):
    with_goldens(a=scene(frames=20))
    save("s/a.json", scene("blue", frames=5000))
    process = subprocess.Popen([PROGRAM, "test", "s", "--update"], stderr=subprocess.DEVNULL)
    while process.poll() is None and not Path("s/golden/a/0030.png").exists():
        time.sleep(0.002)
    process.send_signal(stop)
    assert process.wait() == -stop
    for golden in Path("s/golden/a").glob("*.png"):
        assert tuple(pixels(golden)[24, 32]) in [(255, 0, 0, 255), (0, 0, 255, 255)]
    assert "no results" in run("approve", status=2).stderr


ODD_NAME = "<img src=x onerror=alert(1)>&'\",|%\n::warning::"


def fail_with_an_odd_name(**options):
    odd = scene()
    odd["objects"][0]["name"] = "</script><h6>"
    with_goldens(**{ODD_NAME: odd, "fine": scene()})
    odd["objects"][0]["level"] = 5
    save(f"s/{ODD_NAME}.json", odd)
    return run("test", "s", status=1, **options)


def test_names_stay_text_in_xml_and_annotations():
    result = fail_with_an_odd_name(env=os.environ | {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md"})
    case = ElementTree.parse("test-results/junit.xml").find("*/testcase[failure]")
    assert case.get("name") == f"s/{ODD_NAME}" and "</script><h6>: 32 → 50 triangles" in case.find("failure").text
    (command,) = [line for line in result.stderr.splitlines() if line.lstrip().startswith("::")]
    assert command.startswith("::error file=s/<img src=x onerror=alert(1)>&'\"%2C|%25%0A%3A%3Awarning%3A%3A.json,title=")
    summary = Path("summary.md").read_text()
    assert "1 passed, 1 failed" in summary and "<img" not in summary and summary.strip().splitlines()[-1].count("|") == 4


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Debian's chromium")
def test_the_report_opens_on_the_failure_in_a_browser(tmp_path):
    fail_with_an_odd_name()
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync"
    flags = [*flags.split(), "--disable-quic", f"--user-data-dir={tmp_path}/profile", *["--no-sandbox"] * (os.geteuid() == 0)]
    address = (tmp_path / "test-results/index.html").as_uri()
    page = subprocess.run(["chromium", *flags, "--dump-dom", address], capture_output=True, text=True, timeout=120).stdout
    assert '<h1 id="headline">1 of 2 tests needs a look</h1>' in page
    assert '<h2 id="name">s/&lt;img src=x' in page and "<li>&lt;/script&gt;&lt;h6&gt;: 32 → 50 triangles</li>" in page
    assert page.count('style="--width: 64px;"') == 3, "the golden, new and diff images have loaded"
    assert f"tessera approve --results {tmp_path}/test-results 's/&lt;img" in page
