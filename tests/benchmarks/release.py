"""This checkout beside the last release, which is unpacked from git."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.benchmarks import live
from tests.benchmarks.measure import compare, once, python
from tests.helpers import ROOT

RELEASE = "6c1abd2"


def unpacked(folder):
    if not (home := folder / "release").exists():
        home.mkdir()
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "exact_odds"])
        subprocess.run(["tar", "-x", "-C", home], input=archive, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", home], check=True)
    return home


def released_bets(folder):
    """The 44 that need no further option."""
    code = "import exact_odds; print(*exact_odds.bet_names())"
    return subprocess.check_output(python(code), cwd=unpacked(folder), text=True).strip()


def warm(folder):
    """library calls on a new depleted suited shoe each time, against the last release"""
    (bet := folder / "wide.toml").write_text(live.WIDE_BET)
    times = []
    for which, home in (("release", unpacked(folder)), ("checkout", ROOT)):
        environment = os.environ | {"PYTHONPATH": str(home), "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, live.__file__, bet, released_bets(folder), which]
        times.append(json.loads(subprocess.check_output(command, env=environment)))
    for name, before in times[0].items():
        now = times[1][name]
        print(f"  {name:40}{before * 1e3:11.4f} ms{now * 1e3:11.4f} ms{before / now:8.1f}x")


def memory(folder):
    """every bet on 100,000 different shoes, in one process"""
    print(once([sys.executable, live.__file__, "", released_bets(folder), "memory"]).output)


ONE_OFFS = [
    "--bet player-pair",
    "--bet perfect-pair",
    "--bet contrast-bonus",
    "--bet lucky-match",
    f"--bet {Path('docs/examples/suited-win.toml').resolve()}",
    "--bet all",
    "--bet all --player Kh --banker 5",
    "--player K --banker 5",
    "--decks inf --bet all",
    "bets",
    "scores",
    "removal --bet dragon-7",
    "count --bet dragon-7 --tags 4=-1,5=-1,6=-1,7=-1,8=2,9=2 --dealt 312",
    "simulate --bet dragon-7 --shoes 1000",
    f"batch {Path('docs/examples/shoes.csv').resolve()}",
    f"audit {Path('docs/examples/log.csv').resolve()}",
    "formula",
    "report --output -",
]


def cold(folder):
    """one-off commands, against the last release"""
    for line in ONE_OFFS:
        commands = {
            f"release: {line[:30]}": [
                *_installed(unpacked(folder), "cli", "script"),
                *line.split(),
            ],
            f"checkout: {line[:30]}": [*_installed(ROOT, "fronts.cli", "main"), *line.split()],
        }
        compare(commands, rounds=11)


def _installed(home, module, entry):
    """What the baccarat-odds of the package in this folder runs."""
    start = f"import sys; sys.path.insert(0, {str(home)!r})"
    return python(f"{start}; from exact_odds.{module} import {entry}; {entry}()")
