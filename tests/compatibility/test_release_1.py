"""Every later release must answer as the first did. It may add keys, bets and keywords."""

import shutil
from math import isclose
from pathlib import Path

import pytest

from tests.compatibility.answers import SAMPLES, answer, read_recording, shuffle_sample

ABOUT, RECORDED = read_recording(Path(__file__).with_name("release_1.jsonl"))


def differences(old, new, path=""):
    if type(old) is not type(new):
        yield f"{path}: was {old!r}, is {new!r}"
    elif isinstance(old, dict):
        for key, value in old.items():
            if key in new:
                yield from differences(value, new[key], f"{path}.{key}")
            else:
                yield f"{path}.{key}: is gone"
    elif isinstance(old, list):
        if len(old) != len(new):
            yield f"{path}: had {len(old)} items, has {len(new)}"
        for place, pair in enumerate(zip(old, new, strict=False)):
            yield from differences(*pair, f"{path}.{place}")
    elif not (isclose(old, new, rel_tol=1e-12) if isinstance(old, float) else old == new):
        yield f"{path}: was {old!r}, is {new!r}"


@pytest.mark.filterwarnings("ignore:.*Check that reading")
@pytest.mark.parametrize(("kind", "case"), RECORDED)
def test_the_answer_stands(run, kind, case):
    if case.startswith("simulate") and shuffle_sample() != ABOUT["shuffle"]:
        pytest.skip("this numpy shuffles differently, so a seed deals other shoes")
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    found = list(differences(RECORDED[kind, case], answer(kind, case, run)))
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
    ],
)
def test_only_additions_and_rounding_are_allowed(old, new, allowed):
    assert any(differences(old, new)) != allowed
