"""This checkout beside the first release, which is unpacked from git."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.benchmarks import live
from tests.benchmarks.measure import compare, once, python
from tests.helpers import ROOT

RELEASE = "397fe04"


def unpacked(folder):
    if not (home := folder / "release").exists():
        home.mkdir()
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "exact_odds"])
        subprocess.run(["tar", "-x", "-C", home], input=archive, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", home], check=True)
    return home


def released_bets(folder):
    return " ".join(path.stem for path in unpacked(folder).glob("exact_odds/catalog/bets/*.toml"))


def warm(folder):
    """library calls on a new depleted suited shoe each time, against the first release"""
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
    """one-off commands, against the first release"""
    for line in ONE_OFFS:
        commands = {
            f"release: {line[:30]}": [*_installed(unpacked(folder), "main"), *line.split()],
            f"checkout: {line[:30]}": [*_installed(ROOT, "script"), *line.split()],
        }
        compare(commands, rounds=11)


def _installed(home, entry):
    """What the baccarat-odds of the package in this folder runs."""
    return python(
        f"import sys; sys.path.insert(0, {str(home)!r}); from exact_odds import cli; cli.{entry}()"
    )
