"""Writes results/ again, but for counts.md: python results/regenerate.py [FOLDER]"""

import json
import shlex
import sys
from collections.abc import Iterator, Mapping
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from exact_odds.catalog import game_names
from exact_odds.document.as_json import pieces
from exact_odds.document.as_markdown import table_head, table_row
from exact_odds.fronts.cli import exit_status
from exact_odds.fronts.cli.cite import run

MAIN_BETS = ("player", "banker", "tie")
EDGES = {f"{bet.title()} edge": f"{bet}.house_edge" for bet in MAIN_BETS}
CHANCES = {
    label: f"outcomes.{name}.probability"
    for label, name in zip(("Player wins", "Banker wins", "Tie"), MAIN_BETS, strict=True)
}
EVENTS = ("banker.wins", "player.wins", "tie")
TABLEAUX = ("standard", "italian-literal", "french-literal")
SORTED = [f"--knowing 'card{n}.value >= 6'" for n in range(1, 5)]
REPORT = "report --decks 8 --bet banker --bet dragon-7 --bet lucky-6 --output report.html"


class Page(NamedTuple):
    """With `columns` (heading to --value path), a row per command; without, their own tables."""

    title: str
    commands: list[str]
    columns: Mapping[str, str] = {}

    @property
    def has_twin(self) -> bool:
        """Other commands' JSON is long, or has doubles whose last bits vary by machine."""
        return self.commands[0].startswith(("--", "scores", "formula"))


PAGES = {
    "decks": Page(
        "The main bets by number of decks",
        [f"--decks {decks}" for decks in (1, 2, 4, 6, 7, 8, "inf")],
        CHANCES | EDGES,
    ),
    "tie-payouts": Page(
        "The Tie bet at 8 to 12 to 1",
        [f"--decks {n} --bet tie --tie-pays {pays}" for n in (6, 7, 8) for pays in range(8, 13)],
        {"Tie wins": "tie.hit_frequency", "House edge": "tie.house_edge"},
    ),
    "commissions": Page(
        "The Banker bet at common commissions",
        [
            f"--decks {decks} --bet banker --commission {rate}%"
            for decks in (6, 8)
            for rate in (0, 2, 2.5, 2.75, 3, 4, 5)
        ],
        {"House edge": "banker.house_edge", "Without pushes": "banker.house_edge_resolved"},
    ),
    "tableaux": Page(
        "The three tableaux side by side",
        [f"--decks {decks} --tableau {name}" for decks in (6, 8) for name in TABLEAUX],
        CHANCES | EDGES,
    ),
    "scores": Page("Final totals", [f"scores --decks {decks}" for decks in (6, 8)]),
    "catalog": Page(
        "Every catalog bet that needs no further option", [f"--decks {n} --bet all" for n in (6, 8)]
    ),
    "games": Page(
        "7 Up, Baccarat Gold and Dragon Dragon",
        [
            "--decks 6 --tableau 7-up"
            " --bet 7-up-player --bet 7-up-banker --bet 7-up-tie --bet super-7s",
            "--decks 8 --tableau baccarat-gold --tie-pays 9",
            "solve --decks 8 --bet dragon-dragon --for jackpot --edge 0",
        ],
    ),
    "other-games": Page(
        "Dragon Tiger, Top Card and three-card baccarat",
        [f"--game {game} --bet all" for game in game_names()[1:]],
    ),
    "sessions": Page(
        "The chance of ending ahead, and what a 10% loss rebate costs",
        [f"session --wager banker=100 --coups {n} --rebate 10%" for n in (80, 600, 2_000, 10_000)],
        {
            "Expected net": "session.expectation",
            "Ahead": "session.ahead",
            "5th percentile": "session.percentiles.5",
            "95th": "session.percentiles.95",
            "Rebate cost": "session.rebate_cost",
        },
    ),
    "bankrolls": Page(
        "The bankroll, in Banker wagers, for a risk of ruin",
        [f"session --coups {n} --risk {risk}%" for n in (80, 200, 600) for risk in (1, 5, 10)],
        {"Bankroll": "session.bankroll_needed", "Ruin": "session.ruin"},
    ),
    "systems": Page(
        "Betting systems on Player",
        [
            f"session --wager player=1 --system {name} --bankroll 255 --coups 100 --table-limit 64"
            for name in ("flat", "martingale", "paroli", "dalembert", "fibonacci", "1-3-2-6")
        ],
        {
            "Ahead": "session.ahead",
            "Ruin": "session.ruin",
            "Staked": "session.expected_staked",
            "Expected net": "session.expectation",
        },
    ),
    "streaks": Page(
        "Banker runs in a shoe of 80 coups",
        [f"streak banker.wins --length {k} --coups 80 --ignore tie" for k in (4, 6, 8, 10, 12, 15)],
        {"At least one": "probability", "Expected runs": "expected_runs"},
    ),
    "after": Page(
        "Does the last result predict the next?",
        [f"chance {now} --after {last} --digits 6" for last in EVENTS for now in EVENTS],
        {"After that": "probability", "On any coup": "on_any_coup"},
    ),
    "rebates": Page(
        "The best play of a loss rebate, in Banker wagers",
        [f"promotion --rebate {rate}%" for rate in (5, 10, 15, 20, 25)],
        {
            "Quit down": "rebate.quit_loss",
            "Quit up": "rebate.quit_win",
            "Worth": "rebate.expectation",
            "Coups": "rebate.expected_coups",
        },
    ),
    "known-cards": Page(
        "What known cards are worth on the main bets",
        [
            *(f"advantage --knowing card{n}.value" for n in range(1, 7)),
            *("advantage " + " ".join(SORTED[:cards]) for cards in range(1, 5)),
        ],
        {"Gain per coup": "expectation", "Coups bet on": "bet_frequency"},
    ),
    "chemin": Page(
        "The value of chemin de fer",
        [
            f"chemin --decks {decks} --rules {rules} --sees {sees}"
            for decks in (6, "inf")
            for rules in ("parlor", "modern")
            for sees in ("totals", "banker-cards", "both-cards")
        ],
        {"Player's expectation": "value", "Exactly": "value.exact"},
    ),
    "formulas": Page("The main bets in closed form", ["formula --in decks,commission,tie-pays"]),
}


