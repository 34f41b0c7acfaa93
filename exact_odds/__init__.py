"""Exact baccarat odds for any shoe, tableau and bet.

>>> from exact_odds import Shoe, analyze
>>> analyze(Shoe.from_decks(6), tie_pays=8).bets["banker"].house_edge
Fraction(460294100, 43594702723)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from exact_odds.version import __version__

if TYPE_CHECKING:
    from exact_odds.analysis.advantage import advantage
    from exact_odds.analysis.chemin import chemin
    from exact_odds.analysis.comparison import compare_tableaux
    from exact_odds.analysis.counting import count
    from exact_odds.analysis.dealing import deal, settle
    from exact_odds.analysis.edges import Analysis, BetOdds, analyze
    from exact_odds.analysis.events import chance, scores
    from exact_odds.analysis.formula import formula
    from exact_odds.analysis.promotion import promotion
    from exact_odds.analysis.removal import removal
    from exact_odds.analysis.session import session
    from exact_odds.analysis.solving import solve
    from exact_odds.analysis.streak import streak
    from exact_odds.analysis.together import joint
    from exact_odds.auditing import audit
    from exact_odds.bets.bet import Bet
    from exact_odds.catalog import bet_names, load_bet, load_tableau
    from exact_odds.cli.cite import cite
    from exact_odds.errors import (
        ConditionError,
        DetailError,
        InputError,
        LimitError,
        OddsError,
        OddsWarning,
    )
    from exact_odds.game.shoe import Shoe
    from exact_odds.game.tableau import Tableau
    from exact_odds.inputs.shoes import load_shoe
    from exact_odds.output.report import report
    from exact_odds.simulation import simulate

__all__ = [
    "Analysis",
    "Bet",
    "BetOdds",
    "ConditionError",
    "DetailError",
    "InputError",
    "LimitError",
    "OddsError",
    "OddsWarning",
    "Shoe",
    "Tableau",
    "__version__",
    "advantage",
    "analyze",
    "audit",
    "bet_names",
    "chance",
    "chemin",
    "cite",
    "compare_tableaux",
    "count",
    "deal",
    "formula",
    "joint",
    "load_bet",
    "load_shoe",
    "load_tableau",
    "promotion",
    "removal",
    "report",
    "scores",
    "session",
    "settle",
    "simulate",
    "solve",
    "streak",
]

# Each name loads on first use, so that a command pays only for what it needs.
_HOMES = {
    "auditing": ("audit",),
    "analysis.comparison": ("compare_tableaux",),
    "analysis.counting": ("count",),
    "analysis.dealing": ("deal", "settle"),
    "analysis.together": ("joint",),
    "analysis.session": ("session",),
    "analysis.streak": ("streak",),
    "analysis.promotion": ("promotion",),
    "analysis.advantage": ("advantage",),
    "analysis.chemin": ("chemin",),
    "analysis.edges": ("Analysis", "BetOdds", "analyze"),
    "analysis.events": ("chance", "scores"),
    "analysis.formula": ("formula",),
    "analysis.removal": ("removal",),
    "analysis.solving": ("solve",),
    "bets.bet": ("Bet",),
    "catalog": ("bet_names", "load_bet", "load_tableau"),
    "cli.cite": ("cite",),
    "errors": (
        "ConditionError",
        "DetailError",
        "InputError",
        "LimitError",
        "OddsError",
        "OddsWarning",
    ),
    "game.shoe": ("Shoe",),
    "game.tableau": ("Tableau",),
    "inputs.shoes": ("load_shoe",),
    "output.report": ("report",),
    "simulation": ("simulate",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                found = globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
