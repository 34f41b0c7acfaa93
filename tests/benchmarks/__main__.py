"""Times the installed package: python -m tests.benchmarks [NAME ...]"""

import compileall
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import commands, fair_logs, games, page, release, shoes, site
from tests.helpers import ROOT

BENCHMARKS = {
    "plain": commands.plain,
    "vary": commands.vary,
    "bets": commands.bets,
    "warm": release.warm,
    "cold": release.cold,
    "memory": release.memory,
    "kernel": shoes.kernel,
    "batch": shoes.batch,
    "simulate": shoes.simulate,
    "table": shoes.table,
    "counter": shoes.counter,
    "coverage": shoes.coverage,
    "sessions": commands.sessions,
    "evenings": commands.evenings,
    "luck": commands.luck,
    "choices": commands.choices,
    "games": games.games,
    "design": commands.design,
    "audit": commands.audit,
    "fairness": fair_logs.fairness,
    "page": page.page,
    "site": site.site,
}

if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
    sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {', '.join(BENCHMARKS)}.")
compileall.compile_dir(ROOT / "exact_odds", quiet=1)  # as an install would
with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}: {BENCHMARKS[name].__doc__}")
        BENCHMARKS[name](Path(folder))
