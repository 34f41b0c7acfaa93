"""The server's jobs end with their client, their time or the server, and leave nothing behind."""

import json
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.helpers import DATA
from tests.serving import serving

UPLOAD = {"Content-Type": "application/octet-stream"}
# This pattern takes for ever to fail, so it stands for any costly request.
ENDLESS = {"log": "a" * 60 + "!", "pattern": "(?P<winner>(a+)+)$"}


def workers_of(server):
    return psutil.Process(server.process.pid).children()


def test_a_costly_request_holds_up_no_other_and_ends_with_its_client():
    with serving() as server:
        costly = server.connect()
        costly.request("POST", "/api/audit", json.dumps(ENDLESS))
        while not (workers := workers_of(server)):
            time.sleep(0.05)
        assert server.post("edges").status == server.post("page/live").status == 200
        costly.close()
        assert psutil.wait_procs(workers, timeout=40)[1] == []


def test_a_request_is_stopped_at_the_time_limit():
    with serving(before="import exact_odds.fronts.server.routes as s; s.MAX_SECONDS = 2") as server:
        reply = server.post("audit", ENDLESS)
    assert (reply.status, "limit of 2 seconds" in reply.json["error"]) == (400, True)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_it_stops_quietly_and_leaves_no_worker(name):
    with serving() as server:
        busy = server.connect()
        assert server.post("edges").status == 200
        busy.request("POST", "/api/audit", json.dumps(ENDLESS))
        assert server.post("page/live").status == 200
        workers = workers_of(server)
        server.process.send_signal(getattr(signal, name))
        assert server.process.communicate(timeout=30) == ("", "")
        assert (server.process.returncode, psutil.wait_procs(workers, timeout=10)[1]) == (0, [])
        busy.close()


def has_ended(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE  # in a container nobody may reap it
    except psutil.NoSuchProcess:
        return True


def wait_until(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform == "win32", reason="a process there keeps its dead parent's id")
def test_a_busy_worker_ends_with_a_server_that_is_killed():
    with serving() as server:
        assert server.post("edges").status == 200
        (worker,) = workers_of(server)
        idle, busy = worker.cpu_times().user, server.connect()
        busy.request("POST", "/api/simulate", json.dumps({"bets": "dragon-7", "shoes": 10**7}))
        wait_until(lambda: worker.cpu_times().user > idle + 0.5)
        server.process.kill()
        wait_until(lambda: has_ended(worker))
        busy.close()


def test_a_workers_files_go_with_the_server(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving() as server:
        assert server.post("report", {"format": "xlsx"}).status == 200
        (folder,) = tmp_path.iterdir()
        assert [each.environ()["TMPDIR"] for each in workers_of(server)] == [str(folder)]
        (folder / "left by a worker that was stopped").touch()
    assert list(tmp_path.iterdir()) == []


def test_large_logs_are_read_one_at_a_time():
    log = (DATA / "logs" / "settlement.csv").read_bytes()
    before = "import exact_odds.fronts.server.routes as s; s._LARGE_LOG_BYTES = 10"
    with serving(before=before) as server, ThreadPoolExecutor(4) as clients:
        replies = clients.map(lambda _: server.send("POST", "/api/audit", log, UPLOAD), range(4))
        assert [reply.status for reply in replies] == [200] * 4
        assert len(workers_of(server)) == 1


def test_a_name_that_no_file_can_hold_is_refused():
    bet = {"name": "\ud800", "line": [{"when": "tie", "pays": 8}]}
    with serving() as server:
        reply = server.post("report", {"bets": [bet], "format": "xlsx"})
    assert (reply.status, reply.json["field"]) == (400, "bets")
