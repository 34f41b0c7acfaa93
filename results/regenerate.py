"""Writes results/ again, but for counts.md: python results/regenerate.py [FOLDER]"""

import json
import shlex
import sys
import tomllib
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

from exact_odds.catalog import game_names
from exact_odds.document.as_json import pieces
from exact_odds.document.as_markdown import table_head, table_row
from exact_odds.fronts.cli import exit_status
from exact_odds.fronts.cli.cite import run

MAIN_BETS = (
    "--value 'Player wins=outcomes.player.probability'"
    " --value 'Banker wins=outcomes.banker.probability' --value Tie=outcomes.tie.probability"
    " --value 'Player edge=player.house_edge' --value 'Banker edge=banker.house_edge'"
    " --value 'Tie edge=tie.house_edge'"
)
SORTED = [f"--knowing 'card{n}.value >= 6'" for n in range(1, 5)]
PUBLISHED = Path(__file__).parents[1] / "tests" / "data" / "catalog.toml"
REPORT = "report --decks 8 --bet banker --bet dragon-7 --bet lucky-6 --output report.html"
PROOF = "proof --decks 6 --tie-pays 8 --output proof.py"


class Page:
    def __init__(self, title: str, *commands: str) -> None:
        self.title, self.commands = title, commands
        # Other commands' JSON is long, or has doubles whose last bits vary by machine.
        self.has_twin = commands[0].startswith(("--", "scores", "formula"))


PAGES = {
    "decks": Page(
        "The main bets by number of decks", f"--vary 'decks=1 2 4 6 7 8 inf' {MAIN_BETS}"
    ),
    "tie-payouts": Page(
        "The Tie bet at 8 to 12 to 1",
        "--bet tie --vary 'decks=6 7 8' --vary 'tie-pays=8 9 10 11 12'"
        " --value 'Tie wins=tie.hit_frequency' --value 'House edge=tie.house_edge'",
    ),
    "commissions": Page(
        "The Banker bet at common commissions",
        "--bet banker --vary 'decks=6 8' --vary 'commission=0% 2% 2.5% 2.75% 3% 4% 5%'"
        " --value 'House edge=banker.house_edge'"
        " --value 'Without pushes=banker.house_edge_resolved'",
    ),
    "tableaux": Page(
        "The three tableaux side by side",
        f"--vary 'decks=6 8' --vary 'tableau=standard italian-literal french-literal' {MAIN_BETS}",
    ),
    "scores": Page("Final totals", "scores --decks 6", "scores --decks 8"),
    "catalog": Page(
        "Every catalog bet that needs no further option, at each of its paytables",
        "--decks 6 --bet all --pays all",
        "--decks 8 --bet all --pays all",
    ),
    "games": Page(
        "7 Up, Baccarat Gold and Dragon Dragon",
        "--decks 6 --tableau 7-up"
        " --bet 7-up-player --bet 7-up-banker --bet 7-up-tie --bet super-7s",
        "--decks 8 --tableau baccarat-gold --tie-pays 9",
        "solve --decks 8 --bet dragon-dragon --for jackpot --edge 0",
    ),
    "other-games": Page(
        "Dragon Tiger, Top Card and three-card baccarat",
        "--game dragon-tiger --bet all --pays all",
        *(f"--game {game} --bet all" for game in game_names()[2:]),
    ),
    "sessions": Page(
        "The chance of ending ahead, and what a 10% loss rebate costs",
        "session --wager banker=100 --rebate 10% --vary 'coups=80 600 2000 10000'"
        " --value 'Expected net=session.expectation' --value Ahead=session.ahead"
        " --value '5th percentile=session.percentiles.5' --value 95th=session.percentiles.95"
        " --value 'Rebate cost=session.rebate_cost'",
    ),
    "bankrolls": Page(
        "The bankroll, in Banker wagers, for a risk of ruin",
        "session --vary 'coups=80 200 600' --vary 'risk=1% 5% 10%'"
        " --value Bankroll=session.bankroll_needed --value Ruin=session.ruin",
    ),
    "systems": Page(
        "Betting systems on Player",
        "session --wager player=1 --bankroll 255 --coups 100 --table-limit 64"
        " --vary 'system=flat martingale paroli dalembert fibonacci 1-3-2-6'"
        " --value Ahead=session.ahead --value Ruin=session.ruin"
        " --value Staked=session.expected_staked --value 'Expected net=session.expectation'",
    ),
    "streaks": Page(
        "Banker runs in a shoe of 80 coups",
        "streak banker.wins --coups 80 --ignore tie --vary 'length=4 6 8 10 12 15'"
        " --value 'At least one=probability' --value expected_runs",
    ),
    "after": Page(
        "Does the last result predict the next?",
        "chance --vary 'after=banker.wins player.wins tie'"
        " --vary 'condition=banker.wins player.wins tie' --digits 6"
        " --value 'After that=probability' --value on_any_coup",
    ),
    "rebates": Page(
        "The best play of a loss rebate, in Banker wagers",
        "promotion --vary 'rebate=5% 10% 15% 20% 25%' --value 'Quit down=rebate.quit_loss'"
        " --value 'Quit up=rebate.quit_win' --value Worth=rebate.expectation"
        " --value Coups=rebate.expected_coups",
    ),
    "known-cards": Page(
        "What known cards are worth on the main bets",
        f"advantage --vary 'knowing={' '.join(f'card{n}.value' for n in range(1, 7))}'"
        " --value 'Gain per coup=expectation' --value 'Coups bet on=bet_frequency'",
        *("advantage " + " ".join(SORTED[:cards]) for cards in range(1, 5)),
    ),
    "chemin": Page(
        "The value of chemin de fer",
        "chemin --vary 'decks=6 inf' --vary 'rules=parlor modern'"
        " --vary 'sees=totals banker-cards both-cards'"
        ' --value "Player\'s expectation=value" --value Exactly=value.exact',
    ),
    "formulas": Page("The main bets in closed form", "formula --in decks,commission,tie-pays"),
}


