"""Writes a bet, a game or a tableau out again: in words, as data, as a file and as a digest."""

from fractions import Fraction
from typing import Any

from exact_odds.bets.bet import LOSE, Bet, Line
from exact_odds.catalog import catalog_name
from exact_odds.document.figures import in_full, payout_text, percent_in_full
from exact_odds.game.cards import VALUES
from exact_odds.game.game import Game
from exact_odds.game.tableau import Tableau


def tableau_data(tableau: Tableau) -> dict[str, Any]:
    return {
        "name": tableau.name,
        **({"player_first_card": tableau.player_first_card} if tableau.printed else {}),
        "naturals": sorted(tableau.naturals),
        "two_card_tie_ends_coup": tableau.two_card_tie_ends_coup,
        "player_draws_on": sorted(tableau.player_draws_on),
        "banker_draws_on": sorted(tableau.banker_draws_on),
        "banker_draws_against": {
            str(total): sorted(tableau.banker_draws_against[total])
            for total in VALUES
            if total not in tableau.naturals
        },
    }


def game_data(game: Game) -> dict[str, Any]:
    return {key: value for key, value in game._asdict().items() if key not in ("rule", "source")}


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _line_data(line: Line, pays: str | None) -> dict[str, Any]:
    """A line's fields, with its payout spelled as `pays`, and the optional ones that it has."""
    fields = {"name": line.name, "when": line.when.text, "pays": pays}
    optional = {
        "loses": line.pays and LOSE < line.pays < 0 and percent_in_full(-line.pays),
        "jackpot": line.jackpot and percent_in_full(line.jackpot),
        "envy": line.envy and in_full(line.envy),
        "multiplied_by": line.multiplied_by and line.multiplied_by.text,
    }
    return {**fields, "commission": line.commission, **_present(optional)}


def _exact_payout(line: Line) -> str:
    if line.pays is None:
        return "tie_pays"
    return "lose" if line.pays < 0 else str(line.pays)


def _bet_extras(bet: Bet) -> dict[str, Any]:
    tables = bet.multipliers._asdict().items() if bet.multipliers else ()
    multipliers = {key: {in_full(Fraction(each)): n for each, n in pairs} for key, pairs in tables}
    fee = bet.fee and percent_in_full(bet.fee)
    game = None if bet.game.draws else catalog_name(bet.game)
    return _present({"game": game, "tableau": bet.tableau, "fee": fee, "multipliers": multipliers})


def bet_data(bet: Bet) -> dict[str, Any]:
    lines = [_line_data(line, _exact_payout(line)) for line in bet.lines]
    offered = bet.offered.text if bet.offered else None
    return {"name": bet.name, "offered": offered, **_bet_extras(bet), "lines": lines}


def digest(bet: Bet) -> str:
    """The SHA-256 of `bet_data` as compact JSON with sorted keys. Comments do not change it."""
    import hashlib
    import json

    text = json.dumps(bet_data(bet), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _typed_payout(line: Line) -> str | None:
    if line.pays is None:
        return "tie_pays"
    if line.pays < 0:
        return "lose" if line.pays == LOSE and not line.jackpot else None
    if line.for_one:
        return f"{in_full(line.pays + 1)} for 1"
    return f"{in_full(line.pays)} to 1" if line.pays else "push"


def bet_fields(bet: Bet) -> dict[str, Any]:
    """A mapping shaped like the bet's file."""
    lines = [_present(_line_data(line, _typed_payout(line))) for line in bet.lines]
    about = {
        "name": bet.name,
        "rule": bet.rule,
        "source": bet.source,
        "other_names": list(bet.other_names),
        "family": bet.family,
    }
    offered = bet.offered.text if bet.offered else None
    extras = _bet_extras(bet) | {"paytables": paytables_data(bet)}
    return _present({**about, "offered": offered, **extras, "line": lines})


def payout_as_typed(line: Line) -> str:
    """Write a line's payout in the form that a paytable, or the option `pays`, takes."""
    return _typed_payout(line) or str(payout_text(line.pays or LOSE))


def paytables_data(bet: Bet) -> dict[str, dict[str, Any]]:
    """The bet's named paytables, as its file would have them."""
    tables = {}
    for name, lines, source in bet.paytables:
        tables[name] = _present({"pays": list(map(payout_as_typed, lines)), "source": source})
    return tables
