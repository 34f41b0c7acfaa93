"""Every question through every front, beside the last release, with the slowest first."""

import subprocess
from contextlib import contextmanager
from math import isclose
from statistics import mean, median

from exact_odds.questions import QUESTION_NAMES
from tests.benchmarks.cases import cases, heaviest
from tests.benchmarks.measure import Cost, python
from tests.benchmarks.page import key_presses
from tests.benchmarks.trees import running, unpacked
from tests.browser.chromium import launch
from tests.helpers import ROOT

FRONTS = ("command", "library", "http", "page")
SEED = 2027
NO_FIGURES = {
    "summary",
    "rule",
    "source",
    "vectors",
    "assumptions",
    "message",
    "why",
    "other_names",
}


def released_bets(folder):
    """The release's 44 that need no further option."""
    code = "import exact_odds; print(*exact_odds.bet_names())"
    return subprocess.check_output(python(code), cwd=unpacked(folder), text=True).split()


def agree(old, new):
    """Whether the figures that both answers have are equal, or within their error bounds."""
    if isinstance(old, dict) and isinstance(new, dict):
        if "error_bound" in old and "error_bound" in new:
            return abs(old["decimal"] - new["decimal"]) <= old["error_bound"] + new["error_bound"]
        return all(agree(old[key], new[key]) for key in old.keys() & new.keys() - NO_FIGURES)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(agree, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return isclose(old, new, rel_tol=1e-6)
    return old == new


def show(rows):
    """Print each name with its costs in the release and here, the slowest first."""
    print(f"  {'':56}{'release':>12}{'now':>12}{'faster':>8}{'MB':>12}")
    for name, (old, new) in sorted(rows.items(), key=lambda row: -row[1][1].seconds):
        before, ratio = (
            (f"{old.seconds:.4g} s", f"{old.seconds / new.seconds:.1f}x") if old else "--"
        )
        peaks = " > ".join(
            f"{cost.megabytes:.0f}" for cost in (old, new) if cost and cost.megabytes
        )
        differs = " ANSWERS DIFFER" if old and not agree(old.output, new.output) else ""
        print(f"  {name:56}{before:>12}{new.seconds:>10.4g} s{ratio:>8}{peaks:>12}{differs}")


@contextmanager
def both_trees(folder):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = launch(playwright)
        with running(unpacked(folder), browser) as old, running(ROOT, browser) as new:
            yield old, new


def _questions(trees, folder, is_quick):
    rows = {}
    for size, label in [(1, "small"), (10, "large")][: 1 if is_quick else 2]:
        for place, front in enumerate(FRONTS):
            # The page and HTTP share a server, so each front gets inputs that it has not seen.
            asked = cases(folder, SEED + place, size)
            assert {question for question, _ in asked.values()} == {*QUESTION_NAMES}
            for name, case in asked.items():
                old, new = (getattr(tree, front)(*case) for tree in trees)
                assert new or front != "command", name
                rows |= {f"{name}, {label}: {front}": (old, new)} if new else {}
    for name, case in heaviest(folder, is_quick).items():
        rows[f"{name}: command"] = [tree.command(*case) for tree in trees]
    return rows


def _in_turns(trees, requests, average=median):
    """Make each request of both versions in turn, so that noise hits them alike."""
    turns = [[tree.call(*request) for tree in trees] for request in requests]
    return [
        Cost(average(cost.seconds for cost in costs), None, [cost.output for cost in costs])
        for costs in zip(*turns, strict=True)
    ]


def _released_bets(trees, folder, is_quick):
    bets, output = released_bets(folder), str(folder / "report.html")
    some = bets[::6] if is_quick else bets
    rows = {
        "analyze, a new shoe": _in_turns(trees, [("single_shoes", bets, n) for n in range(9)]),
        "house_edges, a shoe": _in_turns(trees, [("many_shoes", bets, n) for n in range(9)]),
    }
    for name, more in (("report", {"output": output}), ("vectors", {})):
        each = [_in_turns(trees, [("ask", name, {"bets": bet, **more})]) for bet in some]
        for average in (median, mean):
            times = (average(cost.seconds for cost in costs) for costs in zip(*each, strict=True))
            rows[f"{name}, the {average.__name__} bet"] = [Cost(t, None, None) for t in times]
    lags = (key_presses(tree.browser, tree.server, 20 if is_quick else 200) for tree in trees)
    rows["a key press"] = [Cost(median(each) / 1000, None, None) for each in lags]
    return rows


def everything(folder, is_quick=False):
    """every question, small and large, through every front; HTTP and the page are by the clock"""
    with both_trees(folder) as trees:
        show(_questions(trees, folder, is_quick))
        print("\n  On the release's 44 bets, in a process that has priced them before:")
        show(_released_bets(trees, folder, is_quick))


def quick(folder):
    """the same on small inputs alone"""
    everything(folder, is_quick=True)


def warm(folder):
    """the last part of that alone"""
    with both_trees(folder) as trees:
        show(_released_bets(trees, folder, is_quick=False))


def memory(folder):
    """the release's bets on 100,000 different shoes, in one process"""
    with running(ROOT) as tree:
        for shoes in (1_000, 9_000, 90_000):
            peak = tree.call("memory", released_bets(folder), shoes).seconds
            print(f"  after {shoes:,} more shoes: {peak:.0f} MB")