def printed(command: str) -> str:
    return run(shlex.split(command)).rstrip("\n")


def markdown(name: str, page: Page) -> Iterator[str]:
    exact = f"Exact values are in [{name}.json]({name}.json). A negative edge favors the bettor."
    yield f"# {page.title}\n\n{exact if page.has_twin else 'Every digit shown is proved.'}\n"
    for number, command in enumerate(page.commands):
        line = f"{command} --format markdown"
        yield "---\n\n" * bool(number) + f"{printed(line)}\n\nFrom `baccarat-odds {line}`.\n"


def corrections() -> Iterator[str]:
    yield "# Published figures that do not hold\n"
    yield "Our tests hold the catalog to the figures that its sources print. These are the"
    yield "exceptions, all at eight decks. Each can be checked with `baccarat-odds paytable`.\n"
    columns = ("Bet", "Pays", "Published edge", "Exact edge", "Why", "Source", "Command")
    yield table_head(columns, [column == "Exact edge" for column in columns])
    for bet in tomllib.loads(PUBLISHED.read_text("utf-8"))["bet"]:
        for table in (table for table in bet["paytable"] if "why" in table):
            pays = " ".join(line.rpartition(": ")[2] for line in table["pays"])
            command = f"--bet {bet['name']} --pays '{pays}'"
            exact = printed(f"{command} --value {bet['name']}.house_edge")
            cells = (bet["name"], pays, table["house_edge"], exact, table["why"], bet["source"])
            yield f"{table_row(cells)} `baccarat-odds {command}` |"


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
    yield "| [Published figures that do not hold](corrections.md) | |"
    yield "| [Bets on values, and Dragon Tiger's, by what a counter gets](counts.md), simulated | |"
    yield f"\nThe [sample report](report.html) comes from `baccarat-odds {REPORT}`."
    yield "To check the main bets without this package, run [proof.py](proof.py), from"
    yield f"`baccarat-odds {PROOF}`."


def regenerate(folder: Path) -> None:
    files = {"README.md": "\n".join(index()), "corrections.md": "\n".join(corrections())}
    for name, page in PAGES.items():
        files[f"{name}.md"] = "\n".join(markdown(name, page))
        if page.has_twin:
            files[f"{name}.json"] = twin(page)
    for name, text in files.items():
        (folder / name).write_bytes(f"{text.rstrip()}\n".encode())
    with chdir(folder):
        for command in (REPORT, PROOF):
            assert exit_status(shlex.split(command)) == 0


if __name__ == "__main__":
    regenerate(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
