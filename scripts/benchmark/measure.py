"""Runs a command as a whole process, times it, and checks the pictures that it made."""

import os
import re
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build" / "bench"
TESSERA = Path(os.environ.get("TESSERA", ROOT / "build" / "tessera")).resolve()

# perf's names for Mesa, for LLVM and for the shader code that llvmpipe generates.
DRIVER = re.compile(r"_dri\.so|libgallium|libLLVM|libEGL|libglapi|libGLdispatch|libnvidia|\[JIT\]|anon|memfd|^perf-")

Arguments = Sequence[str | Path]
Size = tuple[int, int]


class Failed(Exception):
    """A run that did not do its job."""


class Skipped(Exception):
    """A job that cannot run on this machine."""


@dataclass(frozen=True)
class Plan:
    runs: int
    warm_up: bool
    peers: bool
    driver_share: bool


@dataclass(frozen=True)
class Command:
    """It runs in an empty folder, and must leave `pictures` PNG files there, of `size` if that is given."""

    arguments: Arguments
    pictures: int = 1
    size: Size | None = None
    status: int = 0
    environment: dict[str, str] = field(default_factory=dict)
    cold: bool = False


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    output_bytes: int


def tessera(*arguments: str | Path) -> Arguments:
    return [TESSERA, *arguments]


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def execute(command: Command, folder: Path, wrapper: Arguments = ()) -> float:
    cache = emptied(WORK / "cold-cache") if command.cold else WORK / "warm-cache"
    environment = os.environ | {"MESA_SHADER_CACHE_DIR": str(cache)} | command.environment
    emptied(folder)
    start = time.perf_counter()
    result = subprocess.run([*wrapper, *command.arguments], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                            capture_output=True, text=True, errors="replace", check=False)
    seconds = time.perf_counter() - start
    if result.returncode != command.status:
        raise Failed(f"{' '.join(map(str, command.arguments))}: exit {result.returncode}: {result.stderr[-600:]}")
    return seconds


def check_pictures(command: Command, folder: Path) -> None:
    files = sorted(folder.glob("*.png"))
    if len(files) != command.pictures:
        raise Failed(f"{folder}: found {len(files)} pictures, expected {command.pictures}")
    for file in files:
        with Image.open(file) as picture:
            if command.size and picture.size != command.size:
                raise Failed(f"{file}: found the size {picture.size}, expected {command.size}")
            if picture.convert("RGB").getcolors(1):
                raise Failed(f"{file}: the picture is blank")


def run_once(command: Command, folder: Path) -> Cost:
    # A child's peak memory starts at its parent's, so the small `time` program has to be the parent.
    report = WORK / "peak.txt"
    seconds = execute(command, folder, ["/usr/bin/time", "--quiet", "--format=%M", f"--output={report}"])
    written = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    return Cost(seconds, int(report.read_text()) * 1024, written)


def measure(name: str, commands: dict[str, Command], plan: Plan) -> list[Cost]:
    """Each command's median time and highest peak. They take turns, so that a change in load meets them alike."""
    costs: dict[str, list[Cost]] = {side: [] for side in commands}
    for _ in range(plan.warm_up + plan.runs):
        for side, command in commands.items():
            costs[side].append(run_once(command, WORK / "out" / name / side))
    for side, command in commands.items():
        check_pictures(command, WORK / "out" / name / side)
    timed = [runs[plan.warm_up:] for runs in costs.values()]
    return [Cost(statistics.median(run.seconds for run in runs), max(run.peak_bytes for run in runs),
                 runs[-1].output_bytes) for runs in timed]


def driver_share(command: Command) -> str:
    """The shares of CPU samples in the GL driver and in the kernel."""
    if not shutil.which("perf"):
        return "needs perf"
    data = WORK / "perf.data"
    try:
        execute(command, WORK / "out" / "perf", ["perf", "record", "--quiet", "--no-buildid", "-o", data, "--"])
    except Failed:
        return "perf failed"
    report = subprocess.run(["perf", "report", "-i", data, "--stdio", "--quiet", "--sort", "dso"],
                            capture_output=True, text=True, check=True).stdout
    shares = [(float(percent), name) for percent, name in re.findall(r"([\d.]+)% +(\S+)", report)]
    driver = sum(percent for percent, name in shares if DRIVER.search(name))
    kernel = sum(percent for percent, name in shares if "kernel" in name)
    return f"{driver:.0f}% (kernel {kernel:.0f}%)"


def megabytes(count: int) -> str:
    return f"{count / 1e6:.0f}" if count >= 10e6 else f"{count / 1e6:.2g}"


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(cells: Sequence[str]) -> None:
    print_row(cells)
    print("|---" * len(cells) + "|", flush=True)
