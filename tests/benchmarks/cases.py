"""Every question, small and large. The inputs come from a seed, so nothing can be tuned to them."""

from random import Random

import numpy as np

from tests import logs, naive
from tests.benchmarks.shoes import TAGS, depleted
from tests.helpers import ROOT

LIBRARY_CALLS = {"edges": "analyze", "paytable": "analyze", "tableau": "compare_tableaux"}


def shoes_file(folder, size):
    if not (file := folder / f"{size}-shoes.csv").exists():
        table = np.column_stack([np.arange(size), depleted(size)])
        np.savetxt(file, table, "%d", ",", header="id,0,1,2,3,4,5,6,7,8,9", comments="")
    return str(file)


def log_file(folder, coups, more=lambda number, row: {}):
    rows = (more(n, row) | row for n, (row, _) in enumerate(logs.generate(coups)))
    return logs.write_csv(folder / f"{len([*folder.iterdir()])}.csv", rows)


def _with_ids_and_balance():
    cents = [10**10]

    def more(number, row):
        cents[0] += round(100 * float(row["profit"]))
        return {"shoe": number // 80, "coup": number, "balance": f"{cents[0] / 100:.2f}"}

    return more


def _with_time_and_uuid(number, _):
    at = np.datetime64("2026-01-01T00:00:00") + 20 * number
    return {"time": str(at), "uuid": f"{Random(number).getrandbits(128):032x}"}


def cases(folder, seed, size):
    """Map each case's name to its question and its keywords. `size` is 1, or 10 for large ones."""
    random, is_large = Random(seed), size > 1

    def out(cards):
        return " ".join(random.sample(naive.DECK * 6, cards))

    def one_of(*small, large):
        return random.choice(large if is_large else small)

    shoe = {"remove": out(10 * size)}
    side = one_of("dragon-7", "panda-8", "lucky-6", large=["player-dragon-bonus", "cover-all"])
    on_cards = one_of("player-pair", "tiger-pair", large=["lucky-match", "contrast-bonus"])
    new = one_of("egalite", "sixes", large=["banker-rabbit-play", "jackpot-baccarat"])
    one_new = new if is_large else "super-6"
    solved = "player-dragon-bonus" if is_large else side
    wagers = {"wagers": [f"banker={random.randrange(5, 50, 5)}", f"{side}=5"]}
    dealt = {"seed": seed, "shoes": 2_000 * size}
    groups = [f"card{n}.value >= {random.randint(5, 7)}" for n in range(1, 5 if is_large else 2)]
    multiplied = ROOT / "docs/examples/prosperity-tree" / one_of("pair.toml", large=["tie.toml"])
    log = log_file(folder, 10_000 * size)
    return {
        "edges": ("edges", shoe | {"bets": [side, on_cards]}),
        "edges, in mid-coup": ("edges", shoe | {"bets": [on_cards], "player": out(1)}),
        "edges, new bets": ("edges", shoe | {"bets": ["all" if is_large else new]}),
        "edges, multiplied": ("edges", {"bets": [str(multiplied)]}),
        "batch": ("batch", {"file": shoes_file(folder, 10_000 * size), "bets": [side]}),
        "bets": ("bets", {"name": "all" if is_large else side}),
        "chance": ("chance", shoe | {"condition": f"of_a_kind(2) >= {1 + is_large}"}),
        "chance, many coups": ("chance", {"condition": "tie", "coups": 80 * size}),
        "paytable": ("paytable", shoe | {"bets": [on_cards]}),
        "scores": ("scores", shoe),
        "tableau": ("tableau", shoe | {"against": "french-literal", "bets": [side]}),
        "formula": ("formula", {"bets": [side]}),
        "formula, a new bet": ("formula", {"bets": [one_new]}),
        "report": ("report", shoe | {"bets": [side], "output": str(folder / "report.html")}),
        "report, a new bet": ("report", {"bets": [one_new], "output": str(folder / "report.xlsx")}),
        "solve": ("solve", {"bets": [solved], "unknown": "paytable", "edge": f"{4 + seed % 5}%"}),
        "luck": ("luck", {"log": log}),
        "promotion": ("promotion", {"wager": "banker=1000", "rebate": f"{10 + size}%"}),
        "session": ("session", wagers | {"coups": 100 * size}),
        "session, a system": (
            "session",
            wagers | {"coups": 10 * size, "bankroll": 500, "system": "dalembert"},
        ),
        "streak": ("streak", {"condition": "banker.wins", "length": 8, "coups": 80 * size}),
        "advantage": ("advantage", shoe | {"knowing": groups}),
        "chemin": ("chemin", shoe | {"sees": "both-cards" if is_large else "totals"}),
        "count": ("count", {"bets": [side], "tags": TAGS, "dealt": 30 * size}),
        "removal": ("removal", shoe | {"bets": [on_cards]}),
        "removal, a new bet": ("removal", {"bets": [one_new]}),
        "simulate": ("simulate", dealt | {"bets": ["dragon-7"], "tags": TAGS, "trigger": 4}),
        "simulate, perfect play": ("simulate", dealt | {"bets": ["tie-7"]}),
        "simulate, ten bets": ("simulate", dealt | {"bets": ["egalite"]}),
        "simulate, ten counts": ("simulate", dealt | {"bets": ["egalite"], "level": 2}),
        "audit": ("audit", {"log": log}),
        "deal": ("deal", {"cards": out(6), "bets": [on_cards]}),
        "proof": ("proof", shoe | {"bets": [side], "output": str(folder / "proof.xlsx")}),
        "vectors": ("vectors", {"bets": [on_cards]}),
        "vectors, a new bet": ("vectors", {"bets": [one_new]}),
    }


def heaviest(folder, is_quick):
    """The commands with the most rows or states, which only the command line is asked."""
    system = {"wagers": ["banker=25", "dragon-7=5"], "bankroll": 500, "coups": 200}
    sessions = {
        name: ("session", system | {"system": name}) for name in ("martingale", "fibonacci")
    }
    if is_quick:
        return sessions
    columns = {
        "": lambda *_: {},
        ", ids and a balance": _with_ids_and_balance(),
        ", times and uuids": _with_time_and_uuid,
    }
    audits = {
        f"audit, 1,000,000 coups{name}": ("audit", {"log": log_file(folder, 10**6, more)})
        for name, more in columns.items()
    }
    batch = {"batch, 1,000,000 rows": ("batch", {"file": shoes_file(folder, 10**6)})}
    return sessions | batch | audits
