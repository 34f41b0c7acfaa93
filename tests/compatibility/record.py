"""Records what a release answers to the cases of cases.py.

Run it once, from the repository's root, with a Python that has that release installed:

    python tests/compatibility/record.py tests/compatibility/release_1.jsonl

Never record an old release's file with newer code: the test would then prove nothing.
"""

import contextlib
import io
import json
import runpy
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from answers import SAMPLES, answer, shuffle_sample, write_recording
from cases import CASES

import exact_odds


def run(line):
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\n")
    with patch("sys.argv", ["baccarat-odds", *shlex.split(line)]), contextlib.redirect_stdout(out):
        try:
            runpy.run_module("exact_odds", run_name="__main__")
        except SystemExit as stop:
            status = stop.code
    out.seek(0)
    return status, out.read()


def main(target):
    found = {}
    for kind, cases in CASES.items():
        for case in cases:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
                found[kind, case] = json.loads(json.dumps(answer(kind, case, run)))
    about = {"version": exact_odds.__version__, "shuffle": shuffle_sample()}
    write_recording(target, about, found)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
