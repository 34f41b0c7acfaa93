import io
import json
import shlex
import sys
from collections import Counter
from typing import NamedTuple

import pytest
from hypothesis import settings

from exact_odds.fronts.cli import exit_status

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SAMPLED_EVERY = 7


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as slow all but every seventh case of each test that is marked as sampled."""
    seen = Counter()
    for item in (item for item in items if item.get_closest_marker("sampled")):
        if seen[item.function] % SAMPLED_EVERY:
            item.add_marker("slow")
        seen[item.function] += 1


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Command:
    """Runs a command line in this process, in an empty folder."""

    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def __call__(self, line, *more, stdin=b""):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = exit_status([*shlex.split(line), *map(str, more)])
        return Result(status, *self.capsys.readouterr())

    def out(self, line, *more, **options):
        result = self(line, *more, **options)
        assert result.status == 0, result.err
        return result.out.rstrip("\n")

    def json(self, line, *more, **how):
        return json.loads(self(line, *more, "--format", "json", **how).out)

    def error(self, line, *more, **options):
        """The message of a refusal, which must be one line, with exit 2 and no results."""
        result = self(line, *more, **options)
        assert (result.status, result.out) == (2, "")
        assert result.err.startswith("Error: ")
        assert result.err.count("\n") == 1
        return result.err


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return Command(capsys, monkeypatch)
