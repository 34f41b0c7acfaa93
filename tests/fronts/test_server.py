"""The HTTP API gives the command line's answers, and nothing else."""

import io
import json
import shlex
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from random import Random

import openpyxl
import pytest

from exact_odds.fronts.api import answer, uploaded
from exact_odds.fronts.calls import log_keyword, served, served_names
from tests import naive
from tests.helpers import DATA, ROOT
from tests.serving import serving

BET = 'name = "mine"\n[[line]]\nwhen = "tie and cards == 6"\npays = 25\n'
TABLEAU = (ROOT / "exact_odds/catalog/tableaux/baccarat-gold.toml").read_text()
LOG = DATA / "logs" / "settlement.csv"
SAME = [
    ("edges", {"decks": 6, "tie_pays": 8}, "--decks 6 --tie-pays 8"),
    ("edges", {"decks": "inf", "commission": 0.04}, "--decks inf --commission 4%"),
    ("edges", {"shoe": {"A": 9, "K": 4, "5": 3}, "player": "A"}, "--shoe 'A=9 K=4 5=3' --player A"),
    ("edges", {"shoe": "card,count\nA,9\nK,4", "bets": [BET]}, "--shoe 'A=9 K=4' --bet mine.toml"),
    ("paytable", {"bet": "lucky-6", "remove": ["K", 5]}, "paytable --bet lucky-6 --remove 'K 5'"),
    (
        "paytable",
        {"bets": {"k": BET}, "tableau": TABLEAU},
        "paytable --bet k=mine.toml --tableau baccarat-gold",
    ),
    ("bets", {}, "bets"),
    ("bets", {"name": "super-7s"}, "bets super-7s"),
    ("chance", {"condition": "player.pair"}, "chance player.pair"),
    ("scores", {"given": "tie"}, "scores --given tie"),
    ("tableau", {"tableau": "7-up"}, "tableau --tableau 7-up"),
    ("tableau", {"against": "french-literal"}, "tableau --against french-literal"),
    ("removal", {"bets": "dragon-7"}, "removal --bet dragon-7"),
    ("solve", {"unknown": "tie-pays", "edge": 0}, "solve --for tie-pays --edge 0"),
    ("session", {"wagers": [[BET, 0.1]], "coups": 9}, "session --wager mine.toml=0.1 --coups 9"),
    ("streak", {"condition": "tie", "length": 2, "coups": 9}, "streak tie --length 2 --coups 9"),
    ("promotion", {"wager": "player=5"}, "promotion --wager player=5"),
    ("advantage", {"knowing": ["card1.value"]}, "advantage --knowing card1.value"),
    ("count", {"tags": {"5": 1}, "dealt": 9}, "count --tags 5=1 --dealt 9"),
    ("simulate", {"shoes": 9, "seed": 1}, "simulate --shoes 9 --seed 1"),
    ("formula", {"in": ["decks", "commission"]}, "formula --in decks,commission"),
    ("deal", {"cards": [9, "K", "K", 7], "bets": "tie"}, "deal '9 K K 7' --bet tie"),
    ("vectors", {"bets": "tie"}, "vectors --bet tie"),
    ("luck", {"log": LOG.read_text()}, f"luck {shlex.quote(str(LOG))}"),
    ("chemin", {"decks": "inf"}, "chemin --decks inf"),
    ("audit", {"log": LOG.read_text(), "strict": True}, f"audit --strict {shlex.quote(str(LOG))}"),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    for name in ("secret.toml", "secret"):
        (folder / name).write_text(BET.replace("mine", "hidden"))
    with serving(folder=folder) as running:
        yield running


@pytest.mark.parametrize(("command", "keywords", "line"), SAME)
@pytest.mark.sampled
def test_the_api_gives_the_commands_json(server, run, command, keywords, line):
    Path("mine.toml").write_text(BET)
    reply = server.post(command, keywords)
    assert (reply.status, reply.json) == (200, run.json(line))


def test_every_command_is_tried():
    assert {command for command, *_ in SAME} | {"proof", "report"} == set(served_names())


def test_a_log_may_be_the_body(server, run):
    log = DATA / "real-logs" / "sqlite-a.db"
    path = "/api/audit?decks=6&rows=hands&strict=true&columns=winner=&columns=shoe="
    reply = server.send(
        "POST", path, log.read_bytes(), {"Content-Type": "application/octet-stream"}
    )
    line = "audit --decks 6 --rows hands --strict --column winner= --column shoe="
    assert reply.json == run.json(line, log)


@pytest.mark.parametrize("name", [name for name in served_names() if log_keyword(served(name))])
def test_an_upload_takes_each_switch_as_json_does(name):
    question = served(name)
    switches = [option.keyword for option in question.options if option.is_switch]
    assert switches
    for switch, value in product(switches, (True, False)):
        _, log = upload = uploaded(f"{switch}={json.dumps(value)}", LOG.read_bytes())
        assert answer(name, *upload) == answer(name, json.dumps({switch: value}).encode(), log)


def test_reports_are_downloads(server, run):
    run.out("report --bet lucky-6 --output report.html")
    page = server.post("report", {"bets": "lucky-6"})
    assert page.body == Path("report.html").read_bytes()
    assert page.headers["Content-Disposition"] == 'attachment; filename="report.html"'
    book = server.post("report", {"bets": [BET], "format": "xlsx"})
    assert "3 mine" in openpyxl.load_workbook(io.BytesIO(book.body)).sheetnames


def test_warnings_come_in_a_header(server):
    reply = server.post("edges", {"bets": "player", "commission": "4%"})
    assert json.loads(reply.headers["X-Warnings"]) == ["commission has no effect on player."]


@pytest.mark.parametrize(
    ("command", "body", "reason"),
    [
        ("edges", '{"deks": 6}', "Did you mean 'decks'"),
        ("edges", '{"decks": 0}', "decks: "),
        ("edges", '{"decks": 6, "shoe": "A=9"}', "Keep one"),
        ("edges", '{"decks": 6, "decks": 1}', "'decks' is repeated"),
        ("edges", '{"decks": NaN}', "not valid JSON"),
        ("edges", '{"stake": 1e999999999}', "50 digits"),
        ("edges", "[6]", "not a JSON object"),
        ("edges", "[" * 100_000, "nesting"),
        ("edges", '{"given": "__import__(\'os\')"}', "unknown function"),
        ("chance", "{}", "condition is missing"),
        ("report", '{"output": "r.html"}', "no keyword 'output'"),
        ("simulate", '{"jobs": 2}', "names a file, a process"),
        ("simulate", '{"scheduler": "x"}', "or a host"),
        ("tableau", '{"given": "tie"}', "no keyword 'given'"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_400(server, command, body, reason):
    reply = server.send("POST", f"/api/{command}", body)
    assert (reply.status, reason in reply.json["error"]) == (400, True), reply.json


ODD = [
    True,
    7,
    -0.5,
    "",
    "?",
    "a\nb",
    [],
    [[]],
    [[1, [2]]],
    [None],
    [7],
    {},
    {"a": []},
    [{"a": {}}],
]
ODD += [{"line": [7]}, {"line": [{"when": [], "pays": {}}]}, [[{}, {}]], {"5": None}, "\ud800"]
QUICK = {command: keywords for command, keywords, _ in SAME}
QUICK |= {"report": {"bets": "tie"}, "proof": {}}


@pytest.mark.parametrize("command", QUICK)
@pytest.mark.sampled
def test_a_value_of_any_type_is_answered_or_refused(command):
    """Shared options are tried on the main question, and on two that read them apart."""
    options = served(command).options
    if command not in ("edges", "audit", "solve"):
        options = [option for option in options if option not in served("edges").options]
    for option, value in product(options, ODD):
        found = answer(command, json.dumps(QUICK[command] | {option.keyword: value}).encode())
        assert found.status in (200, 400), (option.keyword, value, found.body)


@pytest.mark.parametrize(
    ("command", "keywords", "field"),
    [
        ("edges", {"decks": 0}, "decks"),
        ("edges", {"decks": []}, "decks"),
        ("edges", {"tie-pays": "x"}, "tie_pays"),
        ("edges", {"bet": "nothing"}, "bets"),
        ("edges", {"bets": "dragon-dragon"}, "jackpot"),
        ("edges", {"tableau": "nothing"}, "tableau"),
        ("edges", {"shoe": "card,dealt\nA,9"}, "shoe"),
        ("edges", {"deks": 6}, None),
        ("chance", {}, "condition"),
        ("chance", {"condition": "tie and"}, "condition"),
        ("session", {"goal": 5}, "goal"),
        ("session", {"wagers": "nothing=5"}, "wagers"),
        ("solve", {"for": "x", "edge": 0}, "unknown"),
    ],
)
def test_an_error_names_its_field(command, keywords, field):
    found = json.loads(answer(command, json.dumps(keywords).encode()).body)
    assert (found.keys(), found["field"]) == ({"error", "field"}, field)
    assert "--" not in found["error"]


def test_a_fault_of_ours_is_a_500(monkeypatch):
    monkeypatch.setattr("exact_odds.questions.edges.analysis_of", lambda _: {}["bug"])
    assert answer("edges", b"{}").status == 500


def test_openapi_describes_every_route(server):
    described = server.send("GET", "/api/openapi.json").json
    assert described["openapi"] == "3.1.0"
    assert described["paths"].keys() == {f"/api/{command}" for command in QUICK}
    body = described["paths"]["/api/streak"]["post"]["requestBody"]["content"]["application/json"]
    assert body["schema"]["required"] == ["condition"]
    assert body["schema"]["properties"]["decks"]["anyOf"] == [
        {"type": name} for name in ("string", "number", "null")
    ]
    assert "scheduler" not in json.dumps(described)


@pytest.mark.parametrize("path", ["secret.toml", "./secret", "-", "missing/file.toml"])
def test_a_request_cannot_name_a_file(server, path):
    requests = [
        *(("edges", {key: path}) for key in ("bets", "tableau", "shoe")),
        *(("edges", {"bets": each}) for each in ([f"k={path}"], {"k": path})),
        *(("session", {"wagers": each}) for each in ([f"{path}=1"], {path: 1}, [[path, 1]])),
        ("session", {"system": path}),
        ("tableau", {"against": path}),
        ("report", {"bets": path}),
        ("page/trend", {"bets": [path]}),
    ]
    for command, request in requests:
        reply = server.post(command, request)
        assert (reply.status, "cannot name a file" in reply.json["error"]) == (400, True), request
    for command, request in (
        ("audit", {"log": path}),
        ("bets", {"name": path}),
        ("edges", {"shoe": "secret"}),
    ):
        reply = server.post(command, request)
        assert (reply.status, b"hidden" in reply.body) == (400, False)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "localhost.elsewhere.example:80"},
        {"Host": "elsewhere.example@localhost"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_other_sites_are_refused(server, headers):
    assert server.post("edges", {}, headers).status == 403
    assert server.send("GET", "/", None, headers).status == 403


def test_the_servers_own_names_are_answered(server):
    own = f"localhost:{server.port}"
    assert server.post("edges", {}, {"Host": own, "Origin": f"http://{own}"}).status == 200


def test_only_the_page_and_the_api_are_served(server):
    page = server.send("GET", "/")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert server.send("GET", "/main.js").headers["Content-Type"].startswith("text/javascript")
    for path in ("/../server.py", "/%2e%2e/server.py", "/secret.toml"):
        assert server.send("GET", path).status == 404
    assert server.post("batch").status == 404
    assert server.send("GET", "/api/edges").status == 405


def test_a_large_request_is_refused_unread(server):
    reply = server.send("POST", "/api/edges", None, {"Content-Length": str(10**9)})
    assert (reply.status, "1,000,000 bytes" in reply.json["error"]) == (413, True)


def test_twenty_clients_get_their_own_answers(server):
    def pair(decks):
        found = server.post("chance", {"decks": decks, "condition": "player.pair"}).json
        return found["probability"]["decimal"]

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(pair, range(1, 21))) == [
            (4 * n - 1) / (52 * n - 1) for n in range(1, 21)
        ]


def test_another_host_gets_a_warning(run, monkeypatch):
    monkeypatch.setattr("uvicorn.Server.run", lambda _, sockets: sockets[0].close())
    monkeypatch.setattr("gc.freeze", lambda: None)
    assert "lets other machines" in run("serve --host 0.0.0.0 --port 0").err
    assert run("serve --host localhost --port 0").err == ""


def test_it_cannot_start(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in run.error(f"serve --port {taken.getsockname()[1]}")
    assert "65,535" in run.error("serve --port 70000")
    monkeypatch.delitem(sys.modules, "exact_odds.fronts.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'pip install "baccarat-odds[page]"' in run.error("serve")


@pytest.mark.parametrize("seed", range(3))
def test_the_live_table_follows_a_naive_dealer(seed):
    cards, done = Random(seed).sample(naive.DECK * 8, 40), 0
    while len(cards) - done >= 6:
        player, banker = naive.deal(cards[done : done + 6])
        turns = "PBPB" + "P" * (len(player) - 2) + "B" * (len(banker) - 2)
        for seen, turn in enumerate(turns):
            request = {"cards": " ".join(cards[: done + seen])}
            table = json.loads(answer("page/live", json.dumps(request).encode()).body)
            assert table["next"][0] == turn
            if seen:
                shown = [
                    list(h[: turns[:seen].count(c)]) for h, c in ((player, "P"), (banker, "B"))
                ]
                assert [hand["cards"] for hand in table["hands"]] == shown
        done += len(turns)
