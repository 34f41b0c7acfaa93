"""The list of bets."""

from collections.abc import Mapping

from exact_odds.bets.bet import Bet, detail_needed
from exact_odds.game.cards import BY_VALUE
from exact_odds.output.document import Document, Facts, Table
from exact_odds.output.figures import Figure
from exact_odds.output.views.assumed import bet_data


def catalog_document(bets: Mapping[str, Bet]) -> Document:
    about: dict[str, dict[str, Figure]] = {
        key: {
            "name": bet.name,
            "needs": BY_VALUE.lacks(detail_needed(bet)) or "values",
            "rule": bet.rule,
            "source": bet.source,
        }
        for key, bet in bets.items()
    }
    rows = [[key, entry["needs"], entry["rule"]] for key, entry in about.items()]
    return Document(
        {"assumptions": {}, "bets": {key: about[key] | bet_data(bets[key]) for key in bets}},
        Facts(()),
        [Table(("Bet", "Needs", "Rule"), rows), "'baccarat-odds bets NAME' prints a bet's file."],
        ({"bet": key, **entry} for key, entry in about.items()),
    )
