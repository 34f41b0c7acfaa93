"""Every later release must answer as the recorded ones did. It may add keys, bets and keywords."""

import re
import shutil
from math import isclose
from pathlib import Path

import pytest

from tests.compatibility.answers import SAMPLES, answer, read_recording, shuffle_sample
from tests.serving import serving

RELEASES = {path.stem: read_recording(path) for path in Path(__file__).parent.glob("*.jsonl")}
CASES = [
    pytest.param(release, kind, case, marks=[pytest.mark.slow] * ("vectors --bet all" in case))
    for release in sorted(RELEASES)
    for kind, case in RELEASES[release][1]
]
DESCRIPTIONS = ("rule", "source", "other_names")  # of a catalog bet; they may be improved
TIGHT_BOUND = re.compile(r"(?<=%,)\d\.\d+e-(09|1\d)(?=,)")  # in a row of CSV, after its figure


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


def differences(old, new, path=""):
    if type(old) is not type(new):
        yield f"{path}: was {old!r}, is {new!r}"
    elif isinstance(old, dict) and old.get("error_bound"):  # another method may bound it otherwise
        apart, bound = abs(old["decimal"] - new["decimal"]), new["error_bound"]
        if apart > old["error_bound"] + bound or bound > 1e-8 * max(abs(new["decimal"]), 1):
            yield f"{path}: was {old}, is {new}"
    elif isinstance(old, dict):
        for key, value in old.items():
            if key in new and key in DESCRIPTIONS:
                yield from differences(bool(value), bool(value and new[key]), f"{path}.{key}")
            elif key in new:
                yield from differences(value, new[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}: is gone"
    elif isinstance(old, list):
        if len(old) != len(new):
            yield f"{path}: had {len(old)} items, has {len(new)}"
        for place, pair in enumerate(zip(old, new, strict=False)):
            yield from differences(*pair, f"{path}.{place}")
    elif isinstance(old, str):
        if TIGHT_BOUND.sub("", old) != TIGHT_BOUND.sub("", new):
            yield f"{path}: was {old!r}, is {new!r}"
    elif not (isclose(old, new, rel_tol=1e-12) if isinstance(old, float) else old == new):
        yield f"{path}: was {old!r}, is {new!r}"


@pytest.mark.filterwarnings("ignore::exact_odds.OddsWarning")
@pytest.mark.parametrize(("release", "kind", "case"), CASES, ids=lambda text: text[:80])
@pytest.mark.sampled
def test_the_answer_stands(run, request, release, kind, case):
    about, recorded = RELEASES[release]
    if case.startswith("simulate") and shuffle_sample() != about["shuffle"]:
        pytest.skip("this numpy shuffles differently, so a seed deals other shoes")
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    asked = request.getfixturevalue("server") if kind == "http" else run
    found = list(differences(recorded[kind, case], answer(kind, case, asked)))
    assert not found, "\n".join(found[:20])


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3}, True),
        (0.5, 0.5 + 1e-14, True),
        (0.5, 0.5 + 1e-11, False),
        ({"a": None}, {}, False),
        ({"a": ["1/2"]}, {"a": ["2/4"]}, False),
        ([1], [1, 2], False),
        (1, True, False),
        ({"decimal": 0.5, "error_bound": 1e-9}, {"decimal": 0.5 + 1e-10, "error_bound": 0.0}, True),
        ({"decimal": 0.5, "error_bound": 1e-9}, {"decimal": 0.5 + 1e-8, "error_bound": 0.0}, False),
        ({"decimal": 0.5, "error_bound": 1e-9}, {"decimal": 0.5, "error_bound": 1e-7}, False),
    ],
)
def test_only_additions_and_rounding_are_allowed(old, new, allowed):
    assert any(differences(old, new)) != allowed
