"""Times the installed package: python -m tests.benchmarks [NAME ...]"""

import compileall
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import commands, everything, fair_logs, page, shoes, site
from tests.helpers import ROOT

BENCHMARKS = {
    "everything": everything.everything,
    "plain": commands.plain,
    "vary": commands.vary,
    "memory": everything.memory,
    "kernel": shoes.kernel,
    "counter": shoes.counter,
    "coverage": shoes.coverage,
    "sessions": commands.sessions,
    "fairness": fair_logs.fairness,
    "load": page.load,
    "site": site.site,
}
PARTS = {"quick": everything.quick, "warm": everything.warm}  # of "everything"
NAMED = BENCHMARKS | PARTS

if unknown := set(sys.argv[1:]) - NAMED.keys():
    sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {', '.join(NAMED)}.")
compileall.compile_dir(ROOT / "exact_odds", quiet=1)  # as an install would
with tempfile.TemporaryDirectory() as folder:
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}: {NAMED[name].__doc__}")
        NAMED[name](Path(folder))
