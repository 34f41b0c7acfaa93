"""The CPU time and peak memory of whole processes."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

PROGRAM = str(Path(sys.executable).with_name("baccarat-odds"))
# A child's peak memory starts at its parent's, so a small process stands between.
LAUNCHER = """
import os, sys
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None
    output: object


def once(command, may_refuse=False):
    launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True, text=True, check=True)
    status, seconds, peak = done.stderr.split()[-3:]
    if may_refuse and status == "512":
        return None
    assert status in ("0", "256"), done.stderr or done.stdout  # an audit may exit with 1
    assert "Traceback" not in done.stderr, done.stderr
    return Cost(
        float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10), done.stdout
    )


def compare(commands, rounds):
    """Prints each median against the first. The commands take turns, so noise hits all alike."""
    runs = [[once(command) for command in commands.values()] for _ in range(rounds)]
    costs = {}
    for name, own in zip(commands, zip(*runs, strict=True), strict=True):
        ratio = median(cost.seconds / run[0].seconds for cost, run in zip(own, runs, strict=True))
        seconds, peak = median(c.seconds for c in own), max(c.megabytes for c in own)
        costs[name] = Cost(seconds, peak, own[0].output)
        print(f"  {name:44}{seconds:9.3f} s{ratio:9.2f}x{peak:7.0f} MB")
    return costs


def python(code):
    return [sys.executable, "-c", code]
