"""What the command-line tests share: running the program, and reading what it wrote."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("TESSERA", str(ROOT / "build" / "tessera"))
SANITIZED = bool(os.environ.get("TESSERA_SANITIZE"))


def run(*arguments, status=0, **options):
    """Runs tessera and checks its exit status; `status=None` takes any."""
    options = {"capture_output": True, "text": True, "timeout": 300} | options
    result = subprocess.run([PROGRAM, *map(str, arguments)], check=False, **options)
    assert status is None or result.returncode == status, f"exit {result.returncode}: {result.stderr}"
    return result


def shared(name):
    """A file from the public test data beside the checkout. The test is skipped where there is none."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}, which is not part of the project")
    return path


def save(name, scene):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(scene))
    return path


def pixels(path):
    """RGBA as integers, indexed [y, x]."""
    return np.asarray(Image.open(path).convert("RGBA")).astype(int)


def render(scene, *arguments):
    """The pixels of a scene, given as a dictionary or a path."""
    run("render", save("scene.json", scene) if isinstance(scene, dict) else scene, "-o", "out.png", *arguments)
    return pixels("out.png")
