"""Runs the manual's commands and scenes, and follows its links."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def commands(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("tessera ")]


def lay_out_a_checkout():
    """The examples, and the files that the manual takes a reader to have."""
    # The interior is slow to draw, and no command names it.
    shutil.copytree(ROOT / "scenes", "scenes", ignore=shutil.ignore_patterns("interior.*"))
    for name in "golden.png", "new.png", "before/a.png", "after/a.png":
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy("scenes/golden/dome.png", name)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.stem)
def test_commands_run(page):
    lay_out_a_checkout()
    environment = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
    for command in commands(page):
        if command.startswith("tessera approve"):
            run("test", "scenes/dome.json", "--set", "dome.level=5", status=1)
        result = subprocess.run(["bash", "-c", command], env=environment, capture_output=True, text=True, check=False)
        assert result.returncode == 0, f"{command}\n{result.stderr}"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "json")], ids=lambda page: page.stem)
def test_scenes_render(page):
    lay_out_a_checkout()
    for scene in blocks(page, "json"):
        assert "warning" not in run("render", "-", "--size", "64x48", input=scene).stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r'(?:\]\(|src=")([^)"#:]*)(?:#([^)"]+))?[)"]', page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], heading


def test_the_gallery_shows_every_example():
    gallery = (ROOT / "docs/gallery.md").read_text()
    assert [scene.name for scene in (ROOT / "scenes").glob("*.json") if f"[{scene.name}]" not in gallery] == []
