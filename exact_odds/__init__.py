"""Exact baccarat odds for any shoe, tableau and bet.

>>> from exact_odds import analyze
>>> analyze(decks=6, tie_pays=8).bets["banker"].house_edge
Fraction(460294100, 43594702723)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exact_odds.version import __version__ as __version__

if TYPE_CHECKING:
    from exact_odds.bets.bet import Bet as Bet
    from exact_odds.catalog import (
        bet_names as bet_names,
        load_bet as load_bet,
        load_game as load_game,
        load_tableau as load_tableau,
    )
    from exact_odds.errors import (
        ConditionError as ConditionError,
        DetailError as DetailError,
        InputError as InputError,
        LimitError as LimitError,
        OddsError as OddsError,
        OddsWarning as OddsWarning,
    )
    from exact_odds.fronts.cli.cite import cite as cite
    from exact_odds.game.shoe import Shoe as Shoe
    from exact_odds.game.tableau import Tableau as Tableau
    from exact_odds.pricing.odds import BetOdds as BetOdds
    from exact_odds.pricing.together import joint as joint
    from exact_odds.questions.advantage import advantage as advantage
    from exact_odds.questions.audit import audit as audit
    from exact_odds.questions.chance import chance as chance
    from exact_odds.questions.chemin import chemin as chemin
    from exact_odds.questions.count import count as count
    from exact_odds.questions.deal import deal as deal, settle as settle
    from exact_odds.questions.edges import analyze as analyze
    from exact_odds.questions.edges.result import Analysis as Analysis
    from exact_odds.questions.formula import formula as formula
    from exact_odds.questions.luck import luck as luck
    from exact_odds.questions.promotion import promotion as promotion
    from exact_odds.questions.removal import removal as removal
    from exact_odds.questions.report import report as report
    from exact_odds.questions.scores import scores as scores
    from exact_odds.questions.session import session as session
    from exact_odds.questions.simulate import simulate as simulate
    from exact_odds.questions.solve import solve as solve
    from exact_odds.questions.streak import streak as streak
    from exact_odds.questions.tableau import compare_tableaux as compare_tableaux
    from exact_odds.questions.vectors import vectors as vectors
    from exact_odds.reading.shoes import load_shoe as load_shoe

# Each name loads on first use, so that a command pays only for what it needs.
# A question's call is found by the question's name, and the other names here.
_HOMES = {
    "catalog": ("bet_names", "load_bet", "load_game", "load_tableau"),
    "bets.bet": ("Bet",),
    "errors": (
        "ConditionError",
        "DetailError",
        "InputError",
        "LimitError",
        "OddsError",
        "OddsWarning",
    ),
    "fronts.cli.cite": ("cite",),
    "game.shoe": ("Shoe",),
    "game.tableau": ("Tableau",),
    "questions.deal": ("settle",),
    "pricing.odds": ("BetOdds",),
    "pricing.together": ("joint",),
    "questions.edges": ("Analysis", "analyze"),
    "questions.tableau": ("compare_tableaux",),
    "reading.shoes": ("load_shoe",),
}
_CALLED_OTHERWISE = ("batch", "bets", "edges", "paytable", "tableau")


def _homes() -> dict[str, str]:
    questions = import_module(f"{__name__}.questions").question_names()
    own = {name: f"questions.{name}" for name in questions if name not in _CALLED_OTHERWISE}
    return own | {name: home for home, names in _HOMES.items() for name in names}


def __dir__() -> list[str]:
    return sorted([*_homes(), "__version__"])


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name not in _homes():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(f"{__name__}.{_homes()[name]}"), name)
        return found
