"""An event: a condition, or a catalog bet's wins."""

from fractions import Fraction

from exact_odds.bets.bet import NOT_OFFERED
from exact_odds.bets.condition import Condition, parse_condition
from exact_odds.bets.expression import apply, lookup
from exact_odds.bets.settlement import Terms
from exact_odds.bets.traversal import require_detail
from exact_odds.catalog import bet_names, load_bet
from exact_odds.errors import about
from exact_odds.game.game import Game
from exact_odds.game.tableau import Tableau
from exact_odds.pricing.assumptions import Assumptions, check_playable


def read_event(text: str, assumptions: Assumptions, keyword: str) -> Condition:
    """A condition, or a catalog bet's name for the coups on which it wins."""
    with about(keyword):
        event = _event(text, assumptions.tableau, assumptions.game)
        require_detail(event.expression, assumptions.shoe.detail)
    return event


def _event(text: str, tableau: Tableau, game: Game) -> Condition:
    name = "-".join(str(text).lower().split())
    if name == "tie" or name not in bet_names(
        all=True, game=game
    ):  # as a fact, "tie" means the same
        return parse_condition(text, game)
    bet = load_bet(name, game=game)
    terms = Terms(jackpot=Fraction(10**9))  # so that any share of it is a win
    check_playable(name, bet, tableau, terms, game)
    wins = [False, *(net > 0 for net in terms.payouts(bet))]
    return Condition(f"the {name} bet wins", lookup(wins, apply("sub", bet.selector, NOT_OFFERED)))
