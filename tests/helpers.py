import json
import os
import shutil
import tomllib
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
PUBLISHED = tomllib.loads((DATA / "published.toml").read_text())


def matches(value, printed):
    """Whether an exact value rounds to a figure, as printed."""
    number = Decimal(printed.removesuffix("%"))
    scaled = Fraction(value) * (100 if printed.endswith("%") else 1)
    return abs(scaled - Fraction(number)) <= Fraction(10) ** number.as_tuple().exponent / 2


def write_bet(path, *lines, **top):
    """A bet file. Each line is (when, pays) or (when, pays, name)."""
    text = "".join(f"{key} = {json.dumps(value)}\n" for key, value in top.items())
    for line in lines:
        fields = zip(("when", "pays", "name"), line, strict=False)
        text += "[[line]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields)
    Path(path).write_text(text)
    return str(path)


def write_tableau(path, rules):
    top = {key: value for key, value in rules.items() if key != "banker_draws_against"}
    text = "".join(f"{key} = {json.dumps(value)}\n" for key, value in top.items())
    rows = "".join(f"{total} = {row}\n" for total, row in rules["banker_draws_against"].items())
    Path(path).write_text(f"{text}[banker_draws_against]\n{rows}")
    return str(path)


def program(name):
    """The path of another program. Without it a test is skipped, but never in CI."""
    if not (path := shutil.which(name)):
        assert not os.environ.get("REQUIRE_PROGRAMS"), f"{name} is not installed"
        pytest.skip(f"{name} is not installed")
    return path
