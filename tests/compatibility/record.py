"""Records what a release answers to the cases of cases.py.

Run it once, from the repository's root, with a Python that has that release installed. `-P` keeps
the checkout's own package off the path:

    python -P tests/compatibility/record.py tests/compatibility/release_3.jsonl

Never record an old release's file with newer code: the test would then prove nothing. The one
exception is an answer that CHANGELOG.md corrects. Name its case after the file, and only that
case is asked again.
"""

import contextlib
import io
import json
import runpy
import shlex
import shutil
import sys
import tempfile
import warnings
from pathlib import Path
from unittest.mock import patch

import exact_odds

sys.path.append(str(Path(__file__).parents[2]))  # last, so that the installed package is asked

from tests.compatibility import answers
from tests.compatibility.cases import CASES
from tests.serving import serving


def run(line):
    out = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="\n")
    with patch("sys.argv", ["baccarat-odds", *shlex.split(line)]), contextlib.redirect_stdout(out):
        try:
            runpy.run_module("exact_odds", run_name="__main__")
        except SystemExit as stop:
            status = stop.code
    out.seek(0)
    return status, out.read()


def main(target, corrected):
    if corrected:
        about, found = answers.read_recording(target)
        asked = [(kind, case) for kind, case in found if case in corrected]
    else:
        about, found = {"version": exact_odds.__version__, "shuffle": answers.shuffle_sample()}, {}
        asked = [(kind, case) for kind, cases in CASES.items() for case in cases]
    warnings.simplefilter("ignore")
    with serving(folder=answers.SAMPLES) as server:
        for kind, case in asked:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                shutil.copytree(answers.SAMPLES, ".", dirs_exist_ok=True)
                given = answers.answer(kind, case, server if kind == "http" else run)
                found[kind, case] = json.loads(json.dumps(given))
    answers.write_recording(target, about, found)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