def printed(command: str, *more: str) -> str:
    return run([*shlex.split(command), *more]).rstrip("\n")


def markdown(name: str, page: Page) -> Iterator[str]:
    exact = f"Exact values are in [{name}.json]({name}.json)."
    yield f"# {page.title}\n\n{exact if page.has_twin else 'Every digit shown is proved.'}\n"
    if not page.columns:
        for command in page.commands:
            yield f"## `baccarat-odds {command} --format markdown`\n"
            yield printed(command, "--format", "markdown") + "\n"
        return
    yield "Where a command is silent: the standard tableau, Tie at 8 to 1 and 5% commission."
    yield (
        "A negative edge favors the bettor.\n" if page.has_twin else "The default is eight decks.\n"
    )
    yield table_head(["Command", *page.columns], [False, *[True] * len(page.columns)])
    for command in page.commands:
        figures = (printed(command, "--value", path) for path in page.columns.values())
        yield f"| `baccarat-odds {command}` {table_row(figures)}"


def twin(page: Page) -> str:
    commands = (f"{command} --format json" for command in page.commands)
    runs = [{"command": f"baccarat-odds {c}", "output": json.loads(printed(c))} for c in commands]
    return "".join(pieces(runs))


def index() -> Iterator[str]:
    yield "# Results\n"
    yield "Tables to cite, each with the commands that give it. Each JSON file has those commands'"
    yield "whole output, exact fractions included."
    yield "`python results/regenerate.py` writes these files, and a test fails if they drift.\n"
    yield "| Figures | As JSON |\n|---|---|"
    for name, page in PAGES.items():
        exact = f"[{name}.json]({name}.json) " if page.has_twin else ""
        yield f"| [{page.title}]({name}.md) | {exact}|"
    yield "| [Bets on values, and Dragon Tiger's, by what a counter gets](counts.md), simulated | |"
    yield f"\nThe [sample report](report.html) comes from `baccarat-odds {REPORT}`."


def regenerate(folder: Path) -> None:
    files = {"README.md": "\n".join(index())}
    for name, page in PAGES.items():
        files[f"{name}.md"] = "\n".join(markdown(name, page))
        if page.has_twin:
            files[f"{name}.json"] = twin(page)
    for name, text in files.items():
        (folder / name).write_bytes(f"{text.rstrip()}\n".encode())
    with chdir(folder):
        assert exit_status(shlex.split(REPORT)) == 0


if __name__ == "__main__":
    regenerate(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
