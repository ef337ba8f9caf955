"""Times tessera beside its peers, and prints a Markdown table.

`scripts/bench wide [FEATURE...]` times each feature at a usual size and at ten times that.
Peers, inputs and pictures are kept in build/bench. Set TESSERA to time another build of the program.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from . import jobs, wide
from .measure import TESSERA, Plan


def hardware() -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    devices = subprocess.run([TESSERA, "devices"], capture_output=True, text=True, check=True).stdout
    return (f"{processor[1] if processor else 'Unknown processor'}, {len(os.sched_getaffinity(0))} cores, "
            f"{memory:.0f} GiB, load {os.getloadavg()[0]:.1f} at the start. Devices: {' '.join(devices.split())}")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog=f"jobs: {' '.join(jobs.JOBS)}\n\nfeatures: {' '.join(wide.FEATURES)}")
    parser.add_argument("names", nargs="*", metavar="JOB", help="what to run; default: all")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each side, in turn; default 5")
    parser.add_argument("--no-warm-up", action="store_true", help="leaves out the untimed first run")
    parser.add_argument("--no-peers", action="store_true", help="times tessera alone")
    parser.add_argument("--driver-share", action="store_true", help="adds the share of CPU time in the GL driver")
    options = parser.parse_intermixed_args()

    is_wide = options.names[:1] == ["wide"]
    known = list(wide.FEATURES) if is_wide else list(jobs.JOBS)
    names = options.names[is_wide:] or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"unknown: {' '.join(unknown)}; choose from {' '.join(known)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    plan = Plan(options.runs, not options.no_warm_up, not options.no_peers, options.driver_share)
    print(f"{hardware()}\n\nWall time of whole processes, the median of {plan.runs}.\n", flush=True)
    return 0 if (wide.run if is_wide else jobs.run)(names, plan) else 1


sys.exit(main())
