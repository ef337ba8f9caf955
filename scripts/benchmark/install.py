"""Installs each peer when a job first needs it."""

import atexit
import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .measure import ROOT, WORK, Arguments, Skipped


def install(arguments: Arguments) -> None:
    if not shutil.which(arguments[0]):
        raise Skipped(f"needs {arguments[0]} on PATH to install its peer")
    subprocess.run(arguments, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)


def debian(*packages: str) -> None:
    install(["bash", "-c", 'source "$0" && need_packages "$@"', ROOT / "scripts" / "lib.sh", *packages])


def pyvista_python() -> Path:
    prefix = WORK / "pyvista"
    if not list(prefix.glob("conda-meta/pyvista-*.json")):
        install(["micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel",
                 "conda-forge", "pyvista", "pillow"])
    return prefix / "bin" / "python"


def odiff() -> Path:
    """The native program: its npm launcher would add the start of Node to its time."""
    prefix = WORK / "odiff"
    program = prefix / "node_modules" / "@odiff" / "linux-x64" / "odiff"
    if not program.exists():
        if not shutil.which("npm"):
            debian("npm")
        install(["npm", "install", "--prefix", prefix, "--no-audit", "--no-fund", "odiff-bin"])
    return program


@functools.cache
def x_display() -> str:
    """Starts an X server for the rest of the run, so that its start is not counted against F3D."""
    debian("xvfb")
    reader, writer = os.pipe()
    server = subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-screen", "0", "1920x1080x24"],
                              pass_fds=[writer], stderr=subprocess.DEVNULL)
    atexit.register(server.terminate)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        number = pipe.readline().strip()
    if not number:
        raise Skipped("Xvfb did not start")
    return f":{number}"
