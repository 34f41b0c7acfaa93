"""The list of bets."""

from collections.abc import Mapping

from exact_odds.bets.bet import Bet, detail_needed, options_needed
from exact_odds.errors import listed
from exact_odds.game.cards import BY_VALUE
from exact_odds.output.definitions import bet_data, digest
from exact_odds.output.document import Document, Facts, Table
from exact_odds.output.figures import Figure


def _rule(bet: Bet) -> str | None:
    options = options_needed(bet)
    return f"{bet.rule} Needs {listed(options)}." if options else bet.rule


def catalog_document(bets: Mapping[str, Bet]) -> Document:
    about: dict[str, dict[str, Figure]] = {
        key: {
            "name": bet.name,
            "needs": BY_VALUE.lacks(detail_needed(bet)) or "values",
            "rule": bet.rule,
            "source": bet.source,
            "options": " ".join(options_needed(bet)) or None,
            "sha256": digest(bet),
        }
        for key, bet in bets.items()
    }
    rows = [[key, about[key]["needs"], _rule(bet)] for key, bet in bets.items()]
    return Document(
        {"assumptions": {}, "bets": {key: about[key] | bet_data(bets[key]) for key in bets}},
        Facts(()),
        [Table(("Bet", "Needs", "Rule"), rows), "'baccarat-odds bets NAME' prints a bet's file."],
        ({"bet": key, **entry} for key, entry in about.items()),
    )
