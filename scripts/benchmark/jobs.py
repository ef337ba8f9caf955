"""The jobs that tessera and its peers both do, with default settings."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from . import inputs, install
from .measure import (ROOT, Command, Failed, Plan, Size, Skipped, driver_share, measure, megabytes, print_header,
                      print_row, tessera)

PEERS = Path(__file__).parent / "peers"
DOME = ROOT / "scenes" / "dome.json"
TRUCK = ROOT.parent / "shared/models/gltf/CesiumMilkTruck/glTF-Binary/CesiumMilkTruck.glb"
ENGINE = Path("/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb")
HD = (1280, 720)


@dataclass(frozen=True)
class Goal:
    speed_ratio: float
    peak_bytes: float = float("inf")
    output_ratio: float = float("inf")


@dataclass(frozen=True)
class Job:
    title: str
    ours: Command
    peer_name: str
    peer: Callable[[], Command]
    goal: Goal | None = None


def moderngl(size: Size, samples: int, first: int, last: int) -> Command:
    install.debian("python3-moderngl")
    arguments = [sys.executable, PEERS / "moderngl_sweep.py", "%02d.png", *size, samples, first, last]
    return Command(list(map(str, arguments)), last - first + 1, size, environment={"EGL_PLATFORM": "surfaceless"})


def f3d(model: Path) -> Command:
    install.debian("f3d")
    return Command(["f3d", model, "--dry-run", "--resolution=1280,720", "--output=out.png"], size=HD,
                   environment={"DISPLAY": install.x_display()})


def pyvista(model: Path) -> Command:
    return Command([install.pyvista_python(), PEERS / "pyvista_turntable.py", model, "%03d.png", "1280", "720", "36"],
                   36, HD)


def existing(model: Path) -> Path:
    if not model.exists():
        raise Skipped(f"needs {model}, which is not part of the project")
    return model


def dome() -> Job:
    size = (512, 512)
    return Job("`dome.json`, 512x512", Command(tessera("render", DOME, "-o", "out.png"), size=size),
               "moderngl", partial(moderngl, size, 1, 16, 16), Goal(2.5))


def sweep() -> Job:
    size = (1920, 1080)
    ours = tessera("sweep", DOME, "--vary", "dome.level=1..64", "--size", "1920x1080", "--set", "samples=4",
                   "-o", "{dome.level:02}.png")
    return Job("its levels 1 to 64, 1080p, 4 samples", Command(ours, 64, size),
               "moderngl", partial(moderngl, size, 4, 1, 64), Goal(4, output_ratio=1.5))


def still(title: str, model: Path, goal: Goal | None) -> Job:
    return Job(f"{title}, 720p", Command(tessera("render", existing(model), "-o", "out.png"), size=HD),
               "F3D", partial(f3d, model), goal)


def turntable(model: Path, goal: Goal) -> Job:
    ours = tessera("render", existing(model), "--turntable", "36", "-o", "{frame:03}.png")
    return Job(f"{model.stem}, 36 shadowed frames", Command(ours, 36, HD), "PyVista", partial(pyvista, model), goal)


def large(kind: str, goal: Goal | None = None) -> Job:
    return still(f"200 MB {kind.upper()}", inputs.terrain(kind, 200), goal)


def compare() -> Job:
    size = (3840, 2160)
    pair = inputs.differing_pictures(size)
    return Job("`compare` with a diff image, 4K", Command(tessera("compare", *pair, "--diff", "diff.png"), 1, size, 1),
               "odiff", lambda: Command([install.odiff(), *pair, "diff.png"], 1, size, 22), Goal(1.5))


def suite() -> Job:
    folder = inputs.suite(100)
    drawing = Command(tessera("render", *sorted(folder.glob("*.json")), "-o", "{name}.png"), 100)
    return Job("`test` of 100 scenes", Command(tessera("test", folder), 0), "our `render`", lambda: drawing)


def cold(make: Callable[[], Job]) -> Job:
    job = make()
    return Job(f"{job.title}, shader cache cold", replace(job.ours, cold=True),
               job.peer_name, lambda: replace(job.peer(), cold=True))


JOBS: dict[str, Callable[[], Job]] = {
    "dome": dome,
    "sweep": sweep,
    "truck": partial(still, TRUCK.stem, TRUCK, Goal(3)),
    "truck-turntable": partial(turntable, TRUCK, Goal(4)),
    "engine-turntable": partial(turntable, ENGINE, Goal(3)),
    "glb": partial(large, "glb", Goal(1.5, peak_bytes=300e6)),
    "compare": compare,
}
JOBS |= {f"{name}-cold": partial(cold, JOBS[name]) for name in ("dome", "truck", "truck-turntable")}
JOBS |= {kind: partial(large, kind) for kind in ("obj", "stl", "ply")} | {"test": suite}


def cells(name: str, job: Job, plan: Plan) -> list[str]:
    if not plan.peers:
        [ours] = measure(name, {"tessera": job.ours}, plan)
        return [job.title, f"{ours.seconds:.3f}", "", "", "", megabytes(ours.peak_bytes), megabytes(ours.output_bytes)]
    ours, peer = measure(name, {"tessera": job.ours, "peer": job.peer()}, plan)
    ratio, verdict = peer.seconds / ours.seconds, ""
    if job.goal:
        missed = [what for what, short in [("speed", ratio < job.goal.speed_ratio),
                                           ("memory", ours.peak_bytes > job.goal.peak_bytes),
                                           ("size", ours.output_bytes > peer.output_bytes * job.goal.output_ratio)]
                  if short]
        verdict = f"{job.goal.speed_ratio:g}x: {'short on ' + ' and '.join(missed) if missed else 'met'}"
    return [job.title, f"{ours.seconds:.3f}", f"{job.peer_name} {peer.seconds:.3f}", f"{ratio:.2f}x", verdict,
            f"{megabytes(ours.peak_bytes)} / {megabytes(peer.peak_bytes)}",
            f"{megabytes(ours.output_bytes)} / {megabytes(peer.output_bytes)}"]


def run(names: list[str], plan: Plan) -> bool:
    """Prints the table, and tells whether every run made its pictures."""
    print_header(["job", "tessera, s", "peer, s", "ratio", "goal", "peak MB, ours / peer's", "output MB, ours / peer's"]
                 + ["CPU time in the driver"] * plan.driver_share)
    good = True
    for name in names:
        try:
            job = JOBS[name]()
            print_row(cells(name, job, plan) + ([driver_share(job.ours)] if plan.driver_share else []))
        except Skipped as reason:
            print(f"{name}: skipped: {reason}", file=sys.stderr)
        except Failed as reason:
            print(f"{name}: failed: {reason}", file=sys.stderr)
            good = False
    return good
