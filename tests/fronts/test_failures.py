"""Whatever goes wrong outside the odds: one line, never status 1, and nothing lost or left over."""

import os
import signal
import subprocess
import sys
import time
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random

import psutil
import pytest

from exact_odds import InputError, analyze, report
from exact_odds.wording import as_flag
from tests.helpers import DATA, ROOT, write_bet

PROGRAM = f'"{sys.executable}" -m exact_odds'
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
LOG, SHOES = DATA / "logs" / "six-never-draws.csv", ROOT / "docs" / "examples" / "shoes.csv"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and fork")


def shell(line, **variables):
    environment = ENVIRONMENT | variables
    return subprocess.run(f"{PROGRAM} {line}", shell=True, env=environment, capture_output=True)


@on_linux
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"audit {LOG} >/dev/full", "cannot write standard output: No space"),
        (f"batch {SHOES} >/dev/full", "Error: cannot write standard output"),
        (f"batch - --output /dev/full <{SHOES}", "Error: cannot write /dev/full"),
        ("-h >/dev/full", "No space"),
        (">&-", "standard output is closed"),
        ("batch - <&-", "standard input is closed"),
        ("audit - --output log.csv <log.csv", "one of the inputs"),
        ("audit link.csv --save-tableau log.csv", "one of the inputs"),
    ],
)
def test_streams_that_fail(run, line, reason):
    Path("log.csv").write_bytes(LOG.read_bytes())
    os.link("log.csv", "link.csv")
    done = shell(line)
    assert done.returncode == 2 and reason in done.stderr.decode() and done.stderr.count(b"\n") == 1
    assert Path("log.csv").read_bytes() == LOG.read_bytes()


@on_linux
def test_the_status_survives_a_full_standard_error(run):
    assert shell("--decks 0 2>/dev/full").returncode == 2


def test_no_output_replaces_an_input_or_another_output(run):
    text = Path(write_bet("my.toml", ("tie", 8))).read_text()
    assert "one of the inputs" in run.error("--bet 'k= my.toml' --output ./my.toml")
    assert "both write" in run.error(f"audit {LOG} --save-tableau a.toml --output ./a.toml")
    Path("my.html").write_text(text)
    with pytest.raises(InputError, match="one of the inputs"):
        report(bets="my.html", output="my.html")
    assert {path.read_text() for path in Path().iterdir()} == {text}


@pytest.mark.parametrize(
    ("error", "reason"), [(MemoryError, "out of memory"), (KeyError("x"), "Please report it")]
)
def test_any_other_failure_is_one_line(run, monkeypatch, error, reason):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("exact_odds.questions.edges.analysis_of", fail)
    assert reason in run.error("")


def test_redirected_output_is_utf8(run):
    write_bet("b.toml", ("tie", 8, "龍"))
    done = shell("paytable --bet b.toml --format csv", PYTHONIOENCODING="cp1252")
    assert "龍" in done.stdout.decode()


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def start(line, **options):
    command = [sys.executable, "-m", "exact_odds", *line.split()]
    return psutil.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True, **options)


@on_linux
@pytest.mark.parametrize(("victim", "status"), [("worker", 2), ("parent", 143), ("outright", -9)])
def test_a_killed_process_leaves_no_worker(run, victim, status):
    parent = start("simulate --jobs 2 --shoes 100000000")
    workers = until(lambda: len(parent.children(recursive=True)) > 1 and parent.children(True))
    time.sleep(0.3)
    target = workers[-1] if victim == "worker" else parent
    target.send_signal(signal.SIGTERM if victim == "parent" else signal.SIGKILL)
    said = parent.communicate(timeout=60)[1]  # which ends only once every worker has
    assert parent.returncode == status and "Traceback" not in said
    assert ("worker process died" in said) == (victim == "worker")


@on_linux
def test_a_terminated_run_leaves_no_draft(run):
    header, row, _ = SHOES.read_text().splitlines(keepends=True)
    Path("many.csv").write_text(header + row * 300_000)
    process = start("batch many.csv --exact --output out.csv")
    until(lambda: list(Path().glob(".*.part")))
    process.terminate()
    assert process.wait() == 143 and os.listdir() == ["many.csv"]


def test_a_script_without_a_main_guard_is_told(run):
    Path("s.py").write_text(
        "import multiprocessing, exact_odds\n"
        "multiprocessing.set_start_method('spawn', force=True)\n"
        "exact_odds.simulate(jobs=2, shoes=3000)\n"
    )
    done = subprocess.run([sys.executable, "s.py"], env=ENVIRONMENT, capture_output=True, text=True)
    # Python's resource tracker may add a warning of its own after the traceback.
    error = [line for line in done.stderr.splitlines() if "Error: " in line][-1]
    assert 'under `if __name__ == "__main__":`' in error


@pytest.mark.parametrize(("lost", "reason"), [("workers", "no workers"), ("all", "--scheduler")])
def test_a_cluster_that_is_lost(run, monkeypatch, lost, reason):
    from distributed import LocalCluster

    from exact_odds import OddsError, simulate

    monkeypatch.setattr("exact_odds.questions.simulate.workers._PATIENCE", 1)
    options = {"host": "127.0.0.1", "n_workers": 1, "dashboard_address": None, "processes": False}
    with LocalCluster(protocol="tcp", threads_per_worker=1, **options) as cluster:
        stop = cluster.close if lost == "all" else lambda: cluster.scale(0)
        with pytest.raises(OddsError) as raised:
            simulate(shoes=10**7, scheduler=cluster.scheduler_address, progress=lambda *_: stop())
    assert reason in raised.value.problem.worded(as_flag)


@pytest.mark.slow
def test_fractions_of_any_length_are_printed(run):
    random = Random(1)
    cells = [(p, b, c) for p in range(10) for b in range(10) for c in (5, 6)]
    lines = [
        (f"player.total == {p} and banker.total == {b} and cards == {c}", f"{top}/{bottom}")
        for p, b, c in cells
        for top, bottom in [(random.randrange(10**40), random.randrange(10**40))]
    ]
    write_bet("long.toml", *lines)
    for line in ("", "paytable --exact", "report --output r.html", "--format csv"):
        assert run(f"{line} --bet long.toml").status == 0
    with pytest.warns(match="no coup can reach"):
        result = analyze(bets="long.toml")
    top, bottom = result.to_dict()["bets"]["long"]["variance"]["exact"].split("/")
    assert len(bottom) > 4_300
    assert Fraction(Decimal(top)) / Fraction(Decimal(bottom)) == result.bets["long"].variance
    assert "limit" in run.error("formula --bet long.toml")
