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
    from exact_odds.document.analysis import Analysis as Analysis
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
    from exact_odds.pricing.wagers import joint as joint
    from exact_odds.questions.advantage import advantage as advantage
    from exact_odds.questions.audit import audit as audit
    from exact_odds.questions.chance import chance as chance
    from exact_odds.questions.chemin import chemin as chemin
    from exact_odds.questions.count import count as count
    from exact_odds.questions.deal import deal as deal, settle as settle
    from exact_odds.questions.edges import analyze as analyze
    from exact_odds.questions.formula import formula as formula
    from exact_odds.questions.luck import luck as luck
    from exact_odds.questions.promotion import promotion as promotion
    from exact_odds.questions.proof import proof as proof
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
_OWN_MODULES = "advantage audit chance chemin count deal formula luck promotion removal report"
_OWN_MODULES += " proof scores session simulate solve streak vectors"
_NAMES_BY_MODULE = {
    **{f"questions.{name}": name for name in _OWN_MODULES.split()},
    "questions.deal": "deal settle",
    "questions.edges": "Analysis analyze",
    "questions.tableau": "compare_tableaux",
    "catalog": "bet_names load_bet load_game load_tableau",
    "errors": "ConditionError DetailError InputError LimitError OddsError OddsWarning",
    "bets.bet": "Bet",
    "fronts.cli.cite": "cite",
    "game.shoe": "Shoe",
    "game.tableau": "Tableau",
    "pricing.odds": "BetOdds",
    "pricing.wagers": "joint",
    "reading.shoes": "load_shoe",
}
_HOMES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}


def __dir__() -> list[str]:
    return sorted([*_HOMES, "__version__"])


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]
